// SPDX-License-Identifier: GPL-2.0
/* The format files and the default text output of the records of call graphs. */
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

#define PARTS_TEXT	"cpu=%llu.%03llu runnable=%llu.%03llu asleep=%llu.%03llu irq=%llu.%03llu"

void trace_graph_print_parts(struct trace_seq *s, const struct graph_parts_record *parts)
{
	trace_seq_printf(s, PARTS_TEXT, parts->cpu / 1000, parts->cpu % 1000,
			 parts->runnable / 1000, parts->runnable % 1000,
			 parts->asleep / 1000, parts->asleep % 1000, parts->irq / 1000, parts->irq % 1000);
}

static void print_parts(struct trace_iterator *iter, struct trace_event *event)
{
	const struct graph_parts_record *parts = (const void *)iter->ent;

	trace_seq_printf(&iter->seq, "%ps: ", (void *)parts->func);
	trace_graph_print_parts(&iter->seq, parts);
	trace_seq_printf(&iter->seq, " woken_by=%d taken_by=%d\n", parts->woken_by, parts->taken_by);
}

#define PART_VALUES(part) ", REC->" part " / 1000, REC->" part " % 1000"

DEFINE_RECORD_TYPE(funcgraph_breakdown, RECORD_GRAPH_PARTS,
	.print = print_parts,
	.fields = RECORD_FIELDS(
		RECORD_FUNCTION_FIELD(graph_parts, func), RECORD_FIELD(graph_parts, unsigned long, depth),
		RECORD_FIELD(graph_parts, u64, cpu), RECORD_FIELD(graph_parts, u64, runnable),
		RECORD_FIELD(graph_parts, u64, asleep), RECORD_FIELD(graph_parts, u64, irq),
		RECORD_FIELD(graph_parts, int, woken_by), RECORD_FIELD(graph_parts, int, taken_by)),
	.print_fmt = "\"%ps: " PARTS_TEXT " woken_by=%d taken_by=%d\", (void *)REC->func"
		     PART_VALUES("cpu") PART_VALUES("runnable") PART_VALUES("asleep") PART_VALUES("irq")
		     ", REC->woken_by, REC->taken_by");

#define CUT_TEXT "the tree is cut here: %lu calls and events are missing"

static void print_cut(struct trace_iterator *iter, struct trace_event *event)
{
	trace_seq_printf(&iter->seq, CUT_TEXT "\n", ((const struct graph_cut_record *)iter->ent)->missing);
}

DEFINE_RECORD_TYPE(funcgraph_cut, RECORD_GRAPH_CUT,
	.print = print_cut,
	.fields = RECORD_FIELDS(RECORD_FIELD(graph_cut, unsigned long, missing)),
	.print_fmt = "\"" CUT_TEXT "\", REC->missing");
