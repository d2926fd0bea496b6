// SPDX-License-Identifier: GPL-2.0
/*
 * The ring_buffer_*() functions for modules: allocating a ring buffer and writing to it. A
 * struct ring_buffer_event is the header of a record, in place in its sub-buffer.
 */
#include <linux/export.h>
#include <linux/slab.h>

#include "api.h"

static_assert(RING_BUFFER_ALL_CPUS == RB_ALL_CPUS);

/* ring_buffer_unlock_commit() is not given the record, so each CPU keeps a stack of them. */
struct reservation_stack {
	unsigned int depth;
	struct rb_reservation res[RB_DEPTH_MAX];
};

/**
 * __ring_buffer_alloc - allocate a ring buffer
 * @bytes: the size for each CPU; rounded up to whole sub-buffers, at least two
 * @flags: RB_FL_OVERWRITE to overwrite the oldest records when full, or 0 to drop new ones
 * @unused: ignored
 *
 * Call it through ring_buffer_alloc().
 *
 * Context: May sleep.
 * Return: The ring buffer, with recording on, or NULL if there is no memory.
 */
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

/**
 * ring_buffer_free - free a ring buffer and its records
 * @buf: the ring buffer
 *
 * The caller ensures that no new use of @buf starts. Writes in progress are waited for.
 *
 * Context: May sleep.
 */
void ring_buffer_free(struct trace_buffer *buf)
{
	rb_destroy(buf->rb);
	free_percpu(buf->stack);
	kfree(buf);
}
EXPORT_SYMBOL_GPL(ring_buffer_free);

/**
 * ring_buffer_resize - change the size of one or all per-CPU buffers
 * @buf: the ring buffer
 * @bytes: the size for each CPU; rounded up to whole sub-buffers, at least two
 * @cpu: a CPU, or RING_BUFFER_ALL_CPUS
 *
 * Recording continues, and the newest records that fit are kept.
 *
 * Context: May sleep.
 * Return: 0, also if @cpu has no buffer; -ENOMEM, in which case nothing has changed.
 */
int ring_buffer_resize(struct trace_buffer *buf, unsigned long bytes, int cpu)
{
	return is_cpu_or_all(buf, cpu) ? rb_resize(buf->rb, bytes, cpu) : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_resize);

/**
 * ring_buffer_size - get the size of a per-CPU buffer
 * @buf: the ring buffer
 * @cpu: a CPU, or RING_BUFFER_ALL_CPUS for the size that a new CPU would get
 *
 * Return: The capacity in bytes, without sub-buffer headers and the reader page; 0 if @cpu
 * has no buffer.
 */
unsigned long ring_buffer_size(struct trace_buffer *buf, int cpu)
{
	return is_cpu_or_all(buf, cpu) ? rb_size(buf->rb, cpu) : 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_size);

/**
 * ring_buffer_max_event_size - get the size limit of a record
 * @buf: the ring buffer
 *
 * Return: The largest size that can be reserved with the current sub-buffer size.
 */
unsigned long ring_buffer_max_event_size(struct trace_buffer *buf)
{
	return rb_max_record(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_max_event_size);

/**
 * ring_buffer_subbuf_size_get - get the size of a sub-buffer
 * @buf: the ring buffer
 *
 * Return: The size in bytes, including the header.
 */
int ring_buffer_subbuf_size_get(struct trace_buffer *buf)
{
	return rb_subbuf_size(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_size_get);

/**
 * ring_buffer_subbuf_order_get - get the page order of a sub-buffer
 * @buf: the ring buffer
 *
 * Return: The order; a sub-buffer has 2^order pages.
 */
int ring_buffer_subbuf_order_get(struct trace_buffer *buf)
{
	return rb_order(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_order_get);

/**
 * ring_buffer_subbuf_order_set - change the size of the sub-buffers
 * @buf: the ring buffer
 * @order: a sub-buffer gets 2^@order pages, at most 128 pages and 1 MiB
 *
 * A change discards all records. Each per-CPU buffer keeps its requested size.
 *
 * Context: May sleep.
 * Return: 0; -EINVAL if @order is out of range; -ENOMEM.
 */
int ring_buffer_subbuf_order_set(struct trace_buffer *buf, int order)
{
	return rb_set_order(buf->rb, order);
}
EXPORT_SYMBOL_GPL(ring_buffer_subbuf_order_set);

/**
 * ring_buffer_change_overwrite - choose what happens when a per-CPU buffer is full
 * @buf: the ring buffer
 * @overwrite: nonzero to overwrite the oldest records, 0 to drop new ones
 *
 * Context: May sleep.
 */
void ring_buffer_change_overwrite(struct trace_buffer *buf, int overwrite)
{
	rb_set_overwrite(buf->rb, overwrite);
}
EXPORT_SYMBOL_GPL(ring_buffer_change_overwrite);

/**
 * ring_buffer_reset - discard the records and zero the statistics of all CPUs
 * @buf: the ring buffer
 *
 * Context: May sleep.
 */
void ring_buffer_reset(struct trace_buffer *buf)
{
	rb_reset(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_reset);

/**
 * ring_buffer_reset_cpu - discard the records and zero the statistics of one CPU
 * @buf: the ring buffer
 * @cpu: the CPU; nothing happens if it has no buffer
 *
 * Context: May sleep.
 */
void ring_buffer_reset_cpu(struct trace_buffer *buf, int cpu)
{
	if (rb_has_cpu(buf->rb, cpu))
		rb_reset(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_reset_cpu);

/**
 * ring_buffer_swap_cpu - exchange one CPU's records between two ring buffers
 * @a: a ring buffer
 * @b: another ring buffer
 * @cpu: the CPU
 *
 * The statistics move with the records. The caller serializes the consumers of the two.
 *
 * Context: Any.
 * Return: 0; -EBUSY if either is being resized or reset; -EINVAL if @cpu has no buffer, or
 * the sizes or sub-buffer sizes differ.
 */
int ring_buffer_swap_cpu(struct trace_buffer *a, struct trace_buffer *b, int cpu)
{
	return rb_has_cpu(a->rb, cpu) ? rb_swap(a->rb, b->rb, cpu) : -EINVAL;
}
EXPORT_SYMBOL_GPL(ring_buffer_swap_cpu);

/* This need not be atomic, because an interrupt restores the depth before it returns. */
static __always_inline void set_depth(struct reservation_stack *stack, unsigned int depth)
{
	barrier();
	WRITE_ONCE(stack->depth, depth);
	barrier();
}

/**
 * ring_buffer_lock_reserve - reserve a record in this CPU's buffer
 * @buf: the ring buffer
 * @size: the size of the record's data, in bytes
 *
 * Fill in ring_buffer_event_data(), then call ring_buffer_unlock_commit() or
 * ring_buffer_discard_commit().
 *
 * Context: Any. On success, preemption stays disabled until the commit or discard.
 * Return: The record, or NULL if recording is disabled, the buffer is full, the record is
 * too big or writers are nested too deeply.
 */
struct ring_buffer_event *ring_buffer_lock_reserve(struct trace_buffer *buf, unsigned long size)
{
	struct reservation_stack *stack;
	unsigned int depth;
	void *data = NULL;

	preempt_disable_notrace();
	stack = raw_cpu_ptr(buf->stack);
	depth = READ_ONCE(stack->depth);
	set_depth(stack, depth + 1);
	if (depth < RB_DEPTH_MAX)
		data = rb_reserve(buf->rb, min(size, UINT_MAX), preempt_count(),
				  &stack->res[depth]);
	else
		rb_count_dropped(buf->rb);
	if (data)
		return data_to_event(data, rb_padded_size(size));
	set_depth(stack, depth);
	preempt_enable_notrace();
	return NULL;
}
EXPORT_SYMBOL_GPL(ring_buffer_lock_reserve);

static __always_inline void end_reservation(struct trace_buffer *buf, bool keep)
{
	struct reservation_stack *stack = raw_cpu_ptr(buf->stack);
	unsigned int depth = READ_ONCE(stack->depth) - 1;

	if (keep)
		rb_commit(&stack->res[depth]);
	else
		rb_discard(&stack->res[depth]);
	set_depth(stack, depth);
	preempt_enable_notrace();
}

/**
 * ring_buffer_unlock_commit - commit the record that this CPU reserved last
 * @buf: the ring buffer
 *
 * Readers see the record once every writer that it interrupted has finished.
 *
 * Context: That of the reservation. Enables preemption again.
 * Return: Always 0.
 */
int ring_buffer_unlock_commit(struct trace_buffer *buf)
{
	end_reservation(buf, true);
	return 0;
}
EXPORT_SYMBOL_GPL(ring_buffer_unlock_commit);

/**
 * ring_buffer_discard_commit - discard a reserved record instead of committing it
 * @buf: the ring buffer
 * @record: must be the record that this CPU reserved last
 *
 * Context: That of the reservation. Enables preemption again.
 */
void ring_buffer_discard_commit(struct trace_buffer *buf, struct ring_buffer_event *record)
{
	end_reservation(buf, false);
}
EXPORT_SYMBOL_GPL(ring_buffer_discard_commit);

/**
 * ring_buffer_write - reserve, fill in and commit a record
 * @buf: the ring buffer
 * @size: the size of @data, in bytes
 * @data: what to copy into the record
 *
 * Context: Any.
 * Return: 0, or -EBUSY if ring_buffer_lock_reserve() fails.
 */
int ring_buffer_write(struct trace_buffer *buf, unsigned long size, void *data)
{
	struct ring_buffer_event *record = ring_buffer_lock_reserve(buf, size);

	if (!record)
		return -EBUSY;
	memcpy(ring_buffer_event_data(record), data, size);
	return ring_buffer_unlock_commit(buf);
}
EXPORT_SYMBOL_GPL(ring_buffer_write);

/**
 * ring_buffer_record_off - turn recording off
 * @buf: the ring buffer
 *
 * Calls do not nest. Writes in progress still complete.
 *
 * Context: Any.
 */
void ring_buffer_record_off(struct trace_buffer *buf)
{
	rb_set_on(buf->rb, false);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_off);

/**
 * ring_buffer_record_on - undo ring_buffer_record_off()
 * @buf: the ring buffer
 *
 * This does not undo ring_buffer_record_disable().
 *
 * Context: Any.
 */
void ring_buffer_record_on(struct trace_buffer *buf)
{
	rb_set_on(buf->rb, true);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_on);

/**
 * ring_buffer_record_disable - pause recording on all CPUs
 * @buf: the ring buffer
 *
 * Calls nest. Writes in progress still complete.
 *
 * Context: Any.
 */
void ring_buffer_record_disable(struct trace_buffer *buf)
{
	rb_pause(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_disable);

/**
 * ring_buffer_record_enable - undo one ring_buffer_record_disable()
 * @buf: the ring buffer
 *
 * Context: Any.
 */
void ring_buffer_record_enable(struct trace_buffer *buf)
{
	rb_resume(buf->rb, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_enable);

/**
 * ring_buffer_record_disable_cpu - pause recording on one CPU
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Calls nest. Writes in progress still complete.
 *
 * Context: Any.
 */
void ring_buffer_record_disable_cpu(struct trace_buffer *buf, int cpu)
{
	if (cpu_possible(cpu))
		rb_pause(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_disable_cpu);

/**
 * ring_buffer_record_enable_cpu - undo one ring_buffer_record_disable_cpu()
 * @buf: the ring buffer
 * @cpu: the CPU
 *
 * Context: Any.
 */
void ring_buffer_record_enable_cpu(struct trace_buffer *buf, int cpu)
{
	if (cpu_possible(cpu))
		rb_resume(buf->rb, cpu);
}
EXPORT_SYMBOL_GPL(ring_buffer_record_enable_cpu);

/**
 * ring_buffer_event_data - get the data of a record
 * @record: a reserved record, or one that a read returned
 *
 * Return: The address of the data, aligned to 4 bytes.
 */
void *ring_buffer_event_data(struct ring_buffer_event *record)
{
	return record->type_len == RB_TYPE_LONG ? &record->array[1] : &record->array[0];
}
EXPORT_SYMBOL_GPL(ring_buffer_event_data);

/**
 * ring_buffer_event_length - get the length of an entry
 * @record: a record, or any other entry of a sub-buffer
 *
 * Return: For a record, the size of its data, rounded up to a multiple of 4 and to at least
 * 12. For padding or a time entry, its whole length.
 */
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

/**
 * ring_buffer_time_stamp - read the ring buffer's clock
 * @buf: the ring buffer
 *
 * Context: Any.
 * Return: The current time on this CPU, in nanoseconds.
 */
u64 ring_buffer_time_stamp(struct trace_buffer *buf)
{
	return rb_now(buf->rb);
}
EXPORT_SYMBOL_GPL(ring_buffer_time_stamp);

/**
 * ring_buffer_normalize_time_stamp - convert a timestamp to the unit of the clock
 * @buf: the ring buffer
 * @cpu: the CPU that the timestamp is from
 * @ts: the timestamp
 *
 * Timestamps are stored as the clock returned them, so this does nothing.
 */
void ring_buffer_normalize_time_stamp(struct trace_buffer *buf, int cpu, u64 *ts)
{
}
EXPORT_SYMBOL_GPL(ring_buffer_normalize_time_stamp);
