/* SPDX-License-Identifier: GPL-2.0 */
/* The x86-64 definitions that kernel/trace needs, other than those for function tracing. */
#ifndef _ASM_X86_TRACE_ARCH_H
#define _ASM_X86_TRACE_ARCH_H

#include <linux/preempt.h>
#include <asm/cacheflush.h>

/* Writes the page at @page back from the caches of all CPUs to memory. Any context. */
static inline void arch_trace_flush_page(void *page)
{
	clflush_cache_range(page, PAGE_SIZE);
}

#ifndef CONFIG_HAS_SEPARATE_PREEMPT_RESCHED_BITS
/* preempt_count(), with bit 31 set if a reschedule is needed. A single load reads both. */
#define arch_trace_preempt_count() (raw_cpu_read_4(pcpu_hot.preempt_count) ^ PREEMPT_NEED_RESCHED)
#endif

/* The ORC rule for the instruction at @ip, or NULL. Preemption must be disabled. */
const struct orc_entry *orc_rule_at(unsigned long ip);

/* The argument registers used by an argument or a result that is larger than two registers. */
#define ARCH_TRACE_LARGE_ARGUMENT_REGS	0	/* it is on the stack */
#define ARCH_TRACE_LARGE_RESULT_REGS	1	/* the first points to the result's memory */

/* The fast trampolines use the CPU's own interrupt flag. */
#define arch_trace_fast_irq_flags()	(!cpu_feature_enabled(X86_FEATURE_XENPV))

/* A kprobe's breakpoint is taken as an NMI, and adds no level to the preempt count. */
#define ARCH_TRACE_BREAKPOINT_IS_NMI	true

/* Whether uprobes return -EINVAL, and not -ENOTSUPP, for an unsupported instruction. */
#define ARCH_TRACE_UPROBE_INSN_EINVAL	false

/* .irqentry.text holds only assembly on x86, so the C handlers are recognized by name. */
#define arch_trace_is_irq_handler(name) \
	(str_has_prefix(name, "__sysvec_") || !strcmp(name, "__common_interrupt"))

/* Probes on the interrupts that bypass irq_handler_entry. They get the vector's name and number. */
typedef void (*vector_probe_t)(void *name, int vector);
int arch_trace_probe_vectors(vector_probe_t entry, vector_probe_t exit);
void arch_trace_unprobe_vectors(vector_probe_t entry, vector_probe_t exit);

/* The prefixes of the system calls' entry functions. One without arguments may have only the last. */
#define ARCH_TRACE_SYSCALL_PREFIXES \
	"__x64_sys_", "__x64_compat_sys_", "__ia32_sys_", "__ia32_compat_sys_", "__do_sys_"

/* How far the saved instruction pointer is past a breakpoint that has been hit. */
#define ARCH_TRACE_BREAKPOINT_OFFSET	1

/* The size of a word on the stack of the process that a uprobe has stopped at @regs. */
#define arch_trace_user_word(regs)	(user_64bit_mode(regs) ? sizeof(u64) : sizeof(u32))

#endif /* _ASM_X86_TRACE_ARCH_H */
