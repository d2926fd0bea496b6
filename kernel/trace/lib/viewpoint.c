// SPDX-License-Identifier: GPL-2.0
/* The time of the record that the current task is printing; see viewpoint.h. */
#include <linux/sched.h>
#include <linux/time64.h>

#include "lib/viewpoint.h"

/* Two clocks are assumed to agree on an interval to within this much, plus 1/64 of it. */
#define CLOCK_SLACK_NS	(40 * NSEC_PER_MSEC)

/* task_struct has one word for the tracer's use, trace_recursion. It points to the viewpoint. */
static struct viewpoint *task_viewpoint(void)
{
	return (struct viewpoint *)READ_ONCE(current->trace_recursion);
}

void trace_viewpoint_enter(struct viewpoint *view, const struct trace_clock_def *clock, const u64 *ts)
{
	view->clock = clock;
	view->ts = ts;
	view->boottime = 0;
	view->context = interrupt_context_level();
	view->interrupted = task_viewpoint();
	barrier();
	WRITE_ONCE(current->trace_recursion, (unsigned long)view);
}

void trace_viewpoint_leave(struct viewpoint *view)
{
	WRITE_ONCE(current->trace_recursion, (unsigned long)view->interrupted);
	barrier();
	view->clock = NULL;
}

struct viewpoint *trace_viewpoint_get(void)
{
	struct viewpoint *view = task_viewpoint();

	return view && view->context == interrupt_context_level() ? view : NULL;
}

bool trace_viewpoint_before(struct viewpoint *view, u64 boottime)
{
	s64 age;

	if (!view->clock || !view->clock->in_ns)
		return false;
	if (!view->boottime) {
		view->now = trace_clock_read(view->clock);
		view->boottime = trace_clock_boot();
	}
	age = view->boottime - boottime;
	return (s64)(view->now - *view->ts) > age + abs(age) / 64 + CLOCK_SLACK_NS;
}
