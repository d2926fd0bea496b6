/* SPDX-License-Identifier: GPL-2.0 */
/* A quick walk of the frame records on the task's stack, for kernel/trace/core/stacks.c. */
#ifndef _ASM_ARM64_TRACE_UNWIND_H
#define _ASM_ARM64_TRACE_UNWIND_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/sched/task_stack.h>
#include <asm/pointer_auth.h>

#include "lib/graph_return.h"

/* Whether @record is a frame record on the task's stack, at or above @low. */
static __always_inline bool is_frame_record(const unsigned long *record, const unsigned long *low,
					    const unsigned long *last)
{
	return likely(record >= low && record < last && IS_ALIGNED((unsigned long)record, 8));
}

static __always_inline unsigned long frame_record_pc(const unsigned long *record)
{
	return ptrauth_strip_kernel_insn_pac(READ_ONCE_NOCHECK(record[1]));
}

/*
 * Stores what stack_trace_save() would, from the return address @first on. Returns the number of
 * addresses, or 0 if the stack is one for the host's unwinder. Preemption must be disabled.
 */
static __always_inline unsigned int arch_trace_unwind(unsigned long *frames, unsigned int limit,
						      unsigned long first)
{
	const unsigned long *last = (void *)&task_pt_regs(current)->stackframe;
	const unsigned long *record = __builtin_frame_address(0), *low = task_stack_page(current);
	unsigned long *to = frames, *end = frames + limit;

	while (is_frame_record(record, low, last) && frame_record_pc(record) != first) {
		low = record + 2;
		record = (void *)READ_ONCE_NOCHECK(record[0]);
	}
	while (is_frame_record(record, low, last)) {
		unsigned long pc = frame_record_pc(record);

		low = record + 2;
		record = (void *)READ_ONCE_NOCHECK(record[0]);
		if (is_fgraph_return(pc))
			pc = ftrace_graph_ret_addr(current, NULL, pc, (unsigned long *)record);
		if (unlikely(is_kretprobe_trampoline(pc)))
			return 0;
		*to++ = pc;
		if (to == end)
			return limit;
	}
	return record == last ? to - frames : 0;
}

#endif /* _ASM_ARM64_TRACE_UNWIND_H */
