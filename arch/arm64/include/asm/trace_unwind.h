/* SPDX-License-Identifier: GPL-2.0 */
/* A quick walk of the frame records on the task's stack, for kernel/trace/core/stacks.c. */
#ifndef _ASM_ARM64_TRACE_UNWIND_H
#define _ASM_ARM64_TRACE_UNWIND_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>
#include <asm/pointer_auth.h>

#include "lib/graph_return.h"

/*
 * Stores what stack_trace_save() would, less its first address. Returns the number of addresses,
 * or 0 if the stack is one for the host's unwinder. Preemption must be disabled.
 */
static __always_inline unsigned int arch_trace_unwind(unsigned long *frames, unsigned int limit)
{
	const unsigned long *last = (void *)&task_pt_regs(current)->stackframe;
	const unsigned long *record = __builtin_frame_address(0), *low = task_stack_page(current);
	unsigned int nr = 0;

	for (; record != last && nr < limit; nr++) {
		unsigned long pc;

		if (unlikely(record < low || record > last || !IS_ALIGNED((unsigned long)record, 8)))
			return 0;
		low = record + 2;
		pc = ptrauth_strip_kernel_insn_pac(READ_ONCE_NOCHECK(record[1]));
		record = (void *)READ_ONCE_NOCHECK(record[0]);
		if (is_fgraph_return(pc))
			pc = ftrace_graph_ret_addr(current, NULL, pc, (unsigned long *)record);
		if (unlikely(is_kretprobe_trampoline(pc)))
			return 0;
		frames[nr] = pc;
	}
	return nr;
}

#endif /* _ASM_ARM64_TRACE_UNWIND_H */
