/* SPDX-License-Identifier: GPL-2.0 */
/* The record of one function call, for each tracer that writes it. */
#ifndef _TRACE_TRACERS_CALL_H
#define _TRACE_TRACERS_CALL_H

#include <linux/ftrace.h>

#include "instance/record.h"

/* The call graph's hook may have put its own address where the caller's was. */
static __always_inline unsigned long true_parent(unsigned long parent_ip, struct ftrace_regs *fregs)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	if (unlikely(parent_ip == (unsigned long)return_to_handler))
		return ftrace_graph_ret_addr(current, NULL, parent_ip,
					     (void *)ftrace_regs_frame_key(fregs));
#endif
	return parent_ip;
}

/* The caller has disabled preemption, once. */
static __always_inline void record_call(struct trace_array *tr, unsigned long ip,
					unsigned long parent_ip)
{
	struct function_record *record;
	struct ring_claim claim __uninitialized;

	record = record_begin(tr, RECORD_FUNCTION, sizeof(*record), &claim);
	if (unlikely(!record))
		return;
	record->ip = ip;
	record->parent_ip = parent_ip;
	record_export(record, sizeof(*record), TRACE_EXPORT_FUNCTION);
	ring_publish(&claim);
}

#endif /* _TRACE_TRACERS_CALL_H */
