/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_LIB_WAKE_H
#define _TRACE_LIB_WAKE_H

#include <linux/cpumask.h>
#include <linux/smp.h>

/*
 * Whether a hook may queue an irq_work. One that a CPU queues on its way up or down
 * might never run, and could then not be queued anywhere else. Ask this before
 * noting that the work is under way, so that the next hit tries again.
 *
 * On PREEMPT_RT a thread runs the work, and that is parked while the CPU is still online.
 */
static __always_inline bool can_wake(void)
{
	unsigned int cpu = raw_smp_processor_id();

	return cpu_online(cpu) && !(IS_ENABLED(CONFIG_PREEMPT_RT) && cpu_dying(cpu));
}

#endif /* _TRACE_LIB_WAKE_H */
