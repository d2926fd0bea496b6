// SPDX-License-Identifier: GPL-2.0
/* tracing_max_latency, and telling inotify of a new maximum. */
#include <linux/fsnotify.h>
#include <linux/irq_work.h>
#include <linux/seq_file.h>
#include <linux/workqueue.h>

#include "fs/fs.h"
#include "lib/wake.h"
#include "tracers/latency/max_latency.h"

/* A lock of their own, so that news of a maximum never waits for a change of settings. */
static DEFINE_MUTEX(watches_lock);
static LIST_HEAD(watches);
static struct super_block *tracefs_sb;

static void notify(struct work_struct *work)
{
	struct instance_latency *latency;

	guard(mutex)(&watches_lock);
	list_for_each_entry(latency, &watches, link)
		if (xchg(&latency->changed, false))
			fsnotify_inode(latency->inode, FS_MODIFY);
}

static DECLARE_DELAYED_WORK(watcher_work, notify);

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
	struct super_block *sb = READ_ONCE(tracefs_sb);

	if (sb && fsnotify_sb_has_watchers(sb) && can_wake() && !xchg(&latency->changed, true))
		irq_work_queue(&watcher_irq_work);
}

/* What other CPUs found meanwhile does not matter, unless it was worse. */
void trace_latency_save(struct trace_array *tr, struct latency_report *report,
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
		if (!trace_latency_exceeded(tr, report->length))
			return;
		report->records_lost = rb_swap(tr->rb, tr->snapshot,
					       report->all_cpus ? RB_ALL_CPUS : report->cpu);
		tr->report = *report;
		WRITE_ONCE(latency->max, report->length);
	}
	announce(latency);
}

void trace_latency_update_max(struct trace_array *tr, u64 length)
{
	struct instance_latency *latency = instance_latency(tr);
	unsigned long most = READ_ONCE(latency->max);

	do {
		if (length <= most)
			return;
	} while (!try_cmpxchg(&latency->max, &most, length));
	announce(latency);
}

static int show_most(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", READ_ONCE(instance_latency(node->tr)->max) / NSEC_PER_USEC);
	return 0;
}

static int set_most(struct input *in)
{
	unsigned long us;
	int err = trace_fs_parse_uint(in, ULONG_MAX / NSEC_PER_USEC, &us);

	if (!err)
		WRITE_ONCE(instance_latency(in->node.tr)->max, us * NSEC_PER_USEC);
	return err;
}

static const struct trace_file latency_files[] = {
	{
		.name = "tracing_max_latency", .show = show_most, .set = set_most,
		.help = "The worst that the latency tracer has seen, in us. Write 0 to search anew.",
	},
	{}
};

static int add_watch(struct trace_array *tr)
{
	struct instance_latency *latency = instance_latency(tr);

	latency->inode = trace_fs_inode(tr, latency_files);
	WRITE_ONCE(tracefs_sb, latency->inode->i_sb);

	guard(mutex)(&watches_lock);
	list_add(&latency->link, &watches);
	/* A tracer of the boot may have news from before, which holds back all later news. */
	WRITE_ONCE(latency->changed, false);
	return 0;
}

static void remove_watch(struct trace_array *tr)
{
	guard(mutex)(&watches_lock);
	if (instance_latency(tr)->inode)
		list_del(&instance_latency(tr)->link);
}

TRACE_FILES(latency_files, .populate = add_watch, .depopulate = remove_watch);

static void reset_latency(struct trace_array *tr, struct reset *reset)
{
	WRITE_ONCE(instance_latency(tr)->max, 0);
}

struct instance_part trace_latency_part = {
	.size = sizeof(struct instance_latency),
	.reset = reset_latency,
};

static int __init max_latency_init(void)
{
	return trace_part_register(&trace_latency_part);
}
early_initcall(max_latency_init);
