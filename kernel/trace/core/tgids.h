/* SPDX-License-Identifier: GPL-2.0 */
/* Under record-tgid: the process of the latest task to write a record with each pid. */
#ifndef _TRACE_CORE_TGIDS_H
#define _TRACE_CORE_TGIDS_H

#include <linux/rcupdate.h>
#include <linux/sched.h>

extern struct tgid_map __rcu *tgid_map;

void tgids_store(struct tgid_map *map, const struct task_struct *task);

/* These two work in any context, with preemption off or under RCU. */
static __always_inline void tgids_save(const struct task_struct *task)
{
	struct tgid_map *map = rcu_dereference_raw(tgid_map);

	if (map)
		tgids_store(map, task);
}

/* Returns 0 if there is none. If @born is not NULL, it gets the task's start_boottime, roughly. */
pid_t tgids_find(pid_t pid, u64 *born);

/* For a pid that has just been given out. It must be safe to wake a worker. */
void tgids_make_room(pid_t pid);

/* These need trace_mutex. */
int tgids_start(void);
void tgids_stop(void);
unsigned int tgids_size(void);
bool tgids_get(unsigned int index, pid_t *pid, pid_t *tgid);

#endif /* _TRACE_CORE_TGIDS_H */
