/* SPDX-License-Identifier: GPL-2.0 */
/* What the tracers of wakeups, and of interrupts and preemption off, have in common. */
#ifndef _TRACE_TRACERS_LATENCY_H
#define _TRACE_TRACERS_LATENCY_H

#include <linux/ftrace.h>

#include "instance/latency.h"

/**
 * struct latency_family - tracers that share their probes, and so one instance at a time
 * @tr: that instance, or NULL
 * @timing: whether this CPU is within a stretch, so that its calls are to be recorded
 */
struct latency_family {
	struct trace_array *tr;
	bool (*timing)(void);

	/* private: */
	struct ftrace_ops ops;
	bool hooked;
	bool had_latency_format, had_overwrite;
};

int latency_check(struct latency_family *family, struct trace_array *tr,
		  const struct tracer *tracer, struct refusal *why);
int latency_start(struct latency_family *family, struct trace_array *tr, struct refusal *why);
int latency_update(struct latency_family *family, struct refusal *why);
/* The caller has unregistered its probes. */
void latency_stop(struct latency_family *family);

void latency_record_call(struct trace_array *tr, unsigned long ip, unsigned long parent_ip);

#endif /* _TRACE_TRACERS_LATENCY_H */
