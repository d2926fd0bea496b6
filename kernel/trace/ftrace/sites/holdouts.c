// SPDX-License-Identifier: GPL-2.0
/*
 * Shortens a grace period of RCU Tasks.
 *
 * That waits for each running task to sleep, or for a tick to find it in user space. A
 * task that makes one long system call after another, such as dd with large blocks, can go
 * for minutes without either. Yet it is in no trampoline whenever it returns to user
 * space, so a task_work reports the quiescent state there.
 */
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/task_work.h>
#include <linux/workqueue.h>

#include "ftrace/sites/holdouts.h"

/* Most grace periods are over before this, and then no task is disturbed. */
#define FIRST_DELAY	(HZ / 4)
/* A waiter may need the end of the grace period in progress, and then one more. */
#define LATER_DELAY	(HZ / 10)

static atomic_t waiters;

/* Any task_work may sleep, so this is as good a place as a voluntary context switch. */
static void report_quiescence(struct callback_head *request)
{
	kfree(request);
	cond_resched_tasks_rcu_qs();
}

/* A task has one request at most. Without memory for it, the next round tries again. */
static void ask_holdout(struct task_struct *task)
{
	struct callback_head *request = task_work_cancel_func(task, report_quiescence);

	request = request ?: kmalloc(sizeof(*request), GFP_NOWAIT | __GFP_NOWARN);
	if (!request)
		return;
	init_task_work(request, report_quiescence);
	if (task_work_add(task, request, TWA_RESUME))
		kfree(request);
}

static void ask_holdouts(struct work_struct *work)
{
	struct task_struct *process, *task;

	if (!atomic_read(&waiters))
		return;
	scoped_guard(rcu)
		for_each_process_thread(process, task)
			if (READ_ONCE(task->rcu_tasks_holdout) && task_is_running(task) &&
			    !(task->flags & PF_KTHREAD))
				ask_holdout(task);
	queue_delayed_work(system_dfl_wq, to_delayed_work(work), LATER_DELAY);
}

static DECLARE_DELAYED_WORK(holdouts_work, ask_holdouts);

void ftrace_synchronize_tasks(void)
{
	if (atomic_inc_return(&waiters) == 1)
		mod_delayed_work(system_dfl_wq, &holdouts_work, FIRST_DELAY);
	synchronize_rcu_tasks();
	atomic_dec(&waiters);
}
