/* SPDX-License-Identifier: GPL-2.0 */
/* Calls from fork, exec and exit, which keep the enablers of user events with their mm. */
#ifndef _LINUX_USER_EVENTS_H
#define _LINUX_USER_EVENTS_H

#include <linux/list.h>
#include <linux/mm_types.h>
#include <linux/refcount.h>
#include <linux/sched.h>
#include <linux/workqueue.h>
#include <uapi/linux/user_events.h>

#ifdef CONFIG_USER_EVENTS
int user_events_fork(struct task_struct *child, unsigned long clone_flags);
void user_event_mm_leave(struct task_struct *task);

static inline void user_events_exit(struct task_struct *task)
{
	if (task->user_event_mm)
		user_event_mm_leave(task);
}
#else
static inline int user_events_fork(struct task_struct *child, unsigned long clone_flags) { return 0; }
static inline void user_events_exit(struct task_struct *task) { }
#endif

static inline void user_events_execve(struct task_struct *task)
{
	user_events_exit(task);
}

#endif /* _LINUX_USER_EVENTS_H */
