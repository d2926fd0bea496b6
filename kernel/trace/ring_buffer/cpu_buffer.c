// SPDX-License-Identifier: GPL-2.0
/* A lane's memory, and rebuilding a lane while no writer is inside. */
#include <linux/bitfield.h>
#include <linux/gfp.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "cpu_buffer.h"

/* Above any count, and so close to the wrap of the head's seq that every lane meets it. */
#define FIRST_SEQ	(BIT_ULL(32) - 3)

/* Asking for too big a ring must fail, not bring the OOM killer. */
#define RING_GFP	(GFP_KERNEL | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

struct ring_page *ring_page_alloc(int cpu, unsigned int order)
{
	struct page *page = alloc_pages_node(cpu_to_node(cpu), RING_GFP | __GFP_COMP, order);

	return page ? page_address(page) : NULL;
}

void ring_page_free(struct ring_page *page, unsigned int order)
{
	free_pages((unsigned long)page, order);
}

void ring_store_free(struct ring_store *store)
{
	for (unsigned int id = 0; store->subs && id <= store->count; id++) {
		ring_page_free(store->subs[id].page, store->order);
		if (id % 1024 == 1023)
			cond_resched();
	}
	kvfree(store->subs);
	kvfree(store->slots);
	*store = (struct ring_store){ };
}

/* The first @reused sub-buffers get no pages: ring_lane_restock() brings those. */
int ring_store_alloc(struct ring_store *store, int cpu, unsigned long count, unsigned int order,
		     unsigned int reused)
{
	if (count > RING_COUNT_MAX)
		return -ENOMEM;
	store->count = count;
	store->order = order;
	store->slots = kvmalloc_node(count * sizeof(*store->slots), RING_GFP, cpu_to_node(cpu));
	store->subs = kvmalloc_node((count + 1) * sizeof(*store->subs), RING_GFP, cpu_to_node(cpu));
	if (!store->slots || !store->subs)
		goto fail;

	for (unsigned int id = reused; id <= count; id++) {
		store->subs[id].page = ring_page_alloc(cpu, order);
		if (!store->subs[id].page)
			goto fail;
		if (id % 1024 == 1023) {
			if (fatal_signal_pending(current))
				goto fail;
			cond_resched();
		}
	}
	return 0;

fail:
	ring_store_free(store);
	return -ENOMEM;
}

void ring_lane_set_room(struct ring_lane *lane)
{
	struct ring_cpu *home = lane->home;

	WRITE_ONCE(lane->inline_room, lane->vault ? 0 : ring_capacity(lane->store.order));
	if (!lane->vault && !home->ring->clock)
		atomic_andnot(RING_GATE_FUSSY, &home->gate);
	else
		atomic_or(RING_GATE_FUSSY, &home->gate);
}

/* Whether no writer has been here since the last reset. */
bool ring_lane_is_blank(struct ring_lane *lane)
{
	return ring_shown(lane) == FIRST_SEQ && !atomic_long_read(&lane->dropped) &&
	       !(READ_ONCE(lane->head) & RING_HEAD_DEPTH);
}

/*
 * The consumer starts out holding the open sub-buffer, sealed, so the first record turns.
 * A mapped one keeps the sub-buffer that it has: libtracefs takes another, empty one for
 * the end of the data.
 */
void ring_lane_reset(struct ring_lane *lane)
{
	static atomic64_t epochs;
	struct ring_store *store = &lane->store;
	unsigned int kept = lane->meta ? lane->held - store->subs : 0;
	struct ring_sub *held = &store->subs[kept];

	if (lane->vault) {
		for (unsigned int id = 0; id <= store->count; id++)
			ring_unseal(lane, &store->subs[id]);
		WRITE_ONCE(lane->vault->inherited, 0);
		WRITE_ONCE(lane->vault->foreign, 0);
	}
	for (unsigned int id = 1; id <= store->count; id++) {
		u64 seq = FIRST_SEQ - store->count + id;

		*ring_slot(store, seq) = ring_slot_word(seq, id == kept ? 0 : id) | RING_SLOT_TAKEN;
	}
	*held = (struct ring_sub){ .page = held->page, .seq = FIRST_SEQ };
	held->page->stamp = 0;
	held->page->commit = 0;

	lane->head = FIELD_PREP(RING_HEAD_SEQ, FIRST_SEQ) | RING_HEAD_SEALED;
	lane->page = held->page;
	lane->records = 0;
	WRITE_ONCE(lane->stays_watched, false);
	lane->stamps[0] = 0;
	lane->open = held;
	lane->shown = FIRST_SEQ;
	atomic_long_set(&lane->dropped, 0);
	atomic_long_set(&lane->commit_overrun, 0);
	ring_lane_set_room(lane);

	lane->held = held;
	lane->cursor = (struct ring_cursor){ };
	lane->oldest = FIRST_SEQ + 1;
	lane->read = 0;
	lane->lost = 0;
	lane->epoch = atomic64_inc_return(&epochs);
	ring_update_meta(lane, 0);
}

static struct ring_sub *move_sub(struct ring_lane *lane, struct ring_sub *from, struct ring_sub *to)
{
	*to = *from;
	from->page = NULL;
	if (lane->open == from)
		lane->open = to;
	return to;
}

/*
 * Moves the lane into its staged store, of the same order, with the newest
 * records that fit. What is left of the old store is then the staged one.
 */
void ring_lane_restock(struct ring_lane *lane)
{
	struct ring_store *old = &lane->store, *new = &lane->staged;
	struct ring_sub *spare = old->subs;
	u64 first = lane->shown + 1 - new->count, seq;
	unsigned int id = 0;

	lane->held = move_sub(lane, lane->held, &new->subs[id++]);
	for (seq = lane->shown; seq >= first; seq--, id++) {
		u64 word = *ring_slot(old, seq);

		if (!ring_slot_holds(word, seq))
			break;
		move_sub(lane, ring_slot_sub(old, word), &new->subs[id]);
		*ring_slot(new, seq) = ring_slot_word(seq, id);
	}
	lane->oldest = seq + 1;

	for (seq = first; seq < lane->oldest; seq++, id++) {
		for (; !new->subs[id].page; spare++)
			swap(new->subs[id].page, spare->page);
		*ring_slot(new, seq) = ring_slot_word(seq, id) | RING_SLOT_TAKEN;
	}
	swap(lane->store, lane->staged);
}

/* It has yet to be reset. Without @pages, the caller brings those. */
struct ring_lane *ring_lane_alloc(struct ring_cpu *home, int cpu, unsigned long count, bool pages)
{
	struct ring_lane *lane = kzalloc_node(sizeof(*lane), GFP_KERNEL, cpu_to_node(cpu));

	if (!lane ||
	    ring_store_alloc(&lane->store, cpu, count, home->ring->order, pages ? 0 : count + 1)) {
		kfree(lane);
		return NULL;
	}
	lane->home = home;
	lane->cpu = cpu;
	lane->wake_at = RING_WAKE_NEVER;
	return lane;
}

struct ring_lane *ring_lane_create(struct ring_cpu *home, int cpu, unsigned long count)
{
	struct ring_lane *lane = ring_lane_alloc(home, cpu, count, true);

	if (lane)
		ring_lane_reset(lane);
	return lane;
}

void ring_lane_destroy(struct ring_lane *lane)
{
	if (lane)
		ring_store_free(&lane->store);
	kfree(lane);
}
