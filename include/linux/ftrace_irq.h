/* SPDX-License-Identifier: GPL-2.0 */
/* Reporting NMIs, and interrupts without a generic tracepoint, to hwlat and osnoise. */
#ifndef _LINUX_FTRACE_IRQ_H
#define _LINUX_FTRACE_IRQ_H

#include <linux/compiler.h>
#include <linux/types.h>

extern bool trace_nmis_timed;
void trace_time_nmi_enter(void);
void trace_time_nmi_exit(void);

/* Not a static key: patching one uses breakpoints, whose handler also calls this. */
static __always_inline void ftrace_nmi_enter(void)
{
	if (IS_ENABLED(CONFIG_TRACE_SAMPLING) && unlikely(trace_nmis_timed))
		trace_time_nmi_enter();
}

static __always_inline void ftrace_nmi_exit(void)
{
	if (IS_ENABLED(CONFIG_TRACE_SAMPLING) && unlikely(trace_nmis_timed))
		trace_time_nmi_exit();
}

/*
 * An architecture with interrupts that bypass the irq_handler_entry tracepoint defines
 * osnoise_arch_register() and osnoise_arch_unregister(). While registered, it reports
 * each such interrupt with osnoise_trace_irq_entry() and osnoise_trace_irq_exit().
 */
int osnoise_arch_register(void);
void osnoise_arch_unregister(void);

void osnoise_trace_irq_entry(int id);
void osnoise_trace_irq_exit(int id, const char *desc);

#endif /* _LINUX_FTRACE_IRQ_H */
