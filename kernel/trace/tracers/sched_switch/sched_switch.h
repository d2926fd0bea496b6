/* SPDX-License-Identifier: GPL-2.0 */
/* Records of task switches and wakeups, for probes of the scheduler's tracepoints. */
#ifndef _TRACE_TRACERS_SCHED_SWITCH_SCHED_SWITCH_H
#define _TRACE_TRACERS_SCHED_SWITCH_SCHED_SWITCH_H

#include "core/instance.h"

void trace_switch_record(struct trace_array *tr, bool preempted, struct task_struct *prev,
			 struct task_struct *next, unsigned int prev_state);
void trace_switch_record_wakeup(struct trace_array *tr, struct task_struct *woken);

#endif /* _TRACE_TRACERS_SCHED_SWITCH_SCHED_SWITCH_H */
