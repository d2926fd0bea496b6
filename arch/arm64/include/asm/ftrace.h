/* SPDX-License-Identifier: GPL-2.0 */
/* ftrace on arm64: the layout of a call site, and the registers that the trampoline saves. */
#ifndef __ASM_FTRACE_H
#define __ASM_FTRACE_H

#include <asm/insn.h>

/* Each text section of a module has room for one veneer, which leads to ftrace_caller. */
#define NR_FTRACE_PLTS			1
#define FTRACE_PLT_IDX			0

#ifdef CONFIG_FUNCTION_TRACER

/*
 * The compiler starts a function with two NOPs, and with CALL_OPS puts two more
 * before it. They become:
 *
 *		.quad	route		if CALL_OPS
 *	function:
 *		bti	c		if the function needs it
 *		mov	x9, x30
 *		bl	ftrace_caller	or a NOP: this is the site
 */
#define MCOUNT_INSN_SIZE		AARCH64_INSN_SIZE
#define FTRACE_MCOUNT_MAX_OFFSET	\
	((1 + IS_ENABLED(CONFIG_ARM64_BTI_KERNEL)) * AARCH64_INSN_SIZE)

/* The distance of the route pointer below the end of the site, after aligning that down to 8. */
#define FTRACE_ROUTE_BELOW		16

/* Trampolines are not copied, since a copy might be out of a site's branch range. */
#define ARCH_FTRACE_SHARES_TRAMPOLINE

#ifndef __ASSEMBLER__

#include <linux/ftrace_regs.h>

struct pt_regs;

unsigned long arch_ftrace_site_of(unsigned long entry);
#define arch_ftrace_site_of	arch_ftrace_site_of
#define arch_ftrace_publish()	kick_all_cpus_sync()

/*
 * The stack frame of ftrace_caller. The last four words are two frame records, so an
 * unwinder finds the traced function and then its caller, and immediately sees any change
 * that a callback makes to them.
 */
struct __arch_ftrace_regs {
	unsigned long	regs[9];	/* the arguments, and x8 for a result in memory */
	unsigned long	direct_tramp;	/* the direct call to exit through, or 0 */
	unsigned long	link;		/* the address of @fp */
	unsigned long	pc;
	unsigned long	fp;
	unsigned long	lr;
	unsigned long	sp[];		/* arguments 9 and up */
};

/* Only an exception can save all the state in a struct pt_regs. */
static __always_inline struct pt_regs *arch_ftrace_get_regs(struct ftrace_regs *fregs)
{
	return NULL;
}

static __always_inline unsigned long ftrace_regs_get_argument(struct ftrace_regs *fregs,
							      unsigned int n)
{
	struct __arch_ftrace_regs *frame = arch_ftrace_regs(fregs);

	return n < 8 ? frame->regs[n] : frame->sp[n - 8];
}

#define ftrace_regs_return_slot(fregs)			(&arch_ftrace_regs(fregs)->lr)
#define ftrace_regs_get_stack_pointer(fregs)		((unsigned long)arch_ftrace_regs(fregs)->sp)
#define ftrace_regs_get_frame_pointer(fregs)		(arch_ftrace_regs(fregs)->fp)
#define ftrace_regs_frame_key(fregs)			ftrace_regs_get_frame_pointer(fregs)
#define ftrace_regs_get_instruction_pointer(fregs)	(arch_ftrace_regs(fregs)->pc)
#define ftrace_regs_set_instruction_pointer(fregs, ip)	((void)(arch_ftrace_regs(fregs)->pc = (ip)))
#define ftrace_regs_get_return_value(fregs)		(arch_ftrace_regs(fregs)->regs[0])
#define ftrace_regs_set_return_value(fregs, value) \
	((void)(arch_ftrace_regs(fregs)->regs[0] = (value)))
#define ftrace_regs_query_register_offset(name)		regs_query_register_offset(name)

struct pt_regs *ftrace_partial_regs(struct ftrace_regs *fregs, struct pt_regs *regs);
void ftrace_partial_regs_update(struct ftrace_regs *fregs, struct pt_regs *regs);
struct ftrace_regs *ftrace_regs_at_return(struct pt_regs *regs, struct __arch_ftrace_regs *storage);
unsigned long ftrace_get_symaddr(unsigned long ip);

/*
 * A return address slot is the second word of a frame record. Its key is the first word,
 * the caller's x29. See <linux/ftrace_graph.h>.
 */
#define ftrace_slot_key(slot)		READ_ONCE_NOCHECK((slot)[-1])
#define ftrace_slot_address(slot)	ptrauth_strip_kernel_insn_pac(READ_ONCE_NOCHECK(*(slot)))

/* Make ftrace_caller exit through @addr, as if the site had called @addr. */
static __always_inline void arch_ftrace_set_direct_caller(struct ftrace_regs *fregs,
							  unsigned long addr)
{
	arch_ftrace_regs(fregs)->direct_tramp = addr;
}

/* Called by a site whose direct call is out of branch range. */
void ftrace_direct_caller(void);

#endif /* !__ASSEMBLER__ */
#endif /* CONFIG_FUNCTION_TRACER */

#ifndef __ASSEMBLER__

#include <linux/compat.h>

#include <asm/compiler.h>

/* Use the unwinder: the compiler's builtin cannot handle a signed or replaced return address. */
void *return_address(unsigned int level);
#define ftrace_return_address(n)	return_address(n)

/* Returns the x29 of the caller that resumes at @ip, if it is within 8 frames of @fp; else @fp. */
static __always_inline unsigned long frame_of_caller(unsigned long fp, unsigned long ip)
{
	const unsigned long *record = (void *)fp;

	for (int i = 0; i < 8 && record[0] > (unsigned long)record; i++) {
		if (ptrauth_strip_kernel_insn_pac(record[1]) == ip)
			return record[0];
		record = (void *)record[0];
	}
	return fp;
}

/* The unwinder uses only x29. */
#define arch_trace_skip_frames(r, ip)	((r)->regs[29] = frame_of_caller((r)->regs[29], ip))

/* AArch32 system calls are numbered by another table, for which there are no events. */
#define ARCH_TRACE_IGNORE_COMPAT_SYSCALLS	1
#define arch_trace_is_compat_syscall(regs)	is_compat_task()

#endif /* !__ASSEMBLER__ */

#endif /* __ASM_FTRACE_H */
