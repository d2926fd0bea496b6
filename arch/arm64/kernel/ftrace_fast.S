/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fast trampolines of arm64; see <linux/ftrace_fast.h>. entry-ftrace.S includes this file.
 *
 * ftrace_caller branches here with the data in x15. They use only the free registers, and mask
 * interrupts instead of counting a level of preemption, which takes fewer instructions. While
 * they do, x16 has the per-CPU offset and x17 the flags to restore.
 */
#include <linux/ftrace_fast.h>

#include <asm/alternative.h>
#include <asm/ptrace.h>
#include <asm/sysreg.h>

#define PSR_I_SHIFT	7

/* A member of the reserved record. */
#define AT(offset)	[x14, #FAST_PAGE_DATA + (offset)]

/* Calls \function with x15 as its argument. The result is in x11, and no other register changes but x30. */
.macro	thunk, name, function
SYM_CODE_START_LOCAL(\name)
	stp	x29, x30, [sp, #-160]!
	mov	x29, sp
	for_thunk_regs stp
	mov	x0, x15
	bl	\function
	str	x0, [sp, #104]
	for_thunk_regs ldp
	ldp	x29, x30, [sp], #160
	ret
SYM_CODE_END(\name)
.endm

.macro	for_thunk_regs, op
	\op	x0, x1, [sp, #16]
	\op	x2, x3, [sp, #32]
	\op	x4, x5, [sp, #48]
	\op	x6, x7, [sp, #64]
	\op	x8, x9, [sp, #80]
	\op	x10, x11, [sp, #96]
	\op	x12, x13, [sp, #112]
	\op	x14, x15, [sp, #128]
	\op	x16, x17, [sp, #144]
.endm

	thunk	ftrace_fast_save_comm, trace_comm_save_current
	thunk	ftrace_fast_attend, rb_attend
	thunk	ftrace_fast_read_clock, ftrace_fast_clock

/* Gives the unwinder the frame records that ftrace_caller would, or return_to_handler. */
.macro	call_thunk, name, at_entry
	sub	sp, sp, #32
	.if \at_entry
	link_record 16, x9
	.endif
	link_record 0, x30
	bl	\name
	ldp	x29, x30, [sp]
	.if \at_entry
	ldr	x29, [sp, #16]
	.endif
	add	sp, sp, #32
.endm

.macro	fast_start, name
SYM_CODE_START(\name)
#ifdef CONFIG_ARM64_BTI_KERNEL
	bti	c
#endif
.endm

.macro	mask_irqs
	mrs	x17, daif
	msr	daifset, #3
	get_this_cpu_offset x16
.endm

.macro	return_to_site
	mov	x10, x30
	mov	x30, x9
	ret	x10
.endm

/* Falls through if the running task has passed the PID filter of the instance in x10. */
.macro	check_pids, skipped, unknown
	ldp	x11, x12, [x10, #FAST_FUNCTION_PIDS + FAST_PIDS_VERSION]
	mrs	x13, sp_el0
	ldr	w13, [x13, #FAST_TASK_PID]
	add	x11, x11, x13
	add	x12, x12, x16
	ldp	x13, x12, [x12, #FAST_PIDS_SKIPPED]
	cmp	x11, x13
	b.eq	\skipped
	cmp	x11, x12
	b.ne	\unknown
.endm

/* rb_fast_cpu_buffer(): from the per-CPU states in x15 to the buffer. Leaves the flags in w10. */
.macro	find_buffer, disabled
	add	x15, x15, x16
	ldar	w10, [x15]
	cbnz	w10, \disabled
	ldr	x15, [x15, #FAST_STATE_BUFFER]
.endm

/* rb_clocked_cpu_buffer(), after find_buffer has found a flag. */
.macro	clocked_buffer, refused
	tst	w10, #~FAST_HINTS
	b.ne	\refused
	ldr	x10, =trace_clock_reader
	ldrb	w10, [x10, x16]
	cbnz	w10, \refused
	ldr	x15, [x15, #FAST_STATE_BUFFER]
.endm

/* Falls through, with the tail in x10, if the record fits in the per-CPU buffer in x15. */
.macro	check_room, length, failed
	ldp	x10, x11, [x15, #FAST_TAIL]
	.if \length <= FAST_CALL_LENGTH
	cmp	w10, w11
	.else
	add	w12, w10, #\length - FAST_CALL_LENGTH
	cmp	w12, w11
	.endif
	b.hi	\failed
.endm

/*
 * rb_reserve_fast() in the per-CPU buffer in x15. Leaves the record's offset in w10, its time
 * in x11, the delta in x12, the sub-buffer in x13, and x14 for AT().
 */
.macro	reserve, name, length, failed
	check_room \length, \failed
	ldp	x11, x12, [x15, #FAST_LINE]
	ldr	x11, [x11]
	cmn	x12, x11, lsl #FAST_LINE_SHIFT
	b.ne	.L\name\()_no_line
alternative_if_not ARM64_HAS_ECV
	isb
	mrs	x11, cntvct_el0
alternative_else
	nop
	mrs_s	x11, SYS_CNTVCTSS_EL0
alternative_endif
	add	x11, x12, x11, lsl #FAST_LINE_SHIFT
	ldp	x12, x13, [x15, #FAST_LINE + 16]
	umulh	x11, x11, x12
	add	x11, x11, x13
.L\name\()_timed:
	ldr	x12, [x15, #FAST_LAST_TS]
	sub	x12, x11, x12
	tst	x12, #~FAST_DELTA_MAX
	b.ne	\failed
	str	x11, [x15, #FAST_OWN_TS]

	add	x13, x10, #\length
	orr	x13, x13, #FAST_ENTER
1:	ldxr	x14, [x15]
	cmp	x14, x10
	b.ne	\failed
	stxr	w14, x13, [x15]
	cbnz	w14, 1b
	str	x11, [x15, #FAST_LAST_TS]
	ldr	x13, [x15, #FAST_PAGE]
	add	x14, x13, w10, uxtw
.endm

/* The start of reserve, for a clock that is no line. */
.macro	reserve_by_clock, name, length, failed, at_entry
	check_room \length, \failed
.L\name\()_no_line:
	call_thunk ftrace_fast_read_clock, \at_entry
	b	.L\name\()_timed
.endm

/* The two headers, as record_set_header() makes them. Uses x11 and x12. */
.macro	headers, name, type, length
	ldr	x11, =FAST_HEAD(\type, \length)
	add	x12, x11, x12, lsl #FAST_TYPE_BITS
	/* The high word is 1 unless a reschedule is needed. */
	mrs	x11, sp_el0
	ldr	x11, [x11, #TSK_TI_PREEMPT]
	eor	x11, x11, #1 << 32
	cmp	x11, #15
	b.hi	.L\name\()_context
.L\name\()_depth:
	orr	x12, x12, x11, lsl #(8 * FAST_ENT_DEPTHS)
	tbnz	x17, #PSR_I_SHIFT, .L\name\()_irqs_off
.L\name\()_task:
	stur	x12, AT(0)
	mrs	x11, sp_el0
	ldr	x12, [x11, #FAST_TASK_FLAGS]
	.if FAST_TIF_LAZY
	cbnz_any x12, FAST_TIF_LAZY, .L\name\()_resched
	.endif
	cbnz_any x12, FAST_TIF_RESCHED, .L\name\()_resched
.L\name\()_migration:
	ldrh	w12, [x11, #FAST_TASK_MIGRATION]
	cbnz	w12, .L\name\()_pinned
.L\name\()_pid:
	ldr	w11, [x11, #FAST_TASK_PID]
	str	w11, AT(FAST_ENT_PID)
	ldr	x12, =trace_comm_last_pid
	ldr	w12, [x12, x16]
	cmp	w11, w12
	b.ne	.L\name\()_comm
.L\name\()_payload:
.endm

/* Branches if \reg has the one bit of \mask. */
.macro	cbnz_any, reg, mask, to
	.irp bit, 0, 1, 2, 3, 4, 5, 6, 7
	.if \mask == 1 << \bit
	tbnz	\reg, #\bit, \to
	.endif
	.endr
	.if \mask > 1 << 7
	.error "the flag is not in the low byte"
	.endif
.endm

/* Adds \flag to the headers in x12 if x11 has a bit of \mask. */
.macro	flag_if, mask, flag
	tst	x11, #\mask
	b.eq	1f
	orr	x12, x12, #\flag << (8 * FAST_ENT_FLAGS)
1:
.endm

.macro	commit, name, length
	ldr	x11, [x15, #FAST_RECORDS]
	add	x11, x11, #1
	str	x11, [x15, #FAST_RECORDS]
	add	w10, w10, #\length
	add	x13, x13, #FAST_PAGE_COMMIT
	stlr	x10, [x13]
1:	ldxr	x10, [x15]
	and	x10, x10, #~FAST_ENTER
	stxr	w11, x10, [x15]
	cbnz	w11, 1b
	ldrh	w10, [x15, #FAST_ATTENTION]
	cbnz	w10, .L\name\()_attend
.L\name\()_committed:
.endm

/* The unusual cases of headers and commit. */
.macro	unusual, name, at_entry
.L\name\()_context:
	flag_if	1 << 32, FAST_FLAG_PREEMPT_RESCHED
	flag_if	FAST_NMI_MASK, FAST_FLAG_NMI
	flag_if	FAST_HARDIRQ_MASK, FAST_FLAG_HARDIRQ
	flag_if	FAST_SOFTIRQ_OFFSET, FAST_FLAG_SOFTIRQ
	flag_if	FAST_BH_MASK, FAST_FLAG_BH_OFF
	and	x11, x11, #0xff
	cmp	x11, #15
	b.ls	.L\name\()_depth
	mov	x11, #15
	b	.L\name\()_depth

.L\name\()_irqs_off:
	orr	x12, x12, #FAST_FLAG_IRQS_OFF << (8 * FAST_ENT_FLAGS)
	b	.L\name\()_task

.L\name\()_resched:
	mov	x11, x12
	ldur	x12, AT(0)
	flag_if	FAST_TIF_RESCHED, FAST_FLAG_NEED_RESCHED
	.if FAST_TIF_LAZY
	flag_if	FAST_TIF_LAZY, FAST_FLAG_NEED_RESCHED_LAZY
	.endif
	stur	x12, AT(0)
	mrs	x11, sp_el0
	b	.L\name\()_migration

.L\name\()_pinned:
	cmp	w12, #15
	b.ls	1f
	mov	w12, #15
1:	ldrb	w11, AT(FAST_ENT_DEPTHS)
	orr	w11, w11, w12, lsl #4
	strb	w11, AT(FAST_ENT_DEPTHS)
	mrs	x11, sp_el0
	b	.L\name\()_pid

.L\name\()_comm:
	call_thunk ftrace_fast_save_comm, \at_entry
	b	.L\name\()_payload

.L\name\()_attend:
	call_thunk ftrace_fast_attend, \at_entry
	b	.L\name\()_committed
.endm

/* Falls through unless fgraph has replaced the function's return address. */
.macro	check_parent, hooked
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	adr	x10, return_to_handler
	cmp	x9, x10
	b.eq	\hooked
#endif
.endm

.macro	function, name, pids
	fast_start \name
	mask_irqs
	.if \pids
	add	x10, x15, x16
	ldr	x10, [x10, #FAST_STATE_RB]
	ldr	x10, [x10, #FAST_RB_OWNER]
	check_pids .L\name\()_committed, .L\name\()_decline
	.endif
	find_buffer .L\name\()_disabled
	check_parent .L\name\()_decline
	reserve	\name, FAST_CALL_LENGTH, .L\name\()_decline
	headers	\name, FAST_CALL_TYPE, FAST_CALL_LENGTH
	sub	x11, x30, #MCOUNT_INSN_SIZE
	stur	x11, AT(FAST_CALL_IP)
	stur	x9, AT(FAST_CALL_PARENT)
	commit	\name, FAST_CALL_LENGTH
	msr	daif, x17
	return_to_site

	unusual	\name, 1

.L\name\()_disabled:
	tst	w10, #FAST_STOPPED
	b.ne	.L\name\()_committed
	clocked_buffer .L\name\()_decline
	check_parent .L\name\()_decline
	reserve_by_clock \name, FAST_CALL_LENGTH, .L\name\()_decline, 1

.L\name\()_decline:
	msr	daif, x17
	b	.Ldeclined
	.ltorg
SYM_CODE_END(\name)
.endm

	function ftrace_fast_function, 0
	function ftrace_fast_function_pids, 1

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

/* A handler's pause is 0 or 1 here. Uses \task. */
.macro	end_pause, task
	mrs	\task, sp_el0
	str	wzr, [\task, #FAST_TASK_PAUSE]
.endm

/* handle_entry(), for a call whose caller has a frame of this recorder, or that is the first. */
.macro	graph, name, pids
	fast_start \name
	mask_irqs
	.if \pids
	ldr	x10, [x15, #FAST_GRAPH_INSTANCE]
	check_pids .L\name\()_return, .L\name\()_decline
	.endif
	mrs	x10, sp_el0
	ldr	x11, [x10, #FAST_TASK_STACK]
	cbz	x11, .L\name\()_decline
	ldr	x12, [x11, #FAST_STACK_TOP]
	sub	x11, x12, x11
	cmp	x11, #FAST_STACK_LAST
	b.eq	.L\name\()_decline

	/* Make the new frame's owner and depth from the caller's. */
	ldr	w11, [x12, #FAST_FRAME_OWNER]
	ldrh	w13, [x15, #FAST_GOPS_ID]
	cmp	w13, w11, uxth
	b.ne	.L\name\()_root
	and	w13, w11, #0xffffff
	add	w13, w13, #0x10000
	ldr	w11, [x15, #FAST_GRAPH_DEPTH_LIMIT]
	cmp	w13, w11
	b.hs	.L\name\()_return
.L\name\()_push:
	ldr	w11, [x10, #FAST_TASK_PAUSE]
	cbnz	w11, .L\name\()_decline
	mov	w11, #1
	str	w11, [x10, #FAST_TASK_PAUSE]
	orr	w13, w13, #FAST_FRAME_WRITTEN << 24
	ldr	x11, =_stext + MCOUNT_INSN_SIZE
	sub	w11, w30, w11
	stp	w11, w13, [x12, #FAST_FRAME_SIZE + FAST_FRAME_SITE]
	stp	x9, x29, [x12, #FAST_FRAME_SIZE + FAST_FRAME_RET]

	ldr	x15, [x15, #FAST_GRAPH_CPUS]
	find_buffer .L\name\()_disabled
	reserve	\name, FAST_ENTRY_LENGTH, .L\name\()_failed
	headers	\name, FAST_ENTRY_TYPE, FAST_ENTRY_LENGTH
	sub	x11, x30, #MCOUNT_INSN_SIZE
	stur	x11, AT(FAST_ENTRY_FUNC)
	mrs	x11, sp_el0
	ldr	x11, [x11, #FAST_TASK_STACK]
	ldr	x12, [x11, #FAST_STACK_TOP]
	ldrb	w9, [x12, #FAST_FRAME_SIZE + FAST_FRAME_DEPTH]
	.if TRACE_GRAPH_LONG_DEPTH
	stur	x9, AT(FAST_ENTRY_DEPTH)
	.else
	str	w9, AT(FAST_ENTRY_DEPTH)
	.endif
	ldr	x9, [x15, #FAST_OWN_TS]
	add	x12, x12, #FAST_FRAME_SIZE
	str	x9, [x12, #FAST_FRAME_START]
	stlr	x12, [x11]
	adr	x9, return_to_handler
	commit	\name, FAST_ENTRY_LENGTH
	end_pause x10
.L\name\()_return:
	msr	daif, x17
	return_to_site

	unusual	\name, 1

.L\name\()_disabled:
	tst	w10, #FAST_STOPPED
	b.ne	.L\name\()_committed
	clocked_buffer .L\name\()_failed
	reserve_by_clock \name, FAST_ENTRY_LENGTH, .L\name\()_failed, 1

.L\name\()_failed:
	end_pause x10
	b	.L\name\()_decline

.L\name\()_root:
	/* Only the sentinel has no owner. */
	ldrh	w14, [x15, #FAST_GRAPH_HAS_ROOTS]
	orr	w11, w11, w14
	tst	w11, #0xffff
	b.eq	.L\name\()_push
.L\name\()_decline:
	msr	daif, x17
	b	.Ldeclined
	.ltorg
SYM_CODE_END(\name)
.endm

	graph	ftrace_fast_graph, 0
	graph	ftrace_fast_graph_pids, 1

/* Leaves the task in x2, its shadow stack in x3 and the top frame in x4. */
.macro	test_fast_exit, fast
	mrs	x2, sp_el0
	ldr	x3, [x2, #FAST_TASK_STACK]
	ldr	x4, [x3, #FAST_STACK_TOP]
	ldrb	w5, [x4, #FAST_FRAME_FLAGS]
	tbnz	w5, #FAST_FRAME_EXIT_BIT, \fast
.endm

/* handle_return(), as a part of return_to_handler. */
.macro	fast_exit, declined
	ldp	x9, x5, [x4, #FAST_FRAME_RET]
	cmp	x5, x29
	b.ne	\declined
	mask_irqs
	ldr	w8, [x2, #FAST_TASK_PAUSE]
	add	w5, w8, #1
	str	w5, [x2, #FAST_TASK_PAUSE]

	ldrh	w5, [x4, #FAST_FRAME_OWNER]
	and	w6, w5, #FAST_MAX_GOPS - 1
	ldr	x7, =fgraph_table
	ldr	x15, [x7, x6, lsl #3]
	cbz	x15, .Lexit_failed
	ldrh	w6, [x15, #FAST_GOPS_ID]
	cmp	w5, w6
	b.ne	.Lexit_failed
	ldr	x15, [x15, #FAST_GRAPH_CPUS]
	find_buffer .Lexit_disabled

	reserve	exit, FAST_EXIT_LENGTH, .Lexit_failed
	ldr	x5, [x4, #FAST_FRAME_START]
	cmp	x11, x5
	csel	x6, x11, x5, hi
	headers	exit, FAST_EXIT_TYPE, FAST_EXIT_LENGTH
	stur	x5, AT(FAST_EXIT_CALLTIME)
	stur	x6, AT(FAST_EXIT_RETTIME)
	ldr	w5, [x4, #FAST_FRAME_SITE]
	ldr	x6, =_stext
	add	x5, x6, w5, sxtw
	stur	x5, AT(FAST_EXIT_FUNC)
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	stur	x0, AT(FAST_EXIT_RETVAL)
#endif
	ldrb	w5, [x4, #FAST_FRAME_DEPTH]
	ldr	w6, [x2, #FAST_TASK_OVERRUN]
	stp	w5, w6, AT(FAST_EXIT_DEPTH)
	commit	exit, FAST_EXIT_LENGTH

	mov	x30, x9
	sub	x4, x4, #FAST_FRAME_SIZE
	str	x4, [x3, #FAST_STACK_TOP]
	str	w8, [x2, #FAST_TASK_PAUSE]
	msr	daif, x17
	ret

	unusual	exit, 0

.Lexit_disabled:
	clocked_buffer .Lexit_failed
	reserve_by_clock exit, FAST_EXIT_LENGTH, .Lexit_failed, 0

.Lexit_failed:
	str	w8, [x2, #FAST_TASK_PAUSE]
	msr	daif, x17
	b	\declined
	.ltorg
.endm

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */
