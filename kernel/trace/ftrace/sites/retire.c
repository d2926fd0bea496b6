// SPDX-License-Identifier: GPL-2.0
/*
 * Trampolines and callbacks hold no lock and may run where RCU is not
 * watching, so what they read is freed only after ftrace_synchronize().
 */
#include <linux/rcupdate_wait.h>
#include <linux/sizes.h>
#include <linux/workqueue.h>

#include "ftrace/sites/retire.h"

/* Whoever retires more than this within one grace period waits for it. */
#define BACKLOG_MAX	SZ_8M

static LLIST_HEAD(retired);
static atomic_long_t backlog;
static bool reaper_ready;

/**
 * ftrace_synchronize - wait until whoever is in a trampoline or callback has left
 */
void ftrace_synchronize(void)
{
	/* Until there is a second task, nobody can be stopped in there. */
	if (!rcu_scheduler_active)
		return;

	/* The first covers idle CPUs and entry code, the second preempted tasks. */
	synchronize_rcu_tasks_rude();
	synchronize_rcu_tasks();
}

static void reap(struct work_struct *work)
{
	struct free_head *old, *next;
	struct llist_node *batch;

	atomic_long_set(&backlog, 0);
	batch = llist_del_all(&retired);
	if (!batch)
		return;
	ftrace_synchronize();
	llist_for_each_entry_safe(old, next, batch, link)
		old->free(old);
}

static DECLARE_WORK(reaper, reap);

/**
 * ftrace_defer_free - free something once no callback can be using it
 * @old: embedded in the thing, which no callback can newly find
 * @bytes: about how much memory it holds
 * @free: frees it, without taking ftrace_lock
 */
void ftrace_defer_free(struct free_head *old, size_t bytes, void (*free)(struct free_head *self))
{
	old->free = free;
	llist_add(&old->link, &retired);
	if (!READ_ONCE(reaper_ready))
		return;

	queue_work(system_unbound_wq, &reaper);
	if (atomic_long_add_return(bytes, &backlog) > BACKLOG_MAX)
		flush_work(&reaper);
}

static int __init start_reaper(void)
{
	WRITE_ONCE(reaper_ready, true);
	queue_work(system_unbound_wq, &reaper);
	return 0;
}
core_initcall(start_reaper);
