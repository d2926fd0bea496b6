/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface of fgraph to the rest of the kernel. A call that fgraph has hooked
 * returns to return_to_handler, and its real return address is kept on the task's shadow
 * stack. Include <linux/ftrace.h>, not this file.
 */
#ifndef _LINUX_FTRACE_GRAPH_H
#define _LINUX_FTRACE_GRAPH_H

#include <linux/atomic.h>
#include <linux/compiler.h>
#include <linux/sched.h>

/*
 * A "slot" is a word on the kernel stack that holds a return address. Its "key" is the
 * value by which the unwinder identifies that stack frame. An architecture whose key is
 * not the address of the slot defines ftrace_slot_key(), which gives the lowest address
 * of the caller's part of the stack.
 */
#ifdef ftrace_slot_key
#define FTRACE_KEY_IS_SLOT		false
#else
#define FTRACE_KEY_IS_SLOT		true
#define ftrace_slot_key(slot)		((unsigned long)(slot))
#define ftrace_slot_address(slot)	READ_ONCE_NOCHECK(*(slot))
#endif

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

/* For a function that is entered by one task and left by another. */
#define __notrace_funcgraph notrace

void return_to_handler(void);
unsigned long ftrace_return_to_handler(unsigned long retval, unsigned long *slot);

unsigned long ftrace_graph_ret_addr(struct task_struct *task, int *cursor,
				    unsigned long addr, unsigned long *frame);

void ftrace_graph_init_task(struct task_struct *task);
void ftrace_graph_init_idle_task(struct task_struct *idle, int cpu);
void ftrace_graph_exit_task(struct task_struct *task);

/* Between these two calls, fgraph ignores the calls that the current task makes. They nest. */
static inline void pause_graph_tracing(void)
{
	atomic_inc(&current->tracing_graph_pause);
}

static inline void unpause_graph_tracing(void)
{
	atomic_dec(&current->tracing_graph_pause);
}

#else /* !CONFIG_FUNCTION_GRAPH_TRACER */

#define __notrace_funcgraph

static inline unsigned long ftrace_graph_ret_addr(struct task_struct *task, int *cursor,
						  unsigned long addr, unsigned long *frame)
{
	return addr;
}

static inline void ftrace_graph_init_task(struct task_struct *task) { }
static inline void ftrace_graph_init_idle_task(struct task_struct *idle, int cpu) { }
static inline void ftrace_graph_exit_task(struct task_struct *task) { }
static inline void pause_graph_tracing(void) { }
static inline void unpause_graph_tracing(void) { }

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */

#endif /* _LINUX_FTRACE_GRAPH_H */
