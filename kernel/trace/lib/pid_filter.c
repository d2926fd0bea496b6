// SPDX-License-Identifier: GPL-2.0
/* PID filters, and the tracepoint probes that keep them right as tasks come, move and go. */
#include <linux/cgroup.h>
#include <linux/kprobes.h>
#include <linux/pid_namespace.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>
#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#endif

#include "lib/cgroups.h"
#include "lib/grace.h"
#include "lib/pid_list.h"
#include "lib/tracepoints.h"

static __always_inline bool has_task(const struct trace_pid_list *set, const struct task_struct *task)
{
	return trace_pid_list_has(set, task->pid) || trace_pid_list_has(set, WHOLE_PROCESS + task->tgid);
}

bool trace_pids_forbid(const struct pid_filter *filter, const struct task_struct *task)
{
	const struct trace_pid_list *never = rcu_dereference_raw(filter->sets[PIDS_NEVER]);

	return never && has_task(never, task);
}
NOKPROBE_SYMBOL(trace_pids_forbid);

bool trace_pids_skip(const struct pid_filter *filter, const struct task_struct *task)
{
	const struct trace_pid_list *only = rcu_dereference_raw(filter->sets[PIDS_ONLY]);
	const struct trace_cgroups *cgroups = rcu_dereference_raw(filter->cgroups);

	return (only && !has_task(only, task)) || trace_pids_forbid(filter, task) ||
	       (cgroups && !trace_cgroups_contain(cgroups, task));
}
NOKPROBE_SYMBOL(trace_pids_skip);

/* A task that cannot be found, because it is idle or has ended, is in no process or cgroup. */
bool trace_pids_skip_pid(const struct pid_filter *filter, pid_t pid)
{
	const struct trace_pid_list *only = rcu_dereference_raw(filter->sets[PIDS_ONLY]);
	const struct trace_pid_list *never = rcu_dereference_raw(filter->sets[PIDS_NEVER]);

	if (READ_ONCE(filter->has_groups)) {
		struct task_struct *task;

		guard(rcu)();
		task = find_task_by_pid_ns(pid, &init_pid_ns);
		if (task)
			return trace_pids_skip(filter, task);
		if (rcu_access_pointer(filter->cgroups))
			return true;
	}
	return (only && !trace_pid_list_has(only, pid)) || (never && trace_pid_list_has(never, pid));
}

/* Call after every change of the lists. It voids the verdicts of all CPUs. */
static void lists_changed(struct pid_filter *filter)
{
	/* Pairs with the acquire in trace_pids_judge(): a new version comes with the new lists. */
	atomic64_add_return_release(BIT_ULL(32), &filter->version);
}

/* Returns whether the running task passes, and keeps the verdict for this CPU. */
bool trace_pids_judge(const struct pid_filter *filter)
{
	/* Pairs with the release in lists_changed(). */
	u64 key = raw_atomic64_read_acquire(&filter->version) + (u32)current->pid;

	guard(preempt_notrace)();
	if (trace_pids_skip(filter, current)) {
		raw_cpu_write(filter->verdicts->skipped, key);
		return false;
	}
	raw_cpu_write(filter->verdicts->passed, key);
	return true;
}
NOKPROBE_SYMBOL(trace_pids_judge);

int trace_pids_init(struct pid_filter *filter)
{
	filter->verdicts = alloc_percpu(struct pid_verdicts);
	/* No key is 0, which the verdicts start as. */
	lists_changed(filter);
	return filter->verdicts ? 0 : -ENOMEM;
}

/* The list of that @type must exist. This frees @more. */
void trace_pids_merge(struct pid_filter *filter, enum pid_list_type type, struct trace_pid_list *more)
{
	trace_pid_list_merge(rcu_dereference_raw(filter->sets[type]), more);
	lists_changed(filter);
}

static void sets_replaced(struct pid_filter *filter)
{
	WRITE_ONCE(filter->active, trace_pids_select(filter) || rcu_access_pointer(filter->sets[PIDS_NEVER]));
	lists_changed(filter);
}

void trace_pids_replace(struct pid_filter *filter, enum pid_list_type type, struct trace_pid_list *set)
{
	struct trace_pid_list *old = rcu_replace_pointer(filter->sets[type], set, true);

	sets_replaced(filter);
	if (!old)
		return;
	synchronize_tracers();
	trace_pid_list_free(old);
}

/* @set stays the caller's, who may free the old one after synchronize_tracers(). */
void trace_pids_set_cgroups(struct pid_filter *filter, struct trace_cgroups *set)
{
	rcu_assign_pointer(filter->cgroups, set);
	sets_replaced(filter);
}

/* A verdict is kept under a PID, which a task of another process or cgroup may get next. */
static void on_new_task(void *filter, struct task_struct *task, TRACE_CLONE_FLAGS flags)
{
	lists_changed(filter);
}

static void __maybe_unused on_move(void *filter, struct cgroup *to, const char *path,
				   struct task_struct *task, bool all_threads)
{
	lists_changed(filter);
}

static const struct tp_probe group_probes[] = {
#ifdef CONFIG_CGROUPS
	TP_PROBE(cgroup_attach_task, on_move),
#endif
	TP_PROBE(task_newtask, on_new_task), {}
};

/* Call before the filter gets a whole process or a cgroup, and trace_pids_settle() afterwards. */
int trace_pids_expect_groups(struct pid_filter *filter)
{
	int err = filter->has_groups ? 0 : trace_tp_register(group_probes, filter);

	WRITE_ONCE(filter->has_groups, !err);
	return err;
}

/* Undoes that, unless the filter has one now. */
void trace_pids_settle(struct pid_filter *filter)
{
	if (!filter->has_groups || rcu_access_pointer(filter->cgroups))
		return;
	for (int type = 0; type < NR_PID_LISTS; type++) {
		const struct trace_pid_list *set = rcu_dereference_raw(filter->sets[type]);

		if (set && trace_pid_list_next(set, WHOLE_PROCESS) >= 0)
			return;
	}
	WRITE_ONCE(filter->has_groups, false);
	trace_tp_unregister(group_probes, filter);
	trace_tp_synchronize();
}

/* Empties the two lists of PIDs. */
void trace_pids_clear(struct pid_filter *filter)
{
	for (int type = 0; type < NR_PID_LISTS; type++)
		trace_pids_replace(filter, type, NULL);
	trace_pids_settle(filter);
}

static void follow_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct pid_filter *filter = data;

	tracepoint_probe_guard();
	for (int type = 0; type < NR_PID_LISTS; type++) {
		struct trace_pid_list *set = rcu_dereference_sched(filter->sets[type]);

		if (set && has_task(set, parent) && !has_task(set, child)) {
			trace_pid_list_assign(set, child->pid, true);
			lists_changed(filter);
		}
	}
}

static void forget(struct pid_filter *filter, unsigned int pid)
{
	for (int type = 0; type < NR_PID_LISTS; type++) {
		struct trace_pid_list *set = rcu_dereference_sched(filter->sets[type]);

		if (set && trace_pid_list_has(set, pid)) {
			trace_pid_list_assign(set, pid, false);
			lists_changed(filter);
		}
	}
}

/* The leader of a process is freed after its other threads have ended. */
static void follow_free(void *filter, struct task_struct *task)
{
	tracepoint_probe_guard();
	forget(filter, task->pid);
	if (task->pid == task->tgid)
		forget(filter, WHOLE_PROCESS + task->tgid);
}

static const struct tp_probe fork_probes[] = {
	TP_PROBE(sched_process_fork, follow_fork), TP_PROBE(sched_process_free, follow_free), {}
};

int trace_pids_follow(struct pid_filter *filter, bool on)
{
	int err = 0;

	if (on == filter->follows)
		return 0;
	if (on) {
		for (int type = 0; type < NR_PID_LISTS; type++)
			err = err ?: trace_pid_list_prealloc(rcu_dereference_raw(filter->sets[type]));
		err = err ?: trace_tp_register(fork_probes, filter);
	} else {
		trace_tp_unregister(fork_probes, filter);
		/*
		 * A fork probe that is still running needs every leaf; the next list may
		 * lack some.
		 */
		trace_tp_synchronize();
	}
	filter->follows = on && !err;
	return err;
}

void trace_pids_release(struct pid_filter *filter)
{
	trace_pids_follow(filter, false);
	trace_pids_clear(filter);
}

/* Call after trace_pids_release(), once nothing is testing the filter any more. */
void trace_pids_free(struct pid_filter *filter)
{
	free_percpu(filter->verdicts);
}
