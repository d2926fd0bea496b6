/* SPDX-License-Identifier: GPL-2.0 */
/* Pausing tracing for suspend and hibernation. */
#ifndef _LINUX_TRACE_SLEEP_H
#define _LINUX_TRACE_SLEEP_H

#include <linux/types.h>

/* Nothing is recorded between these two. Call on the last running CPU, with interrupts off. */
#if defined(CONFIG_TRACING) && defined(CONFIG_PM_SLEEP)
void tracing_freeze(void);
void tracing_thaw(bool restored);
#else
static inline void tracing_freeze(void) { }
static inline void tracing_thaw(bool restored) { }
#endif

#endif /* _LINUX_TRACE_SLEEP_H */
