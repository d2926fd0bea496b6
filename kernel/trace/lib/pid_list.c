// SPDX-License-Identifier: GPL-2.0
/* PID lists: sets of tasks and of whole processes. */
#include <linux/bitmap.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "lib/error_log.h"
#include "lib/pid_list.h"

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

int trace_pid_list_add(struct trace_pid_list *set, unsigned int pid)
{
	int err = alloc_leaf(set, pid / PID_LEAF_BITS);

	if (!err)
		trace_pid_list_assign(set, pid, true);
	return err;
}

/*
 * Allocate all tasks' leaves, 512 KiB. Call this before @set is put in a filter that
 * follows forks: the fork probe runs with preemption disabled, where an allocation may
 * fail and PREEMPT_RT forbids it.
 */
int trace_pid_list_prealloc(struct trace_pid_list *set)
{
	int err = 0;

	for (int i = 0; set && i < TASK_LEAVES && !err; i++)
		err = alloc_leaf(set, i);
	return err;
}

/* Returns the lowest PID in @set that is at least @from, or -1 if there is none. */
int trace_pid_list_next(const struct trace_pid_list *set, unsigned int from)
{
	for (; from < PID_LEAVES * PID_LEAF_BITS; from = round_up(from + 1, PID_LEAF_BITS)) {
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
void trace_pid_list_merge(struct trace_pid_list *set, struct trace_pid_list *more)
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
