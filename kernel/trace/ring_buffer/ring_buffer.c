// SPDX-License-Identifier: GPL-2.0
/* A ring's life and its modes. A CPU gets its lanes as it first comes up, and keeps them. */
#include <linux/cpu.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "cpu_buffer.h"

DEFINE_MUTEX(rb_resize_mutex);
static LIST_HEAD(rings);
static struct cpumask known_cpus, leaving_cpus;

/* How many CPUs have ever been online, and so have lanes. */
unsigned int rb_known_cpus(void)
{
	return cpumask_weight(&known_cpus);
}

static int add_lane(struct ring_buffer *rb, int cpu, unsigned int count)
{
	struct rb_cpu_state *state = rb_cpu(rb, cpu);
	struct rb_cpu_buffer *cpu_buffer;

	if (READ_ONCE(state->cpu_buffer))
		return 0;
	cpu_buffer = rb_cpu_create(state, cpu, count);
	if (!cpu_buffer)
		return -ENOMEM;
	/* Pairs with the address dependency in rb_cpu_get_locked(), which passes no gate. */
	smp_store_release(&state->cpu_buffer, cpu_buffer);
	atomic_fetch_andnot_release(RB_DISABLE_ABSENT, &state->disabled);	/* order E */
	return 0;
}

/*
 * Also wakes the sleepers. They have yet to sign in with a new lane, and a CPU
 * cannot tell them of the records that it writes while it is not online.
 */
static int mark_cpu(unsigned int cpu, bool leaving)
{
	struct ring_buffer *rb;

	guard(mutex)(&rb_resize_mutex);
	cpumask_assign_cpu(cpu, &leaving_cpus, leaving);
	list_for_each_entry(rb, &rings, list) {
		rb_set_cpu_offline(rb, cpu, leaving);
		rb_wake(rb, cpu);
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
	struct ring_buffer *rb;

	guard(mutex)(&rb_resize_mutex);
	list_for_each_entry(rb, &rings, list) {
		if (add_lane(rb, cpu, rb->count))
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

/* Under rb_resize_mutex. */
static void enlist(struct ring_buffer *rb)
{
	int cpu;

	for_each_cpu(cpu, &leaving_cpus)
		rb_set_cpu_offline(rb, cpu, true);
	list_add_rcu(&rb->list, &rings);
}

static void free_ring(struct ring_buffer *rb)
{
	int cpu;

	/* On PREEMPT_RT each of these waits ends in a grace period, and one will do for all. */
	for_each_possible_cpu(cpu)
		if (irq_work_is_busy(&rb_cpu(rb, cpu)->wake))
			irq_work_sync(&rb_cpu(rb, cpu)->wake);
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		synchronize_rcu();
	for_each_possible_cpu(cpu)
		rb_cpu_destroy(rb_cpu(rb, cpu)->cpu_buffer);
	free_percpu(rb->cpus);
	kfree(rb);
}

static struct ring_buffer *alloc_ring(void)
{
	struct ring_buffer *rb = kzalloc(sizeof(*rb), GFP_KERNEL);
	int cpu;

	if (!rb)
		return NULL;
	rb->cpus = alloc_percpu(struct rb_cpu_state);
	if (!rb->cpus) {
		kfree(rb);
		return NULL;
	}
	rb->on = true;
	rb->overwrite = true;
	rb->primary = rb;
	init_rwsem(&rb->consumers);
	init_waitqueue_head(&rb->waiters);

	for_each_possible_cpu(cpu) {
		struct rb_cpu_state *state = rb_cpu(rb, cpu);

		atomic_set(&state->disabled, RB_DISABLE_ABSENT);
		state->rb = rb;
		mutex_init(&state->consumer);
		init_irq_work(&state->wake, rb_wake_work);
		init_waitqueue_head(&state->waiters);
	}
	return rb;
}

/* A twin's lanes are sized as its keeper's. */
static unsigned long first_count(struct ring_buffer *rb, int cpu)
{
	unsigned long bytes = rb->shrunk ? 0 : rb_size(rb->primary, cpu);

	return bytes ? rb_subbufs_for(bytes, rb->order) : rb->count;
}

/* Gives @rb its lanes, or else frees it. */
static struct ring_buffer *populate(struct ring_buffer *rb)
{
	unsigned long pages = 0;
	int cpu;

	for_each_cpu(cpu, &known_cpus)
		pages += first_count(rb, cpu) << rb->order;
	if (!enough_memory(pages))
		goto fail;

	for_each_cpu(cpu, &known_cpus) {
		if (add_lane(rb, cpu, first_count(rb, cpu)))
			goto fail;
	}
	enlist(rb);
	return rb;

fail:
	free_ring(rb);
	return NULL;
}

/* Other sub-buffers are counted from what was asked for, so that roundings do not add up. */
void rb_save_size(struct ring_buffer *rb, unsigned long bytes, int which)
{
	int cpu;

	if (which == RB_ALL_CPUS)
		rb->requested = bytes;
	for_each_rb_cpu(cpu, which)
		rb_cpu(rb, cpu)->requested = bytes;
}

/* An open ring in overwrite mode, or NULL. Works from early_trace_init() on. */
struct ring_buffer *rb_create(unsigned long bytes_per_cpu)
{
	unsigned long count = rb_subbufs_for(bytes_per_cpu, 0);
	struct ring_buffer *rb;

	if (count > RB_COUNT_MAX || follow_hotplug())
		return NULL;
	rb = alloc_ring();
	if (!rb)
		return NULL;
	rb->count = count;
	rb_save_size(rb, bytes_per_cpu, RB_ALL_CPUS);

	guard(mutex)(&rb_resize_mutex);
	return populate(rb);
}

/* For persistent.c, which gives pages to the lanes of all possible CPUs and opens their gates. */
struct ring_buffer *rb_create_pageless(unsigned long count)
{
	struct ring_buffer *rb = follow_hotplug() ? NULL : alloc_ring();
	int cpu;

	if (!rb)
		return NULL;
	rb->count = count;
	rb->persistent = true;
	for_each_possible_cpu(cpu) {
		struct rb_cpu_state *state = rb_cpu(rb, cpu);

		state->cpu_buffer = rb_cpu_alloc(state, cpu, count, false);
		if (!state->cpu_buffer) {
			free_ring(rb);
			return NULL;
		}
	}

	guard(mutex)(&rb_resize_mutex);
	enlist(rb);
	return rb;
}

static struct ring_buffer *create_twin(struct ring_buffer *rb, bool parked)
{
	struct ring_buffer *snapshot;

	guard(mutex)(&rb_resize_mutex);
	if (WARN_ON_ONCE(rb->snapshot || rb->primary != rb || rb->persistent))
		return NULL;
	snapshot = alloc_ring();
	if (!snapshot)
		return NULL;
	snapshot->primary = rb;
	snapshot->clock = rb->clock;
	snapshot->overwrite = rb->overwrite;
	snapshot->order = rb->order;
	snapshot->shrunk = parked;
	snapshot->count = parked ? RB_COUNT_MIN : rb->count;
	rb->snapshot = populate(snapshot);
	return rb->snapshot;
}

struct ring_buffer *rb_create_snapshot(struct ring_buffer *rb)
{
	return create_twin(rb, false);
}

struct ring_buffer *rb_create_min_snapshot(struct ring_buffer *rb)
{
	return create_twin(rb, true);
}

/* Nobody may start to use @rb any more. Writers and swaps under way are waited for. */
void rb_destroy(struct ring_buffer *rb)
{
	struct ring_buffer *keeper;

	if (!rb)
		return;
	/* A consumer of the original may still be reading a lane that was swapped here. */
	keeper = rb->primary;
	rb_consume_lock(keeper, RB_ALL_CPUS);
	scoped_guard(mutex, &rb_resize_mutex) {
		WARN_ON_ONCE(rb->snapshot);
		keeper->snapshot = NULL;
		list_del_rcu(&rb->list);
		rb_pin(rb);
	}
	rb_consume_unlock(keeper, RB_ALL_CPUS);
	synchronize_rcu();
	free_ring(rb);
}

/* The mutex may be held by a task that was stopped, so this does without. */
void rb_pause_all(bool paused)
{
	struct ring_buffer *rb;

	list_for_each_entry_rcu(rb, &rings, list, irqs_disabled()) {
		if (paused)
			rb_pause(rb, RB_ALL_CPUS);
		else
			rb_resume(rb, RB_ALL_CPUS);
	}
}

/* Whether a full lane loses its oldest records or refuses new ones. */
void rb_set_overwrite(struct ring_buffer *rb, bool overwrite)
{
	struct ring_buffer *each;

	guard(mutex)(&rb_resize_mutex);
	for_rb_and_snapshot(each, rb)
		WRITE_ONCE(each->overwrite, overwrite);
}
