// SPDX-License-Identifier: GPL-2.0
/*
 * An fprobe is an ftrace_ops for function entries and, if it has an exit handler, a
 * struct fprobe_ret for the returns.
 */
#include <linux/export.h>
#include <linux/fprobe.h>
#include <linux/kprobes.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "fprobe/returns.h"
#include "ftrace/ops/ops.h"
#include "lib/grace.h"
#include "lib/offline.h"

/*
 * A task can be preempted on its way into the callback for longer than the fprobe exists, so
 * this is freed separately and later.
 */
struct fprobe_hooks {
	struct ftrace_ops ops;
	struct fprobe __rcu *fp;	/* NULL once unregistered */
	struct fprobe_ret *ret;
	struct free_head free_head;
};

/* What is kept for a call from its entry to its return. */
struct fprobe_call {
	unsigned long site;
	char data[];
};

static __always_inline void count_miss(struct fprobe *fp)
{
	unsigned long count = READ_ONCE(fp->nmissed);

	while (!try_cmpxchg_relaxed(&fp->nmissed, &count, count + 1))
		;
}

static __always_inline void *entry_data(const struct fprobe *fp, struct fprobe_call *call)
{
	return call && fp->entry_data_size ? call->data : NULL;
}

static __always_inline void run_entry(struct fprobe *fp, struct fprobe_ret *ret, unsigned long site,
				      unsigned long caller, struct ftrace_regs *fregs)
{
	struct pt_regs storage __uninitialized, *regs = fprobe_regs_get(fregs, &storage);
	struct fprobe_call *call = NULL;
	int declined = 0;

	site = fprobe_handler_ip(site);
	if (ret) {
		call = fprobe_ret_get(ret);
		if (unlikely(!call)) {
			count_miss(fp);
			return;
		}
		call->site = site;
	}
	if (fp->entry_handler)
		declined = fp->entry_handler(fp, site, caller, fprobe_handler_regs(fregs, regs),
					     entry_data(fp, call));

	if (call && declined)
		fprobe_ret_put(call);
	else if (call)
		fprobe_ret_arm(call, regs, true);
	fprobe_regs_put(fregs, regs);
}

static void fprobe_handler(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	struct fprobe_hooks *hooks = container_of(ops, struct fprobe_hooks, ops);
	/* On recursion, the outer holder of the recursion lock has disabled preemption. */
	int bit = ftrace_test_recursion_trylock(ip, parent_ip);
	struct fprobe *fp = rcu_dereference_raw(hooks->fp);

	if (!fp || fprobe_disabled(fp)) {
		/* Nothing is called, and nothing is missed. */
	} else if (unlikely(bit < 0) || on_dead_cpu() ||
		   (fprobe_shared_with_kprobes(fp) && kprobe_running())) {
		count_miss(fp);
	} else if (likely(!fprobe_shared_with_kprobes(fp))) {
		run_entry(fp, hooks->ret, ip, parent_ip, fregs);
	} else {
		kprobe_busy_begin();
		run_entry(fp, hooks->ret, ip, parent_ip, fregs);
		kprobe_busy_end();
	}
	if (likely(bit >= 0))
		ftrace_test_recursion_unlock(bit);
}
NOKPROBE_SYMBOL(fprobe_handler);

static void fprobe_exit_handler(void *owner, void *data, unsigned long caller, struct pt_regs *regs)
{
	struct __arch_ftrace_regs storage __uninitialized __maybe_unused;
	struct fprobe_call *call = data;
	struct fprobe *fp = owner;
	int bit;

	if (fprobe_disabled(fp))
		return;
	bit = on_dead_cpu() ? -1 : ftrace_test_recursion_trylock(call->site, caller);
	if (unlikely(bit < 0)) {
		count_miss(fp);
		return;
	}
	fp->exit_handler(fp, call->site, caller,
			 fprobe_handler_regs(ftrace_regs_at_return(regs, &storage), regs),
			 entry_data(fp, call));
	ftrace_test_recursion_unlock(bit);
}
NOKPROBE_SYMBOL(fprobe_exit_handler);

static void free_hooks(struct free_head *free_head)
{
	struct fprobe_hooks *hooks = container_of(free_head, struct fprobe_hooks, free_head);

	fprobe_ret_free(hooks->ret);
	kfree(hooks);
}

/* A handler may still be running, with preemption disabled. */
static void fprobe_stop(struct fprobe_hooks *hooks)
{
	RCU_INIT_POINTER(hooks->fp, NULL);
	if (hooks->ret)
		fprobe_ret_stop(hooks->ret);
	ftrace_unregister_nowait(&hooks->ops);
	ftrace_free_filter(&hooks->ops);
	ftrace_defer_free(&hooks->free_head, PAGE_SIZE, free_hooks);
}

static int fprobe_start(struct fprobe *fp, struct fprobe_hooks *hooks)
{
	if (fp->exit_handler) {
		if (fp->entry_data_size > FPROBE_MAX_BYTES - sizeof(struct fprobe_call))
			return -E2BIG;
		hooks->ret = fprobe_ret_new(fprobe_exit_handler, fp,
					    sizeof(struct fprobe_call) + fp->entry_data_size,
					    max(fp->nr_maxactive, 0), NULL);
		if (!hooks->ret)
			return -ENOMEM;
	}
	fp->nmissed = 0;
	RCU_INIT_POINTER(hooks->fp, fp);
	hooks->ops.func = fprobe_handler;
	hooks->ops.flags = FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED;
	return register_ftrace_function(&hooks->ops);
}

/* @err is the result of setting the filters. If registering fails, no handler is left running. */
static int finish_registering(struct fprobe *fp, struct fprobe_hooks *hooks, int err)
{
	err = err ?: fprobe_start(fp, hooks);
	if (err)
		fprobe_stop(hooks);
	else
		fp->hooks = hooks;
	return err;
}

/**
 * register_fprobe - attach an fprobe to functions selected by name
 * @fp: the fprobe, with its handlers set
 * @filter: names or globs, in the syntax of set_ftrace_filter
 * @except: functions to leave out, in the same syntax, or NULL
 *
 * Context: May sleep.
 * Return: 0; -EINVAL if a name or glob matches nothing; -EBUSY if @fp is already
 * registered; -E2BIG if its entry data is more than 4,088 bytes; -ENOMEM.
 */
int register_fprobe(struct fprobe *fp, const char *filter, const char *except)
{
	struct fprobe_hooks *hooks;
	int err;

	if (!fp || !filter)
		return -EINVAL;
	if (fprobe_is_registered(fp))
		return -EBUSY;
	hooks = kzalloc(sizeof(*hooks), GFP_KERNEL);
	if (!hooks)
		return -ENOMEM;

	err = ftrace_set_filter(&hooks->ops, (char *)filter, strlen(filter), true);
	/* An empty filter would select every function. */
	if (!err && !hooks->ops.filters)
		err = -EINVAL;
	if (!err && except)
		err = ftrace_set_notrace(&hooks->ops, (char *)except, strlen(except), true);
	return finish_registering(fp, hooks, err);
}
EXPORT_SYMBOL_GPL(register_fprobe);

/**
 * register_fprobe_ips - attach an fprobe to functions selected by address
 * @fp: the fprobe, with its handlers set
 * @ips: the addresses of the functions or of their call sites
 * @count: the number of addresses
 *
 * Context: May sleep.
 * Return: as for register_fprobe(); -EINVAL means that an address has no call site.
 */
int register_fprobe_ips(struct fprobe *fp, unsigned long *ips, int count)
{
	struct fprobe_hooks *hooks;

	if (!fp || !ips || count <= 0)
		return -EINVAL;
	if (fprobe_is_registered(fp))
		return -EBUSY;
	hooks = kzalloc(sizeof(*hooks), GFP_KERNEL);
	if (!hooks)
		return -ENOMEM;
	return finish_registering(fp, hooks, ftrace_set_filter_ips(&hooks->ops, ips, count, false, true));
}
EXPORT_SYMBOL_GPL(register_fprobe_ips);

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/**
 * register_fprobe_syms - attach an fprobe to a list of functions
 * @fp: the fprobe, with its handlers set
 * @names: the exact names of the functions, in any order
 * @count: the number of names
 *
 * Context: May sleep.
 * Return: as for register_fprobe(), or -ENOENT if one of the functions cannot be traced.
 */
int register_fprobe_syms(struct fprobe *fp, const char **names, int count)
{
	const char **sorted __free(kfree) = NULL;
	unsigned long *ips __free(kfree) = NULL;

	if (!names || count <= 0)
		return -EINVAL;
	sorted = kmemdup_array(names, count, sizeof(*names), GFP_KERNEL);
	ips = kmalloc_array(count, sizeof(*ips), GFP_KERNEL);
	if (!sorted || !ips)
		return -ENOMEM;

	sort(sorted, count, sizeof(*sorted), compare_names, NULL);
	if (ftrace_lookup_symbols(sorted, count, ips))
		return -ENOENT;
	return register_fprobe_ips(fp, ips, count);
}
EXPORT_SYMBOL_GPL(register_fprobe_syms);

/**
 * unregister_fprobe_async - detach an fprobe from its functions, without waiting
 * @fp: the fprobe
 *
 * A handler may still be running until an RCU grace period has passed. The exit handler is
 * not called for calls that have yet to return.
 *
 * Context: May sleep.
 * Return: 0, or -EINVAL if @fp is not registered.
 */
int unregister_fprobe_async(struct fprobe *fp)
{
	if (!fprobe_is_registered(fp))
		return -EINVAL;
	fprobe_stop(fp->hooks);
	fp->hooks = NULL;
	return 0;
}

/**
 * unregister_fprobe - detach an fprobe from its functions
 * @fp: the fprobe
 *
 * Afterwards no handler is running. The exit handler is not called for calls that
 * have yet to return.
 *
 * Context: May sleep.
 * Return: 0, or -EINVAL if @fp is not registered.
 */
int unregister_fprobe(struct fprobe *fp)
{
	int err = unregister_fprobe_async(fp);

	if (!err)
		synchronize_tracers();
	return err;
}
EXPORT_SYMBOL_GPL(unregister_fprobe);
