/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The entry and return handlers in line, for an fgraph_ops whose usual case calls nothing. They
 * follow the rules in shadow_stack.c. Each returns false, with nothing changed, unless the case is
 * the simplest; the caller then goes to the ordinary handler.
 */
#ifndef _TRACE_FGRAPH_QUICK_H
#define _TRACE_FGRAPH_QUICK_H

#include <linux/irqflags.h>

#include "fgraph/fgraph.h"
#include "lib/rarely.h"

#define FGRAPH_RET_ADDR	((unsigned long)return_to_handler)

/* This need not be atomic: only the task changes the count, and an interrupt restores it. */
static __always_inline void pause_add(struct task_struct *task, int n)
{
	barrier();
	task->tracing_graph_pause.counter += n;
	barrier();
}

/* Where the key is the address of the slot, using it saves keeping @slot in a register. */
static __always_inline void pop_frame(struct fgraph_stack *stack, struct fgraph_frame *frame,
				      unsigned long *slot)
{
	WRITE_ONCE(*(FTRACE_KEY_IS_SLOT ? (unsigned long *)frame->key : slot), frame->ret);
	WRITE_ONCE(stack->top, frame - 1);
}

static __always_inline void quick_end(unsigned long irq_flags)
{
	pause_add(current, -1);
	raw_local_irq_restore(irq_flags);
}

/* @enter may refuse. Otherwise it stores the start of the call, and the frame gets no flags. */
static __always_inline bool fgraph_quick_entry(struct fgraph_ops *gops, s32 site,
					       struct ftrace_regs *fregs,
					       bool (*enter)(s32 site, u64 *start))
{
	struct fgraph_stack *stack = fgraph_stack_of(current);
	struct fgraph_frame *frame;
	unsigned long irq_flags;

	if (static_branch_unlikely(&fgraph_timed) || rarely(!stack || current->tracing_graph_pause.counter))
		return false;
	/* Interrupts leave the top of the shadow stack as they found it. */
	frame = stack->top;
	if (rarely(frame == &stack->frames[FGRAPH_MAX_FRAMES] || frame->flags))
		return false;
	/* A call that races with a change of the id may go either way. */
	if (frame->owner != data_race(gops->id) && rarely(frame != stack->frames))
		return false;

	raw_local_irq_save(irq_flags);
	pause_add(current, 1);
	frame++;
	frame->ret = *ftrace_regs_return_slot(fregs);
	frame->key = ftrace_regs_frame_key(fregs);
	frame->site = site;
	frame->owner = READ_ONCE(gops->id);
	frame->depth = frame[-1].depth + 1;
	frame->flags = 0;
	if (rarely(!enter(site, &frame->start))) {
		quick_end(irq_flags);
		return false;
	}
	/* Pairs with the acquire in ftrace_graph_ret_addr(): the frame is complete first. */
	smp_store_release(&stack->top, frame);
	barrier();
	*ftrace_regs_return_slot(fregs) = FGRAPH_RET_ADDR;
	quick_end(irq_flags);
	return true;
}

/* For fgraph_ops.quick_return. @leave may refuse. On success, *@slot has the return address. */
static __always_inline bool fgraph_quick_return(struct fgraph_ops *gops, unsigned long *slot,
						bool (*leave)(s32 site, u64 start))
{
	struct fgraph_stack *stack = fgraph_stack_of(current);
	struct fgraph_frame *frame = stack->top;
	unsigned long irq_flags;

	if (static_branch_unlikely(&fgraph_timed) ||
	    rarely(frame->key != ftrace_slot_key(slot) || frame->owner != READ_ONCE(gops->id) ||
		   frame->flags))
		return false;

	raw_local_irq_save(irq_flags);
	pause_add(current, 1);
	if (rarely(!leave(frame->site, frame->start))) {
		quick_end(irq_flags);
		return false;
	}
	pop_frame(stack, frame, slot);
	quick_end(irq_flags);
	return true;
}

#endif /* _TRACE_FGRAPH_QUICK_H */
