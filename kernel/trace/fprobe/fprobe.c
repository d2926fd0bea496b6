// SPDX-License-Identifier: GPL-2.0
/* An fprobe is a hook for the entries and, with an exit handler, a waiter for the returns. */
#include <linux/export.h>
#include <linux/fprobe.h>
#include <linux/kprobes.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "fprobe/returns.h"
#include "ftrace/ops/ops.h"

/* A call whose return is awaited. */
struct open_call {
	unsigned long site;
	char data[];
};

static __always_inline void miss(struct fprobe *fp)
{
	unsigned long count = READ_ONCE(fp->nmissed);

	while (!try_cmpxchg_relaxed(&fp->nmissed, &count, count + 1))
		;
}

static __always_inline void *data_of(const struct fprobe *fp, struct open_call *call)
{
	return call && fp->entry_data_size ? call->data : NULL;
}

static __always_inline void run_entry(struct fprobe *fp, unsigned long site, unsigned long caller,
				      struct pt_regs *regs)
{
	struct open_call *call = NULL;
	int declined = 0;

	if (fp->waiter) {
		call = fprobe_ret_get(fp->waiter);
		if (unlikely(!call)) {
			miss(fp);
			return;
		}
		call->site = site;
	}
	if (fp->entry_handler)
		declined = fp->entry_handler(fp, site, caller, regs, data_of(fp, call));

	if (call && declined)
		fprobe_ret_put(call);
	else if (call)
		fprobe_ret_arm(call, regs, true);
}

static void fprobe_handler(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	struct fprobe *fp = container_of(ops, struct fprobe, ops);
	int token;

	if (fprobe_disabled(fp))
		return;
	token = ftrace_test_recursion_trylock(ip, parent_ip);
	if (unlikely(token < 0)) {
		miss(fp);
		return;
	}

	if (likely(!fprobe_shared_with_kprobes(fp))) {
		run_entry(fp, ip, parent_ip, ftrace_get_regs(fregs));
	} else if (kprobe_running()) {
		miss(fp);
	} else {
		kprobe_busy_begin();
		run_entry(fp, ip, parent_ip, ftrace_get_regs(fregs));
		kprobe_busy_end();
	}
	ftrace_test_recursion_unlock(token);
}
NOKPROBE_SYMBOL(fprobe_handler);

static void on_return(void *owner, void *data, unsigned long caller, struct pt_regs *regs)
{
	struct open_call *call = data;
	struct fprobe *fp = owner;
	int token;

	if (fprobe_disabled(fp))
		return;
	token = ftrace_test_recursion_trylock(call->site, caller);
	if (unlikely(token < 0)) {
		miss(fp);
		return;
	}
	fp->exit_handler(fp, call->site, caller, regs, data_of(fp, call));
	ftrace_test_recursion_unlock(token);
}
NOKPROBE_SYMBOL(on_return);

/* For an fprobe that is registered, or failed to be. */
static void stop(struct fprobe *fp)
{
	ftrace_unregister_nowait(&fp->ops);
	if (fp->waiter)
		fprobe_ret_stop(fp->waiter);
	ftrace_synchronize();
	fprobe_ret_free(fp->waiter);
	fp->waiter = NULL;
}

static int start(struct fprobe *fp)
{
	int err;

	if (fp->exit_handler) {
		if (fp->entry_data_size > FPROBE_MAX_BYTES - sizeof(struct open_call))
			return -E2BIG;
		fp->waiter = fprobe_ret_new(on_return, fp,
					    sizeof(struct open_call) + fp->entry_data_size,
					    max(fp->nr_maxactive, 0));
		if (!fp->waiter)
			return -ENOMEM;
	}
	fp->nmissed = 0;
	fp->ops.func = fprobe_handler;
	fp->ops.flags |= FTRACE_OPS_FL_SAVE_REGS;
	err = register_ftrace_function(&fp->ops);
	if (err)
		stop(fp);
	return err;
}

/* @err is what came of setting the filters. */
static int finish_registering(struct fprobe *fp, int err)
{
	err = err ?: start(fp);
	if (err)
		ftrace_free_filter(&fp->ops);
	return err;
}

/**
 * register_fprobe - put an fprobe on functions chosen by name
 * @fp: with its handlers set
 * @filter: names or globs, as set_ftrace_filter takes them
 * @except: the same for functions to leave out, or NULL
 *
 * Return: 0; -EINVAL if a word matches nothing; -EBUSY if @fp is registered;
 * -E2BIG if its entry data is more than 4,088 bytes; -ENOMEM.
 */
int register_fprobe(struct fprobe *fp, const char *filter, const char *except)
{
	int err;

	if (!fp || !filter)
		return -EINVAL;
	if (fprobe_is_registered(fp))
		return -EBUSY;

	err = ftrace_set_filter(&fp->ops, (char *)filter, strlen(filter), true);
	/* A filter that has stayed blank would mean every function. */
	if (!err && !fp->ops.filters)
		err = -EINVAL;
	if (!err && except)
		err = ftrace_set_notrace(&fp->ops, (char *)except, strlen(except), true);
	return finish_registering(fp, err);
}
EXPORT_SYMBOL_GPL(register_fprobe);

/**
 * register_fprobe_ips - put an fprobe on functions chosen by address
 * @fp: with its handlers set
 * @ips: functions or their call sites
 * @count: how many
 *
 * Return: as register_fprobe(); -EINVAL is for an address without a site.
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

static int by_name(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/**
 * register_fprobe_syms - put an fprobe on a list of functions
 * @fp: with its handlers set
 * @names: their exact names, in any order
 * @count: how many
 *
 * Return: as register_fprobe(), or -ENOENT if one of them cannot be traced.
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

	sort(sorted, count, sizeof(*sorted), by_name, NULL);
	if (ftrace_lookup_symbols(sorted, count, ips))
		return -ENOENT;
	return register_fprobe_ips(fp, ips, count);
}
EXPORT_SYMBOL_GPL(register_fprobe_syms);

/**
 * unregister_fprobe - take an fprobe off its functions
 * @fp: as registered
 *
 * Afterwards no handler is running, and calls that are still open return unseen.
 *
 * Return: 0, or -EINVAL if @fp is not registered.
 */
int unregister_fprobe(struct fprobe *fp)
{
	if (!fprobe_is_registered(fp))
		return -EINVAL;
	stop(fp);
	ftrace_free_filter(&fp->ops);
	return 0;
}
EXPORT_SYMBOL_GPL(unregister_fprobe);
