/* SPDX-License-Identifier: GPL-2.0 */
/* For record-tgid: maps each PID to the TGID of the last task that wrote a record with it. */
#ifndef _TRACE_CORE_TGIDS_H
#define _TRACE_CORE_TGIDS_H

#include <linux/rcupdate.h>
#include <linux/sched.h>

extern struct trace_tgid_map __rcu *trace_tgid_map;

void trace_tgid_store(struct trace_tgid_map *map, const struct task_struct *task);

/* These two work in any context, with preemption off or under RCU. */
static __always_inline void trace_tgid_save(const struct task_struct *task)
{
	struct trace_tgid_map *map = rcu_dereference_raw(trace_tgid_map);

	if (map)
		trace_tgid_store(map, task);
}

/* Returns 0 if there is none. If @born is not NULL, it gets the task's start_boottime, roughly. */
pid_t trace_tgid_find(pid_t pid, u64 *born);

/* Grows the map if the newly allocated @pid is beyond it. It must be safe to wake a worker. */
void trace_tgid_grow(pid_t pid);

/* These need trace_mutex, which lockdep checks where they dereference the map. */
int trace_tgid_alloc(void);
void trace_tgid_free(void);
unsigned int trace_tgid_size(void);
bool trace_tgid_get(unsigned int index, pid_t *pid, pid_t *tgid);

#endif /* _TRACE_CORE_TGIDS_H */
