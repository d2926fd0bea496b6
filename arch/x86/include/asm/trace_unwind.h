/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A quick walk of the running stack by ORC's rules, for kernel/trace/core/stacks.c alone.
 *
 * The rules for the kernel's own text never change, so they are cached by address. Those of
 * modules and trampolines are looked up each time.
 */
#ifndef _ASM_X86_TRACE_UNWIND_H
#define _ASM_X86_TRACE_UNWIND_H

#ifdef CONFIG_UNWINDER_ORC

#include <linux/ftrace.h>
#include <linux/hash.h>
#include <linux/rethook.h>
#include <asm/orc_types.h>
#include <asm/sections.h>
#include <asm/stacktrace.h>
#include <asm/trace_arch.h>

#include "lib/graph_return.h"

#ifndef CONFIG_RETHOOK
#define is_rethook_trampoline(ip) false
#endif

#define RULE_CACHE_BITS	12

enum {
	RULE_FROM_BP	= BIT(0),	/* the offset counts from %rbp, not from %rsp */
	RULE_SWITCHES	= BIT(1),	/* or from the stack pointer that %rsp points to */
	RULE_SAVES_BP	= BIT(2),
	RULE_REGS	= BIT(3),	/* it leads to a pt_regs, not to a return address */
	RULE_SIGNAL	= BIT(4),	/* the next address is that of an instruction */
	RULE_LAST	= BIT(5),
};

/* One word, so that any CPU and context can replace it at any time. */
union unwind_rule {
	struct {
		s32 address;
		s16 sp_offset;
		s8 bp_words;
		u8 flags;
	};
	u64 word;
};

static u64 unwind_rules[BIT(RULE_CACHE_BITS)];

static __always_inline u64 *rule_slot(unsigned long address)
{
	return &unwind_rules[hash_32(address, RULE_CACHE_BITS)];
}

/* Returns 0 for a rule that the walk does not follow. */
static noinline u64 find_rule(unsigned long address)
{
	const struct orc_entry *orc = orc_rule_at(address);
	union unwind_rule rule = { .address = address };

	if (!orc || orc->type == ORC_TYPE_UNDEFINED || orc->type == ORC_TYPE_REGS_PARTIAL)
		return 0;
	rule.sp_offset = orc->sp_offset;
	rule.bp_words = orc->bp_offset / 8;
	rule.flags = (orc->sp_reg == ORC_REG_BP ? RULE_FROM_BP : 0) |
		     (orc->sp_reg == ORC_REG_SP_INDIRECT ? RULE_SWITCHES : 0) |
		     (orc->bp_reg == ORC_REG_PREV_SP ? RULE_SAVES_BP : 0) |
		     (orc->type == ORC_TYPE_REGS ? RULE_REGS : 0) | (orc->signal ? RULE_SIGNAL : 0);

	if (orc->type == ORC_TYPE_END_OF_STACK)
		rule.flags = RULE_LAST;
	else if (orc->sp_reg != ORC_REG_SP && !(rule.flags & (RULE_FROM_BP | RULE_SWITCHES)))
		return 0;
	else if (orc->bp_reg == ORC_REG_PREV_SP ? rule.bp_words * 8 != orc->bp_offset :
						  orc->bp_reg != ORC_REG_UNDEFINED)
		return 0;

	if (address >= (unsigned long)_stext && address + 1 < (unsigned long)_etext)
		WRITE_ONCE(*rule_slot(address), rule.word);
	return rule.word;
}

/* The end of the task's or the interrupts' stack, if @sp is on one of them, and otherwise 0. */
static noinline unsigned long stack_end(unsigned long sp)
{
	unsigned long base = (unsigned long)task_stack_page(current);
	struct stack_info info;

	if (sp - base < THREAD_SIZE)
		return base + THREAD_SIZE;
	if (!get_stack_info_noinstr((void *)sp, current, &info) || info.type != STACK_TYPE_IRQ)
		return 0;
	return (unsigned long)info.end;
}

static __always_inline unsigned long stack_word(unsigned long address)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)address);
}

/*
 * Stores what stack_trace_save() would, after one address in the caller. Skipping those before
 * @first would save nothing here. Returns the number of addresses, or 0 if the stack is one for the
 * host's unwinder. Preemption must be disabled.
 */
static __always_inline unsigned int arch_trace_unwind(unsigned long *frames, unsigned int limit,
						      unsigned long first)
{
	unsigned long ip, sp, bp, end, address, *next = frames;

	asm volatile("1: leaq 1b(%%rip), %0; movq %%rsp, %1; movq %%rbp, %2"
		     : "=D" (ip), "=S" (sp), "=d" (bp), ASM_CALL_CONSTRAINT);
	end = stack_end(sp);
	for (address = ip; next != frames + limit;) {
		union unwind_rule rule = { .word = READ_ONCE(*rule_slot(address)) };
		unsigned long low = sp;

		if (unlikely(rule.address != address || !address)) {
			if (is_rethook_trampoline(ip) || !__kernel_text_address(ip))
				return 0;
			rule.word = find_rule(address);
			if (!rule.word)
				return 0;
		}
		*next++ = ip;

		if (unlikely(rule.flags & (RULE_LAST | RULE_SWITCHES))) {
			if (rule.flags & RULE_LAST)
				break;
			if (sp + 8 > end)
				return 0;
			sp = stack_word(sp);
			low = sp;
			end = stack_end(sp);
		}
		sp = (rule.flags & RULE_FROM_BP ? bp : sp) + rule.sp_offset;

		if (unlikely(rule.flags & RULE_REGS)) {
			const struct pt_regs *regs = (void *)sp;

			if (sp < low || sp > end || end - sp < sizeof(*regs) || rule.flags & RULE_SAVES_BP)
				return 0;
			if (stack_word(sp + offsetof(struct pt_regs, cs)) & SEGMENT_RPL_MASK)
				break;
			ip = READ_ONCE_NOCHECK(regs->ip);
			bp = READ_ONCE_NOCHECK(regs->bp);
			sp = READ_ONCE_NOCHECK(regs->sp);
			end = stack_end(sp);
		} else {
			if (unlikely(sp < low + 8 || sp > end))
				return 0;
			ip = stack_word(sp - 8);
			if (is_fgraph_return(ip))
				ip = ftrace_graph_ret_addr(current, NULL, ip, (unsigned long *)sp - 1);
			if (rule.flags & RULE_SAVES_BP) {
				if (unlikely(rule.bp_words >= 0 || sp + rule.bp_words * 8 < low))
					return 0;
				bp = stack_word(sp + rule.bp_words * 8);
			}
		}
		address = ip - !(rule.flags & RULE_SIGNAL);
	}
	return next - frames;
}

#else

static inline unsigned int arch_trace_unwind(unsigned long *frames, unsigned int limit, unsigned long first)
{
	return 0;
}

#endif /* CONFIG_UNWINDER_ORC */

#endif /* _ASM_X86_TRACE_UNWIND_H */
