/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_FTRACE_IRQ_H
#define _LINUX_FTRACE_IRQ_H

/* NMI entry and exit call these. No tracer of ours times NMIs. */
static __always_inline void ftrace_nmi_enter(void) { }
static __always_inline void ftrace_nmi_exit(void) { }

#endif /* _LINUX_FTRACE_IRQ_H */
