/* SPDX-License-Identifier: GPL-2.0 */
/* The labels in ftrace_64.S of the instructions that differ in each copy of a trampoline. */
#ifndef _ARCH_X86_KERNEL_FTRACE_64_H
#define _ARCH_X86_KERNEL_FTRACE_64_H

#include <linux/types.h>

extern const u8 ftrace_caller_fast[], ftrace_caller_plain[];
extern const u8 ftrace_caller_ops[], ftrace_caller_call[], ftrace_caller_return[];
extern const u8 ftrace_regs_caller_ops[], ftrace_regs_caller_call[], ftrace_regs_caller_return[];

#endif /* _ARCH_X86_KERNEL_FTRACE_64_H */
