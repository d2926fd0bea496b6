// SPDX-License-Identifier: GPL-2.0
/* The measuring threads: one to a CPU, which come and go with their CPUs, or one for all. */
#include <linux/cpu.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/slab.h>
#include <uapi/linux/sched/types.h>

#include "tracers/sampling/sampling.h"

static enum cpuhp_state hotplug_state;

/* Each thread is on it for as long as it works, whatever else it sleeps for. */
static DECLARE_WAIT_QUEUE_HEAD(bell);

bool sampling_should_stop(void)
{
	const struct sampling_threads *crew = kthread_data(current);

	return READ_ONCE(crew->cancelled) || kthread_should_stop();
}

void sampling_threads_cancel(struct sampling_threads *crew)
{
	WRITE_ONCE(crew->cancelled, true);
	__wake_up(&bell, TASK_INTERRUPTIBLE, 0, crew);
}

static int ring_for_crew(struct wait_queue_entry *wait, unsigned int mode, int flags, void *crew)
{
	return kthread_data(wait->private) == crew && default_wake_function(wait, mode, flags, crew);
}

static int work(void *data)
{
	DEFINE_WAIT_FUNC(wait, ring_for_crew);
	const struct sampling_threads *crew = data;

	add_wait_queue(&bell, &wait);
	crew->work();
	remove_wait_queue(&bell, &wait);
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

/* Binding a thread forbids that. */
static void let_users_move(struct task_struct *thread)
{
	raw_spin_lock_irq(&thread->pi_lock);
	thread->flags &= ~PF_NO_SETAFFINITY;
	raw_spin_unlock_irq(&thread->pi_lock);
}

/*
 * A bound thread cannot be put into a cgroup, which rtla offers to do. So this
 * one holds on to its CPU by itself, and leaves if it is told to move.
 */
static int run(void *data)
{
	const struct sampling_threads *crew = data;

	guard(migrate)();
	/* Its CPU may have begun to go down before it first ran. */
	if (READ_ONCE(crew->threads[smp_processor_id()]) != current)
		return 0;
	let_users_move(current);
	return work(data);
}

static int hire(struct sampling_threads *crew, unsigned int cpu)
{
	struct sched_param param = { .sched_priority = crew->priority };
	struct task_struct *thread;

	if (!cpumask_test_cpu(cpu, &crew->cpus))
		return 0;
	thread = kthread_create_on_cpu(run, crew, cpu, crew->name);
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	if (crew->priority)
		sched_setscheduler_nocheck(thread, SCHED_FIFO, &param);
	WRITE_ONCE(crew->threads[cpu], get_task_struct(thread));
	return 0;
}

static void wake(struct sampling_threads *crew, unsigned int cpu)
{
	if (crew->threads[cpu])
		wake_up_process(crew->threads[cpu]);
}

static void dismiss(struct sampling_threads *crew, unsigned int cpu)
{
	if (crew->threads[cpu])
		kthread_stop_put(crew->threads[cpu]);
	WRITE_ONCE(crew->threads[cpu], NULL);
}

/* A tracer is no reason to keep a CPU from coming up. */
static int cpu_came(unsigned int cpu, struct hlist_node *node)
{
	struct sampling_threads *crew = container_of(node, struct sampling_threads, hotplug);

	if (hire(crew, cpu))
		pr_warn("tracing: no thread could be made to measure CPU %u\n", cpu);
	wake(crew, cpu);
	return 0;
}

static int cpu_goes(unsigned int cpu, struct hlist_node *node)
{
	dismiss(container_of(node, struct sampling_threads, hotplug), cpu);
	return 0;
}

/* They are woken last, since one that spins would slow the making of the next. */
static int hire_per_cpu(struct sampling_threads *crew)
{
	int cpu, err;

	guard(cpus_read_lock)();
	err = cpuhp_state_add_instance_nocalls_cpuslocked(hotplug_state, &crew->hotplug);
	for_each_online_cpu(cpu)
		err = err ?: hire(crew, cpu);
	if (err)
		return err;
	for_each_online_cpu(cpu)
		wake(crew, cpu);
	return 0;
}

static int hire_one(struct sampling_threads *crew)
{
	struct task_struct *thread = kthread_create(work, crew, "%s", crew->name);

	if (IS_ERR(thread))
		return PTR_ERR(thread);
	/* Binding forgets what kthreadd's user asked for, which would pass for this thread's. */
	kthread_bind_mask(thread, cpumask_empty(&crew->cpus) ? cpu_possible_mask : &crew->cpus);
	let_users_move(thread);
	crew->threads[0] = get_task_struct(thread);
	wake(crew, 0);
	return 0;
}

int sampling_threads_create(struct sampling_threads *crew)
{
	crew->threads = kcalloc(nr_cpu_ids, sizeof(*crew->threads), GFP_KERNEL);
	if (!crew->threads)
		return -ENOMEM;
	return crew->single ? hire_one(crew) : hire_per_cpu(crew);
}

/* They have been called off or never woken, so one that is slow holds up no other. */
void sampling_threads_stop(struct sampling_threads *crew)
{
	if (!crew->threads)
		return;
	if (!crew->single)
		cpuhp_state_remove_instance_nocalls(hotplug_state, &crew->hotplug);
	for (unsigned int cpu = 0; cpu < nr_cpu_ids; cpu++)
		dismiss(crew, cpu);
	kfree(crew->threads);
	crew->threads = NULL;
}

static int __init crew_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "trace/noise:online", cpu_came,
					    cpu_goes);

	if (WARN_ON(state < 0))
		return state;
	hotplug_state = state;
	return 0;
}
core_initcall(crew_init);
