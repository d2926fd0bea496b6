// SPDX-License-Identifier: GPL-2.0
/* The tracer sched_switch: who ran when, and who woke whom, with no event enabled. */
#include <linux/mm_types.h>
#include <trace/events/sched.h>

#include "core/record.h"
#include "lib/tracepoints.h"
#include "tracers/sched_switch/sched_switch.h"

static void record_pair(struct trace_array *tr, u16 type, struct task_struct *prev,
			unsigned int prev_state, struct task_struct *next)
{
	struct ring_claim claim __uninitialized;
	struct switch_record *record = record_begin(tr, type, sizeof(*record), &claim);

	if (!record)
		return;
	record->prev_pid = prev->pid;
	record->prev_prio = prev->prio;
	record->prev_state = prev_state;
	record->next_pid = next->pid;
	record->next_prio = next->prio;
	record->next_state = task_state_index(next);
	record->next_cpu = task_cpu(next);
	ring_publish(&claim);
	comms_save(next);
}

void record_switch(struct trace_array *tr, bool preempted, struct task_struct *prev,
		   struct task_struct *next, unsigned int prev_state)
{
	record_pair(tr, RECORD_SWITCH, prev,
		    preempted ? 0 : __task_state_index(prev_state, prev->exit_state), next);
}

void record_wakeup(struct trace_array *tr, struct task_struct *woken)
{
	record_pair(tr, RECORD_WAKEUP, current, task_state_index(current), woken);
}

static void on_switch(void *tr, bool preempted, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	record_switch(tr, preempted, prev, next, prev_state);
}

static void on_wakeup(void *tr, struct task_struct *woken)
{
	record_wakeup(tr, woken);
}

static const struct tap taps[] = {
	TAP(sched_switch, on_switch), TAP(sched_wakeup, on_wakeup), TAP(sched_wakeup_new, on_wakeup), {}
};

static int start(struct trace_array *tr, struct refusal *why)
{
	return taps_attach(taps, tr);
}

static void stop(struct trace_array *tr)
{
	taps_detach(taps, tr);
}

static struct tracer switch_tracer = { .name = "sched_switch", .start = start, .stop = stop };

static int __init switch_tracer_init(void)
{
	return tracer_register(&switch_tracer);
}
core_initcall(switch_tracer_init);
