// SPDX-License-Identifier: GPL-2.0
/*
 * "t" lines: the place TRACEPOINT.
 *
 * Only a function of a tracepoint's own type may be called by it, and the host
 * has an empty one for each, __probestub_NAME(). So the tracepoint is given that
 * stub, and the stub is hooked: once, for all the probes that are armed there.
 *
 * A probe holds no module. It lets go of a tracepoint whose module leaves, and
 * takes the next of that name that comes.
 */
#include <linux/ctype.h>
#include <linux/kprobes.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "dynevents/probes/fprobe.h"
#include "lib/modules.h"

/* It is the stub's data. A task may be on its way into the callback long after it is removed. */
struct point_hook {
	struct ftrace_ops ops;
	struct tracepoint *point;
	struct list_head seats;
	struct free_head free_head;
};

/* One arming. A hit may still stand on it when the probe is armed again. */
struct seat {
	struct list_head link;
	struct probe *probe;
	struct rcu_head rcu;
};

struct trace_tprobe {
	struct probe probe;
	struct tracepoint *point;	/* NULL while there is none of its name */
	struct seat *seat;		/* while it has one, and is armed */
	char stub[KSYM_NAME_LEN];
};

static struct probe_kind tprobe_kind;

/* The tracepoints of modules, by address. The host's list has a lock outside trace_mutex. */
static DEFINE_XARRAY(module_points);

/* By the address of their tracepoint. */
static DEFINE_XARRAY(point_hooks);

static struct trace_tprobe *to_tprobe(struct probe *probe)
{
	return container_of(probe, struct trace_tprobe, probe);
}

static unsigned long index_of(const struct tracepoint *point)
{
	return (unsigned long)point / sizeof(*point);
}

static void on_stub(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *fregs)
{
	struct point_hook *hook = container_of(ops, struct point_hook, ops);
	const struct probe_hit hit = {
		.ip = ip, .frame = ftrace_regs_get_instruction_pointer(fregs),
		.regs = ftrace_get_regs(fregs),
	};
	struct seat *seat;
	int token;

	if (regs_get_kernel_argument(hit.regs, 0) != (unsigned long)hook)
		return;
	/* If this fails, whoever holds the guard has preemption off. */
	token = ftrace_test_recursion_trylock(ip, parent_ip);
	list_for_each_entry_lockless(seat, &hook->seats, link) {
		if (likely(token >= 0))
			probe_fire(seat->probe, &hit);
		else
			probe_miss(seat->probe);
	}
	if (likely(token >= 0))
		ftrace_test_recursion_unlock(token);
}
NOKPROBE_SYMBOL(on_stub);

static void free_retired(struct free_head *free_head)
{
	kfree(container_of(free_head, struct point_hook, free_head));
}

static void retire_hook(struct point_hook *hook)
{
	xa_erase(&point_hooks, index_of(hook->point));
	ftrace_unregister_nowait(&hook->ops);
	ftrace_free_filter(&hook->ops);
	ftrace_defer_free(&hook->free_head, sizeof(*hook), free_retired);
}

static struct point_hook *new_hook(struct tracepoint *point)
{
	struct point_hook *hook = kzalloc(sizeof(*hook), GFP_KERNEL);
	int err;

	if (!hook)
		return ERR_PTR(-ENOMEM);
	hook->ops.func = on_stub;
	hook->ops.flags = FTRACE_OPS_FL_SAVE_REGS;
	hook->point = point;
	INIT_LIST_HEAD(&hook->seats);
	err = xa_insert(&point_hooks, index_of(point), hook, GFP_KERNEL) ?:
	      ftrace_set_filter_ip(&hook->ops, (unsigned long)point->probestub, false, true) ?:
	      register_ftrace_function(&hook->ops) ?:
	      tracepoint_probe_register(point, point->probestub, hook);
	if (!err)
		return hook;
	retire_hook(hook);
	return ERR_PTR(err);
}

static int arm(struct probe *probe)
{
	struct trace_tprobe *own = to_tprobe(probe);
	struct seat *seat __free(kfree) = NULL;
	struct point_hook *hook;

	if (!own->point)
		return 0;
	seat = kzalloc(sizeof(*seat), GFP_KERNEL);
	if (!seat)
		return -ENOMEM;
	hook = xa_load(&point_hooks, index_of(own->point)) ?: new_hook(own->point);
	if (IS_ERR(hook))
		return PTR_ERR(hook);
	seat->probe = probe;
	own->seat = no_free_ptr(seat);
	list_add_tail_rcu(&own->seat->link, &hook->seats);
	return 0;
}

static void disarm(struct probe *probe)
{
	struct trace_tprobe *own = to_tprobe(probe);
	struct point_hook *hook;

	if (!own->seat)
		return;
	list_del_rcu(&own->seat->link);
	kfree_rcu(own->seat, rcu);
	own->seat = NULL;

	hook = xa_load(&point_hooks, index_of(own->point));
	if (list_empty(&hook->seats)) {
		tracepoint_probe_unregister(own->point, own->point->probestub, hook);
		retire_hook(hook);
	}
}

static void take_if_named(struct tracepoint *point, void *probe)
{
	struct trace_tprobe *own = to_tprobe(probe);

	if (!own->point && !strcmp(point->name, own->probe.place))
		own->point = point;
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

static int parse(struct probe *probe, struct probe_request *request, struct refusal *why)
{
	struct trace_tprobe *own = to_tprobe(probe);
	const char *name = request->place;
	int err = probe_check_lockdown(why) ?: check_name(name, why);
	struct tracepoint *point;
	unsigned long index;

	if (err)
		return err;
	probe->place = kstrdup(name, GFP_KERNEL);
	if (!probe->place)
		return -ENOMEM;
	for_each_kernel_tracepoint(take_if_named, probe);
	xa_for_each(&module_points, index, point)
		take_if_named(point, probe);

	if (!own->point && !IS_ENABLED(CONFIG_MODULES))
		return refuse_at(why, name, -ENOENT, "there is no tracepoint '%.64s'", name);
	if (own->point && !ftrace_location((unsigned long)own->point->probestub))
		return refuse_at(why, name, -EINVAL,
				 "'%.64s' is defined in a file that is built without call sites", name);

	snprintf(request->name, sizeof(request->name), "%s%s", isdigit(*name) ? "_" : "", name);
	snprintf(own->stub, sizeof(own->stub), "__probestub_%s", name);
	request->scope.offers = FETCH_FL_STACK | FETCH_FL_PARAMS | (own->point ? 0 : FETCH_FL_UNLOADED);
	request->scope.function = own->stub;
	request->scope.hidden = 1;
	return 0;
}

static int create(struct trace_txn *txn, char *text, struct refusal *why)
{
	return *text == 't' ? probe_create(&tprobe_kind, txn, text, why) : -ECANCELED;
}

static struct probe_kind tprobe_kind = {
	.dynamic = PROBE_DYNEVENT_KIND("trace_fprobe", create),
	.group = "tracepoints",
	.size = sizeof(struct trace_tprobe),
	.call_flags = TRACE_EVENT_FL_FPROBE,
	.parse = parse,
	.arm = arm,
	.disarm = disarm,
};

static void point_came(struct tracepoint *point, struct module *mod, void *unused)
{
	struct probe *probe;

	if (xa_insert(&module_points, index_of(point), point, GFP_KERNEL)) {
		pr_warn("no memory to offer the tracepoint %s to probes\n", point->name);
		return;
	}
	for_each_probe(probe, &tprobe_kind) {
		int err;

		take_if_named(point, probe);
		if (to_tprobe(probe)->point != point)
			continue;
		err = probe_find_symbols(probe, NULL) ?: probe->armed ? arm(probe) : 0;
		if (err) {
			to_tprobe(probe)->point = NULL;
			pr_warn("the event %s cannot probe %s: %pe\n", probe_call(probe)->name,
				point->name, ERR_PTR(err));
		}
	}
}

static void point_went(struct tracepoint *point, struct module *mod, void *unused)
{
	struct probe *probe;

	xa_erase(&module_points, index_of(point));
	for_each_probe(probe, &tprobe_kind) {
		if (to_tprobe(probe)->point == point) {
			disarm(probe);
			to_tprobe(probe)->point = NULL;
		}
	}
}

static int module_changed(struct notifier_block *self, unsigned long state, void *data)
{
	guard(mutex)(&trace_mutex);
	for_each_tracepoint_in_module(tp_module_of(data),
				      state == MODULE_STATE_COMING ? point_came : point_went, NULL);
	return NOTIFY_OK;
}

static struct notifier_block module_watcher = { .notifier_call = module_changed };

static int __init register_tprobe_kind(void)
{
	dynevent_kind_register(&tprobe_kind.dynamic);
	return register_tracepoint_module_notifier(&module_watcher);
}
core_initcall(register_tprobe_kind);
