/* SPDX-License-Identifier: GPL-2.0 */
/* What fork, exec and exit call in a kernel without user events. */
#ifndef _LINUX_USER_EVENTS_H
#define _LINUX_USER_EVENTS_H

#include <linux/list.h>
#include <linux/mm_types.h>
#include <linux/refcount.h>
#include <linux/workqueue.h>
#include <uapi/linux/user_events.h>

static inline void user_events_fork(struct task_struct *child, unsigned long clone_flags) { }
static inline void user_events_execve(struct task_struct *task) { }
static inline void user_events_exit(struct task_struct *task) { }

#endif /* _LINUX_USER_EVENTS_H */
