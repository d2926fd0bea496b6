/* SPDX-License-Identifier: GPL-2.0 */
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

/* How far the route's word lies below the end of the site, rounded down to 8. */
#define FTRACE_ROUTE_BELOW		16

/* A copy might be out of a site's reach. */
#define ARCH_FTRACE_SHARES_TRAMPOLINE

#ifndef __ASSEMBLY__

#include <linux/ftrace_regs.h>

struct pt_regs;

unsigned long arch_ftrace_site_of(unsigned long entry);
#define arch_ftrace_site_of	arch_ftrace_site_of
#define arch_ftrace_publish()	kick_all_cpus_sync()

/*
 * The stack as ftrace_caller leaves it. The last four words are two frame
 * records, so an unwinder finds the traced function and then its caller, and
 * sees at once what a callback stores there.
 */
struct __arch_ftrace_regs {
	unsigned long	regs[9];	/* the arguments, and x8 for a result in memory */
	unsigned long	direct_tramp;	/* where to leave through, or 0 */
	unsigned long	link;		/* the address of @fp */
	unsigned long	pc;
	unsigned long	fp;
	unsigned long	lr;
	unsigned long	sp[];		/* arguments 9 and up */
};

/* Nobody but an exception can save all the state that a struct pt_regs has. */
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

void ftrace_override_function_with_return(struct ftrace_regs *fregs);
struct pt_regs *ftrace_partial_regs(struct ftrace_regs *fregs, struct pt_regs *regs);

/* A slot is the second word of a frame record. The first, the caller's x29, is the key. */
#define ftrace_slot_key(slot)		READ_ONCE_NOCHECK((slot)[-1])
#define ftrace_slot_address(slot)	ptrauth_strip_kernel_insn_pac(READ_ONCE_NOCHECK(*(slot)))

/* Have ftrace_caller leave through @addr, as if the site had called that. */
static __always_inline void arch_ftrace_set_direct_caller(struct ftrace_regs *fregs,
							  unsigned long addr)
{
	arch_ftrace_regs(fregs)->direct_tramp = addr;
}

/* For a site that cannot reach its direct call. */
void ftrace_direct_caller(void);

#endif /* !__ASSEMBLY__ */
#endif /* CONFIG_FUNCTION_TRACER */

#ifndef __ASSEMBLY__

#include <linux/compat.h>

#include <asm/compiler.h>

/* The compiler cannot see past a signed or hooked return address. The unwinder can. */
void *return_address(unsigned int level);
#define ftrace_return_address(n)	return_address(n)

/* The x29 of the caller that is returned to at @ip, if that is within a few frames of @fp. */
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

/* The unwinder goes by x29 alone. */
#define arch_trace_skip_frames(r, ip)	((r)->regs[29] = frame_of_caller((r)->regs[29], ip))

/* An AArch32 call is numbered by another table, for which there are no events. */
#define ARCH_TRACE_IGNORE_COMPAT_SYSCALLS	1
#define arch_trace_is_compat_syscall(regs)	is_compat_task()

#endif /* !__ASSEMBLY__ */

#endif /* __ASM_FTRACE_H */
