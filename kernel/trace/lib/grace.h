/* SPDX-License-Identifier: GPL-2.0 */
/* RCU grace periods that allow for CPU hotplug and for isolated CPUs. */
#ifndef _TRACE_LIB_GRACE_H
#define _TRACE_LIB_GRACE_H

#include <linux/cpu.h>
#include <linux/rcupdate.h>
#include <linux/sched/isolation.h>

/*
 * Wait for the ftrace callbacks that are running with preemption disabled. A CPU that is
 * coming online runs callbacks before RCU watches it, so also wait for any hotplug
 * operation to finish.
 */
static inline void synchronize_tracers(void)
{
	cpus_read_lock();
	synchronize_rcu();
	cpus_read_unlock();
}

static inline bool any_cpu_is_isolated(void)
{
	int cpu;

	/* Cpusets cannot be queried this early, and no other CPU is running yet. */
	if (system_state == SYSTEM_BOOTING)
		return false;
	for_each_online_cpu(cpu)
		if (cpu_is_isolated(cpu))
			return true;
	return false;
}

/* An expedited grace period interrupts every busy CPU, so avoid it if any CPU is isolated. */
static inline void synchronize_rcu_soon(void)
{
	if (any_cpu_is_isolated())
		synchronize_rcu();
	else
		synchronize_rcu_expedited();
}

#endif /* _TRACE_LIB_GRACE_H */
