// SPDX-License-Identifier: GPL-2.0
/*
 * The timerlat tracer: a thread sleeps on a periodic timer. Each period records how long after
 * the expiry the interrupt ran, and then the thread. For a user-space thread, it also records
 * when the thread read timerlat_fd again.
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

struct sampling_setting timerlat_align = { .name = "timerlat_align_us" };
struct sampling_setting timerlat_print_stack = { .name = "print_stack" };

static struct workload timerlat;

/* With TIMERLAT_ALIGN: the time from which the latest thread counts its periods, or 0. */
static atomic64_t latest_origin;

/* The timer runs only while @task waits for it, and on that task's CPU. */
struct sleeper {
	struct hrtimer timer;
	struct task_struct *task;
	unsigned int seqnum;
	bool fired;
	bool stopped;		/* its tracer has stopped */
	unsigned int nr_frames;	/* of the stack that the timer interrupted */
	unsigned long frames[MAX_STACK_FRAMES];
};

static bool reaches(u64 ns, const struct sampling_setting *setting)
{
	u64 limit = sampling_setting_ns(setting);

	return limit && ns >= limit;
}

/* Record the time since the timer expired, and return it. */
static u64 write_sample(struct sleeper *sleeper, enum timerlat_context context)
{
	struct timerlat_record record = {
		.timer_latency = ktime_sub(ktime_get(), hrtimer_get_expires(&sleeper->timer)),
		.seqnum = sleeper->seqnum,
		.context = context,
	};

	timerlat_report_sample(&record);
	osnoise_write(&timerlat, RECORD_TIMERLAT, &record, sizeof(record), record.timer_latency);
	return record.timer_latency;
}

static void record_irq_stack(struct sleeper *sleeper, u64 latency)
{
	if (sleeper->nr_frames && reaches(latency, &timerlat_print_stack))
		osnoise_write_stack(&timerlat, sleeper->frames, sleeper->nr_frames);
}

/*
 * What ran before the timer interrupt did not delay the thread, so it counts as noise only
 * from now on.
 */
static void begin_wait_for_cpu(void)
{
	struct sampling_cpu *pcpu = this_cpu_ptr(&sampling_cpu);

	if (current != pcpu->sampler)
		sampling_noise_restart(NOISE_THREAD);
	if (pcpu->interruptions[NOISE_SOFTIRQ].start)
		sampling_noise_restart(NOISE_SOFTIRQ);
	WRITE_ONCE(pcpu->sampler_asleep, false);
}

static enum hrtimer_restart timerlat_irq(struct hrtimer *timer)
{
	struct sleeper *sleeper = container_of(timer, struct sleeper, timer);

	if (!READ_ONCE(sleeper->stopped)) {
		u64 latency;

		sleeper->seqnum++;
		latency = write_sample(sleeper, TIMERLAT_IRQ);
		begin_wait_for_cpu();
		sleeper->nr_frames = sampling_setting_ns(&timerlat_print_stack) ?
				     stack_trace_save(sleeper->frames, MAX_STACK_FRAMES, 0) : 0;
		if (reaches(latency, &osnoise_stop_single)) {
			record_irq_stack(sleeper, latency);
			osnoise_stop_tracing(&timerlat, NULL);
		}
		WRITE_ONCE(sleeper->fired, true);
	}
	wake_up_process(sleeper->task);
	return HRTIMER_NORESTART;
}

static void sleeper_init(struct sleeper *sleeper)
{
	hrtimer_setup(&sleeper->timer, timerlat_irq, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
}

static bool is_interrupted(void)
{
	return current->flags & PF_KTHREAD ? sampling_should_stop() : signal_pending(current);
}

/* Returns the time from which a new thread counts its periods. */
static ktime_t choose_origin(void)
{
	ktime_t now = ktime_get();

	if (!osnoise_option(TIMERLAT_ALIGN) || !atomic64_cmpxchg_relaxed(&latest_origin, 0, now))
		return now;
	return atomic64_add_return_relaxed(sampling_setting_ns(&timerlat_align), &latest_origin);
}

/* Periods that are past already are skipped. */
static void wait_for_timer(struct sleeper *sleeper)
{
	sleeper->task = current;
	sleeper->fired = false;
	if (!hrtimer_get_expires(&sleeper->timer))
		hrtimer_set_expires(&sleeper->timer, choose_origin());
	hrtimer_forward_now(&sleeper->timer, sampling_setting_ns(&timerlat_period));
	hrtimer_start_expires(&sleeper->timer, HRTIMER_MODE_ABS_PINNED_HARD);

	for (;;) {
		set_current_state(TASK_INTERRUPTIBLE);
		if (READ_ONCE(sleeper->fired) || READ_ONCE(sleeper->stopped) || is_interrupted())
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
	u64 latency;

	scoped_guard(preempt) {
		if (READ_ONCE(sleeper->stopped))
			return;
		this_cpu_write(sampling_cpu.sampler_asleep, true);
		osnoise_watch_cpu(smp_processor_id(), current);
	}
	wait_for_timer(sleeper);
	if (!sleeper->fired)
		return;
	latency = write_sample(sleeper, TIMERLAT_THREAD);
	record_irq_stack(sleeper, latency);
	if (reaches(latency, &osnoise_stop_total))
		osnoise_stop_tracing(&timerlat, NULL);
}

static void timerlat_work(void)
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

/* User-space threads, which wait by reading timerlat_fd */

struct timerlat_user {
	struct mutex lock;	/* the open file may be shared */
	struct task_struct *opener;
	unsigned int cpu;
	bool migrated;
	struct sleeper sleeper;
};

static DEFINE_PER_CPU(struct timerlat_user *, cpu_user);

static int check_new_user(unsigned int cpu, struct refusal *why)
{
	const struct timerlat_user *other = per_cpu(cpu_user, cpu);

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
	int err = check_new_user(cpu, why);
	struct timerlat_user *user;

	lockdep_assert_held(&trace_mutex);
	if (err)
		return ERR_PTR(err);
	user = kzalloc(sizeof(*user), GFP_KERNEL);
	if (!user)
		return ERR_PTR(refuse(why, -ENOMEM, "no memory for a thread on 'cpu%u'", cpu));
	mutex_init(&user->lock);
	user->opener = get_task_struct(current);
	user->cpu = cpu;
	sleeper_init(&user->sleeper);
	per_cpu(cpu_user, cpu) = user;
	return user;
}

static int wait_one_period(struct timerlat_user *user, struct refusal *why)
{
	struct sleeper *sleeper = &user->sleeper;

	guard(migrate)();
	if (READ_ONCE(sleeper->stopped))
		return refuse(why, -EINVAL, "'timerlat' has stopped since the file was opened");
	if (!user->migrated && smp_processor_id() != user->cpu) {
		user->migrated = true;
		osnoise_stop_tracing(&timerlat, "timerlat user-thread migrated");
	}
	if (user->migrated)
		return refuse(why, -EINVAL, "'%s' has left CPU %u", current->comm, user->cpu);

	if (sleeper->fired && reaches(write_sample(sleeper, TIMERLAT_USER_RETURN), &osnoise_stop_total))
		osnoise_stop_tracing(&timerlat, NULL);
	sleep_one_period(sleeper);
	return 0;
}

int timerlat_user_wait(struct timerlat_user *user, struct refusal *why)
{
	int err;

	lockdep_assert_not_held(&trace_mutex);
	if (mutex_lock_interruptible(&user->lock))
		return -ERESTARTSYS;
	err = wait_one_period(user, why);
	mutex_unlock(&user->lock);
	return err;
}

static void detach_user(struct timerlat_user *user)
{
	osnoise_unwatch_cpu(user->cpu);
	per_cpu(cpu_user, user->cpu) = NULL;
}

void timerlat_user_free(struct timerlat_user *user)
{
	lockdep_assert_held(&trace_mutex);
	if (!user->sleeper.stopped)
		detach_user(user);
	put_task_struct(user->opener);
	kfree(user);
}

/* These threads are the workload, so they are killed when it ends, as kthreads are stopped. */
static void kill_users(void)
{
	bool any = false;
	int cpu;

	for_each_possible_cpu(cpu) {
		struct timerlat_user *user = per_cpu(cpu_user, cpu);

		if (!user)
			continue;
		WRITE_ONCE(user->sleeper.stopped, true);
		send_sig(SIGKILL, user->opener, 1);
		any = true;
	}
	if (!any)
		return;
	/*
	 * Both places that test ->stopped before they change sampling_cpu run with preemption
	 * off, so a grace period waits for them.
	 */
	synchronize_rcu_soon();
	for_each_possible_cpu(cpu)
		if (per_cpu(cpu_user, cpu))
			detach_user(per_cpu(cpu_user, cpu));
}

static void timerlat_ended(void)
{
	kill_users();
	atomic64_set(&latest_origin, 0);
}

static struct workload timerlat = {
	.tracer = WORKLOAD_TRACER("timerlat", &timerlat_style),
	.threads = { .name = "timerlat/%u", .work = timerlat_work, .priority = THREAD_PRIORITY },
	.ended = timerlat_ended,
};

static void timerlat_reset(struct trace_array *tr, struct reset *reset)
{
	if (tr != &trace_top_level)
		return;
	sampling_setting_reset(&timerlat_period, reset, osnoise_session_user());
	sampling_setting_reset(&timerlat_align, reset, osnoise_session_user());
	sampling_setting_reset(&timerlat_print_stack, reset, osnoise_session_user());
}

static struct instance_part timerlat_part = { .reset = timerlat_reset };

static int __init timerlat_init(void)
{
	return trace_part_register(&timerlat_part) ?: trace_register_tracer(&timerlat.tracer);
}
core_initcall(timerlat_init);
