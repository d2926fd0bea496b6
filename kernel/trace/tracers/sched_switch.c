// SPDX-License-Identifier: GPL-2.0
/* The tracer sched_switch: who ran when, and who woke whom, with no event enabled. */
#include <linux/mm_types.h>
#include <trace/events/sched.h>

#include "instance/record.h"
#include "tracers/sched_switch.h"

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

int sched_probes(bool on, void *data,
		 void (*switched)(void *data, bool preempted, struct task_struct *prev,
				  struct task_struct *next, unsigned int prev_state),
		 void (*woke)(void *data, struct task_struct *woken))
{
	int err = 0;

	if (on)
		err = register_trace_sched_switch(switched, data) ?:
		      register_trace_sched_wakeup(woke, data) ?:
		      register_trace_sched_wakeup_new(woke, data);
	if (on && !err)
		return 0;
	unregister_trace_sched_wakeup_new(woke, data);
	unregister_trace_sched_wakeup(woke, data);
	unregister_trace_sched_switch(switched, data);
	return err;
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

static int start(struct trace_array *tr, struct refusal *why)
{
	return sched_probes(true, tr, on_switch, on_wakeup);
}

static void stop(struct trace_array *tr)
{
	sched_probes(false, tr, on_switch, on_wakeup);
}

static struct tracer switch_tracer = { .name = "sched_switch", .start = start, .stop = stop };

static int __init switch_tracer_init(void)
{
	return tracer_register(&switch_tracer);
}
core_initcall(switch_tracer_init);
