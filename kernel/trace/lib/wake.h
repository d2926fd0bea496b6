/* SPDX-License-Identifier: GPL-2.0 */
/* A check to make before queueing an irq_work from a tracing callback. */
#ifndef _TRACE_LIB_WAKE_H
#define _TRACE_LIB_WAKE_H

#include <linux/cpumask.h>
#include <linux/smp.h>

/*
 * Whether this CPU may queue an irq_work. Work that a CPU queues while it goes online or
 * offline might never run, and could then not be queued on any other CPU. Call this
 * before marking the work as pending, so that the next callback tries again.
 *
 * On PREEMPT_RT a thread runs the work, and it is parked while the CPU is still online.
 */
static __always_inline bool can_wake(void)
{
	unsigned int cpu = raw_smp_processor_id();

	return cpu_online(cpu) && !(IS_ENABLED(CONFIG_PREEMPT_RT) && cpu_dying(cpu));
}

#endif /* _TRACE_LIB_WAKE_H */
