// SPDX-License-Identifier: GPL-2.0
/* Steps that are deferred until trace_mutex has been released. See deferred.h. */
#include <linux/task_work.h>
#include <linux/workqueue.h>

#include "core/deferred.h"
#include "core/instance.h"

/* A task's pending steps. It is queued as task work, and looked up in the task's work list. */
struct step_queue {
	struct callback_head work;
	struct list_head steps;
};

static DEFINE_SPINLOCK(worker_lock);
static LIST_HEAD(worker_steps);

static int run_first_step(struct list_head *steps, int failure)
{
	struct trace_deferred *step = list_first_entry(steps, struct trace_deferred, link);
	int err;

	lockdep_assert_not_held(&trace_mutex);
	list_del(&step->link);
	err = step->run(step, failure);
	kvfree(step);
	cond_resched();
	return failure ?: err;
}

static void run_worker_steps(struct work_struct *work)
{
	LIST_HEAD(steps);

	/* Taking trace_mutex waits for the end of the change that added the steps. */
	scoped_guard(mutex, &trace_mutex)
		scoped_guard(spinlock, &worker_lock)
			list_splice_init(&worker_steps, &steps);
	while (!list_empty(&steps))
		run_first_step(&steps, 0);
}

static DECLARE_WORK(steps_work, run_worker_steps);

static int run_queue(struct step_queue *queue)
{
	int failure = 0;

	while (!list_empty(&queue->steps))
		failure = run_first_step(&queue->steps, failure);
	kfree(queue);
	return failure;
}

static void run_task_steps(struct callback_head *work)
{
	run_queue(container_of(work, struct step_queue, work));
}

static struct step_queue *detach_queue(void)
{
	struct callback_head *work = task_work_cancel_func(current, run_task_steps);

	return work ? container_of(work, struct step_queue, work) : NULL;
}

/* Uses the workqueue if the task runs no task work, as a kernel thread or late in its exit. */
static void attach_queue(struct step_queue *queue)
{
	/* The init task has no mm until the kernel has booted. */
	bool has_user = !(current->flags & PF_KTHREAD) && (current->mm || current->flags & PF_EXITING);

	if (has_user && !task_work_add(current, &queue->work, TWA_RESUME))
		return;
	scoped_guard(spinlock, &worker_lock)
		list_splice_tail(&queue->steps, &worker_steps);
	kfree(queue);
	queue_work(system_dfl_wq, &steps_work);
}

void trace_defer_add(struct trace_deferred *step, int (*run)(struct trace_deferred *step, int failure))
{
	struct step_queue *queue = detach_queue();

	if (!queue) {
		queue = trace_defer_alloc(struct step_queue);
		init_task_work(&queue->work, run_task_steps);
		INIT_LIST_HEAD(&queue->steps);
	}
	step->run = run;
	list_add_tail(&step->link, &queue->steps);
	attach_queue(queue);
}

bool trace_defer_pending(void)
{
	struct step_queue *queue = detach_queue();

	if (!queue)
		return false;
	attach_queue(queue);
	return true;
}

struct undo_step {
	struct trace_deferred step;
	void (*undo)(const void *before);
	long before[];
};

static int undo_if_failed(struct trace_deferred *step, int failure)
{
	struct undo_step *undo_step = container_of(step, struct undo_step, step);

	if (failure) {
		guard(mutex)(&trace_mutex);
		undo_step->undo(undo_step->before);
	}
	return 0;
}

void trace_defer_undo(void (*undo)(const void *before), const void *before, size_t size)
{
	struct undo_step *undo_step;

	if (!trace_defer_pending())
		return;
	undo_step = kzalloc(sizeof(*undo_step) + size, GFP_KERNEL | __GFP_NOFAIL);
	undo_step->undo = undo;
	memcpy(undo_step->before, before, size);
	trace_defer_add(&undo_step->step, undo_if_failed);
}

int trace_defer_finish(int err)
{
	struct step_queue *queue;

	while ((queue = detach_queue())) {
		int failure = run_queue(queue);

		err = err ?: failure;
	}
	return err;
}
