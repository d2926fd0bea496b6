// SPDX-License-Identifier: GPL-2.0
/*
 * Triggers that do one thing, perhaps only so many times:
 *
 *	[!]ACTION[:SYSTEM:EVENT][:COUNT] [if FILTER]
 */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "core/record.h"
#include "core/snapshot.h"
#include "events/internal.h"
#include "events/trigger/trigger.h"

#define UNLIMITED -1L

struct simple_trigger {
	struct trigger trigger;
	const struct simple_kind *kind;
	atomic_long_t count;		/* firings left */
	struct trace_event_file *target;
	bool holds_target, holds_snapshot;
	bool allocated_snapshot;	/* and has not come into force yet */
};

#define simple_of(base) container_of_const(base, struct simple_trigger, trigger)

static void switch_ring(struct trace_event_file *file, bool on, struct trigger_hit *hit)
{
	ring_set_on(file->tr->ring, on);
}

static bool ring_on(const struct trace_event_file *file)
{
	return ring_is_on(file->tr->ring);
}

static void take_snapshot(struct trace_event_file *file, bool on, struct trigger_hit *hit)
{
	snapshot_take(file->tr, RING_ALL_CPUS);
}

static void record_stack(struct trace_event_file *file, bool on, struct trigger_hit *hit)
{
	record_kernel_stack(file->tr, hit->ip);
}

static void switch_event(struct trace_event_file *target, bool on, struct trigger_hit *hit)
{
	event_file_flip(target, on);
}

/* traceon comes before the event's own record, and the rest after, so each includes it. */
static struct simple_kind simple_kinds[] = {
	{ SIMPLE_KIND("traceon"), .act = switch_ring, .is_on = ring_on, .on = true, .early = true },
	{ SIMPLE_KIND("traceoff"), .act = switch_ring, .is_on = ring_on },
	{ SIMPLE_KIND("snapshot"), .act = take_snapshot },
	{ SIMPLE_KIND("stacktrace"), .act = record_stack },
	{ SIMPLE_KIND("enable_event"), .act = switch_event, .is_on = event_file_on, .aimed = true,
	  .on = true },
	{ SIMPLE_KIND("disable_event"), .act = switch_event, .is_on = event_file_on, .aimed = true },
};

void __init simple_triggers_init(void)
{
	for (int i = 0; i < ARRAY_SIZE(simple_kinds); i++)
		if (simple_kinds[i].act != take_snapshot || IS_ENABLED(CONFIG_TRACER_SNAPSHOT))
			trigger_kind_register(&simple_kinds[i].kind);
}

static void fire(struct trigger *trigger, struct trigger_hit *hit)
{
	struct simple_trigger *simple = simple_of(trigger);
	const struct simple_kind *kind = simple->kind;

	if (kind->is_on && kind->is_on(simple->target) == kind->on)
		return;
	if (atomic_long_read(&simple->count) == UNLIMITED ||
	    atomic_long_dec_if_positive(&simple->count) >= 0)
		kind->act(simple->target, kind->on, hit);
}

void simple_trigger_free(struct trigger *trigger)
{
	struct simple_trigger *simple = simple_of(trigger);

	if (simple->holds_snapshot)
		snapshot_release(simple->target->tr);
	if (simple->allocated_snapshot)
		snapshot_free(simple->target->tr, NULL);
	if (simple->holds_target)
		event_file_unhold_named(simple->target);
	kfree(simple);
}

void simple_trigger_settle(struct trigger *trigger, bool carried_out)
{
	simple_of(trigger)->allocated_snapshot = false;
}

bool trigger_is_aimed_at(const struct trigger *trigger, const struct trace_event_file *target)
{
	return trigger->fire == fire && simple_of(trigger)->target == target;
}

/* An event has one trigger for each thing to act on; on and off are one thing. */
static struct trigger *find_like(struct trace_event_file *file, const struct simple_trigger *like)
{
	struct trigger *trigger;

	for_each_trigger(trigger, file)
		if (trigger->fire == fire && simple_of(trigger)->kind->act == like->kind->act &&
		    simple_of(trigger)->target == like->target)
			return trigger;
	return NULL;
}

static int parse_count(struct simple_trigger *simple, const char *text, struct refusal *why)
{
	long count = UNLIMITED;

	/* The file shows ":unlimited" or ":count=N", and takes those back. */
	if (text && strcmp(text, "unlimited") &&
	    (kstrtol(text + str_has_prefix(text, "count="), 0, &count) || count < 0))
		return refuse_at(why, text, -EINVAL, "'%.64s' is not a count", text);
	atomic_long_set(&simple->count, count);
	return 0;
}

static int parse_arguments(struct simple_trigger *simple, char *text, struct refusal *why)
{
	if (simple->kind->aimed) {
		char *event = text, *colon = strchr(event ?: "", ':');
		struct trace_event_file *target;

		text = colon ? strchr(colon + 1, ':') : NULL;
		if (text)
			*text++ = '\0';
		target = event_file_hold_named(simple->target->tr, event ?: "", why);
		if (IS_ERR(target)) {
			if (why)
				why->at = event;
			return PTR_ERR(target);
		}
		simple->target = target;
		simple->holds_target = true;
	}
	return parse_count(simple, text, why);
}

static int prepare(struct simple_trigger *simple, struct trigger_order *order, char *condition)
{
	struct event_filter *filter = trigger_compile_condition(order, condition);
	struct trace_array *tr = order->file->tr;
	int err = 0;

	if (IS_ERR(filter))
		return PTR_ERR(filter);
	if (find_like(order->file, simple)) {
		err = refuse(order->why, -EEXIST,
			     "'%s' or its opposite is there already; '!' removes it",
			     order->kind->name);
	} else if (simple->kind->act == take_snapshot) {
		simple->allocated_snapshot = !tr->spare_ready;
		err = snapshot_hold(tr, order->why);
		simple->holds_snapshot = !err;
	}
	if (err)
		filter_free(filter);
	else
		simple->trigger.filter = filter;
	return err;
}

/* Removing a trigger that is not there is no error: scripts do it to be sure. */
int simple_trigger_order(struct trigger_order *order)
{
	struct simple_trigger *simple = kzalloc(sizeof(*simple), GFP_KERNEL);
	char *condition = order->text, *arguments = strsep(&condition, " \t");
	struct trigger *old;
	int err;

	if (!simple)
		return -ENOMEM;
	simple->kind = container_of_const(order->kind, struct simple_kind, kind);
	simple->target = order->file;
	simple->trigger.fire = fire;
	simple->trigger.early = simple->kind->early;

	strsep(&arguments, ":");
	err = parse_arguments(simple, arguments, order->why);
	if (!err && order->removal) {
		old = find_like(order->file, simple);
		if (old)
			trigger_doom(order->txn, old);
	} else if (!err) {
		err = prepare(simple, order, condition);
		if (!err)
			return trigger_add(order, &simple->trigger);
	}
	simple_trigger_free(&simple->trigger);
	return err;
}

void simple_trigger_show(struct seq_file *m, const struct trigger *trigger)
{
	const struct simple_trigger *simple = simple_of(trigger);
	long count = atomic_long_read(&simple->count);

	seq_puts(m, trigger->kind->name);
	if (simple->kind->aimed)
		seq_printf(m, ":%s:%s", event_system(simple->target->call),
			   trace_event_name(simple->target->call));
	if (count == UNLIMITED)
		seq_puts(m, ":unlimited");
	else
		seq_printf(m, ":count=%ld", count);
	trigger_show_condition(m, trigger);
}
