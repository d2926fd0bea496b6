// SPDX-License-Identifier: GPL-2.0
/* Reads what is left in the ring buffer: somebody else's trace, or the end of our own. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel.h"

/* Read up to the timestamp @horizon. The recording ended at @end, or at its last record if 0. */
void leftovers_drain(u64 horizon, u64 end)
{
	int requests = stop_requests;

	buffers_drain(horizon, "reading");
	if (requests != stop_requests) {
		say("interrupted: the rest of the records is left out");
		end = 0;
	}
	if (end || counts.switches)
		waits_stop(end ?: route_latest());
	buffers_count_losses();
	buffers_close();
	symbols_close();
	settings_restore();
}

static bool counts_nanoseconds(const char *clock)
{
	return !clock ||
	       !(strstr(clock, "counter") || !strcmp(clock, "uptime") || !strcmp(clock, "x86-tsc"));
}

/* Reading consumes the records, so refuse what cannot be drawn before it is gone. */
static void check_can_read(struct tracefs_instance *instance)
{
	char *tracer = setting_get(instance, "current_tracer");
	char *clock = tracefs_get_clock(instance);

	if (strcmp(tracer, "function_graph") && strcmp(tracer, "function_duration"))
		die("no call graph to read: the tracer is %s, and no command is given", tracer);
	if (picture.format == &json_format && !counts_nanoseconds(clock))
		die("a timeline needs nanoseconds, which the trace_clock %s does not count", clock);
	picture.switches = counts_nanoseconds(clock) && !strcmp(tracer, "function_graph") &&
			   settings_write_entries_at_once(instance);
	free(tracer);
	free(clock);
}

void leftovers_read(void)
{
	struct tracefs_instance *instance = NULL;
	const char *name = request.instance;

	if (name && !tracefs_instance_exists(name))
		die("there is no instance %s%s", name,
		    access(name, F_OK) ? "" : "; a file is read with --input");
	if (name)
		instance = need(tracefs_instance_alloc(NULL, name));
	check_can_read(instance);
	picture.compensated = setting_is(instance, COMPENSATE, "1");
	picture.sleep = !setting_is(instance, SLEEP_TIME, "0");

	signals_catch();
	setting_borrow(instance, "tracing_on", "0");
	records_learn_calls();
	records_learn_switches();
	strangers_from_kernel(false);
	symbols_open(instance);
	buffers_open(instance);
	if (!stop_signal)
		leftovers_drain(UINT64_MAX, 0);
}
