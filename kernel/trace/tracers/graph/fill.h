/* SPDX-License-Identifier: GPL-2.0 */
/* Filling in the records of a call, from within an fgraph callback. */
#ifndef _TRACE_TRACERS_GRAPH_FILL_H
#define _TRACE_TRACERS_GRAPH_FILL_H

#include "tracers/function/call.h"
#include "tracers/graph/graph.h"

static __always_inline bool irqs_were_off(const struct fgraph_stack *stack)
{
	return raw_irqs_disabled_flags(stack->irq_flags);
}

static __always_inline void set_header(struct trace_entry *ent, const struct fgraph_stack *stack, u16 type)
{
	record_set_header(ent, type, record_context(), irqs_were_off(stack));
}

/* The registers are available only while @frame is the call that is being entered. */
static __always_inline void fill_details(struct graph_detailed_record *record,
					 const struct fgraph_frame *frame, unsigned int rules)
{
	struct ftrace_regs *fregs = raw_cpu_read(fgraph_regs);

	record->shows_args = rules & RULE_ARGS && fregs;
	record->shows_caller = !!(rules & RULE_CALLER);
	record_arguments(record->args, fregs);
	record->caller = fgraph_parent_ip(frame);
}

/* The call took *@elapsed or, if that is NULL, lasted until the record's timestamp. */
static __always_inline void fill_exit(struct graph_exit_record *exit, u64 ts,
				      const struct fgraph_frame *frame, unsigned long retval,
				      const u64 *elapsed)
{
	exit->func = fgraph_ip(frame);
	graph_exit_set_retval(exit, retval);
	exit->depth = frame->depth;
	exit->overrun = fgraph_overrun();
	exit->calltime = frame->start;
	exit->rettime = elapsed ? frame->start + *elapsed : max(ts, frame->start);
}

/* Copies a complete record to the ring buffer. */
void trace_graph_write_copy(struct trace_array *tr, const void *record, unsigned int size);

#endif /* _TRACE_TRACERS_GRAPH_FILL_H */
