// SPDX-License-Identifier: GPL-2.0
/* Uses the fprobe API on its own functions. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/fprobe.h>
#include <linux/kthread.h>

#include "cases.h"

#define MOST_SLEEPERS 600

/* A handler's registers as a struct pt_regs, whichever type they have on this host. */
#define PT_REGS(regs) (__same_type(regs, struct pt_regs *) ? (struct pt_regs *)(regs) : \
		       ftrace_partial_regs((void *)(regs), &(struct pt_regs){}))

static DECLARE_COMPLETION(morning);
static atomic_t entries, exits, asleep;

static noinline long probed_double(long x)
{
	return 2 * x;
}

static noinline long probed_nested(long depth)
{
	return depth ? CALL(probed_nested, depth - 1) + 2 : 0;
}

static noinline long probed_sleep(long x)
{
	atomic_inc(&asleep);
	wait_for_completion(&morning);
	return 2 * x;
}

/* It has no use for the return of a call with a negative argument. */
static int entered(struct fprobe *fp, unsigned long site, unsigned long caller,
		   FPROBE_REGS *regs, void *data)
{
	long argument = regs_get_kernel_argument(PT_REGS(regs), 0);

	SAME(preemptible(), false);
	SAME(!!data, fp->exit_handler && fp->entry_data_size);
	if (data)
		*(long *)(data + fp->entry_data_size - sizeof(long)) = argument;
	atomic_inc(&entries);
	return argument < 0;
}

static void exited(struct fprobe *fp, unsigned long site, unsigned long caller,
		   FPROBE_REGS *regs, void *data)
{
	SAME(within_module(site, THIS_MODULE) && within_module(caller, THIS_MODULE), true);
	if (data)
		SAME(regs_return_value(PT_REGS(regs)), 2 * *(long *)(data + fp->entry_data_size - sizeof(long)));
	atomic_inc(&exits);
}

#define BOTH .entry_handler = entered, .exit_handler = exited
#define SEEN(in, out) (SAME(atomic_xchg(&entries, 0), in), SAME(atomic_xchg(&exits, 0), out))

static void call_both(void)
{
	SAME(CALL(probed_double, 21), 42);
	SAME(CALL(probed_nested, 9), 18);
}

static void case_choosing(void)
{
	const char *names[2] = { "probed_nested", "probed_double" }, *wrong = "probed_nothing";
	unsigned long ip = (unsigned long)probed_double, data = (unsigned long)&entries;
	struct fprobe fp = { BOTH };

	SAME(register_fprobe(&fp, "probed_*", "probed_double"), 0);
	SAME(register_fprobe(&fp, "probed_double", NULL), -EBUSY);
	call_both();
	SEEN(10, 10);
	SAME(unregister_fprobe(&fp), 0);
	SAME(unregister_fprobe(&fp), -EINVAL);

	SAME(register_fprobe(&fp, "probed_nothing", NULL), -EINVAL);
	SAME(register_fprobe(&fp, " ", NULL), -EINVAL);
	SAME(register_fprobe(&fp, "!probed_double", NULL), -EINVAL);
	SAME(register_fprobe_syms(&fp, &wrong, 1), -ENOENT);
	SAME(register_fprobe_ips(&fp, &data, 1), -EINVAL);
	SAME(fprobe_is_registered(&fp), false);

	SAME(register_fprobe_syms(&fp, names, 2), 0);
	call_both();
	disable_fprobe(&fp);
	call_both();
	enable_fprobe(&fp);
	SEEN(11, 11);
	SAME(unregister_fprobe(&fp), 0);

	fp = (struct fprobe){ .exit_handler = exited, .flags = FPROBE_FL_KPROBE_SHARED };
	SAME(register_fprobe_ips(&fp, &ip, 1), 0);
	call_both();
	SEEN(0, 1);
	SAME(unregister_fprobe(&fp), 0);
}

static void case_data(void)
{
	struct fprobe small = { BOTH, .entry_data_size = 8 }, large = { BOTH, .entry_data_size = 4096 };

	SAME(register_fprobe(&large, "probed_*", NULL), -E2BIG);
	large.entry_data_size = 4088;
	SAME(register_fprobe(&large, "probed_*", NULL), 0);
	SAME(register_fprobe(&small, "probed_*", NULL), 0);
	call_both();
	SAME(CALL(probed_double, -1), -2);
	SEEN(24, 22);
	SAME(small.nmissed + large.nmissed, 0);
	SAME(unregister_fprobe(&small) ?: unregister_fprobe(&large), 0);
}

static void case_limit(void)
{
	struct fprobe fp = { BOTH, .nr_maxactive = 4 };

	SAME(register_fprobe(&fp, "probed_nested", NULL), 0);
	call_both();
	call_both();
	SEEN(8, 8);
	SAME(fp.nmissed, 12);
	SAME(unregister_fprobe(&fp), 0);
}

static int sleep_once(void *number)
{
	SAME(CALL(probed_sleep, (long)number), 2 * (long)number);
	while (!kthread_should_stop())
		schedule_timeout_interruptible(HZ);
	return 0;
}

static void sleep_in(int count, bool unregister_early)
{
	static struct task_struct *sleepers[MOST_SLEEPERS];
	struct fprobe fp = { BOTH, .entry_data_size = 8 };
	long made;

	reinit_completion(&morning);
	atomic_set(&asleep, 0);
	SAME(register_fprobe(&fp, "probed_sleep", NULL), 0);
	for (made = 0; made < count; made++) {
		sleepers[made] = kthread_run(sleep_once, (void *)made, "sleeper");
		if (IS_ERR(sleepers[made]))
			break;
	}
	while (atomic_read(&asleep) < made)
		msleep(20);
	if (unregister_early)
		SAME(unregister_fprobe(&fp), 0);

	complete_all(&morning);
	while (made--)
		kthread_stop(sleepers[made]);
	SEEN(count, unregister_early ? 0 : count);
	SAME(fp.nmissed, 0);
	unregister_fprobe(&fp);
}

static void case_sleepers(void)
{
	sleep_in(100, false);
	sleep_in(MOST_SLEEPERS, false);
	sleep_in(10, true);
}

static void count_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	atomic_inc(ops->private);
}

/* Hooks @name in three ways while CPU 1 goes and comes. Those that need RCU are to run @safe times. */
static void hook_hotplug(char *name, int safe)
{
	static atomic_t plain_calls, rcu_calls;
	static struct ftrace_ops plain = { .func = count_call, .private = &plain_calls };
	static struct ftrace_ops rcu = {
		.func = count_call, .private = &rcu_calls, .flags = FTRACE_OPS_FL_RCU,
	};
	struct fprobe fp = { .entry_handler = entered };

	SAME(register_fprobe(&fp, name, NULL), 0);
	SAME(ftrace_set_filter(&plain, name, strlen(name), true) ?: register_ftrace_function(&plain), 0);
	SAME(ftrace_set_filter(&rcu, name, strlen(name), true) ?: register_ftrace_function(&rcu), 0);
	SAME(remove_cpu(1) ?: add_cpu(1), 0);
	SAME(atomic_xchg(&plain_calls, 0), 1);
	SAME(atomic_xchg(&rcu_calls, 0), safe);
	SEEN(safe, 0);
	SAME(fp.nmissed, 1 - safe);
	unregister_ftrace_function(&rcu);
	unregister_ftrace_function(&plain);
	ftrace_free_filter(&rcu);
	ftrace_free_filter(&plain);
	unregister_fprobe(&fp);
}

static void case_offline(void)
{
	hook_hotplug("arch_cpu_idle_dead", 0);
	hook_hotplug("notify_cpu_starting", 1);
}

static const struct test_case cases[] = {
	CASE(choosing), CASE(data), CASE(limit), CASE(sleepers), CASE(offline), {}
};
RUN_CASES(cases);

MODULE_DESCRIPTION("Tests of the fprobe API");
MODULE_LICENSE("GPL");
