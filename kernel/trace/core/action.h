/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Actions: what an event trigger or a function command does when it fires.
 *
 *	traceoff:3 if pid == 1		written to an event's trigger file
 *	schedule:traceoff:3		written to set_ftrace_filter
 */
#ifndef _TRACE_CORE_ACTION_H
#define _TRACE_CORE_ACTION_H

#include <linux/atomic.h>

#include "core/instance.h"

struct seq_file;

/* An action in one instance. The trigger or command that contains it sets @type and @tr. */
struct trace_action {
	const struct trace_action_type *type;
	struct trace_array *tr;
	void *target;		/* the event file that it acts on, or NULL */
	bool bound;
	bool made_snapshot;	/* binding allocated the snapshot; cleared at the commit */
};

enum {
	ACTION_TRIGGER		= BIT(0),	/* allowed in trigger files */
	ACTION_COMMAND		= BIT(1),	/* allowed in set_ftrace_filter */
	ACTION_ANYWHERE		= ACTION_TRIGGER | ACTION_COMMAND,
	ACTION_NAMES_EVENT	= BIT(2),	/* its name is followed by :SYSTEM:EVENT */
	ACTION_EARLY		= BIT(3),	/* a trigger fires before its event is recorded */
	ACTION_TRUNCATED	= BIT(4),	/* O_TRUNC removes a trigger */
	ACTION_ONCE		= BIT(5),	/* a command's count is 1 by default */
	ACTION_RECORDS		= BIT(6),	/* a command is skipped while tracing is off */
};

/**
 * struct trace_action_type - a kind of action, such as "traceoff"
 * @name: the word that users write
 * @flags: ACTION_*
 * @on: tells apart two opposite actions, such as traceon and traceoff, which share @run
 * @bind: optional: acquire what @run needs. @event is "SYSTEM:EVENT", or empty.
 * @unbind: optional: undo @bind, once @run can no longer be running
 * @is_on: optional: while it returns @on, the action neither runs nor uses up its count
 * @run: called in any context, with preemption off. The traced code's stack begins at @ip.
 * @link: in trace_action_types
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

/* It changes only during boot, so readers need no lock. */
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
