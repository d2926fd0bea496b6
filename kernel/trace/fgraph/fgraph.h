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

#define FGRAPH_MAX_OPS		32
#define FGRAPH_STACK_SIZE	SZ_4K

/* graph_frame.flags */
enum {
	/* Discounts: what fgraph_elapsed() leaves out. */
	FGRAPH_NO_SLEEP	= BIT(0),	/* time when the task was off the CPU */
	FGRAPH_NO_OVERHEAD	= BIT(1),	/* time spent on hooking calls */
	FGRAPH_EXCLUDE	= FGRAPH_NO_SLEEP | FGRAPH_NO_OVERHEAD,
	/* This bit and those above are the user's. They start out clear. */
	FGRAPH_USER_FLAG	= BIT(2),
};

/**
 * struct fgraph_frame - one open call, as one user sees it
 * @ret: where the call would have returned to
 * @key: what the unwinder and return_to_handler call its stack frame
 * @start: the user's; see fgraph_start()
 * @excluded: the user's; see fgraph_start()
 * @site: the call site, relative to the kernel's text; see fgraph_ip()
 * @owner: the user's id when the call began
 * @depth: how many of this user's calls are open around this one
 * @flags: see above
 */
struct fgraph_frame {
	unsigned long	ret;
	unsigned long	key;
	u64		start;
	u64		excluded;
	s32		site;
	u16		owner;
	u8		depth;
	u8		flags;
};

/**
 * struct fgraph_stack - the open calls of a task and of the interrupts it took
 * @top: the innermost; @frames itself if there is none
 * @irq_flags: the state of interrupts that the running hook found
 * @handler_ts: when it did so, if hooks are being timed; else 0
 * @slept: running total of what FGRAPH_NO_SLEEP leaves out
 * @cost: running total of what FGRAPH_NO_OVERHEAD leaves out
 * @fregs: the registers of the call being entered, or NULL; see fgraph_want_regs()
 * @log: there while a user has @logs set; see log.h
 * @rcu: unwinders on other CPUs may be looking when the stack is freed
 * @frames: outermost first, after one that stays empty
 */
struct fgraph_stack {
	struct fgraph_frame	*top;
	unsigned long		irq_flags;
	u64			handler_ts;
	u64			slept;
	u64			cost;
	union {
		struct {
			struct ftrace_regs	*fregs;
			struct fgraph_log	*log;
		};
		struct rcu_head		rcu;
	};
	struct fgraph_frame	frames[];
};

#define FGRAPH_MAX_FRAMES \
	((FGRAPH_STACK_SIZE - sizeof(struct fgraph_stack)) / sizeof(struct fgraph_frame) - 1)

struct fgraph_ops;

typedef bool (*fgraph_entry_t)(struct fgraph_ops *user, struct fgraph_stack *stack,
			       struct fgraph_frame *frame, struct fgraph_frame *caller);
typedef void (*fgraph_return_t)(struct fgraph_ops *user, struct fgraph_stack *stack,
				struct fgraph_frame *frame, unsigned long retval);

/**
 * struct fgraph_ops - a listener to calls and returns
 * @ops: its filters choose the functions; the rest is set by fgraph_register()
 * @enter: a call begins. @caller is the user's innermost open call, or at depth
 *	0 the empty frame, which has no flags. Return true to hear of the return.
 * @leave: the call returns @retval
 * @overruns: calls that it was not told of, since it was registered
 * @id: an index into the table of users, and above it a generation
 * @discounts: for calls that begin from now on; see fgraph_set_exclude()
 * @logs: its callbacks use the tasks' logs
 *
 * The callbacks run in any context, with interrupts masked, and never nest on
 * one CPU. What they call is not reported to any user.
 */
struct fgraph_ops {
	struct ftrace_ops	ops;
	fgraph_entry_t		enter;
	fgraph_return_t		leave;
	atomic_long_t		overruns;
	u16			id;
	u8			discounts;
	bool			logs;
};

int fgraph_register(struct fgraph_ops *user, unsigned int discounts);
void fgraph_unregister(struct fgraph_ops *user);
int fgraph_set_exclude(struct fgraph_ops *user, unsigned int discounts);
int fgraph_set_callbacks(struct fgraph_ops *user, fgraph_entry_t enter, fgraph_return_t leave,
			 bool logs);
void fgraph_want_regs(struct fgraph_ops *user, bool wanted);
void fgraph_forget_calls(struct fgraph_ops *user);

/* With a user's @ops, another hook can call this to report a call that the user's filters do not. */
void fgraph_entry_regs(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs);

static __always_inline unsigned long fgraph_site_ip(s32 site)
{
	return (unsigned long)_stext + site;
}

static __always_inline unsigned long fgraph_ip(const struct fgraph_frame *frame)
{
	return fgraph_site_ip(frame->site);
}

/* Return: where the call returns to, even if another user has hooked it first. */
static __always_inline unsigned long fgraph_parent_ip(const struct fgraph_frame *frame)
{
	return ftrace_graph_ret_addr(current, NULL, frame->ret, (void *)frame->key);
}

/* Return: the same user's call around @frame, which must have one. */
static __always_inline struct fgraph_frame *fgraph_caller(struct fgraph_frame *frame)
{
	u16 owner = frame->owner;

	do
		frame--;
	while (frame->owner != owner);
	return frame;
}

/* Return: how many calls of the current task went unreported for want of a frame. */
static __always_inline unsigned int fgraph_overrun(void)
{
	return atomic_read(&current->trace_overrun);
}

/* What trace_clock calls "local". Preemption must be off. */
static __always_inline u64 fgraph_clock(void)
{
	return sched_clock_noinstr();
}

/* The time, in nanoseconds, at which a callback should take @frame to begin or end. */
static __always_inline u64 fgraph_now(const struct fgraph_stack *stack,
				      const struct fgraph_frame *frame)
{
	if (unlikely(frame->flags & FGRAPH_NO_OVERHEAD) && stack->handler_ts)
		return stack->handler_ts;
	return fgraph_clock();
}

static __always_inline u64 fgraph_excluded(const struct fgraph_stack *stack,
					   const struct fgraph_frame *frame)
{
	return (frame->flags & FGRAPH_NO_SLEEP ? stack->slept : 0) +
	       (frame->flags & FGRAPH_NO_OVERHEAD ? stack->cost : 0);
}

/* Start the stopwatch of a call. */
static __always_inline void fgraph_start(const struct fgraph_stack *stack,
					 struct fgraph_frame *frame, u64 now)
{
	frame->start = now;
	if (unlikely(frame->flags & FGRAPH_EXCLUDE))
		frame->excluded = fgraph_excluded(stack, frame);
}

/*
 * Read it. The result is never negative, though a discount is an estimate and
 * the task may have moved to a CPU whose clock is behind.
 */
static __always_inline u64 fgraph_elapsed(const struct fgraph_stack *stack,
					  const struct fgraph_frame *frame, u64 now)
{
	s64 elapsed = now - frame->start;

	if (unlikely(frame->flags & FGRAPH_EXCLUDE))
		elapsed -= fgraph_excluded(stack, frame) - frame->excluded;
	return max(elapsed, 0);
}

#endif /* _TRACE_FGRAPH_FGRAPH_H */
