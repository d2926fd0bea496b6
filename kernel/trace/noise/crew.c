// SPDX-License-Identifier: GPL-2.0
/* The measuring threads, one to a CPU, which come and go with their CPUs. */
#include <linux/cpu.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/slab.h>
#include <uapi/linux/sched/types.h>

#include "noise/internal.h"

static enum cpuhp_state hotplug_state;

void noise_rest(u64 ns)
{
	ktime_t until = ktime_add_safe(ktime_get(), ns);

	do {
		set_current_state(TASK_INTERRUPTIBLE);
	} while (ns && !kthread_should_stop() && schedule_hrtimeout(&until, HRTIMER_MODE_ABS));
	__set_current_state(TASK_RUNNING);
}

bool crew_carries_on(void)
{
	if (kthread_should_stop())
		return false;
	if (cpumask_test_cpu(smp_processor_id(), &current->cpus_mask))
		return true;
	pr_notice("tracing: %s was moved off its CPU, and has stopped\n", current->comm);
	return false;
}

/*
 * A bound thread cannot be put into a cgroup, which rtla offers to do. So this
 * one holds on to its CPU by itself, and leaves if it is told to move.
 */
static int run(void *data)
{
	const struct crew *crew = data;

	guard(migrate)();
	/* Its CPU may have begun to go down before it first ran. */
	if (READ_ONCE(crew->threads[smp_processor_id()]) != current)
		return 0;
	let_users_move(current);
	crew->work();
	return 0;
}

static int hire(struct crew *crew, unsigned int cpu)
{
	struct sched_param param = { .sched_priority = crew->priority };
	struct task_struct *thread;

	if (!cpumask_test_cpu(cpu, crew->cpus))
		return 0;
	thread = kthread_create_on_cpu(run, crew, cpu, crew->name);
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	if (crew->priority)
		sched_setscheduler_nocheck(thread, SCHED_FIFO, &param);
	WRITE_ONCE(crew->threads[cpu], get_task_struct(thread));
	if (crew->started)
		wake_up_process(thread);
	return 0;
}

static void dismiss(struct crew *crew, unsigned int cpu)
{
	if (crew->threads[cpu])
		kthread_stop_put(crew->threads[cpu]);
	WRITE_ONCE(crew->threads[cpu], NULL);
}

/* A tracer is no reason to keep a CPU from coming up. */
static int cpu_came(unsigned int cpu, struct hlist_node *node)
{
	if (hire(container_of(node, struct crew, hotplug), cpu))
		pr_warn("tracing: no thread could be made to measure CPU %u\n", cpu);
	return 0;
}

static int cpu_goes(unsigned int cpu, struct hlist_node *node)
{
	dismiss(container_of(node, struct crew, hotplug), cpu);
	return 0;
}

int crew_hire(struct crew *crew, const struct cpumask *cpus, struct refusal *why)
{
	int cpu, err;

	crew->threads = kcalloc(nr_cpu_ids, sizeof(*crew->threads), GFP_KERNEL);
	if (!crew->threads)
		return -ENOMEM;
	crew->cpus = cpus;
	crew->started = false;

	cpus_read_lock();
	err = cpuhp_state_add_instance_nocalls_cpuslocked(hotplug_state, &crew->hotplug);
	for_each_online_cpu(cpu)
		err = err ?: hire(crew, cpu);
	cpus_read_unlock();
	if (!err)
		return 0;
	crew_dismiss(crew);
	return refuse(why, err, "cannot make the measuring threads: '%pe'", ERR_PTR(err));
}

void crew_start(struct crew *crew)
{
	int cpu;

	cpus_read_lock();
	for_each_online_cpu(cpu)
		if (!crew->started && crew->threads[cpu])
			wake_up_process(crew->threads[cpu]);
	crew->started = true;
	cpus_read_unlock();
}

/* The threads go before the callbacks: one that is left would keep its CPU from going down. */
void crew_dismiss(struct crew *crew)
{
	int cpu;

	if (!crew->threads)
		return;
	cpus_read_lock();
	crew->cpus = cpu_none_mask;
	for_each_online_cpu(cpu)
		dismiss(crew, cpu);
	cpus_read_unlock();
	cpuhp_state_remove_instance_nocalls(hotplug_state, &crew->hotplug);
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
