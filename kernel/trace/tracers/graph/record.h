/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of the records of call graphs. Clients depend on it. */
#ifndef _TRACE_TRACERS_GRAPH_RECORD_H
#define _TRACE_TRACERS_GRAPH_RECORD_H

#include "core/record_types.h"

/* The types of the two depths, and their conversions in "print fmt". */
#if TRACE_GRAPH_LONG_DEPTH
#define ENTRY_DEPTH		unsigned long
#define EXIT_DEPTH		unsigned int
#define ENTRY_DEPTH_FORMAT	"%lu"
#define EXIT_DEPTH_FORMAT	"%u"
#else
#define ENTRY_DEPTH		int
#define EXIT_DEPTH		int
#define ENTRY_DEPTH_FORMAT	"%d"
#define EXIT_DEPTH_FORMAT	"%d"
#endif

struct graph_entry_record {
	struct trace_entry ent;
	unsigned long func;
	ENTRY_DEPTH depth;
} __packed __aligned(4);

/*
 * An entry record with arguments and caller, told apart by its size. In the format file,
 * what follows @args counts as more of its elements.
 */
struct graph_detailed_record {
	struct graph_entry_record entry;
#if !TRACE_GRAPH_LONG_DEPTH
	u16 shows_args, shows_caller;
#endif
	unsigned long args[RECORD_ARGUMENTS];
	unsigned long caller;
#if TRACE_GRAPH_LONG_DEPTH
	u32 shows_args, shows_caller;
#endif
};

struct graph_exit_record {
	struct trace_entry ent;
	unsigned long func;
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	unsigned long retval;
#endif
	EXIT_DEPTH depth;
	unsigned int overrun;
	unsigned long long calltime;
	unsigned long long rettime;
};

#define WOKEN_BY_INTERRUPT -1

/*
 * The parts of a call's duration, in nanoseconds, just before its exit record. It slept longest
 * for @woken_by, and @taken_by had the CPU for longest while it was runnable. Each is a PID, or 0.
 */
struct graph_parts_record {
	struct trace_entry ent;
	unsigned long func;
	unsigned long depth;
	u64 cpu, runnable, asleep, irq;
	int woken_by, taken_by;
};

void trace_graph_print_parts(struct trace_seq *s, const struct graph_parts_record *parts);

/* Stands where funcgraph-whole has cut a tree short. */
struct graph_cut_record {
	struct trace_entry ent;
	unsigned long missing;
};

#endif /* _TRACE_TRACERS_GRAPH_RECORD_H */
