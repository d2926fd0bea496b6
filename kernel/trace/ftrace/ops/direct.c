// SPDX-License-Identifier: GPL-2.0
/*
 * Direct calls: a call site calls a trampoline that the owner of the ops has built.
 *
 * A direct call is registered like any other ops. If it is the only ops on a site, the
 * site calls the owner's trampoline itself. Otherwise its callback makes ftrace's
 * trampoline exit through the owner's, which thus runs after all other callbacks and
 * finds the stack as the site left it.
 *
 * If one of the other ops redirects the function (IPMODIFY), the owner's trampoline must
 * not continue into the original function by a fixed address. So the two share a site
 * only after the owner has agreed, through ops->ops_func.
 */
#include <linux/export.h>
#include <linux/ftrace_arch.h>
#include <linux/kprobes.h>

#include "ftrace/ops/internal.h"

/* How often to retry an owner that returns -EAGAIN. BPF sleeps for a millisecond each time. */
#define MAX_RETRIES 1000

/*
 * Keeps direct calls and IPMODIFY ops from changing while an owner's ops_func runs
 * without ftrace_lock. Taken before ftrace_lock.
 */
static DEFINE_MUTEX(direct_lock);

/* The direct call that last made ftrace_direct_check() return -EAGAIN. */
static struct ftrace_callback *pending_direct;

static void call_direct_funcs(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs)
{
	arch_ftrace_set_direct_caller(fregs, READ_ONCE(ops->direct_call));
}
NOKPROBE_SYMBOL(call_direct_funcs);

static bool is_direct(const struct ftrace_ops *ops)
{
	return ops->cb && ops->cb->flags & FTRACE_OPS_FL_DIRECT;
}

/*
 * Check that giving @filter to @self puts a direct call and an IPMODIFY ops on one site
 * only with the agreement of the direct call's owner. Returns -EAGAIN if the owner of
 * pending_direct has to be asked first.
 */
int ftrace_direct_check(struct ftrace_callback *self, const struct ftrace_filter *filter)
{
	struct ftrace_callback *other;
	int err;

	if (self->flags & FTRACE_OPS_FL_DIRECT) {
		if (self->ipmodify_ok || !ftrace_ops_conflict(self, filter, FTRACE_OPS_FL_IPMODIFY))
			return 0;
		/* An owner expects this command only during register_ftrace_direct(). */
		if (!self->ops->ops_func || self->ops->cb)
			return -EBUSY;
		err = self->ops->ops_func(self->ops, FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_SELF);
		self->ipmodify_ok = !err;
		return err;
	}

	list_for_each_entry(other, &ftrace_ops_list, link) {
		if (!(other->flags & FTRACE_OPS_FL_DIRECT) || other->ipmodify_ok ||
		    !ftrace_ops_overlap(other, filter))
			continue;
		pending_direct = other;
		return other->ops->ops_func ? -EAGAIN : -EBUSY;
	}
	return 0;
}

/* Drops ftrace_lock, because the owner calls modify_ftrace_direct_nolock(), which takes it. */
static int set_direct_sharing(struct ftrace_callback *cb, bool share)
{
	int err;

	mutex_unlock(&ftrace_lock);
	err = cb->ops->ops_func(cb->ops, share ? FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_PEER :
						 FTRACE_OPS_CMD_DISABLE_SHARE_IPMODIFY_PEER);
	mutex_lock(&ftrace_lock);

	/* If disabling fails, the trampoline still supports sharing, which is harmless. */
	cb->ipmodify_ok = share && !err;
	return err;
}

/* Find a direct call that is set up for sharing but no longer overlaps any IPMODIFY ops. */
static struct ftrace_callback *find_stale_sharing(void)
{
	struct ftrace_callback *cb;

	list_for_each_entry(cb, &ftrace_ops_list, link)
		if (cb->ipmodify_ok &&
		    !ftrace_ops_conflict(cb, &cb->filters->filter, FTRACE_OPS_FL_IPMODIFY))
			return cb;
	return NULL;
}

static int try_ipmodify_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	struct ftrace_callback *cb;
	int err;

	guard(mutex)(&direct_lock);
	guard(mutex)(&ftrace_lock);

	do {
		err = change(ops, data);
	} while (err == -EAGAIN && !(err = set_direct_sharing(pending_direct, true)));

	while ((cb = find_stale_sharing()))
		set_direct_sharing(cb, false);
	return err;
}

/* As ftrace_ops_change(), for an IPMODIFY ops. */
int ftrace_direct_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	int err = -EAGAIN;

	/*
	 * An owner that returns -EAGAIN is probably waiting for direct_lock, so drop it
	 * and retry.
	 */
	for (int i = 0; err == -EAGAIN && i < MAX_RETRIES; i++)
		err = try_ipmodify_change(ops, change, data);
	return err;
}

static void reset_direct_ops(struct ftrace_ops *ops)
{
	ops->func = NULL;
	ops->flags &= ~(FTRACE_OPS_FL_DIRECT | FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED);
}

/**
 * register_ftrace_direct - make functions call a trampoline on entry
 * @ops: an ops that has a filter and no callback
 * @addr: the trampoline, which must preserve the functions' arguments
 *
 * Context: Process context. May sleep.
 *
 * Return: 0; -EINVAL if @addr is 0, or if @ops is not as described, has IPMODIFY or is
 * registered; -EBUSY if one of the functions already has a direct call, or has an
 * IPMODIFY ops while @ops has no ->ops_func; an error from ->ops_func; or an error as
 * from register_ftrace_function().
 */
int register_ftrace_direct(struct ftrace_ops *ops, unsigned long addr)
{
	int err;

	guard(mutex)(&direct_lock);
	guard(mutex)(&ftrace_lock);

	if (!addr || ops->func || ops->cb || ops->flags & FTRACE_OPS_FL_IPMODIFY)
		return -EINVAL;
	ops->func = call_direct_funcs;
	ops->flags |= FTRACE_OPS_FL_DIRECT | FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED;
	ops->direct_call = addr;

	err = ftrace_register_locked(ops);
	if (err)
		reset_direct_ops(ops);
	return err;
}
EXPORT_SYMBOL_GPL(register_ftrace_direct);

/**
 * unregister_ftrace_direct - detach a trampoline from its functions
 * @ops: a registered direct call
 * @addr: unused, since @ops holds the address
 * @free_filters: also call ftrace_free_filter()
 *
 * This waits for tasks that were preempted in the trampoline, but not for tasks that
 * sleep in a function that the trampoline has called.
 *
 * Context: Process context. May sleep.
 *
 * Return: 0, or -EINVAL if @ops is not a registered direct call.
 */
int unregister_ftrace_direct(struct ftrace_ops *ops, unsigned long addr, bool free_filters)
{
	scoped_guard(mutex, &direct_lock) {
		if (!is_direct(ops))
			return -EINVAL;
		ftrace_unregister_nowait(ops);
	}
	ftrace_synchronize();
	reset_direct_ops(ops);
	if (free_filters)
		ftrace_free_filter(ops);
	return 0;
}
EXPORT_SYMBOL_GPL(unregister_ftrace_direct);

/**
 * modify_ftrace_direct_nolock - replace the trampoline of a direct call, from its
 * ->ops_func
 * @ops: a registered direct call
 * @addr: the new trampoline
 *
 * Context: Only from ->ops_func, for one of the two _PEER commands. May sleep.
 *
 * Return: as modify_ftrace_direct().
 */
int modify_ftrace_direct_nolock(struct ftrace_ops *ops, unsigned long addr)
{
	lockdep_assert_held(&direct_lock);
	guard(mutex)(&ftrace_lock);

	if (!addr || !is_direct(ops))
		return -EINVAL;
	arch_ftrace_publish();
	WRITE_ONCE(ops->direct_call, addr);
	ftrace_update_sites(ops->cb, false);
	return 0;
}
EXPORT_SYMBOL_GPL(modify_ftrace_direct_nolock);

/**
 * modify_ftrace_direct - replace the trampoline of a direct call
 * @ops: a registered direct call
 * @addr: the new trampoline
 *
 * Every call goes to exactly one of the two trampolines. The old one may still be entered
 * until an RCU Tasks grace period has passed.
 *
 * Context: Process context. May sleep.
 *
 * Return: 0, or -EINVAL if @addr is 0 or @ops is not a registered direct call.
 */
int modify_ftrace_direct(struct ftrace_ops *ops, unsigned long addr)
{
	guard(mutex)(&direct_lock);
	return modify_ftrace_direct_nolock(ops, addr);
}
EXPORT_SYMBOL_GPL(modify_ftrace_direct);
