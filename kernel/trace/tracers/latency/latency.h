/* SPDX-License-Identifier: GPL-2.0 */
/* What the wakeup tracers and the irqsoff and preemptoff tracers have in common. */
#ifndef _TRACE_TRACERS_LATENCY_LATENCY_H
#define _TRACE_TRACERS_LATENCY_LATENCY_H

#include <linux/ftrace.h>

#include "tracers/latency/max_latency.h"

/**
 * struct latency_family - tracers that share probes, and so run in one instance at a time
 * @tr: that instance, or NULL
 * @timing: whether a latency is being timed on this CPU, so that its calls are recorded
 * @on_call: the ftrace callback. It calls trace_latency_call() if @timing is true, which it is
 *	for few calls.
 * @attach: register all the probes of the tracer's variant, or none on failure
 * @detach: unregister them
 * @filters_subjects: the PID filter says whose latency is timed. The calls of whichever task is
 *	in the way are then recorded, unless set_ftrace_notrace_pid names it.
 */
struct latency_family {
	struct trace_array *tr;
	bool (*timing)(void);
	void (*on_call)(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs);
	int (*attach)(struct trace_array *tr, unsigned int variant);
	void (*detach)(struct trace_array *tr, unsigned int variant);
	bool filters_subjects;

	/* private: */
#ifdef CONFIG_FUNCTION_TRACER
	struct ftrace_ops ops;
#endif
	enum { NO_CALLS, CALL_LIST, CALL_GRAPH } calls;
	bool as_graph;
	bool had_latency_format, had_overwrite;
};

int trace_latency_register(const char *name, struct latency_family *family, unsigned int variant);
void trace_latency_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs);

#define LATENCY_FAMILY(name, is_timing, attach_probes, detach_probes, more...)		\
	static void name##_on_call(unsigned long ip, unsigned long parent_ip,		\
				   struct ftrace_ops *ops, struct ftrace_regs *fregs)	\
	{										\
		if (IS_ENABLED(CONFIG_FUNCTION_TRACER) && unlikely(is_timing()))		\
			trace_latency_call(ip, parent_ip, ops, fregs);			\
	}										\
	static struct latency_family name = {						\
		.timing = is_timing, .on_call = name##_on_call,				\
		.attach = attach_probes, .detach = detach_probes, more			\
	}

#endif /* _TRACE_TRACERS_LATENCY_LATENCY_H */
