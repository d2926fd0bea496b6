// SPDX-License-Identifier: GPL-2.0
/* The sampling threads: either one for each CPU, following CPU hotplug, or one for all CPUs. */
#include <linux/cpu.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/slab.h>
#include <uapi/linux/sched/types.h>

#include "tracers/sampling/sampling.h"

static enum cpuhp_state hotplug_state;

/*
 * A thread stays on this queue while it works, so that cancelling wakes it from any
 * interruptible sleep.
 */
static DECLARE_WAIT_QUEUE_HEAD(cancel_waitq);

static DECLARE_WAIT_QUEUE_HEAD(start_waitq);

bool sampling_should_stop(void)
{
	const struct sampling_threads *threads = kthread_data(current);

	return READ_ONCE(threads->cancelled) || kthread_should_stop();
}

void sampling_threads_cancel(struct sampling_threads *threads)
{
	WRITE_ONCE(threads->cancelled, true);
	__wake_up(&cancel_waitq, TASK_INTERRUPTIBLE, 0, threads);
}

static int wake_if_cancelled(struct wait_queue_entry *wait, unsigned int mode, int flags, void *key)
{
	return kthread_data(wait->private) == key && default_wake_function(wait, mode, flags, key);
}

static int thread_fn(void *data)
{
	DEFINE_WAIT_FUNC(wait, wake_if_cancelled);
	const struct sampling_threads *threads = data;

	add_wait_queue(&cancel_waitq, &wait);
	threads->work();
	remove_wait_queue(&cancel_waitq, &wait);
	return 0;
}

void sampling_sleep(u64 ns)
{
	ktime_t until = ktime_add_safe(ktime_get(), ns);

	do {
		set_current_state(TASK_INTERRUPTIBLE);
	} while (ns && !sampling_should_stop() && schedule_hrtimeout(&until, HRTIMER_MODE_ABS));
	__set_current_state(TASK_RUNNING);
}

bool sampling_should_run(void)
{
	if (sampling_should_stop())
		return false;
	if (cpumask_test_cpu(smp_processor_id(), &current->cpus_mask))
		return true;
	pr_notice("tracing: %s was moved off its CPU, and has stopped\n", current->comm);
	return false;
}

/* Binding a thread sets PF_NO_SETAFFINITY, which stops users from moving it. */
static void allow_setaffinity(struct task_struct *task)
{
	raw_spin_lock_irq(&task->pi_lock);
	task->flags &= ~PF_NO_SETAFFINITY;
	raw_spin_unlock_irq(&task->pi_lock);
}

/*
 * A bound thread cannot be moved into a cgroup, which rtla offers to do. So this thread stays
 * on its CPU by disabling migration, and exits if its affinity is changed to exclude that CPU.
 */
static int per_cpu_thread_fn(void *data)
{
	const struct sampling_threads *threads = data;

	guard(migrate)();
	/* Its CPU may have begun to go offline before the thread first ran. */
	if (READ_ONCE(threads->tasks[smp_processor_id()]) != current)
		return 0;
	allow_setaffinity(current);
	wake_up(&start_waitq);
	return thread_fn(data);
}

static int create_thread(struct sampling_threads *threads, unsigned int cpu)
{
	struct sched_param param = { .sched_priority = threads->priority };
	struct task_struct *task;

	if (!cpumask_test_cpu(cpu, &threads->cpus))
		return 0;
	task = kthread_create_on_cpu(per_cpu_thread_fn, threads, cpu, threads->name);
	if (IS_ERR(task))
		return PTR_ERR(task);
	if (threads->priority)
		sched_setscheduler_nocheck(task, SCHED_FIFO, &param);
	WRITE_ONCE(threads->tasks[cpu], get_task_struct(task));
	return 0;
}

static void wake_thread(struct sampling_threads *threads, unsigned int cpu)
{
	if (threads->tasks[cpu])
		wake_up_process(threads->tasks[cpu]);
}

static void stop_thread(struct sampling_threads *threads, unsigned int cpu)
{
	if (threads->tasks[cpu])
		kthread_stop_put(threads->tasks[cpu]);
	WRITE_ONCE(threads->tasks[cpu], NULL);
}

/* A failure here must not keep the CPU from coming online. */
static int sampling_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	struct sampling_threads *threads = container_of(node, struct sampling_threads, hotplug);

	if (create_thread(threads, cpu))
		pr_warn("tracing: no thread could be made to measure CPU %u\n", cpu);
	wake_thread(threads, cpu);
	return 0;
}

static int sampling_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	stop_thread(container_of(node, struct sampling_threads, hotplug), cpu);
	return 0;
}

static bool all_started(const struct sampling_threads *threads)
{
	int cpu;

	for_each_online_cpu(cpu)
		if (threads->tasks[cpu] && READ_ONCE(threads->tasks[cpu]->flags) & PF_NO_SETAFFINITY)
			return false;
	return true;
}

/*
 * The threads are woken last, since one that spins would delay the creation of the next.
 *
 * rtla moves them into a cgroup at once, which fails for a thread that has not run yet. The wait
 * for that is bounded, because a real-time task may never yield the thread's CPU.
 */
static int create_per_cpu(struct sampling_threads *threads)
{
	int cpu, err;

	guard(cpus_read_lock)();
	err = cpuhp_state_add_instance_nocalls_cpuslocked(hotplug_state, &threads->hotplug);
	for_each_online_cpu(cpu)
		err = err ?: create_thread(threads, cpu);
	if (err)
		return err;
	for_each_online_cpu(cpu)
		wake_thread(threads, cpu);
	wait_event_timeout(start_waitq, all_started(threads), HZ / 4);
	return 0;
}

static int create_single(struct sampling_threads *threads)
{
	struct task_struct *task = kthread_create(thread_fn, threads, "%s", threads->name);

	if (IS_ERR(task))
		return PTR_ERR(task);
	/*
	 * Binding clears the user_cpus_ptr inherited from kthreadd, which would look like an
	 * affinity that a user has set for this thread.
	 */
	kthread_bind_mask(task, cpumask_empty(&threads->cpus) ? cpu_possible_mask : &threads->cpus);
	allow_setaffinity(task);
	threads->tasks[0] = get_task_struct(task);
	wake_thread(threads, 0);
	return 0;
}

int sampling_threads_create(struct sampling_threads *threads)
{
	lockdep_assert_not_held(&trace_mutex);
	threads->tasks = kcalloc(nr_cpu_ids, sizeof(*threads->tasks), GFP_KERNEL);
	if (!threads->tasks)
		return -ENOMEM;
	return threads->single ? create_single(threads) : create_per_cpu(threads);
}

/* All the threads are cancelled or were never woken, so a slow one delays no other's exit. */
void sampling_threads_stop(struct sampling_threads *threads)
{
	lockdep_assert_not_held(&trace_mutex);
	if (!threads->tasks)
		return;
	if (!threads->single)
		cpuhp_state_remove_instance_nocalls(hotplug_state, &threads->hotplug);
	for (unsigned int cpu = 0; cpu < nr_cpu_ids; cpu++)
		stop_thread(threads, cpu);
	kfree(threads->tasks);
	threads->tasks = NULL;
}

static int __init sampling_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "trace/noise:online",
					    sampling_cpu_online, sampling_cpu_offline);

	if (WARN_ON(state < 0))
		return state;
	hotplug_state = state;
	return 0;
}
core_initcall(sampling_init);
