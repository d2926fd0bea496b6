/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A deferred step is work that may wait for a user process or a filesystem, and so must not
 * run under trace_mutex. The task that adds a step runs it once it holds no lock, at the
 * latest before it returns to user space. The process therefore sees the result as if the step
 * had run at once, and no other task has to wait for it.
 *
 * A workqueue runs the steps of a task that will not return to user space.
 */
#ifndef _TRACE_CORE_DEFERRED_H
#define _TRACE_CORE_DEFERRED_H

#include <linux/list.h>
#include <linux/slab.h>

/**
 * struct trace_deferred - a deferred step; the first member of the struct with its data
 * @run: does the work, and returns 0 or an errno. @failure is the first errno of the
 *	 task's earlier steps, or 0. It may take trace_mutex, and may add further steps.
 * @link: private
 */
struct trace_deferred {
	int (*run)(struct trace_deferred *step, int failure);
	struct list_head link;
};

/* Disabling and removing things must never fail, so neither may this allocation. */
#define trace_defer_alloc(type) kzalloc(sizeof(type), GFP_KERNEL | __GFP_NOFAIL)

/* Call with or without trace_mutex. @step is freed with kvfree() after it has run. */
void trace_defer_add(struct trace_deferred *step, int (*run)(struct trace_deferred *step, int failure));
bool trace_defer_pending(void);

/*
 * If a step that this task has added so far fails, @undo is called under trace_mutex, with a
 * copy of the @size bytes at @before.
 */
void trace_defer_undo(void (*undo)(const void *before), const void *before, size_t size);

/* Runs this task's steps now, in order. Returns @err if it is set, or else their first errno. */
int trace_defer_finish(int err);

#endif /* _TRACE_CORE_DEFERRED_H */
