// SPDX-License-Identifier: GPL-2.0
/*
 * Deferred freeing. Trampolines and callbacks hold no lock and may run where RCU is not
 * watching, so the data that they read is freed only after ftrace_synchronize().
 */
#include <linux/rcupdate_wait.h>
#include <linux/sizes.h>
#include <linux/workqueue.h>

#include "ftrace/sites/holdouts.h"
#include "ftrace/sites/retire.h"

/* A caller that takes the bytes queued in one grace period above this waits for the freeing. */
#define BACKLOG_MAX	SZ_8M

static LLIST_HEAD(free_list);
static atomic_long_t backlog;
static bool free_work_ready;

/**
 * ftrace_synchronize - wait until every task now in a trampoline or callback has left it
 */
void ftrace_synchronize(void)
{
	/* Before the scheduler starts, there is no other task that could be preempted in one. */
	if (!rcu_scheduler_active)
		return;

	/* The first call covers idle CPUs and entry code, the second covers preempted tasks. */
	synchronize_rcu_tasks_rude();
	ftrace_synchronize_tasks();
}

static void free_deferred(struct work_struct *work)
{
	struct free_head *old, *next;
	struct llist_node *batch;

	atomic_long_set(&backlog, 0);
	batch = llist_del_all(&free_list);
	if (!batch)
		return;
	ftrace_synchronize();
	llist_for_each_entry_safe(old, next, batch, link)
		old->free(old);
}

static DECLARE_WORK(free_work, free_deferred);

/**
 * ftrace_defer_free - free an object once no callback can be using it
 * @old: embedded in the object, which new callback invocations must no longer find
 * @bytes: approximately how much memory the object holds
 * @free: frees the object; must not take ftrace_lock, since the caller may hold it and
 *	wait
 */
void ftrace_defer_free(struct free_head *old, size_t bytes, void (*free)(struct free_head *self))
{
	old->free = free;
	llist_add(&old->link, &free_list);
	if (!READ_ONCE(free_work_ready))
		return;

	queue_work(system_dfl_wq, &free_work);
	if (atomic_long_add_return(bytes, &backlog) > BACKLOG_MAX)
		flush_work(&free_work);
}

static int __init ftrace_defer_free_init(void)
{
	WRITE_ONCE(free_work_ready, true);
	queue_work(system_dfl_wq, &free_work);
	return 0;
}
core_initcall(ftrace_defer_free_init);
