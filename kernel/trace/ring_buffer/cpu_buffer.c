// SPDX-License-Identifier: GPL-2.0
/* Allocating a per-CPU buffer, and resetting or resizing it while no writer is in progress. */
#include <linux/bitfield.h>
#include <linux/gfp.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "cpu_buffer.h"

/*
 * The first sequence number is larger than any slot count. It is also just below the point
 * where the tail's 32-bit copy wraps, so that every buffer exercises the wrap.
 */
#define FIRST_SEQ	(BIT_ULL(32) - 3)

/* A request for too large a buffer must fail, and not invoke the OOM killer. */
#define RB_GFP		(GFP_KERNEL | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

struct rb_page *rb_page_alloc(int cpu, unsigned int order)
{
	struct page *page = alloc_pages_node(cpu_to_node(cpu), RB_GFP | __GFP_COMP, order);

	return page ? page_address(page) : NULL;
}

void rb_page_free(struct rb_page *page, unsigned int order)
{
	free_pages((unsigned long)page, order);
}

void rb_store_free(struct rb_store *store)
{
	for (unsigned int id = 0; store->subbufs && id <= store->count; id++) {
		rb_page_free(store->subbufs[id].page, store->order);
		if (id % 1024 == 1023)
			cond_resched();
	}
	kvfree(store->subbufs);
	kvfree(store->slots);
	*store = (struct rb_store){ };
}

/* The first @reused sub-buffers get no pages; rb_cpu_switch_store() moves the old ones there. */
int rb_store_alloc(struct rb_store *store, int cpu, unsigned long count, unsigned int order,
		   unsigned int reused)
{
	if (count > RB_COUNT_MAX)
		return -ENOMEM;
	store->count = count;
	store->order = order;
	store->slots = kvmalloc_node(count * sizeof(*store->slots), RB_GFP, cpu_to_node(cpu));
	store->subbufs = kvmalloc_node((count + 1) * sizeof(*store->subbufs), RB_GFP, cpu_to_node(cpu));
	if (!store->slots || !store->subbufs)
		goto fail;

	for (unsigned int id = reused; id <= count; id++) {
		store->subbufs[id].page = rb_page_alloc(cpu, order);
		if (!store->subbufs[id].page)
			goto fail;
		if (id % 1024 == 1023) {
			if (fatal_signal_pending(current))
				goto fail;
			cond_resched();
		}
	}
	return 0;

fail:
	rb_store_free(store);
	return -ENOMEM;
}

/* A persistent buffer has no fast path. rb_fast_cpu_buffer() also needs the default clock. */
void rb_cpu_set_fast_path(struct rb_cpu_buffer *cpu_buffer)
{
	struct rb_cpu_state *state = cpu_buffer->state;

	WRITE_ONCE(cpu_buffer->fast_room,
		   cpu_buffer->persistent ? 0 : rb_capacity(cpu_buffer->store.order));
	WRITE_ONCE(cpu_buffer->call_limit, rb_capacity(cpu_buffer->store.order) - RB_CALL_LENGTH);
	if (!cpu_buffer->persistent && !state->rb->clock)
		atomic_andnot(RB_DISABLE_FAST, &state->disabled);
	else
		atomic_or(RB_DISABLE_FAST, &state->disabled);
}

/* Whether nothing has been written or dropped since the last reset. */
bool rb_cpu_is_unused(struct rb_cpu_buffer *cpu_buffer)
{
	return rb_commit_seq(cpu_buffer) == FIRST_SEQ && !atomic_long_read(&cpu_buffer->dropped) &&
	       !(READ_ONCE(cpu_buffer->tail) & RB_TAIL_DEPTH);
}

/*
 * Empties the buffer. The reader page starts out as the commit page, with the tail marked
 * full, so the first record switches to a new sub-buffer. A mapped buffer keeps its reader
 * page, because libtracefs takes a change to another empty one for the end of the data.
 */
void rb_cpu_reset(struct rb_cpu_buffer *cpu_buffer)
{
	static atomic64_t epochs;
	struct rb_store *store = &cpu_buffer->store;
	unsigned int reader_id = cpu_buffer->meta ? cpu_buffer->reader_page - store->subbufs : 0;
	struct rb_subbuf *reader = &store->subbufs[reader_id];

	if (cpu_buffer->persistent) {
		for (unsigned int id = 0; id <= store->count; id++)
			rb_csum_clear(cpu_buffer, &store->subbufs[id]);
		WRITE_ONCE(cpu_buffer->persistent->inherited, 0);
		WRITE_ONCE(cpu_buffer->persistent->foreign, 0);
	}
	for (unsigned int id = 1; id <= store->count; id++) {
		u64 seq = FIRST_SEQ - store->count + id;

		*rb_slot(store, seq) = rb_slot_word(seq, id == reader_id ? 0 : id) | RB_SLOT_TAKEN;
	}
	*reader = (struct rb_subbuf){ .page = reader->page, .seq = FIRST_SEQ };
	reader->page->ts = 0;
	reader->page->commit = 0;

	cpu_buffer->tail = FIELD_PREP(RB_TAIL_SEQ, FIRST_SEQ) | RB_TAIL_FULL;
	cpu_buffer->page = reader->page;
	cpu_buffer->records = 0;
	WRITE_ONCE(cpu_buffer->notify_sticky, false);
	cpu_buffer->ts[0] = 0;
	cpu_buffer->commit_page = reader;
	cpu_buffer->commit_seq = FIRST_SEQ;
	atomic_long_set(&cpu_buffer->dropped, 0);
	atomic_long_set(&cpu_buffer->commit_overrun, 0);
	rb_cpu_set_fast_path(cpu_buffer);

	cpu_buffer->reader_page = reader;
	cpu_buffer->cursor = (struct rb_cursor){ };
	cpu_buffer->oldest = FIRST_SEQ + 1;
	cpu_buffer->read = 0;
	cpu_buffer->lost = 0;
	cpu_buffer->epoch = atomic64_inc_return(&epochs);
	rb_update_meta(cpu_buffer, 0);
}

static struct rb_subbuf *move_subbuf(struct rb_cpu_buffer *cpu_buffer, struct rb_subbuf *from,
				     struct rb_subbuf *to)
{
	*to = *from;
	from->page = NULL;
	if (cpu_buffer->commit_page == from)
		cpu_buffer->commit_page = to;
	return to;
}

/*
 * Moves the buffer into its staged store, which has the same order, keeping the newest
 * records that fit. What remains of the old store becomes the staged one, to be freed.
 */
void rb_cpu_switch_store(struct rb_cpu_buffer *cpu_buffer)
{
	struct rb_store *old = &cpu_buffer->store, *new = &cpu_buffer->staged;
	struct rb_subbuf *unused = old->subbufs;
	u64 first = cpu_buffer->commit_seq + 1 - new->count, seq;
	unsigned int id = 0;

	cpu_buffer->reader_page = move_subbuf(cpu_buffer, cpu_buffer->reader_page, &new->subbufs[id++]);
	for (seq = cpu_buffer->commit_seq; seq >= first; seq--, id++) {
		u64 word = *rb_slot(old, seq);

		if (!rb_slot_holds(word, seq))
			break;
		move_subbuf(cpu_buffer, rb_slot_subbuf(old, word), &new->subbufs[id]);
		*rb_slot(new, seq) = rb_slot_word(seq, id);
	}
	cpu_buffer->oldest = seq + 1;

	for (seq = first; seq < cpu_buffer->oldest; seq++, id++) {
		for (; !new->subbufs[id].page; unused++)
			swap(new->subbufs[id].page, unused->page);
		*rb_slot(new, seq) = rb_slot_word(seq, id) | RB_SLOT_TAKEN;
	}
	swap(cpu_buffer->store, cpu_buffer->staged);
}

/* The caller must call rb_cpu_reset() and, if @pages is false, first supply the pages. */
struct rb_cpu_buffer *rb_cpu_alloc(struct rb_cpu_state *state, int cpu, unsigned long count, bool pages)
{
	struct rb_cpu_buffer *cpu_buffer = kzalloc_node(sizeof(*cpu_buffer), GFP_KERNEL,
							cpu_to_node(cpu));

	if (!cpu_buffer ||
	    rb_store_alloc(&cpu_buffer->store, cpu, count, state->rb->order, pages ? 0 : count + 1)) {
		kfree(cpu_buffer);
		return NULL;
	}
	cpu_buffer->state = state;
	cpu_buffer->cpu = cpu;
	cpu_buffer->wake_at = RB_WAKE_NEVER;
	return cpu_buffer;
}

void rb_cpu_destroy(struct rb_cpu_buffer *cpu_buffer)
{
	if (!cpu_buffer)
		return;
	for (unsigned int id = 0; cpu_buffer->persistent && id <= cpu_buffer->store.count; id++)
		cpu_buffer->store.subbufs[id].page = NULL;
	rb_store_free(&cpu_buffer->store);
	kfree(cpu_buffer);
}
