// SPDX-License-Identifier: GPL-2.0
/*
 * Tracepoint probe events ("t" definitions). The place is the name of a tracepoint.
 *
 * A tracepoint may only call a function of its own type, and the host defines an empty one for
 * each, __probestub_NAME(). That stub is registered with the tracepoint and traced with an
 * ftrace_ops, which all armed probes on the tracepoint share.
 *
 * A probe does not pin a module. It detaches from a tracepoint whose module is unloaded, and
 * attaches to the next tracepoint of that name that is loaded.
 */
#include <linux/ctype.h>
#include <linux/kprobes.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "dynevents/probes/fprobe.h"
#include "lib/modules.h"

/*
 * One for each probed tracepoint, and passed to the stub as its data. A task may still be on
 * its way into the callback long after this is unregistered.
 */
struct tprobe_ops {
	struct ftrace_ops ops;
	struct tracepoint *tp;
	struct list_head nodes;
	struct free_head free_head;
};

/* Allocated by each arm(), because a hit may still be using the previous one. */
struct tprobe_node {
	struct list_head link;
	struct probe *probe;
	struct rcu_head rcu;
};

struct trace_tprobe {
	struct probe probe;
	struct tracepoint *tp;		/* NULL while no tracepoint has the name */
	struct tprobe_node *node;	/* set while armed and @tp is set */
	char stub[KSYM_NAME_LEN];
};

static struct probe_kind tprobe_kind;

/*
 * The tracepoints of modules, by address. The host's own list cannot be used, because its lock
 * is taken before trace_mutex.
 */
static DEFINE_XARRAY(module_tps);

/* By the address of their tracepoint. */
static DEFINE_XARRAY(ops_by_tp);

static struct trace_tprobe *to_tprobe(struct probe *probe)
{
	return container_of(probe, struct trace_tprobe, probe);
}

static unsigned long index_of(const struct tracepoint *tp)
{
	return (unsigned long)tp / sizeof(*tp);
}

static void tprobe_on_stub(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *fregs)
{
	struct tprobe_ops *tp_ops = container_of(ops, struct tprobe_ops, ops);
	struct pt_regs storage __uninitialized;
	const struct probe_hit hit = {
		.ip = ip, .frame = ftrace_regs_get_instruction_pointer(fregs),
		.regs = fprobe_regs_get(fregs, &storage),
	};
	struct tprobe_node *node;
	int token;

	if (regs_get_kernel_argument(hit.regs, 0) != (unsigned long)tp_ops)
		return;
	/* On recursion, the outer holder of the recursion lock has disabled preemption. */
	token = ftrace_test_recursion_trylock(ip, parent_ip);
	list_for_each_entry_lockless(node, &tp_ops->nodes, link) {
		if (likely(token >= 0))
			probe_fire(node->probe, &hit);
		else
			probe_miss(node->probe);
	}
	if (likely(token >= 0))
		ftrace_test_recursion_unlock(token);
}
NOKPROBE_SYMBOL(tprobe_on_stub);

static void free_tprobe_ops(struct free_head *free_head)
{
	kfree(container_of(free_head, struct tprobe_ops, free_head));
}

static void destroy_ops(struct tprobe_ops *tp_ops)
{
	xa_erase(&ops_by_tp, index_of(tp_ops->tp));
	ftrace_unregister_nowait(&tp_ops->ops);
	ftrace_free_filter(&tp_ops->ops);
	ftrace_defer_free(&tp_ops->free_head, sizeof(*tp_ops), free_tprobe_ops);
}

static struct tprobe_ops *create_ops(struct tracepoint *tp)
{
	struct tprobe_ops *tp_ops = kzalloc(sizeof(*tp_ops), GFP_KERNEL);
	int err;

	if (!tp_ops)
		return ERR_PTR(-ENOMEM);
	tp_ops->ops.func = tprobe_on_stub;
	tp_ops->ops.flags = FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED;
	tp_ops->tp = tp;
	INIT_LIST_HEAD(&tp_ops->nodes);
	err = xa_insert(&ops_by_tp, index_of(tp), tp_ops, GFP_KERNEL) ?:
	      ftrace_set_filter_ip(&tp_ops->ops, (unsigned long)tp->probestub, false, true) ?:
	      register_ftrace_function(&tp_ops->ops) ?:
	      tracepoint_probe_register(tp, tp->probestub, tp_ops);
	if (!err)
		return tp_ops;
	destroy_ops(tp_ops);
	return ERR_PTR(err);
}

static int tprobe_arm(struct probe *probe)
{
	struct trace_tprobe *tprobe = to_tprobe(probe);
	struct tprobe_node *node __free(kfree) = NULL;
	struct tprobe_ops *tp_ops;

	if (!tprobe->tp)
		return 0;
	node = kzalloc(sizeof(*node), GFP_KERNEL);
	if (!node)
		return -ENOMEM;
	tp_ops = xa_load(&ops_by_tp, index_of(tprobe->tp)) ?: create_ops(tprobe->tp);
	if (IS_ERR(tp_ops))
		return PTR_ERR(tp_ops);
	node->probe = probe;
	tprobe->node = no_free_ptr(node);
	list_add_tail_rcu(&tprobe->node->link, &tp_ops->nodes);
	return 0;
}

static void tprobe_disarm(struct probe *probe)
{
	struct trace_tprobe *tprobe = to_tprobe(probe);
	struct tprobe_ops *tp_ops;

	if (!tprobe->node)
		return;
	list_del_rcu(&tprobe->node->link);
	kfree_rcu(tprobe->node, rcu);
	tprobe->node = NULL;

	tp_ops = xa_load(&ops_by_tp, index_of(tprobe->tp));
	if (list_empty(&tp_ops->nodes)) {
		tracepoint_probe_unregister(tprobe->tp, tprobe->tp->probestub, tp_ops);
		destroy_ops(tp_ops);
	}
}

static void match_tracepoint(struct tracepoint *tp, void *probe)
{
	struct trace_tprobe *tprobe = to_tprobe(probe);

	if (!tprobe->tp && !strcmp(tp->name, tprobe->probe.place))
		tprobe->tp = tp;
}

static int check_name(const char *name, struct refusal *why)
{
	for (const char *at = name; *at; at++) {
		if (*at == '%')
			return refuse_at(why, at, -EINVAL, "a tracepoint takes no '%.64s'", at);
		if (!isalnum(*at) && *at != '_')
			return refuse_at(why, at, -EINVAL, "'%.64s' cannot be a tracepoint's name", name);
	}
	return 0;
}

static int tprobe_parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct trace_tprobe *tprobe = to_tprobe(probe);
	const char *name = request->place;
	int err = probe_check_lockdown(why) ?: check_name(name, why);
	struct tracepoint *tp;
	unsigned long index;

	if (err)
		return err;
	probe->place = kstrdup(name, GFP_KERNEL);
	if (!probe->place)
		return -ENOMEM;
	for_each_kernel_tracepoint(match_tracepoint, probe);
	xa_for_each(&module_tps, index, tp)
		match_tracepoint(tp, probe);

	if (!tprobe->tp && !IS_ENABLED(CONFIG_MODULES))
		return refuse_at(why, name, -ENOENT, "there is no tracepoint '%.64s'", name);
	if (tprobe->tp && !ftrace_location((unsigned long)tprobe->tp->probestub))
		return refuse_at(why, name, -EINVAL,
				 "'%.64s' is defined in a file that is built without call sites", name);

	snprintf(request->name, sizeof(request->name), "%s%s", isdigit(*name) ? "_" : "", name);
	snprintf(tprobe->stub, sizeof(tprobe->stub), "__probestub_%s", name);
	request->scope.flags = FETCH_FL_STACK | FETCH_FL_PARAMS | (tprobe->tp ? 0 : FETCH_FL_UNLOADED);
	request->scope.function = tprobe->stub;
	request->scope.hidden = 1;
	return 0;
}

static struct probe_kind tprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_fprobe"),
	.letters = "t",
	.group = "tracepoints",
	.size = sizeof(struct trace_tprobe),
	.call_flags = TRACE_EVENT_FL_FPROBE,
	.parse = tprobe_parse,
	.arm = tprobe_arm,
	.disarm = tprobe_disarm,
};

static void tp_loaded(struct tracepoint *tp, struct module *mod, void *unused)
{
	struct probe *probe;

	if (xa_insert(&module_tps, index_of(tp), tp, GFP_KERNEL)) {
		pr_warn("no memory to offer the tracepoint %s to probes\n", tp->name);
		return;
	}
	for_each_probe(probe, &tprobe_kind) {
		int err;

		match_tracepoint(tp, probe);
		if (to_tprobe(probe)->tp != tp)
			continue;
		err = probe_find_symbols(probe, NULL) ?: probe->armed ? tprobe_arm(probe) : 0;
		if (err) {
			to_tprobe(probe)->tp = NULL;
			pr_warn("the event %s cannot probe %s: %pe\n", probe_call(probe)->name,
				tp->name, ERR_PTR(err));
		}
	}
}

static void tp_unloaded(struct tracepoint *tp, struct module *mod, void *unused)
{
	struct probe *probe;

	xa_erase(&module_tps, index_of(tp));
	for_each_probe(probe, &tprobe_kind) {
		if (to_tprobe(probe)->tp == tp) {
			tprobe_disarm(probe);
			to_tprobe(probe)->tp = NULL;
		}
	}
}

static int tprobe_module_notify(struct notifier_block *self, unsigned long state, void *data)
{
	guard(mutex)(&trace_mutex);
	for_each_tracepoint_in_module(tp_module_of(data),
				      state == MODULE_STATE_COMING ? tp_loaded : tp_unloaded, NULL);
	return NOTIFY_OK;
}

static struct notifier_block module_nb = { .notifier_call = tprobe_module_notify };

static int __init register_tprobe_kind(void)
{
	dynevent_kind_register(&tprobe_kind.dynamic);
	return register_tracepoint_module_notifier(&module_nb);
}
core_initcall(register_tprobe_kind);
