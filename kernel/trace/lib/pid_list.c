// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <trace/events/sched.h>

#include "lib/error_log.h"
#include "lib/grace.h"
#include "lib/pid_list.h"
#include "lib/tracepoints.h"

/* In the initial namespace a number needs no task: it may be that of one yet to come. */
static bool needs_translation(unsigned int pid)
{
	return pid && task_active_pid_ns(current) != &init_pid_ns;
}

int pid_from_user(unsigned int *pid, struct refusal *why)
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

int pid_for_user(unsigned int pid)
{
	if (!needs_translation(pid))
		return pid;
	guard(rcu)();
	return pid_vnr(find_pid_ns(pid, &init_pid_ns)) ?: -ESRCH;
}

void pid_set_free(struct pid_set *set)
{
	if (!set)
		return;
	for (int i = 0; i < PID_LEAVES; i++)
		bitmap_free(set->leaves[i]);
	kfree(set);
}

static int need_leaf(struct pid_set *set, unsigned int index)
{
	if (!set->leaves[index])	/* Pairs with the dependent load in pid_set_has(). */
		smp_store_release(&set->leaves[index], bitmap_zalloc(PID_LEAF_BITS, GFP_KERNEL));
	return set->leaves[index] ? 0 : -ENOMEM;
}

static void mark(struct pid_set *set, unsigned int pid)
{
	set_bit(pid % PID_LEAF_BITS, set->leaves[pid / PID_LEAF_BITS]);
}

int pid_set_add(struct pid_set *set, unsigned int pid)
{
	int err = need_leaf(set, pid / PID_LEAF_BITS);

	if (!err)
		mark(set, pid);
	return err;
}

/*
 * A fork is seen with preemption off, where an allocation may fail and PREEMPT_RT forbids
 * it. So a set that follows children has room for every pid beforehand, which is 512 KiB.
 */
int pid_set_make_room(struct pid_set *set)
{
	int err = 0;

	for (int i = 0; set && i < PID_LEAVES && !err; i++)
		err = need_leaf(set, i);
	return err;
}

int pid_set_next(const struct pid_set *set, unsigned int from)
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

/* In place, so that no child forked meanwhile is lost, and nothing can fail. */
void pid_set_absorb(struct pid_set *set, struct pid_set *more)
{
	for (int i = 0; i < PID_LEAVES; i++) {
		unsigned long *leaf = more->leaves[i];
		unsigned int bit;

		if (!leaf)
			continue;
		if (!set->leaves[i]) {
			smp_store_release(&set->leaves[i], leaf);	/* as in need_leaf() */
			more->leaves[i] = NULL;
			continue;
		}
		for_each_set_bit(bit, leaf, PID_LEAF_BITS)
			set_bit(bit, set->leaves[i]);
	}
	pid_set_free(more);
}

void pid_filter_replace(struct pid_filter *filter, enum pid_side side, struct pid_set *set)
{
	struct pid_set *old = rcu_replace_pointer(filter->sets[side], set, true);

	if (!old)
		return;
	synchronize_tracers();
	pid_set_free(old);
}

void pid_filter_empty(struct pid_filter *filter)
{
	for (int side = 0; side < PID_SIDES; side++)
		pid_filter_replace(filter, side, NULL);
}

static void child_born(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct pid_filter *filter = data;

	for (int side = 0; side < PID_SIDES; side++) {
		struct pid_set *set = rcu_dereference_sched(filter->sets[side]);

		if (set && pid_set_has(set, parent->pid))
			mark(set, child->pid);
	}
}

static void task_freed(void *data, struct task_struct *task)
{
	struct pid_filter *filter = data;
	unsigned int pid = task->pid;

	for (int side = 0; side < PID_SIDES; side++) {
		struct pid_set *set = rcu_dereference_sched(filter->sets[side]);

		if (set && pid_set_has(set, pid))
			clear_bit(pid % PID_LEAF_BITS, set->leaves[pid / PID_LEAF_BITS]);
	}
}

static const struct tap follow_taps[] = {
	TAP(sched_process_fork, child_born), TAP(sched_process_free, task_freed), {}
};

int pid_filter_follow(struct pid_filter *filter, bool on)
{
	int err = 0;

	if (on == filter->follows)
		return 0;
	if (on) {
		for (int side = 0; side < PID_SIDES; side++)
			err = err ?: pid_set_make_room(rcu_dereference_protected(filter->sets[side], true));
		err = err ?: taps_attach(follow_taps, filter);
	} else {
		taps_detach(follow_taps, filter);
		/* The next set may lack the room that a fork under way counts on. */
		tracepoint_synchronize_unregister();
	}
	filter->follows = on && !err;
	return err;
}

/* Afterwards the filter's memory may go, if nobody else is testing it. */
void pid_filter_release(struct pid_filter *filter)
{
	pid_filter_follow(filter, false);
	pid_filter_empty(filter);
}
