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
DEFINE_MUTEX(ftrace_direct_lock);

/* The direct call that last made ftrace_direct_check() return -EAGAIN. */
static struct direct_share *pending_direct;

/* The struct direct_share of every owner that has agreed. */
static LIST_HEAD(agreed);

static void call_direct_funcs(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs)
{
	arch_ftrace_set_direct_caller(fregs, ftrace_direct_target(ops, ip));
}
NOKPROBE_SYMBOL(call_direct_funcs);

static bool is_direct(const struct ftrace_ops *ops)
{
	return ops->cb && ops->cb->flags & FTRACE_OPS_FL_DIRECT;
}

/* Returns a site that @share has in common with an IPMODIFY ops, or 0. */
static unsigned long redirected_site(const struct direct_share *share)
{
	const struct ftrace_callback *other;
	unsigned long ip;

	list_for_each_entry(other, &ftrace_ops_list, link) {
		if (!(other->flags & FTRACE_OPS_FL_IPMODIFY))
			continue;
		if (!share->ip)
			ip = ftrace_ops_overlap(other, &share->ops->filters->filter);
		else
			ip = ftrace_filter_has(&other->filters->filter, share->ip, false) ? share->ip : 0;
		if (ip)
			return ip;
	}
	return 0;
}

/*
 * If a direct call that is being added or changed meets an IPMODIFY ops, its owner has to agree.
 * An earlier answer was about the earlier trampoline, which may not have called the function.
 */
int ftrace_direct_share_self(struct direct_share *share)
{
	unsigned long ip = redirected_site(share);
	struct ftrace_ops *ops = share->ops;
	int err;

	if (!ip)
		return 0;
	if (!ops->ops_func)
		return -EBUSY;
	err = ops->ops_func(TRACE_OPS_FUNC_PARAMS(ops, ip, FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_SELF));
	if (!err) {
		share->asked_at = ip;
		list_move(&share->agreed, &agreed);
	}
	return err;
}

/* Find a direct call at a site in @filter whose owner has not agreed to share it. */
static struct direct_share *find_unshared(struct ftrace_callback *cb, const struct ftrace_filter *filter)
{
	struct direct_share *share = &cb->share;

	if (!(cb->flags & FTRACE_OPS_FL_DIRECT) || !list_empty(&share->agreed))
		return NULL;
	if (!cb->ops->direct_call)
		return ftrace_direct_site_unshared(filter);
	share->asked_at = ftrace_ops_overlap(cb, filter);
	return share->asked_at ? share : NULL;
}

/*
 * Check that giving @filter to @self puts a direct call and an IPMODIFY ops on one site
 * only with the agreement of the direct call's owner. Returns -EAGAIN if the owner of
 * pending_direct has to be asked first.
 */
int ftrace_direct_check(struct ftrace_callback *self, const struct ftrace_filter *filter)
{
	struct ftrace_callback *other;

	if (self->flags & FTRACE_OPS_FL_DIRECT) {
		/* With a trampoline for each site, each has been asked about already. */
		if (!self->ops->direct_call || !list_empty(&self->share.agreed))
			return 0;
		/* An owner expects to be asked only during register_ftrace_direct(). */
		if (self->ops->cb)
			return ftrace_ops_conflict(self, filter, FTRACE_OPS_FL_IPMODIFY) ? -EBUSY : 0;
		return ftrace_direct_share_self(&self->share);
	}

	list_for_each_entry(other, &ftrace_ops_list, link) {
		pending_direct = find_unshared(other, filter);
		if (pending_direct)
			return other->ops->ops_func ? -EAGAIN : -EBUSY;
	}
	return 0;
}

/* Drops ftrace_lock, because the owner replaces its trampoline, which takes it. */
static int set_direct_sharing(struct direct_share *share, bool on)
{
	enum ftrace_ops_cmd cmd = on ? FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_PEER :
				       FTRACE_OPS_CMD_DISABLE_SHARE_IPMODIFY_PEER;
	int err;

	mutex_unlock(&ftrace_lock);
	err = share->ops->ops_func(TRACE_OPS_FUNC_PARAMS(share->ops, share->asked_at, cmd));
	mutex_lock(&ftrace_lock);

	/* If disabling fails, the trampoline still supports sharing, which is harmless. */
	list_del_init(&share->agreed);
	if (on && !err)
		list_add(&share->agreed, &agreed);
	return err;
}

/* Find a direct call that is set up for sharing but no longer overlaps any IPMODIFY ops. */
static struct direct_share *find_stale_sharing(void)
{
	struct direct_share *share;

	list_for_each_entry(share, &agreed, agreed)
		if (!redirected_site(share))
			return share;
	return NULL;
}

static int try_ipmodify_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	struct direct_share *stale;
	int err;

	guard(mutex)(&ftrace_direct_lock);
	guard(mutex)(&ftrace_lock);

	do {
		err = change(ops, data);
	} while (err == -EAGAIN && !(err = set_direct_sharing(pending_direct, true)));

	while ((stale = find_stale_sharing()))
		set_direct_sharing(stale, false);
	return err;
}

/* As ftrace_ops_change(), for an IPMODIFY ops. */
int ftrace_direct_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	int err = -EAGAIN;

	/*
	 * An owner that returns -EAGAIN is probably waiting for ftrace_direct_lock, so
	 * drop it and retry.
	 */
	for (int i = 0; err == -EAGAIN && i < MAX_RETRIES; i++)
		err = try_ipmodify_change(ops, change, data);
	return err;
}

void ftrace_direct_reset(struct ftrace_ops *ops)
{
	ops->func = NULL;
	ops->flags &= ~(FTRACE_OPS_FL_DIRECT | FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED);
}

int ftrace_direct_register(struct ftrace_ops *ops, unsigned long addr)
{
	int err;

	ops->func = call_direct_funcs;
	ops->flags |= FTRACE_OPS_FL_DIRECT | FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED;
	ops->direct_call = addr;

	err = ftrace_register_locked(ops);
	if (err)
		ftrace_direct_reset(ops);
	return err;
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
	guard(mutex)(&ftrace_direct_lock);
	guard(mutex)(&ftrace_lock);

	if (!addr || ops->func || ops->cb || ops->flags & FTRACE_OPS_FL_IPMODIFY)
		return -EINVAL;
	return ftrace_direct_register(ops, addr);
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
	scoped_guard(mutex, &ftrace_direct_lock) {
		if (!is_direct(ops))
			return -EINVAL;
		ftrace_unregister_nowait(ops);
	}
	ftrace_synchronize();
	ftrace_direct_reset(ops);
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
 * Return: 0, or -EINVAL as from modify_ftrace_direct().
 */
int modify_ftrace_direct_nolock(struct ftrace_ops *ops, unsigned long addr)
{
	lockdep_assert_held(&ftrace_direct_lock);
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
 * Return: 0; -EINVAL if @addr is 0 or @ops is not a registered direct call; or an error from
 * ->ops_func, which is asked again if one of the functions has an IPMODIFY ops.
 */
int modify_ftrace_direct(struct ftrace_ops *ops, unsigned long addr)
{
	int err = 0;

	guard(mutex)(&ftrace_direct_lock);
	scoped_guard(mutex, &ftrace_lock)
		if (addr && is_direct(ops))
			err = ftrace_direct_share_self(&ops->cb->share);
	return err ?: modify_ftrace_direct_nolock(ops, addr);
}
EXPORT_SYMBOL_GPL(modify_ftrace_direct);
