// SPDX-License-Identifier: GPL-2.0
/*
 * Takes a CPU away for a known time, for the noise tracers to find. Write
 * "KIND CPU MICROSECONDS" to the parameter "with". The write sleeps until the
 * disturbance is over, and that begins only when the writer has left the CPU.
 *
 * The kinds "gap" and "nmi" come from within a measuring thread's loop, which asks
 * in each round whether it should stop. So they need no other CPU, and no interrupt.
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/trace_clock.h>
#include <linux/trace_host.h>

#include "nmis.h"

#define LEAD_US		2000
#define LEAD_ROUNDS	1000

enum { THREAD, MASKED, IRQ, SOFTIRQ, IRQ_IN_SOFTIRQ, GAP, NMI };
static const char *const kinds[] = {
	"thread", "masked", "irq", "softirq", "irq-in-softirq", "gap", "nmi",
};

static int kind;
static unsigned int target, length, rounds;
static struct hrtimer hard, soft;
static DECLARE_COMPLETION(over);

static noinline void disturb_spin(unsigned int us)
{
	u64 until = trace_clock_local() + us * NSEC_PER_USEC;

	while (trace_clock_local() < until)
		barrier();
}

static enum hrtimer_restart in_hard_timer(struct hrtimer *timer)
{
	disturb_spin(length);
	if (kind == IRQ)
		complete(&over);
	return HRTIMER_NORESTART;
}

/* With an interrupt of the same length inside, it takes three times as long. */
static enum hrtimer_restart in_soft_timer(struct hrtimer *timer)
{
	/* On PREEMPT_RT the measuring thread would get a part of the time. */
	guard(preempt)();
	if (kind == IRQ_IN_SOFTIRQ)
		hrtimer_start(&hard, 100 * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
	disturb_spin(kind == IRQ_IN_SOFTIRQ ? 3 * length : length);
	complete(&over);
	return HRTIMER_NORESTART;
}

static void in_nmi_handler(void)
{
	disturb_spin(length);
}

static int in_loop(struct kprobe *probe, struct pt_regs *regs)
{
	if (smp_processor_id() != target || ++rounds != LEAD_ROUNDS)
		return 0;
	if (kind == NMI)
		raise_nmi(target);
	else
		disturb_spin(length);
	return 0;
}

static int disturb_loop(void)
{
	struct kprobe probe = { .symbol_name = "kthread_should_stop", .pre_handler = in_loop };
	int err = HAS_NMIS || kind != NMI ? catch_nmis(in_nmi_handler) : -EOPNOTSUPP;

	if (err)
		return err;
	rounds = 0;
	err = register_kprobe(&probe);
	if (!err) {
		while (READ_ONCE(rounds) <= LEAD_ROUNDS && !signal_pending(current))
			msleep(20);
		unregister_kprobe(&probe);
	}
	release_nmis();
	return err;
}

static int disturb_thread(void *unused)
{
	if (kind == THREAD || kind == MASKED) {
		usleep_range(LEAD_US, LEAD_US + 1);
		preempt_disable();
		if (kind == MASKED)
			local_irq_disable();
		disturb_spin(length);
		if (kind == MASKED)
			local_irq_enable();
		preempt_enable();
		complete(&over);
	} else if (kind == IRQ) {
		hrtimer_start(&hard, LEAD_US * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
	} else {
		hrtimer_start(&soft, LEAD_US * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_SOFT);
	}
	return 0;
}

static int disturb(const char *order, const struct kernel_param *param)
{
	struct task_struct *thread;
	char name[16];

	if (sscanf(order, "%15s %u %u", name, &target, &length) != 3)
		return -EINVAL;
	kind = match_string(kinds, ARRAY_SIZE(kinds), name);
	if (kind < 0 || target >= nr_cpu_ids || !cpu_online(target))
		return -EINVAL;
	if (kind == GAP || kind == NMI)
		return disturb_loop();

	hrtimer_setup(&hard, in_hard_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_setup(&soft, in_soft_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_SOFT);
	thread = kthread_create_on_cpu(disturb_thread, NULL, target, "disturber");
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	sched_set_fifo(get_task_struct(thread));
	wake_up_process(thread);
	wait_for_completion(&over);
	kthread_stop_put(thread);
	hrtimer_cancel(&hard);
	hrtimer_cancel(&soft);
	return 0;
}
module_param_call(with, disturb, NULL, NULL, 0200);

MODULE_DESCRIPTION("Noise of known kind and length");
MODULE_LICENSE("GPL");
