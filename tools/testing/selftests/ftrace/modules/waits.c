// SPDX-License-Identifier: GPL-2.0
/*
 * Calls that lose their CPU for known times, for funcgraph-breakdown. Writing N microseconds to
 * "run" makes each of them once, and to "crowd" makes one call that waits for many threads. The
 * writer must be bound to its CPU.
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/rcupdate.h>
#include <linux/sched/task.h>
#include <linux/trace_clock.h>
#include <linux/trace_host.h>

#define traced noinline __used __noclone

static unsigned int length;
static struct hrtimer hard, soft;
static DECLARE_COMPLETION(woken);
static u64 fell_asleep;

/* How many microseconds waits_asleep() really slept. Tracing makes the waker late. */
static unsigned int slept;
module_param(slept, uint, 0400);

static notrace void spin_until(u64 start, unsigned int us)
{
	while (trace_clock_local() < start + us * NSEC_PER_USEC)
		barrier();
}

static notrace void spin(unsigned int us)
{
	spin_until(trace_clock_local(), us);
}

static enum hrtimer_restart in_hard_timer(struct hrtimer *timer)
{
	spin(length);
	return HRTIMER_NORESTART;
}

/* It takes two lengths, of which an interrupt takes one. */
static enum hrtimer_restart in_soft_timer(struct hrtimer *timer)
{
	u64 start = trace_clock_local();

	hrtimer_start(&hard, 100 * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
	spin_until(start, 2 * length);
	return HRTIMER_NORESTART;
}

/* Three lengths: one on the CPU, and two in interrupts. */
static traced void waits_interrupted(void)
{
	u64 start = trace_clock_local();

	hrtimer_start(&soft, 100 * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_SOFT);
	spin_until(start, 3 * length);
}

static int hog(void *unused)
{
	spin(2 * length);
	return 0;
}

/* Three lengths: one on the CPU, and two behind the thread. */
static traced void waits_preempted(struct task_struct *thread)
{
	u64 start = trace_clock_local();

	wake_up_process(thread);
	cond_resched();
	spin_until(start, 3 * length);
}

static int waker(void *unused)
{
	usleep_range(length, length + 1);
	slept = (trace_clock_local() - fell_asleep) / NSEC_PER_USEC;
	complete(&woken);
	spin(2 * length);
	return 0;
}

/* Four lengths: one asleep, two runnable, and one on the CPU. */
static traced void waits_asleep(void)
{
	fell_asleep = trace_clock_local();
	wait_for_completion(&woken);
	spin(length);
}

/* It has no interrupt to wait for. */
static traced void waits_undisturbed(void)
{
	OPTIMIZER_HIDE_VAR(length);
}

static traced void waits_all(struct task_struct *hog_thread, struct task_struct *waker_thread)
{
	waits_interrupted();
	waits_preempted(hog_thread);
	wake_up_process(waker_thread);
	waits_asleep();
	scoped_guard(irq)
		waits_undisturbed();
}

static struct task_struct *urgent_thread(int (*work)(void *data), void *data, const char *name)
{
	struct task_struct *thread = kthread_create_on_cpu(work, data, raw_smp_processor_id(), name);

	if (!IS_ERR(thread))
		sched_set_fifo(get_task_struct(thread));
	return thread;
}

static int run(const char *text, const struct kernel_param *param)
{
	struct task_struct *threads[2];
	int err = kstrtouint(text, 0, &length);

	if (err)
		return err;
	hrtimer_setup(&hard, in_hard_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_setup(&soft, in_soft_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_SOFT);
	threads[0] = urgent_thread(hog, NULL, "hog");
	threads[1] = urgent_thread(waker, NULL, "waker");
	err = PTR_ERR_OR_ZERO(threads[0]) ?: PTR_ERR_OR_ZERO(threads[1]);
	/* Earlier tasks have left RCU callbacks, which would take an unknown time from the calls. */
	rcu_barrier();
	if (!err)
		waits_all(threads[0], threads[1]);
	for (int i = 0; i < ARRAY_SIZE(threads); i++)
		if (!IS_ERR(threads[i]))
			kthread_stop_put(threads[i]);
	hrtimer_cancel(&soft);
	hrtimer_cancel(&hard);
	return err;
}
module_param_call(run, run, NULL, NULL, 0200);

/* A thread that makes the writer sleep and then keeps its CPU, each for so many eighths of a length. */
struct member {
	const char *name;
	unsigned int rounds, eighths;
	struct task_struct *thread;
};

static int delay_writer(void *data)
{
	const struct member *member = data;
	unsigned int us = length * member->eighths / 8;

	for (int i = 0; i < member->rounds; i++) {
		usleep_range(us, us + 1);
		complete(&woken);
		spin(us);
	}
	return 0;
}

static traced void waits_round(void)
{
	wait_for_completion(&woken);
}

static traced void waits_crowded(const struct member *members, unsigned int count)
{
	for (const struct member *member = members; member < members + count; member++) {
		wake_up_process(member->thread);
		for (int i = 0; i < member->rounds; i++)
			waits_round();
	}
}

/* "often" takes most in all, and "once" most at a time. The others are more than the tracer has room for. */
static int crowd(const char *text, const struct kernel_param *param)
{
	static struct member members[82];
	int err = kstrtouint(text, 0, &length), made = 0;

	for (int i = 0; i < ARRAY_SIZE(members); i++)
		members[i] = (struct member){ "passer", 1, 1 };
	members[0] = (struct member){ "once", 1, 48 };
	members[41] = (struct member){ "often", 40, 2 };
	while (!err && made < ARRAY_SIZE(members)) {
		members[made].thread = urgent_thread(delay_writer, &members[made], members[made].name);
		err = PTR_ERR_OR_ZERO(members[made].thread);
		made += !err;
	}
	if (!err)
		waits_crowded(members, made);
	while (made--)
		kthread_stop_put(members[made].thread);
	return err;
}
module_param_call(crowd, crowd, NULL, NULL, 0200);

MODULE_DESCRIPTION("Waits of known kind and length");
MODULE_LICENSE("GPL");
