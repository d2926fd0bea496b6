/* SPDX-License-Identifier: GPL-2.0 */
/* tracing_max_latency: the longest latency that a tracer has measured. */
#ifndef _TRACE_TRACERS_LATENCY_MAX_LATENCY_H
#define _TRACE_TRACERS_LATENCY_MAX_LATENCY_H

#include "core/instance.h"

struct instance_latency {
	unsigned long max;		/* in ns */
	/* private: */
	int changed;			/* since the last inotify event */
	struct inode *inode;
	struct list_head link;
};

extern struct instance_part trace_latency_part;

static __always_inline struct instance_latency *instance_latency(const struct trace_array *tr)
{
	return instance_part(tr, &trace_latency_part);
}

/* Whether to save a latency. If tracing_thresh is set, every one that reaches it is saved. */
static __always_inline bool trace_latency_exceeded(const struct trace_array *tr, u64 length)
{
	unsigned long thresh = READ_ONCE(tr->thresh);

	return thresh ? length >= thresh : length > READ_ONCE(instance_latency(tr)->max);
}

/*
 * Swap the ring buffer with the snapshot buffer, and save @report with the details of @task.
 * Call it with interrupts off, outside NMI, after writing the latency's last record.
 */
void trace_latency_save(struct trace_array *tr, struct latency_report *report,
			const struct task_struct *task);

/* For a tracer that saves no report: only raise tracing_max_latency to @length. */
void trace_latency_update_max(struct trace_array *tr, u64 length);

#endif /* _TRACE_TRACERS_LATENCY_MAX_LATENCY_H */
