// SPDX-License-Identifier: GPL-2.0
/*
 * Kprobe events: probes at any kernel instruction, and at function returns. Each uses one of
 * the host's kprobes, which is registered when the probe is defined and enabled with its event.
 * A return probe also uses a plain kprobe, because each kretprobe would need its own pool, and
 * would miss every call that found the pool empty.
 */
#include <linux/error-injection.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "core/record.h"
#include "dynevents/probes/internal.h"
#include "dynevents/probes/kprobe.h"
#include "fprobe/returns.h"

/*
 * unregister_kprobes() waits for a grace period on each call, so pass it at least this many
 * probes at a time even if allocation fails.
 */
#define SMALL_BATCH 32

/* Returns whether a BPF program changed the instruction pointer to skip the probed instruction. */
static noinline bool kprobe_fire_with_bpf(struct probe *probe, struct probe_hit *hit)
{
	unsigned long ip = instruction_pointer(hit->regs);
	bool wanted = trace_call_bpf(probe_call(probe), hit->regs);
	bool diverted = instruction_pointer(hit->regs) != ip;

	/* The usual program takes the hit for itself, and then there is no record to make. */
	if (!wanted && data_race(probe_call(probe)->listeners->only_perf) && !called_by_clock()) {
		this_cpu_inc(probe->counts->hits);
		return diverted;
	}
	hit->skip_perf = !wanted;
	probe_fire(probe, hit);
	return diverted;
}
NOKPROBE_SYMBOL(kprobe_fire_with_bpf);

static __always_inline bool kprobe_fire(struct probe *probe, struct probe_hit *hit)
{
	if (unlikely(bpf_prog_array_valid(probe_call(probe))) && !in_offline_idle())
		return kprobe_fire_with_bpf(probe, hit);
	probe_fire(probe, hit);
	return false;
}

/* A hit at a breakpoint, or at the jump of an optimized kprobe, which has no unwind data. */
static noinline bool kprobe_fire_trap(struct probe *probe, struct probe_hit *hit)
{
	bool uncounted = ARCH_TRACE_BREAKPOINT_IS_NMI && in_nmi();
	bool diverted;

	if (uncounted)
		preempt_disable_notrace();
	hit->frame = hit->ip;
	raw_cpu_write(trace_stack_regs, hit->regs);
	diverted = kprobe_fire(probe, hit);
	raw_cpu_write(trace_stack_regs, NULL);
	if (uncounted)
		preempt_enable_notrace();
	return diverted;
}
NOKPROBE_SYMBOL(kprobe_fire_trap);

static int kprobe_on_hit(struct kprobe *kprobe, struct pt_regs *regs)
{
	struct probe *probe = &container_of(kprobe, struct trace_kprobe, kprobe)->probe;
	struct probe_hit hit __uninitialized;

	probe_hit_init(&hit, (unsigned long)kprobe->addr, regs);
	if (!kprobe_ftrace(kprobe))
		return kprobe_fire_trap(probe, &hit);
	hit.frame = hit.ip + KPROBE_SITE_SIZE;
	return kprobe_fire(probe, &hit);
}
NOKPROBE_SYMBOL(kprobe_on_hit);

static int kprobe_on_entry(struct kprobe *kprobe, struct pt_regs *regs)
{
	probe_hook_return(&container_of(kprobe, struct trace_kprobe, kprobe)->probe,
			  (unsigned long)kprobe->addr, regs, kprobe_ftrace(kprobe));
	return 0;
}
NOKPROBE_SYMBOL(kprobe_on_entry);

/* For a return probe that saves nothing at the entry. */
static int kprobe_hook(struct kprobe *kprobe, struct pt_regs *regs)
{
	if (IS_ENABLED(CONFIG_FUNCTION_RETURNS))
		fprobe_ret_hook(container_of(kprobe, struct trace_kprobe, kprobe)->probe.ret,
				(unsigned long)kprobe->addr, regs, kprobe_ftrace(kprobe));
	return 0;
}
NOKPROBE_SYMBOL(kprobe_hook);

static kprobe_pre_handler_t handler_for(const struct probe *probe)
{
	if (!probe->returns)
		return kprobe_on_hit;
	return probe->program->nr_entry_args || probe->program->timed ? kprobe_on_entry : kprobe_hook;
}

/*
 * Pose as the running kprobe: the host then keeps other kprobes from nesting, and BPF can find
 * out which probe was hit.
 */
static void kprobe_on_return(struct probe *probe, struct probe_hit *hit)
{
	struct kprobe *outer = kprobe_running();

	__this_cpu_write(current_kprobe, &to_kprobe(probe)->kprobe);
	get_kprobe_ctlblk()->kprobe_status = KPROBE_HIT_ACTIVE;
	kprobe_fire(probe, hit);
	__this_cpu_write(current_kprobe, outer);
}
NOKPROBE_SYMBOL(kprobe_on_return);

static int register_with_host(struct trace_kprobe *kp, struct refusal *why)
{
	struct probe *probe = &kp->probe;
	int err;

	kp->missed_earlier += kp->kprobe.nmissed;
	kp->kprobe = (struct kprobe){
		.addr = (kprobe_opcode_t *)kp->address, .offset = kp->offset,
		.pre_handler = handler_for(probe),
		.flags = probe->armed ? 0 : KPROBE_FLAG_DISABLED,
	};
	err = register_kprobe(&kp->kprobe);
	kp->registered = !err;
	/* The module has just started to unload. The probe waits until it is loaded again. */
	if (err == -ENOENT && kp->module && !module_is_loaded(kp->module))
		return 0;
	if (err == -EILSEQ)
		return refuse(why, err, "'%.100s' is not the start of an instruction", probe->place);
	if (err == -EINVAL)
		return refuse(why, err,
			      "'%.100s' cannot be probed: that instruction traps, or is patched at run time",
			      probe->place);
	return err;
}

static int trace_kprobe_register(struct probe *probe, struct refusal *why)
{
	struct trace_kprobe *kp = to_kprobe(probe);
	int err = security_locked_down(LOCKDOWN_KPROBES);

	if (err)
		return refuse(why, err, "lockdown forbids kprobes");
	err = probe_kprobe_check(kp, why) ?: kp->address ? register_with_host(kp, why) : 0;
	if (err)
		return err;

	if (!(kp->kprobe.flags & KPROBE_FLAG_ON_FUNC_ENTRY))
		WRITE_ONCE(probe->event->not_at_entry, true);
	if (probe->returns || !within_error_injection_list((unsigned long)kp->kprobe.addr))
		WRITE_ONCE(probe->event->not_injectable, true);
	return 0;
}

/* The host kills a kprobe when its code is freed, with a module or with an init section. */
static bool is_live(struct trace_kprobe *kp)
{
	return kp->registered && !kprobe_gone(&kp->kprobe);
}

static int trace_kprobe_arm(struct probe *probe)
{
	struct trace_kprobe *kp = to_kprobe(probe);

	return is_live(kp) ? enable_kprobe(&kp->kprobe) : 0;
}

static void trace_kprobe_disarm(struct probe *probe)
{
	struct trace_kprobe *kp = to_kprobe(probe);

	if (is_live(kp))
		disable_kprobe(&kp->kprobe);
}

static void trace_kprobe_unregister(struct list_head *probes)
{
	size_t room = list_count_nodes(probes), count = 0;
	struct kprobe **large __free(kvfree) = NULL;
	struct kprobe *small[SMALL_BATCH], **batch;
	struct probe *probe;

	if (room > SMALL_BATCH)
		large = kvmalloc_array(room, sizeof(*large), GFP_KERNEL | __GFP_NOWARN);
	batch = large ?: small;
	room = large ? room : SMALL_BATCH;

	for_each_probe_in(probe, probes) {
		struct trace_kprobe *kp = to_kprobe(probe);

		if (kp->registered)
			batch[count++] = &kp->kprobe;
		kp->registered = false;
		if (count == room) {
			unregister_kprobes(batch, count);
			count = 0;
		}
	}
	unregister_kprobes(batch, count);
}

static void trace_kprobe_free(struct probe *probe)
{
	kfree(to_kprobe(probe)->module);
	kfree(to_kprobe(probe)->symbol);
}

/* Hits that occurred while another kprobe was being handled on the same CPU. */
static unsigned long trace_kprobe_missed(const struct probe *probe)
{
	return to_kprobe(probe)->missed_earlier + READ_ONCE(to_kprobe(probe)->kprobe.nmissed);
}

struct probe_kind probe_kprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_kprobe"),
	.letters = "pr",
	.group = "kprobes",
	.size = sizeof(struct trace_kprobe),
	.call_flags = TRACE_EVENT_FL_KPROBE,
	.parse = probe_kprobe_parse,
	.reg = trace_kprobe_register,
	.arm = trace_kprobe_arm,
	.disarm = trace_kprobe_disarm,
	.unreg = trace_kprobe_unregister,
	.free = trace_kprobe_free,
	.missed = trace_kprobe_missed,
	.ret_handler = kprobe_on_return,
};

/* No writer is there to receive an error, so it goes to the kernel log as well as error_log. */
static void register_on_load(struct trace_kprobe *kp)
{
	struct probe *probe = &kp->probe;
	struct refusal why = {};
	int err;

	err = probe_find_function(kp->module, kp->function, &kp->address, &why) ?:
	      probe_find_symbols(probe, &why) ?: trace_kprobe_register(probe, &why);
	if (!err)
		return;
	if (!why.text[0])
		refuse(&why, err, "'%.100s' failed with %pe", probe->place, ERR_PTR(err));
	pr_warn("tracing: kprobe %s: %s\n", probe_call(probe)->name, why.text);
	trace_log_add(&trace_top_level.errors, probe_kprobe_kind.dynamic.name, why.text, probe->place,
		      strlen(probe->place), 0);
}

static int kprobe_module_notify(struct notifier_block *block, unsigned long state, void *mod)
{
	struct probe *probe;
	LIST_HEAD(affected);

	if (state != MODULE_STATE_COMING && state != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	/* No transaction is open when trace_mutex is acquired, so change.link is free for use. */
	guard(mutex)(&trace_mutex);
	for_each_probe(probe, &probe_kprobe_kind) {
		const char *name = to_kprobe(probe)->module;

		if (name && !strcmp(name, module_name((struct module *)mod)))
			list_add_tail(&probe->def.change.link, &affected);
	}
	trace_kprobe_unregister(&affected);
	if (state == MODULE_STATE_COMING)
		for_each_probe_in(probe, &affected)
			register_on_load(to_kprobe(probe));
	return NOTIFY_OK;
}

/* Run after the notifiers that add the module's kprobe blacklist and its jump labels. */
static struct notifier_block module_nb = { .notifier_call = kprobe_module_notify, .priority = -1 };

static int __init kprobe_kind_init(void)
{
	dynevent_kind_register(&probe_kprobe_kind.dynamic);
	return register_module_notifier(&module_nb);
}
core_initcall(kprobe_kind_init);
