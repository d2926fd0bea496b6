// SPDX-License-Identifier: GPL-2.0
/*
 * Triggers that run an action, and the actions that switch an event:
 *
 * 	[!]ACTION[:SYSTEM:EVENT][:COUNT] [if FILTER]
 */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "events/internal.h"
#include "events/trigger/trigger.h"

struct action_trigger {
	struct trigger trigger;
	struct trace_action action;
	atomic_long_t count;
};

#define action_trigger_of(base) container_of_const(base, struct action_trigger, trigger)

int event_action_bind(struct trace_action *action, const char *event, struct refusal *why)
{
	action->target = event_soft_get_named(action->tr, event, why);
	return PTR_ERR_OR_ZERO(action->target);
}

void event_action_unbind(struct trace_action *action)
{
	event_soft_put_named(action->target);
}

static bool is_enabled(const struct trace_action *action)
{
	return event_file_on(action->target);
}

static void switch_event(const struct trace_action *action, unsigned long ip)
{
	event_soft_enable(action->target, action->type->on);
}

struct trace_action_type event_actions[] = {
	{ EVENT_ACTION("enable_event", ACTION_ANYWHERE, true, switch_event), .is_on = is_enabled },
	{ EVENT_ACTION("disable_event", ACTION_ANYWHERE, false, switch_event), .is_on = is_enabled },
	{}
};

static void fire(struct trigger *trigger, struct trigger_hit *hit)
{
	struct action_trigger *own = action_trigger_of(trigger);

	if (trace_action_is_due(&own->action) && trace_action_use_count(&own->count))
		own->action.type->run(&own->action, hit->ip);
}

static void free_trigger(struct trigger *trigger)
{
	trace_action_unbind(&action_trigger_of(trigger)->action);
	kfree(action_trigger_of(trigger));
}

static void settle(struct trigger *trigger, bool carried_out)
{
	action_trigger_of(trigger)->action.made_snapshot = false;
}

/* NULL if the trigger is of another kind. */
const struct trace_action *event_trigger_action(const struct trigger *trigger)
{
	return trigger->kind == &event_action_kind ? &action_trigger_of(trigger)->action : NULL;
}

/* An event has one trigger for each thing to act on; on and off are one thing. */
static struct trigger *find_like(struct trace_event_file *file, const struct trace_action *like)
{
	struct trigger *trigger;

	for_each_trigger(trigger, file) {
		const struct trace_action *action = event_trigger_action(trigger);

		if (action && action->type->run == like->type->run && action->target == like->target)
			return trigger;
	}
	return NULL;
}

static int parse_arguments(struct action_trigger *own, char *text, struct refusal *why)
{
	long count = ACTION_UNLIMITED;
	int err = 0;

	if (own->action.type->flags & ACTION_NAMES_EVENT) {
		char *event = text, *colon = strchr(event ?: "", ':');

		text = colon ? strchr(colon + 1, ':') : NULL;
		if (text)
			*text++ = '\0';
		err = trace_action_bind(&own->action, event ?: "", why);
		if (err && why)
			why->at = event;
	}
	if (!err && text)
		err = trace_action_parse_count(text, &count, why);
	atomic_long_set(&own->count, count);
	return err;
}

static int prepare(struct action_trigger *own, struct trigger_command *order, char *condition)
{
	struct event_filter *filter = event_trigger_parse_filter(order, condition);
	int err = 0;

	if (IS_ERR(filter))
		return PTR_ERR(filter);
	if (find_like(order->file, &own->action))
		err = refuse(order->why, -EEXIST,
			     "'%s' or its opposite is there already; '!' removes it", order->name);
	else if (!own->action.bound)
		err = trace_action_bind(&own->action, "", order->why);
	if (err)
		event_filter_free(filter);
	else
		own->trigger.filter = filter;
	return err;
}

/* Removing a trigger that is not there is no error: scripts do it to be sure. */
static int parse(struct trigger_command *order)
{
	struct action_trigger *own = kzalloc(sizeof(*own), GFP_KERNEL);
	char *condition = order->text, *arguments = strsep(&condition, " \t");
	struct trigger *old;
	int err;

	if (!own)
		return -ENOMEM;
	own->action.type = trace_action_find(order->name, strlen(order->name), ACTION_TRIGGER);
	own->action.tr = order->file->tr;
	own->trigger.fire = fire;
	own->trigger.early = own->action.type->flags & ACTION_EARLY;
	strsep(&arguments, ":");

	err = parse_arguments(own, arguments, order->why);
	if (!err && order->removal) {
		old = find_like(order->file, &own->action);
		if (old)
			event_trigger_mark_removed(order->txn, old);
	} else if (!err) {
		err = prepare(own, order, condition);
		if (!err)
			return event_trigger_add(order, &own->trigger);
	}
	free_trigger(&own->trigger);
	return err;
}

static void truncate(struct trace_txn *txn, struct trace_event_file *file)
{
	struct trigger *trigger;

	for_each_trigger(trigger, file)
		if (event_trigger_action(trigger) && event_trigger_action(trigger)->type->flags & ACTION_TRUNCATED)
			event_trigger_mark_removed(txn, trigger);
}

static void show(struct seq_file *m, const struct trigger *trigger)
{
	const struct action_trigger *own = action_trigger_of(trigger);
	const struct trace_event_file *target = own->action.target;

	seq_puts(m, own->action.type->name);
	if (target)
		seq_printf(m, ":%s:%s", event_system(target->call), trace_event_name(target->call));
	trace_action_show_count(m, atomic_long_read(&own->count));
	event_trigger_show_filter(m, trigger);
}

const struct trigger_kind event_action_kind = {
	.command = parse, .truncate = truncate, .finish = settle, .show = show, .free = free_trigger,
};
