/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The worst case that a latency tracer has seen.
 *
 * The ring buffer is not emptied when a critical section begins. When a section ends that is
 * long enough to keep, the buffer is swapped with the snapshot buffer. The report then gives
 * the start time and the CPU that select the section's records in the snapshot.
 */
#ifndef _TRACE_CORE_LATENCY_REPORT_H
#define _TRACE_CORE_LATENCY_REPORT_H

#include <linux/cleanup.h>
#include <linux/spinlock.h>

#include "core/record_types.h"

struct latency_report {
	u64 start, length;		/* in trace clock units; @start is 0 for no report */
	int cpu;
	bool all_cpus;			/* the other CPUs' records belong to it too */
	bool records_lost;		/* the buffers could not be swapped */
	bool overlaps;			/* they were swapped for another after @start */

	/*
	 * Valid if first_call.ip is set: the first line of the report, which is not in the
	 * buffer, and the addresses at which the critical section started and ended.
	 */
	struct function_record first_call;
	unsigned long started_at, ended_at;

	char comm[TASK_COMM_LEN];	/* the task that was delayed, or delayed others */
	pid_t pid;
	kuid_t uid;
	int nice, policy, rt_priority;
};

/* An arch spinlock with raw interrupt masking, because the tracers hook the ordinary kinds. */
extern arch_spinlock_t trace_report_lock;

DEFINE_LOCK_GUARD_0(report,
		    ({ raw_local_irq_save(_T->flags); arch_spin_lock(&trace_report_lock); }),
		    ({ arch_spin_unlock(&trace_report_lock); raw_local_irq_restore(_T->flags); }),
		    unsigned long flags)

#endif /* _TRACE_CORE_LATENCY_REPORT_H */
