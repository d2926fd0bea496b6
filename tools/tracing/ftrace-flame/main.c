// SPDX-License-Identifier: GPL-2.0
/* The main sequence. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static _Noreturn void explain_nothing(int status)
{
	if (counts.lost)
		die("no call is left: %llu records were lost", counts.lost);
	if (request.service && picture.recorded)
		die("the tasks made none of the chosen calls in %s%s", describe_time(picture.recorded),
		    picture.sleep ? "" : "; -s shows where they sleep");
	if (stop_signal)
		die("interrupted before any call was read");
	if (request.command && picture.recorded)
		die("%s made none of the chosen calls in %s", *request.command,
		    describe_time(picture.recorded));
	if (request.command)
		die("%s ended with status %d, and made none of the chosen calls", *request.command,
		    status);
	die("the buffers hold no calls");
}

static void summarize(const struct node *root, bool recorded)
{
	char *calls = describe_calls(), *waits = describe_waits(root), *flaws = describe_flaws();
	/* A table has the summary as its heading. */
	bool brief = quiet || (picture.format == &table_format && !strcmp(request.path, "-"));

	if (!brief)
		say("%s; %s", calls, describe_durations());
	if (!brief && waits)
		say("%s", waits);
	if (!brief || counts.lost)
		say("%s%s", flaws, counts.lost && recorded ? "; try a larger -b, or -g, -l or -d" : "");
	if (!brief && request.default_path)
		say("wrote %s", request.path);
	free(calls);
	free(waits);
	free(flaws);
}

int main(int argc, char **argv)
{
	const struct node *root;
	int status = 0;
	bool record;

	/* Handlers run last to first, so this one runs after all other cleanup. */
	atexit(signals_reraise);
	options_parse(argc, argv);
	record = request.command || request.service;
	if (!request.input)
		settings_check_access();
	output_open(request.path);
	if (record)
		status = session_record();
	else if (request.input)
		dat_file_read();
	else
		leftovers_read();

	root = calls_finish();
	if (!counts.calls && !root->time)
		explain_nothing(status);
	picture.format->finish(root);
	output_close();
	summarize(root, record);
	return status;
}
