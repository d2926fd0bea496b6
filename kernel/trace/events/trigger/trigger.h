/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Triggers: something to do when an event happens in an instance, recorded or
 * not. Functions here need trace_mutex, unless they say otherwise.
 */
#ifndef _TRACE_EVENTS_TRIGGER_TRIGGER_H
#define _TRACE_EVENTS_TRIGGER_TRIGGER_H

#include "core/action.h"
#include "events/events.h"

/**
 * struct trigger_hit - one happening of an event
 * @file: the event, in the instance whose triggers these are
 * @record: whole, with its header. It is in no ring, so a trigger may cause events.
 * @size: its bytes
 * @ip: the return address at which the traced code's own stack begins
 * @time: for trigger_hit_time()
 */
struct trigger_hit {
	struct trace_event_file *file;
	void *record;
	unsigned int size;
	unsigned long ip;
	u64 time;
};

/* By the instance's clock: the stamp of the record if it was kept, and the same for all who ask. */
static __always_inline u64 trigger_hit_time(struct trigger_hit *hit)
{
	if (!hit->time)
		hit->time = rb_now(hit->file->tr->rb);
	return hit->time;
}

/**
 * struct trigger - embedded in whatever its owner keeps
 * @link: in its file, under RCU
 * @fire: for each hit that passes @filter, from any context, with preemption off
 * @filter: from event_filter_compile(), or NULL
 * @early: fire before the event's own record is written, not after
 * @file: where it hangs; NULL once detached
 * @kind: NULL for one that the trigger file neither lists nor removes
 * @change: in a transaction, or in a list of triggers to free
 * @pending: ordered, and silent until the orders are carried out
 * @removing: its removal has been ordered
 */
struct trigger {
	struct list_head link;
	void (*fire)(struct trigger *trigger, struct trigger_hit *hit);
	struct event_filter *filter;
	bool early;

	struct trace_event_file *file;
	const struct trigger_kind *kind;
	struct trace_change change;
	bool pending, removing;
};

/*
 * Unlisted triggers. The owner zeroes one, sets @fire and perhaps @filter, and
 * keeps @file's event from being removed. An instance that goes detaches those
 * on its files, and detaching twice does no harm. Neither function waits:
 * @fire may run until a grace period has passed, and before then the trigger
 * may be neither freed nor attached again.
 */
int event_trigger_attach(struct trigger *trigger, struct trace_event_file *file, struct refusal *why);
void event_trigger_detach(struct trigger *trigger);

struct trigger *event_trigger_next(const struct trigger *trigger, struct trace_event_file *file);

/* The listed triggers that @file will have once the present orders are carried out. */
#define for_each_trigger(trigger, file) \
	for (trigger = event_trigger_next(NULL, file); trigger; trigger = event_trigger_next(trigger, file))

/**
 * struct trigger_command - one line of a trigger file: [!]KIND[:ARGS] [if FILTER]
 * @txn: the transaction of this write
 * @file: whose trigger file it is
 * @name: the first word
 * @kind: which that names
 * @removal: it begins with '!'
 * @text: from the kind's name on, for the kind to cut up
 * @why: for refuse()
 */
struct trigger_command {
	struct trace_txn *txn;
	struct trace_event_file *file;
	const char *name;
	const struct trigger_kind *kind;
	bool removal;
	char *text;
	struct refusal *why;
};

/**
 * struct trigger_kind - a word that trigger files take
 * @name: the word
 * @command: check an order and take all that it needs, then note it with
 *	   event_trigger_add(), event_trigger_mark_removed() or event_trigger_touch()
 * @truncate: doom those of a file that O_TRUNC removes
 * @finish: the orders that added or touched a trigger were carried out or
 *	    cancelled, and it lives on; optional
 * @show: its line in the trigger file, without the newline
 * @free: a grace period after it was detached; its filter is freed for it
 * @link: among the kinds
 */
struct trigger_kind {
	const char *name;
	int (*command)(struct trigger_command *command);
	void (*truncate)(struct trace_txn *txn, struct trace_event_file *file);
	void (*finish)(struct trigger *trigger, bool carried_out);
	void (*show)(struct seq_file *m, const struct trigger *trigger);
	void (*free)(struct trigger *trigger);
	struct list_head link;
};

void event_trigger_register(struct trigger_kind *kind);		/* takes the mutex */

/* @text is what follows the first blank of an order. NULL stands for no filter. */
struct event_filter *event_trigger_parse_filter(const struct trigger_command *command, char *text);
void event_trigger_show_filter(struct seq_file *m, const struct trigger *trigger);

/* This takes over the trigger, and frees it if it fails. */
int event_trigger_add(struct trigger_command *command, struct trigger *trigger);
void event_trigger_mark_removed(struct trace_txn *txn, struct trigger *trigger);
void event_trigger_touch(struct trace_txn *txn, struct trigger *trigger);

/* actions.c: one kind serves all the actions that have ACTION_TRIGGER. */

extern const struct trigger_kind event_action_kind;
extern struct trace_action_type event_actions[];

const struct trace_action *event_trigger_action(const struct trigger *trigger);
int event_action_bind(struct trace_action *action, const char *event, struct refusal *why);
void event_action_unbind(struct trace_action *action);

/* The start of a struct trace_action_type whose target is a struct trace_event_file. */
#define EVENT_ACTION(word, more_flags, is_on, function)					\
	.name = word, .flags = ACTION_NAMES_EVENT | (more_flags), .on = is_on, .run = function,	\
	.bind = event_action_bind, .unbind = event_action_unbind

#endif /* _TRACE_EVENTS_TRIGGER_TRIGGER_H */
