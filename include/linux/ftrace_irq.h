/* SPDX-License-Identifier: GPL-2.0 */
/* How the noise tracers hear of interruptions that have no generic tracepoint. */
#ifndef _LINUX_FTRACE_IRQ_H
#define _LINUX_FTRACE_IRQ_H

#include <linux/compiler.h>
#include <linux/types.h>

extern bool trace_nmis_timed;
void trace_nmi_began(void);
void trace_nmi_ended(void);

/* A plain flag: patching a branch takes a breakpoint, and those come through here too. */
static __always_inline void ftrace_nmi_enter(void)
{
	if (IS_ENABLED(CONFIG_TRACE_NOISE) && unlikely(trace_nmis_timed))
		trace_nmi_began();
}

static __always_inline void ftrace_nmi_exit(void)
{
	if (IS_ENABLED(CONFIG_TRACE_NOISE) && unlikely(trace_nmis_timed))
		trace_nmi_ended();
}

/*
 * An architecture with interrupts that bypass irq_handler_entry defines the
 * first pair, and between the two calls reports each with the second.
 */
int osnoise_arch_register(void);
void osnoise_arch_unregister(void);

void osnoise_trace_irq_entry(int id);
void osnoise_trace_irq_exit(int id, const char *desc);

#endif /* _LINUX_FTRACE_IRQ_H */
