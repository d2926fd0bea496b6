/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PID lists, and PID filters, which hold a list of tasks to trace, a list of tasks not to
 * trace, and the cgroups to trace. Both can be tested in any context.
 */
#ifndef _TRACE_LIB_PID_LIST_H
#define _TRACE_LIB_PID_LIST_H

#include <linux/percpu.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/threads.h>

struct refusal;
struct trace_cgroups;

/*
 * Records and settings hold PIDs of the initial namespace. These functions translate from
 * and to the namespace of the calling task. 0 stays 0. They return -ESRCH if the PID does
 * not exist in that namespace.
 */
int trace_pid_from_user(unsigned int *pid, struct refusal *why);
int trace_pid_to_user(unsigned int pid);

#define PID_LEAF_BITS	32768
#define TASK_LEAVES	DIV_ROUND_UP(PID_MAX_LIMIT, PID_LEAF_BITS)
#define PID_LEAVES	(2 * TASK_LEAVES)

/* A list holds all the threads of a process as its TGID plus this. */
#define WHOLE_PROCESS	(TASK_LEAVES * PID_LEAF_BITS)

/* A two-level bitmap. A leaf is allocated when the first PID in its range is added. */
struct trace_pid_list {
	unsigned long *leaves[PID_LEAVES];
};

void trace_pid_list_free(struct trace_pid_list *set);
int trace_pid_list_add(struct trace_pid_list *set, unsigned int pid);
int trace_pid_list_prealloc(struct trace_pid_list *set);
void trace_pid_list_merge(struct trace_pid_list *set, struct trace_pid_list *more);
int trace_pid_list_next(const struct trace_pid_list *set, unsigned int from);

static __always_inline bool trace_pid_list_has(const struct trace_pid_list *set, unsigned int pid)
{
	const unsigned long *leaf = READ_ONCE(set->leaves[pid / PID_LEAF_BITS]);

	return leaf && arch_test_bit(pid % PID_LEAF_BITS, leaf);
}

/* The leaf of @pid must exist. */
static inline void trace_pid_list_assign(struct trace_pid_list *set, unsigned int pid, bool listed)
{
	assign_bit(pid % PID_LEAF_BITS, set->leaves[pid / PID_LEAF_BITS], listed);
}

enum pid_list_type { PIDS_ONLY, PIDS_NEVER, NR_PID_LISTS };

/* The last task on a CPU that a filter skipped, and the last that passed; see pid_filter_key(). */
struct pid_verdicts {
	u64 skipped, passed;
};

/* A new filter lets every task pass. The owner of a filter serialises changes to it. */
struct pid_filter {
	atomic64_t version;	/* counts the changes of the lists, in its high half */
	struct pid_verdicts __percpu *verdicts;
	struct trace_pid_list __rcu *sets[NR_PID_LISTS];
	struct trace_cgroups __rcu *cgroups;
	bool active;		/* it has one of those three */
	bool has_groups;	/* a verdict may depend on a task's process or cgroup */
	bool follows;		/* a child joins its parent's lists; a freed task leaves them */
};

int trace_pids_init(struct pid_filter *filter);
void trace_pids_merge(struct pid_filter *filter, enum pid_list_type type, struct trace_pid_list *more);
void trace_pids_replace(struct pid_filter *filter, enum pid_list_type type, struct trace_pid_list *set);
int trace_pids_expect_groups(struct pid_filter *filter);
void trace_pids_set_cgroups(struct pid_filter *filter, struct trace_cgroups *set);
void trace_pids_settle(struct pid_filter *filter);
void trace_pids_clear(struct pid_filter *filter);
int trace_pids_follow(struct pid_filter *filter, bool on);
void trace_pids_release(struct pid_filter *filter);
void trace_pids_free(struct pid_filter *filter);

static __always_inline bool trace_pids_active(const struct pid_filter *filter)
{
	/* Only a hint: whoever goes on to use a list reads its pointer. */
	return data_race(filter->active);
}

/* Whether the filter names the tasks to trace, and not only some to leave out. */
static __always_inline bool trace_pids_select(const struct pid_filter *filter)
{
	return rcu_access_pointer(filter->sets[PIDS_ONLY]) || rcu_access_pointer(filter->cgroups);
}

/* Whether the filter excludes a task, or its list of tasks not to trace does. Preemption must be off. */
bool trace_pids_skip(const struct pid_filter *filter, const struct task_struct *task);
bool trace_pids_skip_pid(const struct pid_filter *filter, pid_t pid);
bool trace_pids_forbid(const struct pid_filter *filter, const struct task_struct *task);

/* Stands for the running task and the present lists. A verdict on it holds on any CPU. */
static __always_inline u64 pid_filter_key(const struct pid_filter *filter)
{
	return raw_atomic64_read(&filter->version) + (u32)current->pid;
}

/* These two may be false for any task, until trace_pids_judge() has seen it. */
static __always_inline bool trace_pids_passed(const struct pid_filter *filter)
{
	return raw_cpu_read(filter->verdicts->passed) == pid_filter_key(filter);
}

static __always_inline bool trace_pids_skipped(const struct pid_filter *filter)
{
	return raw_cpu_read(filter->verdicts->skipped) == pid_filter_key(filter);
}

bool trace_pids_judge(const struct pid_filter *filter);

/* Whether the filter excludes the running task. Any context. */
static __always_inline bool trace_pids_skip_current(const struct pid_filter *filter)
{
	return !trace_pids_passed(filter) && (trace_pids_skipped(filter) || !trace_pids_judge(filter));
}

#endif /* _TRACE_LIB_PID_LIST_H */
