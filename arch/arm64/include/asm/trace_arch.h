/* SPDX-License-Identifier: GPL-2.0 */
/* The arm64 definitions that kernel/trace needs, other than those for function tracing. */
#ifndef _ASM_ARM64_TRACE_ARCH_H
#define _ASM_ARM64_TRACE_ARCH_H

#include <asm/cacheflush.h>

/* Writes the page at @page back from the caches of all CPUs to memory. Any context. */
static inline void arch_trace_flush_page(void *page)
{
	dcache_clean_poc((unsigned long)page, (unsigned long)page + PAGE_SIZE);
}

/* preempt_count(), with the spare bit set if a reschedule is needed. The host's flag is 0 then, or else 1. */
#define arch_trace_preempt_count() ({								\
	/* An interrupt may set the flag, and either value will do. */				\
	typeof(current_thread_info()->preempt) __now = data_race(current_thread_info()->preempt);	\
												\
	(__now.count | __now.need_resched << TRACE_SPARE_PREEMPT_BIT) ^ 1U << TRACE_SPARE_PREEMPT_BIT;	\
})

/* The argument registers used by an argument or a result that is larger than two registers. */
#define ARCH_TRACE_LARGE_ARGUMENT_REGS	1	/* a pointer to it */
#define ARCH_TRACE_LARGE_RESULT_REGS	0	/* x8 points to the result's memory */

/* Whether a kprobe's breakpoint is taken as an NMI, and adds no level to the preempt count. */
#define ARCH_TRACE_BREAKPOINT_IS_NMI	false

/* uprobes return -EINVAL, and not -ENOTSUPP, for an unsupported instruction. */
#define ARCH_TRACE_UPROBE_INSN_EINVAL	true

/* The fast trampolines read and set the interrupt mask in DAIF, not in the interrupt controller. */
#define arch_trace_fast_irq_flags()	(!system_uses_irq_prio_masking())

/* No interrupt bypasses irq_handler_entry. */
#define arch_trace_probe_vectors(entry, exit)	((void)(entry), (void)(exit), 0)
#define arch_trace_unprobe_vectors(entry, exit)	do { } while (0)

/* The prefixes of the system calls' entry functions. */
#define ARCH_TRACE_SYSCALL_PREFIXES	"__arm64_sys_", "__arm64_compat_sys_", "__do_sys_"

/* How far the saved instruction pointer is past a breakpoint that has been hit. */
#define ARCH_TRACE_BREAKPOINT_OFFSET	0

/* The size of a word on the stack of a probed process. 32-bit processes cannot be probed. */
#define arch_trace_user_word(regs)	sizeof(u64)

#endif /* _ASM_ARM64_TRACE_ARCH_H */
