/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Guards that keep a callback from running inside itself.
 *
 * A guard is a per-CPU word with one bit for each of task, softirq, hardirq
 * and NMI, so an interrupt may enter a callback that it interrupted. The first
 * functions of an interrupt run before preempt_count shows it, and look like
 * recursion. One spare bit admits them, at the price that true recursion is
 * stopped one level late.
 */
#ifndef _LINUX_TRACE_RECURSION_H
#define _LINUX_TRACE_RECURSION_H

#include <linux/interrupt.h>
#include <linux/sched.h>

#define FTRACE_GUARD_TASK	BIT(0)
#define FTRACE_GUARD_SPARE	BIT(4)

/**
 * ftrace_guard_enter - take a recursion guard and disable preemption
 * @guard: the guard, zero while nobody holds it
 *
 * Whatever interrupts this puts the word back as it found it, so plain loads
 * and stores are enough.
 *
 * Return: a token for ftrace_guard_leave(), or -1, with nothing held, if the
 * caller is recursing.
 */
static __always_inline int ftrace_guard_enter(int __percpu *guard)
{
	int held, mine = FTRACE_GUARD_TASK;

	preempt_disable_notrace();
	held = raw_cpu_read(*guard);
	if (unlikely(held || !in_task())) {
		mine <<= interrupt_context_level();
		if (held & mine)
			mine = FTRACE_GUARD_SPARE;
		if (held & mine) {
			preempt_enable_notrace();
			return -1;
		}
	}
	raw_cpu_write(*guard, held | mine);
	barrier();
	return held;
}

static __always_inline void ftrace_guard_leave(int __percpu *guard, int token)
{
	barrier();
	raw_cpu_write(*guard, token);
	preempt_enable_notrace();
}

#ifdef CONFIG_FUNCTION_TRACER

/* The guard that callbacks share if they have none of their own. */
DECLARE_PER_CPU(int, ftrace_callback_guard);

static __always_inline int ftrace_test_recursion_trylock(unsigned long ip,
							 unsigned long parent_ip)
{
	return ftrace_guard_enter(&ftrace_callback_guard);
}

static __always_inline void ftrace_test_recursion_unlock(int token)
{
	ftrace_guard_leave(&ftrace_callback_guard, token);
}

#endif /* CONFIG_FUNCTION_TRACER */

#endif /* _LINUX_TRACE_RECURSION_H */
