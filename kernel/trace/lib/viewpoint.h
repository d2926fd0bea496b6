/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A PID or a module address may have had another meaning when a record was written. Code
 * that prints a record therefore sets a viewpoint, which gives the time of that record to
 * the code that looks up names.
 */
#ifndef _TRACE_LIB_VIEWPOINT_H
#define _TRACE_LIB_VIEWPOINT_H

#include <linux/module.h>

#include "lib/clock.h"

/**
 * struct viewpoint - the time of the record that is being printed
 * @clock: the clock of its ring buffer; NULL, meaning now, while the viewpoint is not entered
 * @ts: where the caller keeps the record's timestamp
 * @now: a reading of @clock, taken when it is first needed
 * @boottime: CLOCK_BOOTTIME at that reading, or 0 before it
 * @context: the interrupt level of the code that prints
 * @interrupted: the viewpoint of a reader that the oops dump has interrupted
 * @module: the name of the unloaded module that was found last
 */
struct viewpoint {
	const struct trace_clock_def *clock;
	const u64 *ts;
	u64 now, boottime;
	unsigned int context;
	struct viewpoint *interrupted;
	char module[MODULE_NAME_LEN];
};

/* All of these work in any context. */
void trace_viewpoint_enter(struct viewpoint *view, const struct trace_clock_def *clock, const u64 *ts);
void trace_viewpoint_leave(struct viewpoint *view);

/*
 * Set a viewpoint until the end of the scope, for data that is not a record and has a
 * timestamp from trace_clock_local().
 */
#define scoped_viewpoint(ts)							\
	struct viewpoint view_in_scope __cleanup(trace_viewpoint_leave);	\
	trace_viewpoint_enter(&view_in_scope, &trace_clocks[LOCAL_CLOCK], ts)

/*
 * The current viewpoint, for code that is called through the host, as by "%pS". Returns
 * NULL if no record is being printed.
 */
struct viewpoint *trace_viewpoint_get(void);

/* Whether the record is clearly older than @boottime. False if its clock is not in nanoseconds. */
bool trace_viewpoint_before(struct viewpoint *view, u64 boottime);

#endif /* _TRACE_LIB_VIEWPOINT_H */
