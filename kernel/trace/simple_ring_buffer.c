// SPDX-License-Identifier: GPL-2.0
/*
 * A ring buffer for a remote to write to. arm64's hypervisor includes this file by its name, so
 * it calls nothing in the kernel. Writes to one CPU's buffer do not nest: an inner one is refused.
 *
 * One page belongs to the reader, and each of the others is in a slot. The pages are written in
 * turn, and get rising sequence numbers. The page with number N is in slot N % slots, whose word
 * holds N and the page's id. The word's number is 0 if the page has nothing to read. The writer
 * and the reader each claim a page by changing that word, and neither waits for the other. The
 * reader may take the page that is being written, and the writer then goes on in it.
 */
#include <linux/export.h>
#include <linux/simple_ring_buffer.h>

#include "ring_buffer/format.h"

#define SLOT_ID_BITS	24
#define SLOT_ID		(BIT(SLOT_ID_BITS) - 1)
#define PAGE_ROOM	(PAGE_SIZE - sizeof(struct rb_page))

static u64 *slot_of(struct simple_rb_per_cpu *rb, u64 seq)
{
	return &rb->pages[seq % rb->slots].slot;
}

static void start_page(struct simple_rb_per_cpu *rb, u64 ts)
{
	u64 seq = rb->tail_seq + 1, *slot = slot_of(rb, seq), word = READ_ONCE(*slot);
	struct simple_buffer_page *page;

	/* Fully ordered, and pairs with the one in take_oldest(): the reader has left the page. */
	while (!try_cmpxchg(slot, &word, word & SLOT_ID))
		;
	page = &rb->pages[word & SLOT_ID];
	if (word >> SLOT_ID_BITS) {
		WRITE_ONCE(rb->meta->overrun, rb->meta->overrun + page->records);
		WRITE_ONCE(rb->meta->pages_lost, rb->meta->pages_lost + 1);
	}
	WRITE_ONCE(rb->meta->pages_touched, seq);
	page->first = rb->tail->first + rb->tail->records;
	page->records = 0;
	page->page->ts = ts;
	page->page->commit = 0;
	rb->tail = page;
	rb->length = 0;
	rb->ts = ts;
	/* Pairs with try_cmpxchg() in take_oldest(): the page is emptied before it can be taken. */
	smp_store_release(slot, seq << SLOT_ID_BITS | (word & SLOT_ID));
	/* Pairs with the acquire in take_oldest(): the page before this one is complete. */
	smp_store_release(&rb->tail_seq, seq);
}

/**
 * simple_ring_buffer_reserve - reserve space for a record
 * @rb: the buffer of this CPU
 * @size: the record's size, which starts with a struct remote_event_hdr
 * @ts: its time in nanoseconds
 *
 * A full buffer overwrites its oldest page.
 *
 * Context: Nothing may preempt the caller until it has called simple_ring_buffer_commit().
 * Return: The record, or NULL if tracing is off or the record is larger than a page.
 */
void *simple_ring_buffer_reserve(struct simple_rb_per_cpu *rb, unsigned long size, u64 ts)
{
	unsigned long padded = rb_padded_size(size), length = rb_header_length(padded) + padded;
	u64 delta;
	void *to;

	if (size > PAGE_ROOM || length > PAGE_ROOM)
		return NULL;
	/* Pairs with the change in set_status(): the buffer is set up before it is ready. */
	if (cmpxchg_acquire(&rb->status, SIMPLE_RB_READY, SIMPLE_RB_WRITING) != SIMPLE_RB_READY)
		return NULL;
	if (rb->length + RB_TIME_LENGTH + length > PAGE_ROOM || ts - rb->ts > RB_TIME_MAX)
		start_page(rb, ts);
	delta = ts - rb->ts;
	if (delta > RB_DELTA_MAX) {
		rb_write_time((u32 *)(rb->tail->page->data + rb->length), RB_TYPE_EXTEND, delta);
		rb->length += RB_TIME_LENGTH;
		delta = 0;
	}
	to = rb_write_header((u32 *)(rb->tail->page->data + rb->length), padded, delta);
	rb->length += length;
	rb->ts = ts;
	return to;
}
EXPORT_SYMBOL_GPL(simple_ring_buffer_reserve);

/**
 * simple_ring_buffer_commit - let the kernel read the reserved record
 * @rb: as given to a successful simple_ring_buffer_reserve()
 */
void simple_ring_buffer_commit(struct simple_rb_per_cpu *rb)
{
	rb->tail->records++;
	/* Pairs with the acquire of ->commit in remote/queue.c: the record is filled in. */
	smp_store_release(&rb->tail->page->commit, rb->length);
	/* Pairs with the acquire of ->entries there: a record that is counted is committed. */
	smp_store_release(&rb->meta->entries, rb->tail->first + rb->tail->records);
	/* Pairs with the change in set_status(): the write is over. */
	smp_store_release(&rb->status, SIMPLE_RB_READY);
}
EXPORT_SYMBOL_GPL(simple_ring_buffer_commit);

/* Waits for a write in progress. Returns the old status. */
static u32 set_status(struct simple_rb_per_cpu *rb, u32 status)
{
	for (;;) {
		u32 old = READ_ONCE(rb->status);

		/* Fully ordered, and pairs with the writer's two changes of the status. */
		if (old != SIMPLE_RB_WRITING && try_cmpxchg(&rb->status, &old, status))
			return old;
		cpu_relax();
	}
}

/**
 * simple_ring_buffer_enable_tracing - allow or forbid writes
 * @rb: the buffer of any CPU
 * @on: whether to allow them
 *
 * The caller serialises this with all other functions but those that write a record.
 *
 * Return: 0, or -ENODEV if the buffer is not loaded.
 */
int simple_ring_buffer_enable_tracing(struct simple_rb_per_cpu *rb, bool on)
{
	if (!rb->meta)
		return -ENODEV;
	set_status(rb, on ? SIMPLE_RB_READY : SIMPLE_RB_UNAVAILABLE);
	return 0;
}
EXPORT_SYMBOL_GPL(simple_ring_buffer_enable_tracing);

/* Puts the reader page in the slot of the oldest page, and makes that the reader page. */
static bool take_oldest(struct simple_rb_per_cpu *rb, u64 *next)
{
	const struct simple_buffer_page *old = &rb->pages[rb->reader_id];
	u64 seq = rb->reader_seq, tail, word;

	do {
		/* Pairs with the release in start_page(). */
		tail = smp_load_acquire(&rb->tail_seq);
		if (seq == tail)
			return false;
		*next = old->first + old->records;
		seq = tail - seq > rb->slots ? tail - rb->slots + 1 : seq + 1;
		word = seq << SLOT_ID_BITS | (READ_ONCE(*slot_of(rb, seq)) & SLOT_ID);
		/* Fully ordered, and pairs with both changes of the slot in start_page(). */
	} while (!try_cmpxchg(slot_of(rb, seq), &word, rb->reader_id));
	rb->reader_seq = seq;
	rb->reader_id = word & SLOT_ID;
	return true;
}

/**
 * simple_ring_buffer_swap_reader_page - give the kernel the oldest page
 * @rb: the buffer of any CPU, whose reader page the kernel has finished
 *
 * Return: 0, -EBUSY if there is no newer page, or -ENODEV if the buffer is not loaded.
 */
int simple_ring_buffer_swap_reader_page(struct simple_rb_per_cpu *rb)
{
	u64 next;

	if (!rb->meta)
		return -ENODEV;
	if (!take_oldest(rb, &next))
		return -EBUSY;
	rb->meta->reader.id = rb->reader_id;
	rb->meta->reader.lost_events = rb->pages[rb->reader_id].first - next;
	return 0;
}
EXPORT_SYMBOL_GPL(simple_ring_buffer_swap_reader_page);

/**
 * simple_ring_buffer_reset - empty a buffer
 * @rb: the buffer of any CPU
 *
 * Return: 0, or -ENODEV if the buffer is not loaded.
 */
int simple_ring_buffer_reset(struct simple_rb_per_cpu *rb)
{
	u32 status;

	if (!rb->meta)
		return -ENODEV;
	status = set_status(rb, SIMPLE_RB_UNAVAILABLE);
	for (u32 id = 0; id <= rb->slots; id++) {
		rb->pages[id] = (struct simple_buffer_page){ rb->pages[id].page, .slot = id + 1 };
		rb->pages[id].page->commit = 0;
	}
	*rb->meta = (struct trace_buffer_meta){
		PAGE_SIZE, sizeof(*rb->meta), .subbuf_size = PAGE_SIZE, .nr_subbufs = rb->slots + 1,
	};
	/* The writer starts at the end of the reader page, so its first record takes a slot. */
	rb->tail = rb->pages;
	rb->tail_seq = 0;
	rb->length = PAGE_ROOM;
	rb->reader_id = 0;
	rb->reader_seq = 0;
	set_status(rb, status);
	return 0;
}
EXPORT_SYMBOL_GPL(simple_ring_buffer_reset);

static void unmap_pages(struct simple_buffer_page *pages, u32 count, void (*unmap)(void *page))
{
	while (unmap && count--)
		unmap(pages[count].page);
}

/* @map returns the remote's address for a page of the kernel, or NULL. @unmap undoes that. */
int simple_ring_buffer_init_mm(struct simple_rb_per_cpu *rb, struct simple_buffer_page *pages,
			       const struct ring_buffer_desc *desc,
			       void *(*map)(unsigned long address), void (*unmap)(void *page))
{
	u32 count = desc->nr_page_va, id;

	if (count < 3 || count > SLOT_ID)
		return -EINVAL;
	for (id = 0; id < count; id++) {
		pages[id].page = map(desc->page_va[id]);
		if (!pages[id].page)
			break;
	}
	*rb = (struct simple_rb_per_cpu){
		.slots = count - 1, .pages = pages, .meta = id == count ? map(desc->meta_va) : NULL,
	};
	if (rb->meta)
		return simple_ring_buffer_reset(rb);
	unmap_pages(pages, id, unmap);
	return -EINVAL;
}

void simple_ring_buffer_unload_mm(struct simple_rb_per_cpu *rb, void (*unmap)(void *page))
{
	if (simple_ring_buffer_enable_tracing(rb, false))
		return;
	unmap_pages(rb->pages, rb->slots + 1, unmap);
	if (unmap)
		unmap(rb->meta);
	rb->meta = NULL;
}

static void *same_address(unsigned long address)
{
	return (void *)address;
}

/**
 * simple_ring_buffer_init - load a buffer, with tracing off
 * @rb: where to keep its state
 * @pages: room for as many elements as @desc has pages
 * @desc: the pages, from trace_remote_alloc_buffer()
 *
 * Return: 0, or -EINVAL if there are fewer than 3 pages or 2^24 or more.
 */
int simple_ring_buffer_init(struct simple_rb_per_cpu *rb, struct simple_buffer_page *pages,
			    const struct ring_buffer_desc *desc)
{
	return simple_ring_buffer_init_mm(rb, pages, desc, same_address, NULL);
}
EXPORT_SYMBOL_GPL(simple_ring_buffer_init);

/**
 * simple_ring_buffer_unload - stop using a buffer's pages
 * @rb: the buffer, which need not be loaded
 */
void simple_ring_buffer_unload(struct simple_rb_per_cpu *rb)
{
	simple_ring_buffer_unload_mm(rb, NULL);
}
EXPORT_SYMBOL_GPL(simple_ring_buffer_unload);
