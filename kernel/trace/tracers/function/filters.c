// SPDX-License-Identifier: GPL-2.0
/* Creating, resetting and freeing an instance's function filters, and their boot parameters. */
#include "core/boot_params.h"
#include "tracers/function/commands.h"
#include "tracers/function/filters.h"
#include "tracers/function/function.h"

static struct instance_part filters_part;

static struct ftrace_filters **filters_slot(const struct trace_array *tr)
{
	return instance_part(tr, &filters_part);
}

struct ftrace_filters *trace_function_filters(const struct trace_array *tr)
{
	return tr == &trace_top_level ? &ftrace_global_filters : *filters_slot(tr);
}

void trace_function_clear_filters(struct ftrace_filters *filters)
{
	struct ftrace_filter blank = {};

	guard(mutex)(&ftrace_lock);
	ftrace_filters_update(filters, &filters->filter, &blank);
	ftrace_filters_update(filters, &filters->except, &blank);
}

static int filters_init(struct trace_array *tr)
{
	if (tr == &trace_top_level)
		return 0;
	*filters_slot(tr) = ftrace_filters_new();
	return *filters_slot(tr) ? 0 : -ENOMEM;
}

static void filters_exit(struct trace_array *tr)
{
	trace_function_cmd_remove_all(tr);
	ftrace_filters_free(*filters_slot(tr));
}

static void filters_reset(struct trace_array *tr, struct reset *reset)
{
	trace_function_cmd_remove_all(tr);
	if (!instance_has_tracer(tr))
		trace_function_clear_filters(trace_function_filters(tr));
}

static struct instance_part filters_part = {
	.size	= sizeof(struct ftrace_filters *),
	.init	= filters_init,
	.exit	= filters_exit,
	.reset	= filters_reset,
	.remove_actions = trace_function_cmd_remove,
};

static int __init register_filters_part(void)
{
	return trace_part_register(&filters_part);
}
early_initcall(register_filters_part);

BOOT_PARAM("ftrace_filter=", boot_filter);
BOOT_PARAM("ftrace_notrace=", boot_notrace);

static int __init add_pattern(struct trace_array *tr, char *pattern, typeof(ftrace_set_filter) add,
			      struct refusal *why)
{
	struct ftrace_ops ops = { .filters = trace_function_filters(tr) };
	int err = add(&ops, pattern, strlen(pattern), 0);

	return err ? refuse(why, err, "'%s' matches no function", pattern) : 0;
}

int __init trace_function_add_filter(struct trace_array *tr, char *pattern, struct refusal *why)
{
	return add_pattern(tr, pattern, ftrace_set_filter, why);
}

int __init trace_function_add_notrace(struct trace_array *tr, char *pattern, struct refusal *why)
{
	return add_pattern(tr, pattern, ftrace_set_notrace, why);
}

void __init trace_function_boot_params(void)
{
	trace_apply_params(&trace_top_level, "ftrace_filter", boot_filter, ",",
			   trace_function_add_filter);
	trace_apply_params(&trace_top_level, "ftrace_notrace", boot_notrace, ",",
			   trace_function_add_notrace);
}
