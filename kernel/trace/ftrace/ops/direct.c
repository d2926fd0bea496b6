// SPDX-License-Identifier: GPL-2.0
/*
 * Direct calls: a site calls a trampoline that its owner built.
 *
 * A direct call is a hook like any other. Alone on a site, it is what the site
 * calls. In company, its callback has our trampoline leave through the owner's,
 * which thus runs after all other hooks and finds the stack as the site left it.
 *
 * If one of those others redirects the function, the owner's trampoline must
 * not go on to the old body by a fixed address. So the two share a site only
 * once the owner has agreed, through ops->ops_func.
 */
#include <linux/export.h>
#include <linux/ftrace_arch.h>
#include <linux/kprobes.h>

#include "ftrace/ops/internal.h"

/* How often to ask an owner that is busy. BPF sleeps for a millisecond each time. */
#define ASK_LIMIT 1000

/* Keeps direct calls and redirects as they are while an owner is asked. Nests outside ftrace_lock. */
static DEFINE_MUTEX(direct_lock);

/* The direct call for whose sake ftrace_direct_check() last said -EAGAIN. */
static struct ftrace_callback *in_the_way;

static void call_direct_funcs(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *fregs)
{
	arch_ftrace_set_direct_caller(fregs, READ_ONCE(ops->direct_call));
}
NOKPROBE_SYMBOL(call_direct_funcs);

static bool is_direct(const struct ftrace_ops *ops)
{
	return ops->hook && ops->hook->flags & FTRACE_OPS_FL_DIRECT;
}

/* Whether @self may have @filter, as far as direct calls beside redirects are concerned. */
int ftrace_direct_check(struct ftrace_callback *self, const struct ftrace_filter *filter)
{
	struct ftrace_callback *other;
	int err;

	if (self->flags & FTRACE_OPS_FL_DIRECT) {
		if (self->shares || !ftrace_ops_conflict(self, filter, FTRACE_OPS_FL_IPMODIFY))
			return 0;
		/* An owner expects this question only from register_ftrace_direct(). */
		if (!self->ops->ops_func || self->ops->hook)
			return -EBUSY;
		err = self->ops->ops_func(self->ops, FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_SELF);
		self->shares = !err;
		return err;
	}

	list_for_each_entry(other, &hooks, link) {
		if (!(other->flags & FTRACE_OPS_FL_DIRECT) || other->shares ||
		    !ftrace_ops_overlap(other, filter))
			continue;
		in_the_way = other;
		return other->ops->ops_func ? -EAGAIN : -EBUSY;
	}
	return 0;
}

/* The owner answers by modify_ftrace_direct_nolock(), which needs ftrace_lock. */
static int tell_owner(struct ftrace_callback *hook, bool share)
{
	int err;

	mutex_unlock(&ftrace_lock);
	err = hook->ops->ops_func(hook->ops, share ? FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_PEER :
						     FTRACE_OPS_CMD_DISABLE_SHARE_IPMODIFY_PEER);
	mutex_lock(&ftrace_lock);

	/* A trampoline that is still fit for sharing does no harm. */
	hook->shares = share && !err;
	return err;
}

/* A direct call that shares its sites with no redirect any more. */
static struct ftrace_callback *left_alone(void)
{
	struct ftrace_callback *hook;

	list_for_each_entry(hook, &hooks, link)
		if (hook->shares && !ftrace_ops_conflict(hook, &hook->filters->filter, FTRACE_OPS_FL_IPMODIFY))
			return hook;
	return NULL;
}

static int try_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	struct ftrace_callback *hook;
	int err;

	guard(mutex)(&direct_lock);
	guard(mutex)(&ftrace_lock);

	do {
		err = change(ops, data);
	} while (err == -EAGAIN && !(err = tell_owner(in_the_way, true)));

	while ((hook = left_alone()))
		tell_owner(hook, false);
	return err;
}

/* As ftrace_ops_change(), for an ops that redirects. */
int ftrace_direct_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	int err = -EAGAIN;

	/* A busy owner is most likely waiting for direct_lock. */
	for (int i = 0; err == -EAGAIN && i < ASK_LIMIT; i++)
		err = try_change(ops, change, data);
	return err;
}

static void forget_direct(struct ftrace_ops *ops)
{
	ops->func = NULL;
	ops->flags &= ~(FTRACE_OPS_FL_DIRECT | FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED);
}

/**
 * register_ftrace_direct - have functions call a trampoline on entry
 * @ops: with a filter, and no callback
 * @addr: the trampoline, which must preserve the functions' arguments
 *
 * Return: 0; -EINVAL if @ops is not as above, or registered; -EBUSY if one of
 * the functions has a direct call already, or is redirected and @ops has no
 * ->ops_func; an error of that; or one of register_ftrace_function().
 */
int register_ftrace_direct(struct ftrace_ops *ops, unsigned long addr)
{
	int err;

	guard(mutex)(&direct_lock);
	guard(mutex)(&ftrace_lock);

	if (!addr || ops->func || ops->hook || ops->flags & FTRACE_OPS_FL_IPMODIFY)
		return -EINVAL;
	ops->func = call_direct_funcs;
	ops->flags |= FTRACE_OPS_FL_DIRECT | FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED;
	ops->direct_call = addr;

	err = ftrace_register_locked(ops);
	if (err)
		forget_direct(ops);
	return err;
}
EXPORT_SYMBOL_GPL(register_ftrace_direct);

/**
 * unregister_ftrace_direct - take a trampoline off its functions
 * @ops: as registered
 * @addr: not needed, since @ops knows it
 * @free_filters: also do ftrace_free_filter()
 *
 * This waits for tasks that were preempted in the trampoline, but not for those
 * that sleep in something it has called.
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
	forget_direct(ops);
	if (free_filters)
		ftrace_free_filter(ops);
	return 0;
}
EXPORT_SYMBOL_GPL(unregister_ftrace_direct);

/* As modify_ftrace_direct(), from inside ops->ops_func. */
int modify_ftrace_direct_nolock(struct ftrace_ops *ops, unsigned long addr)
{
	lockdep_assert_held(&direct_lock);
	guard(mutex)(&ftrace_lock);

	if (!addr || !is_direct(ops))
		return -EINVAL;
	arch_ftrace_publish();
	WRITE_ONCE(ops->direct_call, addr);
	ftrace_update_sites(ops->hook, false);
	return 0;
}
EXPORT_SYMBOL_GPL(modify_ftrace_direct_nolock);

/**
 * modify_ftrace_direct - exchange the trampoline of a direct call
 * @ops: as registered
 * @addr: the new trampoline
 *
 * Every call goes to exactly one of the two. The old one may be entered until
 * a grace period of RCU Tasks has passed.
 *
 * Return: 0, or -EINVAL if @ops is not a registered direct call.
 */
int modify_ftrace_direct(struct ftrace_ops *ops, unsigned long addr)
{
	guard(mutex)(&direct_lock);
	return modify_ftrace_direct_nolock(ops, addr);
}
EXPORT_SYMBOL_GPL(modify_ftrace_direct);
