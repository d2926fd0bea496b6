/* SPDX-License-Identifier: GPL-2.0 */
/* Code that runs on a CPU which is not online, and so may be outside every grace period. */
#ifndef _TRACE_LIB_OFFLINE_H
#define _TRACE_LIB_OFFLINE_H

#include <linux/cpumask.h>
#include <linux/sched.h>
#include <linux/smp.h>

#include "lib/rarely.h"

/*
 * A grace period need not wait for the idle task of a CPU that is not online, although RCU says
 * that it is watching. So a filter, a trigger or a BPF map could be freed under a callback there.
 */
static __always_inline bool in_offline_idle(void)
{
	return rarely(!current->pid) && !cpu_online(raw_smp_processor_id());
}

/* The part of in_offline_idle() that not even synchronize_tracers() waits for. */
static __always_inline bool on_dead_cpu(void)
{
	return in_offline_idle() && cpu_dying(raw_smp_processor_id());
}

#endif /* _TRACE_LIB_OFFLINE_H */
