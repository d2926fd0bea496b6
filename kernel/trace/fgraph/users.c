// SPDX-License-Identifier: GPL-2.0
/*
 * The table of users.
 *
 * A task can sleep inside a hooked call for longer than the call's user lives,
 * so a frame names its user by id and not by address. Each tenant of a place in
 * the table, and each fgraph_forget_calls(), brings a new generation into the id.
 * Frames of an older one return as they should, but nobody is told.
 */
#include <linux/kprobes.h>

#include "fgraph/internal.h"
#include "ftrace/ops/ops.h"

DEFINE_MUTEX(fgraph_lock);
struct fgraph_ops *fgraph_table[FGRAPH_MAX_OPS] __read_mostly;

static u16 next_id(unsigned int place)
{
	static u16 generations[FGRAPH_MAX_OPS];

	/* Never 0, so that no user owns the empty frame. */
	generations[place] = generations[place] % (U16_MAX / FGRAPH_MAX_OPS) + 1;
	return generations[place] * FGRAPH_MAX_OPS + place;
}

static void vacate(struct fgraph_ops *user)
{
	WRITE_ONCE(fgraph_table[user->id % FGRAPH_MAX_OPS], NULL);
}

/* The caller holds fgraph_lock, and has seen to it that tasks have stacks. */
int fgraph_attach(struct fgraph_ops *user)
{
	unsigned int place = 0;
	int err;

	while (fgraph_table[place]) {
		if (++place == FGRAPH_MAX_OPS)
			return -ENOSPC;
	}

	user->id = next_id(place);
	atomic_long_set(&user->overruns, 0);
	user->ops.func = user->ops.func ?: fgraph_entry;
	user->ops.flags |= FTRACE_OPS_FL_DYNAMIC;
	/* Pairs with the dependent loads in leave(). */
	smp_store_release(&fgraph_table[place], user);

	err = register_ftrace_function(&user->ops);
	if (err)
		vacate(user);
	return err;
}

void fgraph_detach(struct fgraph_ops *user)
{
	/* In this order, the wait for the entry hooks covers the return hooks too. */
	vacate(user);
	unregister_ftrace_function(&user->ops);
}

/**
 * fgraph_register - start reporting calls to a user
 * @user: with its callbacks, its filters and @logs set
 * @discounts: what fgraph_elapsed() is to leave out
 *
 * Return: 0, -ENOSPC if there are FGRAPH_MAX_OPS already, -ENOMEM, or an
 * error of register_ftrace_function().
 */
int fgraph_register(struct fgraph_ops *user, unsigned int discounts)
{
	int err;

	guard(mutex)(&fgraph_lock);
	err = fgraph_stacks_get();
	if (err)
		return err;
	err = user->logs ? fgraph_logs_get() : 0;
	if (err)
		goto put_stacks;
	err = fgraph_exclude_get(discounts);
	if (err)
		goto put_logs;

	user->discounts = discounts;
	err = fgraph_attach(user);
	if (!err)
		return 0;

	fgraph_exclude_put(discounts);
put_logs:
	if (user->logs)
		fgraph_logs_put();
put_stacks:
	fgraph_stacks_put();
	return err;
}

/* On return no callback of @user is running, and none will. */
void fgraph_unregister(struct fgraph_ops *user)
{
	guard(mutex)(&fgraph_lock);
	fgraph_detach(user);
	fgraph_exclude_put(user->discounts);
	if (user->logs)
		fgraph_logs_put();
	fgraph_stacks_put();
}

/* Change the discounts of a registered user. Open calls keep those they began with. */
int fgraph_set_exclude(struct fgraph_ops *user, unsigned int discounts)
{
	unsigned int old;
	int err;

	guard(mutex)(&fgraph_lock);
	err = fgraph_exclude_get(discounts);
	if (err)
		return err;
	old = user->discounts;
	WRITE_ONCE(user->discounts, discounts);
	fgraph_exclude_put(old);
	return 0;
}

static bool decline_call(struct fgraph_ops *user, struct fgraph_stack *stack,
			 struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	return false;
}
NOKPROBE_SYMBOL(decline_call);

/**
 * fgraph_set_callbacks - give a registered user other callbacks
 * @user: its open calls are forgotten, so that no callback meets another's frame
 * @enter: the new one
 * @leave: likewise
 * @logs: whether they use the tasks' logs
 *
 * Return: 0, or -ENOMEM, but only if the user had no need of logs before.
 */
int fgraph_set_callbacks(struct fgraph_ops *user, fgraph_entry_t enter, fgraph_return_t leave,
			 bool logs)
{
	int err;

	guard(mutex)(&fgraph_lock);
	err = logs && !user->logs ? fgraph_logs_get() : 0;
	if (err)
		return err;

	/* After the first wait no frame is added, and after the second none is reported. */
	WRITE_ONCE(user->enter, decline_call);
	synchronize_rcu();
	WRITE_ONCE(user->id, next_id(user->id % FGRAPH_MAX_OPS));
	synchronize_rcu();
	WRITE_ONCE(user->leave, leave);
	/* Every CPU is to see the new @leave before the new @enter takes a call. */
	synchronize_rcu();
	WRITE_ONCE(user->enter, enter);

	if (user->logs && !logs)
		fgraph_logs_put();
	user->logs = logs;
	return 0;
}

/* Whether @user, registered or not, is to find stack->fregs set in its @enter. */
void fgraph_want_regs(struct fgraph_ops *user, bool wanted)
{
	ftrace_func_t hook = wanted ? fgraph_entry_regs : fgraph_entry;

	if (user->ops.func != hook)
		ftrace_ops_set_func(&user->ops, hook);
}

/* The open calls of a registered user are no longer callers, and return unreported. */
void fgraph_forget_calls(struct fgraph_ops *user)
{
	guard(mutex)(&fgraph_lock);
	WRITE_ONCE(user->id, next_id(user->id % FGRAPH_MAX_OPS));
}
