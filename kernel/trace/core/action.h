/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Actions: what an event trigger or a function command does when it fires.
 *
 * 	traceoff:3 if pid == 1		written to an event's trigger file
 * 	schedule:traceoff:3		written to set_ftrace_filter
 */
#ifndef _TRACE_CORE_ACTION_H
#define _TRACE_CORE_ACTION_H

#include <linux/atomic.h>

#include "core/instance.h"

struct seq_file;

/* An action in one instance. Its trigger or command sets @type and @tr. */
struct trace_action {
	const struct trace_action_type *type;
	struct trace_array *tr;
	void *target;		/* the event that it names, or NULL */
	bool bound;
	bool made_snapshot;	/* binding allocated the snapshot; cleared at the commit */
};

enum {
	ACTION_TRIGGER		= BIT(0),	/* trigger files take it */
	ACTION_COMMAND		= BIT(1),	/* set_ftrace_filter takes it */
	ACTION_ANYWHERE		= ACTION_TRIGGER | ACTION_COMMAND,
	ACTION_NAMES_EVENT	= BIT(2),	/* its name is followed by :SYSTEM:EVENT */
	ACTION_EARLY		= BIT(3),	/* a trigger fires before its event is recorded */
	ACTION_TRUNCATED	= BIT(4),	/* O_TRUNC removes a trigger */
	ACTION_ONCE		= BIT(5),	/* a command's count is 1 by default */
	ACTION_RECORDS		= BIT(6),	/* a command waits while tracing is off */
};

/**
 * struct trace_action_type - a word such as "traceoff"
 * @name: the word
 * @flags: ACTION_*
 * @on: which of two opposites it is. Opposites have the same @run.
 * @bind: optional: take what @run needs. @event is "SYSTEM:EVENT", or empty.
 * @unbind: optional: undo that, once @run has finished for good
 * @is_on: optional: while this equals @on, the action neither runs nor uses up its count
 * @run: in any context, with preemption off. The traced code's stack begins at @ip.
 * @link: in the list of types
 */
struct trace_action_type {
	const char *name;
	unsigned int flags;
	bool on;
	int (*bind)(struct trace_action *action, const char *event, struct refusal *why);
	void (*unbind)(struct trace_action *action);
	bool (*is_on)(const struct trace_action *action);
	void (*run)(const struct trace_action *action, unsigned long ip);
	struct list_head link;
};

/* Only added to during the boot. */
extern struct list_head trace_action_types;

void trace_actions_init(void);
void trace_actions_register(struct trace_action_type *types);	/* up to a NULL name */
const struct trace_action_type *trace_action_find(const char *name, size_t len, unsigned int use);
int trace_action_bind(struct trace_action *action, const char *event, struct refusal *why);
void trace_action_unbind(struct trace_action *action);

/* A count says how many more times an action may run. */
#define ACTION_UNLIMITED (-1L)

int trace_action_parse_count(const char *text, long *count, struct refusal *why);
void trace_action_show_count(struct seq_file *m, long count);

static __always_inline bool trace_action_is_due(const struct trace_action *action)
{
	return !action->type->is_on || action->type->is_on(action) != action->type->on;
}

static __always_inline bool trace_action_use_count(atomic_long_t *count)
{
	return atomic_long_read(count) == ACTION_UNLIMITED || atomic_long_dec_if_positive(count) >= 0;
}

#endif /* _TRACE_CORE_ACTION_H */
