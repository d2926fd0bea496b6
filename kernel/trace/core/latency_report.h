/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The worst case that a latency tracer has seen.
 *
 * The ring is not emptied when a stretch begins. When one ends that is worth
 * keeping, the ring is swapped with the spare, and the report says from when
 * on, and on which CPU, the records there belong to it.
 */
#ifndef _TRACE_CORE_LATENCY_REPORT_H
#define _TRACE_CORE_LATENCY_REPORT_H

#include <linux/cleanup.h>
#include <linux/spinlock.h>

#include "core/record_types.h"

struct latency_report {
	u64 start, length;		/* by the ring's clock; @start is 0 if there is none */
	int cpu;
	bool all_cpus;			/* the other CPUs' records belong to it too */
	bool records_lost;		/* it ended while the ring was being changed */

	/* If opening.ip is set: the first line, which is not in the ring, and the two ends. */
	struct function_record first_call;
	unsigned long started_at, ended_at;

	char comm[TASK_COMM_LEN];	/* the task that was held up, or held up others */
	pid_t pid;
	kuid_t uid;
	int nice, policy, rt_priority;
};

/* Of the arch kind, with raw masking, since the tracers watch the usual kinds at work. */
extern arch_spinlock_t trace_report_lock;

DEFINE_LOCK_GUARD_0(report,
		    ({ raw_local_irq_save(_T->flags); arch_spin_lock(&trace_report_lock); }),
		    ({ arch_spin_unlock(&trace_report_lock); raw_local_irq_restore(_T->flags); }),
		    unsigned long flags)

#endif /* _TRACE_CORE_LATENCY_REPORT_H */
