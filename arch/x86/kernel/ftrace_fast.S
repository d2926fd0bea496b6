/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fast trampolines of x86-64; see <linux/ftrace_fast.h>. ftrace_64.S includes this file.
 *
 * A route's trampoline jumps here with its data in %r11. On entry to a function only %r10,
 * %r11 and the flags are dead, so %rax and %rdx are saved first.
 */
#include <linux/ftrace_fast.h>

#include <asm/percpu.h>
#include <asm/processor-flags.h>

#define CURRENT		PER_CPU_VAR(TRACE_X86_CURRENT)
#define PREEMPT_COUNT	PER_CPU_VAR(TRACE_X86_PREEMPT_COUNT)
#define CLOCK_OFFSET	PER_CPU_VAR(cyc2ns + FAST_HOST_OFFSET)
#define LINE_OFFSET	FAST_LINE
#define LINE_SLOPE	(FAST_LINE + 8)

/* The top bit of the count is clear if a reschedule is needed. */
#ifdef CONFIG_HAS_SEPARATE_PREEMPT_RESCHED_BITS
#define COUNT(op)	op##q
#define COUNT_REG	%rdx
#define COUNT_TOP	0x8000000000000000
#else
#define COUNT(op)	op##l
#define COUNT_REG	%edx
#define COUNT_TOP	0x80000000
#endif

#ifdef CONFIG_PREEMPT_COUNT
#define HELD		1
#else
#define HELD		0
#endif

/* A member of the reserved record, whose length is \length. */
#define AT(offset)	(FAST_PAGE_DATA - \length + (offset))(%rax, %r10)

/* Calls \function with %r11 as its argument, and leaves the result in %rdx. The flags change too. */
.macro THUNK name, function
SYM_FUNC_START_LOCAL(\name)
	.irp reg, rax, rcx, rsi, rdi, r8, r9, r10, r11
	pushq	%\reg
	.endr
	movq	%r11, %rdi
	call	\function
	movq	%rax, %rdx
	.irp reg, r11, r10, r9, r8, rdi, rsi, rcx, rax
	popq	%\reg
	.endr
	RET
SYM_FUNC_END(\name)
STACK_FRAME_NON_STANDARD_FP(\name)
.endm

THUNK ftrace_fast_save_comm, trace_comm_save_current
THUNK ftrace_fast_attend, rb_attend
THUNK ftrace_fast_read_clock, ftrace_fast_clock
#ifdef CONFIG_PREEMPTION
THUNK ftrace_fast_preempt, trace_function_preempt
#endif

/* The ordinary trampoline, for \function and with %r11 in place of the ops. */
.macro DECLINED name, function
SYM_FUNC_START_LOCAL(\name)
	OPEN_FRAME
	movq	$0, CS(%rsp)
	LOAD	%rdi, RESUME
	subq	$MCOUNT_INSN_SIZE, %rdi
	LOAD	%rsi, PARENT
	movq	%r11, %rdx
	movq	%rsp, %rcx
	call	\function
	DROP_FRAME
	RET
SYM_FUNC_END(\name)
STACK_FRAME_NON_STANDARD_FP(\name)
.endm

/* Falls through if the running task has passed the PID filter of the instance in %r10. */
.macro CHECK_PIDS skipped, unknown
	movq	CURRENT, %rax
	movl	FAST_TASK_PID(%rax), %eax
	addq	FAST_FUNCTION_PIDS + FAST_PIDS_VERSION(%r10), %rax
	movq	FAST_FUNCTION_PIDS + FAST_PIDS_VERDICTS(%r10), %rdx
	cmpq	%rax, %gs:FAST_PIDS_SKIPPED(%rdx)
	je	\skipped
	cmpq	%rax, %gs:FAST_PIDS_PASSED(%rdx)
	jne	\unknown
.endm

/* Falls through, with the tail in %r10, if the record fits in the per-CPU buffer in %r11. */
.macro CHECK_ROOM length, failed
	movq	FAST_TAIL(%r11), %r10
	.if \length <= FAST_CALL_LENGTH
	cmpl	FAST_CALL_LIMIT(%r11), %r10d
	.else
	leal	\length - FAST_CALL_LENGTH(%r10), %eax
	cmpl	FAST_CALL_LIMIT(%r11), %eax
	.endif
	ja	\failed
.endm

/*
 * rb_reserve_fast() in the per-CPU buffer in %r11. Leaves the sub-buffer in %rax, the offset
 * after the record in %r10, and the time delta in %rdx.
 */
.macro RESERVE name, length, failed
	CHECK_ROOM \length, \failed
	movq	CLOCK_OFFSET, %rax
	cmpq	LINE_OFFSET(%r11), %rax
	jne	.L\name\()_no_line
	rdtsc
	shlq	$34, %rdx
	leaq	(%rdx, %rax, 4), %rax
	mulq	LINE_SLOPE(%r11)
	addq	LINE_OFFSET(%r11), %rdx
.L\name\()_timed:
	movq	%rdx, %rax
	subq	FAST_LAST_TS(%r11), %rdx
	cmpq	$FAST_DELTA_MAX, %rdx
	ja	\failed
	movq	%rax, FAST_OWN_TS(%r11)

	movq	%r10, %rax
	addq	$(\length + FAST_ENTER), %r10
	cmpxchgq %r10, FAST_TAIL(%r11)
	jne	\failed
	addq	%rdx, FAST_LAST_TS(%r11)
	leal	\length(%rax), %r10d
	movq	FAST_PAGE(%r11), %rax
.endm

/* rb_clocked_cpu_buffer(): from the per-CPU states in %r11, which have a flag set, to the buffer. */
.macro CLOCKED_BUFFER refused
	testl	$~FAST_HINTS, %gs:FAST_STATE_DISABLED(%r11)
	jnz	\refused
	cmpb	$0, PER_CPU_VAR(trace_clock_reader)
	jne	\refused
	movq	%gs:FAST_STATE_BUFFER(%r11), %r11
.endm

/* The start of RESERVE, for a clock that is no line. */
.macro RESERVE_BY_CLOCK name, length, failed
	CHECK_ROOM \length, \failed
.L\name\()_no_line:
	call	ftrace_fast_read_clock
	jmp	.L\name\()_timed
.endm

/*
 * The two headers, as record_set_header() makes them. \held is what the trampoline has added
 * to the preempt count. With \masked, it has disabled interrupts and pushed the flags.
 */
.macro HEADERS name, type, length, held, masked
	.pushsection .rodata
	.balign	8
.L\name\()_head:
	.quad	FAST_HEAD(\type, \length) - (\held << 56)
.L\name\()_usual:
	.quad	COUNT_TOP + \held + 15
	.popsection

	shlq	$FAST_TYPE_BITS, %rdx
	addq	.L\name\()_head(%rip), %rdx
	movq	%rdx, AT(0)

	COUNT(mov) PREEMPT_COUNT, COUNT_REG
	COUNT(cmp) .L\name\()_usual(%rip), COUNT_REG
	jg	.L\name\()_context
.L\name\()_depth:
	addb	%dl, AT(FAST_ENT_DEPTHS)

	.if \masked
	testb	$(X86_EFLAGS_IF >> 8), 1(%rsp)
	.else
	pushfq
	popq	%rdx
	testb	$(X86_EFLAGS_IF >> 8), %dh
	.endif
	jz	.L\name\()_irqs_off
.L\name\()_task:
	movq	CURRENT, %rdx
	testl	$(FAST_TIF_RESCHED | FAST_TIF_LAZY), FAST_TASK_FLAGS(%rdx)
	jnz	.L\name\()_resched
.L\name\()_migration:
	cmpw	$0, FAST_TASK_MIGRATION(%rdx)
	jne	.L\name\()_pinned
.L\name\()_pid:
	movl	FAST_TASK_PID(%rdx), %edx
	movl	%edx, AT(FAST_ENT_PID)
	cmpl	PER_CPU_VAR(trace_comm_last_pid), %edx
	jne	.L\name\()_comm
.L\name\()_payload:
.endm

.macro FLAG_IF length, mask, source, flag
	testl	$(\mask), \source
	jz	1f
	orb	$\flag, AT(FAST_ENT_FLAGS)
1:
.endm

.macro COMMIT name
	incq	FAST_RECORDS(%r11)
	movq	%r10, FAST_PAGE_COMMIT(%rax)
	andq	$~FAST_ENTER, FAST_TAIL(%r11)
	cmpw	$0, FAST_ATTENTION(%r11)
	jne	.L\name\()_attend
.L\name\()_committed:
.endm

/* The unusual cases of HEADERS and COMMIT. */
.macro UNUSUAL name, length, held
.L\name\()_context:
	COUNT(test) COUNT_REG, COUNT_REG
	js	1f
	orb	$FAST_FLAG_PREEMPT_RESCHED, AT(FAST_ENT_FLAGS)
1:	FLAG_IF	\length, FAST_NMI_MASK, %edx, FAST_FLAG_NMI
	FLAG_IF	\length, FAST_HARDIRQ_MASK, %edx, FAST_FLAG_HARDIRQ
	FLAG_IF	\length, FAST_SOFTIRQ_OFFSET, %edx, FAST_FLAG_SOFTIRQ
	FLAG_IF	\length, FAST_BH_MASK, %edx, FAST_FLAG_BH_OFF
	cmpb	$(\held + 15), %dl
	jbe	.L\name\()_depth
	movb	$(\held + 15), %dl
	jmp	.L\name\()_depth

.L\name\()_irqs_off:
	orb	$FAST_FLAG_IRQS_OFF, AT(FAST_ENT_FLAGS)
	jmp	.L\name\()_task

.L\name\()_resched:
	FLAG_IF	\length, FAST_TIF_RESCHED, FAST_TASK_FLAGS(%rdx), FAST_FLAG_NEED_RESCHED
	.if FAST_TIF_LAZY
	FLAG_IF	\length, FAST_TIF_LAZY, FAST_TASK_FLAGS(%rdx), FAST_FLAG_NEED_RESCHED_LAZY
	.endif
	jmp	.L\name\()_migration

.L\name\()_pinned:
	movzwl	FAST_TASK_MIGRATION(%rdx), %edx
	cmpl	$15, %edx
	jbe	1f
	movl	$15, %edx
1:	shll	$4, %edx
	orb	%dl, AT(FAST_ENT_DEPTHS)
	movq	CURRENT, %rdx
	jmp	.L\name\()_pid

.L\name\()_comm:
	call	ftrace_fast_save_comm
	jmp	.L\name\()_payload

.L\name\()_attend:
	call	ftrace_fast_attend
	jmp	.L\name\()_committed
.endm

DECLINED ftrace_fast_function_declined, trace_function_declined

/* Falls through unless fgraph has replaced the function's return address. */
.macro CHECK_PARENT hooked
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	cmpq	$return_to_handler, 24(%rsp)
	je	\hooked
#endif
.endm

/* On the stack: %rdx, %rax, the address after the site, and the function's return address. */
.macro FUNCTION name, pids, length=FAST_CALL_LENGTH
SYM_FUNC_START(\name)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	pushq	%rax
	pushq	%rdx
	.if \pids
	movq	%gs:FAST_STATE_RB(%r11), %r10
	movq	FAST_RB_OWNER(%r10), %r10
	CHECK_PIDS .L\name\()_return, .L\name\()_new_task
	.endif
	.if HELD
	COUNT(inc) PREEMPT_COUNT
	.endif
	cmpl	$0, %gs:FAST_STATE_DISABLED(%r11)
	jne	.L\name\()_disabled
	movq	%gs:FAST_STATE_BUFFER(%r11), %r11
	CHECK_PARENT .L\name\()_failed

	RESERVE	\name, \length, .L\name\()_failed
	HEADERS	\name, FAST_CALL_TYPE, \length, HELD, 0
	movq	16(%rsp), %rdx
	subq	$MCOUNT_INSN_SIZE, %rdx
	movq	%rdx, AT(FAST_CALL_IP)
	movq	24(%rsp), %rdx
	movq	%rdx, AT(FAST_CALL_PARENT)
	COMMIT	\name

	.if HELD
	COUNT(dec) PREEMPT_COUNT
#ifdef CONFIG_PREEMPTION
	jz	.L\name\()_preempt
#endif
	.endif
.L\name\()_return:
	popq	%rdx
	popq	%rax
	RET

#ifdef CONFIG_PREEMPTION
.L\name\()_preempt:
	call	ftrace_fast_preempt
	jmp	.L\name\()_return
#endif
	UNUSUAL	\name, \length, HELD

.L\name\()_disabled:
	testl	$FAST_STOPPED, %gs:FAST_STATE_DISABLED(%r11)
	jnz	.L\name\()_committed
	CLOCKED_BUFFER .L\name\()_refused
	CHECK_PARENT .L\name\()_failed
	RESERVE_BY_CLOCK \name, \length, .L\name\()_failed

.L\name\()_failed:
	movq	FAST_STATE(%r11), %r11
	movq	FAST_STATE_RB(%r11), %r11
	jmp	.L\name\()_decline
	.if \pids
.L\name\()_new_task:
	.if HELD
	COUNT(inc) PREEMPT_COUNT
	.endif
	.endif
.L\name\()_refused:
	movq	%gs:FAST_STATE_RB(%r11), %r11
.L\name\()_decline:
	popq	%rdx
	popq	%rax
	jmp	ftrace_fast_function_declined
SYM_FUNC_END(\name)
STACK_FRAME_NON_STANDARD_FP(\name)
.endm

FUNCTION ftrace_fast_function, 0
FUNCTION ftrace_fast_function_pids, 1

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

DECLINED ftrace_fast_graph_declined, trace_graph_call

/* Ends a handler, as handler_end() does. The flags that it began with are on the stack. */
.macro END_HANDLER task
	decl	FAST_TASK_PAUSE(\task)
	popq	%rdx
	testb	$(X86_EFLAGS_IF >> 8), %dh
	jz	1f
	sti
1:
.endm

/*
 * handle_entry(), for a call whose caller has a frame of this recorder, or that is the first
 * on the shadow stack. Interrupts leave the top of that stack as they found it, so only the
 * new frame has to wait until they are disabled.
 */
.macro GRAPH name, pids, length=FAST_ENTRY_LENGTH
SYM_FUNC_START(\name)
	ANNOTATE_NOENDBR
	CALL_DEPTH_ACCOUNT
	pushq	%rax
	pushq	%rdx
	.if \pids
	movq	FAST_GRAPH_INSTANCE(%r11), %r10
	CHECK_PIDS .L\name\()_return, .L\name\()_decline
	.endif
	movq	CURRENT, %rax
	movq	FAST_TASK_STACK(%rax), %rdx
	testq	%rdx, %rdx
	jz	.L\name\()_decline
	leaq	FAST_STACK_LAST(%rdx), %r10
	movq	FAST_STACK_TOP(%rdx), %rdx
	cmpq	%rdx, %r10
	je	.L\name\()_decline

	/* Make the new frame's owner and depth from the caller's. */
	movl	FAST_FRAME_OWNER(%rdx), %r10d
	cmpw	FAST_GOPS_ID(%r11), %r10w
	jne	.L\name\()_root
	andl	$0xffffff, %r10d
	addl	$0x10000, %r10d
	cmpl	FAST_GRAPH_DEPTH_LIMIT(%r11), %r10d
	jae	.L\name\()_return
.L\name\()_push:
	cmpl	$0, FAST_TASK_PAUSE(%rax)
	jne	.L\name\()_decline

	/* From here, the stack has the flags, %r11, %rcx, %rdx, %rax, the site and the slot. */
	pushq	%rcx
	pushq	%r11
	pushfq
	cli
	incl	FAST_TASK_PAUSE(%rax)
	leaq	FAST_FRAME_SIZE(%rdx), %rcx
	orl	$(FAST_FRAME_WRITTEN << 24), %r10d
	movl	%r10d, FAST_FRAME_OWNER(%rcx)
	leaq	48(%rsp), %r10
	movq	%r10, FAST_FRAME_KEY(%rcx)
	movq	48(%rsp), %rdx
	movq	%rdx, FAST_FRAME_RET(%rcx)

	movq	FAST_GRAPH_CPUS(%r11), %r11
	cmpl	$0, %gs:FAST_STATE_DISABLED(%r11)
	jne	.L\name\()_disabled
	movq	%gs:FAST_STATE_BUFFER(%r11), %r11
	RESERVE	\name, \length, .L\name\()_failed
	HEADERS	\name, FAST_ENTRY_TYPE, \length, 0, 1
	movq	40(%rsp), %rdx
	subq	$MCOUNT_INSN_SIZE, %rdx
	movq	%rdx, AT(FAST_ENTRY_FUNC)
	subq	$_stext, %rdx
	movl	%edx, FAST_FRAME_SITE(%rcx)
	movzbl	FAST_FRAME_DEPTH(%rcx), %edx
	.if TRACE_GRAPH_LONG_DEPTH
	movq	%rdx, AT(FAST_ENTRY_DEPTH)
	.else
	movl	%edx, AT(FAST_ENTRY_DEPTH)
	.endif
	movq	FAST_OWN_TS(%r11), %rdx
	movq	%rdx, FAST_FRAME_START(%rcx)
	COMMIT	\name

	movq	CURRENT, %rax
	movq	FAST_TASK_STACK(%rax), %rdx
	movq	%rcx, FAST_STACK_TOP(%rdx)
	/* Addressed from %rsp, so that the CPU matches it with the return early. */
	movq	$return_to_handler, 48(%rsp)
.L\name\()_end:
	END_HANDLER %rax
	popq	%r11
	popq	%rcx
.L\name\()_return:
	popq	%rdx
	popq	%rax
	RET

	UNUSUAL	\name, \length, 0

.L\name\()_disabled:
	testl	$FAST_STOPPED, %gs:FAST_STATE_DISABLED(%r11)
	jnz	.L\name\()_end
	CLOCKED_BUFFER .L\name\()_failed
	RESERVE_BY_CLOCK \name, \length, .L\name\()_failed

.L\name\()_failed:
	movq	CURRENT, %rax
	END_HANDLER %rax
	popq	%r11
	popq	%rcx
	jmp	.L\name\()_decline

.L\name\()_root:
	/* Only the sentinel has no owner. */
	orw	FAST_GRAPH_HAS_ROOTS(%r11), %r10w
	movzwl	FAST_GOPS_ID(%r11), %r10d
	jz	.L\name\()_push
.L\name\()_decline:
	popq	%rdx
	popq	%rax
	jmp	ftrace_fast_graph_declined
SYM_FUNC_END(\name)
STACK_FRAME_NON_STANDARD_FP(\name)
.endm

GRAPH ftrace_fast_graph, 0
GRAPH ftrace_fast_graph_pids, 1

/*
 * handle_return(), as a part of return_to_handler. The slot is on top of the stack. The task is
 * kept in %rsi, its shadow stack in %r8 and the top frame in %r9.
 */
.macro FAST_EXIT declined, length=FAST_EXIT_LENGTH
	movq	CURRENT, %rsi
	movq	FAST_TASK_STACK(%rsi), %r8
	movq	FAST_STACK_TOP(%r8), %r9
	testb	$(1 << FAST_FRAME_EXIT_BIT), FAST_FRAME_FLAGS(%r9)
	jz	\declined
	cmpq	%rsp, FAST_FRAME_KEY(%r9)
	jne	\declined
	movq	%rax, %rdi
	movq	%rdx, %rcx
	pushfq
	cli
	incl	FAST_TASK_PAUSE(%rsi)

	movzwl	FAST_FRAME_OWNER(%r9), %eax
	movl	%eax, %edx
	andl	$(FAST_MAX_GOPS - 1), %edx
	movq	fgraph_table(, %rdx, 8), %r11
	testq	%r11, %r11
	jz	.Lexit_failed
	cmpw	FAST_GOPS_ID(%r11), %ax
	jne	.Lexit_failed
	movq	FAST_GRAPH_CPUS(%r11), %r11
	cmpl	$0, %gs:FAST_STATE_DISABLED(%r11)
	jne	.Lexit_disabled
	movq	%gs:FAST_STATE_BUFFER(%r11), %r11

	RESERVE	exit, \length, .Lexit_failed
	HEADERS	exit, FAST_EXIT_TYPE, \length, 0, 1
	movslq	FAST_FRAME_SITE(%r9), %rdx
	addq	$_stext, %rdx
	movq	%rdx, AT(FAST_EXIT_FUNC)
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	movq	%rdi, AT(FAST_EXIT_RETVAL)
#endif
	movzbl	FAST_FRAME_DEPTH(%r9), %edx
	movl	%edx, AT(FAST_EXIT_DEPTH)
	movl	FAST_TASK_OVERRUN(%rsi), %edx
	movl	%edx, AT(FAST_EXIT_OVERRUN)
	movq	FAST_FRAME_START(%r9), %rdx
	movq	%rdx, AT(FAST_EXIT_CALLTIME)
	cmpq	FAST_OWN_TS(%r11), %rdx
	cmovbq	FAST_OWN_TS(%r11), %rdx
	movq	%rdx, AT(FAST_EXIT_RETTIME)
	COMMIT	exit

	movq	FAST_FRAME_RET(%r9), %rdx
	movq	%rdx, 8(%rsp)
	subq	$FAST_FRAME_SIZE, FAST_STACK_TOP(%r8)
	END_HANDLER %rsi
	movq	%rdi, %rax
	movq	%rcx, %rdx
	popq	%rdi
	RETURN_TO_RDI

	UNUSUAL	exit, \length, 0

.Lexit_disabled:
	CLOCKED_BUFFER .Lexit_failed
	RESERVE_BY_CLOCK exit, \length, .Lexit_failed

.Lexit_failed:
	END_HANDLER %rsi
	movq	%rdi, %rax
	movq	%rcx, %rdx
	jmp	\declined
.endm

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */
