// SPDX-License-Identifier: GPL-2.0
/*
 * Iterators: reading without consuming, from a private copy of one sub-buffer at a time.
 *
 * An iterator covers the records that were unread when it started. Each of them is either
 * returned or counted as lost, even if it has since been overwritten, consumed, cleared by
 * a reset or swapped out.
 *
 * A running tracer writes records faster than a reader can print them. So while recording
 * is enabled, an iterator copies sub-buffers ahead, into a loan from the readers' budget
 * (budget.c). If the whole per-CPU buffer fits in one loan, it is copied at the start.
 * Otherwise the first loan is small, because many readers want only the first lines, and
 * each later one is larger. Without a loan, the iterator copies each sub-buffer when it
 * gets there.
 */
#include <linux/slab.h>
#include <linux/string.h>

#include "budget.h"
#include "cpu_buffer.h"

#define FIRST_LOAN_BYTES	(RB_LOAN_BYTES / 16)

#define NO_MORE		U64_MAX

/* The position of a copied sub-buffer within its per-CPU buffer. */
struct copy_pos {
	u64 first;	/* the number of its first record */
	u64 next;	/* the sequence number to copy after it, or NO_MORE */
};

struct subbuf_copy {
	struct copy_pos pos;
	struct rb_page page;
};

struct rb_iter {
	struct rb_cursor at;		/* in @page */
	struct rb_page *page;
	unsigned int length;		/* of @page */
	u64 begin, end;			/* the range of record numbers; @end is excluded */

	struct ring_buffer *rb;
	int cpu;
	unsigned int order;
	u64 since;
	u64 epoch;
	u64 first_seq, last_seq;
	u64 seq;			/* the next to load into @page, or NO_MORE */
	struct rb_stats stats;

	bool may_sleep;
	struct rb_loan loan;
	unsigned int filled, used;	/* copies in @loan, and how many have been loaded */
	bool at_start;			/* @loan starts with the first sub-buffer */
};

static size_t copy_size(struct rb_iter *iter)
{
	return sizeof(struct subbuf_copy) + rb_capacity(iter->order);
}

static void copy_subbuf(struct rb_page *to, struct rb_page *page, const struct rb_cursor *from)
{
	to->ts = from->ts;
	to->commit = rb_committed(page) - from->offset;
	/* A writer may be overwriting the page. The caller then discards the copy. */
	data_race(memcpy(to->data, page->data + from->offset, to->commit));
}

/*
 * A sub-buffer that was copied while it was the commit page is the last one. Records are
 * counted just before they are committed, so rb_iter.end may include some that the copy
 * lacks, and those must not be reported as lost.
 */
static u64 seq_after(u64 seq, u64 commit_seq)
{
	return seq < commit_seq ? seq + 1 : NO_MORE;
}

/* Copies the oldest sub-buffer from @seq on. Fails after a reset or a swap of the buffer. */
static bool copy_next(struct rb_iter *iter, u64 seq, struct copy_pos *pos,
		      struct rb_page *to)
{
	CLASS(rb_cpu_locked, cpu_buffer)(iter->rb, iter->cpu);
	struct rb_cursor from = { };
	struct rb_subbuf *subbuf;
	u64 word, commit_seq;

	if (!cpu_buffer || cpu_buffer->epoch != iter->epoch)
		return false;
	commit_seq = rb_commit_seq(cpu_buffer);
	if (seq <= cpu_buffer->reader_page->seq) {
		copy_subbuf(to, cpu_buffer->reader_page->page, &cpu_buffer->cursor);
		*pos = (struct copy_pos){ cpu_buffer->cursor.number,
					  seq_after(cpu_buffer->reader_page->seq, commit_seq) };
		return true;
	}
	do {
		subbuf = rb_find_oldest(cpu_buffer, &seq, &word);
		if (!subbuf)
			return false;
		from.number = READ_ONCE(subbuf->first);
		from.ts = READ_ONCE(subbuf->page->ts);
		copy_subbuf(to, subbuf->page, &from);
		/*
		 * Pairs with smp_mb() in advance_slot(). If the copy includes overwritten
		 * data, the check below sees that the slot has changed.
		 */
		smp_rmb();
	} while (READ_ONCE(*rb_slot(&cpu_buffer->store, seq)) != word);
	*pos = (struct copy_pos){ from.number, seq_after(seq, commit_seq) };
	return true;
}

static bool should_copy_ahead(struct rb_iter *iter)
{
	return iter->may_sleep &&
	       !(atomic_read(&rb_cpu(iter->rb, iter->cpu)->disabled) & ~RB_DISABLE_HINTS);
}

/* The number of sub-buffers in @bytes, but at least two: one would not be copying ahead. */
static unsigned int copies_in(struct rb_iter *iter, size_t bytes)
{
	return max_t(size_t, bytes >> (PAGE_SHIFT + iter->order), 2);
}

static void drop_copies(struct rb_iter *iter)
{
	if (iter->filled)
		rb_loan_return(&iter->loan);
	iter->filled = 0;
	iter->used = 0;
	iter->at_start = false;
}

/* Fills a new loan with copies, from the iterator's position on, and unpins it. */
static void copy_ahead(struct rb_iter *iter)
{
	unsigned int room = iter->loan.bytes / copy_size(iter);
	u64 seq = iter->seq;

	while (iter->filled < room && seq != NO_MORE) {
		struct subbuf_copy *copy = iter->loan.memory + iter->filled * copy_size(iter);

		if (!copy_next(iter, seq, &copy->pos, &copy->page))
			break;
		iter->filled++;
		seq = copy->pos.first < iter->end ? copy->pos.next : NO_MORE;
	}
	rb_loan_unpin(&iter->loan);
	if (!iter->filled)
		rb_loan_return(&iter->loan);
}

static bool load_copy(struct rb_iter *iter, struct copy_pos *pos)
{
	void *copies = iter->used < iter->filled ? rb_loan_pin(&iter->loan) : NULL;
	struct subbuf_copy *copy;

	if (!copies)
		return false;
	copy = copies + iter->used++ * copy_size(iter);
	*pos = copy->pos;
	memcpy(iter->page, &copy->page, sizeof(copy->page) + copy->page.commit);
	rb_loan_unpin(&iter->loan);
	return true;
}

/*
 * Replaces the loan with a larger one. Only an iterator that is starting may reclaim other
 * loans; otherwise two iterators would keep taking the memory from each other.
 */
static void renew_loan(struct rb_iter *iter)
{
	u64 left = iter->last_seq + 1 - min(iter->seq, iter->last_seq);
	size_t bytes = min(max(4 * iter->loan.bytes, FIRST_LOAN_BYTES), RB_LOAN_BYTES);
	size_t count = min_t(u64, left, copies_in(iter, bytes));

	drop_copies(iter);
	if (count > 1 && should_copy_ahead(iter) &&
	    rb_loan_take(&iter->loan, count * copy_size(iter), false))
		copy_ahead(iter);
}

/* Loads the next sub-buffer into the iterator's page. */
static bool load_next_subbuf(struct rb_iter *iter)
{
	struct copy_pos pos;

	if (!load_copy(iter, &pos)) {
		renew_loan(iter);
		if (!load_copy(iter, &pos) &&
		    !copy_next(iter, iter->seq, &pos, iter->page))
			return false;
	}
	iter->seq = pos.next;
	iter->length = iter->page->commit;
	iter->at = (struct rb_cursor){
		.ts = iter->page->ts,
		/* A fully read reader page may lie before the iterator's first record. */
		.number = min(max(pos.first, iter->begin), iter->end),
	};
	return true;
}

static noinline bool next_in_later_copy(struct rb_iter *iter, struct rb_record *record)
{
	while (iter->at.number < iter->end && iter->seq != NO_MORE) {
		u64 expected = iter->at.number;

		if (!load_next_subbuf(iter))
			iter->at.number = iter->end;
		record->lost += iter->at.number - expected;
		if (iter->at.number < iter->end &&
		    rb_seek(iter->page, iter->length, &iter->at, record)) {
			rb_step(iter->page, &iter->at, record);
			return true;
		}
	}
	return false;
}

/**
 * rb_iter_next - read the next record
 * @iter: from rb_iter_open() or rb_iter_open_gfp()
 * @record: valid until the next call
 *
 * Context: May sleep if the iterator is from rb_iter_open().
 * Return: false at the end; @record->lost then counts the records lost just before it.
 */
bool rb_iter_next(struct rb_iter *iter, struct rb_record *record)
{
	record->lost = 0;
	if (unlikely(iter->at.number >= iter->end ||
		     !rb_seek(iter->page, iter->length, &iter->at, record)))
		return next_in_later_copy(iter, record);
	rb_step(iter->page, &iter->at, record);
	return true;
}

/* Restarts on the same range of records. Those that are no longer there count as lost. */
void rb_iter_rewind(struct rb_iter *iter)
{
	if (!iter->at_start)
		drop_copies(iter);
	iter->used = 0;
	iter->seq = iter->first_seq;
	iter->length = 0;
	iter->at = (struct rb_cursor){ .number = iter->begin };
}

/* The sequence number of the newest sub-buffer that starts before the time @since, or 0. */
static u64 find_seq_before(struct rb_cpu_buffer *cpu_buffer, u64 since)
{
	u64 low = 0, high = rb_commit_seq(cpu_buffer), word;

	while (since && low < high) {
		u64 middle = high - (high - low) / 2, seq = middle;
		struct rb_subbuf *subbuf = rb_find_oldest(cpu_buffer, &seq, &word);

		/* An overwritten sub-buffer looks newer, so the result can only be too early. */
		if (subbuf && seq <= high && READ_ONCE(subbuf->page->ts) < since)
			low = seq;
		else
			high = middle - 1;
	}
	return low;
}

/* Sets the range to the unread records. Returns the most sub-buffers that they can occupy. */
static u64 set_range(struct rb_iter *iter)
{
	CLASS(rb_cpu_locked, cpu_buffer)(iter->rb, iter->cpu);
	struct rb_stats *stats = &iter->stats;

	iter->begin = 0;
	iter->end = 0;
	*stats = (struct rb_stats){ };
	if (!cpu_buffer || cpu_buffer->store.order != iter->order)
		return 0;

	rb_cpu_stats(cpu_buffer, stats);
	iter->end = stats->read + stats->overrun + stats->entries;
	iter->epoch = cpu_buffer->epoch;
	iter->first_seq = max(find_seq_before(cpu_buffer, iter->since), cpu_buffer->reader_page->seq);
	iter->last_seq = rb_commit_seq(cpu_buffer);
	if (!stats->entries)
		return 0;
	return min_t(u64, iter->last_seq - iter->first_seq, cpu_buffer->store.count) + 1;
}

/*
 * Sets the range, and returns whether a loan was taken for it. Writers continue during the
 * allocation, so the range is computed again afterwards.
 */
static bool set_range_and_borrow(struct rb_iter *iter)
{
	unsigned int limit = copies_in(iter, RB_LOAN_BYTES);
	unsigned int initial = copies_in(iter, FIRST_LOAN_BYTES);
	u64 wanted = set_range(iter);

	while (wanted && should_copy_ahead(iter)) {
		size_t room = wanted > limit ? initial : min_t(u64, wanted + initial / 4, limit);
		bool taken = rb_loan_take(&iter->loan, room * copy_size(iter), true);

		wanted = set_range(iter);
		if (!taken || wanted <= room || wanted > limit)
			return taken;
		rb_loan_unpin(&iter->loan);
		rb_loan_return(&iter->loan);
	}
	return false;
}

/* Restarts as if newly opened, on the records that are unread now. */
void rb_iter_restart(struct rb_iter *iter)
{
	struct rb_record record;
	bool borrowed, any;
	u64 entries;

	drop_copies(iter);
	borrowed = set_range_and_borrow(iter);
	rb_iter_rewind(iter);
	if (borrowed) {
		copy_ahead(iter);
		iter->at_start = true;
	}

	/* Records overwritten before the first one that is read count as overrun, not as a gap. */
	any = iter->stats.entries && rb_iter_next(iter, &record);
	iter->begin = any ? record.number : iter->end;
	iter->at = (struct rb_cursor){ iter->page->ts, iter->begin };

	entries = min(iter->stats.entries, iter->end - iter->begin);
	iter->stats.overrun += iter->stats.entries - entries;
	iter->stats.entries = entries;
}

/* The statistics when the iterator started. Unread records before its first count as overrun. */
const struct rb_stats *rb_iter_stats(struct rb_iter *iter)
{
	return &iter->stats;
}

static struct rb_iter *iter_open(struct ring_buffer *rb, int cpu, u64 since, bool may_sleep,
				 gfp_t gfp)
{
	struct rb_iter *iter = kzalloc(sizeof(*iter), gfp);

	if (!iter)
		return NULL;
	iter->rb = rb;
	iter->cpu = cpu;
	iter->order = rb_order(rb);
	iter->since = since;
	iter->may_sleep = may_sleep;
	iter->page = kvmalloc(PAGE_SIZE << iter->order, gfp);
	if (!iter->page) {
		kfree(iter);
		return NULL;
	}
	iter->page->ts = 0;
	rb_iter_restart(iter);
	return iter;
}

/**
 * rb_iter_open - start iterating over the records of one CPU that are unread now
 * @rb: the ring buffer
 * @cpu: one CPU
 * @since: sub-buffers that ended before this time may be left out
 *
 * The iterator allocates one sub-buffer, which the caller must charge to the budget.
 *
 * Context: May sleep.
 * Return: The iterator, or NULL if there is no memory.
 */
struct rb_iter *rb_iter_open(struct ring_buffer *rb, int cpu, u64 since)
{
	return iter_open(rb, cpu, since, true, GFP_KERNEL);
}

/* Opens an iterator that never copies ahead, and can therefore be read in any context. */
struct rb_iter *rb_iter_open_gfp(struct ring_buffer *rb, int cpu, gfp_t gfp)
{
	return iter_open(rb, cpu, 0, false, gfp);
}

void rb_iter_close(struct rb_iter *iter)
{
	if (!iter)
		return;
	drop_copies(iter);
	kvfree(iter->page);
	kfree(iter);
}
