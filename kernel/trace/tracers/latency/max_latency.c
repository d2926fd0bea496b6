// SPDX-License-Identifier: GPL-2.0
/* tracing_max_latency: saving a new maximum, the file, and its inotify events. */
#include <linux/fsnotify.h>
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "fs/fs.h"
#include "lib/wake.h"
#include "tracers/latency/max_latency.h"

/* The list has its own lock, so that a notification never waits for trace_mutex. */
static DEFINE_MUTEX(watches_lock);
static LIST_HEAD(watches);
static struct super_block *tracefs_sb;

static void notify_watchers(struct work_struct *work)
{
	struct instance_latency *latency;

	guard(mutex)(&watches_lock);
	list_for_each_entry(latency, &watches, link)
		if (xchg(&latency->changed, false))
			fsnotify_inode(latency->inode, FS_MODIFY);
}

static DECLARE_DELAYED_WORK(notify_work, notify_watchers);

/*
 * A critical section can end inside the scheduler, where no task can be woken, hence the
 * irq_work. The work is delayed because the worker has critical sections too, which a low
 * tracing_thresh would report in an endless loop. It is unbound so that it need not run on
 * this CPU, which is being measured.
 */
static void queue_notify_work(struct irq_work *work)
{
	queue_delayed_work(system_dfl_wq, &notify_work, DIV_ROUND_UP(HZ, 100));
}

static DEFINE_IRQ_WORK(notify_irq_work, queue_notify_work);

static void notify_new_max(struct instance_latency *latency)
{
	struct super_block *sb = READ_ONCE(tracefs_sb);

	if (sb && fsnotify_sb_has_watchers(sb) && can_wake() && !xchg(&latency->changed, true))
		irq_work_queue(&notify_irq_work);
}

/* The check is repeated under the lock, since another CPU may have saved a longer latency. */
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
		/* The previous report has taken the first records of a wait that overlaps it. */
		if (report->all_cpus && report->start < tr->report.start + tr->report.length &&
		    tr->report.start < report->start + report->length)
			report->overlaps = true;
		tr->report = *report;
		WRITE_ONCE(latency->max, report->length);
	}
	notify_new_max(latency);
}

void trace_latency_update_max(struct trace_array *tr, u64 length)
{
	struct instance_latency *latency = instance_latency(tr);
	unsigned long old = READ_ONCE(latency->max);

	do {
		if (length <= old)
			return;
	} while (!try_cmpxchg(&latency->max, &old, length));
	notify_new_max(latency);
}

static int show_max_latency(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", READ_ONCE(instance_latency(node->tr)->max) / NSEC_PER_USEC);
	return 0;
}

static int set_max_latency(struct input *in)
{
	unsigned long us;
	int err = trace_fs_parse_uint(in, ULONG_MAX / NSEC_PER_USEC, &us);

	if (!err)
		WRITE_ONCE(instance_latency(in->node.tr)->max, us * NSEC_PER_USEC);
	return err;
}

static const struct trace_file latency_files[] = {
	{
		.name = "tracing_max_latency", .show = show_max_latency, .set = set_max_latency,
		.help = "The longest latency that the tracer has seen, in us. Write 0 to reset it.",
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
	/* A tracer started at boot may have set the flag already, which blocks notifications. */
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
