// SPDX-License-Identifier: GPL-2.0
/*
 * Bootconfig's ftrace.* keys. Each setting is applied on its own. One that is refused or
 * unknown is reported in the kernel log with its full key.
 */
#include <linux/bootconfig.h>
#include <linux/ctype.h>
#include <linux/seq_buf.h>

#include "boot/boot.h"
#include "core/snapshot.h"
#include "dynevents/dynevent.h"
#include "tracers/function/function.h"

#define MAX_LINE 4096

/* The key that is being applied, and the text that is built from its value. */
static char key_name[XBC_KEYLEN_MAX] __initdata, line[MAX_LINE] __initdata;
static struct seq_buf text __initdata;
static struct trace_event_file *event __initdata;

static void __init begin_key(struct xbc_node *key)
{
	xbc_node_compose_key(key, key_name, sizeof(key_name));
	seq_buf_init(&text, line, sizeof(line));
}

static void __init apply_text(struct trace_array *tr, boot_param_fn apply)
{
	if (seq_buf_has_overflowed(&text) || !seq_buf_buffer_left(&text))
		pr_warn("tracing: %s: the value is longer than %d bytes\n", key_name, MAX_LINE - 1);
	else
		trace_apply_param(tr, key_name, (char *)seq_buf_str(&text), apply);
}

/*
 * Calls @apply on each value of the key @name under @parent, with @prefix in front of the
 * value. A key without a value counts as having an empty one.
 */
static void __init apply_values(struct trace_array *tr, struct xbc_node *parent, const char *name,
				const char *prefix, boot_param_fn apply)
{
	struct xbc_node *item;
	const char *value = xbc_node_find_value(parent, name, &item);

	while (value) {
		begin_key(xbc_node_find_subkey(parent, name));
		seq_buf_printf(&text, "%s%s", prefix, value);
		apply_text(tr, apply);
		item = item ? xbc_node_get_child(item) : NULL;
		value = item ? xbc_node_get_data(item) : NULL;
	}
}

static void __init warn_unknown_keys(struct xbc_node *parent, const char *const *known, size_t count)
{
	struct xbc_node *key;

	xbc_node_for_each_subkey(parent, key) {
		if (match_string(known, count, xbc_node_get_data(key)) < 0) {
			begin_key(key);
			pr_warn("tracing: %s: no such key\n", key_name);
		}
	}
}

/* Events */

static int __init define_event(struct trace_array *tr, char *definition, struct refusal *why)
{
	DEFINE_TRACE_TXN(txn);

	if (!IS_ENABLED(CONFIG_DYNAMIC_EVENTS))
		return refuse(why, -ENODEV, "this kernel has no dynamic events");
	return trace_txn_end(&txn, dynevent_apply(&txn, NULL, definition, why), why);
}

/* The group's name says which kind of probe the key "probes" defines. */
static char __init probe_letter(const char *group)
{
	static const char *const groups[] __initconst = { "eprobes", "fprobes", "tprobes", "tracepoints" };

	return match_string(groups, ARRAY_SIZE(groups), group) < 0 ? 'p' : *group;
}

/* A value may also be a whole definition, with its own letter and name. */
static int __init define_probe(struct trace_array *tr, char *definition, struct refusal *why)
{
	char *value = strchr(definition, ' ') + 1;
	bool is_whole = *value == *definition && (value[1] == ':' || isspace(value[1]));

	return define_event(tr, is_whole ? value : definition, why);
}

static void __init define_from_keys(struct trace_array *tr, const char *group, struct xbc_node *node)
{
	const char *name = xbc_node_get_data(node), *field;
	char prefix[2 * MAX_EVENT_NAME + 8];
	struct xbc_node *item;

	snprintf(prefix, sizeof(prefix), "%c:%s/%s ", probe_letter(group), group, name);
	apply_values(tr, node, "probes", prefix, define_probe);

	if (!xbc_node_find_value(node, "fields", &item) || !item)
		return;
	begin_key(xbc_node_find_subkey(node, "fields"));
	seq_buf_printf(&text, "s:%s/%s", group, name);
	xbc_array_for_each_value(item, field)
		seq_buf_printf(&text, " %s;", field);
	apply_text(tr, define_event);
}

static int __init set_filter(struct trace_array *tr, char *condition, struct refusal *why)
{
	struct event_filter *filter = event_filter_compile(event->call, condition, why);

	if (!IS_ERR(filter))
		event_file_set_filter(event, filter);
	return PTR_ERR_OR_ZERO(filter);
}

static int __init add_action(struct trace_array *tr, char *trigger, struct refusal *why)
{
	return event_add_trigger(event, trigger, why);
}

static int __init enable_event(struct trace_array *tr, char *value, struct refusal *why)
{
	return event_file_enable(event, true, why);
}

static void __init add_histograms(struct trace_array *tr, struct xbc_node *node)
{
	struct xbc_node *key;
	struct refusal why;

	xbc_node_for_each_subkey(node, key)
		if (isdigit(*xbc_node_get_data(key)))
			add_histograms(tr, key);
	begin_key(node);
	if (trace_boot_format_hist(&text, node, &why))
		pr_warn("tracing: %s: %s\n", key_name, why.text);
	else if (seq_buf_used(&text))
		apply_text(tr, add_action);
}

static void __init set_up_event(struct trace_array *tr, const char *group, struct xbc_node *node)
{
	static const char *const known[] __initconst = {
		"probes", "fields", "filter", "actions", "hist", "enable",
	};
	struct xbc_node *hist = xbc_node_find_subkey(node, "hist");

	warn_unknown_keys(node, known, ARRAY_SIZE(known));
	define_from_keys(tr, group, node);
	event = event_file_find(tr, group, xbc_node_get_data(node));
	if (!event) {
		begin_key(node);
		pr_warn("tracing: %s: no such event\n", key_name);
		return;
	}
	apply_values(tr, node, "filter", "", set_filter);
	apply_values(tr, node, "actions", "", add_action);
	if (hist)
		add_histograms(tr, hist);
	apply_values(tr, node, "enable", "", enable_event);
}

static bool __init is_enable(struct xbc_node *key)
{
	return !strcmp(xbc_node_get_data(key), "enable");
}

/* "enable" under @parent is applied last, so that it covers the events defined there. */
static void __init enable_all(struct trace_array *tr, struct xbc_node *parent, const char *group)
{
	struct xbc_node *key = xbc_node_find_subkey(parent, "enable");

	if (!key)
		return;
	begin_key(key);
	seq_buf_printf(&text, "%s:*", group);
	apply_text(tr, event_apply_text);
}

static void __init set_up_events(struct trace_array *tr, struct xbc_node *groups)
{
	struct xbc_node *group, *node;

	xbc_node_for_each_subkey(groups, group) {
		if (is_enable(group))
			continue;
		xbc_node_for_each_subkey(group, node)
			if (!is_enable(node))
				set_up_event(tr, xbc_node_get_data(group), node);
		enable_all(tr, group, xbc_node_get_data(group));
	}
	enable_all(tr, groups, "*");
}

/* Instances */

static int __init set_on(struct trace_array *tr, char *value, struct refusal *why)
{
	unsigned long on;

	if (kstrtoul(value, 10, &on))
		return refuse(why, -EINVAL, "'%s' is neither 0 nor 1", value);
	rb_set_on(tr->rb, on);
	return 0;
}

static int __init set_size(struct trace_array *tr, char *value, struct refusal *why)
{
	char *unit = strlen(value) > 2 ? value + strlen(value) - 2 : value;
	unsigned long bytes;

	/* Existing bootconfig files write sizes as 1MB and 512KB. */
	if (isalpha(unit[0]) && toupper(unit[1]) == 'B')
		unit[1] = '\0';
	return trace_boot_parse_size(value, &bytes, why) ?:
	       trace_resize_buffer(tr, bytes, RB_ALL_CPUS, why);
}

static int __init alloc_snapshot(struct trace_array *tr, char *value, struct refusal *why)
{
	return trace_snapshot_alloc(tr, why);
}

static void __init set_up_instance(struct trace_array *tr, struct xbc_node *node)
{
	/* The last key is valid only at the top level. */
	static const char *const known[] __initconst = {
		"options", "tracing_on", "trace_clock", "buffer_size", "cpumask", "event", "events",
		"ftrace", "tracer", "alloc_snapshot", "instance",
	};
	static const char *const lists[] __initconst = { "filters", "notraces" };
	struct xbc_node *events = xbc_node_find_subkey(node, "event");
	struct xbc_node *functions = xbc_node_find_subkey(node, "ftrace");

	warn_unknown_keys(node, known, ARRAY_SIZE(known) - !!tr->name);
	apply_values(tr, node, "options", "", trace_boot_set_option);
	apply_values(tr, node, "tracing_on", "", set_on);
	apply_values(tr, node, "trace_clock", "", trace_boot_set_clock);
	apply_values(tr, node, "buffer_size", "", set_size);
	apply_values(tr, node, "cpumask", "", trace_set_cpumask_str);
	if (events)
		set_up_events(tr, events);
	apply_values(tr, node, "events", "", event_apply_text);
	if (functions && !IS_ENABLED(CONFIG_FUNCTION_TRACER)) {
		begin_key(functions);
		pr_warn("tracing: %s: this kernel has no function tracer\n", key_name);
	} else if (IS_ENABLED(CONFIG_FUNCTION_TRACER) && functions) {
		warn_unknown_keys(functions, lists, ARRAY_SIZE(lists));
		apply_values(tr, functions, "filters", "", trace_function_add_filter);
		apply_values(tr, functions, "notraces", "", trace_function_add_notrace);
	}
	apply_values(tr, node, "tracer", "", trace_set_tracer_by_name);
	apply_values(tr, node, "alloc_snapshot", "", alloc_snapshot);
}

static int __init bootconfig_apply(void)
{
	struct xbc_node *top = xbc_find_node("ftrace"), *instances, *node;

	if (!top)
		return 0;
	guard(mutex)(&trace_mutex);
	set_up_instance(&trace_top_level, top);

	instances = xbc_node_find_subkey(top, "instance");
	if (!instances)
		return 0;
	xbc_node_for_each_subkey(instances, node) {
		const char *name = xbc_node_get_data(node);
		struct trace_array *tr = trace_instance_find(name) ?: trace_instance_add(name, NULL);

		if (IS_ERR(tr))
			pr_warn("tracing: ftrace.instance.%s: failed with %pe\n", name, tr);
		else if (rb_is_backup(tr->rb))
			pr_warn("tracing: ftrace.instance.%s: a backup takes no settings\n", name);
		else
			set_up_instance(tr, node);
	}
	return 0;
}
core_initcall_sync(bootconfig_apply);
