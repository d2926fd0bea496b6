// SPDX-License-Identifier: GPL-2.0
/*
 * The preemptirq events: interrupts and preemption being disabled and enabled. The functions
 * for interrupts also call lockdep.
 */
#include <linux/ftrace.h>
#include <linux/kprobes.h>

#define CREATE_TRACE_POINTS
#include <trace/events/preemptirq.h>

#ifdef CONFIG_TRACE_IRQFLAGS
/* Callers report every disabling of interrupts, even if they were disabled already. */
static DEFINE_PER_CPU(bool, masked);

/* CALLER_ADDR1 may need an unwinder, so evaluate it only while the event is enabled. */
static __always_inline void trace_irq_state(bool now_masked)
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

/**
 * trace_hardirqs_off_finish - trace that interrupts were disabled, without calling lockdep
 *
 * Context: Interrupts disabled. For the entry code, which calls lockdep itself.
 */
void trace_hardirqs_off_finish(void)
{
	trace_irq_state(true);
}
EXPORT_SYMBOL(trace_hardirqs_off_finish);
NOKPROBE_SYMBOL(trace_hardirqs_off_finish);

/**
 * trace_hardirqs_on_prepare - trace that interrupts will be enabled, without calling lockdep
 *
 * Context: Interrupts still disabled. For the entry code, which calls lockdep itself.
 */
void trace_hardirqs_on_prepare(void)
{
	trace_irq_state(false);
}
EXPORT_SYMBOL(trace_hardirqs_on_prepare);
NOKPROBE_SYMBOL(trace_hardirqs_on_prepare);

/**
 * trace_hardirqs_off - report to lockdep and tracing that interrupts were disabled
 *
 * Lockdep comes first: it must know that interrupts are off while a probe can take locks.
 *
 * Context: Interrupts disabled.
 */
void trace_hardirqs_off(void)
{
	lockdep_hardirqs_off(CALLER_ADDR0);
	trace_irq_state(true);
}
EXPORT_SYMBOL(trace_hardirqs_off);
NOKPROBE_SYMBOL(trace_hardirqs_off);

/**
 * trace_hardirqs_on - report to tracing and lockdep that interrupts will be enabled
 *
 * Lockdep comes last: it must know that interrupts are off while a probe can take locks.
 *
 * Context: Interrupts still disabled.
 */
void trace_hardirqs_on(void)
{
	trace_irq_state(false);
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
