/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_BASE_GRACE_H
#define _TRACE_BASE_GRACE_H

#include <linux/cpu.h>
#include <linux/rcupdate.h>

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

#endif /* _TRACE_BASE_GRACE_H */
