// SPDX-License-Identifier: GPL-2.0
/* An instance's ring: its size, clock and gate. */
#include <linux/export.h>
#include <linux/kernel.h>

#include "core/comms.h"
#include "core/instance.h"

unsigned long trace_buf_bytes = 1408 * 1024;

arch_spinlock_t trace_report_lock = __ARCH_SPIN_LOCK_UNLOCKED;

static void forget_report(struct trace_array *tr)
{
	guard(report)();
	tr->report = (struct latency_report){};
}

int trace_resize_buffer(struct trace_array *tr, unsigned long bytes, int cpu, struct refusal *why)
{
	int err;

	if (cpu != RB_ALL_CPUS && !rb_has_cpu(tr->rb, cpu))
		return refuse(why, -EINVAL, NEVER_ONLINE, cpu);
	err = cpu == RB_ALL_CPUS ? 0 : trace_expand_buffer(tr, why);
	if (err)
		return err;
	err = trace_comm_alloc(why);
	if (err)
		return err;
	err = rb_resize(tr->rb, bytes, cpu);
	if (err == -EBUSY)
		return refuse(why, err, "cannot resize to '%lu' KiB: %s", bytes >> 10,
			      buffer_busy_reason(tr));
	if (err)
		return refuse(why, err, "no memory for a ring of '%lu' KiB a CPU", bytes >> 10);
	tr->expanded = true;
	return 0;
}

/* Whatever is about to record calls this first. */
int trace_expand_buffer(struct trace_array *tr, struct refusal *why)
{
	return tr->expanded ? 0 : trace_resize_buffer(tr, trace_buf_bytes, RB_ALL_CPUS, why);
}

void trace_clear_buffer(struct trace_array *tr, int cpu)
{
	u64 now = rb_now(tr->rb);

	rb_reset(tr->rb, cpu);
	if (cpu != RB_ALL_CPUS)
		return;
	tr->cleared_at = now;
	forget_report(tr);
}

/* Called whenever an instance comes, goes or gets another clock. */
void trace_update_clock_guard(void)
{
	struct trace_array *tr;
	bool traceable = false;

	for_each_instance(tr)
		traceable |= tr->clock->traceable;
	for_each_instance(tr)
		rb_set_clock_check(tr->rb, traceable);
}

/* Stamps of two clocks cannot be compared, so the records go. */
void trace_set_clock(struct trace_array *tr, const struct trace_clock_def *clock)
{
	rb_pause(tr->rb, RB_ALL_CPUS);
	rb_set_clock(tr->rb, clock->read);
	WRITE_ONCE(tr->clock, clock);
	trace_update_clock_guard();
	/* Without memory, tasks whose pids were given out again show as unknown. */
	trace_comm_update(tr, NULL);
	trace_update_tracer(tr, NULL);
	tr->cleared_at = rb_now(tr->rb);
	forget_report(tr);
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

/* "global" is "local" with the CPUs brought into step, so what the boot has recorded stays. */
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

	cpumask_copy(tr->cpus, cpus);
	for_each_possible_cpu(cpu)
		rb_set_cpu_on(tr->rb, cpu, cpumask_test_cpu(cpu, cpus));
	if (!fewer)
		return;
	/* Sleepers no longer make sure that those CPUs hear of them, so tell of their last records. */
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

/* The top level's tracing_on, for the kernel's own use. All work from any context. */

void tracing_on(void)
{
	if (trace_top_level.rb)
		rb_set_on(trace_top_level.rb, true);
}
EXPORT_SYMBOL_GPL(tracing_on);

void tracing_off(void)
{
	if (trace_top_level.rb)
		rb_set_on(trace_top_level.rb, false);
}
EXPORT_SYMBOL_GPL(tracing_off);

int tracing_is_on(void)
{
	return trace_top_level.rb && rb_is_on(trace_top_level.rb);
}
EXPORT_SYMBOL_GPL(tracing_is_on);

/* These nest, and leave tracing_on alone. */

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
