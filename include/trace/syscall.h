/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_SYSCALL_H
#define _TRACE_SYSCALL_H

#include <linux/thread_info.h>
#include <linux/trace_events.h>
#include <linux/tracepoint.h>
#include <linux/unistd.h>
#include <asm/ptrace.h>

/* What SYSCALL_DEFINEn() leaves behind for each system call. */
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
			unsigned long paths;	/* a bit for each argument that is one */
		};
	};
};

#ifdef CONFIG_FTRACE_SYSCALLS
DECLARE_STATIC_KEY_FALSE(syscall_paths_traced);
void syscall_trace_touch_paths(struct pt_regs *regs, long nr);

/* Before the sys_enter tracepoint, which may not fault: page in the paths that it will read. */
static inline void syscall_trace_prepare(struct pt_regs *regs, long nr)
{
	if (static_branch_unlikely(&syscall_paths_traced))
		syscall_trace_touch_paths(regs, nr);
}
#else
static inline void syscall_trace_prepare(struct pt_regs *regs, long nr) { }
#endif

/*
 * A child's flags were copied before it was on the task list, where it could
 * have missed the system call tracepoints going on or off. Its parent did not.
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
