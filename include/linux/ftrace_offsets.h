/* SPDX-License-Identifier: GPL-2.0 */
/* The host's offsets and masks that the fast trampolines need. asm-offsets.c includes this. */
#ifndef _LINUX_FTRACE_OFFSETS_H
#define _LINUX_FTRACE_OFFSETS_H

#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES

#include <linux/kbuild.h>
#include <linux/sched.h>
#include <linux/trace_host.h>

static void __used ftrace_offsets(void)
{
	OFFSET(FAST_TASK_FLAGS, task_struct, thread_info.flags);
	OFFSET(FAST_TASK_PID, task_struct, pid);
	OFFSET(FAST_TASK_MIGRATION, task_struct, migration_disabled);
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	OFFSET(FAST_TASK_STACK, task_struct, ret_stack);
	OFFSET(FAST_TASK_PAUSE, task_struct, tracing_graph_pause);
	OFFSET(FAST_TASK_OVERRUN, task_struct, trace_overrun);
#endif
	DEFINE(FAST_TIF_RESCHED, _TIF_NEED_RESCHED);
	DEFINE(FAST_TIF_LAZY, TRACE_TIF_LAZY);
	DEFINE(FAST_NMI_MASK, NMI_MASK);
	DEFINE(FAST_HARDIRQ_MASK, HARDIRQ_MASK);
	DEFINE(FAST_SOFTIRQ_OFFSET, SOFTIRQ_OFFSET);
	DEFINE(FAST_BH_MASK, SOFTIRQ_MASK - SOFTIRQ_OFFSET);
#if defined(CONFIG_X86) && !defined(CONFIG_HAS_SEPARATE_PREEMPT_RESCHED_BITS)
	OFFSET(X86_preempt_count, pcpu_hot, preempt_count);
#endif
}

#endif /* CONFIG_FTRACE_FAST_TRAMPOLINES */

#endif /* _LINUX_FTRACE_OFFSETS_H */
