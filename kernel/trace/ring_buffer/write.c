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
 *    rb_commit() and commit_to(), acquire in rb_committed().
 * B  The old sub-buffer's last commit and the new one's description, then
 *    shown: release in show_next(), acquire in rb_commit_seq().
 * C  A slot's move, then the overwriting of its sub-buffer: smp_mb() in
 *    enter_slot(), smp_rmb() in whoever reads a sub-buffer and rechecks the slot.
 * D  The consumer's last use of a sub-buffer, then its reuse: the cmpxchg in
 *    rb_swap_reader_page(), and the cmpxchg or smp_mb() in enter_slot().
 * E  A rebuilt lane, then its open gate: release in resize.c and ring_buffer.c, acquire
 *    in rb_reserve(). Whoever shuts the gate waits for a grace period, or runs
 *    on the lane's CPU.
 * F  A writer publishes, then looks for sleepers; a sleeper signs in, then looks
 *    for records: smp_mb() in rb_notify() and in wait.c.
 */
#include <linux/bitfield.h>
#include <linux/kprobes.h>
#include <linux/preempt.h>

#include "cpu_buffer.h"

static __always_inline u64 head_seq(struct rb_cpu_buffer *cpu_buffer, u64 tail)
{
	u64 shown = READ_ONCE(cpu_buffer->commit_seq);

	return shown + (u32)(FIELD_GET(RB_TAIL_SEQ, tail) - shown);
}

/* The open sub-buffer may have left its slot; later ones cannot. */
static __always_inline struct rb_subbuf *find_sub(struct rb_cpu_buffer *cpu_buffer, u64 seq)
{
	struct rb_subbuf *open = READ_ONCE(cpu_buffer->commit_page);

	if (seq == open->seq)
		return open;
	return rb_slot_subbuf(&cpu_buffer->store, READ_ONCE(*rb_slot(&cpu_buffer->store, seq)));
}

/*
 * Each context may go one deeper than it needs, because an interrupt is traced
 * before preempt_count shows it. Recursion cannot use up the room of the
 * contexts above it.
 */
static __always_inline unsigned int depth_limit(unsigned int pc)
{
	if (pc & NMI_MASK)
		return RB_DEPTH_MAX;
	if (pc & HARDIRQ_MASK)
		return RB_DEPTH_MAX - 2;
	return pc & SOFTIRQ_OFFSET ? RB_DEPTH_MAX - 4 : RB_DEPTH_MAX - 6;
}

/* Returns NULL once the slot holds @seq, or else the counter of the refusal. */
static atomic_long_t *enter_slot(struct ring_buffer *rb, struct rb_cpu_buffer *cpu_buffer, u64 seq)
{
	u64 *slot = rb_slot(&cpu_buffer->store, seq);
	u64 word = READ_ONCE(*slot);

	if (seq - READ_ONCE(cpu_buffer->commit_seq) >= cpu_buffer->store.count)
		return &cpu_buffer->commit_overrun;

	while (!rb_slot_holds(word, seq)) {
		if (!(word & RB_SLOT_TAKEN) && !READ_ONCE(rb->overwrite))
			return &cpu_buffer->dropped;
		if (try_cmpxchg(slot, &word, rb_slot_word(seq, word & RB_SLOT_ID)))
			break;
	}
	rb_csum_clear(cpu_buffer, rb_slot_subbuf(&cpu_buffer->store, word));
	/* Orders C and D, even if the cmpxchg was that of a writer we interrupted. */
	smp_mb();
	return NULL;
}
NOKPROBE_SYMBOL(enter_slot);

/*
 * Some clocks call code that can be traced. A record of that call would move the
 * head at every try, for ever, so writers of the depth @limit are refused meanwhile.
 */
static __always_inline u64 read_clock(struct ring_buffer *rb, struct rb_cpu_buffer *cpu_buffer, unsigned int limit)
{
	typeof(rb->clock) clock = READ_ONCE(rb->clock);
	u8 outer;
	u64 now;

	if (likely(!clock))
		return sched_clock_noinstr();
	outer = READ_ONCE(cpu_buffer->in_clock);
	WRITE_ONCE(cpu_buffer->in_clock, limit);
	now = clock();
	WRITE_ONCE(cpu_buffer->in_clock, outer);
	return now;
}

/* Where a record would go, given one reading of the head. */
struct plan {
	u64 ts;
	u64 delta;
	unsigned int offset;
	bool extend;		/* the delta needs an entry of its own */
	bool turn;
};

static __always_inline struct plan make_plan(struct ring_buffer *rb, struct rb_cpu_buffer *cpu_buffer,
					     u64 tail, unsigned int length, unsigned int limit)
{
	u64 last = READ_ONCE(cpu_buffer->ts[FIELD_GET(RB_TAIL_TS, tail)]);
	struct plan plan = {
		.ts = read_clock(rb, cpu_buffer, limit),
		.offset = FIELD_GET(RB_TAIL_OFFSET, tail),
	};

	/* A clock that slips back stands still. One that is set back needs a new base. */
	if (plan.ts < last && last - plan.ts <= RB_DELTA_MAX)
		plan.ts = last;
	plan.delta = plan.ts - last;
	plan.extend = plan.delta > RB_DELTA_MAX;
	if (plan.extend)
		length += RB_TIME_LENGTH;

	if (tail & RB_TAIL_FULL || plan.offset + length > rb_capacity(cpu_buffer->store.order) ||
	    plan.ts < last || (plan.ts ^ last) > RB_TIME_MAX)
		return (struct plan){ .ts = plan.ts, .turn = true };
	return plan;
}

/* Carries out a plan whose cmpxchg replaced @tail. */
static __always_inline void *lay_out(struct rb_cpu_buffer *cpu_buffer, u64 tail, const struct plan *plan,
				     unsigned int padded)
{
	u64 seq = head_seq(cpu_buffer, tail);
	struct rb_subbuf *subbuf = find_sub(cpu_buffer, seq);
	u32 *word;
	u64 *data;

	if (plan->turn) {
		subbuf->length = FIELD_GET(RB_TAIL_OFFSET, tail);
		subbuf = find_sub(cpu_buffer, seq + 1);
		WRITE_ONCE(subbuf->page->ts, plan->ts);
	}
	word = (u32 *)(subbuf->page->data + plan->offset);
	if (plan->extend) {
		rb_write_time(word, RB_TYPE_EXTEND, plan->delta);
		word += RB_TIME_LENGTH / 4;
	}
	data = rb_write_header(word, padded, plan->extend ? 0 : plan->delta);
	put_unaligned(plan->ts, data);
	return data;
}

/* Any claim by a writer that has entered. On failure it has left again. */
void *rb_reserve_slow(struct rb_cpu_buffer *cpu_buffer, unsigned int size, unsigned int pc)
{
	unsigned int depth = FIELD_GET(RB_TAIL_DEPTH, READ_ONCE(cpu_buffer->tail));
	unsigned long padded = rb_padded_size(size);
	unsigned long length = rb_header_length(padded) + padded;
	struct ring_buffer *rb = READ_ONCE(cpu_buffer->state)->rb;
	atomic_long_t *refusal = &cpu_buffer->dropped;
	unsigned int limit = depth_limit(pc);

	if (depth > limit || READ_ONCE(cpu_buffer->in_clock) == limit ||
	    length > rb_capacity(cpu_buffer->store.order))
		goto refuse;

	for (unsigned int tries = 0;; tries++) {
		u64 tail = READ_ONCE(cpu_buffer->tail);
		/* An interrupt's first calls look like the clock's, so at first none is refused. */
		struct plan plan = make_plan(rb, cpu_buffer, tail, length,
					     depth == 1 && tries < 2 ? 0 : limit);
		unsigned int end = plan.offset + (plan.extend ? RB_TIME_LENGTH : 0) + length;
		unsigned int mine = 2 * depth - 1;
		u64 seq = head_seq(cpu_buffer, tail) + plan.turn;

		refusal = plan.turn ? enter_slot(rb, cpu_buffer, seq) : NULL;
		if (refusal) {
			if (rb_tail_cmpxchg(cpu_buffer, tail, tail | RB_TAIL_FULL))
				goto refuse;
			continue;
		}
		if (mine == FIELD_GET(RB_TAIL_TS, tail))
			mine--;
		WRITE_ONCE(cpu_buffer->ts[mine], plan.ts);
		if (rb_tail_cmpxchg(cpu_buffer, tail,
				    FIELD_PREP(RB_TAIL_SEQ, seq) | (tail & RB_TAIL_DEPTH) |
				    FIELD_PREP(RB_TAIL_TS, mine) | end))
			return lay_out(cpu_buffer, tail, &plan, padded);
	}

refuse:
	raw_atomic_long_inc(refusal);
	rb_leave(cpu_buffer);
	return NULL;
}
NOKPROBE_SYMBOL(rb_reserve_slow);

static unsigned int count_records(struct rb_page *page, unsigned int from, unsigned int to)
{
	struct rb_cursor at = { .offset = from };

	return rb_skip(page, to, &at);
}
NOKPROBE_SYMBOL(count_records);

static __always_inline void commit_to(struct rb_cpu_buffer *cpu_buffer, struct rb_page *page,
				      unsigned int end, unsigned int records)
{
	WRITE_ONCE(cpu_buffer->records, cpu_buffer->records + records);
	smp_store_release(&page->commit, end);	/* order A */
}

/* Closes the open sub-buffer, and publishes the next one: up to @tail, if that is in it. */
static __always_inline void show_next(struct rb_cpu_buffer *cpu_buffer, u64 tail)
{
	struct rb_subbuf *old = cpu_buffer->commit_page;
	u64 seq = old->seq + 1;
	struct rb_subbuf *new = find_sub(cpu_buffer, seq);
	unsigned int end = seq == head_seq(cpu_buffer, tail) ? FIELD_GET(RB_TAIL_OFFSET, tail) :
							       new->length;

	commit_to(cpu_buffer, old->page, old->length,
		  count_records(old->page, old->page->commit, old->length));
	old->records = cpu_buffer->records - old->first;

	new->seq = seq;
	WRITE_ONCE(new->first, cpu_buffer->records);
	WRITE_ONCE(new->start, old->start + old->length);
	commit_to(cpu_buffer, new->page, end, count_records(new->page, 0, end));
	if (unlikely(cpu_buffer->persistent)) {
		if (old->length)
			rb_csum_update(cpu_buffer->persistent, old, old->length);
		rb_csum_update(cpu_buffer->persistent, new, end);
	}
	cpu_buffer->page = new->page;
	WRITE_ONCE(cpu_buffer->commit_page, new);
	smp_store_release(&cpu_buffer->commit_seq, seq);	/* order B */
	WRITE_ONCE(cpu_buffer->watched, READ_ONCE(cpu_buffer->stays_watched));
}

/* Publishes all up to @tail, where the time is @ts. Returns the head to leave behind. */
static __always_inline u64 publish_to(struct rb_cpu_buffer *cpu_buffer, u64 tail, u64 ts)
{
	unsigned int end = FIELD_GET(RB_TAIL_OFFSET, tail);
	u64 seq = head_seq(cpu_buffer, tail);

	tail &= RB_TAIL_SEQ | RB_TAIL_FULL;
	if (seq == cpu_buffer->commit_seq) {
		unsigned int from = cpu_buffer->page->commit;
		unsigned int records = count_records(cpu_buffer->page, from, end);

		/* All of it was discarded, so take the space back. */
		if (!records)
			return tail | from;
		commit_to(cpu_buffer, cpu_buffer->page, end, records);
		if (unlikely(cpu_buffer->persistent))
			rb_csum_update(cpu_buffer->persistent, cpu_buffer->commit_page, end);
	}
	while (seq != cpu_buffer->commit_seq)
		show_next(cpu_buffer, tail | end);
	WRITE_ONCE(cpu_buffer->ts[0], ts);
	return tail | end;
}

void rb_leave(struct rb_cpu_buffer *cpu_buffer)
{
	u64 shown = READ_ONCE(cpu_buffer->commit_seq), tail, ts;

	if (FIELD_GET(RB_TAIL_DEPTH, READ_ONCE(cpu_buffer->tail)) > 1) {
		rb_tail_add(cpu_buffer, -RB_TAIL_DEPTH_1);
		return;
	}
	barrier();
	do {
		tail = READ_ONCE(cpu_buffer->tail);
		ts = READ_ONCE(cpu_buffer->ts[FIELD_GET(RB_TAIL_TS, tail)]);
	} while (tail != READ_ONCE(cpu_buffer->tail) ||
		 !rb_tail_cmpxchg(cpu_buffer, tail, publish_to(cpu_buffer, tail, ts)));

	if (shown != READ_ONCE(cpu_buffer->commit_seq) || READ_ONCE(cpu_buffer->watched))
		rb_notify(cpu_buffer);
}
NOKPROBE_SYMBOL(rb_leave);

/* Called after leaving, since queueing the work may itself be traced. */
void rb_notify(struct rb_cpu_buffer *cpu_buffer)
{
	smp_mb();	/* order F */
	if (READ_ONCE(cpu_buffer->commit_seq) < READ_ONCE(cpu_buffer->wake_at))
		return;
	if (!can_wake()) {
		WRITE_ONCE(cpu_buffer->watched, true);	/* the next record tries again */
		return;
	}
	WRITE_ONCE(cpu_buffer->wake_at, RB_WAKE_NEVER);
	irq_work_queue(&READ_ONCE(cpu_buffer->state)->wake);
}
NOKPROBE_SYMBOL(rb_notify);

/* Ends a claim without a record. The space is reused unless a record came behind it. */
void rb_discard(struct rb_reservation *res)
{
	unsigned int padded = rb_padded_size(res->size);
	unsigned int length = rb_header_length(padded) + padded;
	u32 *word = res->data - rb_header_length(padded);
	u32 delta = word[0] >> RB_TYPE_BITS;

	/* Padding with no delta reads as the end of the page: give it one, and undo that. */
	if (!delta) {
		delta = 1;
		length -= RB_TIME_LENGTH;
		rb_write_time(word + length / 4, RB_TYPE_ABSOLUTE, res->ts);
	}
	word[0] = delta << RB_TYPE_BITS | RB_TYPE_PADDING;
	word[1] = length - 4;
	rb_leave(res->cpu_buffer);
}
NOKPROBE_SYMBOL(rb_discard);

/* For a record that its writer has no room to build. It counts unless recording is disabled. */
void rb_count_dropped(struct ring_buffer *rb)
{
	struct rb_cpu_state *state = raw_cpu_ptr(rb->cpus);
	int disabled = raw_atomic_read_acquire(&state->disabled);	/* order E */
	struct rb_cpu_buffer *cpu_buffer = READ_ONCE(state->cpu_buffer);

	if (!(disabled & ~RB_DISABLE_FAST) || !rb_rejects(cpu_buffer, disabled))
		raw_atomic_long_inc(&cpu_buffer->dropped);
}

u64 rb_now(struct ring_buffer *rb)
{
	u64 now;

	preempt_disable_notrace();
	now = rb_read_clock(rb);
	preempt_enable_notrace();
	return now;
}
