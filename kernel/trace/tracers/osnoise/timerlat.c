// SPDX-License-Identifier: GPL-2.0
/*
 * timerlat: a thread sleeps on a periodic timer. Each period tells how long
 * after the expiry the interrupt ran, then the thread, and for a program's
 * thread also when it came back for more.
 */
#include <linux/hrtimer.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/stacktrace.h>

#include "core/record.h"
#include "lib/grace.h"
#include "tracers/osnoise/osnoise.h"

#define THREAD_PRIORITY 95

struct sampling_setting timerlat_period = {
	.name = "timerlat_period_us", DEFAULT_US(USEC_PER_MSEC), .min = 100, .max = USEC_PER_SEC,
};

struct sampling_setting timerlat_print_stack = { .name = "print_stack" };

static struct workload timerlat;

/* The timer runs only while @task waits for it, and on that task's CPU. */
struct sleeper {
	struct hrtimer timer;
	struct task_struct *task;
	unsigned int seqnum;
	bool fired;
	bool dismissed;		/* its tracer has stopped */
	unsigned int nr_frames;	/* of what the interrupt found running */
	unsigned long frames[MAX_STACK_FRAMES];
};

static bool reaches(u64 ns, const struct sampling_setting *setting)
{
	u64 limit = sampling_setting_ns(setting);

	return limit && ns >= limit;
}

/* Returns how late it is. */
static u64 report(struct sleeper *sleeper, enum timerlat_context context)
{
	struct timerlat_record record = {
		.timer_latency = ktime_sub(ktime_get(), hrtimer_get_expires(&sleeper->timer)),
		.seqnum = sleeper->seqnum,
		.context = context,
	};

	osnoise_write(&timerlat, RECORD_TIMERLAT, &record, sizeof(record), record.timer_latency);
	return record.timer_latency;
}

static void report_stack(struct sleeper *sleeper, u64 late)
{
	if (sleeper->nr_frames && reaches(late, &timerlat_print_stack))
		osnoise_write_stack(&timerlat, sleeper->frames, sleeper->nr_frames);
}

/* What ran before the interrupt has not held the thread up, but from now on it does. */
static void begin_wait_for_cpu(void)
{
	struct sampling_cpu *account = this_cpu_ptr(&sampling_cpu);

	if (current != account->measurer)
		sampling_noise_restart(NOISE_THREAD);
	if (account->interruptions[NOISE_SOFTIRQ].start)
		sampling_noise_restart(NOISE_SOFTIRQ);
	WRITE_ONCE(account->sampler_asleep, false);
}

static enum hrtimer_restart timerlat_irq(struct hrtimer *timer)
{
	struct sleeper *sleeper = container_of(timer, struct sleeper, timer);

	if (!READ_ONCE(sleeper->dismissed)) {
		u64 late;

		sleeper->seqnum++;
		late = report(sleeper, TIMERLAT_IRQ);
		begin_wait_for_cpu();
		sleeper->nr_frames = sampling_setting_ns(&timerlat_print_stack) ?
				     stack_trace_save(sleeper->frames, MAX_STACK_FRAMES, 0) : 0;
		if (reaches(late, &osnoise_stop_single)) {
			report_stack(sleeper, late);
			osnoise_stop_tracing(&timerlat, NULL);
		}
		WRITE_ONCE(sleeper->fired, true);
	}
	wake_up_process(sleeper->task);
	return HRTIMER_NORESTART;
}

static void sleeper_init(struct sleeper *sleeper)
{
	hrtimer_init(&sleeper->timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	sleeper->timer.function = timerlat_irq;
}

static bool is_interrupted(void)
{
	return current->flags & PF_KTHREAD ? sampling_should_stop() : signal_pending(current);
}

/* Periods that are past already are skipped. */
static void wait_for_timer(struct sleeper *sleeper)
{
	sleeper->task = current;
	sleeper->fired = false;
	if (!hrtimer_get_expires(&sleeper->timer))
		hrtimer_set_expires(&sleeper->timer, ktime_get());
	hrtimer_forward_now(&sleeper->timer, sampling_setting_ns(&timerlat_period));
	hrtimer_start_expires(&sleeper->timer, HRTIMER_MODE_ABS_PINNED_HARD);

	for (;;) {
		set_current_state(TASK_INTERRUPTIBLE);
		if (READ_ONCE(sleeper->fired) || READ_ONCE(sleeper->dismissed) || is_interrupted())
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	if (!READ_ONCE(sleeper->fired))
		hrtimer_cancel(&sleeper->timer);
}

/* The caller cannot leave its CPU. */
static void sleep_one_period(struct sleeper *sleeper)
{
	u64 late;

	scoped_guard(preempt) {
		if (READ_ONCE(sleeper->dismissed))
			return;
		this_cpu_write(sampling_cpu.sampler_asleep, true);
		osnoise_watch_cpu(smp_processor_id(), current);
	}
	wait_for_timer(sleeper);
	if (!sleeper->fired)
		return;
	late = report(sleeper, TIMERLAT_THREAD);
	report_stack(sleeper, late);
	if (reaches(late, &osnoise_stop_total))
		osnoise_stop_tracing(&timerlat, NULL);
}

static void work(void)
{
	struct sleeper *sleeper = kzalloc(sizeof(*sleeper), GFP_KERNEL);

	if (!sleeper) {
		osnoise_stop_tracing(&timerlat, "no memory for the timerlat thread");
		return;
	}
	sleeper_init(sleeper);
	while (sampling_should_run())
		sleep_one_period(sleeper);
	osnoise_unwatch_cpu(smp_processor_id());
	kfree(sleeper);
}

/* Programs' threads */

struct timerlat_user {
	struct mutex lock;	/* the open file may be shared */
	struct task_struct *opener;
	unsigned int cpu;
	bool strayed;
	struct sleeper sleeper;
};

static DEFINE_PER_CPU(struct timerlat_user *, seated);

static int may_sit(unsigned int cpu, struct refusal *why)
{
	const struct timerlat_user *other = per_cpu(seated, cpu);

	if (!osnoise_is_selected(&timerlat))
		return refuse(why, -EINVAL, "no instance has 'timerlat' as its current_tracer");
	if (osnoise_option(OSNOISE_WORKLOAD))
		return refuse(why, -EINVAL, "write 'NO_OSNOISE_WORKLOAD' to osnoise/options first");
	if (!cpumask_equal(&current->cpus_mask, cpumask_of(cpu)))
		return refuse(why, -EPERM, "'%s' must be bound to CPU %u alone", current->comm, cpu);
	if (other)
		return refuse(why, -EBUSY, "'cpu%u' has a thread already, pid %d", cpu,
			      other->opener->pid);
	return 0;
}

struct timerlat_user *timerlat_user_new(unsigned int cpu, struct refusal *why)
{
	int err = may_sit(cpu, why);
	struct timerlat_user *user;

	if (err)
		return ERR_PTR(err);
	user = kzalloc(sizeof(*user), GFP_KERNEL);
	if (!user)
		return ERR_PTR(refuse(why, -ENOMEM, "no memory for a thread on 'cpu%u'", cpu));
	mutex_init(&user->lock);
	user->opener = get_task_struct(current);
	user->cpu = cpu;
	sleeper_init(&user->sleeper);
	per_cpu(seated, cpu) = user;
	return user;
}

static int wait_in_seat(struct timerlat_user *user, struct refusal *why)
{
	struct sleeper *sleeper = &user->sleeper;

	guard(migrate)();
	if (READ_ONCE(sleeper->dismissed))
		return refuse(why, -EINVAL, "'timerlat' has stopped since the file was opened");
	if (!user->strayed && smp_processor_id() != user->cpu) {
		user->strayed = true;
		osnoise_stop_tracing(&timerlat, "timerlat user-thread migrated");
	}
	if (user->strayed)
		return refuse(why, -EINVAL, "'%s' has left CPU %u", current->comm, user->cpu);

	if (sleeper->fired && reaches(report(sleeper, TIMERLAT_USER_RETURN), &osnoise_stop_total))
		osnoise_stop_tracing(&timerlat, NULL);
	sleep_one_period(sleeper);
	return 0;
}

int timerlat_user_wait(struct timerlat_user *user, struct refusal *why)
{
	int err;

	if (mutex_lock_interruptible(&user->lock))
		return -ERESTARTSYS;
	err = wait_in_seat(user, why);
	mutex_unlock(&user->lock);
	return err;
}

static void unseat(struct timerlat_user *user)
{
	osnoise_unwatch_cpu(user->cpu);
	per_cpu(seated, user->cpu) = NULL;
}

void timerlat_user_free(struct timerlat_user *user)
{
	if (!user->sleeper.dismissed)
		unseat(user);
	put_task_struct(user->opener);
	kfree(user);
}

/* They are the workload, and end with it as the kernel's threads do. */
static void dismiss_users(void)
{
	bool any = false;
	int cpu;

	for_each_possible_cpu(cpu) {
		struct timerlat_user *user = per_cpu(seated, cpu);

		if (!user)
			continue;
		WRITE_ONCE(user->sleeper.dismissed, true);
		send_sig(SIGKILL, user->opener, 1);
		any = true;
	}
	if (!any)
		return;
	/* Both places that test the flag before they touch the account are atomic. */
	synchronize_rcu_soon();
	for_each_possible_cpu(cpu)
		if (per_cpu(seated, cpu))
			unseat(per_cpu(seated, cpu));
}

static struct workload timerlat = {
	.tracer = WORKLOAD_TRACER("timerlat", &timerlat_style),
	.crew = { .name = "timerlat/%u", .work = work, .priority = THREAD_PRIORITY },
	.ended = dismiss_users,
};

static void timerlat_reset(struct trace_array *tr, struct reset *reset)
{
	if (tr != &trace_top_level)
		return;
	sampling_setting_reset(&timerlat_period, reset, osnoise_session_user());
	sampling_setting_reset(&timerlat_print_stack, reset, osnoise_session_user());
}

static struct instance_part timerlat_part = { .reset = timerlat_reset };

static int __init timerlat_init(void)
{
	return trace_part_register(&timerlat_part) ?: trace_register_tracer(&timerlat.tracer);
}
core_initcall(timerlat_init);
