// SPDX-License-Identifier: GPL-2.0
/*
 * wakeup, wakeup_rt and wakeup_dl: the longest time from the wakeup of a task until it runs.
 *
 * One task is followed at a time, and a task of higher priority replaces it. The wait of a
 * task of lower priority may be correct scheduling rather than latency.
 */
#include <linux/mm_types.h>
#include <linux/sched/deadline.h>
#include <trace/events/sched.h>

#include "lib/tracepoints.h"
#include "tracers/function/call.h"
#include "tracers/latency/latency.h"
#include "tracers/sched_switch/sched_switch.h"

/*
 * The task pointer is only compared, and needs no reference: the task cannot exit before it is
 * switched to.
 */
static struct {
	arch_spinlock_t lock;
	struct task_struct *task;
	int prio, cpu;
	u64 since;
} followed = { .lock = __ARCH_SPIN_LOCK_UNLOCKED };

/* Tasks with this priority number, or a larger one, are of no interest. */
static int prio_limit;

static __always_inline bool wakeup_pending(void)
{
	return READ_ONCE(followed.task) && READ_ONCE(followed.cpu) == raw_smp_processor_id();
}

static bool has_higher_prio(const struct task_struct *task)
{
	return task->prio < (READ_ONCE(followed.task) ? READ_ONCE(followed.prio) : prio_limit);
}

/* The scheduler calls all three probes with interrupts off. */
static void on_wakeup(void *tr, struct task_struct *woken)
{
	struct ring_buffer *rb = ((struct trace_array *)tr)->rb;
	bool chosen;

	tracepoint_probe_guard();
	if (!has_higher_prio(woken) || task_curr(woken) || !rb_is_enabled(rb) ||
	    (woken->prio >= current->prio && !dl_task(woken)))
		return;

	arch_spin_lock(&followed.lock);
	chosen = has_higher_prio(woken);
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

/* Returns the time of the wakeup of @task, or 0 if another task has just replaced it. */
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

static noinline void end_latency(struct trace_array *tr, bool preempted, struct task_struct *prev,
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
	tracepoint_probe_guard();
	if (unlikely(next == READ_ONCE(followed.task)))
		end_latency(tr, preempted, prev, next, prev_state, _RET_IP_);
}

static const struct tp_probe probes[] = {
	TP_PROBE(sched_migrate_task, on_migrate), TP_PROBE(sched_switch, on_switch),
	TP_PROBE(sched_wakeup, on_wakeup), TP_PROBE(sched_wakeup_new, on_wakeup), {}
};

static int wakeup_attach(struct trace_array *tr, unsigned int limit)
{
	prio_limit = limit;
	followed.task = NULL;
	return trace_tp_register(probes, tr);
}

static void wakeup_detach(struct trace_array *tr, unsigned int limit)
{
	trace_tp_unregister(probes, tr);
}

LATENCY_FAMILY(wakeup_family, wakeup_pending, wakeup_attach, wakeup_detach);

static int __init wakeup_init(void)
{
	return trace_latency_register("wakeup", &wakeup_family, MAX_PRIO) ?:
	       trace_latency_register("wakeup_rt", &wakeup_family, MAX_RT_PRIO) ?:
	       trace_latency_register("wakeup_dl", &wakeup_family, MAX_DL_PRIO);
}
core_initcall(wakeup_init);
