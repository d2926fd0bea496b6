// SPDX-License-Identifier: GPL-2.0
/* The format files and the default text output of funcgraph_entry and funcgraph_exit. */
#include "output/record_type.h"
#include "tracers/graph/record.h"

static_assert(sizeof(struct graph_detailed_record) <= TEXT_PEEK_BYTES);

/* These two are used when another tracer is current, for example to show a snapshot. */
static void print_entry(struct trace_iterator *iter, struct trace_event *event)
{
	const struct graph_entry_record *entry = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "--> %ps (%d)\n", (void *)entry->func, (int)entry->depth);
}

static void print_exit(struct trace_iterator *iter, struct trace_event *event)
{
	const struct graph_exit_record *exit = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "<-- %ps (%d) %llu ns\n", (void *)exit->func, exit->depth,
			 exit->rettime - exit->calltime);
}

/* This expands @type before its name is taken. */
#define DEPTH_FIELD(record, type) RECORD_FIELD(record, type, depth)

DEFINE_RECORD_TYPE(funcgraph_entry, RECORD_GRAPH_ENTRY,
	.print = print_entry,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(graph_entry, func), DEPTH_FIELD(graph_entry, ENTRY_DEPTH),
		RECORD_ARRAY(graph_detailed, unsigned long, args, 0)),
	.print_fmt = "\"--> %ps (" ENTRY_DEPTH_FORMAT ")\", (void *)REC->func, REC->depth");

#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
#define RETVAL_FIELD	RECORD_FIELD(graph_exit, unsigned long, retval),
#define RETVAL_TEXT	" retval: %lx"
#define RETVAL_VALUE	", REC->retval"
#else
#define RETVAL_FIELD
#define RETVAL_TEXT
#define RETVAL_VALUE
#endif

DEFINE_RECORD_TYPE(funcgraph_exit, RECORD_GRAPH_EXIT,
	.print = print_exit,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(graph_exit, func), RETVAL_FIELD
		DEPTH_FIELD(graph_exit, EXIT_DEPTH),
		RECORD_FIELD(graph_exit, unsigned int, overrun),
		RECORD_FIELD(graph_exit, unsigned long long, calltime),
		RECORD_FIELD(graph_exit, unsigned long long, rettime)),
	.print_fmt = "\"<-- %ps (" EXIT_DEPTH_FORMAT ") (start: %llx  end: %llx) over: "
		     EXIT_DEPTH_FORMAT RETVAL_TEXT "\""
		     ", (void *)REC->func, REC->depth, REC->calltime, REC->rettime, REC->depth"
		     RETVAL_VALUE);
