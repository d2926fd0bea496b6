/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A pid, or an address in a module, can have meant something else when a record
 * was written. Whoever prints records therefore says when that was.
 */
#ifndef _TRACE_LIB_VIEWPOINT_H
#define _TRACE_LIB_VIEWPOINT_H

#include <linux/module.h>

#include "lib/clock.h"

/**
 * struct viewpoint - the time of the record that is being printed
 * @clock: the clock of its ring; NULL outside trace_viewpoint_enter(), which means the present
 * @ts: where the caller keeps the record's time stamp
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

/* For what is no record, and was stamped with trace_clock_local(). */
#define scoped_viewpoint(ts)							\
	struct viewpoint view_in_scope __cleanup(trace_viewpoint_leave);	\
	trace_viewpoint_enter(&view_in_scope, &trace_clocks[LOCAL_CLOCK], ts)

/* For code that is reached through the host, as by "%pS". NULL if no record is being printed. */
struct viewpoint *trace_viewpoint_get(void);

/* Whether the record is clearly older than @boottime. False if its clock cannot tell. */
bool trace_viewpoint_before(struct viewpoint *view, u64 boottime);

#endif /* _TRACE_LIB_VIEWPOINT_H */
