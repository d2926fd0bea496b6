// SPDX-License-Identifier: GPL-2.0
/*
 * Changes that need the writers out of the way. Each allocates first, so that
 * a failure changes nothing, and then waits once for all CPUs. A record that
 * arrives during the wait is counted as dropped.
 */
#include <linux/cpu.h>
#include <linux/rcupdate.h>

#include "lane.h"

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
	/* Expedited, because records are being dropped. */
	if (!early_boot_irqs_disabled)
		synchronize_rcu_expedited();
}

/* Puts each lane into its staged store, if it has one, and lets the writers back in. */
static void rebuild(struct change *change, bool clear)
{
	for_each_changed_lane(lane, change) {
		scoped_guard(ring_lane, lane) {
			if (lane->staged.count && lane->staged.order == lane->store.order)
				ring_lane_restock(lane);
			else if (lane->staged.count)
				swap(lane->store, lane->staged);
			if (clear)
				ring_lane_reset(lane);
		}
		atomic_fetch_andnot_release(RING_GATE_REBUILD, &lane->home->gate); /* order E */

		/* The fill level that a sleeper waits for now lies elsewhere. */
		if (READ_ONCE(lane->wake_at) != RING_WAKE_NEVER)
			ring_wake(lane->home->ring, lane->cpu);
	}
}

/* A twin is as big as its original, unless it is parked. @count is the original's, or 0. */
static unsigned long wanted_count(struct ring *ring, int cpu, unsigned long count,
				  unsigned int order)
{
	if (ring->parked)
		return RING_COUNT_MIN;
	return count ?: ring_count_for(ring_size(ring->keeper, cpu), order);
}

/* Returns how many lanes change, or an error. */
static int stage(struct change *change, unsigned long count, unsigned int order)
{
	int err, staged = 0;
	long growth = 0;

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
	if (growth > si_mem_available())
		return -ENOMEM;

	for_each_changed_lane(lane, change) {
		unsigned long wanted = wanted_count(lane->home->ring, lane->cpu, count, order);
		unsigned int reused = order == lane->store.order ? lane->store.count + 1 : 0;

		if (wanted + 1 == reused)
			continue;
		err = ring_store_alloc(&lane->staged, lane->cpu, wanted, order, reused);
		if (err)
			return err;
		staged++;
	}
	return staged;
}

/* Gives each lane @count slots of @order or, for a @count of 0, as many bytes as now. */
static int reshape(struct change *change, unsigned long count, unsigned int order, bool clear)
{
	int staged = stage(change, count, order);

	if (staged < 0)
		return staged;
	if (change->cpu == RING_ALL_CPUS) {
		count = wanted_count(change->ring->keeper, RING_ALL_CPUS, count, order);
		for_each_changed_ring(each, change) {
			WRITE_ONCE(each->count, wanted_count(each, RING_ALL_CPUS, count, order));
			WRITE_ONCE(each->order, order);
		}
	}
	if (staged || clear) {
		shut_gates(change);
		rebuild(change, clear);
	}
	return 0;
}

/* Rounds @bytes up to whole sub-buffers, at least two. Keeps the newest records that fit. */
int ring_resize(struct ring *ring, unsigned long bytes, int cpu)
{
	if (cpu != RING_ALL_CPUS && !ring_has_cpu(ring, cpu))
		return -EINVAL;

	CLASS(change, change)(ring, cpu, true);

	return reshape(&change, ring_count_for(bytes, ring->order), ring->order, false);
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
	err = reshape(&change, 0, twin->order, parked);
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
	rebuild(&change, true);
}

/* Clears, since old and new times do not compare. NULL is sched_clock(), called directly. */
void ring_set_clock(struct ring *ring, u64 (*clock)(void))
{
	CLASS(change, change)(ring, RING_ALL_CPUS, true);

	shut_gates(&change);
	for_each_changed_ring(each, &change)
		WRITE_ONCE(each->clock, clock);
	rebuild(&change, true);
}
