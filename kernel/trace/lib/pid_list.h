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
int trace_pid_from_user(unsigned int *pid, struct refusal *why);
int trace_pid_to_user(unsigned int pid);

#define PID_LEAF_BITS	32768
#define PID_LEAVES	DIV_ROUND_UP(PID_MAX_LIMIT, PID_LEAF_BITS)

/* A bitmap whose parts are allocated when a pid first falls in them. */
struct trace_pid_list {
	unsigned long *leaves[PID_LEAVES];
};

void trace_pid_list_free(struct trace_pid_list *set);
int trace_pid_list_add(struct trace_pid_list *set, unsigned int pid);
int trace_pid_list_prealloc(struct trace_pid_list *set);	/* before it joins a filter that follows */
int trace_pid_list_next(const struct trace_pid_list *set, unsigned int from);	/* -1 at the end */
void trace_pid_list_merge(struct trace_pid_list *set, struct trace_pid_list *more);	/* frees @more */

static __always_inline bool trace_pid_list_has(const struct trace_pid_list *set, unsigned int pid)
{
	const unsigned long *leaf = READ_ONCE(set->leaves[pid / PID_LEAF_BITS]);

	return leaf && arch_test_bit(pid % PID_LEAF_BITS, leaf);
}

enum pid_list_type { PIDS_ONLY, PIDS_NEVER, NR_PID_LISTS };

/* Zeroed, it lets every task pass. Its owner serialises changes. */
struct pid_filter {
	struct trace_pid_list __rcu *sets[NR_PID_LISTS];
	bool follows;		/* children join their parent's sets, and the dead leave */
};

void trace_pids_replace(struct pid_filter *filter, enum pid_list_type side, struct trace_pid_list *set);
void trace_pids_clear(struct pid_filter *filter);
int trace_pids_follow(struct pid_filter *filter, bool on);
void trace_pids_release(struct pid_filter *filter);

static __always_inline bool trace_pids_active(const struct pid_filter *filter)
{
	return rcu_access_pointer(filter->sets[PIDS_ONLY]) ||
	       rcu_access_pointer(filter->sets[PIDS_NEVER]);
}

/* The caller has disabled preemption. */
static __always_inline bool trace_pids_skip_pid(const struct pid_filter *filter, pid_t pid)
{
	const struct trace_pid_list *only = rcu_dereference_raw(filter->sets[PIDS_ONLY]);
	const struct trace_pid_list *never = rcu_dereference_raw(filter->sets[PIDS_NEVER]);

	return (only && !trace_pid_list_has(only, pid)) || (never && trace_pid_list_has(never, pid));
}

static __always_inline bool trace_pids_skip(const struct pid_filter *filter,
					    const struct task_struct *task)
{
	return trace_pids_skip_pid(filter, task->pid);
}

#endif /* _TRACE_LIB_PID_LIST_H */
