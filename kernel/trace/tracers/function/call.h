/* SPDX-License-Identifier: GPL-2.0 */
/* Writing the record of a function call, for every tracer that records calls. */
#ifndef _TRACE_TRACERS_FUNCTION_CALL_H
#define _TRACE_TRACERS_FUNCTION_CALL_H

#include <linux/ftrace.h>

#include "core/record.h"
#include "lib/graph_return.h"

/* fgraph may have replaced the return address with that of return_to_handler. */
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
static __always_inline unsigned long real_parent_ip(unsigned long parent_ip, struct ftrace_regs *fregs)
{
	if (!is_fgraph_return(parent_ip))
		return parent_ip;
	return ftrace_graph_ret_addr(current, NULL, parent_ip, (void *)ftrace_regs_frame_key(fregs));
}
#else
static inline unsigned long real_parent_ip(unsigned long parent_ip, struct ftrace_regs *fregs)
{
	return parent_ip;
}
#endif

/* Stores zeroes if @fregs is NULL. Only ftrace callbacks have registers to pass. */
static __always_inline void record_arguments(unsigned long *args, struct ftrace_regs *fregs)
{
#ifdef CONFIG_FUNCTION_TRACER
	for (int i = 0; i < RECORD_ARGUMENTS; i++)
		args[i] = fregs ? ftrace_regs_get_argument(fregs, i) : 0;
#endif
}

/*
 * The record includes the arguments if @fregs is given. The caller has disabled preemption
 * exactly once.
 */
static __always_inline void record_call(struct trace_array *tr, unsigned long ip,
					unsigned long parent_ip, struct ftrace_regs *fregs)
{
	struct function_args_record *record;
	unsigned int size = fregs ? sizeof(*record) : sizeof(record->call);
	struct rb_reservation res __uninitialized;

	record = record_reserve(tr, RECORD_FUNCTION, size, &res);
	if (unlikely(!record))
		return;
	record->call.ip = ip;
	record->call.parent_ip = parent_ip;
	if (fregs)
		record_arguments(record->args, fregs);
	record_export(record, size, TRACE_EXPORT_FUNCTION);
	rb_commit(&res);
}

#endif /* _TRACE_TRACERS_FUNCTION_CALL_H */
