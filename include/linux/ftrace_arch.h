/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an architecture does for the function hooks: it encodes and patches
 * instructions and supplies trampolines, but decides nothing. Callers hold one
 * lock around all of this.
 *
 * The "target" of a site is the address that it calls, or 0 for a NOP.
 */
#ifndef _LINUX_FTRACE_ARCH_H
#define _LINUX_FTRACE_ARCH_H

#include <linux/ftrace.h>

/* A site whose bytes were not the expected ones, and which was left alone. */
struct ftrace_mismatch {
	u8 expected[MCOUNT_INSN_SIZE];
	u8 found[MCOUNT_INSN_SIZE];
};

/* Make a NOP of what the compiler left at @ip, in text that is writable and not running. */
bool arch_ftrace_init_site(unsigned long ip, struct ftrace_mismatch *bad);

/* Change live sites, best in address order. All have changed once _end() returns. */
void arch_ftrace_patch_begin(void);
bool arch_ftrace_patch_site(unsigned long ip, unsigned long from, unsigned long to,
			    struct ftrace_mismatch *bad);
void arch_ftrace_patch_end(void);

/*
 * A trampoline that calls @func with @ops, having saved every register if
 * @regs. Returns 0 if none can be had; the sites then share ftrace_caller or
 * ftrace_regs_caller, which call arch_ftrace_ops_list_func().
 */
unsigned long arch_ftrace_trampoline_new(ftrace_func_t func, struct ftrace_ops *ops, bool regs,
					 unsigned int *size);
void arch_ftrace_trampoline_retarget(unsigned long trampoline, bool regs, ftrace_func_t func);
void arch_ftrace_trampoline_free(unsigned long trampoline);

/* Not the architecture's, despite the name, which the linker script fixes. */
void arch_ftrace_ops_list_func(unsigned long ip, unsigned long parent_ip,
			       struct ftrace_ops *unused, struct ftrace_regs *fregs);

#endif /* _LINUX_FTRACE_ARCH_H */
