// SPDX-License-Identifier: GPL-2.0
/* Function hooks on arm64: patching call sites, and taking return hooks off a sleeping task. */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/ftrace_arch.h>
#include <linux/memory.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/scs.h>
#include <linux/smp.h>
#include <linux/uaccess.h>
#include <linux/unaligned.h>

#include <asm/cacheflush.h>
#include <asm/patching.h>
#include <asm/pointer_auth.h>

#define HAS_ROUTE_WORD	IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS)

#define INSN_NOP	0xd503201fU
#define INSN_SAVE_LR	0xaa1e03e9U	/* mov x9, x30 */
#define INSN_BL		0x94000000U
#define BL_OFFSET	GENMASK(25, 0)	/* in instructions */

/* ftrace_caller loads the two as a pair. */
static_assert(offsetof(struct ftrace_ops, private) == offsetofend(struct ftrace_ops, func));

/*
 * The route of a site that has none. Another CPU may see a site's call and its
 * word change in either order, and asking every hook is right at any time.
 */
static const struct ftrace_ops shared_route = { .func = arch_ftrace_ops_list_func };

static bool starts_with_bti(unsigned long function)
{
	u32 insn;

	return IS_ENABLED(CONFIG_ARM64_BTI_KERNEL) && !aarch64_insn_read((void *)function, &insn) &&
	       aarch64_insn_is_bti(insn);
}

/* The compiler lists the first of its NOPs. Only those before a function can precede a BTI. */
unsigned long arch_ftrace_site_of(unsigned long entry)
{
	unsigned long nops = entry;

	if (HAS_ROUTE_WORD) {
		if (!IS_ALIGNED(entry, sizeof(long))) {
			pr_warn_once("%pS is misaligned, and cannot be traced\n", (void *)entry + 8);
			return 0;
		}
		nops += sizeof(long);
		if (starts_with_bti(nops))
			nops += AARCH64_INSN_SIZE;
	}
	return nops + AARCH64_INSN_SIZE;
}

static const struct ftrace_ops **route_word(unsigned long ip)
{
	return (void *)ALIGN_DOWN(ip + MCOUNT_INSN_SIZE, sizeof(long)) - FTRACE_ROUTE_BELOW;
}

static bool holds(unsigned long ip, u32 insn, struct ftrace_mismatch *bad)
{
	put_unaligned_le32(insn, bad->expected);
	memcpy(bad->found, (void *)ip, AARCH64_INSN_SIZE);
	return !memcmp(bad->found, bad->expected, AARCH64_INSN_SIZE);
}

/* The kernel's text stays writable in the linear map until all CPUs are up. */
static void *new_text(void *text)
{
	return is_kernel((unsigned long)text) ? lm_alias(text) : text;
}

bool arch_ftrace_init_site(unsigned long ip, struct ftrace_mismatch *bad)
{
	unsigned long save = ip - AARCH64_INSN_SIZE;

	if (!holds(save, INSN_NOP, bad) || !holds(ip, INSN_NOP, bad))
		return false;
	if (HAS_ROUTE_WORD)
		*(const struct ftrace_ops **)new_text(route_word(ip)) = &shared_route;
	WRITE_ONCE(*(__le32 *)new_text((void *)save), cpu_to_le32(INSN_SAVE_LR));
	caches_clean_inval_pou(save, ip);
	return true;
}

static bool reaches(unsigned long ip, unsigned long address)
{
	return address - ip + SZ_128M < SZ_256M;
}

/* Only a module can be out of the kernel's reach. Its sites leave the table before it is freed. */
static unsigned long veneer_for(unsigned long ip)
{
#ifdef CONFIG_MODULES
	struct module *mod;

	guard(preempt)();
	mod = __module_text_address(ip);
	if (mod && within_module_init(ip, mod))
		return (unsigned long)&mod->arch.init_ftrace_trampolines[FTRACE_PLT_IDX];
	if (mod)
		return (unsigned long)&mod->arch.ftrace_trampolines[FTRACE_PLT_IDX];
#endif
	return 0;
}

static const struct ftrace_ops *route_of(unsigned long target)
{
	return target && target != FTRACE_ADDR ? (void *)target : &shared_route;
}

/* The shortest way from @ip to @route. ftrace_caller serves them all, direct calls too. */
static unsigned long callee(unsigned long ip, const struct ftrace_ops *route)
{
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) && route->direct_call) {
		if (reaches(ip, route->direct_call))
			return route->direct_call;
		if (reaches(ip, (unsigned long)ftrace_direct_caller))
			return (unsigned long)ftrace_direct_caller;
	}
	return reaches(ip, FTRACE_ADDR) ? FTRACE_ADDR : veneer_for(ip);
}

static u32 encode(unsigned long ip, unsigned long target)
{
	unsigned long address = target ? callee(ip, route_of(target)) : 0;

	if (!target || WARN_ON_ONCE(!reaches(ip, address)))
		return INSN_NOP;
	return INSN_BL | ((address - ip) / AARCH64_INSN_SIZE & BL_OFFSET);
}

void arch_ftrace_patch_begin(void)
{
	mutex_lock(&text_mutex);
}

/* The architecture lets a BL or a NOP become either while other CPUs run it. */
bool arch_ftrace_patch_site(unsigned long ip, unsigned long from, unsigned long to,
			    struct ftrace_mismatch *bad)
{
	u32 old = encode(ip, from), new = encode(ip, to);

	if (!holds(ip, old, bad))
		return false;
	if (HAS_ROUTE_WORD && route_of(from) != route_of(to)) {
		/* The route is complete before ftrace_caller can find it. */
		smp_wmb();
		if (aarch64_insn_write_literal_u64(route_word(ip), (unsigned long)route_of(to)))
			return false;
	}
	return new == old || !aarch64_insn_patch_text_nosync((void *)ip, new);
}

void arch_ftrace_patch_end(void)
{
	mutex_unlock(&text_mutex);
	/* A CPU may run what it fetched earlier until it takes an exception. */
	kick_all_cpus_sync();
}

/* Have the traced function return at once, with what ftrace_regs_set_return_value() set. */
void ftrace_override_function_with_return(struct ftrace_regs *fregs)
{
	ftrace_regs_set_instruction_pointer(fregs, (unsigned long)ftrace_stub);
}
EXPORT_SYMBOL_GPL(ftrace_override_function_with_return);

/* @regs, filled with the registers that were saved. */
struct pt_regs *ftrace_partial_regs(struct ftrace_regs *fregs, struct pt_regs *regs)
{
	struct __arch_ftrace_regs *saved = arch_ftrace_regs(fregs);

	*regs = (struct pt_regs){
		.regs[29] = saved->fp,
		.regs[30] = saved->lr,
		.sp = (unsigned long)saved->sp,
		.pc = saved->pc,
		.pstate = PSR_MODE_EL1h,
	};
	memcpy(regs->regs, saved->regs, sizeof(saved->regs));
	return regs;
}
EXPORT_SYMBOL_GPL(ftrace_partial_regs);

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
/* What a prologue of @task makes of the return address @ret. Nothing returns under its key. */
static unsigned long sign(struct task_struct *task, unsigned long ret, unsigned long sp)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	ptrauth_thread_switch_kernel(task);
	asm volatile("mov x17, %0; mov x16, %1; hint #8 /* pacia1716 */; mov %0, x17"
		     : "+r" (ret) : "r" (sp) : "x16", "x17");
	ptrauth_thread_switch_kernel(current);
	raw_local_irq_restore(flags);
	return ret;
}
#else
static unsigned long sign(struct task_struct *task, unsigned long ret, unsigned long sp)
{
	return ret;
}
#endif

/* The slot of the frame record that leads to @key, or NULL. Each record lies above the last. */
static unsigned long *find_slot(struct task_struct *task, unsigned long fp, unsigned long key)
{
	unsigned long least = (unsigned long)task_stack_page(task);

	if (key - least >= THREAD_SIZE)
		return NULL;
	while (fp >= least && fp < key && IS_ALIGNED(fp, sizeof(long))) {
		unsigned long *slot = (unsigned long *)fp + 1;

		least = (unsigned long)(slot + 1);
		fp = ftrace_slot_key(slot);
		if (fp == key)
			return slot;
	}
	return NULL;
}

/*
 * A return address may be saved as it is, or signed with the stack pointer at
 * entry. That is not kept, but lies between the two frame records, so try each.
 * Return what @slot would hold for @ret; 0 unless all the ways that explain the
 * hook in it agree on that.
 */
static unsigned long saved_form(struct task_struct *task, unsigned long *slot, unsigned long ret)
{
	unsigned long hook = (unsigned long)return_to_handler, saved = READ_ONCE_NOCHECK(*slot);
	unsigned long form = saved == hook ? ret : 0;

	if (!IS_ENABLED(CONFIG_ARM64_PTR_AUTH_KERNEL) || !system_supports_address_auth())
		return form;

	for (unsigned long sp = ALIGN((unsigned long)slot, 16); sp <= ftrace_slot_key(slot); sp += 16) {
		if (sign(task, hook, sp) != saved)
			continue;
		if (form && form != sign(task, ret, sp))
			return 0;
		form = sign(task, ret, sp);
	}
	return form;
}

bool arch_ftrace_unhook(struct task_struct *task, unsigned long key, unsigned long ret)
{
	unsigned long fp, *slot;

	/* The frame records are then only copies. */
	if (scs_is_enabled())
		return false;

	fp = task == current ? (unsigned long)__builtin_frame_address(0) : thread_saved_fp(task);
	slot = find_slot(task, fp, key);
	ret = slot ? saved_form(task, slot, ret) : 0;
	if (ret)
		WRITE_ONCE(*slot, ret);
	return ret;
}

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */
