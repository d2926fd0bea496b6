// SPDX-License-Identifier: GPL-2.0
/*
 * Triggers: something to do when an event happens, recorded or not.
 *
 *	[!]ACTION[:SYSTEM:EVENT][:COUNT] [if FILTER]
 */
#include <linux/ctype.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "events/filter.h"
#include "events/internal.h"
#include "instance/record.h"
#include "instance/snapshot.h"

enum action { TRACEON, TRACEOFF, SNAPSHOT, STACKTRACE, ENABLE_EVENT, DISABLE_EVENT, ACTIONS };

static const char *const action_names[ACTIONS] = {
	"traceon", "traceoff", "snapshot", "stacktrace", "enable_event", "disable_event",
};

#define UNLIMITED -1L

struct trigger {
	struct list_head link;		/* in its file, under RCU */
	enum action action;
	atomic_long_t count;		/* firings left */
	struct event_filter *filter;
	struct trace_event_file *target;

	struct trace_event_file *file;
	struct list_head order;		/* in a list of orders, or of triggers to free */
	bool removal;			/* an order to remove its like */
	bool holds_file, holds_snapshot;
	bool allocated_snapshot;	/* and has not come into force yet */
};

/* A firing that would change nothing does not use up the count. */
static bool would_act(const struct trigger *trigger)
{
	switch (trigger->action) {
	case TRACEON:
	case TRACEOFF:
		return ring_is_on(trigger->file->tr->ring) == (trigger->action == TRACEOFF);
	case ENABLE_EVENT:
	case DISABLE_EVENT:
		return event_file_on(trigger->target) == (trigger->action == DISABLE_EVENT);
	default:
		return true;
	}
}

static bool take_count(struct trigger *trigger)
{
	return atomic_long_read(&trigger->count) == UNLIMITED ||
	       atomic_long_dec_if_positive(&trigger->count) >= 0;
}

/* traceon comes before the event's own record, and the rest after, so each includes it. */
void triggers_fire(struct trace_event_file *file, void *record, bool after, unsigned long ip)
{
	struct trigger *trigger;

	list_for_each_entry_lockless(trigger, &file->triggers, link) {
		if (after == (trigger->action == TRACEON) || !would_act(trigger) ||
		    !filter_match_preds(trigger->filter, record) || !take_count(trigger))
			continue;

		switch (trigger->action) {
		case TRACEON:
		case TRACEOFF:
			ring_set_on(file->tr->ring, trigger->action == TRACEON);
			break;
		case SNAPSHOT:
			snapshot_take(file->tr, RING_ALL_CPUS);
			break;
		case STACKTRACE:
			record_kernel_stack(file->tr, ip);
			break;
		default:
			event_file_flip(trigger->target, trigger->action == ENABLE_EVENT);
		}
	}
}

static void destroy(struct trigger *trigger)
{
	if (trigger->target)
		event_file_unhold_named(trigger->target);
	if (trigger->holds_snapshot)
		snapshot_release(trigger->file->tr);
	if (trigger->allocated_snapshot)
		snapshot_free(trigger->file->tr, NULL);
	if (trigger->holds_file)
		event_file_unhold(trigger->file);
	filter_free(trigger->filter);
	kfree(trigger);
}

/* For triggers that were never in force, or have not been for a grace period. */
void triggers_cancel(struct list_head *orders)
{
	struct trigger *trigger, *next;

	list_for_each_entry_safe(trigger, next, orders, order)
		destroy(trigger);
	INIT_LIST_HEAD(orders);
}

void triggers_free(struct list_head *removed)
{
	if (!list_empty(removed))
		synchronize_rcu();
	triggers_cancel(removed);
}

static void withdraw(struct trigger *trigger, struct list_head *removed)
{
	list_del_rcu(&trigger->link);
	list_add(&trigger->order, removed);
}

void triggers_remove_all(struct trace_event_file *file, struct list_head *removed)
{
	struct trigger *trigger, *next;

	list_for_each_entry_safe(trigger, next, &file->triggers, link)
		withdraw(trigger, removed);
}

/* An event has one trigger for each thing to act on; on and off are one thing. */
static bool alike(const struct trigger *a, const struct trigger *b)
{
	if (a->target || b->target)
		return a->target == b->target;
	return a->action == b->action || (a->action <= TRACEOFF && b->action <= TRACEOFF);
}

static struct trigger *in_force(const struct trigger *like)
{
	struct trigger *trigger;

	list_for_each_entry(trigger, &like->file->triggers, link)
		if (alike(trigger, like))
			return trigger;
	return NULL;
}

static bool would_exist(struct list_head *orders, const struct trigger *like)
{
	struct trigger *order;

	list_for_each_entry_reverse(order, orders, order)
		if (alike(order, like))
			return !order->removal;
	return in_force(like);
}

static int parse_count(struct trigger *trigger, const char *text, struct refusal *why)
{
	long count = UNLIMITED;

	/* The file shows ":unlimited" or ":count=N", and takes those back. */
	if (text && strcmp(text, "unlimited") &&
	    (kstrtol(text + str_has_prefix(text, "count="), 0, &count) || count < 0))
		return refuse_at(why, text, -EINVAL, "'%.64s' is not a count", text);
	atomic_long_set(&trigger->count, count);
	return 0;
}

static int parse_action(struct trigger *trigger, char *text, struct refusal *why)
{
	char *name = strsep(&text, ":");
	int action = match_string(action_names, ACTIONS, name);

	if (action < 0)
		return refuse_at(why, name, -EINVAL,
				 "no trigger is called '%.64s'; an empty trigger file lists them", name);
	trigger->action = action;

	if (action == ENABLE_EVENT || action == DISABLE_EVENT) {
		char *event = text ?: "", *colon = strchr(event, ':');
		struct trace_event_file *target;

		text = colon ? strchr(colon + 1, ':') : NULL;
		if (text)
			*text++ = '\0';
		target = event_file_hold_named(trigger->file->tr, event, why);
		if (IS_ERR(target)) {
			if (why)
				why->at = event;
			return PTR_ERR(target);
		}
		trigger->target = target;
	}
	return parse_count(trigger, text, why);
}

static int parse_condition(struct trigger *trigger, char *text, struct refusal *why)
{
	struct event_filter *filter;

	text = skip_spaces(text);
	if (!str_has_prefix(text, "if") || !(isspace(text[2]) || text[2] == '('))
		return refuse_at(why, text, -EINVAL, "'%.64s' is not \"if\" and a filter", text);
	filter = filter_compile(trigger->file->call, skip_spaces(text + 2), why);
	if (IS_ERR(filter))
		return PTR_ERR(filter);
	trigger->filter = filter;
	return 0;
}

/* Take all that the trigger will need, so that putting it in force cannot fail. */
static int prepare(struct list_head *orders, struct trigger *trigger, char *text,
		   struct refusal *why)
{
	char *action = strsep(&text, " \t");
	int err = parse_action(trigger, action, why);

	if (err || trigger->removal)
		return err;
	if (text)
		err = parse_condition(trigger, text, why);
	if (!err && would_exist(orders, trigger))
		err = refuse(why, -EEXIST, "'%s' or its opposite is there already; '!' removes it",
			     action);
	if (!err && trigger->action == SNAPSHOT) {
		trigger->allocated_snapshot = !trigger->file->tr->spare_ready;
		err = snapshot_hold(trigger->file->tr, why);
		trigger->holds_snapshot = !err;
	}
	if (!err) {
		err = event_file_hold(trigger->file, why);
		trigger->holds_file = !err;
	}
	return err;
}

int triggers_order(struct list_head *orders, struct trace_event_file *file, char *text,
		   struct refusal *why)
{
	struct trigger *trigger = kzalloc(sizeof(*trigger), GFP_KERNEL);
	int err;

	if (!trigger)
		return -ENOMEM;
	trigger->file = file;
	trigger->removal = *text == '!';
	err = prepare(orders, trigger, text + trigger->removal, why);
	if (err)
		destroy(trigger);
	else
		list_add_tail(&trigger->order, orders);
	return err;
}

/* Removing a trigger that is not there is no error: scripts do it to be sure. */
void triggers_carry_out(struct list_head *orders)
{
	struct trigger *order, *next;
	LIST_HEAD(removed);

	list_for_each_entry_safe(order, next, orders, order) {
		struct trigger *old = in_force(order);

		if (!order->removal) {
			list_del(&order->order);
			order->allocated_snapshot = false;
			list_add_tail_rcu(&order->link, &order->file->triggers);
			event_file_refresh(order->file);
		} else if (old) {
			withdraw(old, &removed);
		}
	}
	triggers_free(&removed);
	triggers_cancel(orders);
}

void triggers_show(struct seq_file *m, struct trace_event_file *file)
{
	struct trigger *trigger;

	if (list_empty(&file->triggers)) {
		seq_puts(m, "# Available triggers:\n#");
		for (int action = 0; action < ACTIONS; action++)
			if (action != SNAPSHOT || IS_ENABLED(CONFIG_TRACER_SNAPSHOT))
				seq_printf(m, " %s", action_names[action]);
		seq_putc(m, '\n');
	}
	list_for_each_entry(trigger, &file->triggers, link) {
		long count = atomic_long_read(&trigger->count);

		seq_puts(m, action_names[trigger->action]);
		if (trigger->target)
			seq_printf(m, ":%s:%s", event_system(trigger->target->call),
				   trace_event_name(trigger->target->call));
		if (count == UNLIMITED)
			seq_puts(m, ":unlimited");
		else
			seq_printf(m, ":count=%ld", count);
		if (trigger->filter)
			seq_printf(m, " if %s", filter_text(trigger->filter));
		seq_putc(m, '\n');
	}
}
