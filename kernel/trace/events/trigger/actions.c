// SPDX-License-Identifier: GPL-2.0
/*
 * Triggers that run an action (see core/action.h), and the actions enable_event and
 * disable_event:
 *
 *	[!]ACTION[:SYSTEM:EVENT][:COUNT] [if FILTER]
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

static void set_event_state(const struct trace_action *action, unsigned long ip)
{
	event_soft_enable(action->target, action->type->on);
}

struct trace_action_type event_actions[] = {
	{ EVENT_ACTION("enable_event", ACTION_ANYWHERE, true, set_event_state), .is_on = is_enabled },
	{ EVENT_ACTION("disable_event", ACTION_ANYWHERE, false, set_event_state), .is_on = is_enabled },
	{}
};

static void fire_action(struct trigger *trigger, struct trigger_hit *hit)
{
	struct action_trigger *act = action_trigger_of(trigger);

	if (trace_action_is_due(&act->action) && trace_action_use_count(&act->count))
		act->action.type->run(&act->action, hit->ip);
}

static void free_trigger(struct trigger *trigger)
{
	trace_action_unbind(&action_trigger_of(trigger)->action);
	kfree(action_trigger_of(trigger));
}

static void finish_action(struct trigger *trigger, bool commit)
{
	action_trigger_of(trigger)->action.made_snapshot = false;
}

/* NULL if the trigger is of another kind. */
const struct trace_action *event_trigger_action(const struct trigger *trigger)
{
	return trigger->kind == &event_action_kind ? &action_trigger_of(trigger)->action : NULL;
}

/*
 * An event has at most one trigger per action and target. Opposites, such as traceon and
 * traceoff, count as the same action.
 */
static struct trigger *find_duplicate(struct trace_event_file *file, const struct trace_action *like)
{
	struct trigger *trigger;

	for_each_trigger(trigger, file) {
		const struct trace_action *action = event_trigger_action(trigger);

		if (action && action->type->run == like->type->run && action->target == like->target)
			return trigger;
	}
	return NULL;
}

static int parse_arguments(struct action_trigger *act, char *text, struct refusal *why)
{
	long count = ACTION_UNLIMITED;
	int err = 0;

	if (act->action.type->flags & ACTION_NAMES_EVENT) {
		char *event = text, *colon = strchr(event ?: "", ':');

		text = colon ? strchr(colon + 1, ':') : NULL;
		if (text)
			*text++ = '\0';
		err = trace_action_bind(&act->action, event ?: "", why);
		if (err && why)
			why->at = event;
	}
	if (!err && text)
		err = trace_action_parse_count(text, &count, why);
	atomic_long_set(&act->count, count);
	return err;
}

static int prepare_action(struct action_trigger *act, struct trigger_command *cmd, char *condition)
{
	struct event_filter *filter = event_trigger_parse_filter(cmd, condition);
	int err = 0;

	if (IS_ERR(filter))
		return PTR_ERR(filter);
	if (find_duplicate(cmd->file, &act->action))
		err = refuse(cmd->why, -EEXIST,
			     "'%s' or its opposite is there already; '!' removes it", cmd->name);
	else if (!act->action.bound)
		err = trace_action_bind(&act->action, "", cmd->why);
	if (err)
		event_filter_free(filter);
	else
		act->trigger.filter = filter;
	return err;
}

/* Removing a trigger that does not exist is not an error: scripts do it as a precaution. */
static int parse_action(struct trigger_command *cmd)
{
	struct action_trigger *act = kzalloc(sizeof(*act), GFP_KERNEL);
	char *condition = cmd->text, *arguments = strsep(&condition, " \t");
	struct trigger *old;
	int err;

	if (!act)
		return -ENOMEM;
	act->action.type = trace_action_find(cmd->name, strlen(cmd->name), ACTION_TRIGGER);
	act->action.tr = cmd->file->tr;
	act->trigger.fire = fire_action;
	act->trigger.early = act->action.type->flags & ACTION_EARLY;
	strsep(&arguments, ":");

	err = parse_arguments(act, arguments, cmd->why);
	if (!err && cmd->removal) {
		old = find_duplicate(cmd->file, &act->action);
		if (old)
			event_trigger_mark_removed(cmd->txn, old);
	} else if (!err) {
		err = prepare_action(act, cmd, condition);
		if (!err)
			return event_trigger_add(cmd, &act->trigger);
	}
	free_trigger(&act->trigger);
	return err;
}

static void truncate_actions(struct trace_txn *txn, struct trace_event_file *file)
{
	struct trigger *trigger;

	for_each_trigger(trigger, file)
		if (event_trigger_action(trigger) &&
		    event_trigger_action(trigger)->type->flags & ACTION_TRUNCATED)
			event_trigger_mark_removed(txn, trigger);
}

static void show_action(struct seq_file *m, const struct trigger *trigger)
{
	const struct action_trigger *act = action_trigger_of(trigger);
	const struct trace_event_file *target = act->action.target;

	seq_puts(m, act->action.type->name);
	if (target)
		seq_printf(m, ":%s:%s", event_system(target->call), trace_event_name(target->call));
	trace_action_show_count(m, atomic_long_read(&act->count));
	event_trigger_show_filter(m, trigger);
}

const struct trigger_kind event_action_kind = {
	.command = parse_action, .truncate = truncate_actions, .finish = finish_action,
	.show = show_action, .free = free_trigger,
};
