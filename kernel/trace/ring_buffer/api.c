// SPDX-License-Identifier: GPL-2.0
/*
 * The ring_buffer_* calls for modules: a ring of their own, and writing to it.
 * A struct ring_buffer_event is the header of a record in place.
 */
#include <linux/export.h>
#include <linux/slab.h>

#include "api.h"

static_assert(RING_BUFFER_ALL_CPUS == RB_ALL_CPUS);

/* A commit names no record, so each CPU keeps a stack of its open claims. */
struct reservation_stack {
	unsigned int depth;
	struct rb_reservation claims[RB_DEPTH_MAX];
};

struct trace_buffer *__ring_buffer_alloc(unsigned long bytes, unsigned int flags,
					 struct lock_class_key *unused)
{
	struct trace_buffer *buf = kzalloc(sizeof(*buf), GFP_KERNEL);

	if (!buf)
		return NULL;
	buf->stack = alloc_percpu(struct reservation_stack);
	buf->rb = rb_create(bytes);
	if (!buf->stack || !buf->rb) {
		ring_buffer_free(buf);
		return NULL;
	}
	rb_set_overwrite(buf->rb, flags & RB_FL_OVERWRITE);
	return buf;
}
EXPORT_SYMBOL_GPL(__ring_buffer_alloc);

void ring_buffer_free(struct trace_buffer *buf)
{
	rb_destroy(buf->rb);
	free_percpu(buf->stack);
	kfree(buf);
}
EXPORT_SYMBOL_GPL(ring_buffer_free);

int ring_buffer_resize(struct trace_buffer *buf, unsigned long bytes, int cpu)
{
	return selects_cpus(buf, cpu) ? rb_resize(buf->rb, bytes, cpu) : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_resize);

unsigned long ring_buffer_size(struct trace_buffer *buf, int cpu)
{
	return selects_cpus(buf, cpu) ? rb_size(buf->rb, cpu) : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_size);

unsigned long ring_buffer_max_event_size(struct trace_buffer *buf)
{
	return rb_max_record(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_max_event_size);

int ring_buffer_subbuf_size_get(struct trace_buffer *buf)
{
	return rb_subbuf_size(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_size_get);

int ring_buffer_subbuf_order_get(struct trace_buffer *buf)
{
	return rb_order(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_order_get);

int ring_buffer_subbuf_order_set(struct trace_buffer *buf, int order)
{
	return rb_set_order(buf->rb, order);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_order_set);

void ring_buffer_change_overwrite(struct trace_buffer *buf, int overwrite)
{
	rb_set_overwrite(buf->rb, overwrite);
}
EXPORT_SYMBOL_GPL(ring_buffer_change_overwrite);

void ring_buffer_reset(struct trace_buffer *buf)
{
	rb_reset(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_reset);

void ring_buffer_reset_cpu(struct trace_buffer *buf, int cpu)
{
	if (rb_has_cpu(buf->rb, cpu))
		rb_reset(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_reset_cpu);

int ring_buffer_swap_cpu(struct trace_buffer *a, struct trace_buffer *b, int cpu)
{
	return rb_has_cpu(a->rb, cpu) ? rb_swap(a->rb, b->rb, cpu) : -EINVAL;
}
EXPORT_SYMBOL_GPL(ring_buffer_swap_cpu);

/* An interrupt in between leaves the depth as it found it. */
static __always_inline void set_depth(struct reservation_stack *open, unsigned int depth)
{
	barrier();
	WRITE_ONCE(open->depth, depth);
	barrier();
}

/* On success, preemption stays disabled until the commit or discard. */
struct ring_buffer_event *ring_buffer_lock_reserve(struct trace_buffer *buf, unsigned long size)
{
	struct reservation_stack *open;
	unsigned int depth;
	void *data = NULL;

	preempt_disable_notrace();
	open = raw_cpu_ptr(buf->stack);
	depth = READ_ONCE(open->depth);
	set_depth(open, depth + 1);
	if (depth < RB_DEPTH_MAX)
		data = rb_reserve(buf->rb, min(size, UINT_MAX), preempt_count(),
				  &open->claims[depth]);
	if (data)
		return header_of(data, rb_padded_size(size));
	set_depth(open, depth);
	preempt_enable_notrace();
	return NULL;
}
EXPORT_SYMBOL_GPL(ring_buffer_lock_reserve);

static __always_inline void end_claim(struct trace_buffer *buf, bool keep)
{
	struct reservation_stack *open = raw_cpu_ptr(buf->stack);
	unsigned int depth = READ_ONCE(open->depth) - 1;

	if (keep)
		rb_commit(&open->claims[depth]);
	else
		rb_discard(&open->claims[depth]);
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
	rb_set_on(buf->rb, false);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_off);

void ring_buffer_record_on(struct trace_buffer *buf)
{
	rb_set_on(buf->rb, true);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_on);

void ring_buffer_record_disable(struct trace_buffer *buf)
{
	rb_pause(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_disable);

void ring_buffer_record_enable(struct trace_buffer *buf)
{
	rb_resume(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_enable);

void ring_buffer_record_disable_cpu(struct trace_buffer *buf, int cpu)
{
	if (cpu_possible(cpu))
		rb_pause(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_disable_cpu);

void ring_buffer_record_enable_cpu(struct trace_buffer *buf, int cpu)
{
	if (cpu_possible(cpu))
		rb_resume(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_enable_cpu);

void *ring_buffer_event_data(struct ring_buffer_event *record)
{
	return record->type_len == RB_TYPE_LONG ? &record->array[1] : &record->array[0];
}
EXPORT_SYMBOL_GPL(ring_buffer_event_data);

/* Of a record's data; of any other entry, the whole. */
unsigned int ring_buffer_event_length(struct ring_buffer_event *record)
{
	switch (record->type_len) {
	case RB_TYPE_LONG:
		return record->array[0] - 4;
	case RB_TYPE_PADDING:
		return record->array[0] + 4;
	case RB_TYPE_EXTEND:
	case RB_TYPE_ABSOLUTE:
		return RB_TIME_LENGTH;
	default:
		return record->type_len * 4;
	}
}
EXPORT_SYMBOL_GPL(ring_buffer_event_length);

u64 ring_buffer_time_stamp(struct trace_buffer *buf)
{
	return rb_now(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_time_stamp);

/* Stamps are kept as the clock gave them, so there is nothing to undo. */
void ring_buffer_normalize_time_stamp(struct trace_buffer *buf, int cpu, u64 *ts)
{
}
EXPORT_SYMBOL_GPL(ring_buffer_normalize_time_stamp);
