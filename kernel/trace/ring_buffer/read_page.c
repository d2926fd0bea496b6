// SPDX-License-Identifier: GPL-2.0
/* Consuming a sub-buffer at a time, for readers that parse the binary format themselves. */
#include <linux/cacheflush.h>
#include <linux/string.h>
#include <uapi/linux/trace_mmap.h>

#include "cpu_buffer.h"

/* Gives @raw a page of the current sub-buffer size, unless it already has one. */
int rb_read_page_alloc(struct ring_buffer *rb, int cpu, struct rb_read_page *raw)
{
	unsigned int order = rb_order(rb);
	struct rb_page *page;

	if (raw->page && raw->order == order)
		return 0;
	page = rb_page_alloc(cpu, order);
	if (!page)
		return -ENOMEM;
	rb_read_page_free(raw);
	*raw = (struct rb_read_page){ page, order };
	return 0;
}

void rb_read_page_free(struct rb_read_page *raw)
{
	rb_page_free(raw->page, raw->order);
	raw->page = NULL;
}

/* Stores @lost in a page that no writer can touch. Returns how many data bytes are in use. */
static unsigned int store_lost_count(struct rb_page *page, unsigned int capacity, unsigned long lost)
{
	unsigned long commit = page->commit & RB_COMMIT_LENGTH;
	unsigned int used = commit;

	if (lost)
		commit |= RB_COMMIT_LOST;
	if (lost && used + sizeof(lost) <= capacity) {
		memcpy(page->data + used, &lost, sizeof(lost));
		used += sizeof(lost);
		commit |= RB_COMMIT_COUNTED;
	}
	WRITE_ONCE(page->commit, commit);
	return used;
}

/* Exchanges the memory of the reader page, which is closed and unread, with that of @raw. */
static void exchange_page(struct rb_cpu_buffer *cpu_buffer, struct rb_read_page *raw)
{
	struct rb_subbuf *reader = cpu_buffer->reader_page;

	swap(reader->page, raw->page);
	reader->page->ts = raw->page->ts;
	reader->page->commit = 0;
	cpu_buffer->read += reader->records;
	cpu_buffer->cursor = (struct rb_cursor){ .number = reader->first + reader->records };
}

/* Copies the whole records before @end that fit in @room, and returns how many bytes. */
static unsigned int copy_records(struct rb_cpu_buffer *cpu_buffer, unsigned int end, struct rb_page *to,
				 unsigned int room)
{
	struct rb_cursor from = cpu_buffer->cursor, at = from;
	struct rb_page *page = cpu_buffer->reader_page->page;
	struct rb_record record;

	while (rb_seek(page, end, &at, &record)) {
		rb_step(page, &at, &record);
		if (at.offset - from.offset > room)
			break;
		cpu_buffer->cursor = at;
	}
	cpu_buffer->read += cpu_buffer->cursor.number - from.number;
	to->ts = from.ts;
	to->commit = cpu_buffer->cursor.offset - from.offset;
	memcpy(to->data, page->data + from.offset, to->commit);
	return to->commit;
}

/*
 * The count of lost records is stored after the data, so the last record of a full page is
 * left for the next read. The count is omitted only if the first record needs its space.
 * Returns @room, reduced accordingly.
 */
static unsigned int leave_room_for_loss(struct rb_cpu_buffer *cpu_buffer, const struct rb_record *first,
					unsigned int capacity, unsigned int room)
{
	struct rb_cursor after = cpu_buffer->cursor;

	rb_step(cpu_buffer->reader_page->page, &after, first);
	return min(room, max_t(unsigned int, capacity - sizeof(long),
			       after.offset - cpu_buffer->cursor.offset));
}

static int consume_page(struct ring_buffer *rb, int cpu, struct rb_read_page *raw, unsigned int room,
			bool only_closed, unsigned long *lost)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);
	struct rb_record record;
	unsigned int end;
	bool closed;

	if (!cpu_buffer || !rb_find_unread(cpu_buffer, &record))
		return -EAGAIN;
	closed = rb_commit_seq(cpu_buffer) != cpu_buffer->reader_page->seq;
	if (only_closed && !closed)
		return -EAGAIN;
	end = rb_committed(cpu_buffer->reader_page->page);
	if (cpu_buffer->lost)
		room = leave_room_for_loss(cpu_buffer, &record, rb_capacity(raw->order), room);

	if (closed && !cpu_buffer->cursor.offset && end <= room &&
	    raw->order == cpu_buffer->store.order && !cpu_buffer->meta && !cpu_buffer->persistent)
		exchange_page(cpu_buffer, raw);
	else if (!copy_records(cpu_buffer, end, raw->page, room))
		return -EMSGSIZE;
	*lost = cpu_buffer->lost;
	cpu_buffer->lost = 0;
	return 0;
}

/**
 * rb_read_page_fill - consume up to a sub-buffer of records
 * @rb: the ring buffer
 * @cpu: one CPU
 * @raw: from rb_read_page_alloc(). Its page is filled, or exchanged for a full one.
 * @room: the maximum size of the page's header and records
 * @closed: do not read from the commit page, which is still being written
 *
 * Context: Any, as for rb_peek().
 * Return: 0; -EAGAIN if there is nothing to read; -EMSGSIZE if the next record exceeds @room.
 */
int rb_read_page_fill(struct ring_buffer *rb, int cpu, struct rb_read_page *raw,
		      size_t room, bool closed)
{
	unsigned int capacity = rb_capacity(raw->order), used;
	unsigned long lost;
	int err;

	room -= min(room, sizeof(struct rb_page));
	err = consume_page(rb, cpu, raw, min_t(size_t, room, capacity), closed, &lost);
	if (err)
		return err;
	used = store_lost_count(raw->page, capacity, lost);
	memset(raw->page->data + used, 0, capacity - used);
	return 0;
}

/* Updates the meta page, if the buffer is mapped. */
void rb_update_meta(struct rb_cpu_buffer *cpu_buffer, unsigned long lost)
{
	struct trace_buffer_meta *meta = cpu_buffer->meta;
	struct rb_stats stats;

	if (!meta)
		return;
	rb_cpu_stats(cpu_buffer, &stats);
	meta->reader.lost_events = lost;
	meta->reader.id = rb_mapped_id(cpu_buffer, cpu_buffer->reader_page - cpu_buffer->store.subbufs);
	meta->reader.read = cpu_buffer->cursor.offset;
	meta->entries = stats.entries + stats.overrun + stats.read;
	meta->overrun = stats.overrun;
	meta->read = stats.read;
	flush_dcache_folio(virt_to_folio(cpu_buffer->reader_page->page));
	flush_dcache_folio(virt_to_folio(meta));
}

/*
 * Consumes records on behalf of a mapping: the rest of the reader page or, if that is fully
 * read, all of the next sub-buffer. It never goes further, because user space takes an
 * unchanged reader id to mean the same data.
 */
int rb_mmap_advance(struct ring_buffer *rb, int cpu)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);
	struct rb_page *page;
	bool closed;

	if (!cpu_buffer || !cpu_buffer->meta)
		return -ENODEV;
	closed = rb_commit_seq(cpu_buffer) != cpu_buffer->reader_page->seq;
	if (closed && cpu_buffer->cursor.offset == rb_committed(cpu_buffer->reader_page->page)) {
		rb_swap_reader_page(cpu_buffer);
		closed = rb_commit_seq(cpu_buffer) != cpu_buffer->reader_page->seq;
	}
	page = cpu_buffer->reader_page->page;
	cpu_buffer->read += rb_skip(page, rb_committed(page), &cpu_buffer->cursor);

	/* Writers own the commit page's commit word, so its loss is only in the meta page. */
	if (closed && cpu_buffer->lost)
		store_lost_count(page, rb_capacity(cpu_buffer->store.order), cpu_buffer->lost);
	rb_update_meta(cpu_buffer, cpu_buffer->lost);
	cpu_buffer->lost = 0;
	return 0;
}
