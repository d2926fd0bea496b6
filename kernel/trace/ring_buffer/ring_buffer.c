// SPDX-License-Identifier: GPL-2.0
/* A ring's life and its modes. A CPU gets its lanes as it first comes up, and keeps them. */
#include <linux/cpu.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "cpu_buffer.h"

DEFINE_MUTEX(ring_shape_mutex);
static LIST_HEAD(rings);
static struct cpumask known_cpus, leaving_cpus;

/* How many CPUs have ever been online, and so have lanes. */
unsigned int ring_known_cpus(void)
{
	return cpumask_weight(&known_cpus);
}

static int add_lane(struct ring *ring, int cpu, unsigned int count)
{
	struct ring_cpu *home = ring_cpu(ring, cpu);
	struct ring_lane *lane;

	if (READ_ONCE(home->lane))
		return 0;
	lane = ring_lane_create(home, cpu, count);
	if (!lane)
		return -ENOMEM;
	/* Pairs with the address dependency in ring_lock_cpu(), which passes no gate. */
	smp_store_release(&home->lane, lane);
	atomic_fetch_andnot_release(RING_GATE_ABSENT, &home->gate);	/* order E */
	return 0;
}

/*
 * Also wakes the sleepers. They have yet to sign in with a new lane, and a CPU
 * cannot tell them of the records that it writes while it is not online.
 */
static int mark_cpu(unsigned int cpu, bool leaving)
{
	struct ring *ring;

	guard(mutex)(&ring_shape_mutex);
	cpumask_assign_cpu(cpu, &leaving_cpus, leaving);
	list_for_each_entry(ring, &rings, list) {
		ring_set_cpu_leaving(ring, cpu, leaving);
		ring_wake(ring, cpu);
	}
	return 0;
}

static int cpu_comes(unsigned int cpu)
{
	return mark_cpu(cpu, false);
}

static int cpu_goes(unsigned int cpu)
{
	return mark_cpu(cpu, true);
}

static int add_lanes(unsigned int cpu)
{
	struct ring *ring;

	guard(mutex)(&ring_shape_mutex);
	list_for_each_entry(ring, &rings, list) {
		if (add_lane(ring, cpu, ring->count))
			return -ENOMEM;
	}
	cpumask_set_cpu(cpu, &known_cpus);
	return 0;
}

static int prepare_cpu(unsigned int cpu)
{
	return add_lanes(cpu) ?: cpu_comes(cpu);
}

static int follow_hotplug(void)
{
	static DEFINE_MUTEX(mutex);
	static bool following;
	int err;

	guard(mutex)(&mutex);
	if (following)
		return 0;
	err = cpuhp_setup_state(CPUHP_TRACE_RB_PREPARE, "trace/ring:prepare", prepare_cpu, cpu_goes);
	if (err)
		return err;
	/* These run on the CPU itself, between two of its records. */
	WARN_ON_ONCE(cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "trace/ring:online", cpu_comes,
					       cpu_goes) < 0);
	following = true;
	return 0;
}

/* Under ring_shape_mutex. */
static void enlist(struct ring *ring)
{
	int cpu;

	for_each_cpu(cpu, &leaving_cpus)
		ring_set_cpu_leaving(ring, cpu, true);
	list_add_rcu(&ring->list, &rings);
}

static void free_ring(struct ring *ring)
{
	int cpu;

	/* On PREEMPT_RT each of these waits ends in a grace period, and one will do for all. */
	for_each_possible_cpu(cpu)
		if (irq_work_is_busy(&ring_cpu(ring, cpu)->wake))
			irq_work_sync(&ring_cpu(ring, cpu)->wake);
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		synchronize_rcu();
	for_each_possible_cpu(cpu)
		ring_lane_destroy(ring_cpu(ring, cpu)->lane);
	free_percpu(ring->cpus);
	kfree(ring);
}

static struct ring *alloc_ring(void)
{
	struct ring *ring = kzalloc(sizeof(*ring), GFP_KERNEL);
	int cpu;

	if (!ring)
		return NULL;
	ring->cpus = alloc_percpu(struct ring_cpu);
	if (!ring->cpus) {
		kfree(ring);
		return NULL;
	}
	ring->on = true;
	ring->overwrite = true;
	ring->keeper = ring;
	init_rwsem(&ring->consumers);
	init_waitqueue_head(&ring->sleepers);

	for_each_possible_cpu(cpu) {
		struct ring_cpu *home = ring_cpu(ring, cpu);

		atomic_set(&home->gate, RING_GATE_ABSENT);
		home->ring = ring;
		mutex_init(&home->consumer);
		init_irq_work(&home->wake, ring_wake_work);
		init_waitqueue_head(&home->sleepers);
	}
	return ring;
}

/* A twin's lanes are sized as its keeper's. */
static unsigned long first_count(struct ring *ring, int cpu)
{
	unsigned long bytes = ring->parked ? 0 : ring_size(ring->keeper, cpu);

	return bytes ? ring_count_for(bytes, ring->order) : ring->count;
}

/* Gives @ring its lanes, or else frees it. */
static struct ring *populate(struct ring *ring)
{
	unsigned long pages = 0;
	int cpu;

	for_each_cpu(cpu, &known_cpus)
		pages += first_count(ring, cpu) << ring->order;
	if (!can_spare(pages))
		goto fail;

	for_each_cpu(cpu, &known_cpus) {
		if (add_lane(ring, cpu, first_count(ring, cpu)))
			goto fail;
	}
	enlist(ring);
	return ring;

fail:
	free_ring(ring);
	return NULL;
}

/* Other sub-buffers are counted from what was asked for, so that roundings do not add up. */
void ring_note_size(struct ring *ring, unsigned long bytes, int which)
{
	int cpu;

	if (which == RING_ALL_CPUS)
		ring->asked = bytes;
	for_each_ring_cpu(cpu, which)
		ring_cpu(ring, cpu)->asked = bytes;
}

/* An open ring in overwrite mode, or NULL. Works from early_trace_init() on. */
struct ring *ring_create(unsigned long bytes_per_cpu)
{
	unsigned long count = ring_count_for(bytes_per_cpu, 0);
	struct ring *ring;

	if (count > RING_COUNT_MAX || follow_hotplug())
		return NULL;
	ring = alloc_ring();
	if (!ring)
		return NULL;
	ring->count = count;
	ring_note_size(ring, bytes_per_cpu, RING_ALL_CPUS);

	guard(mutex)(&ring_shape_mutex);
	return populate(ring);
}

/* For persistent.c, which gives pages to the lanes of all possible CPUs and opens their gates. */
struct ring *ring_create_pageless(unsigned long count)
{
	struct ring *ring = follow_hotplug() ? NULL : alloc_ring();
	int cpu;

	if (!ring)
		return NULL;
	ring->count = count;
	ring->persistent = true;
	for_each_possible_cpu(cpu) {
		struct ring_cpu *home = ring_cpu(ring, cpu);

		home->lane = ring_lane_alloc(home, cpu, count, false);
		if (!home->lane) {
			free_ring(ring);
			return NULL;
		}
	}

	guard(mutex)(&ring_shape_mutex);
	enlist(ring);
	return ring;
}

static struct ring *create_twin(struct ring *ring, bool parked)
{
	struct ring *twin;

	guard(mutex)(&ring_shape_mutex);
	if (WARN_ON_ONCE(ring->twin || ring->keeper != ring || ring->persistent))
		return NULL;
	twin = alloc_ring();
	if (!twin)
		return NULL;
	twin->keeper = ring;
	twin->clock = ring->clock;
	twin->overwrite = ring->overwrite;
	twin->order = ring->order;
	twin->parked = parked;
	twin->count = parked ? RING_COUNT_MIN : ring->count;
	ring->twin = populate(twin);
	return ring->twin;
}

struct ring *ring_create_twin(struct ring *ring)
{
	return create_twin(ring, false);
}

struct ring *ring_create_parked_twin(struct ring *ring)
{
	return create_twin(ring, true);
}

/* Nobody may start to use @ring any more. Writers and swaps under way are waited for. */
void ring_destroy(struct ring *ring)
{
	struct ring *keeper;

	if (!ring)
		return;
	/* A consumer of the original may still be reading a lane that was swapped here. */
	keeper = ring->keeper;
	ring_consume_lock(keeper, RING_ALL_CPUS);
	scoped_guard(mutex, &ring_shape_mutex) {
		WARN_ON_ONCE(ring->twin);
		keeper->twin = NULL;
		list_del_rcu(&ring->list);
		ring_pin(ring);
	}
	ring_consume_unlock(keeper, RING_ALL_CPUS);
	synchronize_rcu();
	free_ring(ring);
}

/* The mutex may be held by a task that was stopped, so this does without. */
void ring_pause_all(bool paused)
{
	struct ring *ring;

	list_for_each_entry_rcu(ring, &rings, list, irqs_disabled()) {
		if (paused)
			ring_pause(ring, RING_ALL_CPUS);
		else
			ring_resume(ring, RING_ALL_CPUS);
	}
}

/* Whether a full lane loses its oldest records or refuses new ones. */
void ring_set_overwrite(struct ring *ring, bool overwrite)
{
	struct ring *each;

	guard(mutex)(&ring_shape_mutex);
	for_ring_and_twin(each, ring)
		WRITE_ONCE(each->overwrite, overwrite);
}
