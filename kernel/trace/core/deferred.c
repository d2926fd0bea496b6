// SPDX-License-Identifier: GPL-2.0
/* Steps that are put off until trace_mutex has been dropped. See errands.h. */
#include <linux/task_work.h>
#include <linux/workqueue.h>

#include "core/deferred.h"
#include "core/instance.h"

/* A task's errands. It is kept among the task's works, and found there again. */
struct round {
	struct callback_head work;
	struct list_head errands;
};

static DEFINE_SPINLOCK(strays_lock);
static LIST_HEAD(strays);

static int run_first(struct list_head *errands, int failure)
{
	struct trace_deferred *errand = list_first_entry(errands, struct trace_deferred, link);
	int err;

	lockdep_assert_not_held(&trace_mutex);
	list_del(&errand->link);
	err = errand->run(errand, failure);
	kvfree(errand);
	cond_resched();
	return failure ?: err;
}

static void run_strays(struct work_struct *work)
{
	LIST_HEAD(errands);

	/* The mutex is for letting the change end that added them. */
	scoped_guard(mutex, &trace_mutex)
		scoped_guard(spinlock, &strays_lock)
			list_splice_init(&strays, &errands);
	while (!list_empty(&errands))
		run_first(&errands, 0);
}

static DECLARE_WORK(strays_work, run_strays);

static int run_round(struct round *round)
{
	int failure = 0;

	while (!list_empty(&round->errands))
		failure = run_first(&round->errands, failure);
	kfree(round);
	return failure;
}

static void on_way_out(struct callback_head *work)
{
	run_round(container_of(work, struct round, work));
}

static struct round *take_round(void)
{
	struct callback_head *work = task_work_cancel_func(current, on_way_out);

	return work ? container_of(work, struct round, work) : NULL;
}

/* A task that has got far enough in its exit runs no more works. */
static void keep_round(struct round *round)
{
	/* The first task has no memory of its own until the kernel has booted. */
	bool returns = !(current->flags & PF_KTHREAD) && (current->mm || current->flags & PF_EXITING);

	if (returns && !task_work_add(current, &round->work, TWA_RESUME))
		return;
	scoped_guard(spinlock, &strays_lock)
		list_splice_tail(&round->errands, &strays);
	kfree(round);
	queue_work(system_unbound_wq, &strays_work);
}

void trace_defer_add(struct trace_deferred *errand, int (*run)(struct trace_deferred *errand, int failure))
{
	struct round *round = take_round();

	if (!round) {
		round = trace_defer_alloc(struct round);
		init_task_work(&round->work, on_way_out);
		INIT_LIST_HEAD(&round->errands);
	}
	errand->run = run;
	list_add_tail(&errand->link, &round->errands);
	keep_round(round);
}

bool trace_defer_pending(void)
{
	struct round *round = take_round();

	if (!round)
		return false;
	keep_round(round);
	return true;
}

struct undoing {
	struct trace_deferred errand;
	void (*undo)(const void *before);
	long before[];
};

static int undo_if_failed(struct trace_deferred *errand, int failure)
{
	struct undoing *undoing = container_of(errand, struct undoing, errand);

	if (failure) {
		guard(mutex)(&trace_mutex);
		undoing->undo(undoing->before);
	}
	return 0;
}

void trace_defer_undo(void (*undo)(const void *before), const void *before, size_t size)
{
	struct undoing *undoing;

	if (!trace_defer_pending())
		return;
	undoing = kzalloc(sizeof(*undoing) + size, GFP_KERNEL | __GFP_NOFAIL);
	undoing->undo = undo;
	memcpy(undoing->before, before, size);
	trace_defer_add(&undoing->errand, undo_if_failed);
}

int trace_defer_finish(int err)
{
	struct round *round;

	while ((round = take_round())) {
		int failure = run_round(round);

		err = err ?: failure;
	}
	return err;
}
