// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>
#include <linux/time64.h>

#include "lib/viewpoint.h"

/* Two clocks agree on a length of time to within this much, and one part in 64. */
#define CLOCK_SLACK_NS	(40 * NSEC_PER_MSEC)

/* The host gives the tracer one word in each task, and calls it trace_recursion. */
static struct viewpoint *task_viewpoint(void)
{
	return (struct viewpoint *)READ_ONCE(current->trace_recursion);
}

void trace_viewpoint_enter(struct viewpoint *view, const struct trace_clock_def *clock, const u64 *stamp)
{
	view->clock = clock;
	view->ts = stamp;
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
