/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Triggers: something to run when an event is hit in an instance, whether or not it is
 * recorded. Functions here need trace_mutex, unless they say otherwise.
 */
#ifndef _TRACE_EVENTS_TRIGGER_TRIGGER_H
#define _TRACE_EVENTS_TRIGGER_TRIGGER_H

#include "core/action.h"
#include "events/events.h"

/**
 * struct trigger_hit - one hit of an event, as its triggers see it
 * @file: the event, in the instance whose triggers are firing
 * @record: the record with its header. It is not in a ring buffer, so a trigger may
 *	    record other events.
 * @size: the size of @record
 * @ip: the return address at which the traced code's own stack begins
 * @time: cached by trigger_hit_time()
 */
struct trigger_hit {
	struct trace_event_file *file;
	void *record;
	unsigned int size;
	unsigned long ip;
	u64 time;
};

/*
 * The time of a hit by the instance's clock: the timestamp of its record, if one was written.
 * All triggers of the hit get the same value.
 */
static __always_inline u64 trigger_hit_time(struct trigger_hit *hit)
{
	if (!hit->time)
		hit->time = rb_now(hit->file->tr->rb);
	return hit->time;
}

/**
 * struct trigger - a trigger, embedded in its owner's structure
 * @link: in the triggers of @file, under RCU
 * @fire: called for each hit that passes @filter, in any context, with preemption disabled
 * @filter: from event_filter_compile(), or NULL
 * @early: fire before the event's own record is written, not after
 * @file: the file that it is attached to; NULL once detached
 * @kind: NULL for an unlisted trigger, which the trigger file neither shows nor removes
 * @change: in a transaction, or in a list of triggers to free
 * @pending: added by a transaction that has not committed; it does not fire yet
 * @removing: marked for removal by a transaction that has not committed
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
 * Unlisted triggers. The owner zeroes one, sets @fire and optionally @filter, and keeps
 * @file's event from being removed. Removing an instance detaches the triggers on its files,
 * and detaching twice is harmless. Neither function waits: @fire may run until a grace period
 * has passed, and until then the trigger must not be freed or attached again.
 */
int event_trigger_attach(struct trigger *trigger, struct trace_event_file *file, struct refusal *why);
void event_trigger_detach(struct trigger *trigger);

struct trigger *event_trigger_next(const struct trigger *trigger, struct trace_event_file *file);

/* The listed triggers that @file will have once the current transaction commits. */
#define for_each_trigger(pos, file) \
	for (pos = event_trigger_next(NULL, file); pos; pos = event_trigger_next(pos, file))

/**
 * struct trigger_command - one line of a trigger file: [!]KIND[:ARGS] [if FILTER]
 * @txn: the transaction of this write
 * @file: the event whose trigger file is written
 * @name: the first word
 * @kind: the kind that handles @name
 * @removal: the line begins with '!'
 * @text: the line from @name on; the kind may modify it while parsing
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
 * struct trigger_kind - a kind of trigger, such as "hist"
 * @name: the first word of its commands
 * @command: parse a command and allocate all that it needs. Then add it to the transaction
 *	     with event_trigger_add(), event_trigger_mark_removed() or event_trigger_touch().
 * @truncate: mark for removal the triggers of a file that O_TRUNC removes
 * @finish: optional: the transaction that added or touched a trigger has committed or
 *	    aborted, and the trigger stays
 * @show: print its line of the trigger file, without the newline
 * @free: called a grace period after it was detached. The caller frees its filter.
 * @link: in the list of kinds
 */
struct trigger_kind {
	const char *name;
	int (*command)(struct trigger_command *command);
	void (*truncate)(struct trace_txn *txn, struct trace_event_file *file);
	void (*finish)(struct trigger *trigger, bool commit);
	void (*show)(struct seq_file *m, const struct trigger *trigger);
	void (*free)(struct trigger *trigger);
	struct list_head link;
};

void event_trigger_register(struct trigger_kind *kind);		/* takes the mutex */

/* @text is what follows the first blank of a command. Returns NULL if @text is NULL. */
struct event_filter *event_trigger_parse_filter(const struct trigger_command *command, char *text);
void event_trigger_show_filter(struct seq_file *m, const struct trigger *trigger);

/* Takes ownership of @trigger, and frees it on failure. */
int event_trigger_add(struct trigger_command *command, struct trigger *trigger);
void event_trigger_mark_removed(struct trace_txn *txn, struct trigger *trigger);
/* Add an existing trigger to @txn, so that its kind's @finish is called at the end. */
void event_trigger_touch(struct trace_txn *txn, struct trigger *trigger);

/* actions.c: one kind serves all the actions that have ACTION_TRIGGER. */

extern const struct trigger_kind event_action_kind;
extern struct trace_action_type event_actions[];

const struct trace_action *event_trigger_action(const struct trigger *trigger);
int event_action_bind(struct trace_action *action, const char *event, struct refusal *why);
void event_action_unbind(struct trace_action *action);

/* Initializers for a struct trace_action_type whose target is a struct trace_event_file. */
#define EVENT_ACTION(word, more_flags, is_on, function)					\
	.name = word, .flags = ACTION_NAMES_EVENT | (more_flags), .on = is_on, .run = function,	\
	.bind = event_action_bind, .unbind = event_action_unbind

#endif /* _TRACE_EVENTS_TRIGGER_TRIGGER_H */
