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
 * A record being written. Only @stamp is for the caller. On a hot path, declare
 * it __uninitialized and keep its address from calls: it then lives in registers.
 */
struct ring_claim {
	u64 stamp;
	struct ring_lane *lane;
	u64 settled;	/* the head to leave behind; 0 if not claimed inline */
	void *data;
	unsigned int size;
};

/* The claim's stamp comes back in the first bytes of its data. */
void *ring_claim_slow(struct ring_lane *lane, unsigned int size, unsigned int pc);
void ring_leave(struct ring_lane *lane);
void ring_notify(struct ring_lane *lane);

/* The head's two operations are atomic against interrupts on this CPU, and ordered as those see it. */
static __always_inline bool ring_move_head(struct ring_lane *lane, u64 from, u64 to)
{
	return arch_trace_local_cmpxchg(&lane->head, from, to);
}

static __always_inline u64 ring_add_to_head(struct ring_lane *lane, u64 amount)
{
	return arch_trace_local_fetch_add(&lane->head, amount);
}

static __always_inline u64 ring_read_clock(struct ring *ring)
{
	typeof(ring->clock) clock = READ_ONCE(ring->clock);

	return unlikely(clock) ? clock() : sched_clock_noinstr();
}

/* Whether this CPU's gate is open. It lets a tracer leave early, and promises nothing. */
static __always_inline bool ring_is_open(struct ring *ring)
{
	int gate = raw_atomic_read(&raw_cpu_ptr(ring->cpus)->gate);

	if (likely(!(gate & (RING_GATE_SHUT | RING_GATE_WARY))))
		return true;
	return !(gate & RING_GATE_SHUT) && !called_by_clock();
}

/* Whether the caller has interrupted a writer, or was called by one. */
static __always_inline bool ring_is_entered(struct ring *ring)
{
	struct ring_cpu *home = raw_cpu_ptr(ring->cpus);

	return !(raw_atomic_read_acquire(&home->gate) &	/* order E */
		 ~(RING_GATE_LEAVING | RING_GATE_HINTS)) &&
	       (READ_ONCE(READ_ONCE(home->lane)->head) & RING_HEAD_DEPTH);
}

/*
 * For a @gate that is not open. A CPU on its way down may write until its idle task
 * takes over. That reports it dead and runs on, with nobody waiting for it.
 */
static __always_inline bool ring_turns_away(struct ring_lane *lane, int gate)
{
	if (gate & RING_GATE_SHUT || called_by_clock())
		return true;
	if (!(gate & ~RING_GATE_HINTS))
		return false;
	if (!(gate & RING_GATE_REBUILD) &&
	    (cpu_online(raw_smp_processor_id()) || !is_idle_task(current)))
		return false;
	raw_atomic_long_inc(&lane->dropped);
	return true;
}

/* Returns whether the writer is the outermost, and has room. It has entered either way. */
static __always_inline bool ring_enter(struct ring_lane *lane, unsigned long padded, u64 *head)
{
	*head = ring_add_to_head(lane, RING_HEAD_DEPTH_1);
	/* The room changes only while the gate is shut. */
	return (u32)*head + (ring_header_length(padded) + padded) <= data_race(lane->inline_room);
}

/* After ring_enter() said yes. Fails if the delta does not fit, or another writer has come. */
static __always_inline bool ring_take(struct ring_lane *lane, unsigned long padded, u64 head,
				      u64 now, struct ring_claim *claim)
{
	unsigned long length = ring_header_length(padded) + padded;
	u64 delta = now - lane->stamps[0];

	if (rarely(delta > RING_DELTA_MAX))
		return false;
	lane->stamps[1] = now;
	if (rarely(!ring_move_head(lane, head + RING_HEAD_DEPTH_1,
				   head + length + RING_HEAD_DEPTH_1 + RING_HEAD_STAMP_1)))
		return false;

	claim->stamp = now;
	claim->settled = head + length;
	claim->data = ring_put_header((u32 *)(lane->page->data + (u32)head), padded, delta);
	/* Spares the caller's test for NULL, and ring_publish()'s for 0. */
	if (!claim->data || !claim->settled)
		__builtin_unreachable();
	return true;
}

/**
 * ring_claim - make room for a record on this CPU
 * @ring: where
 * @size: bytes to be filled in
 * @pc: the caller's preempt_count()
 * @claim: for ring_publish() or ring_discard(), one of which must follow success
 *
 * Context: Any, with preemption disabled until the claim ends.
 * Return: The record's data, aligned to 4 bytes. NULL if the gate is shut or the
 * call is a clock's own. Otherwise a NULL is counted as a lost record: the ring is
 * full, writers are nested too deep, or the record is too big.
 */
static __always_inline void *ring_claim(struct ring *ring, unsigned int size, unsigned int pc,
					struct ring_claim *claim)
{
	struct ring_cpu *home = raw_cpu_ptr(ring->cpus);
	unsigned long padded = ring_padded_size(size);
	int gate = raw_atomic_read_acquire(&home->gate);	/* order E */
	struct ring_lane *lane = READ_ONCE(home->lane);
	u64 head;

	if (rarely(gate & ~RING_GATE_FUSSY) && ring_turns_away(lane, gate))
		return NULL;
	claim->lane = lane;
	claim->size = size;

	if (likely(ring_enter(lane, padded, &head) &&
		   ring_take(lane, padded, head, ring_read_clock(ring), claim)))
		return claim->data;

	claim->data = ring_claim_slow(lane, size, pc);
	claim->settled = 0;
	if (claim->data)
		claim->stamp = get_unaligned((u64 *)claim->data);
	return claim->data;
}

/*
 * The cheapest claim, in two steps, for the few callers that run at every traced call
 * or event. The first makes no call, so it can be tried before any register is saved.
 * If either fails, nothing has happened, and ring_claim() is to be asked instead.
 */
static __always_inline bool ring_find_quick_lane(struct ring *ring, struct ring_lane **lane)
{
	struct ring_cpu *home = raw_cpu_ptr(ring->cpus);

	if (rarely(raw_atomic_read_acquire(&home->gate)))	/* order E */
		return false;
	*lane = READ_ONCE(home->lane);
	return true;
}

/*
 * The clock is read before entering, so that no part of the claim has to outlive a
 * call. A record that comes in between leaves a later time at the head, and the delta
 * is refused. A clock that can be traced would recurse here, so it makes the gate fussy.
 */
static __always_inline bool ring_try_claim(struct ring_lane *lane, unsigned int size,
					   struct ring_claim *claim)
{
	unsigned long padded = ring_padded_size(size);
	u64 head, now;

	claim->lane = lane;
	claim->size = size;
	now = sched_clock_noinstr();
	if (rarely(!ring_enter(lane, padded, &head)) ||
	    rarely(!ring_take(lane, padded, head, now, claim))) {
		ring_leave(lane);
		return false;
	}
	return true;
}

/* Ends a claim. Readers see the record once no writer that it interrupted is inside. */
static __always_inline void ring_publish(struct ring_claim *claim)
{
	struct ring_lane *lane = claim->lane;
	u64 head = claim->settled;

	if (likely(head)) {
		lane->stamps[0] = claim->stamp;
		arch_trace_local_inc(&lane->records);
		smp_store_release(&lane->page->commit, (u32)head);	/* order A */
		if (likely(ring_move_head(lane, head + RING_HEAD_DEPTH_1 + RING_HEAD_STAMP_1,
					  head))) {
			/* The watch is set on this CPU; see wait.c. */
			if (rarely(data_race(lane->watched)))
				ring_notify(lane);
			return;
		}
	}
	ring_leave(lane);
}

#endif /* _TRACE_RING_BUFFER_WRITE_H */
