// SPDX-License-Identifier: GPL-2.0
/* The text of funcgraph-breakdown. Its record has no line, and is shown on that of the next exit. */
#include "tracers/graph/graph.h"

static bool belongs_to(const struct graph_parts_record *parts, const struct graph_exit_record *exit)
{
	return parts->ent.pid == exit->ent.pid && parts->func == exit->func &&
	       parts->cpu + parts->runnable + parts->asleep + parts->irq == exit->rettime - exit->calltime;
}

/*
 * Call after the line of @exit, if @view has parts for the next exit. They are added to that line.
 * Returns whether a line of trace_graph_print_causes() should follow. A caller does not repeat
 * the names that its callee has given.
 */
bool trace_graph_add_parts(struct text_reader *reader, struct parts_view *view,
			   const struct graph_exit_record *exit)
{
	const struct graph_parts_record *parts = &view->next, *last = &view->last;
	struct trace_seq *s = &reader->iter.seq;
	bool known;

	view->next.ent.type = 0;
	if (!belongs_to(parts, exit) || s->full)
		return false;
	trace_seq_advance(s, trace_seq_buffer_ptr(s) - 1);
	trace_seq_lit(s, " /* ");
	trace_graph_print_parts(s, parts);
	trace_seq_lit(s, " */\n");

	if (!parts->woken_by && !parts->taken_by)
		return false;
	known = last->ent.pid == parts->ent.pid && last->depth > parts->depth &&
		last->woken_by == parts->woken_by && last->taken_by == parts->taken_by;
	view->last = *parts;
	return !known;
}

static void print_task(struct text_reader *reader, const char *before, pid_t pid)
{
	char comm[TEXT_COMM_SIZE];

	trace_output_comm(reader, pid, comm);
	trace_seq_printf(&reader->iter.seq, "%s%s-%d", before, comm, pid);
}

void trace_graph_print_causes(struct text_reader *reader, const struct parts_view *view)
{
	const struct graph_parts_record *parts = &view->last;
	struct trace_seq *s = &reader->iter.seq;

	trace_seq_lit(s, "/* ");
	if (parts->woken_by == WOKEN_BY_INTERRUPT)
		trace_seq_lit(s, "woken by an interrupt");
	else if (parts->woken_by)
		print_task(reader, "woken by ", parts->woken_by);
	if (parts->taken_by)
		print_task(reader, parts->woken_by ? ", CPU taken by " : "CPU taken by ", parts->taken_by);
	trace_seq_lit(s, " */\n");
}
