/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trampolines between a call site and a callback, and fgraph's return trampoline.
 *
 * A site leaves the traced function's return address in x9, and its own return address in
 * x30. The function has not done anything yet: x0-x8 are live, x10-x17 are free, and the
 * return address is neither signed nor on the shadow call stack.
 */
#include <linux/cfi_types.h>
#include <linux/linkage.h>

#include <asm/asm-offsets.h>
#include <asm/assembler.h>
#include <asm/ftrace.h>

/* The frame record of ftrace_caller in struct __arch_ftrace_regs. */
#define FREGS_LINK	(FREGS_PC - 8)

/* ->fast_entry and ->fast_data of a route. */
#define FTRACE_OPS_FAST	(FTRACE_OPS_FUNC + 16)

	.text

/* Load the route pointer that precedes the traced function. It is never NULL. */
.macro	load_route, reg
	and	\reg, x30, #~7
	ldr	\reg, [\reg, #-FTRACE_ROUTE_BELOW]
.endm

/* Apply \op to the live registers other than x0 and x1. \direct maps to direct_tramp. */
.macro	for_upper_regs, op, direct
	\op	x2, x3, [sp, #FREGS_X2]
	\op	x4, x5, [sp, #FREGS_X4]
	\op	x6, x7, [sp, #FREGS_X6]
	\op	x8, \direct, [sp, #FREGS_X8]
.endm

.macro	link_record, offset, address
	stp	x29, \address, [sp, #\offset]
	add	x29, sp, #\offset
.endm

/* Load x29, and the two return addresses into the given registers. Drop the frame. */
.macro	close_frame, site, parent
	ldr	\site, [sp, #FREGS_PC]
	ldp	x29, \parent, [sp, #FREGS_FP]
	ldp	x0, x1, [sp], #FREGS_SIZE
.endm

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
SYM_CODE_START(ftrace_direct_caller)
	load_route x17
	ldr	x17, [x17, #FTRACE_OPS_DIRECT_CALL]
	cbz	x17, ftrace_caller		// the site is changing routes
	br	x17
SYM_CODE_END(ftrace_direct_caller)

/* A direct call's trampoline that does nothing. */
SYM_CODE_START(ftrace_stub_direct_tramp)
	bti	c
	mov	x17, x30
	mov	x30, x9
	ret	x17
SYM_CODE_END(ftrace_stub_direct_tramp)
#endif

SYM_CODE_START(ftrace_caller)
#ifdef CONFIG_ARM64_BTI_KERNEL
	bti	c				// a module's veneer branches via x16
#endif
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS
	/*
	 * The address dependency pairs with the smp_wmb() in arch_ftrace_patch_site(),
	 * and orders the load of the route pointer before the loads of the route's
	 * members.
	 */
	load_route x17
#endif
#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES
	ldp	x16, x15, [x17, #FTRACE_OPS_FAST]
	cbnz	x16, .Lfast
.Lcall_back:
#endif
	stp	x0, x1, [sp, #-FREGS_SIZE]!
	for_upper_regs stp, xzr
	link_record FREGS_FP, x9
	link_record FREGS_LINK, x30

	sub	x0, x30, #MCOUNT_INSN_SIZE
	mov	x1, x9
	mov	x3, sp
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS
	ldp	x16, x2, [x17, #FTRACE_OPS_FUNC]	// ->func and ->private
	blr	x16
#else
	bl	arch_ftrace_ops_list_func
#endif

	for_upper_regs ldp, x17
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
	cbnz	x17, .Lleave_by_direct_call
#endif
	close_frame site=x9, parent=x30
	ret	x9

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
.Lleave_by_direct_call:
	close_frame site=x30, parent=x9
	br	x17
#endif

#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES
.Lfast:
	br	x16
.Ldeclined:
	load_route x17
	b	.Lcall_back
#endif
SYM_CODE_END(ftrace_caller)

#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES
#include "ftrace_fast.S"
#endif

SYM_TYPED_FUNC_START(ftrace_stub)
	ret
SYM_FUNC_END(ftrace_stub)

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
/*
 * A function traced by fgraph returns here, with its caller's x29 and with this address
 * in x30. Its result takes at most x0 and x1.
 */
SYM_CODE_START(return_to_handler)
#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES
	test_fast_exit .Lfast_exit
.Lexit_in_c:
#endif
	/* The unwinder resolves this frame record while the call is on the shadow stack. */
	stp	x0, x1, [sp, #-32]!
	link_record 16, x30
	add	x1, x29, #8
	bl	ftrace_return_to_handler
	mov	x30, x0
	ldr	x29, [sp, #16]
	ldp	x0, x1, [sp], #32
	ret
#ifdef CONFIG_FTRACE_FAST_TRAMPOLINES
.Lfast_exit:
	fast_exit .Lexit_in_c
#endif
SYM_CODE_END(return_to_handler)
#endif
