/* SPDX-License-Identifier: GPL-2.0 */
/* The declarations that the host's rv/ and bpf_trace.c expect in a header of this name. */
#ifndef _TRACE_TRACE_H
#define _TRACE_TRACE_H

#include <linux/mutex.h>
#include <linux/trace_events.h>

#define TRACE_MODE_READ		0440
#define TRACE_MODE_WRITE	0640

extern struct mutex trace_mutex;
#define event_mutex trace_mutex

#ifdef CONFIG_RV
int rv_init_interface(void);
#else
static inline int rv_init_interface(void) { return 0; }
#endif

#endif /* _TRACE_TRACE_H */
