/* SPDX-License-Identifier: GPL-2.0 */
/* The contexts that write records, and which of them can break into another's record. */
#ifndef _CONTEXTS_H
#define _CONTEXTS_H

#include <linux/preempt.h>
#include <linux/sched.h>

enum { TASK, SOFTIRQ, HARDIRQ, NMI, CONTEXTS };

/* interrupt_context_level() takes a softirq of PREEMPT_RT for a task. */
static inline unsigned int this_context(void)
{
	return in_nmi() ? NMI : in_hardirq() ? HARDIRQ : in_serving_softirq() ? SOFTIRQ : TASK;
}

/* On PREEMPT_RT a softirq needs a thread, and a record is written with preemption off. */
static inline unsigned int context_above(unsigned int context)
{
	return IS_ENABLED(CONFIG_PREEMPT_RT) && context == TASK ? HARDIRQ : context + 1;
}

#endif /* _CONTEXTS_H */
