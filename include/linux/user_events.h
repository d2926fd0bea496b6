/* SPDX-License-Identifier: GPL-2.0 */
/* What fork, exec and exit call, so that the enable bits of user events follow an address space. */
#ifndef _LINUX_USER_EVENTS_H
#define _LINUX_USER_EVENTS_H

#include <linux/list.h>
#include <linux/mm_types.h>
#include <linux/refcount.h>
#include <linux/sched.h>
#include <linux/workqueue.h>
#include <uapi/linux/user_events.h>

#ifdef CONFIG_USER_EVENTS
void user_events_fork(struct task_struct *child, unsigned long clone_flags);
void user_space_leave(struct task_struct *task);

static inline void user_events_exit(struct task_struct *task)
{
	if (task->user_event_mm)
		user_space_leave(task);
}
#else
static inline void user_events_fork(struct task_struct *child, unsigned long clone_flags) { }
static inline void user_events_exit(struct task_struct *task) { }
#endif

static inline void user_events_execve(struct task_struct *task)
{
	user_events_exit(task);
}

#endif /* _LINUX_USER_EVENTS_H */
