// SPDX-License-Identifier: GPL-2.0
/* The list of action types, and the actions that need nothing but an instance. */
#include <linux/seq_file.h>

#include "core/action.h"
#include "core/record.h"
#include "core/snapshot.h"

LIST_HEAD(trace_action_types);

void __init trace_actions_register(struct trace_action_type *type)
{
	for (; type->name; type++)
		list_add_tail(&type->link, &trace_action_types);
}

/* @use is ACTION_TRIGGER or ACTION_COMMAND. */
const struct trace_action_type *trace_action_find(const char *name, size_t len, unsigned int use)
{
	const struct trace_action_type *type;

	list_for_each_entry(type, &trace_action_types, link)
		if (type->flags & use && !strncmp(type->name, name, len) && !type->name[len])
			return type;
	return NULL;
}

int trace_action_bind(struct trace_action *action, const char *event, struct refusal *why)
{
	int err = action->type->bind ? action->type->bind(action, event, why) : 0;

	action->bound = !err;
	return err;
}

void trace_action_unbind(struct trace_action *action)
{
	if (action->bound && action->type->unbind)
		action->type->unbind(action);
}

/* Parses "3", or one of the forms that the files show: "count=3" or "unlimited". */
int trace_action_parse_count(const char *text, long *count, struct refusal *why)
{
	if (!strcmp(text, "unlimited"))
		*count = ACTION_UNLIMITED;
	else if (kstrtol(text + str_has_prefix(text, "count="), 0, count) || *count < 0)
		return refuse_at(why, text, -EINVAL, "'%.64s' is not a count", text);
	return 0;
}

void trace_action_show_count(struct seq_file *m, long count)
{
	if (count == ACTION_UNLIMITED)
		seq_puts(m, ":unlimited");
	else
		seq_printf(m, ":count=%ld", count);
}

static bool is_tracing(const struct trace_action *action)
{
	return rb_is_on(action->tr->rb);
}

static void set_tracing(const struct trace_action *action, unsigned long ip)
{
	if (!action->type->on)
		trace_write_held(action->tr);
	rb_set_on(action->tr->rb, action->type->on);
}

static int bind_snapshot(struct trace_action *action, const char *event, struct refusal *why)
{
	action->made_snapshot = !action->tr->has_snapshot;
	return trace_snapshot_get(action->tr, why);
}

static void unbind_snapshot(struct trace_action *action)
{
	trace_snapshot_put(action->tr);
	if (action->made_snapshot)
		trace_snapshot_free(action->tr, NULL);
}

static void take_snapshot(const struct trace_action *action, unsigned long ip)
{
	trace_write_held(action->tr);
	trace_snapshot_take(action->tr, RB_ALL_CPUS);
}

static int expand_buffer(struct trace_action *action, const char *event, struct refusal *why)
{
	return trace_expand_buffer(action->tr, why);
}

static void record_stack(const struct trace_action *action, unsigned long ip)
{
	trace_record_stack(action->tr, ip);
}

/*
 * As a trigger, traceon runs before its event is recorded and the others run after, so that
 * the trace or snapshot includes the event in each case.
 */
static struct trace_action_type core_actions[] = {
	{ "traceon", ACTION_ANYWHERE | ACTION_EARLY, true, .is_on = is_tracing, .run = set_tracing },
	{ "traceoff", ACTION_ANYWHERE, false, .is_on = is_tracing, .run = set_tracing },
	{ "snapshot", IS_ENABLED(CONFIG_TRACER_SNAPSHOT) ? ACTION_ANYWHERE : ACTION_COMMAND,
	  .bind = bind_snapshot, .unbind = unbind_snapshot, .run = take_snapshot },
	{ "stacktrace", ACTION_ANYWHERE | ACTION_RECORDS, .bind = expand_buffer, .run = record_stack },
	{}
};

void __init trace_actions_init(void)
{
	trace_actions_register(core_actions);
}
