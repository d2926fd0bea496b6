// SPDX-License-Identifier: GPL-2.0
/* Registering hooks, and the switch for them all. */
#include <linux/export.h>
#include <linux/ftrace_arch.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/sysctl.h>

#include <asm/sections.h>

#include "ftrace/ops/internal.h"

LIST_HEAD(hooks);
static unsigned int hook_count;

/* Whether @hook is to be on its sites. Even a fault does not undo a live patch. */
bool ftrace_ops_active(const struct ftrace_callback *hook)
{
	return READ_ONCE(ftrace_enabled) || hook->flags & FTRACE_OPS_FL_PERMANENT;
}

/* Whether the filters of @hook select @ip. Lowers @until to where that may change. */
bool ftrace_ops_test(const struct ftrace_callback *hook, unsigned long ip, unsigned long *until)
{
	const struct ftrace_sites *filter = ftrace_filter_sites(&hook->filters->filter);
	const struct ftrace_sites *except = ftrace_filter_sites(&hook->filters->except);

	return (!filter || ftrace_sites_test(filter, ip, until)) &&
	       !(except && ftrace_sites_test(except, ip, until));
}

/* Whether @hook, which names its sites, names one of @filter. */
bool ftrace_ops_overlap(const struct ftrace_callback *hook, const struct ftrace_filter *filter)
{
	return ftrace_sites_overlap(ftrace_filter_sites(filter), ftrace_filter_sites(&hook->filters->filter));
}

/* Whether another hook than @self has @flag, IPMODIFY or DIRECT, on a site of @filter. */
bool ftrace_ops_conflict(const struct ftrace_callback *self, const struct ftrace_filter *filter, unsigned long flag)
{
	const struct ftrace_callback *other;

	list_for_each_entry(other, &hooks, link)
		if (other != self && other->flags & flag && ftrace_ops_overlap(other, filter))
			return true;
	return false;
}

/* Whether @self may have @filter. A site takes one redirect and one direct call, by name. */
int ftrace_check_filter(struct ftrace_callback *self, const struct ftrace_filter *filter)
{
	unsigned long res = self->flags & (FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_DIRECT);

	if (!res)
		return 0;
	if (ftrace_filter_blank(filter) || filter->waiting)
		return -EINVAL;
	return ftrace_ops_conflict(self, filter, res) ? -EBUSY : ftrace_direct_check(self, filter);
}

int ftrace_ops_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	if (ops->flags & FTRACE_OPS_FL_IPMODIFY)
		return ftrace_direct_change(ops, change, data);

	guard(mutex)(&ftrace_lock);
	return change(ops, data);
}

static ftrace_func_t call_for(const struct ftrace_ops *ops)
{
	if (ops->flags & (FTRACE_OPS_FL_RECURSION | FTRACE_OPS_FL_RCU))
		return ftrace_call_guarded;
	return ops->func;
}

/* @hook has just come or gone, or else it has another direct call. */
void ftrace_update_sites(struct ftrace_callback *hook, bool came_or_went)
{
	static const struct ftrace_sites nothing;

	ftrace_routes_update(&nothing, ftrace_filter_sites(&hook->filters->filter), true, came_or_went ? hook : NULL);
	ftrace_routes_finish();
}

static int add_hook(struct ftrace_ops *ops)
{
	struct ftrace_callback *hook __free(kfree) = kzalloc(sizeof(*hook), GFP_KERNEL);
	int err;

	if (!hook || ftrace_routes_reserve(hook_count + 1))
		return -ENOMEM;
	hook->ops = ops;
	hook->call = call_for(ops);
	hook->filters = ops->filters;
	hook->filters->hooked = true;
	hook->flags = ops->flags;
	if (ops->flags & FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED &&
	    IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS))
		hook->flags |= FTRACE_OPS_FL_SAVE_REGS;
	else if (ops->flags & FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED)
		hook->flags &= ~FTRACE_OPS_FL_SAVE_REGS;

	if (hook->flags & FTRACE_OPS_FL_SAVE_REGS && !IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS))
		return -EINVAL;
	err = ftrace_check_filter(hook, &hook->filters->filter);
	if (err)
		return err;

	ops->hook = no_free_ptr(hook);
	ops->flags |= FTRACE_OPS_FL_ENABLED;
	hook_count++;
	arch_ftrace_publish();
	list_add_rcu(&ops->hook->link, &hooks);
	ftrace_update_sites(ops->hook, true);
	return 0;
}

int ftrace_register_locked(struct ftrace_ops *ops)
{
	int err;

	lockdep_assert_held(&ftrace_lock);
	if (ftrace_disabled)
		return -ENODEV;
	if (!ops->func)
		return -EINVAL;
	if (ops->hook || (ops->flags & FTRACE_OPS_FL_PERMANENT && !ftrace_enabled))
		return -EBUSY;

	err = ftrace_filters_get(ops) ?: add_hook(ops);
	if (err) {
		ftrace_filters_put(ops);
		return err;
	}
	if (!ftrace_disabled)
		return 0;

	/* Our own patching found the fault. The callback may have run meanwhile. */
	ftrace_unregister_locked(ops);
	ftrace_synchronize();
	return -ENODEV;
}

static int register_change(struct ftrace_ops *ops, const void *unused)
{
	return ftrace_register_locked(ops);
}

/**
 * register_ftrace_function - have a callback run on entry to functions
 * @ops: the callback, its flags and its filters
 *
 * Return: 0; -EBUSY if @ops is registered, if another ops redirects one of the
 * functions that it would or has a direct call there that cannot bear it, or if
 * it is PERMANENT and kernel.ftrace_enabled is 0; -EINVAL if it has IPMODIFY
 * and no filter; -ENODEV after a fault; -ENOMEM.
 */
int register_ftrace_function(struct ftrace_ops *ops)
{
	return ftrace_ops_change(ops, register_change, NULL);
}
EXPORT_SYMBOL_GPL(register_ftrace_function);

static void free_retired(struct free_head *free_head)
{
	kfree(container_of(free_head, struct ftrace_callback, free_head));
}

/* The callback may be running until ftrace_synchronize(). */
int ftrace_unregister_locked(struct ftrace_ops *ops)
{
	struct ftrace_callback *hook = ops->hook;

	lockdep_assert_held(&ftrace_lock);
	if (!hook)
		return -ENODEV;

	/* Whoever has found the hook already must not call it for what its filters say next. */
	WRITE_ONCE(hook->call, ftrace_stub);
	arch_ftrace_publish();
	list_del_rcu(&hook->link);
	hook_count--;
	ftrace_update_sites(hook, true);
	ops->hook = NULL;
	ops->flags &= ~FTRACE_OPS_FL_ENABLED;
	ftrace_filters_put(ops);

	/* A broken site keeps its route, and might yet call it. Leave that a harmless hook. */
	if (ftrace_disabled && ftrace_routes_retarget(hook))
		return 0;
	ftrace_defer_free(&hook->free_head, sizeof(*hook), free_retired);
	return 0;
}

static int unregister_change(struct ftrace_ops *ops, const void *unused)
{
	return ftrace_unregister_locked(ops);
}

int ftrace_unregister_nowait(struct ftrace_ops *ops)
{
	return ftrace_ops_change(ops, unregister_change, NULL);
}

/**
 * unregister_ftrace_function - take a callback off its functions
 * @ops: as registered; it keeps its filters
 *
 * Unless @ops is a static object of the kernel proper without
 * FTRACE_OPS_FL_DYNAMIC, this waits until no task is left in the callback.
 *
 * Return: 0, or -ENODEV if @ops is not registered.
 */
int unregister_ftrace_function(struct ftrace_ops *ops)
{
	int err = ftrace_unregister_nowait(ops);

	if (!err && (ops->flags & FTRACE_OPS_FL_DYNAMIC || !is_kernel_core_data((unsigned long)ops)))
		ftrace_synchronize();
	return err;
}
EXPORT_SYMBOL_GPL(unregister_ftrace_function);

/* Change the callback, of a registered ops too. Each call goes to the old one or to the new. */
void ftrace_ops_set_func(struct ftrace_ops *ops, ftrace_func_t func)
{
	guard(mutex)(&ftrace_lock);

	if (ops->hook)
		arch_ftrace_publish();
	WRITE_ONCE(ops->func, func);
	if (!ops->hook || ops->hook->call == call_for(ops))
		return;
	WRITE_ONCE(ops->hook->call, call_for(ops));
	ftrace_routes_retarget(ops->hook);
}

static int switch_hooks(bool on)
{
	struct ftrace_region *region;
	struct ftrace_callback *hook;

	if (ftrace_disabled)
		return -ENODEV;
	if (on == ftrace_enabled)
		return 0;

	list_for_each_entry(hook, &hooks, link) {
		if (hook->flags & FTRACE_OPS_FL_PERMANENT) {
			pr_info("ftrace: kernel.ftrace_enabled must stay 1 for %ps\n",
				hook->ops->func);
			return -EBUSY;
		}
	}

	WRITE_ONCE(ftrace_enabled, on);
	for_each_ftrace_region(region)
		ftrace_route_region(region);
	ftrace_routes_finish();
	return 0;
}

static int enabled_sysctl(const struct ctl_table *table, int write, void *buffer, size_t *lenp,
			  loff_t *ppos)
{
	int value = READ_ONCE(ftrace_enabled);
	struct ctl_table copy = *table;
	int err;

	copy.data = &value;
	err = proc_dointvec(&copy, write, buffer, lenp, ppos);
	if (err || !write)
		return err;

	guard(mutex)(&ftrace_lock);
	return switch_hooks(value);
}

static struct ctl_table ftrace_sysctls[] = {
	{
		.procname	= "ftrace_enabled",
		.maxlen		= sizeof(int),
		.mode		= 0644,
		.proc_handler	= enabled_sysctl,
	},
};

static int __init ftrace_sysctl_init(void)
{
	register_sysctl_init("kernel", ftrace_sysctls);
	return 0;
}
late_initcall(ftrace_sysctl_init);
