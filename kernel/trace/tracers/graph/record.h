/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of the records of call graphs. Clients depend on it. */
#ifndef _TRACE_TRACERS_GRAPH_RECORD_H
#define _TRACE_TRACERS_GRAPH_RECORD_H

#include "core/record_types.h"

struct graph_entry_record {
	struct trace_entry ent;
	unsigned long func;
	int depth;
} __packed __aligned(4);

/*
 * An entry record with arguments and caller, told apart by its size. In the format file,
 * @caller counts as one more element of @args.
 */
struct graph_detailed_record {
	struct graph_entry_record entry;
	u16 shows_args, shows_caller;
	unsigned long args[RECORD_ARGUMENTS];
	unsigned long caller;
};

struct graph_exit_record {
	struct trace_entry ent;
	unsigned long func;
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	unsigned long retval;
#endif
	int depth;
	unsigned int overrun;
	unsigned long long calltime;
	unsigned long long rettime;
};

#endif /* _TRACE_TRACERS_GRAPH_RECORD_H */
