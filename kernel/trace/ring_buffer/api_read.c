// SPDX-License-Identifier: GPL-2.0
/*
 * The ring_buffer_* calls for modules: reading. Those that allocate may sleep;
 * the rest work in any context. A record stays valid until the next call that
 * reads or changes its CPU's buffer, and it is for the module to see to that.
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
	bool fetched;		/* @record is the next one, or the end if it has no data */
};

static struct ring_buffer_event *unpack(const struct rb_record *record, u64 *ts,
					unsigned long *lost)
{
	if (ts)
		*ts = record->ts;
	if (lost)
		*lost = record->lost;
	return header_of(record->data, record->size);
}

struct ring_buffer_event *ring_buffer_peek(struct trace_buffer *buf, int cpu, u64 *ts,
					   unsigned long *lost)
{
	struct rb_record record;

	if (!rb_has_cpu(buf->rb, cpu) || !rb_peek(buf->rb, cpu, &record))
		return NULL;
	return unpack(&record, ts, lost);
}
EXPORT_SYMBOL_GPL(ring_buffer_peek);

struct ring_buffer_event *ring_buffer_consume(struct trace_buffer *buf, int cpu, u64 *ts,
					      unsigned long *lost)
{
	struct rb_record record;

	if (!rb_has_cpu(buf->rb, cpu) || !rb_consume(buf->rb, cpu, &record))
		return NULL;
	return unpack(&record, ts, lost);
}
EXPORT_SYMBOL_GPL(ring_buffer_consume);

/* *@page is NULL, or an earlier page that is to fit the buffer's sub-buffers again. */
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

/* Returns 0, the offset of the first record in the page's data, or -1 if nothing was read. */
int ring_buffer_read_page(struct trace_buffer *buf, struct buffer_data_read_page *page,
			  size_t room, int cpu, int whole)
{
	if (!page || !rb_has_cpu(buf->rb, cpu))
		return -1;
	return rb_read_page_fill(buf->rb, cpu, &page->raw, room, whole) ? -1 : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_page);

void *ring_buffer_read_page_data(struct buffer_data_read_page *page)
{
	return page->raw.page;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_page_data);

unsigned int ring_buffer_read_page_size(struct buffer_data_read_page *page)
{
	return page ? PAGE_SIZE << page->raw.order : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_page_size);

void ring_buffer_free_read_page(struct trace_buffer *buf, int cpu,
				struct buffer_data_read_page *page)
{
	if (page)
		rb_read_page_free(&page->raw);
	kfree(page);
}
EXPORT_SYMBOL_GPL(ring_buffer_free_read_page);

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

static bool fetch(struct ring_buffer_iter *iter)
{
	if (!iter->fetched && !rb_iter_next(iter->inner, &iter->record))
		iter->record.data = NULL;
	iter->fetched = true;
	return iter->record.data;
}

struct ring_buffer_event *ring_buffer_iter_peek(struct ring_buffer_iter *iter, u64 *ts)
{
	return fetch(iter) ? unpack(&iter->record, ts, NULL) : NULL;
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_peek);

void ring_buffer_iter_advance(struct ring_buffer_iter *iter)
{
	iter->fetched = !fetch(iter);
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_advance);

int ring_buffer_iter_empty(struct ring_buffer_iter *iter)
{
	return !fetch(iter);
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_empty);

/* Whether records were lost just before the iterator's place. */
bool ring_buffer_iter_dropped(struct ring_buffer_iter *iter)
{
	fetch(iter);
	return iter->record.lost;
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_dropped);

void ring_buffer_iter_reset(struct ring_buffer_iter *iter)
{
	if (!iter)
		return;
	rb_iter_restart(iter->inner);
	iter->fetched = false;
}
EXPORT_SYMBOL_GPL(ring_buffer_iter_reset);

void ring_buffer_read_finish(struct ring_buffer_iter *iter)
{
	rb_iter_close(iter->inner);
	kfree(iter);
}
EXPORT_SYMBOL_GPL(ring_buffer_read_finish);

bool ring_buffer_empty(struct trace_buffer *buf)
{
	return rb_empty(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_empty);

bool ring_buffer_empty_cpu(struct trace_buffer *buf, int cpu)
{
	return !rb_has_cpu(buf->rb, cpu) || rb_empty(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_empty_cpu);

static struct rb_stats stats_of(struct trace_buffer *buf, int cpu)
{
	struct rb_stats stats = { };

	if (rb_has_cpu(buf->rb, cpu))
		rb_get_stats(buf->rb, cpu, &stats);
	return stats;
}

unsigned long ring_buffer_entries_cpu(struct trace_buffer *buf, int cpu)
{
	return stats_of(buf, cpu).entries;
}
EXPORT_SYMBOL_GPL(ring_buffer_entries_cpu);

unsigned long ring_buffer_overrun_cpu(struct trace_buffer *buf, int cpu)
{
	return stats_of(buf, cpu).overrun;
}
EXPORT_SYMBOL_GPL(ring_buffer_overrun_cpu);

unsigned long ring_buffer_commit_overrun_cpu(struct trace_buffer *buf, int cpu)
{
	return stats_of(buf, cpu).commit_overrun;
}
EXPORT_SYMBOL_GPL(ring_buffer_commit_overrun_cpu);

unsigned long ring_buffer_bytes_cpu(struct trace_buffer *buf, int cpu)
{
	return stats_of(buf, cpu).bytes;
}
EXPORT_SYMBOL_GPL(ring_buffer_bytes_cpu);

u64 ring_buffer_oldest_event_ts(struct trace_buffer *buf, int cpu)
{
	return stats_of(buf, cpu).oldest_ts;
}
EXPORT_SYMBOL_GPL(ring_buffer_oldest_event_ts);

unsigned long ring_buffer_dropped_events_cpu(struct trace_buffer *buf, int cpu)
{
	return stats_of(buf, cpu).dropped;
}
EXPORT_SYMBOL_GPL(ring_buffer_dropped_events_cpu);

unsigned long ring_buffer_read_events_cpu(struct trace_buffer *buf, int cpu)
{
	return stats_of(buf, cpu).read;
}
EXPORT_SYMBOL_GPL(ring_buffer_read_events_cpu);

unsigned long ring_buffer_entries(struct trace_buffer *buf)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += stats_of(buf, cpu).entries;
	return sum;
}
EXPORT_SYMBOL_GPL(ring_buffer_entries);

unsigned long ring_buffer_overruns(struct trace_buffer *buf)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += stats_of(buf, cpu).overrun;
	return sum;
}
EXPORT_SYMBOL_GPL(ring_buffer_overruns);
