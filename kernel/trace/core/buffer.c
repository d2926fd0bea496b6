// SPDX-License-Identifier: GPL-2.0
/* An instance's ring buffer: its size, its clock, and turning recording on and off. */
#include <linux/export.h>
#include <linux/kernel.h>

#include "core/comms.h"
#include "core/instance.h"
#include "core/record.h"

unsigned long trace_buf_bytes = 1408 * 1024;

arch_spinlock_t trace_report_lock = __ARCH_SPIN_LOCK_UNLOCKED;

static void clear_report(struct trace_array *tr)
{
	guard(report)();
	tr->report = (struct latency_report){};
}

int trace_resize_buffer(struct trace_array *tr, unsigned long bytes, int cpu, struct refusal *why)
{
	int err;

	lockdep_assert_held(&trace_mutex);
	if (cpu != RB_ALL_CPUS && !rb_has_cpu(tr->rb, cpu))
		return refuse(why, -EINVAL, NEVER_ONLINE, cpu);
	err = cpu == RB_ALL_CPUS ? 0 : trace_expand_buffer(tr, why);
	err = err ?: trace_comm_alloc(why);
	if (err)
		return err;
	err = rb_resize(tr->rb, bytes, cpu);
	if (err == -EBUSY)
		return refuse(why, err, "cannot resize to '%lu' KiB: %s", bytes >> 10,
			      buffer_busy_reason(tr));
	if (err)
		return refuse(why, err, "no memory for a buffer of '%lu' KiB per CPU", bytes >> 10);
	tr->expanded = true;
	return 0;
}

/* Gives a minimal boot-time buffer its full size. Call before enabling anything that records. */
int trace_expand_buffer(struct trace_array *tr, struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	return tr->expanded ? 0 : trace_resize_buffer(tr, trace_buf_bytes, RB_ALL_CPUS, why);
}

void trace_clear_buffer(struct trace_array *tr, int cpu)
{
	u64 now = rb_now(tr->rb);

	lockdep_assert_held(&trace_mutex);
	rb_reset(tr->rb, cpu);
	if (cpu != RB_ALL_CPUS)
		return;
	tr->cleared_at = now;
	clear_report(tr);
	trace_parts_cleared(tr);
}

/*
 * The fast paths neither check for writes from inside a clock that runs traceable code, nor
 * export records. Call after an instance is added or removed, or either of those changes.
 */
void trace_update_fast_paths(void)
{
	bool careful = static_key_enabled(&trace_export_key);
	struct trace_array *tr;

	for_each_instance(tr)
		careful |= tr->clock->traceable;
	for_each_instance(tr)
		rb_set_careful(tr->rb, careful);
}

/* Timestamps of different clocks cannot be compared, so this empties the buffer. */
void trace_set_clock(struct trace_array *tr, const struct trace_clock_def *clock)
{
	rb_pause(tr->rb, RB_ALL_CPUS);
	rb_set_clock(tr->rb, clock->read);
	WRITE_ONCE(tr->clock, clock);
	trace_update_fast_paths();
	/* If this runs out of memory, tasks whose PIDs have been reused show as unknown. */
	trace_comm_update(tr, NULL);
	trace_update_tracer(tr, NULL);
	tr->cleared_at = rb_now(tr->rb);
	clear_report(tr);
	trace_parts_cleared(tr);
	rb_resume(tr->rb, RB_ALL_CPUS);
}

int trace_set_clock_by_name(struct trace_array *tr, char *name, struct refusal *why)
{
	const struct trace_clock_def *clock = trace_clock_find(name);

	if (!clock)
		return refuse_at(why, name, -EINVAL,
				 "no clock is called '%.64s'; trace_clock lists them", name);
	trace_set_clock(tr, clock);
	return 0;
}

/* "global" is "local" kept in order across CPUs, so the records made during boot can be kept. */
void __init trace_use_global_clock(struct trace_array *tr)
{
	const struct trace_clock_def *clock = trace_clock_find("global");

	rb_continue_clock(tr->rb, clock->read);
	WRITE_ONCE(tr->clock, clock);
	tr->booted.clock = clock;
	trace_comm_update(tr, NULL);
	trace_update_tracer(tr, NULL);
}

void trace_set_cpumask(struct trace_array *tr, const struct cpumask *cpus)
{
	bool fewer = !cpumask_subset(tr->cpus, cpus);
	int cpu;

	lockdep_assert_held(&trace_mutex);
	cpumask_copy(tr->cpus, cpus);
	for_each_possible_cpu(cpu)
		rb_set_cpu_on(tr->rb, cpu, cpumask_test_cpu(cpu, cpus));
	if (!fewer)
		return;
	/*
	 * Waiting readers no longer ask the removed CPUs for a wakeup, so wake them here for
	 * the last records of those CPUs.
	 */
	synchronize_rcu();
	rb_wake(tr->rb, RB_ALL_CPUS);
}

int trace_set_cpumask_str(struct trace_array *tr, char *hex, struct refusal *why)
{
	cpumask_var_t cpus;
	int err;

	if (!zalloc_cpumask_var(&cpus, GFP_KERNEL))
		return -ENOMEM;
	err = cpumask_parse(hex, cpus);
	if (err == -EOVERFLOW)
		refuse(why, err, "'%.64s' has bits beyond CPU %u", hex, nr_cpu_ids - 1);
	else if (err)
		refuse(why, err, "'%.64s' is not a mask in hex, such as 3 or ff,00000000", hex);
	else
		trace_set_cpumask(tr, cpus);
	free_cpumask_var(cpus);
	return err;
}

/**
 * tracing_on - resume recording in the top-level instance
 *
 * This sets the switch that the file tracing_on shows.
 *
 * Context: Any context.
 */
void tracing_on(void)
{
	if (trace_top_level.rb)
		rb_set_on(trace_top_level.rb, true);
}
EXPORT_SYMBOL_GPL(tracing_on);

/**
 * tracing_off - stop recording in the top-level instance
 *
 * This clears the switch that the file tracing_on shows. Tracers and events stay enabled,
 * and the buffer keeps its records.
 *
 * Context: Any context.
 */
void tracing_off(void)
{
	if (trace_top_level.rb)
		rb_set_on(trace_top_level.rb, false);
}
EXPORT_SYMBOL_GPL(tracing_off);

/**
 * tracing_is_on - read the top-level instance's tracing_on switch
 *
 * Context: Any context.
 * Return: 1 if it is on, otherwise 0.
 */
int tracing_is_on(void)
{
	return trace_top_level.rb && rb_is_on(trace_top_level.rb);
}
EXPORT_SYMBOL_GPL(tracing_is_on);

/*
 * These two pause and resume the top level from any context. They nest, and leave tracing_on
 * alone.
 */

void tracing_stop(void)
{
	if (trace_top_level.rb)
		rb_pause(trace_top_level.rb, RB_ALL_CPUS);
}

void tracing_start(void)
{
	if (trace_top_level.rb)
		rb_resume(trace_top_level.rb, RB_ALL_CPUS);
}
