// SPDX-License-Identifier: GPL-2.0
/* Registering and unregistering ftrace_ops, and the kernel.ftrace_enabled sysctl. */
#include <linux/export.h>
#include <linux/ftrace_arch.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/sysctl.h>

#include <asm/sections.h>

#include "ftrace/ops/internal.h"

LIST_HEAD(ftrace_ops_list);
static unsigned int nr_ops;

/* Whether @cb should be attached to its sites. A live patch stays even after ftrace_kill(). */
bool ftrace_ops_active(const struct ftrace_callback *cb)
{
	return READ_ONCE(ftrace_enabled) || cb->flags & FTRACE_OPS_FL_PERMANENT;
}

/* Whether the filters of @cb select @ip. Lowers @until to where the result may next change. */
bool ftrace_ops_test(const struct ftrace_callback *cb, unsigned long ip, unsigned long *until)
{
	const struct ftrace_sites *filter = ftrace_filter_sites(&cb->filters->filter);
	const struct ftrace_sites *except = ftrace_filter_sites(&cb->filters->except);

	return (!filter || ftrace_sites_test(filter, ip, until)) &&
	       !(except && ftrace_sites_test(except, ip, until));
}

/* Returns a site that @filter and the filter of @cb have in common, or 0. Neither may be blank. */
unsigned long ftrace_ops_overlap(const struct ftrace_callback *cb, const struct ftrace_filter *filter)
{
	return ftrace_sites_overlap(ftrace_filter_sites(filter),
				    ftrace_filter_sites(&cb->filters->filter));
}

/* Whether an ops other than @self has @flag, IPMODIFY or DIRECT, on a site in @filter. */
bool ftrace_ops_conflict(const struct ftrace_callback *self, const struct ftrace_filter *filter,
			 unsigned long flag)
{
	const struct ftrace_callback *other;

	list_for_each_entry(other, &ftrace_ops_list, link)
		if (other != self && other->flags & flag && ftrace_ops_overlap(other, filter))
			return true;
	return false;
}

/*
 * Check that @self may use @filter. A site can have at most one IPMODIFY ops and one
 * direct call, and such an ops must list its sites explicitly.
 */
int ftrace_check_filter(struct ftrace_callback *self, const struct ftrace_filter *filter)
{
	unsigned long flag = self->flags & (FTRACE_OPS_FL_IPMODIFY | FTRACE_OPS_FL_DIRECT);

	if (!flag)
		return 0;
	if (ftrace_filter_blank(filter) || filter->waiting)
		return -EINVAL;
	return ftrace_ops_conflict(self, filter, flag) ? -EBUSY : ftrace_direct_check(self, filter);
}

int ftrace_ops_change(struct ftrace_ops *ops, ftrace_change_t change, const void *data)
{
	if (ops->flags & FTRACE_OPS_FL_IPMODIFY)
		return ftrace_direct_change(ops, change, data);

	guard(mutex)(&ftrace_lock);
	return change(ops, data);
}

static ftrace_func_t ops_entry_func(const struct ftrace_ops *ops)
{
	if (ops->flags & (FTRACE_OPS_FL_RECURSION | FTRACE_OPS_FL_RCU))
		return ftrace_call_guarded;
	return ops->func;
}

/*
 * Update the sites of @cb. If @list_changed, it has just been registered or unregistered.
 * Otherwise the address of its direct call has changed.
 */
void ftrace_update_sites(struct ftrace_callback *cb, bool list_changed)
{
	static const struct ftrace_sites empty;

	ftrace_routes_update(&empty, ftrace_filter_sites(&cb->filters->filter), true,
			     list_changed ? cb : NULL);
	ftrace_routes_finish();
}

static int add_callback(struct ftrace_ops *ops)
{
	struct ftrace_callback *cb __free(kfree) = kzalloc(sizeof(*cb), GFP_KERNEL);
	int err;

	if (!cb || ftrace_routes_reserve(nr_ops + 1))
		return -ENOMEM;
	cb->ops = ops;
	cb->call = ops_entry_func(ops);
	cb->filters = ops->filters;
	cb->filters->was_used = true;
	cb->flags = ops->flags;
	ftrace_direct_share_init(&cb->share, ops, 0);
	if (ops->flags & FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED &&
	    IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS))
		cb->flags |= FTRACE_OPS_FL_SAVE_REGS;
	else if (ops->flags & FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED)
		cb->flags &= ~FTRACE_OPS_FL_SAVE_REGS;

	if (cb->flags & FTRACE_OPS_FL_SAVE_REGS && !IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_REGS))
		return -EINVAL;
	err = ftrace_check_filter(cb, &cb->filters->filter);
	if (err)
		return err;

	ops->cb = no_free_ptr(cb);
	ops->flags |= FTRACE_OPS_FL_ENABLED;
	nr_ops++;
	arch_ftrace_publish();
	list_add_rcu(&ops->cb->link, &ftrace_ops_list);
	ftrace_update_sites(ops->cb, true);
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
	if (ops->cb || (ops->flags & FTRACE_OPS_FL_PERMANENT && !ftrace_enabled))
		return -EBUSY;

	err = ftrace_filters_get(ops) ?: add_callback(ops);
	if (err) {
		ftrace_filters_put(ops);
		return err;
	}
	if (!ftrace_disabled)
		return 0;

	/* Patching for this ops detected a fault. Its callback may have run in the meantime. */
	ftrace_unregister_locked(ops);
	ftrace_synchronize();
	return -ENODEV;
}

static int register_change(struct ftrace_ops *ops, const void *unused)
{
	return ftrace_register_locked(ops);
}

/**
 * register_ftrace_function - attach a callback to the entry of functions
 * @ops: the callback, its flags and its filters
 *
 * Context: Process context. May sleep.
 *
 * Return:
 * * 0 on success.
 * * -EBUSY if @ops is already registered; if it has IPMODIFY and one of its functions
 *   has another IPMODIFY ops, or a direct call that cannot share the site; or if it is
 *   PERMANENT and kernel.ftrace_enabled is 0.
 * * -EINVAL if @ops has no callback, has IPMODIFY and no filter, or has SAVE_REGS on
 *   an architecture without it.
 * * -ENODEV if ftrace has shut down after a fault.
 * * -ENOMEM if out of memory.
 */
int register_ftrace_function(struct ftrace_ops *ops)
{
	return ftrace_ops_change(ops, register_change, NULL);
}
EXPORT_SYMBOL_GPL(register_ftrace_function);

static void free_callback(struct free_head *free_head)
{
	kfree(container_of(free_head, struct ftrace_callback, free_head));
}

/* The callback may still be running until ftrace_synchronize() returns. */
int ftrace_unregister_locked(struct ftrace_ops *ops)
{
	struct ftrace_callback *cb = ops->cb;

	lockdep_assert_held(&ftrace_lock);
	if (!cb)
		return -ENODEV;

	/*
	 * A CPU that has already found @cb must not call the callback for a function that
	 * is added to its filters later. Make the stub visible to all CPUs first.
	 */
	WRITE_ONCE(cb->call, ftrace_stub);
	arch_ftrace_publish();
	list_del_rcu(&cb->link);
	list_del(&cb->share.agreed);
	nr_ops--;
	ftrace_update_sites(cb, true);
	ops->cb = NULL;
	ops->flags &= ~FTRACE_OPS_FL_ENABLED;
	ftrace_filters_put(ops);

	/* A broken site keeps its route and may still call @cb, now a stub. Do not free it. */
	if (ftrace_disabled && ftrace_routes_retarget(cb))
		return 0;
	ftrace_defer_free(&cb->free_head, sizeof(*cb), free_callback);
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
 * unregister_ftrace_function - detach a callback from its functions
 * @ops: a registered ops; it keeps its filters
 *
 * This waits until no task is left in the callback, unless @ops is a static object of the
 * core kernel and does not have FTRACE_OPS_FL_DYNAMIC.
 *
 * Context: Process context. May sleep.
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

/* Change the callback, even if @ops is registered. Each call runs either the old or the new. */
void ftrace_ops_set_func(struct ftrace_ops *ops, ftrace_func_t func)
{
	guard(mutex)(&ftrace_lock);

	if (ops->func == func)
		return;
	if (ops->cb)
		arch_ftrace_publish();
	WRITE_ONCE(ops->func, func);
	if (!ops->cb || ops->cb->call == ops_entry_func(ops))
		return;
	WRITE_ONCE(ops->cb->call, ops_entry_func(ops));
	ftrace_routes_retarget(ops->cb);
}

/*
 * Choose the fast trampoline of @ops, or none; see <linux/ftrace_fast.h>. @ops may be
 * registered, if it had its ->fast_data then.
 */
void ftrace_ops_set_fast(struct ftrace_ops *ops, void (*entry)(void))
{
	guard(mutex)(&ftrace_lock);

	if (ops->fast_entry == entry)
		return;
	if (ops->cb)
		arch_ftrace_publish();
	WRITE_ONCE(ops->fast_entry, entry);
	if (ops->cb)
		ftrace_routes_retarget(ops->cb);
}

static int set_ftrace_enabled(bool on)
{
	struct ftrace_region *region;
	struct ftrace_callback *cb;

	if (ftrace_disabled)
		return -ENODEV;
	if (on == ftrace_enabled)
		return 0;

	list_for_each_entry(cb, &ftrace_ops_list, link) {
		if (cb->flags & FTRACE_OPS_FL_PERMANENT) {
			pr_info("ftrace: kernel.ftrace_enabled must stay 1 for %ps\n", cb->ops->func);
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
	return set_ftrace_enabled(value);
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
