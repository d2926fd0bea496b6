/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The return hook: a user hears of a call when it starts and, if it wishes,
 * again when it returns. stack.c tells how.
 */
#ifndef _TRACE_FGRAPH_FGRAPH_H
#define _TRACE_FGRAPH_FGRAPH_H

#include <linux/ftrace.h>
#include <linux/minmax.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>
#include <asm/sections.h>

#define GRAPH_MAX_USERS		32
#define GRAPH_STACK_SIZE	SZ_4K

/* graph_frame.flags */
enum {
	/* Discounts: what graph_elapsed() leaves out. */
	GRAPH_NO_SLEEP	= BIT(0),	/* time when the task was off the CPU */
	GRAPH_NO_COST	= BIT(1),	/* time spent on hooking calls */
	GRAPH_DISCOUNTS	= GRAPH_NO_SLEEP | GRAPH_NO_COST,
	/* This bit and those above are the user's. They start out clear. */
	GRAPH_USER_FLAG	= BIT(2),
};

/**
 * struct graph_frame - one open call, as one user sees it
 * @ret: where the call would have returned to
 * @key: what the unwinder and return_to_handler call its stack frame
 * @start: the user's; see graph_start()
 * @discount: the user's; see graph_start()
 * @site: the call site, relative to the kernel's text; see graph_ip()
 * @owner: the user's id when the call began
 * @depth: how many of this user's calls are open around this one
 * @flags: see above
 */
struct graph_frame {
	unsigned long	ret;
	unsigned long	key;
	u64		start;
	u64		discount;
	s32		site;
	u16		owner;
	u8		depth;
	u8		flags;
};

/**
 * struct graph_stack - the open calls of a task and of the interrupts it took
 * @top: the innermost; @frames itself if there is none
 * @irq_flags: the state of interrupts that the running hook found
 * @hook_began: when it did so, if hooks are being timed; else 0
 * @slept: running total of what GRAPH_NO_SLEEP leaves out
 * @cost: running total of what GRAPH_NO_COST leaves out
 * @fregs: the registers of the call being entered, or NULL; see graph_want_regs()
 * @log: there while a user has @logs set; see log.h
 * @rcu: unwinders on other CPUs may be looking when the stack is freed
 * @frames: outermost first, after one that stays empty
 */
struct graph_stack {
	struct graph_frame	*top;
	unsigned long		irq_flags;
	u64			hook_began;
	u64			slept;
	u64			cost;
	union {
		struct {
			struct ftrace_regs	*fregs;
			struct graph_log	*log;
		};
		struct rcu_head		rcu;
	};
	struct graph_frame	frames[];
};

#define GRAPH_MAX_FRAMES \
	((GRAPH_STACK_SIZE - sizeof(struct graph_stack)) / sizeof(struct graph_frame) - 1)

struct graph_user;

typedef bool (*graph_enter_t)(struct graph_user *user, struct graph_stack *stack,
			      struct graph_frame *frame, struct graph_frame *caller);
typedef void (*graph_leave_t)(struct graph_user *user, struct graph_stack *stack,
			      struct graph_frame *frame, unsigned long retval);

/**
 * struct graph_user - a listener to calls and returns
 * @ops: its filters choose the functions; the rest is set by graph_register()
 * @enter: a call begins. @caller is the user's innermost open call, or at depth
 *	0 the empty frame, which has no flags. Return true to hear of the return.
 * @leave: the call returns @retval
 * @overruns: calls that it was not told of, since it was registered
 * @id: an index into the table of users, and above it a generation
 * @discounts: for calls that begin from now on; see graph_set_discounts()
 * @logs: its callbacks use the tasks' logs
 *
 * The callbacks run in any context, with interrupts masked, and never nest on
 * one CPU. What they call is not reported to any user.
 */
struct graph_user {
	struct ftrace_ops	ops;
	graph_enter_t		enter;
	graph_leave_t		leave;
	atomic_long_t		overruns;
	u16			id;
	u8			discounts;
	bool			logs;
};

int graph_register(struct graph_user *user, unsigned int discounts);
void graph_unregister(struct graph_user *user);
int graph_set_discounts(struct graph_user *user, unsigned int discounts);
int graph_set_callbacks(struct graph_user *user, graph_enter_t enter, graph_leave_t leave,
			bool logs);
void graph_want_regs(struct graph_user *user, bool wanted);
void graph_forget_calls(struct graph_user *user);

/* With a user's @ops, another hook can call this to report a call that the user's filters do not. */
void graph_hook_with_regs(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			  struct ftrace_regs *fregs);

static __always_inline unsigned long graph_site_ip(s32 site)
{
	return (unsigned long)_stext + site;
}

static __always_inline unsigned long graph_ip(const struct graph_frame *frame)
{
	return graph_site_ip(frame->site);
}

/* Return: where the call returns to, even if another user has hooked it first. */
static __always_inline unsigned long graph_return_address(const struct graph_frame *frame)
{
	return ftrace_graph_ret_addr(current, NULL, frame->ret, (void *)frame->key);
}

/* Return: the same user's call around @frame, which must have one. */
static __always_inline struct graph_frame *graph_caller(struct graph_frame *frame)
{
	u16 owner = frame->owner;

	do
		frame--;
	while (frame->owner != owner);
	return frame;
}

/* Return: how many calls of the current task went unreported for want of a frame. */
static __always_inline unsigned int graph_overrun(void)
{
	return atomic_read(&current->trace_overrun);
}

/* What trace_clock calls "local". Preemption must be off. */
static __always_inline u64 graph_clock(void)
{
	return sched_clock_noinstr();
}

/* The time, in nanoseconds, at which a callback should take @frame to begin or end. */
static __always_inline u64 graph_now(const struct graph_stack *stack,
				     const struct graph_frame *frame)
{
	if (unlikely(frame->flags & GRAPH_NO_COST) && stack->hook_began)
		return stack->hook_began;
	return graph_clock();
}

static __always_inline u64 graph_discount(const struct graph_stack *stack,
					  const struct graph_frame *frame)
{
	return (frame->flags & GRAPH_NO_SLEEP ? stack->slept : 0) +
	       (frame->flags & GRAPH_NO_COST ? stack->cost : 0);
}

/* Start the stopwatch of a call. */
static __always_inline void graph_start(const struct graph_stack *stack,
					struct graph_frame *frame, u64 now)
{
	frame->start = now;
	if (unlikely(frame->flags & GRAPH_DISCOUNTS))
		frame->discount = graph_discount(stack, frame);
}

/*
 * Read it. The result is never negative, though a discount is an estimate and
 * the task may have moved to a CPU whose clock is behind.
 */
static __always_inline u64 graph_elapsed(const struct graph_stack *stack,
					 const struct graph_frame *frame, u64 now)
{
	s64 elapsed = now - frame->start;

	if (unlikely(frame->flags & GRAPH_DISCOUNTS))
		elapsed -= graph_discount(stack, frame) - frame->discount;
	return max(elapsed, 0);
}

#endif /* _TRACE_FGRAPH_FGRAPH_H */
