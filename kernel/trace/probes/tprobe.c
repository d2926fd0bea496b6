// SPDX-License-Identifier: GPL-2.0
/*
 * "t" lines: the place TRACEPOINT.
 *
 * Only a function of a tracepoint's own type may be called by it, and the host
 * has an empty one for each, __probestub_NAME(). So the tracepoint is given that
 * stub, with the probe as its data, and the probe hooks the stub.
 *
 * A probe holds no module. It lets go of a tracepoint whose module leaves, and
 * takes the next of that name that comes.
 */
#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "probes/fprobe.h"

struct point_probe {
	struct probe probe;
	struct tracepoint *point;	/* NULL while there is none of its name */
	struct probe_hook *hook;	/* while it has one, and is armed */
	char stub[KSYM_NAME_LEN];
};

static struct probe_kind tprobe_kind;

/* The tracepoints of modules, by address. The host's list has a lock outside trace_mutex. */
static DEFINE_XARRAY(module_points);

static struct point_probe *point_probe_of(struct probe *probe)
{
	return container_of(probe, struct point_probe, probe);
}

static int arm(struct probe *probe)
{
	struct point_probe *own = point_probe_of(probe);
	struct probe_hook *hook;
	int err;

	if (!own->point)
		return 0;
	hook = probe_hook_new(probe);
	if (!hook)
		return -ENOMEM;
	hook->as_data = true;
	err = ftrace_set_filter_ip(&hook->ops, (unsigned long)own->point->probestub, false, true) ?:
	      register_ftrace_function(&hook->ops) ?:
	      tracepoint_probe_register(own->point, own->point->probestub, probe);
	if (err)
		probe_hook_free(hook);
	else
		own->hook = hook;
	return err;
}

static void disarm(struct probe *probe)
{
	struct point_probe *own = point_probe_of(probe);

	if (!own->hook)
		return;
	tracepoint_probe_unregister(own->point, own->point->probestub, probe);
	probe_hook_free(own->hook);
	own->hook = NULL;
}

static void take_if_named(struct tracepoint *point, void *probe)
{
	struct point_probe *own = point_probe_of(probe);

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
	struct point_probe *own = point_probe_of(probe);
	const char *name = request->place;
	int err = check_name(name, why);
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

	strscpy(request->name, name);
	snprintf(own->stub, sizeof(own->stub), "__probestub_%s", name);
	request->scope.offers = OFFERS_STACK | OFFERS_PARAMETERS | (own->point ? 0 : OFFERS_LATER);
	request->scope.function = own->stub;
	request->scope.hidden = 1;
	return 0;
}

static int create(struct dynamic_batch *batch, char *text, struct refusal *why)
{
	return *text == 't' ? probe_create(&tprobe_kind, batch, text, why) : -ECANCELED;
}

static struct probe_kind tprobe_kind = {
	.dynamic = PROBE_DYNAMIC_KIND("trace_fprobe", create),
	.group = "tracepoints",
	.size = sizeof(struct point_probe),
	.call_flags = TRACE_EVENT_FL_FPROBE,
	.parse = parse,
	.arm = arm,
	.disarm = disarm,
};

static unsigned long index_of(const struct tracepoint *point)
{
	return (unsigned long)point / sizeof(*point);
}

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
		if (point_probe_of(probe)->point != point)
			continue;
		err = probe_find_symbols(probe, NULL) ?: probe->armed ? arm(probe) : 0;
		if (err) {
			point_probe_of(probe)->point = NULL;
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
		if (point_probe_of(probe)->point == point) {
			disarm(probe);
			point_probe_of(probe)->point = NULL;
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
	dynamic_kind_register(&tprobe_kind.dynamic);
	return register_tracepoint_module_notifier(&module_watcher);
}
core_initcall(register_tprobe_kind);
