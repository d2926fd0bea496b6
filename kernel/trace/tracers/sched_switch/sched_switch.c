// SPDX-License-Identifier: GPL-2.0
/* The sched_switch tracer: records context switches and wakeups without enabling any event. */
#include <linux/mm_types.h>
#include <trace/events/sched.h>

#include "core/record.h"
#include "lib/tracepoints.h"
#include "output/record_type.h"
#include "tracers/sched_switch/sched_switch.h"

/* For a wakeup, "prev" is the waker. States are indexes for task_index_to_char(). */
struct switch_record {
	struct trace_entry ent;
	unsigned int prev_pid, next_pid, next_cpu;
	unsigned char prev_prio, prev_state, next_prio, next_state;
};

static void print_switch(struct trace_iterator *iter, struct trace_event *event)
{
	const struct switch_record *record = (const void *)iter->ent;
	char comm[TEXT_COMM_SIZE];

	trace_output_comm(text_reader_of(iter), record->next_pid, comm);
	trace_seq_printf(&iter->seq, " %7d:%3d:%c %s [%03d] %7d:%3d:%c %s\n", record->prev_pid,
			 record->prev_prio, task_index_to_char(record->prev_state),
			 event->type == RECORD_WAKEUP ? "  +" : "==>", record->next_cpu,
			 record->next_pid, record->next_prio, task_index_to_char(record->next_state),
			 comm);
}

static struct trace_event_fields switch_fields[] = {
	RECORD_FIELD(switch, unsigned int, prev_pid),
	RECORD_FIELD(switch, unsigned int, next_pid),
	RECORD_FIELD(switch, unsigned int, next_cpu),
	RECORD_FIELD(switch, unsigned char, prev_prio),
	RECORD_FIELD(switch, unsigned char, prev_state),
	RECORD_FIELD(switch, unsigned char, next_prio),
	RECORD_FIELD(switch, unsigned char, next_state),
	{}
};

#define TASK_VALUES(which) ", REC->" which "_pid, REC->" which "_prio, REC->" which "_state"
#define SWITCH_FORMAT(arrow)								\
	"\"%u:%u:%u  " arrow " %u:%u:%u [%03u]\"" TASK_VALUES("prev") TASK_VALUES("next") \
	", REC->next_cpu"

DEFINE_RECORD_TYPE(context_switch, RECORD_SWITCH,
	.print = print_switch, .fields = switch_fields, .print_fmt = SWITCH_FORMAT("==>"));
DEFINE_RECORD_TYPE(wakeup, RECORD_WAKEUP,
	.print = print_switch, .fields = switch_fields, .print_fmt = SWITCH_FORMAT("==+"));

static void write_switch(struct trace_array *tr, u16 type, struct task_struct *prev,
			 unsigned int prev_state, struct task_struct *next)
{
	struct rb_reservation res __uninitialized;
	struct switch_record *record = record_reserve(tr, type, sizeof(*record), &res);

	if (!record)
		return;
	record->prev_pid = prev->pid;
	record->prev_prio = prev->prio;
	record->prev_state = prev_state;
	record->next_pid = next->pid;
	record->next_prio = next->prio;
	record->next_state = task_state_index(next);
	record->next_cpu = task_cpu(next);
	rb_commit(&res);
	trace_comm_save(next);
}

void trace_switch_record(struct trace_array *tr, bool preempted, struct task_struct *prev,
			 struct task_struct *next, unsigned int prev_state)
{
	write_switch(tr, RECORD_SWITCH, prev,
		     preempted ? 0 : __task_state_index(prev_state, prev->exit_state), next);
}

void trace_switch_record_wakeup(struct trace_array *tr, struct task_struct *woken)
{
	write_switch(tr, RECORD_WAKEUP, current, task_state_index(current), woken);
}

static void on_switch(void *tr, bool preempted, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	tracepoint_probe_guard();
	trace_switch_record(tr, preempted, prev, next, prev_state);
}

static void on_wakeup(void *tr, struct task_struct *woken)
{
	tracepoint_probe_guard();
	trace_switch_record_wakeup(tr, woken);
}

static const struct tp_probe probes[] = {
	TP_PROBE(sched_switch, on_switch), TP_PROBE(sched_wakeup, on_wakeup),
	TP_PROBE(sched_wakeup_new, on_wakeup), {}
};

static int switch_start(struct trace_array *tr, struct refusal *why)
{
	return trace_tp_register(probes, tr);
}

static void switch_stop(struct trace_array *tr)
{
	trace_tp_unregister(probes, tr);
}

static struct tracer switch_tracer = {
	.name = "sched_switch", .start = switch_start, .stop = switch_stop,
};

static int __init switch_tracer_init(void)
{
	return trace_register_tracer(&switch_tracer);
}
core_initcall(switch_tracer_init);
