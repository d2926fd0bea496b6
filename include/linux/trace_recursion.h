/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Recursion protection for ftrace callbacks.
 *
 * A guard is a per-CPU word with one bit for each of task, softirq, hardirq and NMI
 * context, so an interrupt may enter a callback that it has interrupted. The first
 * functions of an interrupt run before preempt_count shows the new context, and so look
 * like recursion. One extra bit admits them, at the cost that real recursion is stopped
 * one level later.
 */
#ifndef _LINUX_TRACE_RECURSION_H
#define _LINUX_TRACE_RECURSION_H

#include <linux/interrupt.h>
#include <linux/sched.h>

#define FTRACE_GUARD_TASK	BIT(0)
#define FTRACE_GUARD_EXTRA	BIT(4)

/**
 * ftrace_guard_enter - take a recursion guard and disable preemption
 * @guard: the guard, which is zero while it is not held
 *
 * An interrupt restores the word before it returns, so plain loads and stores are enough.
 *
 * Return: a token for ftrace_guard_leave(), or -1 if the caller is recursing. In that
 * case the guard is not taken and preemption is unchanged.
 */
static __always_inline int ftrace_guard_enter(int __percpu *guard)
{
	int held, bit = FTRACE_GUARD_TASK;

	preempt_disable_notrace();
	held = raw_cpu_read(*guard);
	if (unlikely(held || !in_task())) {
		bit <<= interrupt_context_level();
		if (held & bit)
			bit = FTRACE_GUARD_EXTRA;
		if (held & bit) {
			preempt_enable_notrace();
			return -1;
		}
	}
	raw_cpu_write(*guard, held | bit);
	/* Pairs with the barrier() in ftrace_guard_leave(): the callback stays between them. */
	barrier();
	return held;
}

static __always_inline void ftrace_guard_leave(int __percpu *guard, int token)
{
	/* Pairs with the barrier() in ftrace_guard_enter(): the callback stays between them. */
	barrier();
	raw_cpu_write(*guard, token);
	preempt_enable_notrace();
}

#ifdef CONFIG_FUNCTION_TRACER

/* The guard that callbacks share if they have none of their own. */
DECLARE_PER_CPU(int, ftrace_callback_guard);

static __always_inline int ftrace_test_recursion_trylock(unsigned long ip, unsigned long parent_ip)
{
	return ftrace_guard_enter(&ftrace_callback_guard);
}

static __always_inline void ftrace_test_recursion_unlock(int token)
{
	ftrace_guard_leave(&ftrace_callback_guard, token);
}

#endif /* CONFIG_FUNCTION_TRACER */

#endif /* _LINUX_TRACE_RECURSION_H */
