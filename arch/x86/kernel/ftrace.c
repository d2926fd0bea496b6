// SPDX-License-Identifier: GPL-2.0
/* ftrace on x86-64: patching call sites, and creating trampolines from templates. */

/* The host's Makefile builds this for FTRACE_SYSCALLS too, which needs none of it. */
#ifdef CONFIG_FUNCTION_TRACER
#include <linux/execmem.h>
#include <linux/ftrace_arch.h>
#include <linux/memory.h>
#include <linux/set_memory.h>
#include <linux/unaligned.h>
#include <linux/vmalloc.h>

#include <asm/nops.h>
#include <asm/nospec-branch.h>
#include <asm/text-patching.h>

#include "ftrace_64.h"

static void encode_call(u8 *insn, unsigned long ip, unsigned long target)
{
	if (target)
		__text_gen_insn(insn, ftrace_is_jmp(target) ? JMP32_INSN_OPCODE : CALL_INSN_OPCODE,
				(void *)ip, (void *)ftrace_jmp_get(target), MCOUNT_INSN_SIZE);
	else
		memcpy(insn, x86_nops[MCOUNT_INSN_SIZE], MCOUNT_INSN_SIZE);
}

static bool site_calls(unsigned long ip, unsigned long target, struct ftrace_mismatch *bad)
{
	encode_call(bad->expected, ip, target);
	memcpy(bad->found, (void *)ip, MCOUNT_INSN_SIZE);
	return !memcmp(bad->found, bad->expected, MCOUNT_INSN_SIZE);
}

/* Called only at boot and for modules, so text_poke_early() has not been freed. */
bool __ref arch_ftrace_init_site(unsigned long ip, struct ftrace_mismatch *bad)
{
	/* objtool leaves a NOP at each site that it lists. */
	if (IS_ENABLED(CONFIG_FTRACE_MCOUNT_USE_OBJTOOL))
		return site_calls(ip, 0, bad);
	if (!site_calls(ip, (unsigned long)__fentry__, bad))
		return false;
	text_poke_early((void *)ip, x86_nops[MCOUNT_INSN_SIZE], MCOUNT_INSN_SIZE);
	return true;
}

void arch_ftrace_patch_begin(void)
{
	mutex_lock(&text_mutex);
}

bool arch_ftrace_patch_site(unsigned long ip, unsigned long from, unsigned long to,
			    struct ftrace_mismatch *bad)
{
	u8 insn[MCOUNT_INSN_SIZE];

	if (!site_calls(ip, from, bad))
		return false;
	encode_call(insn, ip, to);
	smp_text_poke_batch_add((void *)ip, insn, MCOUNT_INSN_SIZE, NULL);
	return true;
}

void arch_ftrace_patch_end(void)
{
	smp_text_poke_batch_finish();
	mutex_unlock(&text_mutex);
}

/* Indirect branch tracking may have sealed the function's endbr64, which is_endbr() allows for. */
unsigned long ftrace_get_symaddr(unsigned long ip)
{
	u32 *before = (u32 *)(ip - ENDBR_INSN_SIZE);

	return HAS_KERNEL_IBT && trace_is_endbr(before) ? (unsigned long)before : ip;
}

/* A trampoline in ftrace_64.S, and the instructions in which its copies differ. */
struct template {
	const void *start, *plain, *ops, *call, *ret;
};

static const struct template templates[] = {
	[false] = { ftrace_caller, ftrace_caller_plain, ftrace_caller_ops, ftrace_caller_call,
		    ftrace_caller_return },
	[true] = { ftrace_regs_caller, ftrace_regs_caller, ftrace_regs_caller_ops,
		   ftrace_regs_caller_call, ftrace_regs_caller_return },
};

/* The offset of the constant in "movabs $constant, %register". */
#define MOVABS_CONSTANT	2

static const struct template *template_of(const struct ftrace_ops *route)
{
	return &templates[!!(route->flags & FTRACE_OPS_FL_SAVE_REGS)];
}

/* Where the instruction at @label of the template lies in its copy at @text. */
static u8 *copy_of(const void *label, const struct template *from, void *text)
{
	return text + (label - from->start);
}

static void encode_fast_jump(u8 *insn, const u8 *at, const struct ftrace_ops *route)
{
	if (route->fast_entry)
		__text_gen_insn(insn, JMP32_INSN_OPCODE, at, route->fast_entry, JMP32_INSN_SIZE);
	else
		memcpy(insn, x86_nops[JMP32_INSN_SIZE], JMP32_INSN_SIZE);
}

unsigned long arch_ftrace_trampoline_new(const struct ftrace_ops *route, unsigned int *size,
					 unsigned long *entry)
{
	const struct template *from = template_of(route);
	size_t body = from->ret - from->start;
	u8 *text, *plain, *call, *ret;

	text = execmem_alloc_rw(EXECMEM_FTRACE, PAGE_SIZE);
	if (!text)
		return 0;
	plain = copy_of(from->plain, from, text);
	call = copy_of(from->call, from, text);
	ret = text + body;

	memset(text, INT3_INSN_OPCODE, PAGE_SIZE);
	memcpy(text, from->start, body);
	/*
	 * Relocate the references to the call depth counter and to ftrace_go_to_r11. This also
	 * merges adjacent NOPs, so it must not see the one that ends at the plain entry.
	 */
	text_poke_apply_relocation(plain, plain, ret - plain, (u8 *)from->plain, ret - plain);

	*entry = (unsigned long)(route->fast_data ? text : plain);
	if (route->fast_data) {
		u8 *jump = copy_of(ftrace_caller_fast, from, text);

		/* The constant of a movabs ends just before the jump. */
		put_unaligned(route->fast_data, (void **)jump - 1);
		encode_fast_jump(jump, jump, route);
	}
	put_unaligned(route->private, (void **)(copy_of(from->ops, from, text) + MOVABS_CONSTANT));
	/* Call depth tracking does not count this call, so at worst it refills the RSB early. */
	encode_call(call, (unsigned long)call, (unsigned long)route->func);
	if (cpu_wants_rethunk_at(ret))
		__text_gen_insn(ret, JMP32_INSN_OPCODE, ret, x86_return_thunk, JMP32_INSN_SIZE);
	else
		*ret = RET_INSN_OPCODE;

	set_vm_flush_reset_perms(text);
	if (set_memory_rox((unsigned long)text, 1)) {
		execmem_free(text);
		return 0;
	}
	*size = body + JMP32_INSN_SIZE;
	return (unsigned long)text;
}

/* Patching interrupts every CPU, so an instruction that is right already is left alone. */
static void repatch(u8 *at, const u8 *insn)
{
	if (memcmp(at, insn, MCOUNT_INSN_SIZE))
		smp_text_poke_single(at, insn, MCOUNT_INSN_SIZE, NULL);
}

void arch_ftrace_trampoline_retarget(const struct ftrace_ops *route)
{
	const struct template *from = template_of(route);
	u8 *at = copy_of(from->call, from, (void *)route->trampoline);
	u8 insn[MCOUNT_INSN_SIZE];

	guard(mutex)(&text_mutex);
	encode_call(insn, (unsigned long)at, (unsigned long)route->func);
	repatch(at, insn);
	if (!route->fast_data)
		return;
	at = copy_of(ftrace_caller_fast, from, (void *)route->trampoline);
	encode_fast_jump(insn, at, route);
	repatch(at, insn);
}

void arch_ftrace_trampoline_free(unsigned long trampoline)
{
	execmem_free((void *)trampoline);
}

/**
 * ftrace_partial_regs - get the saved registers as a struct pt_regs
 * @fregs: the registers that were passed to the callback
 * @regs: storage for the result
 *
 * Context: An ftrace callback.
 *
 * Return: the trampoline's own pt_regs if it saved all registers. Otherwise @regs, filled
 * in with the registers that were saved.
 */
struct pt_regs *ftrace_partial_regs(struct ftrace_regs *fregs, struct pt_regs *regs)
{
	struct pt_regs *saved = &arch_ftrace_regs(fregs)->regs;

	if (ftrace_get_regs(fregs))
		return saved;

	*regs = (struct pt_regs){
		.di = saved->di, .si = saved->si, .dx = saved->dx, .cx = saved->cx,
		.r8 = saved->r8, .r9 = saved->r9, .ax = saved->ax, .bp = saved->bp,
		.ip = ftrace_regs_get_instruction_pointer(fregs),
		.sp = ftrace_regs_get_stack_pointer(fregs),
		.cs = __KERNEL_CS,
		.flags = X86_EFLAGS_FIXED,
	};
	return regs;
}
EXPORT_SYMBOL_GPL(ftrace_partial_regs);
#endif /* CONFIG_FUNCTION_TRACER */
