// SPDX-License-Identifier: GPL-2.0
/*
 * wakeup, wakeup_rt and wakeup_dl: the longest time from the waking of a task
 * until it ran. One task is followed at a time, and a more urgent one takes its
 * place: the wait of any other may be the scheduler doing right.
 */
#include <linux/mm_types.h>
#include <linux/sched/deadline.h>
#include <linux/sched/rt.h>
#include <trace/events/sched.h>

#include "lib/tracepoints.h"
#include "tracers/function/call.h"
#include "tracers/latency/latency.h"
#include "tracers/sched_switch/sched_switch.h"

/* The task is only ever compared with: it cannot exit without first being switched to. */
static struct {
	arch_spinlock_t lock;
	struct task_struct *task;
	int prio, cpu;
	u64 since;
} followed = { .lock = __ARCH_SPIN_LOCK_UNLOCKED };

/* Tasks with this priority number, or a larger one, are of no interest. */
static int prio_limit;

static __always_inline bool timing(void)
{
	return READ_ONCE(followed.task) && READ_ONCE(followed.cpu) == raw_smp_processor_id();
}

static bool outranks(const struct task_struct *task)
{
	return task->prio < (READ_ONCE(followed.task) ? READ_ONCE(followed.prio) : prio_limit);
}

/* The scheduler calls all three probes with interrupts off. */
static void on_wakeup(void *tr, struct task_struct *woken)
{
	struct ring_buffer *rb = ((struct trace_array *)tr)->rb;
	bool chosen;

	if (!outranks(woken) || task_curr(woken) || !rb_is_enabled(rb) ||
	    (woken->prio >= current->prio && !dl_task(woken)))
		return;

	arch_spin_lock(&followed.lock);
	chosen = outranks(woken);
	if (chosen) {
		followed.since = rb_now(rb);
		WRITE_ONCE(followed.prio, woken->prio);
		WRITE_ONCE(followed.cpu, task_cpu(woken));
		WRITE_ONCE(followed.task, woken);
	}
	arch_spin_unlock(&followed.lock);
	if (chosen) {
		trace_switch_record_wakeup(tr, woken);
		trace_record_stack(tr, _RET_IP_);
	}
}

static void on_migrate(void *tr, struct task_struct *task, int cpu)
{
	if (task == READ_ONCE(followed.task))
		WRITE_ONCE(followed.cpu, cpu);
}

/* Returns when @task was woken, or 0 if another has just taken its place. */
static u64 stop_following(const struct task_struct *task)
{
	u64 since = 0;

	arch_spin_lock(&followed.lock);
	if (followed.task == task) {
		since = followed.since;
		WRITE_ONCE(followed.task, NULL);
	}
	arch_spin_unlock(&followed.lock);
	return since;
}

static noinline void arrived(struct trace_array *tr, bool preempted, struct task_struct *prev,
			     struct task_struct *next, unsigned int prev_state, unsigned long ip)
{
	u64 now = rb_now(tr->rb), since = stop_following(next);
	struct latency_report report = {
		.start = since, .length = now - since, .cpu = raw_smp_processor_id(), .all_cpus = true,
	};

	if (!since || now < since || !rb_is_enabled(tr->rb) ||
	    !trace_latency_exceeded(tr, report.length))
		return;
	record_call(tr, ip, 0, NULL);
	trace_switch_record(tr, preempted, prev, next, prev_state);
	trace_record_stack(tr, ip);
	trace_latency_save(tr, &report, next);
}

static void on_switch(void *tr, bool preempted, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	if (unlikely(next == READ_ONCE(followed.task)))
		arrived(tr, preempted, prev, next, prev_state, _RET_IP_);
}

static const struct tp_probe taps[] = {
	TP_PROBE(sched_migrate_task, on_migrate), TP_PROBE(sched_switch, on_switch),
	TP_PROBE(sched_wakeup, on_wakeup), TP_PROBE(sched_wakeup_new, on_wakeup), {}
};

static int attach(struct trace_array *tr, unsigned int limit)
{
	prio_limit = limit;
	followed.task = NULL;
	return trace_tp_register(taps, tr);
}

static void detach(struct trace_array *tr, unsigned int limit)
{
	trace_tp_unregister(taps, tr);
}

LATENCY_FAMILY(family, timing, attach, detach);

static int __init wakeup_init(void)
{
	return trace_latency_register("wakeup", &family, MAX_PRIO) ?:
	       trace_latency_register("wakeup_rt", &family, MAX_RT_PRIO) ?:
	       trace_latency_register("wakeup_dl", &family, MAX_DL_PRIO);
}
core_initcall(wakeup_init);
