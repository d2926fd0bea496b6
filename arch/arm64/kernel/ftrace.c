// SPDX-License-Identifier: GPL-2.0
/* ftrace on arm64: patching call sites, and restoring return addresses that fgraph replaced. */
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
#include <asm/pointer_auth.h>
#include TRACE_TEXT_PATCHING_H

#define HAS_ROUTE_WORD	IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS)

#define INSN_NOP	0xd503201fU
#define INSN_SAVE_LR	0xaa1e03e9U	/* mov x9, x30 */
#define INSN_BL		0x94000000U
#define BL_OFFSET	GENMASK(25, 0)	/* in instructions */

/* ftrace_caller loads these members in pairs. */
static_assert(offsetof(struct ftrace_ops, private) == offsetofend(struct ftrace_ops, func));
static_assert(offsetof(struct ftrace_ops, fast_entry) == offsetofend(struct ftrace_ops, private));
static_assert(offsetof(struct ftrace_ops, fast_data) == offsetofend(struct ftrace_ops, fast_entry));

/*
 * The route of a site that has none of its own. Another CPU may see a site's call and its
 * route pointer change in either order, and testing the filters of every ops is correct
 * at any time.
 */
static const struct ftrace_ops shared_route = { .func = arch_ftrace_ops_list_func };

static bool starts_with_bti(unsigned long function)
{
	u32 insn;

	return IS_ENABLED(CONFIG_ARM64_BTI_KERNEL) && !aarch64_insn_read((void *)function, &insn) &&
	       aarch64_insn_is_bti(insn);
}

/*
 * The compiler lists the address of its first NOP. A BTI can lie between that and the
 * site only if there are NOPs before the function.
 */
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

unsigned long ftrace_get_symaddr(unsigned long ip)
{
	unsigned long nops = ip - AARCH64_INSN_SIZE;

	return starts_with_bti(nops - AARCH64_INSN_SIZE) ? nops - AARCH64_INSN_SIZE : nops;
}

static const struct ftrace_ops **route_word(unsigned long ip)
{
	return (void *)ALIGN_DOWN(ip + MCOUNT_INSN_SIZE, sizeof(long)) - FTRACE_ROUTE_BELOW;
}

static bool insn_matches(unsigned long ip, u32 insn, struct ftrace_mismatch *bad)
{
	put_unaligned_le32(insn, bad->expected);
	memcpy(bad->found, (void *)ip, AARCH64_INSN_SIZE);
	return !memcmp(bad->found, bad->expected, AARCH64_INSN_SIZE);
}

/* The kernel's text stays writable in the linear map until all CPUs are up. */
static void *writable(void *text)
{
	return is_kernel((unsigned long)text) ? lm_alias(text) : text;
}

bool arch_ftrace_init_site(unsigned long ip, struct ftrace_mismatch *bad)
{
	unsigned long save = ip - AARCH64_INSN_SIZE;

	if (!insn_matches(save, INSN_NOP, bad) || !insn_matches(ip, INSN_NOP, bad))
		return false;
	if (HAS_ROUTE_WORD)
		*(const struct ftrace_ops **)writable(route_word(ip)) = &shared_route;
	WRITE_ONCE(*(__le32 *)writable((void *)save), cpu_to_le32(INSN_SAVE_LR));
	caches_clean_inval_pou(save, ip);
	return true;
}

static bool in_bl_range(unsigned long ip, unsigned long address)
{
	return address - ip + SZ_128M < SZ_256M;
}

/*
 * Only a module's site can be out of branch range of the kernel. The module stays valid
 * here, because its sites are removed from the table before it is freed.
 */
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

/* The fastest branch target from @ip to @route. ftrace_caller can serve any route. */
static unsigned long callee(unsigned long ip, const struct ftrace_ops *route)
{
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) && route->direct_call) {
		if (in_bl_range(ip, route->direct_call))
			return route->direct_call;
		if (in_bl_range(ip, (unsigned long)ftrace_direct_caller))
			return (unsigned long)ftrace_direct_caller;
	}
	return in_bl_range(ip, FTRACE_ADDR) ? FTRACE_ADDR : veneer_for(ip);
}

static u32 encode_call(unsigned long ip, unsigned long target)
{
	unsigned long address = target ? callee(ip, route_of(target)) : 0;

	if (!target || WARN_ON_ONCE(!in_bl_range(ip, address)))
		return INSN_NOP;
	return INSN_BL | ((address - ip) / AARCH64_INSN_SIZE & BL_OFFSET);
}

void arch_ftrace_patch_begin(void)
{
	mutex_lock(&text_mutex);
}

/* The architecture allows replacing a BL or NOP with either while other CPUs execute it. */
bool arch_ftrace_patch_site(unsigned long ip, unsigned long from, unsigned long to,
			    struct ftrace_mismatch *bad)
{
	u32 old = encode_call(ip, from), new = encode_call(ip, to);

	if (!insn_matches(ip, old, bad))
		return false;
	if (HAS_ROUTE_WORD && route_of(from) != route_of(to)) {
		/*
		 * Pairs with the address dependency in ftrace_caller and ftrace_direct_caller.
		 * Orders the initialization of the route before the store of its pointer.
		 */
		smp_wmb();
		if (aarch64_insn_write_literal_u64(route_word(ip), (unsigned long)route_of(to)))
			return false;
	}
	return new == old || !aarch64_insn_patch_text_nosync((void *)ip, new);
}

void arch_ftrace_patch_end(void)
{
	mutex_unlock(&text_mutex);
	/* A CPU may execute instructions that it fetched earlier until it takes an exception. */
	kick_all_cpus_sync();
}

/**
 * ftrace_partial_regs - get the saved registers as a struct pt_regs
 * @fregs: the registers that were passed to the callback
 * @regs: storage for the result
 *
 * Context: An ftrace callback.
 *
 * Return: @regs, filled in with the registers that were saved.
 */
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

void ftrace_partial_regs_update(struct ftrace_regs *fregs, struct pt_regs *regs)
{
	arch_ftrace_regs(fregs)->regs[0] = regs->regs[0];
	arch_ftrace_regs(fregs)->pc = regs->pc;
}

/* The stack pointer is not carried over: ftrace_regs derive it from their own address. */
struct ftrace_regs *ftrace_regs_at_return(struct pt_regs *regs, struct __arch_ftrace_regs *storage)
{
	*storage = (struct __arch_ftrace_regs){
		.pc = regs->pc, .fp = regs->regs[29], .lr = regs->regs[30],
	};
	memcpy(storage->regs, regs->regs, sizeof(storage->regs));
	return (struct ftrace_regs *)storage;
}

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

#ifdef CONFIG_ARM64_PTR_AUTH_KERNEL
/*
 * Sign the return address @ret as a function prologue of @task would. No function returns
 * while the key of @task is installed.
 */
static unsigned long sign_ret(struct task_struct *task, unsigned long ret, unsigned long sp)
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
static unsigned long sign_ret(struct task_struct *task, unsigned long ret, unsigned long sp)
{
	return ret;
}
#endif

/*
 * Returns the return address slot of the frame record that points to @key, or NULL. Each
 * record must lie above the previous one.
 */
static unsigned long *find_return_slot(struct task_struct *task, unsigned long fp, unsigned long key)
{
	unsigned long low = (unsigned long)task_stack_page(task);

	if (key - low >= THREAD_SIZE)
		return NULL;
	while (fp >= low && fp < key && IS_ALIGNED(fp, sizeof(long))) {
		unsigned long *slot = (unsigned long *)fp + 1;

		low = (unsigned long)(slot + 1);
		fp = ftrace_slot_key(slot);
		if (fp == key)
			return slot;
	}
	return NULL;
}

/*
 * A return address is saved either unsigned, or signed with the stack pointer at function
 * entry. That stack pointer is not recorded, but it lies between the two frame records,
 * so try each candidate. Returns the value that @slot must hold in order to return to
 * @ret. Returns 0 unless all candidates that explain the slot's current value,
 * return_to_handler, agree on it.
 */
static unsigned long saved_value(struct task_struct *task, unsigned long *slot, unsigned long ret)
{
	unsigned long handler = (unsigned long)return_to_handler, saved = READ_ONCE_NOCHECK(*slot);
	unsigned long value = saved == handler ? ret : 0;

	if (!IS_ENABLED(CONFIG_ARM64_PTR_AUTH_KERNEL) || !system_supports_address_auth())
		return value;

	for (unsigned long sp = ALIGN((unsigned long)slot, 16); sp <= ftrace_slot_key(slot); sp += 16) {
		if (sign_ret(task, handler, sp) != saved)
			continue;
		if (value && value != sign_ret(task, ret, sp))
			return 0;
		value = sign_ret(task, ret, sp);
	}
	return value;
}

bool arch_ftrace_unhook(struct task_struct *task, unsigned long key, unsigned long ret)
{
	unsigned long fp, *slot;

	/* With a shadow call stack, the return addresses in frame records are only copies. */
	if (scs_is_enabled())
		return false;

	fp = task == current ? (unsigned long)__builtin_frame_address(0) : thread_saved_fp(task);
	slot = find_return_slot(task, fp, key);
	ret = slot ? saved_value(task, slot, ret) : 0;
	if (ret)
		WRITE_ONCE(*slot, ret);
	return ret;
}

#endif /* CONFIG_FUNCTION_GRAPH_TRACER */
