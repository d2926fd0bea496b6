// SPDX-License-Identifier: GPL-2.0
/*
 * The ring buffer's lockless protocol, and the writer's side of it.
 *
 * Terms
 * -----
 * per-CPU buffer  The records of one CPU: struct rb_cpu_buffer. A ring buffer has one
 *                 for each CPU that has been online.
 * sub-buffer      A block of 2^order pages that holds records: struct rb_subbuf. Each
 *                 time one is filled it gets the next sequence number, "seq".
 * slot            A position in the ring. A per-CPU buffer has n slots and n + 1
 *                 sub-buffers, and sequence number seq goes in slot seq % n. A slot
 *                 is one word, {seq, taken, id}, where id names the sub-buffer.
 * tail            Where the next record is written. It is one word, {seq, full, depth,
 *                 fast, ts, offset}, which every step below changes atomically.
 * commit page     The newest sub-buffer that readers can see. Its sequence number is
 *                 commit_seq. Earlier sub-buffers are "closed": they no longer grow.
 * commit word     The word in a sub-buffer's header that says how many of its bytes
 *                 readers can see.
 * reader page     The one sub-buffer that is in no slot. The consumer owns it.
 * reserve         To allocate space for a record, by moving the tail past it.
 * commit          To make reserved records visible to readers.
 *
 * Writing
 * -------
 * A per-CPU buffer is written only by its own CPU. Writers therefore nest like function
 * calls: one that interrupts another finishes before the other continues. They never wait
 * or take a lock, and only read_clock() disables interrupts. Readers run on any CPU.
 *
 * Enter: increment the tail's depth. The writer that found it zero is the outermost. Until
 * that writer leaves, nothing is committed and the tail only moves forward, so a cmpxchg on
 * the tail has no ABA problem.
 *
 * Reserve: read the tail, the time at the tail and the clock, then advance the offset with
 * a cmpxchg. If a nested writer came in between, the cmpxchg fails and the reservation
 * starts over, so records are stored in timestamp order. The time does not fit in the tail,
 * which holds an index into ts[] instead. Each depth owns two elements, and before its
 * cmpxchg a writer fills in one that the tail does not refer to. ts[0] is the time at the
 * end of the committed data.
 *
 * Switch sub-buffers: if the record does not fit, advance the next slot to the next
 * sequence number, then reserve at the start of its sub-buffer. A nested writer finds the
 * slot advanced, or advances it itself. The writer whose cmpxchg on the tail succeeds
 * stores the old sub-buffer's length and the new one's timestamp. A writer never advances
 * the slot of the commit page, nor, with overwrite off, a slot that the consumer has not
 * taken. The record is then counted as lost, and the tail is marked full so that no smaller
 * record is stored after the gap.
 *
 * Leave: a nested writer only decrements the depth. The outermost writer commits everything
 * up to the tail, by updating the commit word of each sub-buffer and moving the commit
 * page, and then clears the depth with a cmpxchg. If that fails, a nested writer has added
 * more to commit.
 *
 * The fast path joins these steps. A writer that reads a tail of depth zero enters and
 * reserves with one cmpxchg, which also sets the tail's fast bit. Its time is in fast_ts. It
 * commits only its own record, and leaves by clearing both. A nested writer that finds the
 * fast bit sets the flag "nested", and the outer writer then enters and leaves once more to
 * commit the rest. Until then the tail refers to the nested writer's element of ts[], which
 * sends any other writer to the slow path, and that commits everything too.
 *
 * The fast cmpxchg has no ABA problem either. Only rb_discard() lets the tail return to an
 * earlier value, and its records change nothing that the fast path reads.
 *
 * Reading
 * -------
 * Readers see only the bytes below the commit word, in sub-buffers up to the commit page.
 *
 * When the consumer has finished the reader page, it exchanges it for the sub-buffer in the
 * oldest slot, and marks the slot taken. This races with a writer that advances the same
 * slot, and both use cmpxchg. The consumer then reads in place, where no writer can
 * overwrite the records. The reader page may also be the commit page, which is still
 * growing; the consumer does not give it back until it is closed.
 *
 * An iterator copies a sub-buffer, and keeps the copy if the slot has not changed.
 *
 * Records are numbered as they are committed, and each sub-buffer stores the number of its
 * first record. Readers detect a loss as a jump in the numbers, so writers need not count
 * the records that they overwrite.
 *
 * Each memory barrier is explained where it stands. The Spin model in
 * tools/testing/selftests/ftrace/unit/ring-order checks the ordering between CPUs.
 */
#include <linux/bitfield.h>
#include <linux/irqflags.h>
#include <linux/kprobes.h>
#include <linux/preempt.h>

#include "cpu_buffer.h"

/* After this many tries, a reservation suspects the clock of writing as an NMI would. */
#define PATIENT_TRIES 4

/* Expands the 32 bits of sequence number in @tail to the full 64. */
static __always_inline u64 tail_seq(struct rb_cpu_buffer *cpu_buffer, u64 tail)
{
	u64 commit_seq = READ_ONCE(cpu_buffer->commit_seq);

	return commit_seq + (u32)(FIELD_GET(RB_TAIL_SEQ, tail) - commit_seq);
}

/*
 * Finds the sub-buffer for @seq, which is the commit page or later. The consumer may have
 * taken the commit page out of its slot, but not a later sub-buffer.
 */
static __always_inline struct rb_subbuf *find_subbuf(struct rb_cpu_buffer *cpu_buffer, u64 seq)
{
	struct rb_subbuf *commit_page = READ_ONCE(cpu_buffer->commit_page);

	if (seq == commit_page->seq)
		return commit_page;
	return rb_slot_subbuf(&cpu_buffer->store, READ_ONCE(*rb_slot(&cpu_buffer->store, seq)));
}

/*
 * The deepest nesting that is allowed in the context @pc. Each context may go one level
 * deeper than it needs, because an interrupt is traced before preempt_count() shows it.
 * Recursion in one context cannot use up the levels of those that can interrupt it.
 */
static __always_inline unsigned int depth_limit(unsigned int pc)
{
	if (pc & NMI_MASK)
		return RB_DEPTH_MAX;
	if (pc & HARDIRQ_MASK)
		return RB_DEPTH_MAX - 2;
	return pc & SOFTIRQ_OFFSET ? RB_DEPTH_MAX - 4 : RB_DEPTH_MAX - 6;
}

/* Advances the slot for @seq. Returns NULL on success, or else the lost-record counter to use. */
static atomic_long_t *advance_slot(struct ring_buffer *rb, struct rb_cpu_buffer *cpu_buffer, u64 seq)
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
	/*
	 * Pairs with smp_rmb() in copy_next() and read_extent(): the slot changes before
	 * its sub-buffer is overwritten. Also pairs with the cmpxchg in
	 * rb_swap_reader_page(): the consumer's last read of a sub-buffer comes before its
	 * reuse. The cmpxchg above is not enough, because it may have been done by a writer
	 * that this one interrupted.
	 */
	smp_mb();
	return NULL;
}
NOKPROBE_SYMBOL(advance_slot);

/*
 * Some clocks call code that can be traced. Recording that call would move the tail on
 * every try, and the reservation would never succeed. So while the clock is read, writers
 * whose depth_limit() is at most @limit are rejected. At first those are the writers of the
 * same context. A breakpoint in the clock may look like an NMI, so later they are all writers.
 *
 * Interrupts are disabled meanwhile, because an interrupt makes its first and last calls with
 * the preempt_count() of the code that it interrupted, and those would be rejected too.
 */
static __always_inline u64 read_clock(struct ring_buffer *rb, struct rb_cpu_buffer *cpu_buffer,
				      unsigned int limit)
{
	typeof(rb->clock) clock = READ_ONCE(rb->clock);
	unsigned long flags;
	u8 outer;
	u64 now;

	if (likely(!clock))
		return sched_clock_noinstr();
	raw_local_irq_save(flags);
	outer = READ_ONCE(cpu_buffer->in_clock);
	WRITE_ONCE(cpu_buffer->in_clock, limit);
	now = clock();
	WRITE_ONCE(cpu_buffer->in_clock, outer);
	raw_local_irq_restore(flags);
	return now;
}

/* The time of the last record before @tail. */
static __always_inline u64 time_at(struct rb_cpu_buffer *cpu_buffer, u64 tail)
{
	if ((tail & (RB_TAIL_FAST | RB_TAIL_TS)) == RB_TAIL_FAST)
		return READ_ONCE(cpu_buffer->fast_ts);
	return READ_ONCE(cpu_buffer->ts[FIELD_GET(RB_TAIL_TS, tail)]);
}

/* Where a record would go, given one reading of the tail. */
struct plan {
	u64 ts;
	u64 delta;
	unsigned int offset;
	bool extend;		/* the delta needs a time extend entry */
	bool new_subbuf;	/* the record starts a new sub-buffer */
};

static __always_inline struct plan make_plan(struct ring_buffer *rb, struct rb_cpu_buffer *cpu_buffer,
					     u64 tail, unsigned int length, unsigned int limit)
{
	u64 last = time_at(cpu_buffer, tail);
	struct plan plan = {
		.ts = read_clock(rb, cpu_buffer, limit),
		.offset = FIELD_GET(RB_TAIL_OFFSET, tail),
	};

	/*
	 * If the clock went back a little, repeat the last timestamp. If it went back
	 * further, the record starts a new sub-buffer, which has an absolute timestamp.
	 */
	if (plan.ts < last && last - plan.ts <= RB_DELTA_MAX)
		plan.ts = last;
	plan.delta = plan.ts - last;
	plan.extend = plan.delta > RB_DELTA_MAX;
	if (plan.extend)
		length += RB_TIME_LENGTH;

	if (tail & RB_TAIL_FULL || plan.offset + length > rb_capacity(cpu_buffer->store.order) ||
	    plan.ts < last || (plan.ts ^ last) > RB_TIME_MAX)
		return (struct plan){ .ts = plan.ts, .new_subbuf = true };
	return plan;
}

/* Writes the headers for @plan, after its cmpxchg has replaced @tail. Returns the record's data. */
static __always_inline void *write_headers(struct rb_cpu_buffer *cpu_buffer, u64 tail,
					   const struct plan *plan, unsigned int padded)
{
	u64 seq = tail_seq(cpu_buffer, tail);
	struct rb_subbuf *subbuf = find_subbuf(cpu_buffer, seq);
	u32 *word;
	u64 *data;

	if (plan->new_subbuf) {
		subbuf->length = FIELD_GET(RB_TAIL_OFFSET, tail);
		subbuf = find_subbuf(cpu_buffer, seq + 1);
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

/*
 * Reserves a record in every case that the fast path does not handle. The caller has called
 * rb_enter(). On failure, this calls rb_leave().
 */
void *rb_reserve_slow(struct rb_cpu_buffer *cpu_buffer, unsigned int size, unsigned int pc)
{
	unsigned int depth = FIELD_GET(RB_TAIL_DEPTH, READ_ONCE(cpu_buffer->tail));
	unsigned long padded = rb_padded_size(size);
	unsigned long length = rb_header_length(padded) + padded;
	struct ring_buffer *rb = READ_ONCE(cpu_buffer->state)->rb;
	atomic_long_t *lost = &cpu_buffer->dropped;
	unsigned int limit = depth_limit(pc);

	if (depth > limit || READ_ONCE(cpu_buffer->in_clock) >= limit ||
	    length > rb_capacity(cpu_buffer->store.order))
		goto reject;

	for (unsigned int tries = 0;; tries++) {
		u64 tail = READ_ONCE(cpu_buffer->tail);
		struct plan plan = make_plan(rb, cpu_buffer, tail, length,
					     tries < PATIENT_TRIES ? limit : RB_DEPTH_MAX);
		unsigned int end = plan.offset + (plan.extend ? RB_TIME_LENGTH : 0) + length;
		unsigned int ts_index = 2 * depth - 1;
		u64 seq = tail_seq(cpu_buffer, tail) + plan.new_subbuf;

		lost = plan.new_subbuf ? advance_slot(rb, cpu_buffer, seq) : NULL;
		if (lost) {
			if (rb_tail_cmpxchg(cpu_buffer, tail, tail | RB_TAIL_FULL))
				goto reject;
			continue;
		}
		if (ts_index == FIELD_GET(RB_TAIL_TS, tail))
			ts_index--;
		WRITE_ONCE(cpu_buffer->ts[ts_index], plan.ts);
		if (tail & RB_TAIL_FAST)
			WRITE_ONCE(cpu_buffer->nested, true);
		if (rb_tail_cmpxchg(cpu_buffer, tail,
				    FIELD_PREP(RB_TAIL_SEQ, seq) | (tail & (RB_TAIL_DEPTH | RB_TAIL_FAST)) |
				    FIELD_PREP(RB_TAIL_TS, ts_index) | end))
			return write_headers(cpu_buffer, tail, &plan, padded);
	}

reject:
	raw_atomic_long_inc(lost);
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

static __always_inline void set_commit(struct rb_cpu_buffer *cpu_buffer, struct rb_page *page,
				       unsigned int end, unsigned int records)
{
	WRITE_ONCE(cpu_buffer->records, cpu_buffer->records + records);
	/*
	 * Pairs with the acquire in rb_committed(). Orders the records and the record count
	 * before the commit word.
	 */
	smp_store_release(&page->commit, end);
}

/*
 * Closes the commit page and makes the next sub-buffer the commit page. That is committed
 * up to @tail if @tail is in it, and completely otherwise.
 */
static __always_inline void commit_next_subbuf(struct rb_cpu_buffer *cpu_buffer, u64 tail)
{
	struct rb_subbuf *old = cpu_buffer->commit_page;
	u64 seq = old->seq + 1;
	struct rb_subbuf *new = find_subbuf(cpu_buffer, seq);
	unsigned int end = seq == tail_seq(cpu_buffer, tail) ? FIELD_GET(RB_TAIL_OFFSET, tail) :
							       new->length;

	set_commit(cpu_buffer, old->page, old->length,
		   count_records(old->page, old->page->commit, old->length));
	old->records = cpu_buffer->records - old->first;

	new->seq = seq;
	WRITE_ONCE(new->first, cpu_buffer->records);
	WRITE_ONCE(new->start, old->start + old->length);
	set_commit(cpu_buffer, new->page, end, count_records(new->page, 0, end));
	if (unlikely(cpu_buffer->persistent)) {
		if (old->length)
			rb_csum_update(cpu_buffer->persistent, old, old->length);
		rb_csum_update(cpu_buffer->persistent, new, end);
	}
	clock_line_update(&cpu_buffer->line);
	cpu_buffer->page = new->page;
	WRITE_ONCE(cpu_buffer->commit_page, new);
	/*
	 * Pairs with the acquire in rb_commit_seq(). Orders the old sub-buffer's final
	 * commit word and the new one's members before commit_seq.
	 */
	smp_store_release(&cpu_buffer->commit_seq, seq);
	WRITE_ONCE(cpu_buffer->notify_each, READ_ONCE(cpu_buffer->notify_sticky));
}

/* Commits everything up to @tail, where the time is @ts. Returns the new tail, of depth 0. */
static __always_inline u64 commit_to_tail(struct rb_cpu_buffer *cpu_buffer, u64 tail, u64 ts)
{
	unsigned int end = FIELD_GET(RB_TAIL_OFFSET, tail);
	u64 seq = tail_seq(cpu_buffer, tail);

	tail &= RB_TAIL_SEQ | RB_TAIL_FULL;
	if (seq == cpu_buffer->commit_seq) {
		unsigned int from = cpu_buffer->page->commit;
		unsigned int records = count_records(cpu_buffer->page, from, end);

		/* Every new record was discarded, so reuse the space. */
		if (!records)
			return tail | from;
		set_commit(cpu_buffer, cpu_buffer->page, end, records);
		if (unlikely(cpu_buffer->persistent))
			rb_csum_update(cpu_buffer->persistent, cpu_buffer->commit_page, end);
	}
	while (seq != cpu_buffer->commit_seq)
		commit_next_subbuf(cpu_buffer, tail | end);
	WRITE_ONCE(cpu_buffer->ts[0], ts);
	return tail | end;
}

/* Undoes rb_enter(). The outermost writer commits its own record and all nested ones. */
void rb_leave(struct rb_cpu_buffer *cpu_buffer)
{
	u64 commit_seq = READ_ONCE(cpu_buffer->commit_seq), tail, ts;

	if (FIELD_GET(RB_TAIL_DEPTH, READ_ONCE(cpu_buffer->tail)) > 1) {
		rb_tail_add(cpu_buffer, -RB_TAIL_DEPTH_1);
		return;
	}
	barrier();
	do {
		tail = READ_ONCE(cpu_buffer->tail);
		ts = READ_ONCE(cpu_buffer->ts[FIELD_GET(RB_TAIL_TS, tail)]);
	} while (tail != READ_ONCE(cpu_buffer->tail) ||
		 !rb_tail_cmpxchg(cpu_buffer, tail, commit_to_tail(cpu_buffer, tail, ts)));

	if (commit_seq != READ_ONCE(cpu_buffer->commit_seq) || READ_ONCE(cpu_buffer->notify_each))
		rb_notify(cpu_buffer);
}
NOKPROBE_SYMBOL(rb_leave);

/* The rest of rb_commit_fast(): commits the records of nested writers, and wakes the waiters. */
void rb_attend(struct rb_cpu_buffer *cpu_buffer)
{
	if (!READ_ONCE(cpu_buffer->nested)) {
		rb_notify(cpu_buffer);
		return;
	}
	WRITE_ONCE(cpu_buffer->nested, false);
	rb_tail_add(cpu_buffer, RB_TAIL_DEPTH_1);
	rb_leave(cpu_buffer);
}
NOKPROBE_SYMBOL(rb_attend);

/* Wakes the waiters if wake_at is reached. Call it after leaving: irq_work_queue() is traceable. */
void rb_notify(struct rb_cpu_buffer *cpu_buffer)
{
	/*
	 * Pairs with smp_mb() in lower_wake_at(). Either this writer sees the waiter's
	 * wake_at, or the waiter sees the committed records.
	 */
	smp_mb();
	if (READ_ONCE(cpu_buffer->commit_seq) < READ_ONCE(cpu_buffer->wake_at))
		return;
	if (!can_wake()) {
		WRITE_ONCE(cpu_buffer->notify_each, true);	/* retry at the next record */
		return;
	}
	WRITE_ONCE(cpu_buffer->wake_at, RB_WAKE_NEVER);
	irq_work_queue(&READ_ONCE(cpu_buffer->state)->wake);
}
NOKPROBE_SYMBOL(rb_notify);

static __always_inline void make_padding(void *data, unsigned int padded, u64 ts)
{
	unsigned int length = rb_header_length(padded) + padded;
	u32 *word = data - rb_header_length(padded);
	u32 delta = word[0] >> RB_TYPE_BITS;

	/*
	 * Parsers take padding with a zero delta for the end of the page. Use a delta of 1,
	 * and restore the time with an absolute timestamp.
	 */
	if (!delta) {
		delta = 1;
		length -= RB_TIME_LENGTH;
		rb_write_time(word + length / 4, RB_TYPE_ABSOLUTE, ts);
	}
	word[0] = delta << RB_TYPE_BITS | RB_TYPE_PADDING;
	word[1] = length - 4;
}

/* Turns a reserved record into padding. The space is reused unless a nested record follows it. */
void rb_discard(struct rb_reservation *res)
{
	make_padding(res->data, rb_padded_size(res->size), res->ts);
	rb_leave(res->cpu_buffer);
}
NOKPROBE_SYMBOL(rb_discard);

void rb_discard_fast(struct rb_cpu_buffer *cpu_buffer, unsigned long end, void *data, unsigned long padded)
{
	make_padding(data, padded, cpu_buffer->fast_ts);
	if (rb_publish_fast(cpu_buffer, end))
		rb_attend(cpu_buffer);
}
NOKPROBE_SYMBOL(rb_discard_fast);

/* Counts a record that the caller had no memory to build, unless recording is disabled. */
void rb_count_dropped(struct ring_buffer *rb)
{
	struct rb_cpu_state *state = raw_cpu_ptr(rb->cpus);
	/* Pairs with the releases in allow_writers() and add_cpu_buffer(): the buffer is ready. */
	int disabled = raw_atomic_read_acquire(&state->disabled);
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
