// SPDX-License-Identifier: GPL-2.0
/* The lines of a graph's header that say what it lacks, and why. */
#include "tracers/graph/graph.h"

/* Returns why no function of set_graph_function can start a graph, or NULL if one can. */
static const char *why_no_root(const struct graph_recorder *recorder)
{
	const char *reason = "none of the functions in set_graph_function is loaded";
	const struct ftrace_sites *roots;
	struct ftrace_region *region;

	guard(mutex)(&ftrace_lock);
	roots = ftrace_filter_sites(READ_ONCE(recorder->roots));
	if (!roots)
		return NULL;
	for_each_ftrace_region(region) {
		for (unsigned int i = 0; (i = ftrace_sites_next(roots, region, i)) < region->count; i++) {
			unsigned long ip = site_ip(region, i);

			if (!ftrace_filter_has(&recorder->gops.ops.filters->filter, ip, true))
				reason = "set_ftrace_filter leaves out the functions in set_graph_function";
			else if (!passes_filters(recorder, ip))
				reason = "set_ftrace_notrace leaves out the functions in set_graph_function";
			else if (ftrace_filter_has(READ_ONCE(recorder->notraces), ip, false))
				reason = "set_graph_notrace leaves out the functions in set_graph_function";
			else
				return NULL;
		}
	}
	return reason;
}

static void print_why_empty(struct text_reader *reader, const struct graph_recorder *recorder)
{
	unsigned long thresh = READ_ONCE(reader->iter.tr->thresh);
	const char *reason = why_no_root(recorder);
	struct trace_seq *s = &reader->iter.seq;

	if (reason)
		trace_seq_printf(s, "# no %scalls: %s\n#\n", reader->entries ? "further " : "", reason);
	else if (thresh && !reader->entries)
		trace_seq_printf(s, "# no calls: those that take less than tracing_thresh, %lu us, are left out\n#\n",
				 thresh / NSEC_PER_USEC);
}

/* This does not hold trace_mutex, so the tracer may be changing. */
void trace_graph_print_notices(struct text_reader *reader)
{
	const struct graph_recorder *recorder = recorder_of(reader->iter.tr);
	unsigned long overruns = atomic_long_read(&recorder->gops.overruns);
	struct trace_seq *s = &reader->iter.seq;

	if (overruns)
		trace_seq_printf(s, "# overruns: %lu calls not traced since the tracer started\n#\n", overruns);
	if (READ_ONCE(reader->iter.tr->holder))
		trace_seq_lit(s, "# funcgraph-whole: events are recorded only within the roots that are kept\n#\n");
	if (!reader->atomic && !reader->tracer->uses_snapshot && READ_ONCE(recorder->running))
		print_why_empty(reader, recorder);
}
