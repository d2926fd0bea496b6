// SPDX-License-Identifier: GPL-2.0
/* Calls of known shape, for the graph tracers. Writing N to a parameter runs its function. */
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/trace_clock.h>
#include <linux/trace_host.h>

/* Keeps its name, its prototype and its every call. */
#define traced noinline __used __noclone
#define opaque(value) ({ typeof(value) __value = (value); OPTIMIZER_HIDE_VAR(__value); __value; })

/* The parameters' lock is dropped, so that many tasks can be inside at once. */
#define RUNS(name)								\
	static int run_##name(const char *text, const struct kernel_param *param)	\
	{									\
		int n, err = kstrtoint(text, 0, &n);				\
										\
		kernel_param_unlock(THIS_MODULE);				\
		if (!err)							\
			calls_##name(n);					\
		kernel_param_lock(THIS_MODULE);					\
		return err;							\
	}									\
	module_param_call(name, run_##name, NULL, NULL, 0200)

static atomic_t work;

static traced int calls_leaf(int n)
{
	atomic_inc(&work);
	return opaque(n);
}

static traced int calls_branch(int n)
{
	return opaque(calls_leaf(n) + calls_leaf(n));
}

/* A branch with two leaves, and a third leaf. */
static traced int calls_tree(int n)
{
	int sum = calls_branch(n);

	return opaque(sum + calls_leaf(n));
}
RUNS(tree);

static traced void calls_forest(int n)
{
	while (n--)
		calls_tree(n);
}
RUNS(forest);

/* The same with interrupts off. */
static traced void calls_masked(int n)
{
	guard(irq)();
	calls_forest(n);
}
RUNS(masked);

/* N calls, one inside the other. */
static traced int calls_deep(int n)
{
	return n > 1 ? opaque(calls_deep(n - 1)) + 1 : 1;
}
RUNS(deep);

static traced int calls_hop(int n)
{
	return calls_leaf(n + 1);
}

/* Two tail calls in a row, where the compiler makes those. */
static traced int calls_tail(int n)
{
	return calls_hop(n + 1);
}
RUNS(tail);

static traced void calls_spin(int us)
{
	u64 end = ktime_get_ns() + us * NSEC_PER_USEC;

	while (ktime_get_ns() < end)
		cpu_relax();
}
RUNS(spin);

/* A sleep counts from the last tick, and so falls short where an emulator is late with that. */
static traced void calls_nap(int ms)
{
	u64 end = trace_clock_global() + (u64)ms * NSEC_PER_MSEC;

	if (!msleep_interruptible(ms))
		while (trace_clock_global() < end)
			cpu_relax();
	atomic_inc(&work);
}

static traced void calls_job(int ms)
{
	calls_tree(1);
	calls_nap(ms);
	calls_tree(1);
}

/* Quick calls before, beside and after one that sleeps N milliseconds. */
static traced void calls_slow(int ms)
{
	calls_tree(1);
	calls_job(ms);
	calls_tree(1);
}
RUNS(slow);

static traced void *calls_find(int n)
{
	return opaque(n == 700 ? ERR_PTR(-ENOSPC) : &work);
}

static traced int calls_create(int n)
{
	calls_tree(1);
	return opaque(PTR_ERR_OR_ZERO(calls_find(n)));
}

/* N attempts, of which number 700 fails. */
static traced int calls_attempts(int n)
{
	for (int i = 0; i < n; i++)
		calls_create(i);
	return opaque(0);
}
RUNS(attempts);

/* The ways of an errno. Each of these returns 0 or fails. */
static traced int calls_refuse(int err)
{
	atomic_inc(&work);
	return opaque(-err);
}

static traced int calls_relay(int err)
{
	calls_tree(1);
	err = calls_refuse(err);
	calls_tree(1);
	return opaque(err);
}

/* Gives back the error that it gets. */
static traced int calls_finish(void *result)
{
	return opaque(PTR_ERR_OR_ZERO(result));
}

static traced int calls_sink(int n)
{
	return opaque(n > 1 ? calls_sink(n - 1) : -EDOM);
}

static notrace noinline __noclone int untraced_failure(int n)
{
	atomic_inc(&work);
	return opaque(-n);
}

/* Returns nothing, with -N in the return register. */
static traced void calls_void(int n)
{
	opaque(untraced_failure(n));
}
RUNS(void);

/* Likewise, in a function of the kernel that returns at once. On arm64 its argument stays. */
static traced void calls_stale(int n)
{
	debugfs_remove(ERR_PTR(untraced_failure(n)));
	opaque(n);
}
RUNS(stale);

static unsigned int ticks;
static struct hrtimer timer;
static bool ticks_fail;
module_param(ticks_fail, bool, 0600);
MODULE_PARM_DESC(ticks_fail, "Each interrupt of a storm makes a call that fails");

static enum hrtimer_restart calls_tick(struct hrtimer *timer)
{
	if (READ_ONCE(ticks_fail))
		calls_relay(ETIME);
	hrtimer_forward_now(timer, 40 * NSEC_PER_USEC + ticks++ % 1009 * 7);
	return HRTIMER_RESTART;
}

/* A forest of N trees, under interrupts that land on ever different instructions. */
static void calls_storm(int n)
{
	unsigned int before = ticks;

	hrtimer_setup(&timer, calls_tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
	calls_forest(n);
	/* An emulator's timer can be late for all of a small forest. */
	while (READ_ONCE(ticks) == before)
		cpu_relax();
	hrtimer_cancel(&timer);
}
RUNS(storm);

enum { HANDLED, TRANSLATED, CLEANED_UP, FALLEN_BACK, PASSED_ON, AFTER_A_NAP, UNDER_TICKS, DEEP = 10 };

static traced int calls_fail(int how)
{
	int err;

	switch (how) {
	case HANDLED:
		calls_relay(EIO);
		return opaque(0);
	case TRANSLATED:
		calls_relay(EIO);
		return opaque(-EBUSY);
	case CLEANED_UP:
		err = calls_relay(EIO);
		calls_refuse(ENOENT);
		return opaque(err);
	case FALLEN_BACK:
		calls_refuse(EIO);
		return opaque(calls_relay(EIO));
	case PASSED_ON:
		return opaque(calls_finish(ERR_PTR(calls_relay(EIO))));
	case AFTER_A_NAP:
		err = calls_relay(EIO);
		calls_nap(20);
		return opaque(err);
	case UNDER_TICKS:
		calls_storm(300);
		return opaque(-ETIME);
	default:
		return opaque(calls_sink(how - DEEP));
	}
}
RUNS(fail);

static unsigned int returns;
module_param(returns, uint, 0400);
MODULE_PARM_DESC(returns, "How often the kretprobe has fired");

static int count_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	returns++;
	return 0;
}

/* 1 puts a kretprobe on calls_nap(), and 0 takes it off. */
static void calls_probe(int on)
{
	static struct kretprobe probe;

	if (probe.handler)
		unregister_kretprobe(&probe);
	probe = (struct kretprobe){ .kp.addr = (void *)calls_nap, .handler = count_return };
	if (!on || register_kretprobe(&probe))
		probe.handler = NULL;
}
RUNS(probe);

static void __exit calls_exit(void)
{
	calls_probe(0);
}
module_exit(calls_exit);

MODULE_DESCRIPTION("Calls of known shape");
MODULE_LICENSE("GPL");
