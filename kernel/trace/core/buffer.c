// SPDX-License-Identifier: GPL-2.0
/* An instance's ring: its size, clock and gate. */
#include <linux/export.h>
#include <linux/kernel.h>

#include "core/comms.h"
#include "core/instance.h"

unsigned long default_ring_bytes = 1408 * 1024;

arch_spinlock_t latency_report_lock = __ARCH_SPIN_LOCK_UNLOCKED;

static void forget_report(struct trace_array *tr)
{
	guard(report)();
	tr->report = (struct latency_report){};
}

int instance_resize(struct trace_array *tr, unsigned long bytes, int cpu, struct refusal *why)
{
	int err;

	if (cpu != RING_ALL_CPUS && !ring_has_cpu(tr->ring, cpu))
		return refuse(why, -EINVAL, NEVER_ONLINE, cpu);
	err = cpu == RING_ALL_CPUS ? 0 : instance_expand(tr, why);
	if (err)
		return err;
	err = comms_start(why);
	if (err)
		return err;
	err = ring_resize(tr->ring, bytes, cpu);
	if (err == -EBUSY)
		return refuse(why, err, "cannot resize to '%lu' KiB: %s", bytes >> 10,
			      instance_why_fixed(tr));
	if (err)
		return refuse(why, err, "no memory for a ring of '%lu' KiB a CPU", bytes >> 10);
	tr->expanded = true;
	return 0;
}

/* Whatever is about to record calls this first. */
int instance_expand(struct trace_array *tr, struct refusal *why)
{
	return tr->expanded ? 0 : instance_resize(tr, default_ring_bytes, RING_ALL_CPUS, why);
}

void instance_clear(struct trace_array *tr, int cpu)
{
	u64 now = ring_now(tr->ring);

	ring_clear(tr->ring, cpu);
	if (cpu != RING_ALL_CPUS)
		return;
	tr->cleared_at = now;
	forget_report(tr);
}

/* Called whenever an instance comes, goes or gets another clock. */
void instances_guard_clocks(void)
{
	struct trace_array *tr;
	bool traceable = false;

	for_each_instance(tr)
		traceable |= tr->clock->traceable;
	for_each_instance(tr)
		ring_set_wary(tr->ring, traceable);
}

/* Stamps of two clocks cannot be compared, so the records go. */
void instance_set_clock(struct trace_array *tr, const struct named_clock *clock)
{
	ring_pause(tr->ring, RING_ALL_CPUS);
	ring_set_clock(tr->ring, clock->read);
	WRITE_ONCE(tr->clock, clock);
	instances_guard_clocks();
	/* Without memory, tasks whose pids were given out again show as unknown. */
	comms_serve(tr, NULL);
	instance_update_tracer(tr, NULL);
	tr->cleared_at = ring_now(tr->ring);
	forget_report(tr);
	ring_resume(tr->ring, RING_ALL_CPUS);
}

int instance_set_clock_by_name(struct trace_array *tr, char *name, struct refusal *why)
{
	const struct named_clock *clock = named_clock_find(name);

	if (!clock)
		return refuse_at(why, name, -EINVAL,
				 "no clock is called '%.64s'; trace_clock lists them", name);
	instance_set_clock(tr, clock);
	return 0;
}

/* "global" is "local" with the CPUs brought into step, so what the boot has recorded stays. */
void __init instance_make_clock_global(struct trace_array *tr)
{
	const struct named_clock *clock = named_clock_find("global");

	ring_hand_over_clock(tr->ring, clock->read);
	WRITE_ONCE(tr->clock, clock);
	tr->booted.clock = clock;
	comms_serve(tr, NULL);
	instance_update_tracer(tr, NULL);
}

void instance_set_cpus(struct trace_array *tr, const struct cpumask *cpus)
{
	bool fewer = !cpumask_subset(tr->cpus, cpus);
	int cpu;

	cpumask_copy(tr->cpus, cpus);
	for_each_possible_cpu(cpu)
		ring_set_cpu_on(tr->ring, cpu, cpumask_test_cpu(cpu, cpus));
	if (!fewer)
		return;
	/* Sleepers no longer make sure that those CPUs hear of them, so tell of their last records. */
	synchronize_rcu();
	ring_wake(tr->ring, RING_ALL_CPUS);
}

int instance_set_cpus_by_mask(struct trace_array *tr, char *hex, struct refusal *why)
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
		instance_set_cpus(tr, cpus);
	free_cpumask_var(cpus);
	return err;
}

/* The top level's tracing_on, for the kernel's own use. All work from any context. */

void tracing_on(void)
{
	if (top_instance.ring)
		ring_set_on(top_instance.ring, true);
}
EXPORT_SYMBOL_GPL(tracing_on);

void tracing_off(void)
{
	if (top_instance.ring)
		ring_set_on(top_instance.ring, false);
}
EXPORT_SYMBOL_GPL(tracing_off);

int tracing_is_on(void)
{
	return top_instance.ring && ring_is_on(top_instance.ring);
}
EXPORT_SYMBOL_GPL(tracing_is_on);

/* These nest, and leave tracing_on alone. */

void tracing_stop(void)
{
	if (top_instance.ring)
		ring_pause(top_instance.ring, RING_ALL_CPUS);
}

void tracing_start(void)
{
	if (top_instance.ring)
		ring_resume(top_instance.ring, RING_ALL_CPUS);
}
