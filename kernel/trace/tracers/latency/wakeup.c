// SPDX-License-Identifier: GPL-2.0
/*
 * wakeup, wakeup_rt and wakeup_dl: the longest time from the wakeup of a task until it runs.
 *
 * One task is followed at a time, and a task of higher priority replaces it. The wait of a
 * task of lower priority may be correct scheduling rather than latency.
 *
 * If the instance's PID filter names tasks or cgroups, every wakeup of those is followed
 * instead, whatever its priority and however many wait at once.
 */
#include <linux/hashtable.h>
#include <linux/mm_types.h>
#include <linux/sched/deadline.h>
#include <linux/slab.h>
#include <trace/events/sched.h>

#include "lib/tracepoints.h"
#include "tracers/function/call.h"
#include "tracers/latency/latency.h"
#include "tracers/sched_switch/sched_switch.h"

#define MAX_WAITERS 4096

/* @task is only compared, and needs no reference: it cannot exit before it is switched to. */
struct waiter {
	struct hlist_node link;
	struct task_struct *task;
	u64 since;
	int cpu;
};

/* The scheduler calls all the probes with interrupts off. They change this under @lock. */
static struct {
	arch_spinlock_t lock;
	DECLARE_HASHTABLE(by_task, 8);
	struct hlist_head unused;
	struct waiter *all;
	struct waiter *highest;		/* the one that is followed for its priority */
	int prio;			/* its priority, or else @prio_limit */
	int prio_limit;			/* tasks of this priority or less are of no interest */
	unsigned long missed;		/* for lack of a struct waiter */
} followed = { .lock = __ARCH_SPIN_LOCK_UNLOCKED };

static DEFINE_PER_CPU(int, nr_waiters);

static __always_inline bool wakeup_pending(void)
{
	/* A wakeup from another CPU may be a moment late, which only shortens its report. */
	return data_race(raw_cpu_read(nr_waiters));
}

static void count_waiter(const struct waiter *waiter, int change)
{
	int *count = per_cpu_ptr(&nr_waiters, waiter->cpu);

	WRITE_ONCE(*count, *count + change);
}

static struct hlist_head *bucket_of(const struct task_struct *task)
{
	return &followed.by_task[hash_ptr(task, HASH_BITS(followed.by_task))];
}

static struct waiter *find_waiter(const struct task_struct *task)
{
	struct waiter *waiter;

	hlist_for_each_entry(waiter, bucket_of(task), link)
		if (waiter->task == task)
			break;
	return waiter;
}

static struct waiter *follow(struct trace_array *tr, struct task_struct *task)
{
	struct waiter *waiter = hlist_entry_safe(followed.unused.first, struct waiter, link);

	if (!waiter) {
		WRITE_ONCE(followed.missed, followed.missed + 1);
		return NULL;
	}
	hlist_del(&waiter->link);
	*waiter = (struct waiter){ .task = task, .since = rb_now(tr->rb), .cpu = task_cpu(task) };
	hlist_add_head(&waiter->link, bucket_of(task));
	count_waiter(waiter, 1);
	return waiter;
}

static void stop_following(struct waiter *waiter)
{
	count_waiter(waiter, -1);
	hlist_del(&waiter->link);
	hlist_add_head(&waiter->link, &followed.unused);
	if (waiter == followed.highest) {
		followed.highest = NULL;
		WRITE_ONCE(followed.prio, followed.prio_limit);
	}
}

static bool follow_if_highest(struct trace_array *tr, struct task_struct *task)
{
	if (task->prio >= followed.prio)
		return false;
	if (followed.highest)
		stop_following(followed.highest);
	followed.highest = follow(tr, task);
	if (followed.highest)
		WRITE_ONCE(followed.prio, task->prio);
	return followed.highest;
}

static void on_wakeup(void *data, struct task_struct *woken)
{
	struct trace_array *tr = data;
	bool named, chosen;

	tracepoint_probe_guard();
	named = trace_pids_select(&tr->function_pids);
	if (!named && (woken->prio >= READ_ONCE(followed.prio) ||
		       (woken->prio >= current->prio && !dl_task(woken))))
		return;
	if (task_curr(woken) || !rb_is_enabled(tr->rb) || trace_pids_skip(&tr->function_pids, woken))
		return;

	arch_spin_lock(&followed.lock);
	chosen = !find_waiter(woken) && (named ? !!follow(tr, woken) : follow_if_highest(tr, woken));
	arch_spin_unlock(&followed.lock);
	if (chosen) {
		trace_switch_record_wakeup(tr, woken);
		trace_record_stack(tr, _RET_IP_);
	}
}

static void on_migrate(void *tr, struct task_struct *task, int cpu)
{
	struct waiter *waiter;

	if (hlist_empty(bucket_of(task)))
		return;
	arch_spin_lock(&followed.lock);
	waiter = find_waiter(task);
	if (waiter) {
		count_waiter(waiter, -1);
		waiter->cpu = cpu;
		count_waiter(waiter, 1);
	}
	arch_spin_unlock(&followed.lock);
}

/* Returns the time of the wakeup of @task, or 0 if it is not followed. */
static u64 end_wait(const struct task_struct *task)
{
	struct waiter *waiter;
	u64 since = 0;

	arch_spin_lock(&followed.lock);
	waiter = find_waiter(task);
	if (waiter) {
		since = waiter->since;
		stop_following(waiter);
	}
	arch_spin_unlock(&followed.lock);
	return since;
}

static noinline void end_latency(struct trace_array *tr, bool preempted, struct task_struct *prev,
				 struct task_struct *next, unsigned int prev_state, unsigned long ip)
{
	u64 now = rb_now(tr->rb), since = end_wait(next);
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
	if (unlikely(!hlist_empty(bucket_of(next))))
		end_latency(tr, preempted, prev, next, prev_state, _RET_IP_);
}

static const struct tp_probe probes[] = {
	TP_PROBE(sched_migrate_task, on_migrate), TP_PROBE(sched_switch, on_switch),
	TP_PROBE(sched_wakeup, on_wakeup), TP_PROBE(sched_wakeup_new, on_wakeup), {}
};

static int wakeup_attach(struct trace_array *tr, unsigned int limit)
{
	int cpu;

	/* It is kept, so that a tracer which was stopped for another can always start again. */
	followed.all = followed.all ?: kvcalloc(MAX_WAITERS, sizeof(struct waiter), GFP_KERNEL);
	if (!followed.all)
		return -ENOMEM;
	hash_init(followed.by_task);
	INIT_HLIST_HEAD(&followed.unused);
	for (int i = 0; i < MAX_WAITERS; i++)
		hlist_add_head(&followed.all[i].link, &followed.unused);
	for_each_possible_cpu(cpu)
		per_cpu(nr_waiters, cpu) = 0;
	followed.highest = NULL;
	followed.prio = limit;
	followed.prio_limit = limit;
	followed.missed = 0;
	return trace_tp_register(probes, tr);
}

static void wakeup_detach(struct trace_array *tr, unsigned int limit)
{
	trace_tp_unregister(probes, tr);
}

LATENCY_FAMILY(wakeup_family, wakeup_pending, wakeup_attach, wakeup_detach, .filters_subjects = true);

static void print_missed(struct trace_array *tr, struct trace_seq *s)
{
	unsigned long missed = READ_ONCE(followed.missed);

	if (missed && READ_ONCE(wakeup_family.tr) == tr)
		trace_seq_printf(s, "# wakeups-missed: %lu, while %d tasks were waiting\n#\n", missed,
				 MAX_WAITERS);
}

static int __init wakeup_init(void)
{
	static struct instance_part part = { .print_header = print_missed };

	return trace_part_register(&part) ?:
	       trace_latency_register("wakeup", &wakeup_family, MAX_PRIO) ?:
	       trace_latency_register("wakeup_rt", &wakeup_family, MAX_RT_PRIO) ?:
	       trace_latency_register("wakeup_dl", &wakeup_family, MAX_DL_PRIO);
}
core_initcall(wakeup_init);
