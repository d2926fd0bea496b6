/* SPDX-License-Identifier: GPL-2.0 */
/* The trace clocks that are specific to x86. */
#ifndef _ASM_X86_TRACE_CLOCK_H
#define _ASM_X86_TRACE_CLOCK_H

#include <linux/compiler.h>
#include <linux/types.h>

u64 trace_clock_x86_tsc(void);

/* Additional entries for the table in kernel/trace/lib/clock.c. */
#define ARCH_TRACE_CLOCKS { .name = "x86-tsc", .read = trace_clock_x86_tsc },

#endif /* _ASM_X86_TRACE_CLOCK_H */
