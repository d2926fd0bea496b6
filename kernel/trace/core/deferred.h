/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An errand is a step that may wait for a program or a filesystem, and so cannot
 * be taken under trace_mutex. The task that adds it runs it once it holds no lock,
 * at the latest before it returns to user space. So its caller sees the result, as
 * if the step had been taken at once, and nobody else has to wait for it.
 *
 * A worker runs the errands of a task that has no user space to return to.
 */
#ifndef _TRACE_CORE_DEFERRED_H
#define _TRACE_CORE_DEFERRED_H

#include <linux/list.h>
#include <linux/slab.h>

/**
 * struct trace_deferred - the first member of what a step needs to know
 * @run: takes the step, and returns 0 or an errno. @failure is the first errno of
 *	 the task's earlier errands, or 0. It may take trace_mutex, and add others.
 * @link: private
 */
struct trace_deferred {
	int (*run)(struct trace_deferred *errand, int failure);
	struct list_head link;
};

/* Switching off and removing never fail, so neither may this. */
#define trace_defer_alloc(type) kzalloc(sizeof(type), GFP_KERNEL | __GFP_NOFAIL)

/* With or without trace_mutex. @errand is given to kvfree() once it has run. */
void trace_defer_add(struct trace_deferred *errand, int (*run)(struct trace_deferred *errand, int failure));
bool trace_defer_pending(void);

/* If an errand that this task has added so far fails, call @undo on a copy of @before, under the mutex. */
void trace_defer_undo(void (*undo)(const void *before), const void *before, size_t size);

/* Run this task's errands now, in order. Returns @err, or else the first errno of theirs. */
int trace_defer_finish(int err);

#endif /* _TRACE_CORE_DEFERRED_H */
