// SPDX-License-Identifier: GPL-2.0
/* Consuming by the sub-buffer, for readers that parse the pages themselves. */
#include <linux/cacheflush.h>
#include <linux/string.h>
#include <uapi/linux/trace_mmap.h>

#include "cpu_buffer.h"

/* Gives @raw a page of the ring's order, unless it has one. */
int ring_raw_prepare(struct ring *ring, int cpu, struct ring_raw *raw)
{
	unsigned int order = ring_order(ring);
	struct ring_page *page;

	if (raw->page && raw->order == order)
		return 0;
	page = ring_page_alloc(cpu, order);
	if (!page)
		return -ENOMEM;
	ring_raw_release(raw);
	*raw = (struct ring_raw){ page, order };
	return 0;
}

void ring_raw_release(struct ring_raw *raw)
{
	ring_page_free(raw->page, raw->order);
	raw->page = NULL;
}

/* Notes a loss in a page that no writer touches. Returns how much of the data is in use. */
static unsigned int note_loss(struct ring_page *page, unsigned int capacity, unsigned long lost)
{
	unsigned long commit = page->commit & RING_COMMIT_LENGTH;
	unsigned int used = commit;

	if (lost)
		commit |= RING_COMMIT_LOST;
	if (lost && used + sizeof(lost) <= capacity) {
		memcpy(page->data + used, &lost, sizeof(lost));
		used += sizeof(lost);
		commit |= RING_COMMIT_COUNTED;
	}
	WRITE_ONCE(page->commit, commit);
	return used;
}

/* The held sub-buffer is closed and unread: its page changes owners. */
static void hand_over(struct ring_lane *lane, struct ring_raw *raw)
{
	struct ring_sub *held = lane->held;

	swap(held->page, raw->page);
	held->page->stamp = raw->page->stamp;
	held->page->commit = 0;
	lane->read += held->records;
	lane->cursor = (struct ring_cursor){ .number = held->first + held->records };
}

/* Copies the whole records before @end that fit in @room, and returns how many bytes. */
static unsigned int copy_out(struct ring_lane *lane, unsigned int end, struct ring_page *to,
			     unsigned int room)
{
	struct ring_cursor from = lane->cursor, at = from;
	struct ring_page *page = lane->held->page;
	struct ring_record record;

	while (ring_seek(page, end, &at, &record)) {
		ring_step(page, &at, &record);
		if (at.offset - from.offset > room)
			break;
		lane->cursor = at;
	}
	lane->read += lane->cursor.number - from.number;
	to->stamp = from.stamp;
	to->commit = lane->cursor.offset - from.offset;
	memcpy(to->data, page->data + from.offset, to->commit);
	return to->commit;
}

/*
 * The count of a loss goes behind the records, so in a full page the last of them
 * waits for the next. Only a record that needs all of @room displaces the count.
 */
static unsigned int leave_room_for_loss(struct ring_lane *lane, const struct ring_record *first,
					unsigned int capacity, unsigned int room)
{
	struct ring_cursor after = lane->cursor;

	ring_step(lane->held->page, &after, first);
	return min(room, max_t(unsigned int, capacity - sizeof(long),
			       after.offset - lane->cursor.offset));
}

static int read_locked(struct ring *ring, int cpu, struct ring_raw *raw, unsigned int room,
		       bool only_closed, unsigned long *lost)
{
	CLASS(ring_locked_lane, lane)(ring, cpu);
	struct ring_record record;
	unsigned int end;
	bool closed;

	if (!lane || !ring_find_unread(lane, &record))
		return -EAGAIN;
	closed = ring_shown(lane) != lane->held->seq;
	if (only_closed && !closed)
		return -EAGAIN;
	end = ring_published(lane->held->page);
	if (lane->lost)
		room = leave_room_for_loss(lane, &record, ring_capacity(raw->order), room);

	if (closed && !lane->cursor.offset && end <= room && raw->order == lane->store.order &&
	    !lane->meta && !lane->vault)
		hand_over(lane, raw);
	else if (!copy_out(lane, end, raw->page, room))
		return -EMSGSIZE;
	*lost = lane->lost;
	lane->lost = 0;
	return 0;
}

/**
 * ring_raw_read - consume up to a sub-buffer of records
 * @ring: the ring
 * @cpu: one CPU
 * @raw: from ring_raw_prepare(). Its page is filled, or exchanged for a full one.
 * @room: the most that the page's header and records may take
 * @closed: leave the sub-buffer that is still being written
 *
 * Context: Any, as for ring_peek().
 * Return: 0; -EAGAIN if there is nothing; -EMSGSIZE if the next record exceeds @room.
 */
int ring_raw_read(struct ring *ring, int cpu, struct ring_raw *raw, size_t room, bool closed)
{
	unsigned int capacity = ring_capacity(raw->order), used;
	unsigned long lost;
	int err;

	room -= min(room, sizeof(struct ring_page));
	err = read_locked(ring, cpu, raw, min_t(size_t, room, capacity), closed, &lost);
	if (err)
		return err;
	used = note_loss(raw->page, capacity, lost);
	memset(raw->page->data + used, 0, capacity - used);
	return 0;
}

void ring_update_meta(struct ring_lane *lane, unsigned long lost)
{
	struct trace_buffer_meta *meta = lane->meta;
	struct ring_stats stats;

	if (!meta)
		return;
	ring_lane_stats(lane, &stats);
	meta->reader.lost_events = lost;
	meta->reader.id = ring_mapped_id(lane, lane->held - lane->store.subs);
	meta->reader.read = lane->cursor.offset;
	meta->entries = stats.entries + stats.overrun + stats.read;
	meta->overrun = stats.overrun;
	meta->read = stats.read;
	flush_dcache_folio(virt_to_folio(lane->held->page));
	flush_dcache_folio(virt_to_folio(meta));
}

/*
 * Consumes on behalf of a mapping: the rest of the held sub-buffer, or else all
 * of the next. It never goes further, since the reader takes an unchanged id
 * to mean the same data.
 */
int ring_map_advance(struct ring *ring, int cpu)
{
	CLASS(ring_locked_lane, lane)(ring, cpu);
	struct ring_page *page;
	bool closed;

	if (!lane || !lane->meta)
		return -ENODEV;
	closed = ring_shown(lane) != lane->held->seq;
	if (closed && lane->cursor.offset == ring_published(lane->held->page)) {
		ring_take_oldest(lane);
		closed = ring_shown(lane) != lane->held->seq;
	}
	page = lane->held->page;
	lane->read += ring_skip(page, ring_published(page), &lane->cursor);

	/* An open page's commit word is the writer's, so there only the meta page tells. */
	if (closed && lane->lost)
		note_loss(page, ring_capacity(lane->store.order), lane->lost);
	ring_update_meta(lane, lane->lost);
	lane->lost = 0;
	return 0;
}
