// SPDX-License-Identifier: GPL-2.0
/*
 * The ring_buffer_*() functions for modules: reading and statistics. Those that allocate
 * may sleep; the rest work in any context. A returned record stays valid until the next
 * call that reads or changes its per-CPU buffer, so the module must serialize those calls.
 */
#include <linux/export.h>
#include <linux/slab.h>

#include "api.h"

struct buffer_data_read_page {
	struct rb_read_page raw;
};

struct ring_buffer_iter {
	struct rb_iter *inner;
	struct rb_record record;
	bool fetched;		/* @record is the next one; no data means the end */
};

static struct ring_buffer_event *record_to_event(const struct rb_record *record, u64 *ts,
						 unsigned long *lost)
{
	if (ts)
		*ts = record->ts;
	if (lost)
		*lost = record->lost;
	return data_to_event(record->data, record->size);
}

/**
 * ring_buffer_peek - get a CPU's oldest unread record without consuming it
 * @buf: the ring buffer
 * @cpu: the CPU
 * @ts: if not NULL, receives the record's timestamp
 * @lost: if not NULL, receives the number of records lost just before this one
 *
 * Context: Any.
 * Return: The record, or NULL if there is none. It is valid until the next call that reads
 * or changes the buffer of @cpu; the caller serializes those.
 */
struct ring_buffer_event *ring_buffer_peek(struct trace_buffer *buf, int cpu, u64 *ts,
					   unsigned long *lost)
{
	struct rb_record record;

	if (!rb_has_cpu(buf->rb, cpu) || !rb_peek(buf->rb, cpu, &record))
		return NULL;
	return record_to_event(&record, ts, lost);
}
EXPORT_SYMBOL_GPL(ring_buffer_peek);

/**
 * ring_buffer_consume - get and consume a CPU's oldest unread record
 * @buf: the ring buffer
 * @cpu: the CPU
 * @ts: if not NULL, receives the record's timestamp
 * @lost: if not NULL, receives the number of records lost just before this one
 *
 * Context: Any.
 * Return: The record, or NULL if there is none. It is valid until the next call that reads
 * or changes the buffer of @cpu; the caller serializes those.
 */
struct ring_buffer_event *ring_buffer_consume(struct trace_buffer *buf, int cpu, u64 *ts,
					      unsigned long *lost)
{
	struct rb_record record;

	if (!rb_has_cpu(buf->rb, cpu) || !rb_consume(buf->rb, cpu, &record))
		return NULL;
	return record_to_event(&record, ts, lost);
}
EXPORT_SYMBOL_GPL(ring_buffer_consume);

/**
 * ring_buffer_alloc_read_page - allocate a page for ring_buffer_read_page()
 * @buf: the ring buffer
 * @cpu: the CPU that will be read
 * @page: points to NULL, or to an earlier page to fit to the current sub-buffer size
 *
 * Context: May sleep.
 * Return: 0; -ENODEV if @cpu has no buffer; -ENOMEM. On failure, @page is unchanged.
 */
int ring_buffer_alloc_read_page(struct trace_buffer *buf, int cpu,
				struct buffer_data_read_page **page)
{
	struct buffer_data_read_page *new;
	int err;

	if (!rb_has_cpu(buf->rb, cpu))
		return -ENODEV;
	new = *page ?: kzalloc(sizeof(*new), GFP_KERNEL);
	if (!new)
		return -ENOMEM;
	err = rb_read_page_alloc(buf->rb, cpu, &new->raw);
	if (!err)
		*page = new;
	else if (!*page)
		kfree(new);
	return err;
}
EXPORT_SYMBOL_GPL(ring_buffer_alloc_read_page);

/**
 * ring_buffer_read_page - consume up to a sub-buffer of a CPU's records
 * @buf: the ring buffer
 * @page: from ring_buffer_alloc_read_page()
 * @room: the maximum size of the sub-buffer header and the records, in bytes
 * @cpu: the CPU
 * @full: if nonzero, do not read from the sub-buffer that is still being written
 *
 * The memory of @page may be exchanged with a sub-buffer, so call
 * ring_buffer_read_page_data() again afterwards.
 *
 * Context: Any.
 * Return: 0, which is the offset of the first record in the page's data, or -1 if nothing
 * was read.
 */
int ring_buffer_read_page(struct trace_buffer *buf, struct buffer_data_read_page *page,
			  size_t room, int cpu, int full)
{
	if (!page || !rb_has_cpu(buf->rb, cpu))
		return -1;
	return rb_read_page_fill(buf->rb, cpu, &page->raw, room, full) ? -1 : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_page);

/**
 * ring_buffer_read_page_data - get the contents of a read page
 * @page: from ring_buffer_alloc_read_page()
 *
 * Return: A sub-buffer, in the format that events/header_page describes.
 */
void *ring_buffer_read_page_data(struct buffer_data_read_page *page)
{
	return page->raw.page;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_page_data);

/**
 * ring_buffer_read_page_size - get the size of a read page
 * @page: from ring_buffer_alloc_read_page(), or NULL
 *
 * Return: The size in bytes, including the header; 0 for NULL.
 */
unsigned int ring_buffer_read_page_size(struct buffer_data_read_page *page)
{
	return page ? PAGE_SIZE << page->raw.order : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_page_size);

/**
 * ring_buffer_free_read_page - free a read page
 * @buf: ignored
 * @cpu: ignored
 * @page: from ring_buffer_alloc_read_page(), or NULL
 */
void ring_buffer_free_read_page(struct trace_buffer *buf, int cpu,
				struct buffer_data_read_page *page)
{
	if (page)
		rb_read_page_free(&page->raw);
	kfree(page);
}
EXPORT_SYMBOL_GPL(ring_buffer_free_read_page);

/**
 * ring_buffer_read_start - start reading a CPU's records without consuming them
 * @buf: the ring buffer
 * @cpu: the CPU
 * @gfp: the allocation flags
 *
 * The iterator covers the records that are unread now. Recording continues.
 *
 * Context: May sleep if @gfp allows it.
 * Return: An iterator for ring_buffer_read_finish() to free, or NULL if @cpu has no buffer
 * or there is no memory.
 */
struct ring_buffer_iter *ring_buffer_read_start(struct trace_buffer *buf, int cpu, gfp_t gfp)
{
	struct ring_buffer_iter *iter;

	if (!rb_has_cpu(buf->rb, cpu))
		return NULL;
	iter = kzalloc(sizeof(*iter), gfp);
	if (!iter)
		return NULL;
	iter->inner = rb_iter_open_gfp(buf->rb, cpu, gfp);
	if (!iter->inner) {
		kfree(iter);
		return NULL;
	}
	return iter;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_start);

static bool iter_fetch(struct ring_buffer_iter *iter)
{
	if (!iter->fetched && !rb_iter_next(iter->inner, &iter->record))
		iter->record.data = NULL;
	iter->fetched = true;
	return iter->record.data;
}

/**
 * ring_buffer_iter_peek - get the record at an iterator's position
 * @iter: the iterator
 * @ts: if not NULL, receives the record's timestamp
 *
 * Context: Any.
 * Return: A copy of the record, valid until the iterator moves, or NULL at the end.
 */
struct ring_buffer_event *ring_buffer_iter_peek(struct ring_buffer_iter *iter, u64 *ts)
{
	return iter_fetch(iter) ? record_to_event(&iter->record, ts, NULL) : NULL;
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_peek);

/**
 * ring_buffer_iter_advance - move an iterator to the next record, unless it is at the end
 * @iter: the iterator
 *
 * Context: Any.
 */
void ring_buffer_iter_advance(struct ring_buffer_iter *iter)
{
	iter->fetched = !iter_fetch(iter);
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_advance);

/**
 * ring_buffer_iter_empty - test whether an iterator is at the end
 * @iter: the iterator
 *
 * Context: Any.
 * Return: 1 at the end, otherwise 0.
 */
int ring_buffer_iter_empty(struct ring_buffer_iter *iter)
{
	return !iter_fetch(iter);
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_empty);

/**
 * ring_buffer_iter_dropped - test whether an iterator has missed records
 * @iter: the iterator
 *
 * Context: Any.
 * Return: Whether records were lost just before the iterator's position.
 */
bool ring_buffer_iter_dropped(struct ring_buffer_iter *iter)
{
	iter_fetch(iter);
	return iter->record.lost;
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_dropped);

/**
 * ring_buffer_iter_reset - restart an iterator on the records that are unread now
 * @iter: the iterator, or NULL
 *
 * Context: Any.
 */
void ring_buffer_iter_reset(struct ring_buffer_iter *iter)
{
	if (!iter)
		return;
	rb_iter_restart(iter->inner);
	iter->fetched = false;
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_reset);

/**
 * ring_buffer_read_finish - free an iterator
 * @iter: from ring_buffer_read_start()
 */
void ring_buffer_read_finish(struct ring_buffer_iter *iter)
{
	rb_iter_close(iter->inner);
	kfree(iter);
}
EXPORT_SYMBOL_GPL(ring_buffer_read_finish);

/**
 * ring_buffer_empty - test whether all per-CPU buffers are empty
 * @buf: the ring buffer
 *
 * Return: true if no CPU has an unread record.
 */
bool ring_buffer_empty(struct trace_buffer *buf)
{
	return rb_empty(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_empty);

/**
 * ring_buffer_empty_cpu - test whether one per-CPU buffer is empty
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Return: true if @cpu has no unread record, or no buffer.
 */
bool ring_buffer_empty_cpu(struct trace_buffer *buf, int cpu)
{
	return !rb_has_cpu(buf->rb, cpu) || rb_empty(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_empty_cpu);

static struct rb_stats get_cpu_stats(struct trace_buffer *buf, int cpu)
{
	struct rb_stats stats = { };

	if (rb_has_cpu(buf->rb, cpu))
		rb_get_stats(buf->rb, cpu, &stats);
	return stats;
}

/**
 * ring_buffer_entries_cpu - count a CPU's unread records
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Return: The count, or 0 if @cpu has no buffer.
 */
unsigned long ring_buffer_entries_cpu(struct trace_buffer *buf, int cpu)
{
	return get_cpu_stats(buf, cpu).entries;
}
EXPORT_SYMBOL_GPL(ring_buffer_entries_cpu);

/**
 * ring_buffer_overrun_cpu - count a CPU's records that were overwritten unread
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Return: The count since the last reset, or 0 if @cpu has no buffer.
 */
unsigned long ring_buffer_overrun_cpu(struct trace_buffer *buf, int cpu)
{
	return get_cpu_stats(buf, cpu).overrun;
}
EXPORT_SYMBOL_GPL(ring_buffer_overrun_cpu);

/**
 * ring_buffer_commit_overrun_cpu - count a CPU's commit overruns
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * A commit overrun is a record that was rejected because nested writers had filled the
 * buffer while the outermost writer had not committed.
 *
 * Return: The count since the last reset, or 0 if @cpu has no buffer.
 */
unsigned long ring_buffer_commit_overrun_cpu(struct trace_buffer *buf, int cpu)
{
	return get_cpu_stats(buf, cpu).commit_overrun;
}
EXPORT_SYMBOL_GPL(ring_buffer_commit_overrun_cpu);

/**
 * ring_buffer_bytes_cpu - count a CPU's unread bytes
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Return: The bytes, including record headers, or 0 if @cpu has no buffer.
 */
unsigned long ring_buffer_bytes_cpu(struct trace_buffer *buf, int cpu)
{
	return get_cpu_stats(buf, cpu).bytes;
}
EXPORT_SYMBOL_GPL(ring_buffer_bytes_cpu);

/**
 * ring_buffer_oldest_event_ts - get the timestamp of a CPU's oldest unread record
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Return: The timestamp; that of the reader page if nothing is unread; 0 if @cpu has no
 * buffer.
 */
u64 ring_buffer_oldest_event_ts(struct trace_buffer *buf, int cpu)
{
	return get_cpu_stats(buf, cpu).oldest_ts;
}
EXPORT_SYMBOL_GPL(ring_buffer_oldest_event_ts);

/**
 * ring_buffer_dropped_events_cpu - count a CPU's dropped records
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * These were rejected with recording on, for any reason but a commit overrun: for example,
 * the buffer was full with overwrite off, or the record was too big.
 *
 * Return: The count since the last reset, or 0 if @cpu has no buffer.
 */
unsigned long ring_buffer_dropped_events_cpu(struct trace_buffer *buf, int cpu)
{
	return get_cpu_stats(buf, cpu).dropped;
}
EXPORT_SYMBOL_GPL(ring_buffer_dropped_events_cpu);

/**
 * ring_buffer_read_events_cpu - count a CPU's consumed records
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Return: The count since the last reset, or 0 if @cpu has no buffer.
 */
unsigned long ring_buffer_read_events_cpu(struct trace_buffer *buf, int cpu)
{
	return get_cpu_stats(buf, cpu).read;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_events_cpu);

/**
 * ring_buffer_entries - count the unread records of all CPUs
 * @buf: the ring buffer
 *
 * Return: The sum of ring_buffer_entries_cpu().
 */
unsigned long ring_buffer_entries(struct trace_buffer *buf)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += get_cpu_stats(buf, cpu).entries;
	return sum;
}
EXPORT_SYMBOL_GPL(ring_buffer_entries);

/**
 * ring_buffer_overruns - count the records of all CPUs that were overwritten unread
 * @buf: the ring buffer
 *
 * Return: The sum of ring_buffer_overrun_cpu().
 */
unsigned long ring_buffer_overruns(struct trace_buffer *buf)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += get_cpu_stats(buf, cpu).overrun;
	return sum;
}
EXPORT_SYMBOL_GPL(ring_buffer_overruns);
