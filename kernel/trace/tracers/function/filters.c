// SPDX-License-Identifier: GPL-2.0
/* The lifetime of an instance's function filters and commands. */
#include <linux/slab.h>

#include "core/boot_params.h"
#include "tracers/function/commands.h"
#include "tracers/function/filters.h"
#include "tracers/function/function.h"

static struct instance_part filters_part;

static struct hook_filters **filters_slot(const struct trace_array *tr)
{
	return instance_part(tr, &filters_part);
}

struct hook_filters *instance_filters(const struct trace_array *tr)
{
	return tr == &top_instance ? &hook_global_filters : *filters_slot(tr);
}

void filters_make_blank(struct hook_filters *filters)
{
	struct site_filter blank = {};

	guard(mutex)(&sites_lock);
	hook_filters_publish(filters, &filters->filter, &blank);
	hook_filters_publish(filters, &filters->except, &blank);
}

static int filters_init(struct trace_array *tr)
{
	if (tr == &top_instance)
		return 0;
	*filters_slot(tr) = hook_filters_new();
	return *filters_slot(tr) ? 0 : -ENOMEM;
}

static void filters_exit(struct trace_array *tr)
{
	commands_disarm_all(tr);
	hook_filters_free(*filters_slot(tr));
}

static void filters_reset(struct trace_array *tr, struct reset *reset)
{
	commands_disarm_all(tr);
	if (!instance_has_tracer(tr))
		filters_make_blank(instance_filters(tr));
}

static struct instance_part filters_part = {
	.size	= sizeof(struct hook_filters *),
	.init	= filters_init,
	.exit	= filters_exit,
	.reset	= filters_reset,
	.remove_actions = commands_disarm_bound,
};

static int __init register_filters_part(void)
{
	return instance_part_register(&filters_part);
}
early_initcall(register_filters_part);

BOOT_PARAM("ftrace_filter=", boot_filter);
BOOT_PARAM("ftrace_notrace=", boot_notrace);

static int __init add_pattern(struct trace_array *tr, char *pattern, typeof(ftrace_set_filter) add,
			      struct refusal *why)
{
	struct ftrace_ops ops = { .filters = instance_filters(tr) };
	int err = add(&ops, pattern, strlen(pattern), 0);

	return err ? refuse(why, err, "'%s' matches no function", pattern) : 0;
}

int __init function_add_filter(struct trace_array *tr, char *pattern, struct refusal *why)
{
	return add_pattern(tr, pattern, ftrace_set_filter, why);
}

int __init function_add_notrace(struct trace_array *tr, char *pattern, struct refusal *why)
{
	return add_pattern(tr, pattern, ftrace_set_notrace, why);
}

void __init function_apply_boot_params(void)
{
	boot_apply_each(&top_instance, "ftrace_filter", boot_filter, ",", function_add_filter);
	boot_apply_each(&top_instance, "ftrace_notrace", boot_notrace, ",", function_add_notrace);
}
