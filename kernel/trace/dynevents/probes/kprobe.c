// SPDX-License-Identifier: GPL-2.0
/*
 * Probes at any instruction of the kernel, and at its functions' returns. Each
 * is one of the host's kprobes, registered when it is defined and enabled with
 * its event. A return probe is a plain kprobe too: the host's kretprobes would
 * each need a pool of their own, and miss every call that found it empty.
 */
#include <linux/error-injection.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "core/record.h"
#include "dynevents/probes/internal.h"
#include "dynevents/probes/kprobe.h"
#include "lib/modules.h"

/* The host waits a grace period for each call, so it gets this many at once even without memory. */
#define SMALL_BATCH 32

/* Returns whether a program has sent the task elsewhere, past the probed instruction. */
static noinline bool run_programs(struct probe *probe, struct probe_hit *hit)
{
	unsigned long ip = instruction_pointer(hit->regs);

	hit->unsampled = !trace_call_bpf(probe_call(probe), hit->regs);
	return instruction_pointer(hit->regs) != ip;
}
NOKPROBE_SYMBOL(run_programs);

static __always_inline bool fire(struct probe *probe, struct probe_hit *hit)
{
	bool diverted = unlikely(bpf_prog_array_valid(probe_call(probe))) && run_programs(probe, hit);

	probe_fire(probe, hit);
	return diverted;
}

/* At a breakpoint, or at the jump that the host has put in its place, which has no unwind data. */
static noinline bool fire_off_site(struct probe *probe, struct probe_hit *hit)
{
	bool uncounted = ARCH_TRACE_BREAKPOINT_IS_NMI && in_nmi();
	bool diverted;

	if (uncounted)
		preempt_disable_notrace();
	hit->frame = hit->ip;
	raw_cpu_write(trace_stack_regs, hit->regs);
	diverted = fire(probe, hit);
	raw_cpu_write(trace_stack_regs, NULL);
	if (uncounted)
		preempt_enable_notrace();
	return diverted;
}
NOKPROBE_SYMBOL(fire_off_site);

static int at_instruction(struct kprobe *host, struct pt_regs *regs)
{
	struct probe *probe = &container_of(host, struct trace_kprobe, host)->probe;
	struct probe_hit hit = { .ip = (unsigned long)host->addr, .regs = regs };

	if (!kprobe_ftrace(host))
		return fire_off_site(probe, &hit);
	hit.frame = hit.ip + KPROBE_SITE_SIZE;
	return fire(probe, &hit);
}
NOKPROBE_SYMBOL(at_instruction);

static int at_entry(struct kprobe *host, struct pt_regs *regs)
{
	probe_hook_return(&container_of(host, struct trace_kprobe, host)->probe,
			  (unsigned long)host->addr, regs, kprobe_ftrace(host));
	return 0;
}
NOKPROBE_SYMBOL(at_entry);

/* The host keeps other kprobes out of a running one, and BPF asks it which that is. */
static void at_return(struct probe *probe, struct probe_hit *hit)
{
	struct kprobe *outer = kprobe_running();

	__this_cpu_write(current_kprobe, &to_kprobe(probe)->host);
	get_kprobe_ctlblk()->kprobe_status = KPROBE_HIT_ACTIVE;
	fire(probe, hit);
	__this_cpu_write(current_kprobe, outer);
}
NOKPROBE_SYMBOL(at_return);

static int register_with_host(struct trace_kprobe *kp, struct refusal *why)
{
	struct probe *probe = &kp->probe;
	int err;

	kp->missed_earlier += kp->host.nmissed;
	kp->host = (struct kprobe){
		.addr = (kprobe_opcode_t *)kp->address, .offset = kp->offset,
		.pre_handler = probe->returns ? at_entry : at_instruction,
		.flags = probe->armed ? 0 : KPROBE_FLAG_DISABLED,
	};
	err = register_kprobe(&kp->host);
	kp->registered = !err;
	/* The module has just begun to go, and the probe waits for the next time. */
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

static int plant(struct probe *probe, struct refusal *why)
{
	struct trace_kprobe *kp = to_kprobe(probe);
	int err = security_locked_down(LOCKDOWN_KPROBES);

	if (err)
		return refuse(why, err, "lockdown forbids kprobes");
	err = probe_kprobe_check(kp, why) ?: kp->address ? register_with_host(kp, why) : 0;
	if (err)
		return err;

	if (!(kp->host.flags & KPROBE_FLAG_ON_FUNC_ENTRY))
		WRITE_ONCE(probe->event->midway, true);
	if (probe->returns || !within_error_injection_list((unsigned long)kp->host.addr))
		WRITE_ONCE(probe->event->infallible, true);
	return 0;
}

/* The host gives up a kprobe whose code is freed: that of a module, or of an init function. */
static bool is_live(struct trace_kprobe *kp)
{
	return kp->registered && !kprobe_gone(&kp->host);
}

static int arm(struct probe *probe)
{
	struct trace_kprobe *kp = to_kprobe(probe);

	return is_live(kp) ? enable_kprobe(&kp->host) : 0;
}

static void disarm(struct probe *probe)
{
	struct trace_kprobe *kp = to_kprobe(probe);

	if (is_live(kp))
		disable_kprobe(&kp->host);
}

static void uproot(struct list_head *probes)
{
	size_t room = list_count_nodes(probes), count = 0;
	struct kprobe **large __free(kvfree) = NULL;
	struct kprobe *small[SMALL_BATCH], **hosts;
	struct probe *probe;

	if (room > SMALL_BATCH)
		large = kvmalloc_array(room, sizeof(*large), GFP_KERNEL | __GFP_NOWARN);
	hosts = large ?: small;
	room = large ? room : SMALL_BATCH;

	for_each_probe_in(probe, probes) {
		struct trace_kprobe *kp = to_kprobe(probe);

		if (kp->registered)
			hosts[count++] = &kp->host;
		kp->registered = false;
		if (count == room) {
			unregister_kprobes(hosts, count);
			count = 0;
		}
	}
	unregister_kprobes(hosts, count);
}

static void free_kprobe(struct probe *probe)
{
	kfree(to_kprobe(probe)->module);
	kfree(to_kprobe(probe)->symbol);
}

/* Hits that came while another kprobe was being handled on that CPU. */
static unsigned long missed(const struct probe *probe)
{
	return to_kprobe(probe)->missed_earlier + READ_ONCE(to_kprobe(probe)->host.nmissed);
}

static int create(struct trace_txn *txn, char *text, struct refusal *why)
{
	if ((*text != 'p' && *text != 'r') || probe_has_path(text))
		return -ECANCELED;
	return probe_create(&probe_kprobe_kind, txn, text, why);
}

struct probe_kind probe_kprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_kprobe", create),
	.group = "kprobes",
	.size = sizeof(struct trace_kprobe),
	.call_flags = TRACE_EVENT_FL_KPROBE,
	.parse = probe_kprobe_parse,
	.plant = plant,
	.arm = arm,
	.disarm = disarm,
	.uproot = uproot,
	.free = free_kprobe,
	.missed = missed,
	.returned = at_return,
};

/* Nobody is writing to a file now, so the kernel log hears of a refusal too. */
static void plant_again(struct trace_kprobe *kp)
{
	struct probe *probe = &kp->probe;
	struct refusal why = {};
	int err;

	err = probe_find_function(kp->module, kp->function, &kp->address, &why) ?:
	      probe_find_symbols(probe, &why) ?: plant(probe, &why);
	if (!err)
		return;
	if (!why.text[0])
		refuse(&why, err, "'%.100s' failed with %pe", probe->place, ERR_PTR(err));
	pr_warn("tracing: kprobe %s: %s\n", probe_call(probe)->name, why.text);
	trace_log_add(&trace_top_level.errors, probe_kprobe_kind.dynamic.name, why.text, probe->place,
		      strlen(probe->place), 0);
}

static int module_changed(struct notifier_block *block, unsigned long state, void *mod)
{
	struct probe *probe;
	LIST_HEAD(concerned);

	if (state != MODULE_STATE_COMING && state != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	/* No transaction is open while the mutex is free, so the lines' links are to be had. */
	guard(mutex)(&trace_mutex);
	for_each_probe(probe, &probe_kprobe_kind) {
		const char *name = to_kprobe(probe)->module;

		if (name && !strcmp(name, module_name((struct module *)mod)))
			list_add_tail(&probe->line.change.link, &concerned);
	}
	uproot(&concerned);
	if (state == MODULE_STATE_COMING)
		for_each_probe_in(probe, &concerned)
			plant_again(to_kprobe(probe));
	return NOTIFY_OK;
}

/* After the host's kprobes have learnt the module's blacklist, and its jump labels are known. */
static struct notifier_block module_watch = { .notifier_call = module_changed, .priority = -1 };

static int __init kprobe_kind_init(void)
{
	dynevent_kind_register(&probe_kprobe_kind.dynamic);
	return register_module_notifier(&module_watch);
}
core_initcall(kprobe_kind_init);
