/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trampolines between a call site and a callback, and fgraph's return trampoline.
 *
 * ftrace_caller and ftrace_regs_caller are also the templates for the trampoline of every
 * route, and ORC unwinds a copy by using the same offset in its template. A copy differs
 * in the ops, the callback and the return, each of which has a label, and in the jump to a
 * fast trampoline. Any other reference to an address outside the template is relocated.
 */
#include <linux/cfi_types.h>
#include <linux/export.h>
#include <linux/linkage.h>
#include <linux/objtool.h>

#include <asm/asm-offsets.h>
#include <asm/cache.h>
#include <asm/ftrace.h>
#include <asm/nops.h>
#include <asm/nospec-branch.h>
#include <asm/ptrace-abi.h>
#include <asm/segment.h>
#include <asm/unwind_hints.h>

/* Offsets in struct __arch_ftrace_regs. Those of its pt_regs are RDI and so on. */
#define RESUME		(FRAME_SIZE + FTRACE_LINK_WORDS * 8)
#define PARENT		(RESUME + 8)

	.code64
	.section .text, "ax"

.macro LABEL name
SYM_INNER_LABEL(\name, SYM_L_GLOBAL)
	ANNOTATE_NOENDBR
.endm

/* Apply \op to each register that may be live on entry to a C function. */
.macro FOR_LIVE_REGS op
	\op	%rdi, RDI
	\op	%rsi, RSI
	\op	%rdx, RDX
	\op	%rcx, RCX
	\op	%r8, R8
	\op	%r9, R9
	\op	%rax, RAX
.endm

.macro FOR_OTHER_REGS op
	\op	%rbx, RBX
	\op	%r10, R10
	\op	%r11, R11
	\op	%r12, R12
	\op	%r13, R13
	\op	%r14, R14
	\op	%r15, R15
.endm

.macro STORE reg, slot
	movq	\reg, \slot(%rsp)
.endm

.macro LOAD reg, slot
	movq	\slot(%rsp), \reg
.endm

/* Build the frame without changing the flags. */
.macro OPEN_FRAME
#ifdef CONFIG_FRAME_POINTER
	/* The traced function has no frame record yet. Push one for it, then our own. */
	pushq	8(%rsp)
	pushq	%rbp
	movq	%rsp, %rbp
	pushq	16(%rsp)
	pushq	%rbp
	movq	%rsp, %rbp
	leaq	-FRAME_SIZE(%rsp), %rsp
	FOR_LIVE_REGS STORE
	LOAD	%rax, (FRAME_SIZE + 16)
	STORE	%rax, RBP
#else
	leaq	-FRAME_SIZE(%rsp), %rsp
	FOR_LIVE_REGS STORE
	STORE	%rbp, RBP
#endif
.endm

/* Call the callback. On entry, %rdi holds the address that follows the site. */
.macro CALL_BACK name
	subq	$MCOUNT_INSN_SIZE, %rdi
	LOAD	%rsi, PARENT
	movq	%rsp, %rcx
	LABEL	\name\()_ops
	movabsq	$0, %rdx
	LABEL	\name\()_call
	call	arch_ftrace_ops_list_func
.endm

.macro DROP_FRAME
	FOR_LIVE_REGS LOAD
	LOAD	%rbp, RBP
	leaq	RESUME(%rsp), %rsp
.endm

.macro CLOSE_FRAME name
	DROP_FRAME
	LABEL	\name\()_return
	RET
.endm

SYM_FUNC_START(ftrace_caller)
	ANNOTATE_NOENDBR
	/* Only the sites of an ops that has ->fast_data come through these two instructions. */
	movabsq	$0, %r11
	LABEL	ftrace_caller_fast
	.byte	BYTES_NOP5
	LABEL	ftrace_caller_plain
	CALL_DEPTH_ACCOUNT
	OPEN_FRAME
	movq	$0, CS(%rsp)
	LOAD	%rdi, RESUME

	CALL_BACK ftrace_caller

	CLOSE_FRAME ftrace_caller
SYM_FUNC_END(ftrace_caller)
STACK_FRAME_NON_STANDARD_FP(ftrace_caller)

SYM_FUNC_START(ftrace_regs_caller)
	ANNOTATE_NOENDBR
	OPEN_FRAME
	pushfq
	popq	%rax
	STORE	%rax, EFLAGS
	CALL_DEPTH_ACCOUNT
	FOR_OTHER_REGS STORE
	movq	$__KERNEL_CS, CS(%rsp)
	movq	$__KERNEL_DS, SS(%rsp)
	movq	$0, ORIG_RAX(%rsp)
	leaq	PARENT(%rsp), %rax
	STORE	%rax, RSP
	LOAD	%rdi, RESUME
	STORE	%rdi, RIP

	CALL_BACK ftrace_regs_caller

	/* The callbacks may have changed any register but the stack pointer. */
	LOAD	%rax, RIP
	STORE	%rax, RESUME
	FOR_OTHER_REGS LOAD
	cmpq	$0, ORIG_RAX(%rsp)
	je	1f

	/* Exit through a direct call. On entry to a function, %r11 and the flags are dead. */
	LOAD	%r11, ORIG_RAX
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_JMP
	/* One that expects a jump takes the place of the address after the site. */
	btsq	$63, %r11
	jc	2f
	STORE	%r11, RESUME
	jmp	1f
2:
#endif
	DROP_FRAME
	call	ftrace_go_to_r11
	ud2

1:	pushq	EFLAGS(%rsp)
	popfq
	CLOSE_FRAME ftrace_regs_caller
SYM_FUNC_END(ftrace_regs_caller)
STACK_FRAME_NON_STANDARD_FP(ftrace_regs_caller)

/*
 * Jump to %r11 by a call and a return, because the trampoline of a direct call need not
 * start with endbr64.
 */
SYM_FUNC_START_LOCAL(ftrace_go_to_r11)
	movq	%r11, (%rsp)
	RET
SYM_FUNC_END(ftrace_go_to_r11)

/* A direct call's trampoline that does nothing. */
SYM_FUNC_START(ftrace_stub_direct_tramp)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	RET
SYM_FUNC_END(ftrace_stub_direct_tramp)

/* The target of the compiler's calls, until they are turned into NOPs. */
SYM_FUNC_START(__fentry__)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	RET
SYM_FUNC_END(__fentry__)
EXPORT_SYMBOL(__fentry__)

SYM_TYPED_FUNC_START(ftrace_stub)
	CALL_DEPTH_ACCOUNT
	RET
SYM_FUNC_END(ftrace_stub)

.macro RETURN_TO_RDI
	/* The frame is gone. The unwinder warns of an empty one, so it must stop here. */
	UNWIND_HINT_UNDEFINED
#if defined(CONFIG_X86_KERNEL_IBT) || defined(CONFIG_MITIGATION_RETPOLINE) || \
	defined(CONFIG_CFI) || defined(CONFIG_CFI_CLANG)
	/*
	 * Jump to %rdi. A bare return would unbalance the return predictor, so call,
	 * replace the return address, and return. This is the kernel's own retpoline
	 * idiom: the sequence behind JMP_NOSPEC in <asm/nospec-branch.h>, whose thunks
	 * are built from the POLINE macro that is private to arch/x86/lib/retpoline.S.
	 *
	 * JMP_NOSPEC itself cannot be used. It becomes a plain indirect jump if
	 * retpolines are not configured or not in use, so under IBT its target must be an
	 * endbr64, and a return address is not one.
	 *
	 * Call depth tracking does not count this call, so it must not count the return
	 * either. The alternative therefore bypasses the return thunk, as the kernel's
	 * jump thunks do.
	 */
	ANNOTATE_INTRA_FUNCTION_CALL
	call	1f
	int3
1:	movq	%rdi, (%rsp)
	ALTERNATIVE __stringify(RET), __stringify(ANNOTATE_UNRET_SAFE; ret; int3), X86_FEATURE_CALL_DEPTH
#else
	jmp	*%rdi
	int3
#endif
.endm

#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES
#include "ftrace_fast.S"
#endif

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
/*
 * A function traced by fgraph returns here, with %rsp just above the slot that held its
 * return address. Only the two result registers are live.
 *
 * That return is always mispredicted, so the CPU has fetched nothing from here yet. The code
 * therefore starts a cache line, and the usual case takes no branch.
 */
	.balign	L1_CACHE_BYTES
SYM_CODE_START(return_to_handler)
	UNWIND_HINT_UNDEFINED
	ANNOTATE_NOENDBR
	/* Refill the slot. The unwinder resolves it while the call is on the shadow stack. */
	pushq	$return_to_handler
	UNWIND_HINT_FUNC
#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES
	FAST_EXIT .Lexit_in_c
.Lexit_in_c:
#endif
	movq	%rsp, %rsi
	pushq	%rax
	pushq	%rdx
	movq	%rax, %rdi
	call	ftrace_return_to_handler
	movq	%rax, %rdi
	popq	%rdx
	popq	%rax
	addq	$8, %rsp
	RETURN_TO_RDI
SYM_CODE_END(return_to_handler)
#endif
