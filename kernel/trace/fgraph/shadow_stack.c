// SPDX-License-Identifier: GPL-2.0
/*
 * The shadow stack.
 *
 * Each user is an ordinary entry hook. When it wants a call's return, the
 * return address moves to a frame on the task's shadow stack, and the address
 * of return_to_handler takes its place. That pops the frame, tells the user,
 * and goes on to the saved address.
 *
 * A second user of the same call finds return_to_handler in the slot and saves
 * that, so the return passes through the handler once for each frame. A tail
 * call looks just the same. Hence among the frames with one key, the outermost
 * has the real address.
 *
 * Only the task and the interrupts that it takes change its stack, and a hook
 * is atomic to both:
 *
 *  - Interrupts are masked, so what a user records and the push or pop are one
 *    step, and an interrupt's calls always come at their true depth.
 *  - The task is paused, which keeps out whatever the callback calls, and NMIs.
 *    The calls of such an NMI are counted as overruns.
 *
 * Masked interrupts also make a hook an RCU reader, of its user and its stack.
 *
 * An unwinder may run at any instruction. A frame is therefore complete before
 * @top covers it, and covered for as long as the slot leads to the handler.
 */
#include <linux/irqflags.h>
#include <linux/kprobes.h>

#include "fgraph/internal.h"

static_assert(FGRAPH_MAX_FRAMES <= U8_MAX, "graph_frame.depth is a byte");

/* Nobody but the task changes the count, and whoever interrupts it restores it. */
static __always_inline void pause_add(struct task_struct *task, int n)
{
	barrier();
	task->tracing_graph_pause.counter += n;
	barrier();
}

static __always_inline void hook_begin(struct fgraph_stack *stack, unsigned long irq_flags,
				       bool timed)
{
	pause_add(current, 1);
	stack->irq_flags = irq_flags;
	if (timed)
		stack->handler_ts = fgraph_clock();
}

static __always_inline void hook_end(struct fgraph_stack *stack, bool timed, u32 unseen)
{
	/* Once the pause is over, an NMI's hook may overwrite them. */
	unsigned long irq_flags = stack->irq_flags;

	if (timed) {
		stack->cost += fgraph_clock() - stack->handler_ts + unseen;
		stack->handler_ts = 0;
	}
	pause_add(current, -1);
	raw_local_irq_restore(irq_flags);
}

/* Where the key is the slot, @slot need not be kept in a register. */
static __always_inline void pop(struct fgraph_stack *stack, struct fgraph_frame *frame,
				unsigned long *slot)
{
	WRITE_ONCE(*(FTRACE_KEY_IS_SLOT ? (unsigned long *)frame->key : slot), frame->ret);
	WRITE_ONCE(stack->top, frame - 1);
}

/* The frame goes on before the user is asked, so that only @stack must outlive the callback. */
static __always_inline bool push(struct fgraph_stack *stack, struct fgraph_ops *user,
				 unsigned long ip, struct ftrace_regs *fregs)
{
	unsigned long *slot = ftrace_regs_return_slot(fregs);
	struct fgraph_frame *caller = stack->top, *frame = caller + 1;
	u16 id = READ_ONCE(user->id);

	if (unlikely(caller == &stack->frames[FGRAPH_MAX_FRAMES])) {
		fgraph_count_overrun(user);
		return false;
	}
	frame->ret = *slot;
	frame->key = ftrace_regs_frame_key(fregs);
	frame->site = ip - (unsigned long)_stext;
	frame->owner = id;
	frame->flags = READ_ONCE(user->discounts);
	while (unlikely(caller->owner != id) && caller != stack->frames)
		caller--;
	frame->depth = caller->depth + 1;

	/* Pairs with the acquire in ftrace_graph_ret_addr(). */
	smp_store_release(&stack->top, frame);
	barrier();
	*slot = FGRAPH_RET_ADDR;
	if (likely(user->enter(user, stack, frame, caller)))
		return true;

	pop(stack, stack->top, slot);
	return false;
}

static noinline void miss_stack(struct fgraph_ops *user, unsigned long irq_flags)
{
	fgraph_count_overrun(user);
	fgraph_stack_missed();
	raw_local_irq_restore(irq_flags);
}
NOKPROBE_SYMBOL(miss_stack);

static __always_inline void enter(unsigned long ip, struct ftrace_ops *ops,
				  struct ftrace_regs *fregs, bool timed, bool with_regs)
{
	struct fgraph_ops *user = container_of(ops, struct fgraph_ops, ops);
	struct fgraph_stack *stack;
	unsigned long irq_flags;
	bool hooked;

	if (unlikely(raw_atomic_read(&current->tracing_graph_pause))) {
		if (in_nmi())
			fgraph_count_overrun(user);
		return;
	}

	raw_local_irq_save(irq_flags);
	stack = fgraph_stack_of(current);
	if (likely(stack)) {
		hook_begin(stack, irq_flags, timed);
		if (with_regs)
			stack->fregs = fregs;
		hooked = push(stack, user, ip, fregs);
		if (with_regs)
			stack->fregs = NULL;
		hook_end(stack, timed, hooked ? fgraph_overhead.entry : fgraph_overhead.declined);
	} else {
		miss_stack(user, irq_flags);
	}
}

/* The ftrace_func_t of a user that wants the registers. */
noinline void fgraph_entry_regs(unsigned long ip, unsigned long parent_ip,
				struct ftrace_ops *ops, struct ftrace_regs *fregs)
{
	if (static_branch_unlikely(&fgraph_timed))
		enter(ip, ops, fregs, true, true);
	else
		enter(ip, ops, fregs, false, true);
}
NOKPROBE_SYMBOL(fgraph_entry_regs);

/* That of every other. */
void fgraph_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		  struct ftrace_regs *fregs)
{
	if (static_branch_unlikely(&fgraph_timed))
		fgraph_entry_regs(ip, parent_ip, ops, fregs);
	else
		enter(ip, ops, fregs, false, false);
}
NOKPROBE_SYMBOL(fgraph_entry);

static __always_inline unsigned long leave(unsigned long retval, unsigned long *slot, bool timed)
{
	unsigned long key = ftrace_slot_key(slot), irq_flags, ret;
	struct fgraph_stack *stack;
	struct fgraph_frame *frame;
	struct fgraph_ops *user;

	raw_local_irq_save(irq_flags);
	stack = fgraph_stack_of(current);
	hook_begin(stack, irq_flags, timed);

	/* Calls that were left without a return are dropped. */
	for (frame = stack->top; unlikely(frame->key != key); frame--) {
		if (frame == stack->frames)
			panic("ftrace: no return address for stack frame %lx\n", key);
		raw_atomic_inc(&current->trace_overrun);
	}
	pop(stack, frame, slot);

	/* The user may have gone while the task slept, and another taken its place. */
	user = READ_ONCE(fgraph_table[frame->owner % FGRAPH_MAX_OPS]);
	if (likely(user && READ_ONCE(user->id) == frame->owner))
		user->leave(user, stack, frame, retval);

	ret = stack->top[1].ret;
	hook_end(stack, timed, fgraph_overhead.exit);
	return ret;
}

static noinline unsigned long leave_timed(unsigned long retval, unsigned long *slot)
{
	return leave(retval, slot, true);
}
NOKPROBE_SYMBOL(leave_timed);

/**
 * ftrace_return_to_handler - the C half of return_to_handler
 * @retval: what the hooked call returned
 * @slot: where return_to_handler has saved its own address, in place of the call's
 *
 * Return: the address to go on to.
 */
unsigned long ftrace_return_to_handler(unsigned long retval, unsigned long *slot)
{
	if (static_branch_unlikely(&fgraph_timed))
		return leave_timed(retval, slot);
	return leave(retval, slot, false);
}
NOKPROBE_SYMBOL(ftrace_return_to_handler);

/**
 * ftrace_graph_ret_addr - see through the return hook
 * @task: whose stack is being unwound
 * @cursor: not needed, since a key names one call
 * @addr: a return address that was found there
 * @frame: the key of the stack frame that held it
 *
 * Return: the address that the hook has replaced, else @addr. Another task's
 * call may have returned since @addr was read. arm64's unwinder would warn of
 * a hook that stays, and gets 0.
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

	/* Pairs with the release in push(). */
	top = smp_load_acquire(&stack->top);
	for (open = stack->frames + 1; open <= top; open++) {
		if (READ_ONCE(open->key) == (unsigned long)frame)
			return READ_ONCE(open->ret);
	}
	return addr;
}
NOKPROBE_SYMBOL(ftrace_graph_ret_addr);
