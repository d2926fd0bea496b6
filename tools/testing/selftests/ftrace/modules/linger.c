// SPDX-License-Identifier: GPL-2.0
/* Holds up a CPU just after it has reported itself dead, as a busy hypervisor may. */
#include <linux/ftrace.h>
#include <linux/module.h>
#include <linux/sched/clock.h>

#define PATIENCE_NS	(60 * NSEC_PER_SEC)

static unsigned long report;
module_param(report, ulong, 0);
MODULE_PARM_DESC(report, "The address of cpuhp_ap_report_dead()");

static bool held;
module_param(held, bool, 0644);
MODULE_PARM_DESC(held, "A CPU is being held up; clear this to let it go");

static void hold_up(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *fregs)
{
	u64 end = sched_clock() + PATIENCE_NS;

	if (READ_ONCE(held))
		return;
	WRITE_ONCE(held, true);
	pause_graph_tracing();
	((void (*)(void))report)();
	unpause_graph_tracing();
	while (READ_ONCE(held) && sched_clock() < end)
		cpu_relax();
}

static struct ftrace_ops ops = { .func = hold_up };

static int __init linger_init(void)
{
	int err = ftrace_set_filter_ip(&ops, report, 0, 1) ?: register_ftrace_function(&ops);

	if (err)
		ftrace_free_filter(&ops);
	return err;
}
module_init(linger_init);

static void __exit linger_exit(void)
{
	unregister_ftrace_function(&ops);
	ftrace_free_filter(&ops);
}
module_exit(linger_exit);

MODULE_DESCRIPTION("A dead CPU that runs on");
MODULE_LICENSE("GPL");
