/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inline paths of a write: no other writer is in progress on this CPU, and both the
 * record and its time delta fit. write.c describes the protocol and handles every other case.
 */
#ifndef _TRACE_RING_BUFFER_WRITE_H
#define _TRACE_RING_BUFFER_WRITE_H

#include <asm/trace_local.h>
#include <linux/cpumask.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/sched/clock.h>
#include <linux/unaligned.h>

#include "lib/clock.h"
#include "lib/rarely.h"
#include "types.h"

/*
 * A record that is reserved and not yet committed. Only @ts is for the caller to read. On a
 * hot path, declare it __uninitialized and do not pass its address to an out-of-line
 * function, so that it stays in registers.
 */
struct rb_reservation {
	u64 ts;
	struct rb_cpu_buffer *cpu_buffer;
	u64 next_tail;	/* the tail after the commit; 0 on the slow path */
	void *data;
	unsigned int size;
};

/* rb_reserve_slow() returns the record's timestamp in the first 8 bytes of its data. */
void *rb_reserve_slow(struct rb_cpu_buffer *cpu_buffer, unsigned int size, unsigned int pc);
void rb_leave(struct rb_cpu_buffer *cpu_buffer);
void rb_notify(struct rb_cpu_buffer *cpu_buffer);
void rb_attend(struct rb_cpu_buffer *cpu_buffer);

/*
 * The two operations on the tail are atomic against interrupts on this CPU, and are ordered
 * as seen by those interrupts. They order nothing for other CPUs.
 */
static __always_inline bool rb_tail_cmpxchg(struct rb_cpu_buffer *cpu_buffer, u64 from, u64 to)
{
	return arch_trace_local_cmpxchg(&cpu_buffer->tail, from, to);
}

static __always_inline u64 rb_tail_add(struct rb_cpu_buffer *cpu_buffer, u64 amount)
{
	return arch_trace_local_fetch_add(&cpu_buffer->tail, amount);
}

static __always_inline u64 rb_read_clock(struct ring_buffer *rb)
{
	typeof(rb->clock) clock = READ_ONCE(rb->clock);

	return likely(clock) ? clock() : sched_clock_noinstr();
}

static __always_inline u64 rb_cpu_clock(struct rb_cpu_buffer *cpu_buffer)
{
	return rb_read_clock(READ_ONCE(cpu_buffer->state)->rb);
}

/* For the outermost writer, once it has entered: nobody else draws the line then. */
static __always_inline u64 rb_outermost_clock(struct ring_buffer *rb, struct rb_cpu_buffer *cpu_buffer)
{
	typeof(rb->clock) clock = READ_ONCE(rb->clock);

	if (clock)
		return clock();
	if (likely(clock_line_holds(&cpu_buffer->line)))
		return clock_line_now(&cpu_buffer->line);
	return sched_clock_noinstr();
}

/*
 * Whether recording is enabled on this CPU. This is only a hint that lets a tracer return
 * early; rb_reserve() can still fail.
 */
static __always_inline bool rb_is_enabled(struct ring_buffer *rb)
{
	int disabled = raw_atomic_read(&raw_cpu_ptr(rb->cpus)->disabled);

	if (likely(!(disabled & (RB_DISABLE_STOPPED | RB_DISABLE_CAREFUL))))
		return true;
	return !(disabled & RB_DISABLE_STOPPED) && !called_by_clock();
}

/* Whether the caller has interrupted a writer of @rb, or was called by one. */
static __always_inline bool rb_in_write(struct ring_buffer *rb)
{
	struct rb_cpu_state *state = raw_cpu_ptr(rb->cpus);

	/* Pairs with the releases in allow_writers() and add_cpu_buffer(): the tail is valid. */
	return !(raw_atomic_read_acquire(&state->disabled) &
		 ~(RB_DISABLE_OFFLINE | RB_DISABLE_HINTS)) &&
	       (READ_ONCE(READ_ONCE(state->cpu_buffer)->tail) & RB_TAIL_DEPTH);
}

/*
 * Decides whether to reject a record when @disabled has flags set, and counts it if it is
 * lost. A CPU that is going offline may write until its idle task takes over. That task
 * reports the CPU dead and keeps running, and no grace period waits for it.
 */
static __always_inline bool rb_rejects(struct rb_cpu_buffer *cpu_buffer, int disabled)
{
	if (disabled & RB_DISABLE_STOPPED || called_by_clock())
		return true;
	if (!(disabled & ~RB_DISABLE_HINTS))
		return false;
	if (!(disabled & RB_DISABLE_REBUILD) &&
	    (cpu_online(raw_smp_processor_id()) || !is_idle_task(current)))
		return false;
	raw_atomic_long_inc(&cpu_buffer->dropped);
	return true;
}

/*
 * Increments the nesting depth, and stores the previous tail in *@tail. Returns whether
 * rb_move_tail() applies: this is the outermost writer, and the record fits.
 */
static __always_inline bool rb_enter(struct rb_cpu_buffer *cpu_buffer, unsigned long padded, u64 *tail)
{
	*tail = rb_tail_add(cpu_buffer, RB_TAIL_DEPTH_1);
	/* fast_room changes only while recording is disabled. */
	return (u32)*tail + (rb_header_length(padded) + padded) <= data_race(cpu_buffer->fast_room);
}

/*
 * Reserves the record after rb_enter() returned true. Fails if the time delta is too large,
 * or if a nested writer has moved the tail since.
 */
static __always_inline bool rb_move_tail(struct rb_cpu_buffer *cpu_buffer, unsigned long padded,
					 u64 tail, u64 now, struct rb_reservation *res)
{
	unsigned long length = rb_header_length(padded) + padded;
	u64 delta = now - cpu_buffer->ts[0];

	if (rarely(delta > RB_DELTA_MAX))
		return false;
	cpu_buffer->ts[1] = now;
	if (rarely(!rb_tail_cmpxchg(cpu_buffer, tail + RB_TAIL_DEPTH_1,
				    tail + length + RB_TAIL_DEPTH_1 + RB_TAIL_TS_1)))
		return false;

	res->ts = now;
	res->next_tail = tail + length;
	res->data = rb_write_header((u32 *)(cpu_buffer->page->data + (u32)tail), padded, delta);
	/* Lets the compiler drop the caller's test for NULL, and rb_commit()'s test for 0. */
	if (!res->data || !res->next_tail)
		__builtin_unreachable();
	return true;
}

/**
 * rb_reserve - reserve space for a record in this CPU's buffer
 * @rb: the ring buffer
 * @size: the size of the record's data, in bytes
 * @pc: the caller's preempt_count()
 * @res: filled in for rb_commit() or rb_discard(), one of which must follow success
 *
 * Context: Any. Preemption must stay disabled until the commit or discard.
 * Return: The record's data, aligned to 4 bytes, or NULL. NULL is not counted if recording
 * is disabled or the caller was called by the trace clock. Otherwise it is counted as a
 * lost record: the buffer is full, writers are nested too deeply, or the record is too big.
 */
static __always_inline void *rb_reserve(struct ring_buffer *rb, unsigned int size, unsigned int pc,
					struct rb_reservation *res)
{
	struct rb_cpu_state *state = raw_cpu_ptr(rb->cpus);
	unsigned long padded = rb_padded_size(size);
	/*
	 * Pairs with the releases in allow_writers() and add_cpu_buffer(). A writer that
	 * sees their flag cleared also sees the rebuilt or new per-CPU buffer.
	 */
	int disabled = raw_atomic_read_acquire(&state->disabled);
	struct rb_cpu_buffer *cpu_buffer = READ_ONCE(state->cpu_buffer);
	u64 tail;

	if (rarely(disabled & ~RB_DISABLE_FAST) && rb_rejects(cpu_buffer, disabled))
		return NULL;
	res->cpu_buffer = cpu_buffer;
	res->size = size;

	if (likely(rb_enter(cpu_buffer, padded, &tail) &&
		   rb_move_tail(cpu_buffer, padded, tail, rb_outermost_clock(rb, cpu_buffer), res)))
		return res->data;

	res->data = rb_reserve_slow(cpu_buffer, size, pc);
	res->next_tail = 0;
	if (res->data)
		res->ts = get_unaligned((u64 *)res->data);
	return res->data;
}

/* Commits a reserved record. Readers see it once every writer that it interrupted is done. */
static __always_inline void rb_commit(struct rb_reservation *res)
{
	struct rb_cpu_buffer *cpu_buffer = res->cpu_buffer;
	u64 tail = res->next_tail;

	if (likely(tail)) {
		cpu_buffer->ts[0] = res->ts;
		arch_trace_local_inc(&cpu_buffer->records);
		/*
		 * Pairs with the acquire in rb_committed(). Orders the record and the
		 * record count before the commit word.
		 */
		smp_store_release(&cpu_buffer->page->commit, (u32)tail);
		if (likely(rb_tail_cmpxchg(cpu_buffer, tail + RB_TAIL_DEPTH_1 + RB_TAIL_TS_1,
					   tail))) {
			/* set_notify_each() runs on this CPU, so no barrier is needed. */
			if (rarely(data_race(cpu_buffer->notify_each)))
				rb_notify(cpu_buffer);
			return;
		}
	}
	rb_leave(cpu_buffer);
}

/*
 * The fast path, for the few callers that run at every traced call or event:
 * rb_fast_cpu_buffer(), rb_reserve_fast() and rb_commit_fast(). If either of the first two
 * fails, nothing has changed and the caller falls back to rb_reserve().
 *
 * The trampolines in each architecture's ftrace_fast.S do the same steps. They call a clock
 * where they would read the line.
 */
struct rb_fast_reservation {
	void *data;
	u64 ts;
};

/* @cpus is a ring buffer's member of that name. */
static __always_inline bool rb_fast_cpu_buffer(struct rb_cpu_state __percpu *cpus,
					       struct rb_cpu_buffer **found)
{
	__auto_type state = arch_trace_local(cpus);

	/* Pairs with the releases in allow_writers() and add_cpu_buffer(): the buffer is ready. */
	if (rarely(!arch_trace_local_is_zero(state, disabled)))
		return false;
	*found = arch_trace_local_read(state, cpu_buffer);
	return true;
}

static __always_inline bool rb_clock_is_global(struct ring_buffer *rb)
{
	return READ_ONCE(rb->clock) == trace_clock_global_pinned;
}

/* rb_fast_cpu_buffer() for RB_BY_GLOBAL. A change of clock disables recording, so the flags come first. */
static __always_inline bool rb_global_cpu_buffer(struct ring_buffer *rb, struct rb_cpu_buffer **found)
{
	__auto_type state = arch_trace_local(rb->cpus);

	/* Pairs with the same releases. */
	if (arch_trace_local_read_acquire(state, disabled) != RB_DISABLE_FAST || !rb_clock_is_global(rb))
		return false;
	*found = arch_trace_local_read(state, cpu_buffer);
	return local_clock_is_shifted();
}

/* The same for RB_BY_CLOCK. This ignores rb_set_careful(), so the caller must check its cause. */
static __always_inline bool rb_clocked_cpu_buffer(struct ring_buffer *rb, unsigned long padded,
						  struct rb_cpu_buffer **found)
{
	__auto_type state = arch_trace_local(rb->cpus);

	/* Pairs with the same releases. */
	if (rarely(arch_trace_local_read_acquire(state, disabled) & ~RB_DISABLE_HINTS) || called_by_clock())
		return false;
	*found = arch_trace_local_read(state, cpu_buffer);
	/* A reading that is not used would leave a gap in the clock "counter". */
	return !rarely(data_race((*found)->fast_room) <
		       (u32)(READ_ONCE((*found)->tail) + rb_header_length(padded) + padded));
}

/* About 16 ms. Unlike RB_DELTA_MAX, this fits in a comparison on arm64. */
#define RB_FAST_DELTA_MAX 0xfff000

enum rb_fast_clock {
	RB_BY_LINE,	/* calls nothing, but fails unless the CPU's clock is a line */
	RB_BY_CALL,	/* calls sched_clock() */
	RB_BY_CLOCK,	/* calls whichever clock the ring buffer has */
	RB_BY_GLOBAL,	/* RB_BY_LINE, for the clock "global" */
};

/*
 * One cmpxchg enters and reserves. Whatever was read after the tail is still valid if it
 * succeeds, because a writer that changes any of it has moved the tail.
 *
 * *@end is for rb_commit_fast(). It is set first, even on failure, so that a caller who keeps it
 * in memory needs no register for it.
 *
 * A clock is called first, so that nothing has to be kept across the call. A record that
 * is written in between leaves a later time, and the negative delta fails.
 */
static __always_inline bool rb_reserve_fast(struct rb_cpu_buffer *cpu_buffer, unsigned long padded,
					    enum rb_fast_clock clock, u32 *end,
					    struct rb_fast_reservation *res)
{
	unsigned long length = rb_header_length(padded) + padded;
	u64 now = clock == RB_BY_CLOCK ? rb_cpu_clock(cpu_buffer) :
		  clock == RB_BY_CALL ? sched_clock_noinstr() : 0;
	u64 tail = READ_ONCE(cpu_buffer->tail), next = tail + length, delta;
	void *shifted;

	barrier();
	/* Or the compiler adds the parts of the length again at each use. */
	OPTIMIZER_HIDE_VAR(next);
	*end = next;
	/* fast_room changes only while recording is disabled. */
	if (rarely((u32)next > data_race(cpu_buffer->fast_room)))
		return false;
	if ((clock == RB_BY_LINE || clock == RB_BY_GLOBAL) &&
	    rarely(!clock_line_read(clock_line_view(cpu_buffer->line), &now)))
		return false;
	if (clock == RB_BY_GLOBAL) {
		/* A line that was drawn again meanwhile gave a wrong time, which would stop the clock. */
		barrier();
		if (rarely(READ_ONCE(cpu_buffer->tail) != tail))
			return false;
		now = clock_make_global(now + local_clock_shift());
	}
	delta = now - cpu_buffer->ts[0];
	if (rarely(delta > RB_FAST_DELTA_MAX))
		return false;
	cpu_buffer->fast_ts = now;
	if (rarely(!rb_tail_cmpxchg(cpu_buffer, tail, arch_trace_add_bits(next, RB_TAIL_ENTER_FAST))))
		return false;
	cpu_buffer->ts[0] = now;

	/* Hidden, so that the offset of the page's data goes into the stores. */
	shifted = (void *)cpu_buffer->page + (u32)tail;
	OPTIMIZER_HIDE_VAR(shifted);
	res->ts = now;
	res->data = rb_write_header(shifted + offsetof(struct rb_page, data), padded, delta);
	/* Lets the compiler drop the caller's test for NULL. */
	if (!res->data)
		__builtin_unreachable();
	return true;
}

/* Commits up to @end, and leaves. Returns whether the caller must finish with rb_attend(). */
static __always_inline bool rb_publish_fast(struct rb_cpu_buffer *cpu_buffer, unsigned long end)
{
	/*
	 * Pairs with the acquire in rb_committed(). Orders the record and the record count
	 * before the commit word.
	 */
	smp_store_release(&cpu_buffer->page->commit, end);
	arch_trace_local_clear(&cpu_buffer->tail, RB_TAIL_ENTER_FAST);
	/* set_notify_each() runs on this CPU, so no barrier is needed. */
	return rarely(data_race(cpu_buffer->attention));
}

/* The same, for a record that is kept. */
static __always_inline bool rb_leave_fast(struct rb_cpu_buffer *cpu_buffer, unsigned long end)
{
	arch_trace_local_inc(&cpu_buffer->records);
	return rb_publish_fast(cpu_buffer, end);
}

/* In place of rb_commit_fast(). The record becomes padding, and its space is not reused. */
void rb_discard_fast(struct rb_cpu_buffer *cpu_buffer, unsigned long end, void *data, unsigned long padded);

static __always_inline void rb_commit_fast(struct rb_cpu_buffer *cpu_buffer, unsigned long end)
{
	if (rb_leave_fast(cpu_buffer, end))
		rb_attend(cpu_buffer);
}

#endif /* _TRACE_RING_BUFFER_WRITE_H */
