/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events that are made and removed at run time.
 *
 * A line is one definition, as dynamic_events lists it. An event has one line
 * or, with several probes to it, more; it goes with the last of them. A kind
 * knows what lines mean, and embeds the two structures in its own.
 *
 * All changes are made in a transaction. A new line is in force at once. A removed
 * one is only marked, which frees its name. Committing the transaction takes away the
 * marked lines, and cancelling it the new ones: either with one grace period.
 *
 * Functions here need trace_mutex, unless they say otherwise, and a transaction ends
 * before the mutex is dropped.
 */
#ifndef _TRACE_DYNEVENTS_DYNEVENT_H
#define _TRACE_DYNEVENTS_DYNEVENT_H

#include "events/events.h"

/* Bytes in a group's or an event's name, with the NUL. Each is the name of a folder. */
#define MAX_EVENT_NAME (NAME_MAX + 1)

struct dynevent {
	struct trace_event_call call;
	struct trace_event_fields *fields;
	const struct dynevent_kind *kind;
	const char *alias;			/* the kind's: another name to remove it by */
	struct list_head lines;			/* by @sibling, oldest first */

	/* private: */
	struct trace_event_class class;
	unsigned int staying;			/* lines that are not marked */
};

struct dynevent_def {
	struct dynevent *event;
	struct trace_event_call *source;	/* another event that it needs, or NULL */
	struct list_head sibling;
	struct trace_change change;		/* also in the list that stop() is given */
	bool leaving;				/* marked; it duplicates no new line */

	/* private: */
	struct list_head link;
	bool fresh;
};

/**
 * struct dynevent_kind - one sort of dynamic event
 * @name: its prefix in error_log
 * @events: how its events are switched on and off, and their "print fmt"
 * @create: make what @text defines, by dynevent_add(). -ECANCELED if it is another
 *	    kind's. @text has no comment and no blanks around it; it may be cut up,
 *	    and a refusal that points into it gets its caret there.
 * @show: print the line, with its newline
 * @matches: optional: whether the words after the name in a removal, of which
 *	     there is at least one, describe the line
 * @may_remove: optional: refuse, for a reason of the kind's own, to let the event go
 * @stop: optional: these lines of the kind, linked by @change, are going. Some
 *	  may belong to an event that stays, and is on. A grace period follows,
 *	  unless none of their events has ever been on.
 * @free_line: optional: after that grace period
 * @free: free the event. Until then its records may be printed, which can be
 *	  long after its lines have gone: a printer looks at the event alone.
 * @prepare: optional: look up what a @line needs, without trace_mutex, and add it to
 *	     *@prepared. Returns whether to go on. Only one kind can have this.
 * @unprepare: free that
 * @create_own: optional: replaces @create and removal in the kind's own file
 * @show_own: optional: replaces @show there
 */
struct dynevent_kind {
	const char *name;
	struct trace_event_kind events;
	int (*create)(struct trace_txn *txn, char *text, struct refusal *why);
	void (*show)(struct seq_file *m, const struct dynevent_def *line);
	bool (*matches)(const struct dynevent_def *line, int count, char *const *words);
	int (*may_remove)(const struct dynevent *event, struct refusal *why);
	void (*stop)(struct list_head *lines);
	void (*free_line)(struct dynevent_def *line);
	void (*free)(struct dynevent *event);
	bool (*prepare)(void **prepared, char *line);
	void (*unprepare)(void *prepared);
	int (*create_own)(struct trace_txn *txn, char *text, struct refusal *why);
	void (*show_own)(struct seq_file *m, const struct dynevent_def *line);
	struct list_head link;
};

static inline struct dynevent *dynevent_of(const struct trace_event_call *call)
{
	return container_of(call, struct dynevent, call);
}

extern struct list_head dynevent_kinds;

/* Every line of every kind, oldest first. */
extern struct list_head dynevent_defs;
#define for_each_dynevent_def(line) list_for_each_entry(line, &dynevent_defs, link)

void dynevent_core_init(void);

/* dynevent.c: for kinds */

void dynevent_kind_register(struct dynevent_kind *kind);	/* by core_initcall; takes the mutex */

/*
 * @event is zeroed memory. The names are copied. Before dynevent_add(), the kind
 * sets @fields and call.event.funcs, and may set call.flags and call.print_fmt.
 * An event that was never added, as perf's own probes are not, is ended by
 * dynevent_free(), even if this failed. Neither needs the mutex.
 */
int dynevent_init(struct dynevent *event, const struct dynevent_kind *kind,
		  const char *group, const char *name);
void dynevent_free(struct dynevent *event);

/* The event of that name, if it is of that kind. event_find() finds those of any. */
struct dynevent *dynevent_find(const struct dynevent_kind *kind, const char *group,
			       const char *name);

/*
 * Add a zeroed @line to an event that is new, or that dynevent_find() gave. Its
 * @source, if set, is kept from going. If this fails, both are still the
 * caller's; -EEXIST says that a new event's name is taken. If it succeeds they
 * are the transaction's, even if create() fails later.
 */
int dynevent_add(struct trace_txn *txn, struct dynevent *event,
		 struct dynevent_def *line, struct refusal *why);

/* Mark a line. -EBUSY if it is the last of an event that is in use. */
int dynevent_remove(struct trace_txn *txn, struct dynevent_def *line, struct refusal *why);

/* dynamic.c: for those who ask for changes. A NULL @kind means all, as in dynamic_events. */

/* One line of input. After a refusal the transaction can only be cancelled. */
int dynevent_apply(struct trace_txn *txn, const struct dynevent_kind *kind, char *text,
		   struct refusal *why);
int dynevent_remove_all(struct trace_txn *txn, const struct dynevent_kind *kind,
			struct refusal *why);
void dynevent_show(struct seq_file *m, const struct dynevent_kind *kind);

/* dynamic_text.c. These need no lock. */

#define DYNEVENT_SPACE " \t\n\v\f\r"

char *dynevent_trim(char *text);	/* cut off blanks, and a comment from '#' on */
char *dynevent_next_word(char **text);	/* as strsep(), but never empty; NULL at the end */

/* Cut @text into words where it stands. The array ends with a NULL, and is for kfree(). */
char **dynevent_split(char *text, int *count);

/* Whether @name would do for an event, a field or an argument in C. */
bool dynevent_name_valid(const char *name);

/* Cut up "[GROUP/][EVENT]"; '.' will do for '/'. What it lacks is left as it was. */
int dynevent_parse_name(char *text, const char **group, const char **name, struct refusal *why);

/* dynamic_cmd.c: for the kernel's own callers, which do not hold the mutex. */

/* As if the line were appended to the kind's own file. A refusal goes to error_log. */
__printf(2, 3) int dynevent_run(const struct dynevent_kind *kind, const char *fmt, ...);
int dynevent_run_locked(const struct dynevent_kind *kind, const char *text);	/* if they do */

/* dynevent_create() gives the text to @run, which passes it to dynevent_run(). */
void dynevent_cmd_init(struct dynevent_cmd *cmd, char *buf, int size, enum dynevent_type type,
		       dynevent_create_fn_t run);
/* -EINVAL if @cmd is of another @type, -E2BIG if it is full. */
__printf(3, 4) int dynevent_cmd_printf(struct dynevent_cmd *cmd, enum dynevent_type type,
				       const char *fmt, ...);

#endif /* _TRACE_DYNEVENTS_DYNEVENT_H */
