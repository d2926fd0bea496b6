// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps interrupts or preemption off for a known time, for the latency tracers
 * to find: once on loading, and at each write to /sys/kernel/preemptirq_delay_test/trigger.
 */
#include <linux/completion.h>
#include <linux/kobject.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/trace_clock.h>

enum { IRQ, PREEMPT, ALTERNATE };
static const char *const modes[] = { "irq", "preempt", "alternate" };

static char test_mode[12] = "irq";
module_param_string(test_mode, test_mode, sizeof(test_mode), 0444);
MODULE_PARM_DESC(test_mode, "what to keep off: irq, preempt, or alternate between them");

static unsigned long delay = 100;
module_param(delay, ulong, 0444);
MODULE_PARM_DESC(delay, "for how many microseconds");

static unsigned int burst_size = 1;
module_param(burst_size, uint, 0444);
MODULE_PARM_DESC(burst_size, "how many times in a row");

static int cpu_affinity = -1;
module_param(cpu_affinity, int, 0444);
MODULE_PARM_DESC(cpu_affinity, "on which CPU; -1 for any");

static struct kobject *sysfs_dir;
static int mode;

static noinline void spin(void)
{
	u64 until = trace_clock_local() + delay * NSEC_PER_USEC;

	while (trace_clock_local() < until)
		cpu_relax();
}

/* Scripts look for this name in the report. */
static int preemptirq_delay_run(void *done)
{
	for (unsigned int i = 0; i < burst_size; i++) {
		if ((mode == ALTERNATE ? i % 2 : mode) == IRQ) {
			local_irq_disable();
			spin();
			local_irq_enable();
		} else {
			preempt_disable();
			spin();
			preempt_enable();
		}
	}
	kthread_complete_and_exit(done, 0);
}

static int run_burst(void)
{
	DECLARE_COMPLETION_ONSTACK(done);
	struct task_struct *task = kthread_create(preemptirq_delay_run, &done, "%s_test", modes[mode]);

	if (IS_ERR(task))
		return PTR_ERR(task);
	if (cpu_affinity >= 0)
		kthread_bind(task, cpu_affinity);
	wake_up_process(task);
	wait_for_completion(&done);
	return 0;
}

static ssize_t trigger_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
			     size_t count)
{
	return run_burst() ?: (ssize_t)count;
}

static struct kobj_attribute trigger = __ATTR_WO(trigger);

static int __init delay_test_init(void)
{
	int err;

	mode = match_string(modes, ARRAY_SIZE(modes), test_mode);
	if (mode < 0 ||
	    (cpu_affinity >= 0 && (cpu_affinity >= nr_cpu_ids || !cpu_online(cpu_affinity))))
		return -EINVAL;
	sysfs_dir = kobject_create_and_add(KBUILD_MODNAME, kernel_kobj);
	if (!sysfs_dir)
		return -ENOMEM;
	err = sysfs_create_file(sysfs_dir, &trigger.attr) ?: run_burst();
	if (err)
		kobject_put(sysfs_dir);
	return err;
}
module_init(delay_test_init);

static void __exit delay_test_exit(void)
{
	kobject_put(sysfs_dir);
}
module_exit(delay_test_exit);

MODULE_DESCRIPTION("Critical sections of known length with interrupts or preemption off");
MODULE_LICENSE("GPL");
