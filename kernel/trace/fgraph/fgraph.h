/* SPDX-License-Identifier: GPL-2.0 */
/*
 * fgraph: callbacks on function entry and return. The entry callback of an fgraph_ops
 * runs when a call begins, and decides whether the return callback will run when it ends.
 * Open calls are kept on a per-task shadow stack; see shadow_stack.c.
 */
#ifndef _TRACE_FGRAPH_FGRAPH_H
#define _TRACE_FGRAPH_FGRAPH_H

#include <linux/ftrace.h>
#include <linux/jump_label.h>
#include <linux/minmax.h>
#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/sizes.h>
#include <asm/sections.h>

#define FGRAPH_MAX_OPS		32
#define FGRAPH_STACK_SIZE	SZ_4K

/* fgraph_frame.flags */
enum {
	/* What fgraph_elapsed() excludes from a duration. */
	FGRAPH_NO_SLEEP		= BIT(0),	/* time when the task was off the CPU */
	FGRAPH_NO_OVERHEAD	= BIT(1),	/* time spent in fgraph and its callbacks */
	FGRAPH_EXCLUDE		= FGRAPH_NO_SLEEP | FGRAPH_NO_OVERHEAD,
	/* The owner's fast trampoline may handle the return. */
	FGRAPH_FAST_EXIT	= BIT(2),
	/* This bit and the higher ones are for the callbacks to use. They start out clear. */
	FGRAPH_USER_FLAG	= BIT(3),
};

/**
 * struct fgraph_frame - a shadow stack entry: one open call, for one fgraph_ops
 * @ret: the return address that was replaced
 * @key: identifies the call's kernel stack frame to the unwinder and return_to_handler
 * @start: for the callbacks to use; fgraph_start() stores the start time here
 * @excluded: for the callbacks to use; fgraph_start() stores fgraph_excluded() here
 * @site: the call site, as an offset from _stext; see fgraph_ip()
 * @owner: the id that the fgraph_ops had when the call began
 * @depth: the number of enclosing open calls that have the same owner
 * @flags: the FGRAPH_* flags above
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

enum fgraph_annex_slot { FGRAPH_LOG, FGRAPH_NOTES, FGRAPH_ANNEXES };

/**
 * struct fgraph_stack - a shadow stack: the open calls of a task and of its interrupts
 * @top: the innermost frame; equal to @frames if no call is open
 * @irq_flags: the interrupt state that the running handler will restore
 * @handler_ts: when the running handler began, if overhead is being measured; else 0
 * @slept: running total of the time that FGRAPH_NO_SLEEP excludes
 * @overhead: running total of the time that FGRAPH_NO_OVERHEAD excludes
 * @annexes: further memory of the task, each while it has a user; see struct fgraph_annex
 * @rcu: delays freeing, because unwinders on other CPUs may be reading the stack
 * @frames: outermost first; frames[0] is a sentinel that stays empty
 */
struct fgraph_stack {
	struct fgraph_frame	*top;
	unsigned long		irq_flags;
	u64			handler_ts;
	u64			slept;
	u64			overhead;
	union {
		void		*annexes[FGRAPH_ANNEXES];
		struct rcu_head	rcu;
	};
	struct fgraph_frame	frames[];
};

#define FGRAPH_MAX_FRAMES \
	((FGRAPH_STACK_SIZE - sizeof(struct fgraph_stack)) / sizeof(struct fgraph_frame) - 1)

struct fgraph_ops;

typedef bool (*fgraph_entry_t)(struct fgraph_ops *gops, struct fgraph_stack *stack,
			       struct fgraph_frame *frame, struct fgraph_frame *caller);
typedef void (*fgraph_return_t)(struct fgraph_ops *gops, struct fgraph_stack *stack,
				struct fgraph_frame *frame, unsigned long retval);

/**
 * struct fgraph_ops - a pair of callbacks for function entry and return
 * @ops: its filters select the functions; fgraph_register() sets up the rest
 * @enter: called when a call begins. @caller is the innermost open call of this
 *	fgraph_ops, or at depth 0 the sentinel frame, which has no flags.
 *	Return true to have @leave called.
 * @leave: called when the call returns @retval
 * @overruns: the number of calls that were not reported since registration
 * @id: the index in fgraph_table in the low bits, and a generation above them
 * @exclude: the FGRAPH_EXCLUDE flags for new calls; see fgraph_set_exclude()
 * @quick_return: optional: takes the place of fgraph_return(), which it calls for the returns
 *	that it does not handle; see quick.h
 * @entry: optional: its ftrace callback, in place of fgraph_entry(); see fgraph_set_entry()
 * @fast: optional: its fast trampoline. These three are set aside while overhead is being measured.
 *
 * The callbacks run in any context, with interrupts disabled, and never nest on
 * one CPU. The functions that they call are not reported to any fgraph_ops.
 */
struct fgraph_ops {
	struct ftrace_ops	ops;
	fgraph_entry_t		enter;
	fgraph_return_t		leave;
	atomic_long_t		overruns;
	u16			id;
	u8			exclude;
	unsigned long		(*quick_return)(unsigned long retval, unsigned long *slot);
	ftrace_func_t		entry;
	void			(*fast)(void);
};

int fgraph_register(struct fgraph_ops *gops, unsigned int exclude);
void fgraph_unregister(struct fgraph_ops *gops);
int fgraph_set_exclude(struct fgraph_ops *gops, unsigned int exclude);
void fgraph_set_callbacks(struct fgraph_ops *gops, fgraph_entry_t enter, fgraph_return_t leave);
void fgraph_set_entry(struct fgraph_ops *gops, ftrace_func_t func, void (*fast)(void));
void fgraph_forget_calls(struct fgraph_ops *gops);
bool fgraph_is_forgotten(u16 owner);

/**
 * struct fgraph_annex - memory that every task has beside its shadow stack, for callbacks to use
 * @slot: its place in fgraph_stack.annexes
 * @name: the name of its slab cache
 * @size: its size
 * @init: prepares a task's new memory
 * @exit: optional: called before that is freed, in any context
 * @cache: private
 * @users: private
 */
struct fgraph_annex {
	enum fgraph_annex_slot	slot;
	const char		*name;
	size_t			size;
	void			(*init)(void *memory);
	void			(*exit)(void *memory);
	struct kmem_cache	*cache;
	unsigned int		users;
};

int fgraph_annex_get(struct fgraph_annex *annex);
void fgraph_annex_put(struct fgraph_annex *annex);
void fgraph_annex_visit(const struct fgraph_annex *annex, void (*visit)(void *memory));

/* For an entry callback that declines a call because the task lacks an annex. */
void fgraph_annex_missed(struct fgraph_ops *gops);

/* The registers of the call that is being entered on this CPU, or NULL. */
DECLARE_PER_CPU(struct ftrace_regs *, fgraph_regs);

/*
 * The ftrace callbacks of an fgraph_ops. The second also sets fgraph_regs. Another ftrace
 * callback may call them with the @ops of an fgraph_ops, also for a call that the filters of
 * that fgraph_ops do not select.
 */
void fgraph_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		  struct ftrace_regs *fregs);
void fgraph_entry_regs(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs);

/* The ordinary return handler. */
unsigned long fgraph_return(unsigned long retval, unsigned long *slot);

/* Enabled while the handlers measure their overhead, which they must then see all of. */
DECLARE_STATIC_KEY_FALSE(fgraph_timed);

static __always_inline struct fgraph_stack *fgraph_stack_of(struct task_struct *task)
{
	return (struct fgraph_stack *)READ_ONCE(task->ret_stack);
}

/* For an ftrace callback: whether the running task is known to have no open call of @gops. */
static __always_inline bool fgraph_no_open_call(const struct fgraph_ops *gops)
{
	const struct fgraph_stack *stack = fgraph_stack_of(current);

	if (unlikely(!stack))
		return false;
	for (const struct fgraph_frame *frame = stack->top; frame != stack->frames; frame--)
		if (frame->owner == READ_ONCE(gops->id))
			return false;
	return true;
}

static __always_inline unsigned long fgraph_site_ip(s32 site)
{
	return (unsigned long)_stext + site;
}

static __always_inline unsigned long fgraph_ip(const struct fgraph_frame *frame)
{
	return fgraph_site_ip(frame->site);
}

/* The call's real return address, even if another fgraph_ops hooked the call first. */
static __always_inline unsigned long fgraph_parent_ip(const struct fgraph_frame *frame)
{
	return ftrace_graph_ret_addr(current, NULL, frame->ret, (void *)frame->key);
}

static __always_inline unsigned int fgraph_frame_index(const struct fgraph_stack *stack,
						       const struct fgraph_frame *frame)
{
	return frame - stack->frames;
}

/* The enclosing frame that has the same owner as @frame. There must be one. */
static __always_inline struct fgraph_frame *fgraph_caller(struct fgraph_frame *frame)
{
	u16 owner = frame->owner;

	do
		frame--;
	while (frame->owner != owner);
	return frame;
}

/* The number of the current task's calls that went unreported for lack of a frame. */
static __always_inline unsigned int fgraph_overrun(void)
{
	return atomic_read(&current->trace_overrun);
}

/* The "local" trace clock. Preemption must be disabled. */
static __always_inline u64 fgraph_clock(void)
{
	return sched_clock_noinstr();
}

/* The time, in nanoseconds, that a callback should use as the start or end of @frame. */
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
	       (frame->flags & FGRAPH_NO_OVERHEAD ? stack->overhead : 0);
}

/* Start timing a call. */
static __always_inline void fgraph_start(const struct fgraph_stack *stack,
					 struct fgraph_frame *frame, u64 now)
{
	frame->start = now;
	if (unlikely(frame->flags & FGRAPH_EXCLUDE))
		frame->excluded = fgraph_excluded(stack, frame);
}

/*
 * The duration of a call since fgraph_start(), less the excluded time. It is clamped at
 * 0, because the excluded time is an estimate and the task may have moved to a CPU whose
 * clock is behind.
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
