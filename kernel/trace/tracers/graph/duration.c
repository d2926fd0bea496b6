// SPDX-License-Identifier: GPL-2.0
/*
 * The function_duration tracer: a line for each call that took tracing_thresh or longer. It
 * uses the recorder of function_graph, writes only exit records, and has its own text output.
 */
#include "tracers/graph/graph.h"

enum { SHOW_CPU, SHOW_PROC, SHOW_ABSTIME, SHOW_OVERRUN };

static struct trace_option duration_options[] = {
	[SHOW_CPU]	= { "duration-cpu", .initially = true },
	[SHOW_PROC]	= { "duration-proc" },
	[SHOW_ABSTIME]	= { "duration-abstime", .initially = true },
	[SHOW_OVERRUN]	= { "duration-overrun" },
	{}
};

static bool shows(const struct text_reader *reader, int what)
{
	return option_on(reader->iter.tr, &duration_options[what]);
}

static char *fmt_columns(struct text_reader *reader, char *to, u64 start)
{
	if (shows(reader, SHOW_CPU))
		to = trace_graph_fmt_cpu(to, reader->iter.cpu);
	if (shows(reader, SHOW_PROC))
		to = trace_fmt_lit(trace_graph_fmt_task(reader, to, reader->iter.ent->pid), " | ");
	if (shows(reader, SHOW_ABSTIME)) {
		to = trace_fmt_dec(to, start / NSEC_PER_SEC, 5);
		*to++ = '.';
		to = trace_fmt_lit(trace_fmt_digits(to, start, 9), " | ");
	}
	return to;
}

static void print_duration(struct text_reader *reader, char *to, const struct graph_exit_record *exit)
{
	struct trace_seq *s = &reader->iter.seq;
	u64 ns = exit->rettime - exit->calltime;

	to = trace_fmt_dec(fmt_columns(reader, to, exit->calltime), ns / NSEC_PER_USEC, 8);
	*to++ = '.';
	to = trace_fmt_lit(trace_fmt_digits(to, ns, 3), " us |  ");
	trace_seq_advance(s, trace_graph_fmt_indent(to, min_t(u32, exit->depth, FGRAPH_MAX_FRAMES)));

	trace_output_sym(reader, exit->func, SYM_MODULE);
	if (shows(reader, SHOW_OVERRUN))
		trace_seq_printf(s, " (Overruns: %u)", exit->overrun);
	trace_seq_lit(s, "\n");
}

static void print_blank_duration(struct text_reader *reader, u64 start)
{
	char *to = trace_seq_room(&reader->iter.seq, GRAPH_LEAD_MAX);

	if (to)
		trace_seq_advance(&reader->iter.seq, trace_fmt_lit(fmt_columns(reader, to, start),
								   "                |  "));
}

static bool duration_line(struct text_reader *reader)
{
	struct parts_view *view = (struct parts_view *)reader->state + reader->iter.cpu;
	const struct trace_entry *ent = reader->iter.ent;
	struct trace_seq *s = &reader->iter.seq;
	char *to = trace_seq_room(s, GRAPH_LEAD_MAX);

	if (!to || ent->type == RECORD_KERNEL_STACK)
		return false;
	if (ent->type == RECORD_GRAPH_EXIT) {
		print_duration(reader, to, (const void *)ent);
		if (view->next.ent.type && trace_graph_add_parts(reader, view, (const void *)ent)) {
			print_blank_duration(reader, ((const struct graph_exit_record *)ent)->calltime);
			trace_graph_print_causes(reader, view);
		}
	} else if (ent->type == RECORD_GRAPH_PARTS && reader->origin != RB_OTHER_KERNEL) {
		keep_parts(view, ent);
	} else {
		print_blank_duration(reader, reader->iter.ts);
		trace_graph_print_comment(reader);
	}
	return true;
}

static void duration_header(struct text_reader *reader)
{
	bool cpu = shows(reader, SHOW_CPU), proc = shows(reader, SHOW_PROC);
	bool start = shows(reader, SHOW_ABSTIME);
	struct trace_seq *s = &reader->iter.seq;

	trace_seq_printf(s, "# tracing_thresh=%lu\n#\n", READ_ONCE(reader->iter.tr->thresh) / NSEC_PER_USEC);
	trace_graph_print_notices(reader);
	trace_seq_printf(s, "#%s%s%s   DURATION       FUNCTION\n", cpu ? " CPU" : "",
			 proc ? "  TASK/PID       " : "", start ? "    START         " : "");
}

static const struct text_style duration_style = {
	.cpu_state_size	= sizeof(struct parts_view),
	.header		= duration_header,
	.line		= duration_line,
};

static int duration_start(struct trace_array *tr, struct refusal *why)
{
	return trace_graph_start(tr, true, NULL, why);
}

static struct tracer duration_tracer = {
	.name		= "function_duration",
	.start		= duration_start,
	.stop		= trace_graph_stop,
	.update		= trace_graph_update,
	.options	= duration_options,
	.style		= &duration_style,
	.uses_thresh	= true,
};

static int __init duration_init(void)
{
	return trace_register_tracer(&duration_tracer);
}
core_initcall(duration_init);
