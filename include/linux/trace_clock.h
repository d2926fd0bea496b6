/* SPDX-License-Identifier: GPL-2.0 */
/* Clocks that can be read from any context, NMI included. */
#ifndef _LINUX_TRACE_CLOCK_H
#define _LINUX_TRACE_CLOCK_H

#include <linux/compiler.h>
#include <linux/types.h>
#include <asm/trace_clock.h>

u64 trace_clock_local(void);	/* ns; the cheapest, and CPUs may disagree */
u64 trace_clock(void);		/* ns; CPUs agree to about a tick */
u64 trace_clock_global(void);	/* ns; never steps back, across all CPUs */
u64 trace_clock_jiffies(void);	/* clock_t since boot */
u64 trace_clock_counter(void);	/* one more at every reading */

#endif /* _LINUX_TRACE_CLOCK_H */
