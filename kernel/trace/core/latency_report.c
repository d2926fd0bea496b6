// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/fsnotify.h>
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "core/latency_report.h"
#include "lib/wake.h"

static void reset_latency(struct trace_array *tr, struct reset *reset)
{
	WRITE_ONCE(instance_latency(tr)->most, 0);
}

struct instance_part latency_part = {
	.size = sizeof(struct instance_latency),
	.reset = reset_latency,
};

void (*latency_watcher)(void);
struct super_block *latency_watched;

/* Of the arch kind, with raw masking, since the tracers watch the usual kinds at work. */
static arch_spinlock_t report_lock = __ARCH_SPIN_LOCK_UNLOCKED;

DEFINE_LOCK_GUARD_0(report,
		    ({ raw_local_irq_save(_T->flags); arch_spin_lock(&report_lock); }),
		    ({ arch_spin_unlock(&report_lock); raw_local_irq_restore(_T->flags); }),
		    unsigned long flags)

static void tell_watcher(struct work_struct *work)
{
	typeof(latency_watcher) watcher = READ_ONCE(latency_watcher);

	if (watcher)
		watcher();
}

static DECLARE_DELAYED_WORK(watcher_work, tell_watcher);

/*
 * A stretch can end inside the scheduler, where nobody can be woken. The worker has
 * stretches too, which a low tracing_thresh keeps, so it must not be due at once.
 * Nor must it be bound to this CPU, which is being measured.
 */
static void queue_watcher(struct irq_work *work)
{
	queue_delayed_work(system_unbound_wq, &watcher_work, DIV_ROUND_UP(HZ, 100));
}

static DEFINE_IRQ_WORK(watcher_irq_work, queue_watcher);

static void announce(struct instance_latency *latency)
{
	struct super_block *sb = READ_ONCE(latency_watched);

	if (sb && fsnotify_sb_has_watchers(sb) && can_wake() && !xchg(&latency->changed, true))
		irq_work_queue(&watcher_irq_work);
}

/* What other CPUs found meanwhile does not matter, unless it was worse. */
void latency_keep(struct trace_array *tr, struct latency_report *report,
		  const struct task_struct *task)
{
	struct instance_latency *latency = instance_latency(tr);

	memcpy(report->comm, task->comm, TASK_COMM_LEN);
	report->pid = task->pid;
	report->uid = rcu_dereference_raw(task->real_cred)->uid;
	report->nice = task_nice(task);
	report->policy = task->policy;
	report->rt_priority = task->rt_priority;

	scoped_guard(report) {
		if (!latency_worth_keeping(tr, report->length))
			return;
		report->without_records = ring_swap(tr->ring, tr->spare,
						    report->all_cpus ? RING_ALL_CPUS : report->cpu);
		latency->report = *report;
		WRITE_ONCE(latency->most, report->length);
	}
	announce(latency);
}

void latency_raise(struct trace_array *tr, u64 length)
{
	struct instance_latency *latency = instance_latency(tr);
	unsigned long most = READ_ONCE(latency->most);

	do {
		if (length <= most)
			return;
	} while (!try_cmpxchg(&latency->most, &most, length));
	announce(latency);
}

void latency_get_report(struct trace_array *tr, struct latency_report *report)
{
	guard(report)();
	*report = instance_latency(tr)->report;
}

void latency_forget_report(struct trace_array *tr)
{
	guard(report)();
	instance_latency(tr)->report = (struct latency_report){};
}

void __init latency_init(void)
{
	instance_part_register(&latency_part);
}
