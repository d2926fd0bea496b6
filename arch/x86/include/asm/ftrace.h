/* SPDX-License-Identifier: GPL-2.0 */
/* ftrace on x86-64: the layout of a call site, and the registers that a trampoline saves. */
#ifndef _ASM_X86_FTRACE_H
#define _ASM_X86_FTRACE_H

#include <asm/ptrace.h>

#ifdef CONFIG_FUNCTION_TRACER

#include <asm/ibt.h>

/* A site is one call or NOP, at the start of its function or after the endbr64. */
#define MCOUNT_INSN_SIZE		5
#define FTRACE_MCOUNT_MAX_OFFSET	ENDBR_INSN_SIZE

/* The stack words that a trampoline uses for frame records, for the frame pointer unwinder. */
#ifdef CONFIG_FRAME_POINTER
#define FTRACE_LINK_WORDS		4
#else
#define FTRACE_LINK_WORDS		0
#endif

#ifndef __ASSEMBLER__

#include <linux/ftrace_regs.h>

void __fentry__(void);

/*
 * The stack frame of both trampolines. ftrace_regs_caller fills in all of @regs.
 * ftrace_caller fills in only the arguments, ax and bp, and sets cs to 0 to indicate
 * that; the accessors derive the other values from the layout of the frame.
 */
struct __arch_ftrace_regs {
	struct pt_regs	regs;
	unsigned long	links[FTRACE_LINK_WORDS];
	unsigned long	resume;		/* pushed by the site's call */
	unsigned long	stack[];	/* return address, then arguments 7 and up */
};

static __always_inline struct pt_regs *arch_ftrace_get_regs(struct ftrace_regs *fregs)
{
	struct pt_regs *regs = &arch_ftrace_regs(fregs)->regs;

	return regs->cs ? regs : NULL;
}

static __always_inline unsigned long *ftrace_regs_return_slot(struct ftrace_regs *fregs)
{
	return arch_ftrace_regs(fregs)->stack;
}

#define ftrace_regs_frame_key(fregs)	((unsigned long)ftrace_regs_return_slot(fregs))

static __always_inline unsigned long ftrace_regs_get_stack_pointer(struct ftrace_regs *fregs)
{
	struct pt_regs *regs = arch_ftrace_get_regs(fregs);

	return regs ? regs->sp : ftrace_regs_frame_key(fregs);
}

static __always_inline unsigned long *ftrace_regs_ip_slot(struct ftrace_regs *fregs)
{
	struct __arch_ftrace_regs *frame = arch_ftrace_regs(fregs);

	return frame->regs.cs ? &frame->regs.ip : &frame->resume;
}

static __always_inline unsigned long ftrace_regs_get_argument(struct ftrace_regs *fregs,
							      unsigned int n)
{
	struct __arch_ftrace_regs *frame = arch_ftrace_regs(fregs);

	return n < 6 ? regs_get_kernel_argument(&frame->regs, n) : frame->stack[n - 5];
}

#define ftrace_regs_get_instruction_pointer(fregs)	(*ftrace_regs_ip_slot(fregs))
#define ftrace_regs_set_instruction_pointer(fregs, ip)	((void)(*ftrace_regs_ip_slot(fregs) = (ip)))
#define ftrace_regs_get_frame_pointer(fregs)		(arch_ftrace_regs(fregs)->regs.bp)
#define ftrace_regs_get_return_value(fregs)		(arch_ftrace_regs(fregs)->regs.ax)
#define ftrace_regs_set_return_value(fregs, value) \
	regs_set_return_value(&arch_ftrace_regs(fregs)->regs, value)
#define ftrace_regs_query_register_offset(name)		regs_query_register_offset(name)

struct pt_regs *ftrace_partial_regs(struct ftrace_regs *fregs, struct pt_regs *regs);
unsigned long ftrace_get_symaddr(unsigned long ip);

/* An fprobe has all registers saved, so its pt_regs are never a copy. */
#define ftrace_partial_regs_update(fregs, regs)		((void)(regs))
#define ftrace_regs_at_return(regs, storage)		((struct ftrace_regs *)(regs))

/* Make ftrace_regs_caller exit through @addr, as if the site had called @addr. */
static __always_inline void arch_ftrace_set_direct_caller(struct ftrace_regs *fregs,
							  unsigned long addr)
{
	arch_ftrace_regs(fregs)->regs.orig_ax = addr;
}

#endif /* !__ASSEMBLER__ */
#endif /* CONFIG_FUNCTION_TRACER */

#ifndef __ASSEMBLER__

/* Trampolines are read-only from their creation, so there is nothing to do after boot. */
static inline void set_ftrace_ops_ro(void) { }

/* The symbol of a system call is this prefix followed by a name such as "sys_read". */
#define ARCH_SYSCALL_SYMBOL_PREFIX	"__x64_"

#if defined(CONFIG_FTRACE_SYSCALLS) && defined(CONFIG_IA32_EMULATION) && !defined(COMPILE_OFFSETS)
#include <linux/compat.h>

/* 32-bit system calls are numbered by another table, for which there are no events. */
#define ARCH_TRACE_IGNORE_COMPAT_SYSCALLS	1
#define arch_trace_is_compat_syscall(regs)	in_32bit_syscall()
#endif

#endif /* !__ASSEMBLER__ */

#endif /* _ASM_X86_FTRACE_H */
