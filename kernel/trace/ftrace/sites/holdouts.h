/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_FTRACE_SITES_HOLDOUTS_H
#define _TRACE_FTRACE_SITES_HOLDOUTS_H

#include <linux/rcupdate.h>

/* As synchronize_rcu_tasks(), but a task that is busy in system calls does not hold it up. */
#ifdef CONFIG_TASKS_RCU
void ftrace_synchronize_tasks(void);
#else
static inline void ftrace_synchronize_tasks(void)
{
	synchronize_rcu_tasks();
}
#endif

#endif /* _TRACE_FTRACE_SITES_HOLDOUTS_H */
