// SPDX-License-Identifier: GPL-2.0
/*
 * Resizing, resetting and changing the clock: operations that must exclude writers. Each
 * one allocates first, so that a failure changes nothing.
 *
 * An operation that discards the records disables recording and waits for one grace period
 * for all CPUs. A resize must not lose records, so each CPU switches its own buffer to the
 * new memory, between two of its writes.
 */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "lib/grace.h"
#include "lib/memory.h"
#include "cpu_buffer.h"

/* The set of per-CPU buffers that an operation applies to. */
struct change {
	struct ring_buffer *rb;
	int cpu;
	bool with_snapshot;
};

static struct ring_buffer *next_rb(struct change *change, struct ring_buffer *rb)
{
	return change->with_snapshot ? rb->snapshot : NULL;
}

/* The buffer of @change that follows @cpu_buffer, or the first one for NULL. */
static struct rb_cpu_buffer *next_buffer(struct change *change, struct rb_cpu_buffer *cpu_buffer)
{
	struct ring_buffer *rb = cpu_buffer ? cpu_buffer->state->rb : change->rb;
	unsigned int cpu = cpu_buffer ? cpu_buffer->cpu + 1 : 0;

	for (; rb; rb = next_rb(change, rb), cpu = 0) {
		for (; cpu < nr_cpu_ids; cpu++) {
			if ((change->cpu == RB_ALL_CPUS || change->cpu == cpu) &&
			    rb_has_cpu(rb, cpu))
				return rb_cpu(rb, cpu)->cpu_buffer;
		}
	}
	return NULL;
}

#define for_each_changed_rb(each, change) \
	for (struct ring_buffer *each = (change)->rb; each; each = next_rb(change, each))

#define for_each_changed_buffer(cpu_buffer, change) \
	for (struct rb_cpu_buffer *cpu_buffer = next_buffer(change, NULL); cpu_buffer; \
	     cpu_buffer = next_buffer(change, cpu_buffer))

static struct change begin_change(struct ring_buffer *rb, int cpu, bool with_snapshot)
{
	rb_consume_lock(rb, cpu);
	/* Grace periods do not wait for a CPU that is coming up or going down, yet it writes. */
	cpus_read_lock();
	mutex_lock(&rb_resize_mutex);
	rb_pin(rb);
	return (struct change){ rb, cpu, with_snapshot };
}

static void end_change(struct change *change)
{
	for_each_changed_buffer(cpu_buffer, change)
		rb_store_free(&cpu_buffer->staged);
	rb_unpin(change->rb);
	mutex_unlock(&rb_resize_mutex);
	cpus_read_unlock();
	rb_consume_unlock(change->rb, change->cpu);
}

DEFINE_CLASS(change, struct change, end_change(&_T), begin_change(rb, cpu, with_snapshot),
	     struct ring_buffer *rb, int cpu, bool with_snapshot)

static void stop_writers(struct change *change)
{
	for_each_changed_buffer(cpu_buffer, change)
		atomic_or(RB_DISABLE_REBUILD, &cpu_buffer->state->disabled);
	/* Recording is off during the wait, so keep that short. */
	if (!early_boot_irqs_disabled)
		synchronize_rcu_soon();
}

static void allow_writers(struct rb_cpu_buffer *cpu_buffer)
{
	/*
	 * Pairs with the acquire of ->disabled in rb_reserve() and its variants. Orders the
	 * rebuilding of the buffer before the next write. The earlier writes have ended,
	 * because the task that set the flag waited for a grace period or ran on their CPU.
	 */
	atomic_fetch_andnot_release(RB_DISABLE_REBUILD, &cpu_buffer->state->disabled);
}

/* The waiters must compute wake_at again, because the size or the numbering has changed. */
static void wake_waiters(struct rb_cpu_buffer *cpu_buffer)
{
	if (READ_ONCE(cpu_buffer->wake_at) != RB_WAKE_NEVER)
		rb_wake(cpu_buffer->state->rb, cpu_buffer->cpu);
}

/* Resets each buffer, in its staged store if it has one, and enables recording again. */
static void reset_buffers(struct change *change)
{
	for_each_changed_buffer(cpu_buffer, change) {
		scoped_guard(rb_cpu_buffer, cpu_buffer) {
			if (cpu_buffer->staged.count &&
			    cpu_buffer->staged.order == cpu_buffer->store.order)
				rb_cpu_switch_store(cpu_buffer);
			else if (cpu_buffer->staged.count)
				swap(cpu_buffer->store, cpu_buffer->staged);
			rb_cpu_reset(cpu_buffer);
		}
		allow_writers(cpu_buffer);
		wake_waiters(cpu_buffer);
	}
}

/*
 * Runs on the buffer's CPU, unless that is offline. It does nothing if it interrupted a
 * write; before it enters and after it leaves, a writer has no pointer into the store.
 * RB_DISABLE_REBUILD keeps out NMIs.
 */
static void try_switch_store(void *data)
{
	struct rb_cpu_buffer *cpu_buffer = data;

	guard(rb_cpu_buffer)(cpu_buffer);
	if (READ_ONCE(cpu_buffer->tail) & RB_TAIL_BUSY)
		return;
	atomic_or(RB_DISABLE_REBUILD, &cpu_buffer->state->disabled);
	barrier();
	rb_cpu_switch_store(cpu_buffer);
	allow_writers(cpu_buffer);
}

static void switch_store(struct rb_cpu_buffer *cpu_buffer)
{
	unsigned int count = cpu_buffer->staged.count;

	for (;;) {
		if (early_boot_irqs_disabled ||
		    smp_call_function_single(cpu_buffer->cpu, try_switch_store, cpu_buffer, true))
			try_switch_store(cpu_buffer);
		if (cpu_buffer->store.count == count)
			break;
		cond_resched();
	}
	wake_waiters(cpu_buffer);
}

/*
 * The number of slots that @rb should have on @cpu. A snapshot buffer is as large as its
 * primary, unless it is shrunk. @count is the primary's, or 0 to use the requested size.
 */
static unsigned long slots_for(struct ring_buffer *rb, int cpu, unsigned long count,
			       unsigned int order)
{
	struct ring_buffer *primary = rb->primary;

	if (rb->shrunk)
		return RB_COUNT_MIN;
	return count ?: rb_subbufs_for(cpu == RB_ALL_CPUS ? primary->requested :
							    rb_cpu(primary, cpu)->requested, order);
}

static int alloc_staged(struct change *change, unsigned long count, unsigned int order)
{
	long growth = 0;

	for_each_changed_buffer(cpu_buffer, change) {
		unsigned long wanted = slots_for(cpu_buffer->state->rb, cpu_buffer->cpu, count, order);

		if (cpu_buffer->mappings || cpu_buffer->persistent)
			return -EBUSY;
		if (wanted > RB_COUNT_MAX)
			return -ENOMEM;
		if (order == cpu_buffer->store.order)
			wanted -= min_t(unsigned long, wanted, cpu_buffer->store.count);
		growth += wanted << order;
	}
	if (!enough_memory(growth))
		return -ENOMEM;

	for_each_changed_buffer(cpu_buffer, change) {
		unsigned long wanted = slots_for(cpu_buffer->state->rb, cpu_buffer->cpu, count, order);
		unsigned int kept = order == cpu_buffer->store.order ? cpu_buffer->store.count + 1 : 0;

		if (wanted + 1 == kept)
			continue;
		if (rb_store_alloc(&cpu_buffer->staged, cpu_buffer->cpu, wanted, order, kept))
			return -ENOMEM;
	}
	return 0;
}

/* Gives each buffer @count slots of @order. A @count of 0 keeps the requested size in bytes. */
static int change_size(struct change *change, unsigned long count, unsigned int order, bool clear)
{
	int err = alloc_staged(change, count, order);

	if (err)
		return err;
	if (change->cpu == RB_ALL_CPUS) {
		count = slots_for(change->rb->primary, RB_ALL_CPUS, count, order);
		for_each_changed_rb(each, change) {
			WRITE_ONCE(each->count, slots_for(each, RB_ALL_CPUS, count, order));
			WRITE_ONCE(each->order, order);
		}
	}
	if (clear) {
		stop_writers(change);
		reset_buffers(change);
		return 0;
	}
	for_each_changed_buffer(cpu_buffer, change) {
		if (cpu_buffer->staged.count)
			switch_store(cpu_buffer);
	}
	return 0;
}

/* Rounds @bytes up to whole sub-buffers, at least two. Keeps the newest records that fit. */
int rb_resize(struct ring_buffer *rb, unsigned long bytes, int cpu)
{
	if (cpu != RB_ALL_CPUS && !rb_has_cpu(rb, cpu))
		return -EINVAL;

	CLASS(change, change)(rb, cpu, true);
	int err = change_size(&change, rb_subbufs_for(bytes, rb->order), rb->order, false);

	if (!err)
		rb_save_size(rb, bytes, cpu);
	return err;
}

/* Sets the sub-buffer size to 2^@order pages. A change keeps each buffer's size, and resets it. */
int rb_set_order(struct ring_buffer *rb, unsigned int order)
{
	if (order > RB_ORDER_MAX)
		return -EINVAL;

	CLASS(change, change)(rb, RB_ALL_CPUS, true);

	return order == rb->order ? 0 : change_size(&change, 0, order, true);
}

/*
 * Shrinks a snapshot buffer to the minimum size, or expands it again. Either discards its
 * records. A shrunk buffer cannot be swapped.
 */
int rb_shrink_snapshot(struct ring_buffer *snapshot, bool shrink)
{
	CLASS(change, change)(snapshot, RB_ALL_CPUS, false);
	int err;

	if (snapshot->shrunk == shrink)
		return 0;
	snapshot->shrunk = shrink;
	/* There are no records to keep, and a reset, unlike a resize, interrupts no CPU. */
	err = change_size(&change, 0, snapshot->order, true);
	if (err)
		snapshot->shrunk = !shrink;
	return err;
}

/* Discards the records and zeroes the statistics. */
void rb_reset(struct ring_buffer *rb, int cpu)
{
	CLASS(change, change)(rb, cpu, false);
	bool unused = true;

	for_each_changed_buffer(cpu_buffer, &change)
		unused &= rb_cpu_is_unused(cpu_buffer);
	if (unused)
		return;
	stop_writers(&change);
	reset_buffers(&change);
}

/*
 * Sets the clock and resets the buffers, because timestamps of different clocks cannot be
 * compared. NULL selects sched_clock(), which is called directly.
 */
void rb_set_clock(struct ring_buffer *rb, u64 (*clock)(void))
{
	CLASS(change, change)(rb, RB_ALL_CPUS, true);

	stop_writers(&change);
	for_each_changed_rb(each, &change)
		WRITE_ONCE(each->clock, clock);
	reset_buffers(&change);
}

/* Sets the clock without a reset. @clock must continue the current one, and not be traceable. */
void rb_continue_clock(struct ring_buffer *rb, u64 (*clock)(void))
{
	CLASS(change, change)(rb, RB_ALL_CPUS, true);

	for_each_changed_rb(each, &change)
		WRITE_ONCE(each->clock, clock);
	for_each_changed_buffer(cpu_buffer, &change)
		rb_cpu_set_fast_path(cpu_buffer);
}
