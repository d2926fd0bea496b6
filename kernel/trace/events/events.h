/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events. A call is an event as it was defined; a file is that event in one
 * instance; and a hub is what its probe is given, to find who is listening:
 *
 *	tracepoint -> probe -> hub -+-> the only file's ring, if that is all
 *				    '-> scratch -> each file, and perf
 *
 * Functions here need trace_mutex, unless they say otherwise.
 */
#ifndef _TRACE_EVENTS_EVENTS_H
#define _TRACE_EVENTS_EVENTS_H

#include <linux/refcount.h>
#include <linux/trace_events.h>
#include <linux/xarray.h>

#include "core/instance.h"

struct seq_file;

/* Events that do not come straight from a tracepoint. */
struct trace_event_kind {
	/* Start or stop passing hits to call->listeners. Stopping does not fail. */
	int (*attach)(struct trace_event_call *call, bool on);
	/* The text after "print fmt: ", for calls that have no print_fmt. */
	void (*show_print_fmt)(struct seq_file *m, const struct trace_event_call *call);
	/*
	 * Optional: a perf event is about to listen, or has ceased to. Only when one that
	 * is not inherited comes is trace_mutex held, and only then can it fail.
	 */
	int (*perf_changed)(struct perf_event *event, bool added);
	/* Optional: a file or perf may have started or ceased to listen. */
	void (*listeners_changed)(struct trace_event_call *call);
	/* Optional, if @attach leaves its work to errands: have this task's fail unless it is done. */
	void (*confirm)(struct trace_event_call *call);
	/* Optional: the last of call->users has let go. */
	void (*released)(struct trace_event_call *call);
	/* Optional: how many hits could not be recorded, for the header of "trace". */
	unsigned long (*missed)(const struct trace_event_call *call);
	/* With TRACE_EVENT_FL_DYNAMIC: free the event, once none of its records is to be printed. */
	void (*free)(struct trace_event_call *call);
	/* To perf, a hit happens in the program that made the system call. */
	bool in_user;
};

/* The state of a struct trace_event_file. */
enum {
	EVENT_ON	= BIT(0),	/* recorded. Triggers flip this, from any context */
	EVENT_FILTERED	= BIT(1),
	EVENT_TRIGGERS	= BIT(2),
	EVENT_PIDS	= BIT(3),	/* the instance has a pid filter */
	EVENT_EXTRAS	= BIT(4),	/* stacks follow each record, or it goes to the console */
	EVENT_EARLY	= BIT(5),	/* some trigger is to fire before the record is written */
	EVENT_OFF_COUNT	= BIT(8),	/* and above: how often it has been switched off */
};

struct event_listeners {
	struct trace_array *plain;	/* the one listener, if it only wants the records */
	const struct event_filter *prefilter;	/* a quick filter, if nobody wants what it rejects */
	u16 type;
	u16 subject;			/* offset of a second pid that pid filters look at */
	bool may_skip;			/* every listener may turn a hit down unseen */
	struct list_head files;
	struct trace_event_call *call;
	unsigned int count;		/* files, and perf as one */
	unsigned int perf_users;	/* without the copies that children inherit */
	struct hlist_head __percpu *perf_events;
	struct rcu_head rcu;
};

/* Whether some instance listens, as against perf alone. @listeners may be NULL. */
static inline bool event_files_listen(const struct event_listeners *listeners)
{
	return listeners && listeners->count > !!listeners->perf_users;
}

struct instance_events {
	struct trace_event_file *marker;	/* ftrace:print, for its triggers */
	struct pid_filter pids;
	struct list_head files;
	struct list_head waiting;		/* words of set_event, for their modules */

	/* See ghosts.c. */
	bool injected;				/* it has records of events that never were on */
	bool has_removed;			/* it may have records of ghosts, */
	u64 first_removed;			/* of this one and later ones */
};

extern struct instance_part event_part;

static __always_inline struct instance_events *instance_events(const struct trace_array *tr)
{
	return instance_part(tr, &event_part);
}

#define for_each_event_file(file, tr) list_for_each_entry(file, &instance_events(tr)->files, link)
#define for_each_file_of(file, call) hlist_for_each_entry(file, &(call)->files, in_call)

static inline const char *event_system(const struct trace_event_call *call)
{
	return call->class->system;
}

/* The tracers' own records are described under events/ftrace, but have no switch. */
static inline bool event_can_enable(const struct trace_event_call *call)
{
	return !(call->flags & TRACE_EVENT_FL_IGNORE_ENABLE);
}

/* registry.c */

/* Who polls a file in an event's directory. Woken when any event is removed, and by the files. */
extern struct wait_queue_head event_pollers;

#define EVENT_TYPES (U16_MAX + 1)

void event_core_init(void);
int event_register(struct trace_event_call *call, struct module *mod);
struct trace_event_call *event_by_type(u64 type);
struct trace_event_call *event_find(const char *system, const char *name);
struct trace_event_file *event_file_find(struct trace_array *tr, const char *system,
					 const char *name);
void event_file_put(struct trace_event_file *file);	/* needs no lock */

/* Keep an event from being removed, and its module loaded. False if that is coming or going. */
bool event_pin(struct trace_event_call *call);
void event_unpin(struct trace_event_call *call);

/* Switch it off in every instance, and remove its triggers and all that is aimed at it. */
void event_shut_down(struct trace_event_call *call);
void event_disable_all(struct trace_array *tr);
/* enable.c */

int event_file_enable(struct trace_event_file *file, bool on, struct refusal *why);
void event_file_refresh(struct trace_event_file *file);
void event_refresh_all(struct trace_array *tr);

/* A held file gets its hits even while it is off, so that it can be flipped from any context. */
int event_soft_get(struct trace_event_file *file, struct refusal *why);
void event_soft_put(struct trace_event_file *file);
/* A tap is zeroed memory. Once it has been held, a grace period must follow its end. */
void event_standalone_init(struct trace_event_file *tap, struct trace_event_call *call);
void event_standalone_exit(struct trace_event_file *tap);
/* By "system:event". These also keep its module loaded. */
struct trace_event_file *event_soft_get_named(struct trace_array *tr, const char *name,
					      struct refusal *why);
void event_soft_put_named(struct trace_event_file *file);

static inline bool event_file_on(const struct trace_event_file *file)
{
	return READ_ONCE(file->state) & EVENT_ON;
}

static inline void event_soft_enable(struct trace_event_file *file, bool on)
{
	unsigned long state = READ_ONCE(file->state);

	while (on != !!(state & EVENT_ON) &&
	       !try_cmpxchg(&file->state, &state, (state ^ EVENT_ON) + (on ? 0 : EVENT_OFF_COUNT)))
		;
}

/* choose.c */

struct event_spec {
	const char *system, *name;
	bool on;
	const char *module;	/* NULL for any, and the kernel itself */
};

/*
 * [!][SYSTEM:]EVENT[:mod:MODULE], where an empty system or event means all, and a
 * lone name may be a system's.
 */
struct event_spec event_spec_parse(char *text);

/* Both are globs. With a NULL @system, @name may be a system's too. */
bool event_matches(const struct trace_event_call *call, const char *system, const char *name);

/* A later word of a transaction overrules an earlier one. All are for the same instance. */
int event_select(struct trace_txn *txn, struct trace_array *tr, struct event_spec word,
		 struct refusal *why);
int event_spec_apply(struct trace_array *tr, struct event_spec word, struct refusal *why);
void event_show_waiting(struct seq_file *m, struct trace_array *tr);

/* emit.c: any context, with preemption off. */
void event_count_dropped_all(const struct event_listeners *listeners);
void event_commit_marker(struct trace_array *tr, const void *record, unsigned int size,
			 unsigned int len, struct rb_reservation *res);

/* format.c */
void event_show_format(struct seq_file *m, const struct trace_event_call *call);

/* filter_parse.c and filter_run.c */

#define MAX_FILTER_NESTING 64

struct event_filter *event_filter_compile(const struct trace_event_call *call, const char *text,
					  struct refusal *why);
const char *event_filter_text(const struct event_filter *filter);
void event_filter_free(struct event_filter *filter);	/* after a grace period; no lock */
void event_file_set_filter(struct trace_event_file *file, struct event_filter *filter);

/* trigger.c */
int event_trigger_command(struct trace_txn *txn, struct trace_event_file *file, char *text,
			  struct refusal *why);
void event_trigger_truncate(struct trace_txn *txn, struct trace_event_file *file);
void event_trigger_show(struct seq_file *m, struct trace_event_file *file);

/* perf.c. Only the first needs trace_mutex, and the others must not have it. */

/* @call need not be registered. If its kind has errands, event_perf_finish_open() must follow. */
int event_perf_open(struct perf_event *event, struct trace_event_call *call);
/* Runs those errands, and closes @event if one fails. */
int event_perf_finish_open(struct perf_event *event, void (*destroy)(struct trace_event_call *call));
/* For a child's copy of a perf event, in place of both. */
int event_perf_inherit(struct perf_event *event);
/* Waits for the last hit. @destroy, if any, then ends a call that was made for @event alone. */
void event_perf_close(struct perf_event *event, void (*destroy)(struct trace_event_call *call));

/* boot.c: only during the boot. The first takes trace_mutex. */
void event_apply_boot_params(void);
int event_apply_text(struct trace_array *tr, char *text, struct refusal *why);
int event_add_trigger(struct trace_event_file *file, char *text, struct refusal *why);

/* console.c: tp_printk. Takes trace_mutex. */
int event_set_printk(bool on);

#endif /* _TRACE_EVENTS_EVENTS_H */
