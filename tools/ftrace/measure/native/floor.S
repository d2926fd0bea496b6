/* SPDX-License-Identifier: GPL-2.0 */
/* What no tracer with timestamps can go below: trampolines that read the counter and record nothing. */

.macro READ_TIME
	pushq	%rax
	pushq	%rdx
	rdtsc
	popq	%rdx
	popq	%rax
.endm

	.text
	.globl	floor_call, floor_graph

/* Hooks the return as well, as fgraph does. */
floor_graph:
	movq	top(%rip), %r11
	addq	$8, top(%rip)
	movq	8(%rsp), %r10
	movq	%r10, (%r11)
	movq	$floor_return, 8(%rsp)
floor_call:
	READ_TIME
	ret

floor_return:
	READ_TIME
	subq	$8, top(%rip)
	movq	top(%rip), %r11
	jmp	*(%r11)

	.data
	.balign	8
top:	.quad	returns
returns: .skip	8 * 64
