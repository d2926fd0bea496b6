// SPDX-License-Identifier: GPL-2.0
/*
 * The ring_buffer_* calls for modules: a ring of their own, and writing to it.
 * A struct ring_buffer_event is the header of a record in place.
 */
#include <linux/export.h>
#include <linux/slab.h>

#include "api.h"

static_assert(RING_BUFFER_ALL_CPUS == RING_ALL_CPUS);

/* A commit names no record, so each CPU keeps a stack of its open claims. */
struct open_claims {
	unsigned int depth;
	struct ring_claim claims[RING_DEPTH_MAX];
};

struct trace_buffer *__ring_buffer_alloc(unsigned long bytes, unsigned int flags,
					 struct lock_class_key *unused)
{
	struct trace_buffer *buf = kzalloc(sizeof(*buf), GFP_KERNEL);

	if (!buf)
		return NULL;
	buf->open = alloc_percpu(struct open_claims);
	buf->ring = ring_create(bytes);
	if (!buf->open || !buf->ring) {
		ring_buffer_free(buf);
		return NULL;
	}
	ring_set_overwrite(buf->ring, flags & RB_FL_OVERWRITE);
	return buf;
}
EXPORT_SYMBOL_GPL(__ring_buffer_alloc);

void ring_buffer_free(struct trace_buffer *buf)
{
	ring_destroy(buf->ring);
	free_percpu(buf->open);
	kfree(buf);
}
EXPORT_SYMBOL_GPL(ring_buffer_free);

int ring_buffer_resize(struct trace_buffer *buf, unsigned long bytes, int cpu)
{
	return names_lanes(buf, cpu) ? ring_resize(buf->ring, bytes, cpu) : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_resize);

unsigned long ring_buffer_size(struct trace_buffer *buf, int cpu)
{
	return names_lanes(buf, cpu) ? ring_size(buf->ring, cpu) : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_size);

unsigned long ring_buffer_max_event_size(struct trace_buffer *buf)
{
	return ring_max_record(buf->ring);
}
EXPORT_SYMBOL_GPL(ring_buffer_max_event_size);

int ring_buffer_subbuf_size_get(struct trace_buffer *buf)
{
	return ring_subbuf_size(buf->ring);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_size_get);

int ring_buffer_subbuf_order_get(struct trace_buffer *buf)
{
	return ring_order(buf->ring);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_order_get);

int ring_buffer_subbuf_order_set(struct trace_buffer *buf, int order)
{
	return ring_set_order(buf->ring, order);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_order_set);

void ring_buffer_change_overwrite(struct trace_buffer *buf, int overwrite)
{
	ring_set_overwrite(buf->ring, overwrite);
}
EXPORT_SYMBOL_GPL(ring_buffer_change_overwrite);

void ring_buffer_reset(struct trace_buffer *buf)
{
	ring_clear(buf->ring, RING_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_reset);

void ring_buffer_reset_cpu(struct trace_buffer *buf, int cpu)
{
	if (ring_has_cpu(buf->ring, cpu))
		ring_clear(buf->ring, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_reset_cpu);

int ring_buffer_swap_cpu(struct trace_buffer *a, struct trace_buffer *b, int cpu)
{
	return ring_has_cpu(a->ring, cpu) ? ring_swap(a->ring, b->ring, cpu) : -EINVAL;
}
EXPORT_SYMBOL_GPL(ring_buffer_swap_cpu);

/* An interrupt in between leaves the depth as it found it. */
static __always_inline void set_depth(struct open_claims *open, unsigned int depth)
{
	barrier();
	WRITE_ONCE(open->depth, depth);
	barrier();
}

/* On success, preemption stays disabled until the commit or discard. */
struct ring_buffer_event *ring_buffer_lock_reserve(struct trace_buffer *buf, unsigned long size)
{
	struct open_claims *open;
	unsigned int depth;
	void *data = NULL;

	preempt_disable_notrace();
	open = raw_cpu_ptr(buf->open);
	depth = READ_ONCE(open->depth);
	set_depth(open, depth + 1);
	if (depth < RING_DEPTH_MAX)
		data = ring_claim(buf->ring, min(size, UINT_MAX), preempt_count(),
				  &open->claims[depth]);
	if (data)
		return header_of(data, ring_padded_size(size));
	set_depth(open, depth);
	preempt_enable_notrace();
	return NULL;
}
EXPORT_SYMBOL_GPL(ring_buffer_lock_reserve);

static __always_inline void end_claim(struct trace_buffer *buf, bool keep)
{
	struct open_claims *open = raw_cpu_ptr(buf->open);
	unsigned int depth = READ_ONCE(open->depth) - 1;

	if (keep)
		ring_publish(&open->claims[depth]);
	else
		ring_discard(&open->claims[depth]);
	set_depth(open, depth);
	preempt_enable_notrace();
}

int ring_buffer_unlock_commit(struct trace_buffer *buf)
{
	end_claim(buf, true);
	return 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_unlock_commit);

/* @record is the latest one reserved. */
void ring_buffer_discard_commit(struct trace_buffer *buf, struct ring_buffer_event *record)
{
	end_claim(buf, false);
}
EXPORT_SYMBOL_GPL(ring_buffer_discard_commit);

int ring_buffer_write(struct trace_buffer *buf, unsigned long size, void *data)
{
	struct ring_buffer_event *record = ring_buffer_lock_reserve(buf, size);

	if (!record)
		return -EBUSY;
	memcpy(ring_buffer_event_data(record), data, size);
	return ring_buffer_unlock_commit(buf);
}
EXPORT_SYMBOL_GPL(ring_buffer_write);

void ring_buffer_record_off(struct trace_buffer *buf)
{
	ring_set_on(buf->ring, false);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_off);

void ring_buffer_record_on(struct trace_buffer *buf)
{
	ring_set_on(buf->ring, true);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_on);

void ring_buffer_record_disable(struct trace_buffer *buf)
{
	ring_pause(buf->ring, RING_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_disable);

void ring_buffer_record_enable(struct trace_buffer *buf)
{
	ring_resume(buf->ring, RING_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_enable);

void ring_buffer_record_disable_cpu(struct trace_buffer *buf, int cpu)
{
	if (cpu_possible(cpu))
		ring_pause(buf->ring, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_disable_cpu);

void ring_buffer_record_enable_cpu(struct trace_buffer *buf, int cpu)
{
	if (cpu_possible(cpu))
		ring_resume(buf->ring, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_enable_cpu);

void *ring_buffer_event_data(struct ring_buffer_event *record)
{
	return record->type_len == RING_TYPE_LONG ? &record->array[1] : &record->array[0];
}
EXPORT_SYMBOL_GPL(ring_buffer_event_data);

/* Of a record's data; of any other entry, the whole. */
unsigned int ring_buffer_event_length(struct ring_buffer_event *record)
{
	switch (record->type_len) {
	case RING_TYPE_LONG:
		return record->array[0] - 4;
	case RING_TYPE_PADDING:
		return record->array[0] + 4;
	case RING_TYPE_EXTEND:
	case RING_TYPE_ABSOLUTE:
		return RING_TIME_LENGTH;
	default:
		return record->type_len * 4;
	}
}
EXPORT_SYMBOL_GPL(ring_buffer_event_length);

u64 ring_buffer_time_stamp(struct trace_buffer *buf)
{
	return ring_now(buf->ring);
}
EXPORT_SYMBOL_GPL(ring_buffer_time_stamp);

/* Stamps are kept as the clock gave them, so there is nothing to undo. */
void ring_buffer_normalize_time_stamp(struct trace_buffer *buf, int cpu, u64 *stamp)
{
}
EXPORT_SYMBOL_GPL(ring_buffer_normalize_time_stamp);
