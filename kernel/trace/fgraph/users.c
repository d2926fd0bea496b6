// SPDX-License-Identifier: GPL-2.0
/*
 * The table of users.
 *
 * A task can sleep inside a hooked call for longer than the call's user lives,
 * so a frame names its user by id and not by address. Each tenant of a place in
 * the table, and each graph_forget_calls(), brings a new generation into the id.
 * Frames of an older one return as they should, but nobody is told.
 */
#include <linux/kprobes.h>

#include "fgraph/internal.h"
#include "ftrace/ops/ops.h"

DEFINE_MUTEX(graph_lock);
struct graph_user *graph_users[GRAPH_MAX_USERS] __read_mostly;

static u16 next_id(unsigned int place)
{
	static u16 generations[GRAPH_MAX_USERS];

	/* Never 0, so that no user owns the empty frame. */
	generations[place] = generations[place] % (U16_MAX / GRAPH_MAX_USERS) + 1;
	return generations[place] * GRAPH_MAX_USERS + place;
}

static void vacate(struct graph_user *user)
{
	WRITE_ONCE(graph_users[user->id % GRAPH_MAX_USERS], NULL);
}

/* The caller holds graph_lock, and has seen to it that tasks have stacks. */
int graph_attach(struct graph_user *user)
{
	unsigned int place = 0;
	int err;

	while (graph_users[place]) {
		if (++place == GRAPH_MAX_USERS)
			return -ENOSPC;
	}

	user->id = next_id(place);
	atomic_long_set(&user->overruns, 0);
	user->ops.func = user->ops.func ?: graph_hook;
	user->ops.flags |= FTRACE_OPS_FL_DYNAMIC;
	/* Pairs with the dependent loads in leave(). */
	smp_store_release(&graph_users[place], user);

	err = register_ftrace_function(&user->ops);
	if (err)
		vacate(user);
	return err;
}

void graph_detach(struct graph_user *user)
{
	/* In this order, the wait for the entry hooks covers the return hooks too. */
	vacate(user);
	unregister_ftrace_function(&user->ops);
}

/**
 * graph_register - start reporting calls to a user
 * @user: with its callbacks, its filters and @logs set
 * @discounts: what graph_elapsed() is to leave out
 *
 * Return: 0, -ENOSPC if there are GRAPH_MAX_USERS already, -ENOMEM, or an
 * error of register_ftrace_function().
 */
int graph_register(struct graph_user *user, unsigned int discounts)
{
	int err;

	guard(mutex)(&graph_lock);
	err = graph_stacks_get();
	if (err)
		return err;
	err = user->logs ? graph_logs_get() : 0;
	if (err)
		goto put_stacks;
	err = graph_discounts_get(discounts);
	if (err)
		goto put_logs;

	user->discounts = discounts;
	err = graph_attach(user);
	if (!err)
		return 0;

	graph_discounts_put(discounts);
put_logs:
	if (user->logs)
		graph_logs_put();
put_stacks:
	graph_stacks_put();
	return err;
}

/* On return no callback of @user is running, and none will. */
void graph_unregister(struct graph_user *user)
{
	guard(mutex)(&graph_lock);
	graph_detach(user);
	graph_discounts_put(user->discounts);
	if (user->logs)
		graph_logs_put();
	graph_stacks_put();
}

/* Change the discounts of a registered user. Open calls keep those they began with. */
int graph_set_discounts(struct graph_user *user, unsigned int discounts)
{
	unsigned int old;
	int err;

	guard(mutex)(&graph_lock);
	err = graph_discounts_get(discounts);
	if (err)
		return err;
	old = user->discounts;
	WRITE_ONCE(user->discounts, discounts);
	graph_discounts_put(old);
	return 0;
}

static bool decline_call(struct graph_user *user, struct graph_stack *stack,
			 struct graph_frame *frame, struct graph_frame *caller)
{
	return false;
}
NOKPROBE_SYMBOL(decline_call);

/**
 * graph_set_callbacks - give a registered user other callbacks
 * @user: its open calls are forgotten, so that no callback meets another's frame
 * @enter: the new one
 * @leave: likewise
 * @logs: whether they use the tasks' logs
 *
 * Return: 0, or -ENOMEM, but only if the user had no need of logs before.
 */
int graph_set_callbacks(struct graph_user *user, graph_enter_t enter, graph_leave_t leave,
			bool logs)
{
	int err;

	guard(mutex)(&graph_lock);
	err = logs && !user->logs ? graph_logs_get() : 0;
	if (err)
		return err;

	/* After the first wait no frame is added, and after the second none is reported. */
	WRITE_ONCE(user->enter, decline_call);
	synchronize_rcu();
	WRITE_ONCE(user->id, next_id(user->id % GRAPH_MAX_USERS));
	synchronize_rcu();
	WRITE_ONCE(user->leave, leave);
	/* Every CPU is to see the new @leave before the new @enter takes a call. */
	synchronize_rcu();
	WRITE_ONCE(user->enter, enter);

	if (user->logs && !logs)
		graph_logs_put();
	user->logs = logs;
	return 0;
}

/* Whether @user, registered or not, is to find stack->fregs set in its @enter. */
void graph_want_regs(struct graph_user *user, bool wanted)
{
	ftrace_func_t hook = wanted ? graph_hook_with_regs : graph_hook;

	if (user->ops.func != hook)
		hook_set_func(&user->ops, hook);
}

/* The open calls of a registered user are no longer callers, and return unreported. */
void graph_forget_calls(struct graph_user *user)
{
	guard(mutex)(&graph_lock);
	WRITE_ONCE(user->id, next_id(user->id % GRAPH_MAX_USERS));
}
