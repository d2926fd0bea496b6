/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_LIB_GRACE_H
#define _TRACE_LIB_GRACE_H

#include <linux/cpu.h>
#include <linux/rcupdate.h>
#include <linux/sched/isolation.h>

/*
 * A grace period for what a function callback reads with preemption off. A CPU
 * on its way up runs those before RCU knows of it, so that is waited for too.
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

	/* The host's cpusets cannot be asked yet, and no other CPU runs. */
	if (system_state == SYSTEM_BOOTING)
		return false;
	for_each_online_cpu(cpu)
		if (cpu_is_isolated(cpu))
			return true;
	return false;
}

/* An expedited grace period interrupts every busy CPU, which isolated ones must be spared. */
static inline void synchronize_rcu_soon(void)
{
	if (any_cpu_is_isolated())
		synchronize_rcu();
	else
		synchronize_rcu_expedited();
}

#endif /* _TRACE_LIB_GRACE_H */
