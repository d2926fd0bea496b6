// SPDX-License-Identifier: GPL-2.0
/*
 * The fgraph shadow stack, and the entry and return handlers that push and pop it.
 *
 * Each fgraph_ops is an ordinary ftrace_ops. To hook a return, the entry handler saves
 * the return address in a frame on the task's shadow stack, and replaces it with the
 * address of return_to_handler. That pops the frame, calls the return callback, and jumps
 * to the saved address.
 *
 * A second fgraph_ops on the same call finds return_to_handler in the return address slot
 * and saves that, so the return passes through return_to_handler once for each frame. A
 * tail call looks the same. So of the frames that have the same key, the outermost one
 * holds the real address.
 *
 * Only the task and the interrupts that it takes change its shadow stack, and a handler
 * is atomic with respect to both:
 *
 *  - Interrupts are disabled, so what a callback records and the push or pop are one
 *    step, and the calls of an interrupt always appear at their true depth.
 *  - Graph tracing is paused for the task, which keeps out the functions that the
 *    callback calls, and NMIs. The calls of such an NMI are counted as overruns.
 *
 * With interrupts disabled, a handler is also an RCU reader, which protects its
 * fgraph_ops and the shadow stack.
 *
 * An unwinder may run at any instruction. A frame is therefore complete before @top
 * includes it, and @top includes it for as long as the slot holds the address of
 * return_to_handler.
 */
#include <linux/irqflags.h>
#include <linux/kprobes.h>

#include "fgraph/internal.h"

static_assert(FGRAPH_MAX_FRAMES <= U8_MAX, "fgraph_frame.depth is a byte");

DEFINE_PER_CPU(struct ftrace_regs *, fgraph_regs);

static __always_inline void handler_begin(struct fgraph_stack *stack, unsigned long irq_flags,
					  bool timed)
{
	pause_add(current, 1);
	stack->irq_flags = irq_flags;
	if (timed)
		stack->handler_ts = fgraph_clock();
}

static __always_inline void handler_end(struct fgraph_stack *stack, bool timed, u32 unmeasured)
{
	/* Read the flags first: once the pause ends, a handler in an NMI may overwrite them. */
	unsigned long irq_flags = stack->irq_flags;

	if (timed) {
		stack->overhead += fgraph_clock() - stack->handler_ts + unmeasured;
		stack->handler_ts = 0;
	}
	pause_add(current, -1);
	raw_local_irq_restore(irq_flags);
}

/*
 * Push a frame and call the entry callback; pop the frame again if the callback declines.
 * Pushing first means that only @stack has to be preserved across the callback.
 */
static __always_inline bool push_frame(struct fgraph_stack *stack, struct fgraph_ops *gops,
				       unsigned long ip, struct ftrace_regs *fregs)
{
	unsigned long *slot = ftrace_regs_return_slot(fregs);
	struct fgraph_frame *caller = stack->top, *frame = caller + 1;
	u16 id = READ_ONCE(gops->id);

	if (unlikely(caller == &stack->frames[FGRAPH_MAX_FRAMES])) {
		fgraph_count_overrun(gops);
		return false;
	}
	frame->ret = *slot;
	frame->key = ftrace_regs_frame_key(fregs);
	frame->site = ip - (unsigned long)_stext;
	frame->owner = id;
	frame->flags = READ_ONCE(gops->exclude);
	while (unlikely(caller->owner != id) && caller != stack->frames)
		caller--;
	frame->depth = caller->depth + 1;

	/* Pairs with the acquire in ftrace_graph_ret_addr(): the frame is complete first. */
	smp_store_release(&stack->top, frame);
	barrier();
	*slot = FGRAPH_RET_ADDR;
	if (likely(static_call(fgraph_enter)(gops, stack, frame, caller)))
		return true;

	pop_frame(stack, stack->top, slot);
	return false;
}

static noinline void no_shadow_stack(struct fgraph_ops *gops, unsigned long irq_flags)
{
	fgraph_count_overrun(gops);
	fgraph_stack_missed();
	raw_local_irq_restore(irq_flags);
}
NOKPROBE_SYMBOL(no_shadow_stack);

static __always_inline void handle_entry(unsigned long ip, struct ftrace_ops *ops,
					 struct ftrace_regs *fregs, bool timed, bool with_regs)
{
	struct fgraph_ops *gops = container_of(ops, struct fgraph_ops, ops);
	struct fgraph_stack *stack;
	unsigned long irq_flags;
	bool hooked;

	if (unlikely(raw_atomic_read(&current->tracing_graph_pause))) {
		if (in_nmi())
			fgraph_count_overrun(gops);
		return;
	}

	raw_local_irq_save(irq_flags);
	stack = fgraph_stack_of(current);
	if (likely(stack)) {
		handler_begin(stack, irq_flags, timed);
		if (with_regs)
			raw_cpu_write(fgraph_regs, fregs);
		hooked = push_frame(stack, gops, ip, fregs);
		if (with_regs)
			raw_cpu_write(fgraph_regs, NULL);
		handler_end(stack, timed, hooked ? fgraph_overhead.entry : fgraph_overhead.declined);
	} else {
		no_shadow_stack(gops, irq_flags);
	}
}

/* The ftrace callback of an fgraph_ops that needs the registers. */
noinline void fgraph_entry_regs(unsigned long ip, unsigned long parent_ip,
				struct ftrace_ops *ops, struct ftrace_regs *fregs)
{
	if (static_branch_unlikely(&fgraph_timed))
		handle_entry(ip, ops, fregs, true, true);
	else
		handle_entry(ip, ops, fregs, false, true);
}
NOKPROBE_SYMBOL(fgraph_entry_regs);

/* The ftrace callback of every other fgraph_ops. */
void fgraph_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		  struct ftrace_regs *fregs)
{
	if (static_branch_unlikely(&fgraph_timed))
		fgraph_entry_regs(ip, parent_ip, ops, fregs);
	else
		handle_entry(ip, ops, fregs, false, false);
}
NOKPROBE_SYMBOL(fgraph_entry);

static __always_inline unsigned long handle_return(unsigned long retval, unsigned long *slot,
						   bool timed)
{
	unsigned long key = ftrace_slot_key(slot), irq_flags, ret;
	struct fgraph_stack *stack;
	struct fgraph_frame *frame;
	struct fgraph_ops *gops;

	raw_local_irq_save(irq_flags);
	stack = fgraph_stack_of(current);
	handler_begin(stack, irq_flags, timed);

	/* Drop the frames of calls that were left without returning. */
	for (frame = stack->top; unlikely(frame->key != key); frame--) {
		if (frame == stack->frames)
			panic("ftrace: no return address for stack frame %lx\n", key);
		raw_atomic_inc(&current->trace_overrun);
	}
	pop_frame(stack, frame, slot);

	/* The fgraph_ops may have been unregistered, or replaced, while the task slept. */
	gops = READ_ONCE(fgraph_table[frame->owner % FGRAPH_MAX_OPS]);
	if (likely(gops && READ_ONCE(gops->id) == frame->owner))
		static_call(fgraph_leave)(gops, stack, frame, retval);

	ret = stack->top[1].ret;
	handler_end(stack, timed, fgraph_overhead.exit);
	return ret;
}

static noinline unsigned long handle_return_timed(unsigned long retval, unsigned long *slot)
{
	return handle_return(retval, slot, true);
}
NOKPROBE_SYMBOL(handle_return_timed);

unsigned long fgraph_return(unsigned long retval, unsigned long *slot)
{
	if (static_branch_unlikely(&fgraph_timed))
		return handle_return_timed(retval, slot);
	return handle_return(retval, slot, false);
}
NOKPROBE_SYMBOL(fgraph_return);

/**
 * ftrace_return_to_handler - the C half of return_to_handler
 * @retval: the return value of the hooked call
 * @slot: where return_to_handler has saved its own address, in place of the real one
 *
 * Return: the address to jump to.
 */
unsigned long ftrace_return_to_handler(unsigned long retval, unsigned long *slot)
{
	return static_call(fgraph_handle_return)(retval, slot);
}
NOKPROBE_SYMBOL(ftrace_return_to_handler);

/**
 * ftrace_graph_ret_addr - find the real return address of a call that fgraph has hooked
 * @task: the task whose stack is being unwound
 * @cursor: unused, because the key identifies the call
 * @addr: a return address that was found on the stack
 * @frame: the key of the stack frame that held @addr
 *
 * If @task is not the current task, the call may have returned since @addr was read,
 * and then has no frame on the shadow stack. Where the key is not the slot (arm64),
 * the result in that case is 0, because the unwinder would warn if it got
 * return_to_handler back.
 *
 * Context: Any context.
 * Return: the address that return_to_handler replaced, or else @addr.
 */
unsigned long ftrace_graph_ret_addr(struct task_struct *task, int *cursor, unsigned long addr,
				    unsigned long *frame)
{
	struct fgraph_frame *open, *top;
	struct fgraph_stack *stack;

	if (addr != FGRAPH_RET_ADDR)
		return addr;

	guard(preempt_notrace)();
	if (!FTRACE_KEY_IS_SLOT && task != current)
		addr = 0;
	stack = fgraph_stack_of(task);
	if (!stack)
		return addr;

	/* Pairs with the release in push_frame(): all frames up to @top are complete. */
	top = smp_load_acquire(&stack->top);
	for (open = stack->frames + 1; open <= top; open++) {
		if (READ_ONCE(open->key) == (unsigned long)frame)
			return READ_ONCE(open->ret);
	}
	return addr;
}
NOKPROBE_SYMBOL(ftrace_graph_ret_addr);
