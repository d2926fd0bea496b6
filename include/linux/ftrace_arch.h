/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an architecture does for the function hooks: it encodes and patches
 * instructions and supplies trampolines, but decides nothing. Callers hold one
 * lock around all of this.
 *
 * The "target" of a site is the address that it calls, or 0 for a NOP. With
 * DYNAMIC_FTRACE_WITH_CALL_OPS, any but FTRACE_ADDR is instead that of a struct
 * ftrace_ops: the site is to call its ->func with ->private for the ops, or may
 * call ->direct_call if there is one. Documentation/trace/porting.rst has more.
 */
#ifndef _LINUX_FTRACE_ARCH_H
#define _LINUX_FTRACE_ARCH_H

#include <linux/ftrace.h>

/* A site whose bytes were not the expected ones, and which was left alone. */
struct ftrace_mismatch {
	u8 expected[MCOUNT_INSN_SIZE];
	u8 found[MCOUNT_INSN_SIZE];
};

/* The site that an entry of the build's list stands for, or 0. The entry may be any number. */
#ifndef arch_ftrace_site_of
#define arch_ftrace_site_of(entry)	(entry)
#endif

/* Make a NOP of what the compiler left at @ip, in text that is writable and not running. */
bool arch_ftrace_init_site(unsigned long ip, struct ftrace_mismatch *bad);

/* Change live sites, best in address order. All have changed once _end() returns. */
void arch_ftrace_patch_begin(void);
bool arch_ftrace_patch_site(unsigned long ip, unsigned long from, unsigned long to,
			    struct ftrace_mismatch *bad);
void arch_ftrace_patch_end(void);

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
#define FTRACE_SHARED_REGS_TARGET	((unsigned long)ftrace_regs_caller)
#else
#define FTRACE_SHARED_REGS_TARGET	FTRACE_ADDR
#endif

/*
 * A new callback is about to be stored where other CPUs will find it. It may
 * read whatever its owner has prepared, but a call orders no loads. Make that
 * visible everywhere, unless the CPU keeps loads and stores in order anyway.
 */
#ifndef arch_ftrace_publish
#define arch_ftrace_publish()	barrier()
#endif

#ifndef ARCH_FTRACE_SHARES_TRAMPOLINE
#define FTRACE_HAS_ROUTES	true

/*
 * A trampoline that calls @func with @ops, having saved every register if
 * @regs. Returns 0 if none can be had; the sites then share ftrace_caller or
 * ftrace_regs_caller, which call arch_ftrace_ops_list_func().
 */
unsigned long arch_ftrace_trampoline_new(ftrace_func_t func, struct ftrace_ops *ops, bool regs,
					 unsigned int *size);
void arch_ftrace_trampoline_retarget(unsigned long trampoline, bool regs, ftrace_func_t func);
void arch_ftrace_trampoline_free(unsigned long trampoline);
#else
#define FTRACE_HAS_ROUTES	IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS)

static inline unsigned long arch_ftrace_trampoline_new(ftrace_func_t func, struct ftrace_ops *ops,
						       bool regs, unsigned int *size)
{
	return 0;
}

static inline void arch_ftrace_trampoline_retarget(unsigned long trampoline, bool regs,
						   ftrace_func_t func) { }
static inline void arch_ftrace_trampoline_free(unsigned long trampoline) { }
#endif

/*
 * Put @ret back for the hooked call with @key, in a task that is current or cannot
 * run meanwhile. Returns whether it could. Not needed if FTRACE_KEY_IS_SLOT.
 */
bool arch_ftrace_unhook(struct task_struct *task, unsigned long key, unsigned long ret);

/* Not the architecture's, despite the name, which the linker script fixes. */
void arch_ftrace_ops_list_func(unsigned long ip, unsigned long parent_ip,
			       struct ftrace_ops *unused, struct ftrace_regs *fregs);

#endif /* _LINUX_FTRACE_ARCH_H */
