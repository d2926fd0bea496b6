/* SPDX-License-Identifier: GPL-2.0 */
/* System call events, as the host's SYSCALL_DEFINEn(), entry code and fork see them. */
#ifndef _TRACE_SYSCALL_H
#define _TRACE_SYSCALL_H

#include <linux/thread_info.h>
#include <linux/trace_events.h>
#include <linux/tracepoint.h>
#include <linux/unistd.h>
#include <asm/ptrace.h>

/* SYSCALL_DEFINEn() defines one for each system call. */
struct syscall_metadata {
	struct trace_event_call *enter_event, *exit_event;
	const char *name;
	const char **types, **args;	/* @nb_args of each */
	int nb_args;
	int syscall_nr;			/* found at boot; -1 if it is not wired up */
	union {
		struct list_head enter_fields;	/* the host's initialiser names it */
		struct {
			struct trace_event_fields *fields;
			/* Masks of the arguments that point to something that is recorded. */
			u8 copied;
			u8 strings;	/* those of @copied that are text */
			u8 paths;	/* those of @strings that name files */
			u8 length;	/* 1 + the argument that gives the size, or 0 */
		};
	};
};

#ifdef CONFIG_FTRACE_SYSCALLS
DECLARE_STATIC_KEY_FALSE(syscall_copies_traced);
void syscall_trace_touch(struct pt_regs *regs, long nr);

/* Call before the sys_enter tracepoint, which must not fault. This reads the call's user memory. */
static inline void syscall_trace_prepare(struct pt_regs *regs, long nr)
{
	if (static_branch_unlikely(&syscall_copies_traced))
		syscall_trace_touch(regs, nr);
}
#else
static inline void syscall_trace_prepare(struct pt_regs *regs, long nr) { }
#endif

/*
 * A child's flags are copied before it is on the task list, so it can miss the system call
 * tracepoints being enabled or disabled. Its parent cannot, so copy the flag again.
 */
static inline void syscall_tracepoint_update(struct task_struct *child)
{
#if defined(CONFIG_HAVE_SYSCALL_TRACEPOINTS) && defined(CONFIG_TRACEPOINTS)
	clear_task_syscall_work(child, SYSCALL_TRACEPOINT);
	if (test_syscall_work(SYSCALL_TRACEPOINT))
		set_task_syscall_work(child, SYSCALL_TRACEPOINT);
#endif
}

#endif /* _TRACE_SYSCALL_H */
