// SPDX-License-Identifier: GPL-2.0
/* The events of interrupts and preemption going off and on. Lockdep hears of the former here. */
#include <linux/ftrace.h>
#include <linux/kprobes.h>

#define CREATE_TRACE_POINTS
#include <trace/events/preemptirq.h>

#ifdef CONFIG_TRACE_IRQFLAGS
/* Callers report every masking, also of interrupts that were masked already. */
static DEFINE_PER_CPU(bool, masked);

/* CALLER_ADDR1 may take an unwinder, so it is not asked for while nobody listens. */
static __always_inline void note(bool now_masked)
{
	if (this_cpu_read(masked) == now_masked)
		return;
	if (now_masked) {
		this_cpu_write(masked, true);
		if (trace_irq_disable_enabled())
			trace_irq_disable(CALLER_ADDR0, CALLER_ADDR1);
	} else {
		if (trace_irq_enable_enabled())
			trace_irq_enable(CALLER_ADDR0, CALLER_ADDR1);
		this_cpu_write(masked, false);
	}
}

/* The entry code calls these two, and tells lockdep itself. */

void trace_hardirqs_off_finish(void)
{
	note(true);
}
EXPORT_SYMBOL(trace_hardirqs_off_finish);
NOKPROBE_SYMBOL(trace_hardirqs_off_finish);

void trace_hardirqs_on_prepare(void)
{
	note(false);
}
EXPORT_SYMBOL(trace_hardirqs_on_prepare);
NOKPROBE_SYMBOL(trace_hardirqs_on_prepare);

/* Lockdep must believe interrupts off for as long as an event's probe can take locks. */

void trace_hardirqs_off(void)
{
	lockdep_hardirqs_off(CALLER_ADDR0);
	note(true);
}
EXPORT_SYMBOL(trace_hardirqs_off);
NOKPROBE_SYMBOL(trace_hardirqs_off);

void trace_hardirqs_on(void)
{
	note(false);
	lockdep_hardirqs_on_prepare();
	lockdep_hardirqs_on(CALLER_ADDR0);
}
EXPORT_SYMBOL(trace_hardirqs_on);
NOKPROBE_SYMBOL(trace_hardirqs_on);
#endif

#ifdef CONFIG_TRACE_PREEMPT_TOGGLE
void trace_preempt_off(unsigned long ip, unsigned long parent_ip)
{
	trace_preempt_disable(ip, parent_ip);
}

void trace_preempt_on(unsigned long ip, unsigned long parent_ip)
{
	trace_preempt_enable(ip, parent_ip);
}
#endif
