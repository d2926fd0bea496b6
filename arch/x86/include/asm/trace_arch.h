/* SPDX-License-Identifier: GPL-2.0 */
/* What kernel/trace needs to know of this architecture, apart from function tracing. */
#ifndef _ASM_X86_TRACE_ARCH_H
#define _ASM_X86_TRACE_ARCH_H

#include <linux/preempt.h>
#include <asm/cacheflush.h>

/* Writes the page at @page back from the caches of all CPUs to memory. Any context. */
static inline void arch_trace_flush_page(void *page)
{
	clflush_cache_range(page, PAGE_SIZE);
}

/* preempt_count(), with bit 31 set if a reschedule is due. One load has both. */
#define arch_trace_preempt_count() (raw_cpu_read_4(pcpu_hot.preempt_count) ^ PREEMPT_NEED_RESCHED)

/* How many argument registers an argument or a result takes that is larger than two. */
#define ARCH_TRACE_LARGE_ARGUMENT_REGS	0	/* it is on the stack */
#define ARCH_TRACE_LARGE_RESULT_REGS	1	/* the first points to the place for it */

/* A kprobe's breakpoint is taken as an NMI, and adds no level to the preempt count. */
#define ARCH_TRACE_BREAKPOINT_IS_NMI	true

/* Whether uprobes give -EINVAL, and not -ENOTSUPP, for an instruction that they cannot probe. */
#define ARCH_TRACE_UPROBE_INSN_EINVAL	false

/* .irqentry.text holds only assembly here, so the C handler that follows is known by its name. */
#define arch_trace_is_irq_handler(name) \
	(str_has_prefix(name, "__sysvec_") || !strcmp(name, "__common_interrupt"))

#endif /* _ASM_X86_TRACE_ARCH_H */
