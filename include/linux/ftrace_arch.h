/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface that an architecture implements for ftrace. It encodes and patches
 * instructions and supplies trampolines; all policy is in common code. The callers
 * serialize patching with ftrace_lock.
 *
 * The "target" of a call site is the address that it calls, or 0 for a NOP. With
 * DYNAMIC_FTRACE_WITH_CALL_OPS, any other target than 0 or FTRACE_ADDR is instead the
 * address of a struct ftrace_ops. The site must then call its ->func, passing ->private
 * as the ops, or may call ->direct_call if that is set. See
 * Documentation/trace/porting.rst.
 */
#ifndef _LINUX_FTRACE_ARCH_H
#define _LINUX_FTRACE_ARCH_H

#include <linux/ftrace.h>

/* Describes a site that was left unchanged. If the bytes agree, it could not be written. */
struct ftrace_mismatch {
	u8 expected[MCOUNT_INSN_SIZE];
	u8 found[MCOUNT_INSN_SIZE];
};

/*
 * Convert an entry of the build's list of sites to the address of the site, or to 0 if it
 * has none. The entry may hold any value.
 */
#ifndef arch_ftrace_site_of
#define arch_ftrace_site_of(entry)	(entry)
#endif

/* Turn the compiler's code at @ip into a NOP. The text is writable and is not running. */
bool arch_ftrace_init_site(unsigned long ip, struct ftrace_mismatch *bad);

/*
 * Patch live sites, preferably in address order. All changes have taken effect when
 * arch_ftrace_patch_end() returns.
 */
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
 * Called before a new callback is stored where other CPUs will find it. The callback may
 * read anything that its owner has prepared, but the calling CPU has no barrier to pair
 * with. So make all earlier stores visible to every CPU. The default is enough for CPUs
 * that keep loads and stores in order.
 */
#ifndef arch_ftrace_publish
#define arch_ftrace_publish()	barrier()
#endif

#ifndef ARCH_FTRACE_SHARES_TRAMPOLINE
#define FTRACE_HAS_ROUTES	true

/*
 * Create a trampoline that calls @route->func with @route->private, and that saves all
 * registers if @route->flags ask for it. The sites are to call it at *@entry. Returns 0 on
 * failure; the sites then share ftrace_caller or ftrace_regs_caller, which call
 * arch_ftrace_ops_list_func().
 */
unsigned long arch_ftrace_trampoline_new(const struct ftrace_ops *route, unsigned int *size,
					 unsigned long *entry);
/* Update @route->trampoline, after ->func or ->fast_entry has changed. */
void arch_ftrace_trampoline_retarget(const struct ftrace_ops *route);
void arch_ftrace_trampoline_free(unsigned long trampoline);
#else
#define FTRACE_HAS_ROUTES	IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS)

static inline unsigned long arch_ftrace_trampoline_new(const struct ftrace_ops *route,
						       unsigned int *size, unsigned long *entry)
{
	return 0;
}

static inline void arch_ftrace_trampoline_retarget(const struct ftrace_ops *route) { }
static inline void arch_ftrace_trampoline_free(unsigned long trampoline) { }
#endif

/*
 * Restore the return address @ret that fgraph replaced in the frame with @key. @task is
 * current, or cannot run meanwhile. Returns whether that was possible. Not needed if
 * FTRACE_KEY_IS_SLOT.
 */
bool arch_ftrace_unhook(struct task_struct *task, unsigned long key, unsigned long ret);

/* Defined in common code. The name has "arch" in it because the linker script requires it. */
void arch_ftrace_ops_list_func(unsigned long ip, unsigned long parent_ip,
			       struct ftrace_ops *unused, struct ftrace_regs *fregs);

#endif /* _LINUX_FTRACE_ARCH_H */
