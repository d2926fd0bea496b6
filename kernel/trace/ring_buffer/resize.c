// SPDX-License-Identifier: GPL-2.0
/*
 * Changes that need the writers out of the way. Each allocates first, so that
 * a failure changes nothing.
 *
 * One that clears shuts the gates and waits once for all CPUs. A resize is to
 * lose nothing, so each CPU does its own lane, between two of its records.
 */
#include <linux/cpu.h>
#include <linux/rcupdate.h>
#include <linux/smp.h>

#include "lib/grace.h"
#include "lib/memory.h"
#include "cpu_buffer.h"

/* The lanes that a change applies to. */
struct change {
	struct ring_buffer *rb;
	int cpu;
	bool with_twin;
};

static struct ring_buffer *next_ring(struct change *change, struct ring_buffer *rb)
{
	return change->with_twin ? rb->snapshot : NULL;
}

/* The changed lane that follows @cpu_buffer, or the first for NULL. */
static struct rb_cpu_buffer *next_lane(struct change *change, struct rb_cpu_buffer *cpu_buffer)
{
	struct ring_buffer *rb = cpu_buffer ? cpu_buffer->state->rb : change->rb;
	unsigned int cpu = cpu_buffer ? cpu_buffer->cpu + 1 : 0;

	for (; rb; rb = next_ring(change, rb), cpu = 0) {
		for (; cpu < nr_cpu_ids; cpu++) {
			if ((change->cpu == RB_ALL_CPUS || change->cpu == cpu) &&
			    rb_has_cpu(rb, cpu))
				return rb_cpu(rb, cpu)->cpu_buffer;
		}
	}
	return NULL;
}

#define for_each_changed_ring(each, change) \
	for (struct ring_buffer *each = (change)->rb; each; each = next_ring(change, each))

#define for_each_changed_lane(cpu_buffer, change) \
	for (struct rb_cpu_buffer *cpu_buffer = next_lane(change, NULL); cpu_buffer; cpu_buffer = next_lane(change, cpu_buffer))

static struct change begin_change(struct ring_buffer *rb, int cpu, bool with_twin)
{
	rb_consume_lock(rb, cpu);
	/* A CPU on its way up or down writes records, and a grace period does not wait for it. */
	cpus_read_lock();
	mutex_lock(&rb_resize_mutex);
	rb_pin(rb);
	return (struct change){ rb, cpu, with_twin };
}

static void end_change(struct change *change)
{
	for_each_changed_lane(cpu_buffer, change)
		rb_store_free(&cpu_buffer->staged);
	rb_unpin(change->rb);
	mutex_unlock(&rb_resize_mutex);
	cpus_read_unlock();
	rb_consume_unlock(change->rb, change->cpu);
}

DEFINE_CLASS(change, struct change, end_change(&_T), begin_change(rb, cpu, with_twin),
	     struct ring_buffer *rb, int cpu, bool with_twin)

static void shut_gates(struct change *change)
{
	for_each_changed_lane(cpu_buffer, change)
		atomic_or(RB_DISABLE_REBUILD, &cpu_buffer->state->disabled);
	/* Nothing is recorded meanwhile. */
	if (!early_boot_irqs_disabled)
		synchronize_rcu_soon();
}

static void open_gate(struct rb_cpu_buffer *cpu_buffer)
{
	atomic_fetch_andnot_release(RB_DISABLE_REBUILD, &cpu_buffer->state->disabled);	/* order E */
}

/* The fill level that a sleeper waits for now lies elsewhere. */
static void rouse_sleepers(struct rb_cpu_buffer *cpu_buffer)
{
	if (READ_ONCE(cpu_buffer->wake_at) != RB_WAKE_NEVER)
		rb_wake(cpu_buffer->state->rb, cpu_buffer->cpu);
}

/* Clears each lane, in its staged store if it has one, and lets the writers back in. */
static void rebuild(struct change *change)
{
	for_each_changed_lane(cpu_buffer, change) {
		scoped_guard(rb_cpu_buffer, cpu_buffer) {
			if (cpu_buffer->staged.count && cpu_buffer->staged.order == cpu_buffer->store.order)
				rb_cpu_switch_store(cpu_buffer);
			else if (cpu_buffer->staged.count)
				swap(cpu_buffer->store, cpu_buffer->staged);
			rb_cpu_reset(cpu_buffer);
		}
		open_gate(cpu_buffer);
		rouse_sleepers(cpu_buffer);
	}
}

/*
 * On the lane's CPU, unless that is down. A writer that has yet to enter, or has
 * left, holds nothing of the store. The gate is for NMIs.
 */
static void try_restock(void *data)
{
	struct rb_cpu_buffer *cpu_buffer = data;

	guard(rb_cpu_buffer)(cpu_buffer);
	if (READ_ONCE(cpu_buffer->tail) & RB_TAIL_DEPTH)
		return;
	atomic_or(RB_DISABLE_REBUILD, &cpu_buffer->state->disabled);
	barrier();
	rb_cpu_switch_store(cpu_buffer);
	open_gate(cpu_buffer);
}

static void restock(struct rb_cpu_buffer *cpu_buffer)
{
	unsigned int count = cpu_buffer->staged.count;

	for (;;) {
		if (early_boot_irqs_disabled ||
		    smp_call_function_single(cpu_buffer->cpu, try_restock, cpu_buffer, true))
			try_restock(cpu_buffer);
		if (cpu_buffer->store.count == count)
			break;
		cond_resched();
	}
	rouse_sleepers(cpu_buffer);
}

/* A twin is as big as its original, unless it is parked. @count is the original's, or 0. */
static unsigned long wanted_count(struct ring_buffer *rb, int cpu, unsigned long count,
				  unsigned int order)
{
	struct ring_buffer *original = rb->primary;

	if (rb->shrunk)
		return RB_COUNT_MIN;
	return count ?: rb_subbufs_for(cpu == RB_ALL_CPUS ? original->requested :
							    rb_cpu(original, cpu)->requested, order);
}

static int stage(struct change *change, unsigned long count, unsigned int order)
{
	long growth = 0;
	int err;

	for_each_changed_lane(cpu_buffer, change) {
		unsigned long wanted = wanted_count(cpu_buffer->state->rb, cpu_buffer->cpu, count, order);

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

	for_each_changed_lane(cpu_buffer, change) {
		unsigned long wanted = wanted_count(cpu_buffer->state->rb, cpu_buffer->cpu, count, order);
		unsigned int reused = order == cpu_buffer->store.order ? cpu_buffer->store.count + 1 : 0;

		if (wanted + 1 == reused)
			continue;
		err = rb_store_alloc(&cpu_buffer->staged, cpu_buffer->cpu, wanted, order, reused);
		if (err)
			return err;
	}
	return 0;
}

/* Gives each lane @count slots of @order or, for a @count of 0, as many bytes as were asked for. */
static int reshape(struct change *change, unsigned long count, unsigned int order, bool clear)
{
	int err = stage(change, count, order);

	if (err)
		return err;
	if (change->cpu == RB_ALL_CPUS) {
		count = wanted_count(change->rb->primary, RB_ALL_CPUS, count, order);
		for_each_changed_ring(each, change) {
			WRITE_ONCE(each->count, wanted_count(each, RB_ALL_CPUS, count, order));
			WRITE_ONCE(each->order, order);
		}
	}
	if (clear) {
		shut_gates(change);
		rebuild(change);
		return 0;
	}
	for_each_changed_lane(cpu_buffer, change) {
		if (cpu_buffer->staged.count)
			restock(cpu_buffer);
	}
	return 0;
}

/* Rounds @bytes up to whole sub-buffers, at least two. Keeps the newest records that fit. */
int rb_resize(struct ring_buffer *rb, unsigned long bytes, int cpu)
{
	if (cpu != RB_ALL_CPUS && !rb_has_cpu(rb, cpu))
		return -EINVAL;

	CLASS(change, change)(rb, cpu, true);
	int err = reshape(&change, rb_subbufs_for(bytes, rb->order), rb->order, false);

	if (!err)
		rb_save_size(rb, bytes, cpu);
	return err;
}

/* Makes sub-buffers 2^@order pages. A change keeps each lane's size, and clears it. */
int rb_set_order(struct ring_buffer *rb, unsigned int order)
{
	if (order > RB_ORDER_MAX)
		return -EINVAL;

	CLASS(change, change)(rb, RB_ALL_CPUS, true);

	return order == rb->order ? 0 : reshape(&change, 0, order, true);
}

/* A parked twin is cleared, gives up nearly all its memory, and refuses swaps. */
int rb_shrink_snapshot(struct ring_buffer *snapshot, bool parked)
{
	CLASS(change, change)(snapshot, RB_ALL_CPUS, false);
	int err;

	if (snapshot->shrunk == parked)
		return 0;
	snapshot->shrunk = parked;
	/* There is nothing to keep either way, and clearing interrupts no CPU. */
	err = reshape(&change, 0, snapshot->order, true);
	if (err)
		snapshot->shrunk = !parked;
	return err;
}

/* Forgets the records and zeroes the statistics. */
void rb_reset(struct ring_buffer *rb, int cpu)
{
	CLASS(change, change)(rb, cpu, false);
	bool blank = true;

	for_each_changed_lane(cpu_buffer, &change)
		blank &= rb_cpu_is_unused(cpu_buffer);
	if (blank)
		return;
	shut_gates(&change);
	rebuild(&change);
}

/* Clears, since old and new times do not compare. NULL is sched_clock(), called directly. */
void rb_set_clock(struct ring_buffer *rb, u64 (*clock)(void))
{
	CLASS(change, change)(rb, RB_ALL_CPUS, true);

	shut_gates(&change);
	for_each_changed_ring(each, &change)
		WRITE_ONCE(each->clock, clock);
	rebuild(&change);
}

/* For a @clock that goes on from where the present one is, and cannot be traced. */
void rb_continue_clock(struct ring_buffer *rb, u64 (*clock)(void))
{
	CLASS(change, change)(rb, RB_ALL_CPUS, true);

	for_each_changed_ring(each, &change)
		WRITE_ONCE(each->clock, clock);
	for_each_changed_lane(cpu_buffer, &change)
		rb_cpu_set_fast_path(cpu_buffer);
}
