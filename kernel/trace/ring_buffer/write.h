/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The usual write: no other writer is inside, and the record and its delta fit.
 * write.c has the protocol, and every other case.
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
 * A record being written. Only @ts is for the caller. On a hot path, declare
 * it __uninitialized and keep its address from calls: it then lives in registers.
 */
struct rb_reservation {
	u64 ts;
	struct rb_cpu_buffer *cpu_buffer;
	u64 next_tail;	/* the head to leave behind; 0 if not claimed inline */
	void *data;
	unsigned int size;
};

/* The claim's stamp comes back in the first bytes of its data. */
void *rb_reserve_slow(struct rb_cpu_buffer *cpu_buffer, unsigned int size, unsigned int pc);
void rb_leave(struct rb_cpu_buffer *cpu_buffer);
void rb_notify(struct rb_cpu_buffer *cpu_buffer);

/* The head's two operations are atomic against interrupts on this CPU, and ordered as those see it. */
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

	return unlikely(clock) ? clock() : sched_clock_noinstr();
}

/* Whether this CPU's gate is open. It lets a tracer leave early, and promises nothing. */
static __always_inline bool rb_is_enabled(struct ring_buffer *rb)
{
	int disabled = raw_atomic_read(&raw_cpu_ptr(rb->cpus)->disabled);

	if (likely(!(disabled & (RB_DISABLE_STOPPED | RB_DISABLE_IN_CLOCK))))
		return true;
	return !(disabled & RB_DISABLE_STOPPED) && !called_by_clock();
}

/* Whether the caller has interrupted a writer, or was called by one. */
static __always_inline bool rb_in_write(struct ring_buffer *rb)
{
	struct rb_cpu_state *state = raw_cpu_ptr(rb->cpus);

	return !(raw_atomic_read_acquire(&state->disabled) &	/* order E */
		 ~(RB_DISABLE_OFFLINE | RB_DISABLE_HINTS)) &&
	       (READ_ONCE(READ_ONCE(state->cpu_buffer)->tail) & RB_TAIL_DEPTH);
}

/*
 * For a @disabled that is not open. A CPU on its way down may write until its idle task
 * takes over. That reports it dead and runs on, with nobody waiting for it.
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

/* Returns whether the writer is the outermost, and has room. It has entered either way. */
static __always_inline bool rb_enter(struct rb_cpu_buffer *cpu_buffer, unsigned long padded, u64 *tail)
{
	*tail = rb_tail_add(cpu_buffer, RB_TAIL_DEPTH_1);
	/* The room changes only while the gate is shut. */
	return (u32)*tail + (rb_header_length(padded) + padded) <= data_race(cpu_buffer->fast_room);
}

/* After rb_enter() said yes. Fails if the delta does not fit, or another writer has come. */
static __always_inline bool rb_move_tail(struct rb_cpu_buffer *cpu_buffer, unsigned long padded, u64 tail,
					 u64 now, struct rb_reservation *res)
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
	/* Spares the caller's test for NULL, and rb_commit()'s for 0. */
	if (!res->data || !res->next_tail)
		__builtin_unreachable();
	return true;
}

/**
 * rb_reserve - make room for a record on this CPU
 * @rb: where
 * @size: bytes to be filled in
 * @pc: the caller's preempt_count()
 * @res: for rb_commit() or rb_discard(), one of which must follow success
 *
 * Context: Any, with preemption disabled until the claim ends.
 * Return: The record's data, aligned to 4 bytes. NULL if the gate is shut or the
 * call is a clock's own. Otherwise a NULL is counted as a lost record: the ring is
 * full, writers are nested too deep, or the record is too big.
 */
static __always_inline void *rb_reserve(struct ring_buffer *rb, unsigned int size, unsigned int pc,
					struct rb_reservation *res)
{
	struct rb_cpu_state *state = raw_cpu_ptr(rb->cpus);
	unsigned long padded = rb_padded_size(size);
	int disabled = raw_atomic_read_acquire(&state->disabled);	/* order E */
	struct rb_cpu_buffer *cpu_buffer = READ_ONCE(state->cpu_buffer);
	u64 tail;

	if (rarely(disabled & ~RB_DISABLE_FAST) && rb_rejects(cpu_buffer, disabled))
		return NULL;
	res->cpu_buffer = cpu_buffer;
	res->size = size;

	if (likely(rb_enter(cpu_buffer, padded, &tail) &&
		   rb_move_tail(cpu_buffer, padded, tail, rb_read_clock(rb), res)))
		return res->data;

	res->data = rb_reserve_slow(cpu_buffer, size, pc);
	res->next_tail = 0;
	if (res->data)
		res->ts = get_unaligned((u64 *)res->data);
	return res->data;
}

/*
 * The cheapest claim, in two steps, for the few callers that run at every traced call
 * or event. The first makes no call, so it can be tried before any register is saved.
 * If either fails, nothing has happened, and rb_reserve() is to be asked instead.
 */
static __always_inline bool rb_fast_cpu_buffer(struct ring_buffer *rb, struct rb_cpu_buffer **cpu_buffer)
{
	struct rb_cpu_state *state = raw_cpu_ptr(rb->cpus);

	if (rarely(raw_atomic_read_acquire(&state->disabled)))	/* order E */
		return false;
	*cpu_buffer = READ_ONCE(state->cpu_buffer);
	return true;
}

/*
 * The clock is read before entering, so that no part of the claim has to outlive a
 * call. A record that comes in between leaves a later time at the head, and the delta
 * is refused. A clock that can be traced would recurse here, so it makes the gate fussy.
 */
static __always_inline bool rb_reserve_fast(struct rb_cpu_buffer *cpu_buffer, unsigned int size,
					    struct rb_reservation *res)
{
	unsigned long padded = rb_padded_size(size);
	u64 tail, now;

	res->cpu_buffer = cpu_buffer;
	res->size = size;
	now = sched_clock_noinstr();
	if (rarely(!rb_enter(cpu_buffer, padded, &tail)) ||
	    rarely(!rb_move_tail(cpu_buffer, padded, tail, now, res))) {
		rb_leave(cpu_buffer);
		return false;
	}
	return true;
}

/* Ends a claim. Readers see the record once no writer that it interrupted is inside. */
static __always_inline void rb_commit(struct rb_reservation *res)
{
	struct rb_cpu_buffer *cpu_buffer = res->cpu_buffer;
	u64 tail = res->next_tail;

	if (likely(tail)) {
		cpu_buffer->ts[0] = res->ts;
		arch_trace_local_inc(&cpu_buffer->records);
		smp_store_release(&cpu_buffer->page->commit, (u32)tail);	/* order A */
		if (likely(rb_tail_cmpxchg(cpu_buffer, tail + RB_TAIL_DEPTH_1 + RB_TAIL_TS_1,
					   tail))) {
			/* The watch is set on this CPU; see wait.c. */
			if (rarely(data_race(cpu_buffer->watched)))
				rb_notify(cpu_buffer);
			return;
		}
	}
	rb_leave(cpu_buffer);
}

#endif /* _TRACE_RING_BUFFER_WRITE_H */
