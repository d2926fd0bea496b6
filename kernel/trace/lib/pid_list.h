/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of pids, and filters made of two of them. Any context may test either. */
#ifndef _TRACE_LIB_PID_LIST_H
#define _TRACE_LIB_PID_LIST_H

#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/threads.h>

struct refusal;

/*
 * Records and settings hold the pids of the initial namespace. These translate
 * from and to the calling task's. 0 stays 0, and -ESRCH says that it has no such pid.
 */
int pid_from_user(unsigned int *pid, struct refusal *why);
int pid_for_user(unsigned int pid);

#define PID_LEAF_BITS	32768
#define PID_LEAVES	DIV_ROUND_UP(PID_MAX_LIMIT, PID_LEAF_BITS)

/* A bitmap whose parts are allocated when a pid first falls in them. */
struct pid_set {
	unsigned long *leaves[PID_LEAVES];
};

void pid_set_free(struct pid_set *set);
int pid_set_add(struct pid_set *set, unsigned int pid);
int pid_set_make_room(struct pid_set *set);	/* before it joins a filter that follows */
int pid_set_next(const struct pid_set *set, unsigned int from);	/* -1 at the end */
void pid_set_absorb(struct pid_set *set, struct pid_set *more);		/* frees @more */

static __always_inline bool pid_set_has(const struct pid_set *set, unsigned int pid)
{
	const unsigned long *leaf = READ_ONCE(set->leaves[pid / PID_LEAF_BITS]);

	return leaf && arch_test_bit(pid % PID_LEAF_BITS, leaf);
}

enum pid_side { PIDS_ONLY, PIDS_NEVER, PID_SIDES };

/* Zeroed, it lets every task pass. Its owner serialises changes. */
struct pid_filter {
	struct pid_set __rcu *sets[PID_SIDES];
	bool follows;		/* children join their parent's sets, and the dead leave */
};

void pid_filter_replace(struct pid_filter *filter, enum pid_side side, struct pid_set *set);
void pid_filter_empty(struct pid_filter *filter);
int pid_filter_follow(struct pid_filter *filter, bool on);
void pid_filter_release(struct pid_filter *filter);

static __always_inline bool pid_filter_active(const struct pid_filter *filter)
{
	return rcu_access_pointer(filter->sets[PIDS_ONLY]) ||
	       rcu_access_pointer(filter->sets[PIDS_NEVER]);
}

/* The caller has disabled preemption. */
static __always_inline bool pid_filter_skips_pid(const struct pid_filter *filter, pid_t pid)
{
	const struct pid_set *only = rcu_dereference_raw(filter->sets[PIDS_ONLY]);
	const struct pid_set *never = rcu_dereference_raw(filter->sets[PIDS_NEVER]);

	return (only && !pid_set_has(only, pid)) || (never && pid_set_has(never, pid));
}

static __always_inline bool pid_filter_skips(const struct pid_filter *filter,
					     const struct task_struct *task)
{
	return pid_filter_skips_pid(filter, task->pid);
}

#endif /* _TRACE_LIB_PID_LIST_H */
