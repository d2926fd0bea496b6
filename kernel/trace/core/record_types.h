/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The type numbers of the tracers' own records, and the layouts of those that the core writes.
 * Clients read both from events/ftrace/. output/record_type.h explains how to add a type.
 */
#ifndef _TRACE_CORE_RECORD_TYPES_H
#define _TRACE_CORE_RECORD_TYPES_H

#include <linux/trace_events.h>

enum {
	RECORD_FUNCTION		= 1,
	RECORD_SWITCH		= 2,
	RECORD_WAKEUP		= 3,
	RECORD_KERNEL_STACK	= 4,
	RECORD_PRINT		= 5,
	RECORD_BPRINT		= 6,
	RECORD_MMIO_RW		= 7,
	RECORD_MMIO_MAP		= 8,
	RECORD_BRANCH		= 9,
	RECORD_GRAPH_EXIT	= 10,
	RECORD_GRAPH_ENTRY	= 11,
	RECORD_USER_STACK	= 12,
	RECORD_BLK		= 13,	/* a struct blk_io_trace */
	RECORD_BPUTS		= 14,
	RECORD_HWLAT		= 15,
	RECORD_OSNOISE		= 16,
	RECORD_TIMERLAT		= 17,
	RECORD_RAW_DATA		= 18,
	RECORD_FUNC_REPEATS	= 19,
	RECORD_GRAPH_PARTS	= 20,
	RECORD_GRAPH_CUT	= 21,
	RECORD_FIRST_EVENT
};

struct function_record {
	struct trace_entry ent;
	unsigned long ip;
	unsigned long parent_ip;
};

/* How many argument registers are recorded for a function call. */
#define RECORD_ARGUMENTS 6

/* Also a RECORD_FUNCTION. Readers recognize it by its size. */
struct function_args_record {
	struct function_record call;
	unsigned long args[RECORD_ARGUMENTS];
};

/* The number of callers that the format files declare. A kernel stack record may hold more. */
#define STACK_RECORD_CALLERS 8

struct kernel_stack_record {
	struct trace_entry ent;
	int size;
	u32 pad;
	unsigned long caller[];
};

struct user_stack_record {
	struct trace_entry ent;
	unsigned int tgid;
	u32 pad;
	unsigned long caller[STACK_RECORD_CALLERS];
};

struct print_record {
	struct trace_entry ent;
	unsigned long ip;
	char buf[];
};

struct bprint_record {
	struct trace_entry ent;
	unsigned long ip;
	const char *fmt;
	u32 buf[];
};

struct bputs_record {
	struct trace_entry ent;
	unsigned long ip;
	const char *str;
};

struct raw_data_record {
	struct trace_entry ent;
	unsigned int id;
	char buf[];
};

#endif /* _TRACE_CORE_RECORD_TYPES_H */
