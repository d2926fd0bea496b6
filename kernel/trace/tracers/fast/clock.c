// SPDX-License-Identifier: GPL-2.0
/* The clock of the fast trampolines, where they cannot evaluate it themselves. */
#include <linux/ftrace_fast.h>
#include <linux/kprobes.h>

#include "core/record.h"

/* No time delta reaches this, so the trampoline declines. */
#define NEVER S64_MAX

u64 ftrace_fast_clock(struct rb_cpu_buffer *cpu_buffer)
{
	return static_branch_unlikely(&trace_export_key) ? NEVER : rb_cpu_clock(cpu_buffer);
}
NOKPROBE_SYMBOL(ftrace_fast_clock);
