// SPDX-License-Identifier: GPL-2.0
/*
 * Ends a suspend to idle after a second. QEMU's RTC wakes a machine only from RAM, but the
 * guest has no idle state that would stop the timers.
 */
#include <linux/module.h>
#include <linux/suspend.h>
#include <linux/timer.h>
#include <trace/events/power.h>

static void ring(struct timer_list *timer)
{
	pm_system_wakeup();
}

static DEFINE_TIMER(bell, ring);

static void on_phase(void *unused, const char *phase, int value, bool begins)
{
	if (begins && !strcmp(phase, "machine_suspend"))
		mod_timer(&bell, jiffies + HZ);
}

static int __init alarm_clock_init(void)
{
	return register_trace_suspend_resume(on_phase, NULL);
}
module_init(alarm_clock_init);

static void __exit alarm_clock_exit(void)
{
	unregister_trace_suspend_resume(on_phase, NULL);
	tracepoint_synchronize_unregister();
	timer_shutdown_sync(&bell);
}
module_exit(alarm_clock_exit);

MODULE_DESCRIPTION("Wakes the guest from a suspend to idle");
MODULE_LICENSE("GPL");
