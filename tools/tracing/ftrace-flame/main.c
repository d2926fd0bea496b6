// SPDX-License-Identifier: GPL-2.0
/* The command line and the main sequence. */
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static const char help[] =
"Usage: " PROGRAM " [OPTION...] COMMAND [ARGUMENT...]\n"
"       " PROGRAM " [OPTION...]\n"
"Draw the kernel's calls for a command and its children. With no command, draw\n"
"and consume what function_graph has left in the buffers.\n"
"\n"
"  -o, --output FILE      flame.FORMAT by default; - is standard output\n"
"  -f, --format FORMAT    svg, folded or json; by default FILE's ending, or svg\n"
"  -t, --title TEXT       instead of the command\n"
"  -m, --least PERCENT    leave narrower frames out of the SVG; 0.02 by default\n"
"  -q, --quiet            no progress, and no summary unless records were lost\n"
"With a command:\n"
"  -g, --graph GLOB       only these functions and what they call; may be repeated\n"
"  -l, --functions GLOB   trace only these functions; may be repeated\n"
"  -d, --depth LEVELS     only so many levels\n"
"  -s, --sleep            count time off the CPU, as json always does\n"
"  -r, --raw              leave the tracer's cost in the durations\n"
"  -b, --buffer KB        the size of each CPU's buffer; up to 32768 by default\n"
"Without one:\n"
"  -i, --instance NAME    read this instance instead of the top level\n"
"\n"
"The status is the command's; 125 if " PROGRAM " fails, 126 if the command\n"
"cannot run, and 127 if it is not found.\n";

static const struct option long_options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "format", required_argument, NULL, 'f' },
	{ "title", required_argument, NULL, 't' },
	{ "least", required_argument, NULL, 'm' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "graph", required_argument, NULL, 'g' },
	{ "functions", required_argument, NULL, 'l' },
	{ "depth", required_argument, NULL, 'd' },
	{ "sleep", no_argument, NULL, 's' },
	{ "raw", no_argument, NULL, 'r' },
	{ "buffer", required_argument, NULL, 'b' },
	{ "instance", required_argument, NULL, 'i' },
	{ "help", no_argument, NULL, 'h' },
	{ }
};

static struct request request;
static const char *path, *default_path, *title, *instance_name;

static void add_word(char **list, const char *word)
{
	char *longer = text_of("%s%s%s", *list ?: "", *list ? " " : "", word);

	free(*list);
	*list = longer;
}

static char *parse_count(int option, const char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (*end || number < 1 || number > INT_MAX)
		die("-%c takes a whole number from 1 to %d, not '%s'", option, INT_MAX, text);
	return text_of("%ld", number);
}

static double parse_share(const char *text)
{
	char *end;
	double number = strtod(text, &end);

	if (end == text || *end || !(number >= 0 && number <= 100))
		die("-m takes a percentage from 0 to 100, not '%s'", text);
	return number;
}

static void take_option(int option, const char *value)
{
	switch (option) {
	case 'o':
		path = value;
		break;
	case 'f':
		picture.format = format_named(value);
		if (!picture.format)
			die("there is no format '%s'; choose svg, folded or json", value);
		break;
	case 't':
		title = value;
		break;
	case 'm':
		picture.least = parse_share(value);
		break;
	case 'q':
		quiet = true;
		break;
	case 'g':
		add_word(&request.graph_functions, value);
		break;
	case 'l':
		add_word(&request.functions, value);
		break;
	case 'd':
		request.depth = parse_count(option, value);
		break;
	case 's':
		picture.sleep = true;
		break;
	case 'r':
		request.raw = true;
		break;
	case 'b':
		request.buffer_kb = parse_count(option, value);
		break;
	case 'i':
		instance_name = value;
		break;
	case 'h':
		fputs(help, stdout);
		exit(0);
	default:
		/* getopt_long() has said why. */
		exit(STATUS_FAILED);
	}
}

/* Return: the command, which may be empty. */
static char **parse(int argc, char **argv)
{
	int option, for_command = 0;

	argv[0] = PROGRAM;
	picture.least = 0.02;
	while ((option = getopt_long(argc, argv, "+o:f:t:m:qg:l:d:srb:i:h", long_options, NULL)) > 0) {
		take_option(option, optarg);
		if (strchr("gldsrb", option))
			for_command = option;
	}
	if (optind == argc && for_command)
		die("-%c is for recording, and no command is given", for_command);
	if (optind < argc && instance_name)
		die("-i is for reading; a command is recorded in an instance of its own");
	return argv + optind;
}

static void fill_in_defaults(char **command)
{
	const char *ending = path ? strrchr(path, '.') : NULL;
	char *words = NULL;

	if (!picture.format && ending)
		picture.format = format_named(ending + 1);
	if (!picture.format)
		picture.format = &svg_format;
	if (!path)
		path = default_path = text_of("flame.%s", picture.format->name);
	picture.sleep |= picture.format == &json_format;

	while (*command)
		add_word(&words, *command++);
	picture.title = name_of(title ?: words ?: instance_name ?: "The trace buffers", SIZE_MAX);
	free(words);
}

static void summarize(bool recorded)
{
	char *calls = describe_calls(), *flaws = describe_flaws();

	if (!quiet)
		say("%s; %s", calls, describe_durations());
	if (!quiet || counts.lost)
		say("%s%s", flaws, counts.lost && recorded ? "; try a larger -b, or -g, -l or -d" : "");
	if (!quiet && default_path)
		say("wrote %s", path);
	free(calls);
	free(flaws);
}

int main(int argc, char **argv)
{
	char **command = parse(argc, argv);
	const struct node *root;
	int status = 0;

	/* Handlers run last to first, so this one runs after all other cleanup. */
	atexit(signals_reraise);
	fill_in_defaults(command);
	settings_check_access();
	output_open(path);
	if (*command)
		status = session_record(&request, command);
	else
		session_read(instance_name);

	root = calls_finish();
	if (!counts.calls && stop_signal)
		die("interrupted before any call was read");
	if (!counts.calls && *command)
		die("%s ended with status %d, and made none of the chosen calls", *command, status);
	if (!counts.calls)
		die("the buffers hold no calls");
	picture.format->finish(root);
	output_close();
	summarize(*command);
	return status;
}
