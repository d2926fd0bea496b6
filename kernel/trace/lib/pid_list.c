// SPDX-License-Identifier: GPL-2.0
/* PID lists, PID filters, and the tracepoint probes that make a filter follow forks. */
#include <linux/bitmap.h>
#include <linux/kprobes.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <trace/events/sched.h>

#include "lib/error_log.h"
#include "lib/grace.h"
#include "lib/pid_list.h"
#include "lib/tracepoints.h"

/* In the initial namespace a PID is taken as it is, even if no task has it yet. */
static bool needs_translation(unsigned int pid)
{
	return pid && task_active_pid_ns(current) != &init_pid_ns;
}

int trace_pid_from_user(unsigned int *pid, struct refusal *why)
{
	struct pid *found;

	if (!needs_translation(*pid))
		return 0;
	guard(rcu)();
	found = find_vpid(*pid);
	if (!found)
		return refuse(why, -ESRCH, "no task is number '%u' in the writer's pid namespace", *pid);
	*pid = pid_nr(found);
	return 0;
}

int trace_pid_to_user(unsigned int pid)
{
	if (!needs_translation(pid))
		return pid;
	guard(rcu)();
	return pid_vnr(find_pid_ns(pid, &init_pid_ns)) ?: -ESRCH;
}

void trace_pid_list_free(struct trace_pid_list *set)
{
	if (!set)
		return;
	for (int i = 0; i < PID_LEAVES; i++)
		bitmap_free(set->leaves[i]);
	kfree(set);
}

static int alloc_leaf(struct trace_pid_list *set, unsigned int index)
{
	if (!set->leaves[index])	/* Pairs with the readers' dependent loads: they see zeroes. */
		smp_store_release(&set->leaves[index], bitmap_zalloc(PID_LEAF_BITS, GFP_KERNEL));
	return set->leaves[index] ? 0 : -ENOMEM;
}

static void set_pid_bit(struct trace_pid_list *set, unsigned int pid)
{
	set_bit(pid % PID_LEAF_BITS, set->leaves[pid / PID_LEAF_BITS]);
}

int trace_pid_list_add(struct trace_pid_list *set, unsigned int pid)
{
	int err = alloc_leaf(set, pid / PID_LEAF_BITS);

	if (!err)
		set_pid_bit(set, pid);
	return err;
}

/*
 * Allocate all leaves, which takes 512 KiB. Call this before @set is put in a filter that
 * follows forks: the fork probe runs with preemption disabled, where an allocation may
 * fail and PREEMPT_RT forbids it.
 */
int trace_pid_list_prealloc(struct trace_pid_list *set)
{
	int err = 0;

	for (int i = 0; set && i < PID_LEAVES && !err; i++)
		err = alloc_leaf(set, i);
	return err;
}

/* Returns the lowest PID in @set that is at least @from, or -1 if there is none. */
int trace_pid_list_next(const struct trace_pid_list *set, unsigned int from)
{
	for (; from < PID_MAX_LIMIT; from = round_up(from + 1, PID_LEAF_BITS)) {
		const unsigned long *leaf = READ_ONCE(set->leaves[from / PID_LEAF_BITS]);
		unsigned int bit;

		if (!leaf)
			continue;
		bit = find_next_bit(leaf, PID_LEAF_BITS, from % PID_LEAF_BITS);
		if (bit < PID_LEAF_BITS)
			return round_down(from, PID_LEAF_BITS) + bit;
	}
	return -1;
}

/*
 * Add @more to @set, and free @more. This is done in place, so that it cannot fail and
 * does not lose a child that is forked meanwhile.
 */
static void merge_lists(struct trace_pid_list *set, struct trace_pid_list *more)
{
	for (int i = 0; i < PID_LEAVES; i++) {
		unsigned long *leaf = more->leaves[i];
		unsigned int bit;

		if (!leaf)
			continue;
		if (!set->leaves[i]) {
			/*
			 * Pairs with the address dependency in trace_pid_list_has() and
			 * trace_pid_list_next(): a reader that sees the leaf sees its bits.
			 */
			smp_store_release(&set->leaves[i], leaf);
			more->leaves[i] = NULL;
			continue;
		}
		for_each_set_bit(bit, leaf, PID_LEAF_BITS)
			set_bit(bit, set->leaves[i]);
	}
	trace_pid_list_free(more);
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
	merge_lists(rcu_dereference_raw(filter->sets[type]), more);
	lists_changed(filter);
}

void trace_pids_replace(struct pid_filter *filter, enum pid_list_type type, struct trace_pid_list *set)
{
	struct trace_pid_list *old = rcu_replace_pointer(filter->sets[type], set, true);

	lists_changed(filter);
	if (!old)
		return;
	synchronize_tracers();
	trace_pid_list_free(old);
}

void trace_pids_clear(struct pid_filter *filter)
{
	for (int type = 0; type < NR_PID_LISTS; type++)
		trace_pids_replace(filter, type, NULL);
}

static void follow_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct pid_filter *filter = data;

	tracepoint_probe_guard();
	for (int type = 0; type < NR_PID_LISTS; type++) {
		struct trace_pid_list *set = rcu_dereference_sched(filter->sets[type]);

		if (set && trace_pid_list_has(set, parent->pid)) {
			set_pid_bit(set, child->pid);
			lists_changed(filter);
		}
	}
}

static void follow_free(void *data, struct task_struct *task)
{
	struct pid_filter *filter = data;
	unsigned int pid = task->pid;

	tracepoint_probe_guard();
	for (int type = 0; type < NR_PID_LISTS; type++) {
		struct trace_pid_list *set = rcu_dereference_sched(filter->sets[type]);

		if (set && trace_pid_list_has(set, pid)) {
			clear_bit(pid % PID_LEAF_BITS, set->leaves[pid / PID_LEAF_BITS]);
			lists_changed(filter);
		}
	}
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
