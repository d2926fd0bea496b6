// SPDX-License-Identifier: GPL-2.0
/*
 * The ring's protocol, and the writer's side of it.
 *
 * Only its own CPU writes to a lane. Writers therefore nest like calls: one
 * that interrupts another has left before the other goes on. They never wait,
 * lock or mask interrupts. Readers run on any CPU.
 *
 * Sub-buffers
 * -----------
 * A lane has n slots and n + 1 sub-buffers. Each filling of a sub-buffer has
 * the next seq, and lives in slot seq % n. A slot is one word, {seq, taken, id}.
 * The sub-buffer in no slot is held by the consumer.
 *
 * Writing
 * -------
 * The head is one word, {seq, depth, sealed, stamp, offset}, and every step
 * below changes it in one instruction.
 *
 * Enter: add one to depth. Whoever found it zero is the outermost writer. Until
 * that one leaves, nothing is published and the head only moves forward, so a
 * head that looks unchanged is unchanged.
 *
 * Claim: read the head, the time at the head and the clock, then move the offset
 * with a cmpxchg. A writer in between makes that fail and the claim starts over,
 * so order in the lane is order in time. The time does not fit in the head, which
 * instead names one of stamps[]. Each depth owns two, and before its cmpxchg a
 * writer fills one that the head does not name. stamps[0] is the time at the end
 * of the published data.
 *
 * Turn: if the record does not fit, move the next slot to the next seq, then
 * claim at the start of that. A nested writer finds the slot moved or moves it
 * itself. Whoever wins the head notes the old length and the new base time.
 * No turn enters the slot of the newest published sub-buffer, nor, in discard
 * mode, one that is not taken. The record is then counted as lost, and the head
 * sealed so that no smaller one slips in behind the gap.
 *
 * Leave: a nested writer just subtracts one from depth. The outermost publishes
 * all up to the head, by the commit word of each sub-buffer and by moving shown,
 * and then clears depth with a cmpxchg. If that fails there is more to publish.
 *
 * Reading
 * -------
 * Readers see only what lies below the commit word, in sub-buffers up to shown.
 * One before shown is closed: its commit word is final.
 *
 * The consumer exchanges its finished sub-buffer for the oldest slot's, marking
 * the slot taken. It races a turn into that slot, cmpxchg against cmpxchg. It
 * then reads in place, where no turn can reach. It may hold the open sub-buffer,
 * which goes on growing, and gives none back before it is closed.
 *
 * A browser copies a sub-buffer, and keeps the copy if the slot has not moved.
 *
 * Publishing numbers the records, and each sub-buffer knows its first. A loss
 * is a jump in the numbers, so writers need not count what they overwrite.
 *
 * Ordering between CPUs
 * ---------------------
 * A  The records and their count, then the commit word: release in
 *    ring_publish() and commit_to(), acquire in ring_published().
 * B  The old sub-buffer's last commit and the new one's description, then
 *    shown: release in show_next(), acquire in ring_shown().
 * C  A slot's move, then the overwriting of its sub-buffer: smp_mb() in
 *    enter_slot(), smp_rmb() in whoever reads a sub-buffer and rechecks the slot.
 * D  The consumer's last use of a sub-buffer, then its reuse: the cmpxchg in
 *    ring_take_oldest(), and the cmpxchg or smp_mb() in enter_slot().
 * E  A rebuilt lane, then its open gate: release in resize.c and ring_buffer.c, acquire
 *    in ring_claim(). Whoever shuts the gate waits for a grace period, or runs
 *    on the lane's CPU.
 * F  A writer publishes, then looks for sleepers; a sleeper signs in, then looks
 *    for records: smp_mb() in ring_notify() and in wait.c.
 */
#include <linux/bitfield.h>
#include <linux/kprobes.h>
#include <linux/preempt.h>

#include "cpu_buffer.h"

static __always_inline u64 head_seq(struct ring_lane *lane, u64 head)
{
	u64 shown = READ_ONCE(lane->shown);

	return shown + (u32)(FIELD_GET(RING_HEAD_SEQ, head) - shown);
}

/* The open sub-buffer may have left its slot; later ones cannot. */
static __always_inline struct ring_sub *find_sub(struct ring_lane *lane, u64 seq)
{
	struct ring_sub *open = READ_ONCE(lane->open);

	if (seq == open->seq)
		return open;
	return ring_slot_sub(&lane->store, READ_ONCE(*ring_slot(&lane->store, seq)));
}

/*
 * Each context may go one deeper than it needs, because an interrupt is traced
 * before preempt_count shows it. Recursion cannot use up the room of the
 * contexts above it.
 */
static __always_inline unsigned int depth_limit(unsigned int pc)
{
	if (pc & NMI_MASK)
		return RING_DEPTH_MAX;
	if (pc & HARDIRQ_MASK)
		return RING_DEPTH_MAX - 2;
	return pc & SOFTIRQ_OFFSET ? RING_DEPTH_MAX - 4 : RING_DEPTH_MAX - 6;
}

/* Returns NULL once the slot holds @seq, or else the counter of the refusal. */
static atomic_long_t *enter_slot(struct ring *ring, struct ring_lane *lane, u64 seq)
{
	u64 *slot = ring_slot(&lane->store, seq);
	u64 word = READ_ONCE(*slot);

	if (seq - READ_ONCE(lane->shown) >= lane->store.count)
		return &lane->commit_overrun;

	while (!ring_slot_holds(word, seq)) {
		if (!(word & RING_SLOT_TAKEN) && !READ_ONCE(ring->overwrite))
			return &lane->dropped;
		if (try_cmpxchg(slot, &word, ring_slot_word(seq, word & RING_SLOT_ID)))
			break;
	}
	ring_unseal(lane, ring_slot_sub(&lane->store, word));
	/* Orders C and D, even if the cmpxchg was that of a writer we interrupted. */
	smp_mb();
	return NULL;
}
NOKPROBE_SYMBOL(enter_slot);

/*
 * Some clocks call code that can be traced. A record of that call would move the
 * head at every try, for ever, so writers of the depth @limit are refused meanwhile.
 */
static __always_inline u64 read_clock(struct ring *ring, struct ring_lane *lane, unsigned int limit)
{
	typeof(ring->clock) clock = READ_ONCE(ring->clock);
	u8 outer;
	u64 now;

	if (likely(!clock))
		return sched_clock_noinstr();
	outer = READ_ONCE(lane->in_clock);
	WRITE_ONCE(lane->in_clock, limit);
	now = clock();
	WRITE_ONCE(lane->in_clock, outer);
	return now;
}

/* Where a record would go, given one reading of the head. */
struct plan {
	u64 stamp;
	u64 delta;
	unsigned int offset;
	bool extend;		/* the delta needs an entry of its own */
	bool turn;
};

static __always_inline struct plan make_plan(struct ring *ring, struct ring_lane *lane,
					     u64 head, unsigned int length, unsigned int limit)
{
	u64 last = READ_ONCE(lane->stamps[FIELD_GET(RING_HEAD_STAMP, head)]);
	struct plan plan = {
		.stamp = read_clock(ring, lane, limit),
		.offset = FIELD_GET(RING_HEAD_OFFSET, head),
	};

	/* A clock that slips back stands still. One that is set back needs a new base. */
	if (plan.stamp < last && last - plan.stamp <= RING_DELTA_MAX)
		plan.stamp = last;
	plan.delta = plan.stamp - last;
	plan.extend = plan.delta > RING_DELTA_MAX;
	if (plan.extend)
		length += RING_TIME_LENGTH;

	if (head & RING_HEAD_SEALED || plan.offset + length > ring_capacity(lane->store.order) ||
	    plan.stamp < last || (plan.stamp ^ last) > RING_TIME_MAX)
		return (struct plan){ .stamp = plan.stamp, .turn = true };
	return plan;
}

/* Carries out a plan whose cmpxchg replaced @head. */
static __always_inline void *lay_out(struct ring_lane *lane, u64 head, const struct plan *plan,
				     unsigned int padded)
{
	u64 seq = head_seq(lane, head);
	struct ring_sub *sub = find_sub(lane, seq);
	u32 *word;
	u64 *data;

	if (plan->turn) {
		sub->length = FIELD_GET(RING_HEAD_OFFSET, head);
		sub = find_sub(lane, seq + 1);
		WRITE_ONCE(sub->page->stamp, plan->stamp);
	}
	word = (u32 *)(sub->page->data + plan->offset);
	if (plan->extend) {
		ring_put_time(word, RING_TYPE_EXTEND, plan->delta);
		word += RING_TIME_LENGTH / 4;
	}
	data = ring_put_header(word, padded, plan->extend ? 0 : plan->delta);
	put_unaligned(plan->stamp, data);
	return data;
}

/* Any claim by a writer that has entered. On failure it has left again. */
void *ring_claim_slow(struct ring_lane *lane, unsigned int size, unsigned int pc)
{
	unsigned int depth = FIELD_GET(RING_HEAD_DEPTH, READ_ONCE(lane->head));
	unsigned long padded = ring_padded_size(size);
	unsigned long length = ring_header_length(padded) + padded;
	struct ring *ring = READ_ONCE(lane->home)->ring;
	atomic_long_t *refusal = &lane->dropped;
	unsigned int limit = depth_limit(pc);

	if (depth > limit || READ_ONCE(lane->in_clock) == limit ||
	    length > ring_capacity(lane->store.order))
		goto refuse;

	for (unsigned int tries = 0;; tries++) {
		u64 head = READ_ONCE(lane->head);
		/* An interrupt's first calls look like the clock's, so at first none is refused. */
		struct plan plan = make_plan(ring, lane, head, length,
					     depth == 1 && tries < 2 ? 0 : limit);
		unsigned int end = plan.offset + (plan.extend ? RING_TIME_LENGTH : 0) + length;
		unsigned int mine = 2 * depth - 1;
		u64 seq = head_seq(lane, head) + plan.turn;

		refusal = plan.turn ? enter_slot(ring, lane, seq) : NULL;
		if (refusal) {
			if (ring_move_head(lane, head, head | RING_HEAD_SEALED))
				goto refuse;
			continue;
		}
		if (mine == FIELD_GET(RING_HEAD_STAMP, head))
			mine--;
		WRITE_ONCE(lane->stamps[mine], plan.stamp);
		if (ring_move_head(lane, head,
				   FIELD_PREP(RING_HEAD_SEQ, seq) | (head & RING_HEAD_DEPTH) |
				   FIELD_PREP(RING_HEAD_STAMP, mine) | end))
			return lay_out(lane, head, &plan, padded);
	}

refuse:
	raw_atomic_long_inc(refusal);
	ring_leave(lane);
	return NULL;
}
NOKPROBE_SYMBOL(ring_claim_slow);

static unsigned int count_records(struct ring_page *page, unsigned int from, unsigned int to)
{
	struct ring_cursor at = { .offset = from };

	return ring_skip(page, to, &at);
}
NOKPROBE_SYMBOL(count_records);

static __always_inline void commit_to(struct ring_lane *lane, struct ring_page *page,
				      unsigned int end, unsigned int records)
{
	WRITE_ONCE(lane->records, lane->records + records);
	smp_store_release(&page->commit, end);	/* order A */
}

/* Closes the open sub-buffer, and publishes the next one: up to @head, if that is in it. */
static __always_inline void show_next(struct ring_lane *lane, u64 head)
{
	struct ring_sub *old = lane->open;
	u64 seq = old->seq + 1;
	struct ring_sub *new = find_sub(lane, seq);
	unsigned int end = seq == head_seq(lane, head) ? FIELD_GET(RING_HEAD_OFFSET, head) :
							 new->length;

	commit_to(lane, old->page, old->length,
		  count_records(old->page, old->page->commit, old->length));
	old->records = lane->records - old->first;

	new->seq = seq;
	WRITE_ONCE(new->first, lane->records);
	WRITE_ONCE(new->start, old->start + old->length);
	commit_to(lane, new->page, end, count_records(new->page, 0, end));
	if (unlikely(lane->vault)) {
		if (old->length)
			ring_seal_to(lane->vault, old, old->length);
		ring_seal_to(lane->vault, new, end);
	}
	lane->page = new->page;
	WRITE_ONCE(lane->open, new);
	smp_store_release(&lane->shown, seq);	/* order B */
	WRITE_ONCE(lane->watched, READ_ONCE(lane->stays_watched));
}

/* Publishes all up to @head, where the time is @stamp. Returns the head to leave behind. */
static __always_inline u64 publish_to(struct ring_lane *lane, u64 head, u64 stamp)
{
	unsigned int end = FIELD_GET(RING_HEAD_OFFSET, head);
	u64 seq = head_seq(lane, head);

	head &= RING_HEAD_SEQ | RING_HEAD_SEALED;
	if (seq == lane->shown) {
		unsigned int from = lane->page->commit;
		unsigned int records = count_records(lane->page, from, end);

		/* All of it was discarded, so take the space back. */
		if (!records)
			return head | from;
		commit_to(lane, lane->page, end, records);
		if (unlikely(lane->vault))
			ring_seal_to(lane->vault, lane->open, end);
	}
	while (seq != lane->shown)
		show_next(lane, head | end);
	WRITE_ONCE(lane->stamps[0], stamp);
	return head | end;
}

void ring_leave(struct ring_lane *lane)
{
	u64 shown = READ_ONCE(lane->shown), head, stamp;

	if (FIELD_GET(RING_HEAD_DEPTH, READ_ONCE(lane->head)) > 1) {
		ring_add_to_head(lane, -RING_HEAD_DEPTH_1);
		return;
	}
	barrier();
	do {
		head = READ_ONCE(lane->head);
		stamp = READ_ONCE(lane->stamps[FIELD_GET(RING_HEAD_STAMP, head)]);
	} while (head != READ_ONCE(lane->head) ||
		 !ring_move_head(lane, head, publish_to(lane, head, stamp)));

	if (shown != READ_ONCE(lane->shown) || READ_ONCE(lane->watched))
		ring_notify(lane);
}
NOKPROBE_SYMBOL(ring_leave);

/* Called after leaving, since queueing the work may itself be traced. */
void ring_notify(struct ring_lane *lane)
{
	smp_mb();	/* order F */
	if (READ_ONCE(lane->shown) < READ_ONCE(lane->wake_at))
		return;
	if (!can_wake()) {
		WRITE_ONCE(lane->watched, true);	/* the next record tries again */
		return;
	}
	WRITE_ONCE(lane->wake_at, RING_WAKE_NEVER);
	irq_work_queue(&READ_ONCE(lane->home)->wake);
}
NOKPROBE_SYMBOL(ring_notify);

/* Ends a claim without a record. The space is reused unless a record came behind it. */
void ring_discard(struct ring_claim *claim)
{
	unsigned int padded = ring_padded_size(claim->size);
	unsigned int length = ring_header_length(padded) + padded;
	u32 *word = claim->data - ring_header_length(padded);
	u32 delta = word[0] >> RING_TYPE_BITS;

	/* Padding with no delta reads as the end of the page: give it one, and undo that. */
	if (!delta) {
		delta = 1;
		length -= RING_TIME_LENGTH;
		ring_put_time(word + length / 4, RING_TYPE_ABSOLUTE, claim->stamp);
	}
	word[0] = delta << RING_TYPE_BITS | RING_TYPE_PADDING;
	word[1] = length - 4;
	ring_leave(claim->lane);
}
NOKPROBE_SYMBOL(ring_discard);

/* For a record that its writer has no room to build. It counts unless recording is disabled. */
void ring_count_dropped(struct ring *ring)
{
	struct ring_cpu *home = raw_cpu_ptr(ring->cpus);
	int gate = raw_atomic_read_acquire(&home->gate);	/* order E */
	struct ring_lane *lane = READ_ONCE(home->lane);

	if (!(gate & ~RING_GATE_FUSSY) || !ring_turns_away(lane, gate))
		raw_atomic_long_inc(&lane->dropped);
}

u64 ring_now(struct ring *ring)
{
	u64 now;

	preempt_disable_notrace();
	now = ring_read_clock(ring);
	preempt_enable_notrace();
	return now;
}
