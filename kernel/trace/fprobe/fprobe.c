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

static __always_inline void run_entry(struct fprobe *fp, unsigned long site, unsigned long caller,
				      struct pt_regs *regs)
{
	struct fprobe_call *call = NULL;
	int declined = 0;

	if (fp->ret) {
		call = fprobe_ret_get(fp->ret);
		if (unlikely(!call)) {
			count_miss(fp);
			return;
		}
		call->site = site;
	}
	if (fp->entry_handler)
		declined = fp->entry_handler(fp, site, caller, regs, entry_data(fp, call));

	if (call && declined)
		fprobe_ret_put(call);
	else if (call)
		fprobe_ret_arm(call, regs, true);
}

static void fprobe_handler(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	struct fprobe *fp = container_of(ops, struct fprobe, ops);
	int bit;

	if (fprobe_disabled(fp))
		return;
	bit = ftrace_test_recursion_trylock(ip, parent_ip);
	if (unlikely(bit < 0)) {
		count_miss(fp);
		return;
	}

	if (likely(!fprobe_shared_with_kprobes(fp))) {
		run_entry(fp, ip, parent_ip, ftrace_get_regs(fregs));
	} else if (kprobe_running()) {
		count_miss(fp);
	} else {
		kprobe_busy_begin();
		run_entry(fp, ip, parent_ip, ftrace_get_regs(fregs));
		kprobe_busy_end();
	}
	ftrace_test_recursion_unlock(bit);
}
NOKPROBE_SYMBOL(fprobe_handler);

static void fprobe_exit_handler(void *owner, void *data, unsigned long caller, struct pt_regs *regs)
{
	struct fprobe_call *call = data;
	struct fprobe *fp = owner;
	int bit;

	if (fprobe_disabled(fp))
		return;
	bit = ftrace_test_recursion_trylock(call->site, caller);
	if (unlikely(bit < 0)) {
		count_miss(fp);
		return;
	}
	fp->exit_handler(fp, call->site, caller, regs, entry_data(fp, call));
	ftrace_test_recursion_unlock(bit);
}
NOKPROBE_SYMBOL(fprobe_exit_handler);

/* Also used to clean up after register_ftrace_function() has failed. */
static void fprobe_stop(struct fprobe *fp)
{
	ftrace_unregister_nowait(&fp->ops);
	if (fp->ret)
		fprobe_ret_stop(fp->ret);
	ftrace_synchronize();
	fprobe_ret_free(fp->ret);
	fp->ret = NULL;
}

static int fprobe_start(struct fprobe *fp)
{
	int err;

	if (fp->exit_handler) {
		if (fp->entry_data_size > FPROBE_MAX_BYTES - sizeof(struct fprobe_call))
			return -E2BIG;
		fp->ret = fprobe_ret_new(fprobe_exit_handler, fp,
					 sizeof(struct fprobe_call) + fp->entry_data_size,
					 max(fp->nr_maxactive, 0));
		if (!fp->ret)
			return -ENOMEM;
	}
	fp->nmissed = 0;
	fp->ops.func = fprobe_handler;
	fp->ops.flags |= FTRACE_OPS_FL_SAVE_REGS;
	err = register_ftrace_function(&fp->ops);
	if (err)
		fprobe_stop(fp);
	return err;
}

/* @err is the result of setting the filters. */
static int finish_registering(struct fprobe *fp, int err)
{
	err = err ?: fprobe_start(fp);
	if (err)
		ftrace_free_filter(&fp->ops);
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
	int err;

	if (!fp || !filter)
		return -EINVAL;
	if (fprobe_is_registered(fp))
		return -EBUSY;

	err = ftrace_set_filter(&fp->ops, (char *)filter, strlen(filter), true);
	/* An empty filter would select every function. */
	if (!err && !fp->ops.filters)
		err = -EINVAL;
	if (!err && except)
		err = ftrace_set_notrace(&fp->ops, (char *)except, strlen(except), true);
	return finish_registering(fp, err);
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
	if (!fp || !ips || count <= 0)
		return -EINVAL;
	if (fprobe_is_registered(fp))
		return -EBUSY;
	return finish_registering(fp, ftrace_set_filter_ips(&fp->ops, ips, count, false, true));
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
	if (!fprobe_is_registered(fp))
		return -EINVAL;
	fprobe_stop(fp);
	ftrace_free_filter(&fp->ops);
	return 0;
}
EXPORT_SYMBOL_GPL(unregister_fprobe);
