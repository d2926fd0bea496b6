// SPDX-License-Identifier: GPL-2.0
/*
 * Creating and destroying ring buffers, and CPU hotplug. A CPU gets its per-CPU buffers
 * when it first comes online, and keeps them when it goes offline.
 */
#include <linux/cpu.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "cpu_buffer.h"

DEFINE_MUTEX(rb_resize_mutex);
static LIST_HEAD(ring_buffers);
static struct cpumask known_cpus, offline_cpus;

/* The number of CPUs that have ever been online, and therefore have buffers. */
unsigned int rb_known_cpus(void)
{
	return cpumask_weight(&known_cpus);
}

static int add_cpu_buffer(struct ring_buffer *rb, int cpu, unsigned int count)
{
	struct rb_cpu_state *state = rb_cpu(rb, cpu);
	struct rb_cpu_buffer *cpu_buffer;

	if (READ_ONCE(state->cpu_buffer))
		return 0;
	cpu_buffer = rb_cpu_alloc(state, cpu, count, true);
	if (!cpu_buffer)
		return -ENOMEM;
	rb_cpu_reset(cpu_buffer);
	/*
	 * Pairs with the address dependency in rb_cpu_get_locked(), which does not read
	 * ->disabled. Orders the initialization of the buffer before the pointer.
	 */
	smp_store_release(&state->cpu_buffer, cpu_buffer);
	/*
	 * Pairs with the acquire of ->disabled in rb_reserve() and its variants. A writer
	 * that sees the flag cleared also sees the buffer.
	 */
	atomic_fetch_andnot_release(RB_DISABLE_ABSENT, &state->disabled);
	return 0;
}

/*
 * Also wakes the waiters. They still have to register with a newly allocated buffer, and a
 * CPU cannot wake them for the records that it writes while it is not online.
 */
static int mark_cpu_offline(unsigned int cpu, bool offline)
{
	struct ring_buffer *rb;

	guard(mutex)(&rb_resize_mutex);
	assign_cpu(cpu, &offline_cpus, offline);
	list_for_each_entry(rb, &ring_buffers, list) {
		rb_set_cpu_offline(rb, cpu, offline);
		rb_wake(rb, cpu);
	}
	return 0;
}

static int on_cpu_up(unsigned int cpu)
{
	return mark_cpu_offline(cpu, false);
}

static int on_cpu_down(unsigned int cpu)
{
	return mark_cpu_offline(cpu, true);
}

static int add_cpu_buffers(unsigned int cpu)
{
	struct ring_buffer *rb;

	guard(mutex)(&rb_resize_mutex);
	list_for_each_entry(rb, &ring_buffers, list) {
		if (add_cpu_buffer(rb, cpu, rb->count))
			return -ENOMEM;
	}
	cpumask_set_cpu(cpu, &known_cpus);
	return 0;
}

static int prepare_cpu(unsigned int cpu)
{
	return add_cpu_buffers(cpu) ?: on_cpu_up(cpu);
}

static int register_hotplug(void)
{
	static DEFINE_MUTEX(mutex);
	static bool registered;
	int err;

	guard(mutex)(&mutex);
	if (registered)
		return 0;
	err = cpuhp_setup_state(CPUHP_TRACE_RB_PREPARE, "trace/ring:prepare", prepare_cpu, on_cpu_down);
	if (err)
		return err;
	/* These callbacks run on the CPU itself, so none of its writes is in progress. */
	WARN_ON_ONCE(cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "trace/ring:online", on_cpu_up,
					       on_cpu_down) < 0);
	registered = true;
	return 0;
}

static void register_rb(struct ring_buffer *rb)
{
	int cpu;

	lockdep_assert_held(&rb_resize_mutex);
	for_each_cpu(cpu, &offline_cpus)
		rb_set_cpu_offline(rb, cpu, true);
	list_add_rcu(&rb->list, &ring_buffers);
}

static void free_rb(struct ring_buffer *rb)
{
	int cpu;

	/*
	 * On PREEMPT_RT each irq_work_sync() waits for a grace period, so skip those that
	 * are idle and wait once for all.
	 */
	for_each_possible_cpu(cpu)
		if (irq_work_is_busy(&rb_cpu(rb, cpu)->wake))
			irq_work_sync(&rb_cpu(rb, cpu)->wake);
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		synchronize_rcu();
	for_each_possible_cpu(cpu)
		rb_cpu_destroy(rb_cpu(rb, cpu)->cpu_buffer);
	kfree(rb->parts);
	kvfree(rb->backup);
	free_percpu(rb->cpus);
	kfree(rb);
}

static struct ring_buffer *alloc_rb(void)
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

/* Each per-CPU buffer of a snapshot buffer gets the size of the primary's. */
static unsigned long initial_count(struct ring_buffer *rb, int cpu)
{
	unsigned long bytes = rb->shrunk ? 0 : rb_size(rb->primary, cpu);

	return bytes ? rb_subbufs_for(bytes, rb->order) : rb->count;
}

/* Allocates the per-CPU buffers of @rb. On failure, frees @rb and returns NULL. */
static struct ring_buffer *populate_rb(struct ring_buffer *rb)
{
	unsigned long pages = 0;
	int cpu;

	for_each_cpu(cpu, &known_cpus)
		pages += initial_count(rb, cpu) << rb->order;
	if (!enough_memory(pages))
		goto fail;

	for_each_cpu(cpu, &known_cpus) {
		if (add_cpu_buffer(rb, cpu, initial_count(rb, cpu)))
			goto fail;
	}
	register_rb(rb);
	return rb;

fail:
	free_rb(rb);
	return NULL;
}

/*
 * Saves the requested size. A change of the sub-buffer size starts from it, so that
 * rounding errors do not accumulate.
 */
void rb_save_size(struct ring_buffer *rb, unsigned long bytes, int which)
{
	int cpu;

	if (which == RB_ALL_CPUS)
		rb->requested = bytes;
	for_each_rb_cpu(cpu, which)
		rb_cpu(rb, cpu)->requested = bytes;
}

/* Returns an enabled ring buffer in overwrite mode, or NULL. Works from early_trace_init() on. */
struct ring_buffer *rb_create(unsigned long bytes_per_cpu)
{
	unsigned long count = rb_subbufs_for(bytes_per_cpu, 0);
	struct ring_buffer *rb;

	if (count > RB_COUNT_MAX || register_hotplug())
		return NULL;
	rb = alloc_rb();
	if (!rb)
		return NULL;
	rb->count = count;
	rb_save_size(rb, bytes_per_cpu, RB_ALL_CPUS);

	guard(mutex)(&rb_resize_mutex);
	return populate_rb(rb);
}

/* For persistent.c, which supplies the pages for all possible CPUs and enables recording. */
struct ring_buffer *rb_create_pageless(unsigned long count)
{
	struct ring_buffer *rb = register_hotplug() ? NULL : alloc_rb();
	int cpu;

	if (!rb)
		return NULL;
	rb->count = count;
	rb->persistent = true;
	for_each_possible_cpu(cpu) {
		struct rb_cpu_state *state = rb_cpu(rb, cpu);

		state->cpu_buffer = rb_cpu_alloc(state, cpu, count, false);
		if (!state->cpu_buffer) {
			free_rb(rb);
			return NULL;
		}
	}

	guard(mutex)(&rb_resize_mutex);
	register_rb(rb);
	return rb;
}

static struct ring_buffer *create_snapshot(struct ring_buffer *rb, bool shrunk)
{
	struct ring_buffer *snapshot;

	guard(mutex)(&rb_resize_mutex);
	if (WARN_ON_ONCE(rb->snapshot || rb->primary != rb || rb->persistent))
		return NULL;
	snapshot = alloc_rb();
	if (!snapshot)
		return NULL;
	snapshot->primary = rb;
	snapshot->clock = rb->clock;
	snapshot->overwrite = rb->overwrite;
	snapshot->order = rb->order;
	snapshot->shrunk = shrunk;
	snapshot->count = shrunk ? RB_COUNT_MIN : rb->count;
	rb->snapshot = populate_rb(snapshot);
	return rb->snapshot;
}

struct ring_buffer *rb_create_snapshot(struct ring_buffer *rb)
{
	return create_snapshot(rb, false);
}

struct ring_buffer *rb_create_min_snapshot(struct ring_buffer *rb)
{
	return create_snapshot(rb, true);
}

/* The caller ensures that no new use of @rb starts. This waits for running writes and swaps. */
void rb_destroy(struct ring_buffer *rb)
{
	struct ring_buffer *primary;

	if (!rb)
		return;
	/* A consumer of the primary may still be reading a buffer that was swapped into @rb. */
	primary = rb->primary;
	rb_consume_lock(primary, RB_ALL_CPUS);
	scoped_guard(mutex, &rb_resize_mutex) {
		WARN_ON_ONCE(rb->snapshot);
		primary->snapshot = NULL;
		list_del_rcu(&rb->list);
		rb_pin(rb);
	}
	rb_consume_unlock(primary, RB_ALL_CPUS);
	synchronize_rcu();
	free_rb(rb);
}

/* Pauses or resumes all ring buffers. A stopped task may hold the mutex, so it is not taken. */
void rb_pause_all(bool paused)
{
	struct ring_buffer *rb;

	list_for_each_entry_rcu(rb, &ring_buffers, list, irqs_disabled()) {
		if (paused)
			rb_pause(rb, RB_ALL_CPUS);
		else
			rb_resume(rb, RB_ALL_CPUS);
	}
}

/* Selects whether a full buffer overwrites its oldest records or drops new ones. */
void rb_set_overwrite(struct ring_buffer *rb, bool overwrite)
{
	guard(mutex)(&rb_resize_mutex);
	for (struct ring_buffer *each = rb; each; each = each->snapshot)
		WRITE_ONCE(each->overwrite, overwrite);
}
