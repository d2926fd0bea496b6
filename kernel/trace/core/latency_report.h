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

#include "core/instance.h"
#include "core/record_types.h"

struct latency_report {
	u64 start, length;		/* by the ring's clock; @start is 0 if there is none */
	int cpu;
	bool all_cpus;			/* the other CPUs' records belong to it too */
	bool without_records;		/* it ended while the ring was being changed */

	/* If opening.ip is set: the first line, which is not in the ring, and the two ends. */
	struct function_record opening;
	unsigned long started_at, ended_at;

	char comm[TASK_COMM_LEN];	/* the task that was held up, or held up others */
	pid_t pid;
	kuid_t uid;
	int nice, policy, rt_priority;
};

struct instance_latency {
	unsigned long most;		/* tracing_max_latency, in ns */
	int changed;			/* since latency_take_news() */
	struct latency_report report;
};

extern struct instance_part latency_part;

static __always_inline struct instance_latency *instance_latency(const struct trace_array *tr)
{
	return instance_part(tr, &latency_part);
}

/* With tracing_thresh set, every stretch above it is worth keeping. */
static __always_inline bool latency_worth_keeping(const struct trace_array *tr, u64 length)
{
	unsigned long thresh = READ_ONCE(tracing_thresh);

	return thresh ? length >= thresh : length > READ_ONCE(instance_latency(tr)->most);
}

/* With interrupts off, outside NMI, once the stretch's last record is written. */
void latency_keep(struct trace_array *tr, struct latency_report *report,
		  const struct task_struct *task);

/* For a tracer that keeps no report: only raise tracing_max_latency to @length. */
void latency_raise(struct trace_array *tr, u64 length);

void latency_get_report(struct trace_array *tr, struct latency_report *report);
void latency_forget_report(struct trace_array *tr);

/* Called from a worker some time after an instance has got news, if anybody watches its files. */
extern void (*latency_watcher)(void);
extern struct super_block *latency_watched;

static inline bool latency_take_news(struct trace_array *tr)
{
	return xchg(&instance_latency(tr)->changed, false);
}

void latency_init(void);

#endif /* _TRACE_CORE_LATENCY_REPORT_H */
