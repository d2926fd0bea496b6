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

#define HEAD_START_BYTES	(RING_LOAN_BYTES / 16)

#define NO_MORE		U64_MAX

/* Where a copy lies in its lane. */
struct place {
	u64 first;	/* the number of its first record */
	u64 next;	/* the seq to copy after it, or NO_MORE */
};

struct copy {
	struct place place;
	struct ring_page page;
};

struct ring_browser {
	struct ring_cursor at;		/* in @page */
	struct ring_page *page;
	unsigned int length;		/* of @page */
	u64 begin, end;			/* its first record, and the first not to show */

	struct ring *ring;
	int cpu;
	unsigned int order;
	u64 since;
	u64 epoch;
	u64 first_seq, last_seq;
	u64 seq;			/* the next to bring to @page, or NO_MORE */
	struct ring_stats stats;

	bool may_sleep;
	struct ring_loan loan;
	unsigned int filled, used;	/* copies in @loan, and how many went to @page */
	bool at_start;			/* they are the first ones */
};

static size_t copy_size(struct ring_browser *browser)
{
	return sizeof(struct copy) + ring_capacity(browser->order);
}

static void copy_from(struct ring_page *to, struct ring_page *page, const struct ring_cursor *from)
{
	to->stamp = from->stamp;
	to->commit = ring_published(page) - from->offset;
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
static bool copy_next(struct ring_browser *browser, u64 seq, struct place *place,
		      struct ring_page *to)
{
	CLASS(ring_locked_lane, lane)(browser->ring, browser->cpu);
	struct ring_cursor from = { };
	struct ring_sub *sub;
	u64 word, shown;

	if (!lane || lane->epoch != browser->epoch)
		return false;
	shown = ring_shown(lane);
	if (seq <= lane->held->seq) {
		copy_from(to, lane->held->page, &lane->cursor);
		*place = (struct place){ lane->cursor.number, seq_after(lane->held->seq, shown) };
		return true;
	}
	do {
		sub = ring_find_oldest(lane, &seq, &word);
		if (!sub)
			return false;
		from.number = READ_ONCE(sub->first);
		from.stamp = READ_ONCE(sub->page->stamp);
		copy_from(to, sub->page, &from);
		smp_rmb();	/* order C */
	} while (READ_ONCE(*ring_slot(&lane->store, seq)) != word);
	*place = (struct place){ from.number, seq_after(seq, shown) };
	return true;
}

static bool should_copy_ahead(struct ring_browser *browser)
{
	return browser->may_sleep &&
	       !(atomic_read(&ring_cpu(browser->ring, browser->cpu)->gate) & ~RING_GATE_HINTS);
}

/* How many sub-buffers make @bytes. It takes two to be ahead at all. */
static unsigned int copies_in(struct ring_browser *browser, size_t bytes)
{
	return max_t(size_t, bytes >> (PAGE_SHIFT + browser->order), 2);
}

static void drop_copies(struct ring_browser *browser)
{
	if (browser->filled)
		ring_loan_return(&browser->loan);
	browser->filled = 0;
	browser->used = 0;
	browser->at_start = false;
}

/* Fills a loan that has just been taken, from the browser's place on, and unpins it. */
static void copy_ahead(struct ring_browser *browser)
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
	ring_loan_unpin(&browser->loan);
	if (!browser->filled)
		ring_loan_return(&browser->loan);
}

static bool take_copy(struct ring_browser *browser, struct place *place)
{
	struct copy *copy;
	void *copies;

	copies = browser->used < browser->filled ? ring_loan_pin(&browser->loan) : NULL;
	if (!copies)
		return false;
	copy = copies + browser->used++ * copy_size(browser);
	*place = copy->place;
	memcpy(browser->page, &copy->page, sizeof(copy->page) + copy->page.commit);
	ring_loan_unpin(&browser->loan);
	return true;
}

/* Only a browser that starts may recall loans, or two would take them from each other in turn. */
static void copy_further(struct ring_browser *browser)
{
	u64 left = browser->last_seq + 1 - min(browser->seq, browser->last_seq);
	size_t bytes = min(max(4 * browser->loan.bytes, HEAD_START_BYTES), RING_LOAN_BYTES);
	size_t count = min_t(u64, left, copies_in(browser, bytes));

	drop_copies(browser);
	if (count > 1 && should_copy_ahead(browser) &&
	    ring_loan_take(&browser->loan, count * copy_size(browser), false))
		copy_ahead(browser);
}

/* Brings the next sub-buffer to the browser's page. */
static bool fetch(struct ring_browser *browser)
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
	browser->at = (struct ring_cursor){
		.stamp = browser->page->stamp,
		/* The consumer's sub-buffer may be all read, and lie before the first record. */
		.number = min(max(place.first, browser->begin), browser->end),
	};
	return true;
}

static noinline bool next_in_later_copy(struct ring_browser *browser, struct ring_record *record)
{
	while (browser->at.number < browser->end && browser->seq != NO_MORE) {
		u64 expected = browser->at.number;

		if (!fetch(browser))
			browser->at.number = browser->end;
		record->lost += browser->at.number - expected;
		if (browser->at.number < browser->end &&
		    ring_seek(browser->page, browser->length, &browser->at, record)) {
			ring_step(browser->page, &browser->at, record);
			return true;
		}
	}
	return false;
}

/**
 * ring_browse_next - read the next record
 * @browser: from ring_browse_open() or ring_browse_open_gfp()
 * @record: valid until the next call
 *
 * Context: May sleep if the browser is from ring_browse_open().
 * Return: false at the end; @record->lost then tells of a loss just before it.
 */
bool ring_browse_next(struct ring_browser *browser, struct ring_record *record)
{
	record->lost = 0;
	if (unlikely(browser->at.number >= browser->end ||
		     !ring_seek(browser->page, browser->length, &browser->at, record)))
		return next_in_later_copy(browser, record);
	ring_step(browser->page, &browser->at, record);
	return true;
}

/* Back to the first of the same records. Those that have gone meanwhile count as lost. */
void ring_browse_rewind(struct ring_browser *browser)
{
	if (!browser->at_start)
		drop_copies(browser);
	browser->used = 0;
	browser->seq = browser->first_seq;
	browser->length = 0;
	browser->at = (struct ring_cursor){ .number = browser->begin };
}

/* The seq of the newest sub-buffer that was begun before the time @since, or else 0. */
static u64 find_time(struct ring_lane *lane, u64 since)
{
	u64 low = 0, high = ring_shown(lane), word;

	while (since && low < high) {
		u64 middle = high - (high - low) / 2, seq = middle;
		struct ring_sub *sub = ring_find_oldest(lane, &seq, &word);

		/* One that is overwritten meanwhile looks later, which errs on the safe side. */
		if (sub && seq <= high && READ_ONCE(sub->page->stamp) < since)
			low = seq;
		else
			high = middle - 1;
	}
	return low;
}

/* Notes what there is to browse now, and returns in how many sub-buffers at most. */
static u64 survey(struct ring_browser *browser)
{
	CLASS(ring_locked_lane, lane)(browser->ring, browser->cpu);
	struct ring_stats *stats = &browser->stats;

	browser->begin = 0;
	browser->end = 0;
	*stats = (struct ring_stats){ };
	if (!lane || lane->store.order != browser->order)
		return 0;

	ring_lane_stats(lane, stats);
	browser->end = stats->read + stats->overrun + stats->entries;
	browser->epoch = lane->epoch;
	browser->first_seq = max(find_time(lane, browser->since), lane->held->seq);
	browser->last_seq = ring_shown(lane);
	if (!stats->entries)
		return 0;
	return min_t(u64, browser->last_seq - browser->first_seq, lane->store.count) + 1;
}

/* Returns whether it has taken a loan. The lane goes on filling while memory is found. */
static bool survey_and_borrow(struct ring_browser *browser)
{
	unsigned int most = copies_in(browser, RING_LOAN_BYTES);
	unsigned int little = copies_in(browser, HEAD_START_BYTES);
	u64 wanted = survey(browser);

	while (wanted && should_copy_ahead(browser)) {
		size_t room = wanted > most ? little : min_t(u64, wanted + little / 4, most);
		bool taken = ring_loan_take(&browser->loan, room * copy_size(browser), true);

		wanted = survey(browser);
		if (!taken || wanted <= room || wanted > most)
			return taken;
		ring_loan_unpin(&browser->loan);
		ring_loan_return(&browser->loan);
	}
	return false;
}

/* As if opened anew: it spans the records that there are now. */
void ring_browse_restart(struct ring_browser *browser)
{
	struct ring_record record;
	bool borrowed, any;
	u64 entries;

	drop_copies(browser);
	borrowed = survey_and_borrow(browser);
	ring_browse_rewind(browser);
	if (borrowed) {
		copy_ahead(browser);
		browser->at_start = true;
	}

	/* What was overwritten before the first record is no gap in the browsing. */
	any = browser->stats.entries && ring_browse_next(browser, &record);
	browser->begin = any ? record.number : browser->end;
	browser->at = (struct ring_cursor){ browser->page->stamp, browser->begin };

	entries = min(browser->stats.entries, browser->end - browser->begin);
	browser->stats.overrun += browser->stats.entries - entries;
	browser->stats.entries = entries;
}

/* The lane's, as the browser started. All that lies before its first record counts as overrun. */
const struct ring_stats *ring_browse_stats(struct ring_browser *browser)
{
	return &browser->stats;
}

static struct ring_browser *open_browser(struct ring *ring, int cpu, u64 since, bool may_sleep,
					 gfp_t gfp)
{
	struct ring_browser *browser = kzalloc(sizeof(*browser), gfp);

	if (!browser)
		return NULL;
	browser->ring = ring;
	browser->cpu = cpu;
	browser->order = ring_order(ring);
	browser->since = since;
	browser->may_sleep = may_sleep;
	browser->page = kvmalloc(PAGE_SIZE << browser->order, gfp);
	if (!browser->page) {
		kfree(browser);
		return NULL;
	}
	browser->page->stamp = 0;
	ring_browse_restart(browser);
	return browser;
}

/**
 * ring_browse_open - browse the records of one CPU that are unread now
 * @ring: the ring
 * @cpu: one CPU
 * @since: sub-buffers that ended before this time may be left out
 *
 * It needs a sub-buffer's size in memory, which is for the caller to charge to the budget.
 *
 * Return: NULL if there is no memory.
 */
struct ring_browser *ring_browse_open(struct ring *ring, int cpu, u64 since)
{
	return open_browser(ring, cpu, since, true, GFP_KERNEL);
}

/* This one never copies ahead, and can be read in any context. */
struct ring_browser *ring_browse_open_gfp(struct ring *ring, int cpu, gfp_t gfp)
{
	return open_browser(ring, cpu, 0, false, gfp);
}

void ring_browse_close(struct ring_browser *browser)
{
	if (!browser)
		return;
	drop_copies(browser);
	kvfree(browser->page);
	kfree(browser);
}
