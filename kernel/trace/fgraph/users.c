// SPDX-License-Identifier: GPL-2.0
/*
 * Registration of fgraph_ops.
 *
 * A task can sleep inside a hooked call for longer than the fgraph_ops that hooked it
 * exists, so a shadow stack frame names its fgraph_ops by id and not by address. The id
 * contains a generation, which changes when an entry of fgraph_table is reused and on
 * each fgraph_forget_calls(). Calls of an older generation return normally, but no
 * callback is called.
 */
#include <linux/kprobes.h>

#include "fgraph/internal.h"
#include "ftrace/ops/ops.h"

DEFINE_MUTEX(fgraph_lock);
struct fgraph_ops *fgraph_table[FGRAPH_MAX_OPS] __read_mostly;

static u16 next_id(unsigned int index)
{
	static u16 generations[FGRAPH_MAX_OPS];

	/* Never 0, so that no fgraph_ops owns the sentinel frame. */
	generations[index] = generations[index] % (U16_MAX / FGRAPH_MAX_OPS) + 1;
	return generations[index] * FGRAPH_MAX_OPS + index;
}

/* The caller has called fgraph_stacks_get(). */
int fgraph_attach(struct fgraph_ops *gops)
{
	unsigned int index = 0;
	int err;

	lockdep_assert_held(&fgraph_lock);
	while (fgraph_table[index]) {
		if (++index == FGRAPH_MAX_OPS)
			return -ENOSPC;
	}

	gops->id = next_id(index);
	atomic_long_set(&gops->overruns, 0);
	gops->ops.func = gops->ops.func ?: fgraph_entry;
	gops->ops.flags |= FTRACE_OPS_FL_DYNAMIC;
	/* Pairs with the address dependency in handle_return(): it sees @gops initialised. */
	smp_store_release(&fgraph_table[index], gops);

	err = register_ftrace_function(&gops->ops);
	if (err)
		WRITE_ONCE(fgraph_table[index], NULL);
	return err;
}

void fgraph_detach(struct fgraph_ops *gops)
{
	lockdep_assert_held(&fgraph_lock);
	/* Clear the entry first, so that the wait for entry handlers covers return handlers too. */
	WRITE_ONCE(fgraph_table[gops->id % FGRAPH_MAX_OPS], NULL);
	unregister_ftrace_function(&gops->ops);
}

/**
 * fgraph_register - start reporting calls to an fgraph_ops
 * @gops: the fgraph_ops, with its callbacks, its filters and @logs set
 * @exclude: the FGRAPH_EXCLUDE flags, which say what fgraph_elapsed() leaves out
 *
 * Return: 0, -ENOSPC if FGRAPH_MAX_OPS are already registered, -ENOMEM, or an
 * error of register_ftrace_function().
 */
int fgraph_register(struct fgraph_ops *gops, unsigned int exclude)
{
	int err;

	guard(mutex)(&fgraph_lock);
	err = fgraph_stacks_get();
	if (err)
		return err;
	err = gops->logs ? fgraph_logs_get() : 0;
	if (err)
		goto put_stacks;
	err = fgraph_exclude_get(exclude);
	if (err)
		goto put_logs;

	gops->exclude = exclude;
	err = fgraph_attach(gops);
	if (!err)
		return 0;

	fgraph_exclude_put(exclude);
put_logs:
	if (gops->logs)
		fgraph_logs_put();
put_stacks:
	fgraph_stacks_put();
	return err;
}

/* On return, no callback of @gops is running, and none will be called again. */
void fgraph_unregister(struct fgraph_ops *gops)
{
	guard(mutex)(&fgraph_lock);
	fgraph_detach(gops);
	fgraph_exclude_put(gops->exclude);
	if (gops->logs)
		fgraph_logs_put();
	fgraph_stacks_put();
}

/* Change the FGRAPH_EXCLUDE flags of a registered @gops. Open calls keep their old flags. */
int fgraph_set_exclude(struct fgraph_ops *gops, unsigned int exclude)
{
	unsigned int old;
	int err;

	guard(mutex)(&fgraph_lock);
	err = fgraph_exclude_get(exclude);
	if (err)
		return err;
	old = gops->exclude;
	WRITE_ONCE(gops->exclude, exclude);
	fgraph_exclude_put(old);
	return 0;
}

static bool decline_call(struct fgraph_ops *gops, struct fgraph_stack *stack,
			 struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	return false;
}
NOKPROBE_SYMBOL(decline_call);

/**
 * fgraph_set_callbacks - replace the callbacks of a registered fgraph_ops
 * @gops: the fgraph_ops
 * @enter: the new entry callback
 * @leave: the new return callback
 * @logs: whether they use the per-task call logs
 *
 * Calls that are open return unreported, so that the new callbacks never see a frame
 * that the old ones set up.
 *
 * Return: 0, or -ENOMEM, which is only possible if @gops did not use the logs before.
 */
int fgraph_set_callbacks(struct fgraph_ops *gops, fgraph_entry_t enter, fgraph_return_t leave,
			 bool logs)
{
	int err;

	guard(mutex)(&fgraph_lock);
	err = logs && !gops->logs ? fgraph_logs_get() : 0;
	if (err)
		return err;

	/* After the first wait no frame is added, and after the second none is reported. */
	WRITE_ONCE(gops->enter, decline_call);
	synchronize_rcu();
	WRITE_ONCE(gops->id, next_id(gops->id % FGRAPH_MAX_OPS));
	synchronize_rcu();
	WRITE_ONCE(gops->leave, leave);
	/* Every CPU must see the new @leave before the new @enter accepts a call. */
	synchronize_rcu();
	WRITE_ONCE(gops->enter, enter);

	if (gops->logs && !logs)
		fgraph_logs_put();
	gops->logs = logs;
	return 0;
}

/* Set whether the entry callback needs stack->fregs. @gops need not be registered. */
void fgraph_want_regs(struct fgraph_ops *gops, bool wanted)
{
	ftrace_func_t func = wanted ? fgraph_entry_regs : fgraph_entry;

	if (gops->ops.func != func)
		ftrace_ops_set_func(&gops->ops, func);
}

/*
 * Disown the open calls of a registered @gops: they no longer count as callers, and they
 * return unreported.
 */
void fgraph_forget_calls(struct fgraph_ops *gops)
{
	guard(mutex)(&fgraph_lock);
	WRITE_ONCE(gops->id, next_id(gops->id % FGRAPH_MAX_OPS));
}
