/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Dynamic events: events that are created and removed at run time.
 *
 * A definition is one line of dynamic_events. An event has one definition, or several if it has
 * several probes, and is removed with the last of them. A kind (kprobe, synthetic event, ...)
 * parses and prints definitions, and embeds struct dynevent and struct dynevent_def in its own
 * structures.
 *
 * All changes are made in a transaction. A new definition takes effect at once. A removed one
 * is only marked, which makes its name available again. Committing the transaction destroys the
 * marked definitions, and aborting it destroys the new ones. Either takes one grace period.
 *
 * Functions here need trace_mutex, unless they say otherwise. A transaction must end before the
 * mutex is dropped.
 */
#ifndef _TRACE_DYNEVENTS_DYNEVENT_H
#define _TRACE_DYNEVENTS_DYNEVENT_H

#include "events/events.h"

/* Maximum size of a group or event name, with the NUL. Both are directory names. */
#define MAX_EVENT_NAME (NAME_MAX + 1)

struct dynevent {
	struct trace_event_call call;
	struct trace_event_fields *fields;
	const struct dynevent_kind *kind;
	const char *alias;			/* optional second name for removal; kind-owned */
	struct list_head defs;			/* linked by @sibling, oldest first */

	/* private: */
	struct trace_event_class class;
	unsigned int nr_live;			/* definitions not marked for removal */
};

struct dynevent_def {
	struct dynevent *event;
	struct trace_event_call *source;	/* an event that it depends on, or NULL */
	struct list_head sibling;
	struct trace_change change;		/* also links the list passed to stop() */
	bool removing;				/* marked; a new definition may repeat it */

	/* private: */
	struct list_head link;
	bool is_new;				/* added by the open transaction */
};

/**
 * struct dynevent_kind - one type of dynamic event
 * @name: its prefix in error_log
 * @events: enables and disables its events, and prints their "print fmt"
 * @create: parse @text and call dynevent_add(). If @text belongs to another kind, leave it
 *	unchanged and return -ECANCELED. @text has no comment and no surrounding white space.
 *	A refusal that points into it gets its caret there.
 * @show: print the definition, with its newline
 * @matches: optional: whether the words that follow the name in a removal command match the
 *	definition. There is at least one word.
 * @may_remove: optional: refuse to remove the event, for a reason specific to the kind
 * @stop: optional: stop these definitions, linked by their @change, which are being destroyed.
 *	Some may belong to an event that remains and is enabled. A grace period follows, unless
 *	none of their events has ever been enabled.
 * @free_def: optional: free a definition, after that grace period
 * @free: free the event. Until then its records may be printed, possibly long after its
 *	definitions were freed, so printing must not use those.
 * @prepare: optional: without trace_mutex, look up what the definition @text needs, and add it
 *	to *@prepared. Returns whether to continue with the next one. Only one kind can have
 *	this callback.
 * @unprepare: free the result of @prepare
 * @create_own: optional: handles all commands, removals included, that are written to the
 *	kind's own file, such as synthetic_events
 * @show_own: optional: replaces @show in that file
 * @link: in dynevent_kinds
 */
struct dynevent_kind {
	const char *name;
	struct trace_event_kind events;
	int (*create)(const struct dynevent_kind *kind, struct trace_txn *txn, char *text,
		      struct refusal *why);
	void (*show)(struct seq_file *m, const struct dynevent_def *def);
	bool (*matches)(const struct dynevent_def *def, int count, char *const *words);
	int (*may_remove)(const struct dynevent *event, struct refusal *why);
	void (*stop)(struct list_head *defs);
	void (*free_def)(struct dynevent_def *def);
	void (*free)(struct dynevent *event);
	bool (*prepare)(void **prepared, char *text);
	void (*unprepare)(void *prepared);
	int (*create_own)(struct trace_txn *txn, char *text, struct refusal *why);
	void (*show_own)(struct seq_file *m, const struct dynevent_def *def);
	struct list_head link;
};

static inline struct dynevent *dynevent_of(const struct trace_event_call *call)
{
	return container_of(call, struct dynevent, call);
}

extern struct list_head dynevent_kinds;

/* All definitions of all kinds, oldest first. */
extern struct list_head dynevent_defs;
#define for_each_dynevent_def(def) list_for_each_entry(def, &dynevent_defs, link)

void dynevent_core_init(void);

/* dynevent.c: functions for implementing a kind */

/* Call from a core_initcall. Takes trace_mutex. */
void dynevent_kind_register(struct dynevent_kind *kind);

/*
 * @event must be zeroed. The names are copied. Before dynevent_add(), the kind sets @fields and
 * call.event.funcs, and may set call.flags and call.print_fmt. Use dynevent_free() on an event
 * that was never added, such as a perf-local probe, even if dynevent_init() failed. Neither
 * function needs trace_mutex.
 */
int dynevent_init(struct dynevent *event, const struct dynevent_kind *kind,
		  const char *group, const char *name);
void dynevent_free(struct dynevent *event);

/* Returns NULL unless the event is of @kind. event_find() finds events of any kind. */
struct dynevent *dynevent_find(const struct dynevent_kind *kind, const char *group,
			       const char *name);

/*
 * Add a zeroed @def to a new event, or to one from dynevent_find(). Its @source, if set, is
 * pinned. On failure the caller still owns @def and a new @event; -EEXIST means that the name
 * of a new event is taken. On success the transaction owns both, even if create() fails later.
 */
int dynevent_add(struct trace_txn *txn, struct dynevent *event,
		 struct dynevent_def *def, struct refusal *why);

/* Mark @def for removal. Returns -EBUSY if it is the last one of an event that is in use. */
int dynevent_remove(struct trace_txn *txn, struct dynevent_def *def, struct refusal *why);

/* dynevent.c: applying commands. A NULL @kind means all kinds, as in dynamic_events. */

/* Apply one line of input. After an error the transaction can only be aborted. */
int dynevent_apply(struct trace_txn *txn, const struct dynevent_kind *kind, char *text,
		   struct refusal *why);
int dynevent_remove_all(struct trace_txn *txn, const struct dynevent_kind *kind,
			struct refusal *why);
void dynevent_show(struct seq_file *m, const struct dynevent_kind *kind);

/* text.c: these need no lock */

#define DYNEVENT_SPACE " \t\n\v\f\r"

char *dynevent_trim(char *text);	/* strip white space, and a '#' comment */
char *dynevent_next_word(char **text);	/* like strsep(), but skips empty words */

/* Split @text into words in place. The caller frees the NULL-terminated array with kfree(). */
char **dynevent_split(char *text, int *count);

/* Whether @name is a C identifier, as the name of an event, field or argument must be. */
bool dynevent_name_valid(const char *name);

/* Split "[GROUP/][EVENT]" in place; '.' may replace '/'. An absent part keeps its old value. */
int dynevent_parse_name(char *text, const char **group, const char **name, struct refusal *why);

/* cmd.c: commands from kernel code, which does not hold trace_mutex */

/*
 * Run a command as if it were appended to the kind's own file. A refusal goes to error_log. The
 * _locked variant is for callers that do hold trace_mutex.
 */
__printf(2, 3) int dynevent_run(const struct dynevent_kind *kind, const char *fmt, ...);
int dynevent_run_locked(const struct dynevent_kind *kind, const char *text);

/* dynevent_create() calls @run, which passes the text to dynevent_run(). */
void dynevent_cmd_init(struct dynevent_cmd *cmd, char *buf, int size, enum dynevent_type type,
		       dynevent_create_fn_t run);
/* Append to @cmd. Returns -EINVAL if it is of another @type, or -E2BIG if it is full. */
__printf(3, 4) int dynevent_cmd_printf(struct dynevent_cmd *cmd, enum dynevent_type type,
				       const char *fmt, ...);

#endif /* _TRACE_DYNEVENTS_DYNEVENT_H */
