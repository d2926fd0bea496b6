// SPDX-License-Identifier: GPL-2.0
/*
 * Reading without consuming, from a private copy of one sub-buffer at a time.
 *
 * A browser spans the records that were unread when it started. Each of them is
 * shown or counted as lost, whatever has become of it: overwritten, consumed,
 * cleared or swapped away.
 *
 * A tracer that is still running outpaces whoever prints its records, so while the
 * gate is open a browser copies ahead, into a loan from the readers' budget. It starts
 * with all of a lane that fits in one. Of a larger lane it starts with little, since
 * many readers want only the first lines, and takes more each time. Without a loan it
 * reads on in the ring.
 */
#include <linux/slab.h>
#include <linux/string.h>

#include "budget.h"
#include "cpu_buffer.h"

#define HEAD_START_BYTES	(RB_LOAN_BYTES / 16)

#define NO_MORE		U64_MAX

/* Where a copy lies in its lane. */
struct place {
	u64 first;	/* the number of its first record */
	u64 next;	/* the seq to copy after it, or NO_MORE */
};

struct copy {
	struct place place;
	struct rb_page page;
};

struct rb_iter {
	struct rb_cursor at;		/* in @page */
	struct rb_page *page;
	unsigned int length;		/* of @page */
	u64 begin, end;			/* its first record, and the first not to show */

	struct ring_buffer *rb;
	int cpu;
	unsigned int order;
	u64 since;
	u64 epoch;
	u64 first_seq, last_seq;
	u64 seq;			/* the next to bring to @page, or NO_MORE */
	struct rb_stats stats;

	bool may_sleep;
	struct rb_loan loan;
	unsigned int filled, used;	/* copies in @loan, and how many went to @page */
	bool at_start;			/* they are the first ones */
};

static size_t copy_size(struct rb_iter *browser)
{
	return sizeof(struct copy) + rb_capacity(browser->order);
}

static void copy_from(struct rb_page *to, struct rb_page *page, const struct rb_cursor *from)
{
	to->ts = from->ts;
	to->commit = rb_committed(page) - from->offset;
	/* A turn may be overwriting it; the caller then throws the copy away. */
	data_race(memcpy(to->data, page->data + from->offset, to->commit));
}

/*
 * A sub-buffer that was open is the last. Records are counted just before they are
 * published, so @end may include some that its copy lacks, and those are no loss.
 */
static u64 seq_after(u64 seq, u64 shown)
{
	return seq < shown ? seq + 1 : NO_MORE;
}

/* Copies the oldest sub-buffer from @seq on. Fails once the lane is cleared or swapped away. */
static bool copy_next(struct rb_iter *browser, u64 seq, struct place *place,
		      struct rb_page *to)
{
	CLASS(rb_cpu_locked, cpu_buffer)(browser->rb, browser->cpu);
	struct rb_cursor from = { };
	struct rb_subbuf *subbuf;
	u64 word, shown;

	if (!cpu_buffer || cpu_buffer->epoch != browser->epoch)
		return false;
	shown = rb_commit_seq(cpu_buffer);
	if (seq <= cpu_buffer->reader_page->seq) {
		copy_from(to, cpu_buffer->reader_page->page, &cpu_buffer->cursor);
		*place = (struct place){ cpu_buffer->cursor.number, seq_after(cpu_buffer->reader_page->seq, shown) };
		return true;
	}
	do {
		subbuf = rb_find_oldest(cpu_buffer, &seq, &word);
		if (!subbuf)
			return false;
		from.number = READ_ONCE(subbuf->first);
		from.ts = READ_ONCE(subbuf->page->ts);
		copy_from(to, subbuf->page, &from);
		smp_rmb();	/* order C */
	} while (READ_ONCE(*rb_slot(&cpu_buffer->store, seq)) != word);
	*place = (struct place){ from.number, seq_after(seq, shown) };
	return true;
}

static bool should_copy_ahead(struct rb_iter *browser)
{
	return browser->may_sleep &&
	       !(atomic_read(&rb_cpu(browser->rb, browser->cpu)->disabled) & ~RB_DISABLE_HINTS);
}

/* How many sub-buffers make @bytes. It takes two to be ahead at all. */
static unsigned int copies_in(struct rb_iter *browser, size_t bytes)
{
	return max_t(size_t, bytes >> (PAGE_SHIFT + browser->order), 2);
}

static void drop_copies(struct rb_iter *browser)
{
	if (browser->filled)
		rb_loan_return(&browser->loan);
	browser->filled = 0;
	browser->used = 0;
	browser->at_start = false;
}

/* Fills a loan that has just been taken, from the browser's place on, and unpins it. */
static void copy_ahead(struct rb_iter *browser)
{
	unsigned int room = browser->loan.bytes / copy_size(browser);
	u64 seq = browser->seq;

	while (browser->filled < room && seq != NO_MORE) {
		struct copy *copy = browser->loan.memory + browser->filled * copy_size(browser);

		if (!copy_next(browser, seq, &copy->place, &copy->page))
			break;
		browser->filled++;
		seq = copy->place.first < browser->end ? copy->place.next : NO_MORE;
	}
	rb_loan_unpin(&browser->loan);
	if (!browser->filled)
		rb_loan_return(&browser->loan);
}

static bool take_copy(struct rb_iter *browser, struct place *place)
{
	struct copy *copy;
	void *copies;

	copies = browser->used < browser->filled ? rb_loan_pin(&browser->loan) : NULL;
	if (!copies)
		return false;
	copy = copies + browser->used++ * copy_size(browser);
	*place = copy->place;
	memcpy(browser->page, &copy->page, sizeof(copy->page) + copy->page.commit);
	rb_loan_unpin(&browser->loan);
	return true;
}

/* Only a browser that starts may recall loans, or two would take them from each other in turn. */
static void copy_further(struct rb_iter *browser)
{
	u64 left = browser->last_seq + 1 - min(browser->seq, browser->last_seq);
	size_t bytes = min(max(4 * browser->loan.bytes, HEAD_START_BYTES), RB_LOAN_BYTES);
	size_t count = min_t(u64, left, copies_in(browser, bytes));

	drop_copies(browser);
	if (count > 1 && should_copy_ahead(browser) &&
	    rb_loan_take(&browser->loan, count * copy_size(browser), false))
		copy_ahead(browser);
}

/* Brings the next sub-buffer to the browser's page. */
static bool fetch(struct rb_iter *browser)
{
	struct place place;

	if (!take_copy(browser, &place)) {
		copy_further(browser);
		if (!take_copy(browser, &place) &&
		    !copy_next(browser, browser->seq, &place, browser->page))
			return false;
	}
	browser->seq = place.next;
	browser->length = browser->page->commit;
	browser->at = (struct rb_cursor){
		.ts = browser->page->ts,
		/* The consumer's sub-buffer may be all read, and lie before the first record. */
		.number = min(max(place.first, browser->begin), browser->end),
	};
	return true;
}

static noinline bool next_in_later_copy(struct rb_iter *browser, struct rb_record *record)
{
	while (browser->at.number < browser->end && browser->seq != NO_MORE) {
		u64 expected = browser->at.number;

		if (!fetch(browser))
			browser->at.number = browser->end;
		record->lost += browser->at.number - expected;
		if (browser->at.number < browser->end &&
		    rb_seek(browser->page, browser->length, &browser->at, record)) {
			rb_step(browser->page, &browser->at, record);
			return true;
		}
	}
	return false;
}

/**
 * rb_iter_next - read the next record
 * @browser: from rb_iter_open() or rb_iter_open_gfp()
 * @record: valid until the next call
 *
 * Context: May sleep if the browser is from rb_iter_open().
 * Return: false at the end; @record->lost then tells of a loss just before it.
 */
bool rb_iter_next(struct rb_iter *browser, struct rb_record *record)
{
	record->lost = 0;
	if (unlikely(browser->at.number >= browser->end ||
		     !rb_seek(browser->page, browser->length, &browser->at, record)))
		return next_in_later_copy(browser, record);
	rb_step(browser->page, &browser->at, record);
	return true;
}

/* Back to the first of the same records. Those that have gone meanwhile count as lost. */
void rb_iter_rewind(struct rb_iter *browser)
{
	if (!browser->at_start)
		drop_copies(browser);
	browser->used = 0;
	browser->seq = browser->first_seq;
	browser->length = 0;
	browser->at = (struct rb_cursor){ .number = browser->begin };
}

/* The seq of the newest sub-buffer that was begun before the time @since, or else 0. */
static u64 find_time(struct rb_cpu_buffer *cpu_buffer, u64 since)
{
	u64 low = 0, high = rb_commit_seq(cpu_buffer), word;

	while (since && low < high) {
		u64 middle = high - (high - low) / 2, seq = middle;
		struct rb_subbuf *subbuf = rb_find_oldest(cpu_buffer, &seq, &word);

		/* One that is overwritten meanwhile looks later, which errs on the safe side. */
		if (subbuf && seq <= high && READ_ONCE(subbuf->page->ts) < since)
			low = seq;
		else
			high = middle - 1;
	}
	return low;
}

/* Notes what there is to browse now, and returns in how many sub-buffers at most. */
static u64 survey(struct rb_iter *browser)
{
	CLASS(rb_cpu_locked, cpu_buffer)(browser->rb, browser->cpu);
	struct rb_stats *stats = &browser->stats;

	browser->begin = 0;
	browser->end = 0;
	*stats = (struct rb_stats){ };
	if (!cpu_buffer || cpu_buffer->store.order != browser->order)
		return 0;

	rb_cpu_stats(cpu_buffer, stats);
	browser->end = stats->read + stats->overrun + stats->entries;
	browser->epoch = cpu_buffer->epoch;
	browser->first_seq = max(find_time(cpu_buffer, browser->since), cpu_buffer->reader_page->seq);
	browser->last_seq = rb_commit_seq(cpu_buffer);
	if (!stats->entries)
		return 0;
	return min_t(u64, browser->last_seq - browser->first_seq, cpu_buffer->store.count) + 1;
}

/* Returns whether it has taken a loan. The lane goes on filling while memory is found. */
static bool survey_and_borrow(struct rb_iter *browser)
{
	unsigned int most = copies_in(browser, RB_LOAN_BYTES);
	unsigned int little = copies_in(browser, HEAD_START_BYTES);
	u64 wanted = survey(browser);

	while (wanted && should_copy_ahead(browser)) {
		size_t room = wanted > most ? little : min_t(u64, wanted + little / 4, most);
		bool taken = rb_loan_take(&browser->loan, room * copy_size(browser), true);

		wanted = survey(browser);
		if (!taken || wanted <= room || wanted > most)
			return taken;
		rb_loan_unpin(&browser->loan);
		rb_loan_return(&browser->loan);
	}
	return false;
}

/* As if opened anew: it spans the records that there are now. */
void rb_iter_restart(struct rb_iter *browser)
{
	struct rb_record record;
	bool borrowed, any;
	u64 entries;

	drop_copies(browser);
	borrowed = survey_and_borrow(browser);
	rb_iter_rewind(browser);
	if (borrowed) {
		copy_ahead(browser);
		browser->at_start = true;
	}

	/* What was overwritten before the first record is no gap in the browsing. */
	any = browser->stats.entries && rb_iter_next(browser, &record);
	browser->begin = any ? record.number : browser->end;
	browser->at = (struct rb_cursor){ browser->page->ts, browser->begin };

	entries = min(browser->stats.entries, browser->end - browser->begin);
	browser->stats.overrun += browser->stats.entries - entries;
	browser->stats.entries = entries;
}

/* The lane's, as the browser started. All that lies before its first record counts as overrun. */
const struct rb_stats *rb_iter_stats(struct rb_iter *browser)
{
	return &browser->stats;
}

static struct rb_iter *open_browser(struct ring_buffer *rb, int cpu, u64 since, bool may_sleep,
				    gfp_t gfp)
{
	struct rb_iter *browser = kzalloc(sizeof(*browser), gfp);

	if (!browser)
		return NULL;
	browser->rb = rb;
	browser->cpu = cpu;
	browser->order = rb_order(rb);
	browser->since = since;
	browser->may_sleep = may_sleep;
	browser->page = kvmalloc(PAGE_SIZE << browser->order, gfp);
	if (!browser->page) {
		kfree(browser);
		return NULL;
	}
	browser->page->ts = 0;
	rb_iter_restart(browser);
	return browser;
}

/**
 * rb_iter_open - browse the records of one CPU that are unread now
 * @rb: the ring
 * @cpu: one CPU
 * @since: sub-buffers that ended before this time may be left out
 *
 * It needs a sub-buffer's size in memory, which is for the caller to charge to the budget.
 *
 * Return: NULL if there is no memory.
 */
struct rb_iter *rb_iter_open(struct ring_buffer *rb, int cpu, u64 since)
{
	return open_browser(rb, cpu, since, true, GFP_KERNEL);
}

/* This one never copies ahead, and can be read in any context. */
struct rb_iter *rb_iter_open_gfp(struct ring_buffer *rb, int cpu, gfp_t gfp)
{
	return open_browser(rb, cpu, 0, false, gfp);
}

void rb_iter_close(struct rb_iter *browser)
{
	if (!browser)
		return;
	drop_copies(browser);
	kvfree(browser->page);
	kfree(browser);
}
