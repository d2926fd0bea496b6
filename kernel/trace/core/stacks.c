// SPDX-License-Identifier: GPL-2.0
/* Records of the kernel stack and the user stack. */
#include <linux/export.h>
#include <linux/stacktrace.h>
#include <linux/trace_recursion.h>
#include <asm/trace_unwind.h>

#include "core/printk.h"
#include "core/record.h"
#include "lib/scratch.h"

/* The most frames that the tracer, and an exception that leads to it, add to the top of a stack. */
#define TRACER_FRAMES 32

/* Recursion guards: unwinding runs code that may itself ask for a stack trace. */
static DEFINE_PER_CPU(int, kernel_guard);
static DEFINE_PER_CPU(bool, walking_user_stack);

bool trace_in_stack_walk(void)
{
	return raw_cpu_read(kernel_guard) & BIT(interrupt_context_level());
}

/* A stack goes where the event before it went. Without res->data, there is nothing to commit. */
static __always_inline void *reserve(struct trace_array *tr, u16 type, unsigned int size, unsigned int pc,
				     struct rb_reservation *res)
{
	const struct trace_holder *holder = READ_ONCE(tr->holder);
	struct trace_entry *ent;

	if (likely(!holder))
		return record_reserve_ctx(tr, type, size, pc, arch_irqs_disabled(), res);
	res->data = NULL;
	ent = holder->hold(tr, size);
	if (ent)
		record_set_header(ent, type, pc, arch_irqs_disabled());
	return ent;
}

/* Clients read as many callers as the format declares, and stop at a ULONG_MAX. */
static __always_inline size_t frames_size(unsigned int nr)
{
	return sizeof(struct kernel_stack_record) + max(nr, STACK_RECORD_CALLERS) * sizeof(long);
}

static __always_inline void fill_frames(struct kernel_stack_record *record, const unsigned long *frames,
					unsigned int nr)
{
	record->pad = 0;
	record->size = nr;
	for (unsigned int i = nr; i < STACK_RECORD_CALLERS; i++)
		WRITE_ONCE(record->caller[i], ULONG_MAX);
	memcpy(record + 1, frames, nr * sizeof(long));
}

static noinline void record_frames_slowly(struct trace_array *tr, const unsigned long *frames,
					  unsigned int nr, unsigned int pc)
{
	struct rb_reservation res;
	void *record = reserve(tr, RECORD_KERNEL_STACK, frames_size(nr), pc, &res);

	if (!record)
		return;
	fill_frames(record, frames, nr);
	if (res.data)
		rb_commit(&res);
}

void trace_record_frames(struct trace_array *tr, const unsigned long *frames, unsigned int nr,
			 unsigned int pc)
{
	struct rb_fast_reservation res __uninitialized;
	struct rb_cpu_buffer *cpu_buffer;
	u32 end;

	if (READ_ONCE(tr->holder) || !record_fast_cpu_buffer(tr, &cpu_buffer) ||
	    !rb_reserve_fast(cpu_buffer, frames_size(nr), RB_BY_LINE, &end, &res))
		return record_frames_slowly(tr, frames, nr, pc);
	record_fill_header(res.data, RECORD_KERNEL_STACK, pc, arch_irqs_disabled());
	fill_frames(res.data, frames, nr);
	rb_commit_fast(cpu_buffer, end);
}

DEFINE_PER_CPU(struct pt_regs *, trace_stack_regs);

/*
 * On x86 the saved instruction pointer is one byte past a breakpoint. If the probed
 * instruction is a one-byte push, the unwinder would assume that the push has been executed.
 * So unwind from a copy of the registers that points at @first.
 */
static noinline unsigned int unwind_from_regs(const struct pt_regs *regs, unsigned long *frames,
					      unsigned int limit, unsigned long first)
{
	struct pt_regs before = *regs;

	instruction_pointer_set(&before, first);
	return stack_trace_save_regs(&before, frames, limit, 0);
}

static noinline unsigned int save_frames(unsigned long *frames, unsigned int limit, unsigned long first)
{
	struct pt_regs *regs = raw_cpu_read(trace_stack_regs);

	if (regs && instruction_pointer(regs) - first <= ARCH_TRACE_BREAKPOINT_OFFSET)
		return unwind_from_regs(regs, frames, limit, first);
	return arch_trace_unwind(frames, limit, first) ?: stack_trace_save(frames, limit, 0);
}

static unsigned int tracer_frames(const unsigned long *frames, unsigned int nr, unsigned long first)
{
	for (unsigned int i = 0; i < min(nr, TRACER_FRAMES); i++)
		if (frames[i] == first)
			return i;
	return 0;
}

/**
 * trace_walk_stack - get the return addresses on the running stack, as a record would have them
 * @calls: receives the addresses, innermost first
 * @limit: the most that it can take
 * @first: the return address to begin with, such as _RET_IP_
 *
 * Context: Any context.
 * Return: The number of addresses; 0 if this call is within another walk, or RCU is not watching.
 */
unsigned int trace_walk_stack(unsigned long *calls, unsigned int limit, unsigned long first)
{
	const unsigned int bytes = (TRACER_FRAMES + limit) * sizeof(long);
	int token = ftrace_guard_enter(&kernel_guard);
	unsigned long *frames;
	unsigned int nr = 0;

	if (token < 0)
		return 0;
	frames = rcu_is_watching() ? trace_scratch_get(bytes) : NULL;
	if (frames) {
		unsigned int skip;

		nr = save_frames(frames, TRACER_FRAMES + limit, first);
		skip = tracer_frames(frames, nr, first);
		nr = min(nr - skip, limit);
		memcpy(calls, frames + skip, nr * sizeof(long));
		trace_scratch_put(bytes);
	}
	ftrace_guard_leave(&kernel_guard, token);
	return nr;
}
EXPORT_SYMBOL_GPL(trace_walk_stack);

static void save_kernel_stack(struct trace_array *tr, unsigned long first, unsigned int skip)
{
	const unsigned int bytes = (TRACER_FRAMES + MAX_STACK_FRAMES) * sizeof(long);
	unsigned int pc = record_preempt_count();
	int token = ftrace_guard_enter(&kernel_guard);
	unsigned long *frames;

	if (token < 0)
		return;
	frames = rb_is_enabled(tr->rb) && rcu_is_watching() ? trace_scratch_get(bytes) : NULL;
	if (frames) {
		unsigned int nr = save_frames(frames, bytes / sizeof(long), first);

		skip = min(skip + tracer_frames(frames, nr, first), nr);
		trace_record_frames(tr, frames + skip, min(nr - skip, MAX_STACK_FRAMES), pc);
		trace_scratch_put(bytes);
	}
	ftrace_guard_leave(&kernel_guard, token);
}

void trace_record_stack(struct trace_array *tr, unsigned long first)
{
	save_kernel_stack(tr, first, 0);
}

/**
 * trace_dump_stack - record the caller's stack in the instance that trace_printk() writes to
 * @skip: how many of the innermost frames to leave out
 *
 * Context: Any context.
 */
void trace_dump_stack(int skip)
{
	struct trace_array *tr;

	guard(preempt_notrace)();
	tr = READ_ONCE(trace_printk_instance);
	if (tr->rb)
		save_kernel_stack(tr, _RET_IP_, max(skip, 0));
}
EXPORT_SYMBOL_GPL(trace_dump_stack);

/*
 * Unwinding can fault. That is not allowed in an NMI, and the fault can be an event that
 * recurses.
 */
void trace_record_user_stack(struct trace_array *tr)
{
	unsigned long frames[STACK_RECORD_CALLERS] = {};
	struct user_stack_record *record;
	struct rb_reservation res;

	if (!IS_ENABLED(CONFIG_USER_STACKTRACE_SUPPORT) || in_nmi())
		return;
	if (!rb_is_enabled(tr->rb) || this_cpu_xchg(walking_user_stack, true))
		return;
	stack_trace_save_user(frames, ARRAY_SIZE(frames));
	record = reserve(tr, RECORD_USER_STACK, sizeof(*record), record_preempt_count(), &res);
	if (record) {
		record->pad = 0;
		record->tgid = current->tgid;
		memcpy(record->caller, frames, sizeof(frames));
		if (res.data)
			rb_commit(&res);
	}
	this_cpu_write(walking_user_stack, false);
}
