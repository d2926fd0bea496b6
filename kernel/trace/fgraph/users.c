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

bool fgraph_enter_any(struct fgraph_ops *gops, struct fgraph_stack *stack,
		      struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	return READ_ONCE(gops->enter)(gops, stack, frame, caller);
}
NOKPROBE_SYMBOL(fgraph_enter_any);

void fgraph_leave_any(struct fgraph_ops *gops, struct fgraph_stack *stack,
		      struct fgraph_frame *frame, unsigned long retval)
{
	READ_ONCE(gops->leave)(gops, stack, frame, retval);
}
NOKPROBE_SYMBOL(fgraph_leave_any);

DEFINE_STATIC_CALL(fgraph_enter, fgraph_enter_any);
DEFINE_STATIC_CALL(fgraph_leave, fgraph_leave_any);
DEFINE_STATIC_CALL(fgraph_handle_return, fgraph_return);

static void set_static_calls(fgraph_entry_t enter, fgraph_return_t leave)
{
	static_call_update(fgraph_enter, enter);
	static_call_update(fgraph_leave, leave);
}

/* Call before a user can be called, and after one that has gone can no longer be. */
static void update_static_calls(void)
{
	const struct fgraph_ops *first = NULL;

	for (int i = 0; i < FGRAPH_MAX_OPS; i++) {
		const struct fgraph_ops *gops = fgraph_table[i];

		first = first ?: gops;
		if (gops && (gops->enter != first->enter || gops->leave != first->leave))
			return set_static_calls(fgraph_enter_any, fgraph_leave_any);
	}
	if (first)
		set_static_calls(first->enter, first->leave);
}

/* The calibration of the overhead is for the ordinary handlers, so no shortcut is taken meanwhile. */
static void update_shortcuts(struct fgraph_ops *gops)
{
	bool timed = static_key_enabled(&fgraph_timed);
	ftrace_func_t func = gops->entry;

	if (!func || (timed && func != fgraph_entry_regs))
		func = fgraph_entry;
	ftrace_ops_set_func(&gops->ops, func);
	ftrace_ops_set_fast(&gops->ops, timed ? NULL : gops->fast);
	if (gops->quick_return)
		static_call_update(fgraph_handle_return, timed ? fgraph_return : gops->quick_return);
}

void fgraph_timed_changed(void)
{
	for (int i = 0; i < FGRAPH_MAX_OPS; i++)
		if (fgraph_table[i])
			update_shortcuts(fgraph_table[i]);
}

/*
 * An id comes round again, perhaps while a call of its earlier owner is still open. A fast
 * trampoline trusts the fgraph_ops that it finds by id, so those that have one get ids of their own.
 */
static u16 next_id(const struct fgraph_ops *gops, unsigned int index)
{
	static u16 generations[FGRAPH_MAX_OPS];

	/* Never 0, so that no fgraph_ops owns the sentinel frame. */
	generations[index] = generations[index] % (S16_MAX / FGRAPH_MAX_OPS) + 1;
	return (gops->ops.fast_data ? BIT(15) : 0) + generations[index] * FGRAPH_MAX_OPS + index;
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

	gops->id = next_id(gops, index);
	atomic_long_set(&gops->overruns, 0);
	gops->ops.flags |= FTRACE_OPS_FL_DYNAMIC;
	/* Pairs with the address dependency in handle_return(): it sees @gops initialised. */
	smp_store_release(&fgraph_table[index], gops);
	update_static_calls();
	update_shortcuts(gops);

	err = register_ftrace_function(&gops->ops);
	if (err) {
		WRITE_ONCE(fgraph_table[index], NULL);
		update_static_calls();
		if (gops->quick_return)
			static_call_update(fgraph_handle_return, fgraph_return);
	}
	return err;
}

void fgraph_detach(struct fgraph_ops *gops)
{
	lockdep_assert_held(&fgraph_lock);
	/* Clear the entry first, so that the wait for entry handlers covers return handlers too. */
	WRITE_ONCE(fgraph_table[gops->id % FGRAPH_MAX_OPS], NULL);
	if (gops->quick_return)
		static_call_update(fgraph_handle_return, fgraph_return);
	unregister_ftrace_function(&gops->ops);
	update_static_calls();
}

/**
 * fgraph_register - start reporting calls to an fgraph_ops
 * @gops: the fgraph_ops, with its callbacks and its filters set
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
	err = fgraph_exclude_get(exclude);
	if (err)
		goto put_stacks;

	gops->exclude = exclude;
	err = fgraph_attach(gops);
	if (!err)
		return 0;

	fgraph_exclude_put(exclude);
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
 *
 * Calls that are open return unreported, so that the new callbacks never see a frame
 * that the old ones set up. @gops loses its fast trampoline.
 */
void fgraph_set_callbacks(struct fgraph_ops *gops, fgraph_entry_t enter, fgraph_return_t leave)
{
	guard(mutex)(&fgraph_lock);
	set_static_calls(fgraph_enter_any, fgraph_leave_any);
	if (gops->fast) {
		gops->fast = NULL;
		update_shortcuts(gops);
		ftrace_synchronize();
	}

	/* After the first wait no frame is added, and after the second none is reported. */
	WRITE_ONCE(gops->enter, decline_call);
	synchronize_rcu();
	WRITE_ONCE(gops->id, next_id(gops, gops->id % FGRAPH_MAX_OPS));
	synchronize_rcu();
	WRITE_ONCE(gops->leave, leave);
	/* Every CPU must see the new @leave before the new @enter accepts a call. */
	synchronize_rcu();
	WRITE_ONCE(gops->enter, enter);
	update_static_calls();
}

/*
 * Set the ftrace callback of @gops, which must lead to fgraph_entry() or fgraph_entry_regs(),
 * and its fast trampoline, which may be NULL. @gops need not be registered.
 */
void fgraph_set_entry(struct fgraph_ops *gops, ftrace_func_t func, void (*fast)(void))
{
	guard(mutex)(&fgraph_lock);
	gops->entry = func;
	gops->fast = fast;
	update_shortcuts(gops);
}

/*
 * Disown the open calls of a registered @gops: they no longer count as callers, and they
 * return unreported.
 */
void fgraph_forget_calls(struct fgraph_ops *gops)
{
	guard(mutex)(&fgraph_lock);
	WRITE_ONCE(gops->id, next_id(gops, gops->id % FGRAPH_MAX_OPS));
}

/* Whether the calls with that fgraph_frame.owner return unreported. The caller holds fgraph_lock. */
bool fgraph_is_forgotten(u16 owner)
{
	const struct fgraph_ops *gops = fgraph_table[owner % FGRAPH_MAX_OPS];

	return !gops || gops->id != owner;
}
