/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_TRACE_HIBERNATE_H
#define _LINUX_TRACE_HIBERNATE_H

#include <linux/types.h>

/* Around the copying of the image, on the last CPU and with interrupts off. */
#ifdef CONFIG_TRACING
void tracing_freeze(void);
void tracing_thaw(bool restored);
#else
static inline void tracing_freeze(void) { }
static inline void tracing_thaw(bool restored) { }
#endif

#endif /* _LINUX_TRACE_HIBERNATE_H */
