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
	struct ring *ring;
	int cpu;
	bool with_twin;
};

static struct ring *next_ring(struct change *change, struct ring *ring)
{
	return change->with_twin ? ring->twin : NULL;
}

/* The changed lane that follows @lane, or the first for NULL. */
static struct ring_lane *next_lane(struct change *change, struct ring_lane *lane)
{
	struct ring *ring = lane ? lane->home->ring : change->ring;
	unsigned int cpu = lane ? lane->cpu + 1 : 0;

	for (; ring; ring = next_ring(change, ring), cpu = 0) {
		for (; cpu < nr_cpu_ids; cpu++) {
			if ((change->cpu == RING_ALL_CPUS || change->cpu == cpu) &&
			    ring_has_cpu(ring, cpu))
				return ring_cpu(ring, cpu)->lane;
		}
	}
	return NULL;
}

#define for_each_changed_ring(each, change) \
	for (struct ring *each = (change)->ring; each; each = next_ring(change, each))

#define for_each_changed_lane(lane, change) \
	for (struct ring_lane *lane = next_lane(change, NULL); lane; lane = next_lane(change, lane))

static struct change begin_change(struct ring *ring, int cpu, bool with_twin)
{
	ring_consume_lock(ring, cpu);
	/* A CPU on its way up or down writes records, and a grace period does not wait for it. */
	cpus_read_lock();
	mutex_lock(&ring_shape_mutex);
	ring_pin(ring);
	return (struct change){ ring, cpu, with_twin };
}

static void end_change(struct change *change)
{
	for_each_changed_lane(lane, change)
		ring_store_free(&lane->staged);
	ring_unpin(change->ring);
	mutex_unlock(&ring_shape_mutex);
	cpus_read_unlock();
	ring_consume_unlock(change->ring, change->cpu);
}

DEFINE_CLASS(change, struct change, end_change(&_T), begin_change(ring, cpu, with_twin),
	     struct ring *ring, int cpu, bool with_twin)

static void shut_gates(struct change *change)
{
	for_each_changed_lane(lane, change)
		atomic_or(RING_GATE_REBUILD, &lane->home->gate);
	/* Nothing is recorded meanwhile. */
	if (!early_boot_irqs_disabled)
		synchronize_rcu_soon();
}

static void open_gate(struct ring_lane *lane)
{
	atomic_fetch_andnot_release(RING_GATE_REBUILD, &lane->home->gate);	/* order E */
}

/* The fill level that a sleeper waits for now lies elsewhere. */
static void rouse_sleepers(struct ring_lane *lane)
{
	if (READ_ONCE(lane->wake_at) != RING_WAKE_NEVER)
		ring_wake(lane->home->ring, lane->cpu);
}

/* Clears each lane, in its staged store if it has one, and lets the writers back in. */
static void rebuild(struct change *change)
{
	for_each_changed_lane(lane, change) {
		scoped_guard(ring_lane, lane) {
			if (lane->staged.count && lane->staged.order == lane->store.order)
				ring_lane_restock(lane);
			else if (lane->staged.count)
				swap(lane->store, lane->staged);
			ring_lane_reset(lane);
		}
		open_gate(lane);
		rouse_sleepers(lane);
	}
}

/*
 * On the lane's CPU, unless that is down. A writer that has yet to enter, or has
 * left, holds nothing of the store. The gate is for NMIs.
 */
static void try_restock(void *data)
{
	struct ring_lane *lane = data;

	guard(ring_lane)(lane);
	if (READ_ONCE(lane->head) & RING_HEAD_DEPTH)
		return;
	atomic_or(RING_GATE_REBUILD, &lane->home->gate);
	barrier();
	ring_lane_restock(lane);
	open_gate(lane);
}

static void restock(struct ring_lane *lane)
{
	unsigned int count = lane->staged.count;

	for (;;) {
		if (early_boot_irqs_disabled ||
		    smp_call_function_single(lane->cpu, try_restock, lane, true))
			try_restock(lane);
		if (lane->store.count == count)
			break;
		cond_resched();
	}
	rouse_sleepers(lane);
}

/* A twin is as big as its original, unless it is parked. @count is the original's, or 0. */
static unsigned long wanted_count(struct ring *ring, int cpu, unsigned long count,
				  unsigned int order)
{
	struct ring *original = ring->keeper;

	if (ring->parked)
		return RING_COUNT_MIN;
	return count ?: ring_count_for(cpu == RING_ALL_CPUS ? original->asked :
							      ring_cpu(original, cpu)->asked, order);
}

static int stage(struct change *change, unsigned long count, unsigned int order)
{
	long growth = 0;
	int err;

	for_each_changed_lane(lane, change) {
		unsigned long wanted = wanted_count(lane->home->ring, lane->cpu, count, order);

		if (lane->mappings || lane->vault)
			return -EBUSY;
		if (wanted > RING_COUNT_MAX)
			return -ENOMEM;
		if (order == lane->store.order)
			wanted -= min_t(unsigned long, wanted, lane->store.count);
		growth += wanted << order;
	}
	if (!can_spare(growth))
		return -ENOMEM;

	for_each_changed_lane(lane, change) {
		unsigned long wanted = wanted_count(lane->home->ring, lane->cpu, count, order);
		unsigned int reused = order == lane->store.order ? lane->store.count + 1 : 0;

		if (wanted + 1 == reused)
			continue;
		err = ring_store_alloc(&lane->staged, lane->cpu, wanted, order, reused);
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
	if (change->cpu == RING_ALL_CPUS) {
		count = wanted_count(change->ring->keeper, RING_ALL_CPUS, count, order);
		for_each_changed_ring(each, change) {
			WRITE_ONCE(each->count, wanted_count(each, RING_ALL_CPUS, count, order));
			WRITE_ONCE(each->order, order);
		}
	}
	if (clear) {
		shut_gates(change);
		rebuild(change);
		return 0;
	}
	for_each_changed_lane(lane, change) {
		if (lane->staged.count)
			restock(lane);
	}
	return 0;
}

/* Rounds @bytes up to whole sub-buffers, at least two. Keeps the newest records that fit. */
int ring_resize(struct ring *ring, unsigned long bytes, int cpu)
{
	if (cpu != RING_ALL_CPUS && !ring_has_cpu(ring, cpu))
		return -EINVAL;

	CLASS(change, change)(ring, cpu, true);
	int err = reshape(&change, ring_count_for(bytes, ring->order), ring->order, false);

	if (!err)
		ring_note_size(ring, bytes, cpu);
	return err;
}

/* Makes sub-buffers 2^@order pages. A change keeps each lane's size, and clears it. */
int ring_set_order(struct ring *ring, unsigned int order)
{
	if (order > RING_ORDER_MAX)
		return -EINVAL;

	CLASS(change, change)(ring, RING_ALL_CPUS, true);

	return order == ring->order ? 0 : reshape(&change, 0, order, true);
}

/* A parked twin is cleared, gives up nearly all its memory, and refuses swaps. */
int ring_park_twin(struct ring *twin, bool parked)
{
	CLASS(change, change)(twin, RING_ALL_CPUS, false);
	int err;

	if (twin->parked == parked)
		return 0;
	twin->parked = parked;
	/* There is nothing to keep either way, and clearing interrupts no CPU. */
	err = reshape(&change, 0, twin->order, true);
	if (err)
		twin->parked = !parked;
	return err;
}

/* Forgets the records and zeroes the statistics. */
void ring_clear(struct ring *ring, int cpu)
{
	CLASS(change, change)(ring, cpu, false);
	bool blank = true;

	for_each_changed_lane(lane, &change)
		blank &= ring_lane_is_blank(lane);
	if (blank)
		return;
	shut_gates(&change);
	rebuild(&change);
}

/* Clears, since old and new times do not compare. NULL is sched_clock(), called directly. */
void ring_set_clock(struct ring *ring, u64 (*clock)(void))
{
	CLASS(change, change)(ring, RING_ALL_CPUS, true);

	shut_gates(&change);
	for_each_changed_ring(each, &change)
		WRITE_ONCE(each->clock, clock);
	rebuild(&change);
}

/* For a @clock that goes on from where the present one is, and cannot be traced. */
void ring_hand_over_clock(struct ring *ring, u64 (*clock)(void))
{
	CLASS(change, change)(ring, RING_ALL_CPUS, true);

	for_each_changed_ring(each, &change)
		WRITE_ONCE(each->clock, clock);
	for_each_changed_lane(lane, &change)
		ring_lane_set_room(lane);
}
