// SPDX-License-Identifier: GPL-2.0
/*
 * Fires the event storm:note on every CPU, from task, softirq, interrupt and
 * NMI. Each CPU numbers the notes of each context from 0, and each note is one
 * call of storm_write().
 *
 * Timers, and NMIs from the CPU before, strike wherever they happen to. Some
 * notes also have the next context up break in while they are half filled.
 * Only the task sets the timers, so however slow tracing is, it gets its turn.
 *
 *	run=1, run=0	start afresh, and stop
 *	seed=N		for the lengths of notes, bursts and timers
 *	rest=N		after a burst, sleep N times as long as it took
 *	written		a line for each CPU: the notes of each context
 *	contexts	how many there are: 3 without NMIs
 *	depths		how deep notes nest: one less on PREEMPT_RT
 */
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/jhash.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/smpboot.h>
#include <linux/trace_host.h>

#include "contexts.h"
#include "nmis.h"

#define KEYS		2000
#define SHORT_BODY	80
#define LONG_BODY	700
#define LONGEST_BURST	64
#define FLOOD		150	/* notes, which are more than the smallest ring buffer holds */

struct note {
	u32 context, number, sum;
	const char *body;
	unsigned int length;
	bool interrupted;
};

struct storm {
	u32 written[CONTEXTS];
	struct hrtimer hard, soft;
	struct tasklet_struct softirq;
	struct irq_work irq;
};

static DEFINE_PER_CPU(struct storm, storms);
static DEFINE_PER_CPU(struct task_struct *, threads);
static DEFINE_PER_CPU(unsigned int, open_notes);
static char letters[LONG_BODY + 64];

static unsigned int seed, rest, contexts = HAS_NMIS ? CONTEXTS : NMI;
static unsigned int depths = (HAS_NMIS ? CONTEXTS : NMI) - IS_ENABLED(CONFIG_PREEMPT_RT);
module_param(seed, uint, 0600);
module_param(rest, uint, 0600);
module_param(contexts, uint, 0400);
module_param(depths, uint, 0400);

/* The same for the same note of the same run. Every caller is bound to its CPU. */
static u32 dice(unsigned int sides)
{
	unsigned int context = this_context();

	return jhash_3words(raw_smp_processor_id() * CONTEXTS + context,
			    raw_cpu_ptr(&storms)->written[context], sides, seed) % sides;
}

static void be_interrupted(unsigned int context)
{
	unsigned int above = context_above(context);
	struct storm *storm = this_cpu_ptr(&storms);
	u32 before = READ_ONCE(storm->written[above]);

	if (above == SOFTIRQ) {
		local_bh_disable();
		tasklet_schedule(&storm->softirq);
		local_bh_enable();
	} else if (above == HARDIRQ) {
		irq_work_queue(&storm->irq);
	} else {
		raise_nmi(smp_processor_id());
	}
	for (int i = 0; i < 10000 && READ_ONCE(storm->written[above]) == before; i++)
		;
}

#define CREATE_TRACE_POINTS
#include "storm.h"

static noinline __used void storm_write(bool interrupted)
{
	struct storm *storm = raw_cpu_ptr(&storms);
	unsigned int context = this_context();
	struct note note = {
		.context = context,
		.number = storm->written[context],
		.body = letters + dice(64),
		.length = dice(dice(16) ? SHORT_BODY : LONG_BODY),
		.interrupted = interrupted && context + 1 < contexts,
	};

	note.sum = note.number << 10 ^ raw_smp_processor_id() << 3 ^ context;
	for (unsigned int i = 0; i < note.length; i++)
		note.sum = note.sum * 31 + note.body[i];
	trace_note(&note);
	WRITE_ONCE(storm->written[context], note.number + 1);
}

static void on_softirq(struct tasklet_struct *unused)
{
	storm_write(true);
}

static void on_irq(struct irq_work *unused)
{
	for (int i = dice(500) ? 1 : FLOOD; i > 0; i--)
		storm_write(i == 1);
}

static void on_nmi(void)
{
	storm_write(false);
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	storm_write(!dice(4));
	raise_nmi((smp_processor_id() + 1) % nr_cpu_ids);
	return HRTIMER_NORESTART;
}

/* Parking must end it: on PREEMPT_RT the thread that runs the CPU's timers is parked first. */
static void sleep_for(ktime_t time)
{
	set_current_state(TASK_UNINTERRUPTIBLE);
	if (!kthread_should_park())
		schedule_hrtimeout(&time, HRTIMER_MODE_REL);
	__set_current_state(TASK_RUNNING);
}

static void burst(unsigned int cpu)
{
	struct storm *storm = per_cpu_ptr(&storms, cpu);
	ktime_t began = ktime_get();

	if (!hrtimer_active(&storm->hard))
		hrtimer_start(&storm->hard, dice(200 * NSEC_PER_USEC), HRTIMER_MODE_REL_PINNED_HARD);
	if (!hrtimer_active(&storm->soft))
		hrtimer_start(&storm->soft, dice(300 * NSEC_PER_USEC), HRTIMER_MODE_REL_PINNED_SOFT);
	for (int i = dice(LONGEST_BURST); i >= 0; i--)
		storm_write(!dice(12));
	if (rest)
		sleep_for(min(rest * (ktime_get() - began), NSEC_PER_SEC));
	cond_resched();
}

static void calm(unsigned int cpu)
{
	struct storm *storm = per_cpu_ptr(&storms, cpu);

	hrtimer_cancel(&storm->hard);
	hrtimer_cancel(&storm->soft);
	tasklet_kill(&storm->softirq);
	irq_work_sync(&storm->irq);
}

static void end(unsigned int cpu, bool online)
{
	calm(cpu);
}

static int always(unsigned int cpu)
{
	return true;
}

static struct smp_hotplug_thread writers = {
	.store = &threads,
	.thread_should_run = always,
	.thread_fn = burst,
	.park = calm,
	.cleanup = end,
	.thread_comm = "storm/%u",
};

static bool running;

static int start(void)
{
	int cpu, err;

	for_each_possible_cpu(cpu) {
		struct storm *storm = per_cpu_ptr(&storms, cpu);

		*storm = (struct storm){ .irq = IRQ_WORK_INIT_HARD(on_irq) };
		tasklet_setup(&storm->softirq, on_softirq);
		hrtimer_setup(&storm->hard, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(&storm->soft, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_SOFT);
	}
	for (int i = 0; i < sizeof(letters); i++)
		letters[i] = 'a' + jhash_1word(i, seed) % 26;

	err = catch_nmis(on_nmi);
	if (err)
		return err;
	err = smpboot_register_percpu_thread(&writers);
	if (err)
		release_nmis();
	running = !err;
	return err;
}

static void stop(void)
{
	if (!running)
		return;
	smpboot_unregister_percpu_thread(&writers);
	release_nmis();
	running = false;
}
module_exit(stop);

static int set_run(const char *text, const struct kernel_param *param)
{
	bool run;
	int err = kstrtobool(text, &run);

	if (err)
		return err;
	stop();
	return run ? start() : 0;
}
module_param_call(run, set_run, NULL, NULL, 0200);

static int get_written(char *text, const struct kernel_param *param)
{
	int cpu, len = 0;

	for_each_possible_cpu(cpu) {
		const u32 *written = per_cpu(storms, cpu).written;

		len += sysfs_emit_at(text, len, "%u %u %u %u\n", written[TASK], written[SOFTIRQ],
				     written[HARDIRQ], written[NMI]);
	}
	return len;
}
module_param_call(written, NULL, get_written, NULL, 0400);

MODULE_DESCRIPTION("Numbered events from every context, nested");
MODULE_LICENSE("GPL");
