// SPDX-License-Identifier: GPL-2.0
/*
 * Reading without consuming, from private copies of the sub-buffers.
 *
 * A tracer that is still running outpaces whoever prints its records. So while
 * the gate is open a browser copies all there is at the start, memory allowing.
 * Otherwise it copies as it goes, and reports what went missing meanwhile.
 */
#include <linux/slab.h>
#include <linux/string.h>

#include "lane.h"

/* The browsers of one reader take at most this fraction of the available memory. */
#define MEMORY_SHARE	4

#define NO_MORE		U64_MAX

struct copy {
	u64 first;
	struct ring_page page;
};

struct ring_browser {
	struct ring_cursor at;		/* in @page */
	struct ring_page *page;
	unsigned int length;		/* of @page */
	u64 end;			/* the first record not to show */

	struct ring *ring;
	int cpu;
	unsigned int order;
	u64 epoch;
	u64 seq;			/* the next to copy, or NO_MORE */

	void *window;
	unsigned int size;		/* copies that the window can hold, */
	unsigned int filled;		/* does hold, */
	unsigned int used;		/* and that were begun */
	bool at_start;			/* it holds the first ones */
};

static size_t copy_size(struct ring_browser *browser)
{
	return sizeof(struct copy) + ring_capacity(browser->order);
}

static struct copy *nth_copy(struct ring_browser *browser, unsigned int n)
{
	return browser->window + n * copy_size(browser);
}

static void copy_from(struct copy *copy, struct ring_page *page, const struct ring_cursor *from)
{
	copy->first = from->number;
	copy->page.stamp = from->stamp;
	copy->page.commit = ring_published(page) - from->offset;
	/* A turn may be overwriting it; the caller then throws the copy away. */
	data_race(memcpy(copy->page.data, page->data + from->offset, copy->page.commit));
}

/*
 * A sub-buffer that was open is the last. Records are counted just before they are
 * published, so @end may include some that its copy lacks, and those are no loss.
 */
static u64 seq_after(u64 seq, u64 shown)
{
	return seq < shown ? seq + 1 : NO_MORE;
}

static bool copy_next(struct ring_browser *browser, struct copy *copy)
{
	CLASS(ring_locked_lane, lane)(browser->ring, browser->cpu);
	struct ring_cursor from = { };
	struct ring_sub *sub;
	u64 word, shown;

	if (!lane || lane->epoch != browser->epoch)
		return false;
	shown = ring_shown(lane);
	if (browser->seq <= lane->held->seq) {
		copy_from(copy, lane->held->page, &lane->cursor);
		browser->seq = seq_after(lane->held->seq, shown);
		return true;
	}
	do {
		sub = ring_find_oldest(lane, &browser->seq, &word);
		if (!sub)
			return false;
		from.number = READ_ONCE(sub->first);
		from.stamp = READ_ONCE(sub->page->stamp);
		copy_from(copy, sub->page, &from);
		smp_rmb();	/* order C */
	} while (READ_ONCE(*ring_slot(&lane->store, browser->seq)) != word);
	browser->seq = seq_after(browser->seq, shown);
	return true;
}

/* Leaves the window as it is if there is nothing more. */
static bool refill(struct ring_browser *browser)
{
	unsigned int n = 0;

	while (n < browser->size && copy_next(browser, nth_copy(browser, n))) {
		if (nth_copy(browser, n++)->first >= browser->end)
			break;
	}
	if (!n)
		return false;
	browser->filled = n;
	browser->used = 0;
	return true;
}

static void begin_copy(struct ring_browser *browser)
{
	struct copy *copy = nth_copy(browser, browser->used++);

	browser->page = &copy->page;
	browser->length = copy->page.commit;
	browser->at = (struct ring_cursor){
		.stamp = copy->page.stamp,
		.number = min(copy->first, browser->end),
	};
}

static noinline bool next_in_later_copy(struct ring_browser *browser, struct ring_record *record)
{
	while (browser->at.number < browser->end) {
		u64 expected = browser->at.number;

		if (browser->used == browser->filled) {
			browser->at_start = false;
			if (!refill(browser))
				break;
		}
		begin_copy(browser);
		record->lost += browser->at.number - expected;
		if (browser->at.number < browser->end &&
		    ring_seek(browser->page, browser->length, &browser->at, record)) {
			ring_step(browser->page, &browser->at, record);
			return true;
		}
	}
	browser->end = browser->at.number;
	return false;
}

/**
 * ring_browse_next - read the next record
 * @browser: from ring_browse_open()
 * @record: valid until the next call
 *
 * Records that were overwritten or consumed before they could be copied count
 * as lost. A clear or a swap ends the browsing with what was copied.
 *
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

/* Returns whether the lane is still the one that was copied; if not, takes a new end. */
static bool same_epoch(struct ring_browser *browser)
{
	CLASS(ring_locked_lane, lane)(browser->ring, browser->cpu);

	if (lane && lane->epoch == browser->epoch)
		return true;
	browser->epoch = 0;
	browser->end = 0;
	if (lane && lane->store.order == browser->order) {
		browser->epoch = lane->epoch;
		browser->end = READ_ONCE(lane->records);
	}
	return false;
}

/* Back to the oldest record there still is. The end stays, unless the lane was cleared. */
void ring_browse_rewind(struct ring_browser *browser)
{
	if (!same_epoch(browser) || !browser->at_start) {
		browser->seq = 0;
		browser->at_start = refill(browser);
	}
	browser->used = 0;
	browser->at.number = browser->end;
	if (!browser->at_start)
		return;

	/* What was overwritten before the first record is no gap in the browsing. */
	do {
		struct ring_record record;

		begin_copy(browser);
		if (ring_seek(browser->page, browser->length, &browser->at, &record))
			return;
		if (browser->used == browser->filled)
			browser->at_start = refill(browser);
	} while (browser->at_start && browser->at.number < browser->end);
}

/* As if opened anew: the end moves up to the records there are now. */
void ring_browse_restart(struct ring_browser *browser)
{
	browser->epoch = 0;
	ring_browse_rewind(browser);
}

static unsigned long wanted_copies(struct ring_browser *browser)
{
	CLASS(ring_locked_lane, lane)(browser->ring, browser->cpu);

	if (!lane || (atomic_read(&ring_cpu(browser->ring, browser->cpu)->gate) & ~RING_GATE_FUSSY))
		return 1;
	/* The held one, and one more in case the lane turns while we allocate. */
	return min_t(u64, ring_shown(lane) - lane->held->seq + 1, lane->store.count) + 1;
}

static void alloc_window(struct ring_browser *browser, gfp_t gfp)
{
	unsigned long size = wanted_copies(browser);

	if (size > 1) {
		unsigned long share = si_mem_available() / MEMORY_SHARE / num_online_cpus();

		size = min3(size, share >> browser->order, INT_MAX / copy_size(browser));
	}
	if (size > 1)
		browser->window = kvmalloc_array(size, copy_size(browser), gfp | __GFP_NOWARN);
	browser->size = browser->window ? size : 1;
	if (!browser->window)
		browser->window = kvmalloc(copy_size(browser), gfp);
}

struct ring_browser *ring_browse_open_gfp(struct ring *ring, int cpu, gfp_t gfp)
{
	struct ring_browser *browser = kzalloc(sizeof(*browser), gfp);

	if (!browser)
		return NULL;
	browser->ring = ring;
	browser->cpu = cpu;
	browser->order = ring_order(ring);
	alloc_window(browser, gfp);
	if (!browser->window) {
		kfree(browser);
		return NULL;
	}
	ring_browse_rewind(browser);
	return browser;
}

/* Browses the records of one CPU that are unread now. NULL if there is no memory. */
struct ring_browser *ring_browse_open(struct ring *ring, int cpu)
{
	return ring_browse_open_gfp(ring, cpu, GFP_KERNEL);
}

void ring_browse_close(struct ring_browser *browser)
{
	if (browser)
		kvfree(browser->window);
	kfree(browser);
}
