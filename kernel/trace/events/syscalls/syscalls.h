/* SPDX-License-Identifier: GPL-2.0 */
/* What other code needs of the system call events. */
#ifndef _TRACE_EVENTS_SYSCALLS_SYSCALLS_H
#define _TRACE_EVENTS_SYSCALLS_SYSCALLS_H

#include <linux/types.h>

/* Laid out by the linker script, in memory that is freed after boot. */
extern struct syscall_metadata *__start_syscalls_metadata[], *__stop_syscalls_metadata[];

#ifdef CONFIG_FTRACE_SYSCALLS
void event_syscalls_init(void);		/* before event_core_init() */
const char *event_syscall_name(u64 nr);	/* such as "sys_read", or NULL; needs no lock */
#else
static inline void event_syscalls_init(void) { }
static inline const char *event_syscall_name(u64 nr) { return NULL; }
#endif

#endif /* _TRACE_EVENTS_SYSCALLS_SYSCALLS_H */
