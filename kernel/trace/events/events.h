/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Trace events: the interface for the layers above.
 *
 * A struct trace_event_call ("call") is an event as it was defined. A struct trace_event_file
 * ("file") is that event in one instance. A "hit" is one occurrence of an event. The event's
 * probe is given a struct event_listeners, which says who consumes its hits:
 *
 *	tracepoint -> probe -> listeners -+-> the ring buffer of the only file
 *					  '-> scratch buffer -> each file, and perf
 *
 * Functions here need trace_mutex, unless they say otherwise.
 */
#ifndef _TRACE_EVENTS_EVENTS_H
#define _TRACE_EVENTS_EVENTS_H

#include <linux/trace_events.h>

#include "core/instance.h"

struct seq_file;

/* Operations of the events that do not come straight from a tracepoint. */
struct trace_event_kind {
	/* Start or stop passing hits to call->listeners. Stopping does not fail. */
	int (*attach)(struct trace_event_call *call, bool on);
	/* The text after "print fmt: ", for calls that have no print_fmt. */
	void (*show_print_fmt)(struct seq_file *m, const struct trace_event_call *call);
	/*
	 * Optional: a perf event is about to be added as a listener, or has been removed.
	 * trace_mutex is held, and failure is allowed, only when adding one that is not
	 * inherited.
	 */
	int (*perf_changed)(struct perf_event *event, bool added);
	/* Optional: the set of listeners, files or perf, may have changed. */
	void (*listeners_changed)(struct trace_event_call *call);
	/*
	 * Optional, for when @attach defers its work: add a deferred step that fails the
	 * current task's operation unless that work has succeeded.
	 */
	void (*confirm)(struct trace_event_call *call);
	/* Optional: call->users has dropped to 0, after a user has released the event. */
	void (*released)(struct trace_event_call *call);
	/* Optional: how many hits could not be recorded, for the header of "trace". */
	unsigned long (*missed)(const struct trace_event_call *call);
	/* With TRACE_EVENT_FL_DYNAMIC: free the event, once no record of it will be printed. */
	void (*free)(struct trace_event_call *call);
	/* A system call event: perf attributes its hits to the calling user-space context. */
	bool in_user;
};

/* The state of a struct trace_event_file. */
enum {
	EVENT_ON	= BIT(0),	/* enabled; triggers toggle this from any context */
	EVENT_FILTERED	= BIT(1),
	EVENT_TRIGGERS	= BIT(2),
	EVENT_PIDS	= BIT(3),	/* the instance has a PID filter */
	EVENT_EXTRAS	= BIT(4),	/* a stack option, tp_printk or tr->holder applies */
	EVENT_EARLY	= BIT(5),	/* a trigger fires before the record is written */
	EVENT_OFF_COUNT	= BIT(8),	/* this bit and up: a count of times disabled */
};

enum perf_source {
	FROM_TRACEPOINT,
	FROM_SYSCALL,		/* the user's registers */
	FROM_PROBE,		/* trace_event_buffer.regs */
} __packed;

/**
 * struct event_listeners - the consumers of one event; the data of its probe
 * @fast: the per-CPU states of the ring buffer of @direct, or else states that are disabled
 * @direct: the instance of the only listener, if that has no filter, trigger or other extra
 *	    work. The probe then writes straight into its ring buffer.
 * @by_pid: the same, for a listener whose only extra is its instance's PID filter
 * @by_own_pid: @by_pid, if there is no @pid_off. The running task alone then decides.
 * @only: the only listener, if that is a file
 * @prefilter: the filter of the only listener, if it has only fast predicates and no trigger
 *	       needs the hits that it rejects
 * @type: the event's type number
 * @pid_off: the offset in the record of a second PID that PID filters match, or 0
 * @may_skip: all listeners may be soft-disabled or filtered by PID, so check that one wants a
 *	      hit before building its record
 * @in_scratch: there is neither @direct nor @may_skip, so every record is built in scratch
 * @only_perf: no file listens
 * @perf_reads: perf's hits need records; counting needs none. It is not cleared while perf listens.
 * @perf_source: where perf gets the registers of a hit
 * @files: the files that listen or have listened, under RCU
 * @call: the event
 * @count: the files that listen now, plus one if perf does
 * @perf_users: perf events, without the copies that child tasks inherit
 * @perf_closing: how many last perf events are waiting for their hits to end
 * @counting: @perf_events, if perf is the only listener and needs no records; else NULL
 * @perf_events: for each CPU, the perf events that are scheduled in; NULL without @perf_users
 * @rcu: for freeing it with an event that was never registered
 */
struct event_listeners {
	struct rb_cpu_state __percpu *fast;
	struct trace_array *direct;
	struct trace_array *by_pid;
	struct trace_array *by_own_pid;
	struct trace_event_file *only;
	const struct event_filter *prefilter;
	u16 type;
	u16 pid_off;
	bool may_skip;
	bool in_scratch;
	bool only_perf;
	bool perf_reads;
	enum perf_source perf_source;
	struct list_head files;
	struct trace_event_call *call;
	unsigned int count;
	unsigned int perf_users;
	atomic_t perf_closing;
	struct hlist_head __percpu *counting;
	struct hlist_head __percpu *perf_events;
	struct rcu_head rcu;
};

/* Whether any instance listens, and not only perf. @listeners may be NULL. */
static inline bool event_files_listen(const struct event_listeners *listeners)
{
	return listeners && listeners->count > !!listeners->perf_users;
}

/* The state of events in one instance. */
struct instance_events {
	struct trace_event_file *marker;	/* ftrace:print, for its triggers */
	struct list_head files;
	struct list_head waiting;		/* for the next load of their modules */

	/* See removed.c. */
	bool injected;				/* records were injected without enabling */
	bool has_removed;			/* it may have records of removed events */
	u64 first_removed;			/* sequence number of the oldest of those */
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

/* The tracers' own record types are listed under events/ftrace, but cannot be enabled. */
static inline bool event_can_enable(const struct trace_event_call *call)
{
	return !(call->flags & TRACE_EVENT_FL_IGNORE_ENABLE);
}

/* registry.c */

/*
 * Tasks that poll a file in an event's directory. Woken by that file, and when any event is
 * removed.
 */
extern struct wait_queue_head event_pollers;

#define EVENT_TYPES (U16_MAX + 1)

void event_core_init(void);
struct trace_event_call *event_by_type(u64 type);
struct trace_event_call *event_find(const char *system, const char *name);
struct trace_event_file *event_file_find(struct trace_array *tr, const char *system,
					 const char *name);
void event_file_put(struct trace_event_file *file);	/* needs no lock */

/* Keep an event registered and its module loaded. False if the module is loading or unloading. */
bool event_pin(struct trace_event_call *call);
void event_unpin(struct trace_event_call *call);

/* Disable an event in all instances, and remove its triggers and the actions that target it. */
void event_shut_down(struct trace_event_call *call);
void event_disable_all(struct trace_array *tr);

/* enable.c */

int event_file_enable(struct trace_event_file *file, bool on, struct refusal *why);
void event_file_refresh(struct trace_event_file *file);
void event_refresh_all(struct trace_array *tr);

/*
 * Soft enable: while a file has a soft reference, its probe stays attached even if the event
 * is disabled. Triggers then see its hits, and event_soft_enable() can toggle it.
 */
int event_soft_get(struct trace_event_file *file, struct refusal *why);
void event_soft_put(struct trace_event_file *file);
/*
 * A standalone file belongs to no instance and only carries triggers. It starts as zeroed
 * memory. If it ever had a soft reference, a grace period must pass between its exit and
 * freeing it.
 */
void event_standalone_init(struct trace_event_file *file, struct trace_event_call *call);
void event_standalone_exit(struct trace_event_file *file);
/* A soft reference by "system:event". These also keep the event's module loaded. */
struct trace_event_file *event_soft_get_named(struct trace_array *tr, const char *name,
					      struct refusal *why);
void event_soft_put_named(struct trace_event_file *file);

static inline bool event_file_on(const struct trace_event_file *file)
{
	return READ_ONCE(file->state) & EVENT_ON;
}

/* Enable or disable a file that has a soft reference. Any context; needs no lock. */
static inline void event_soft_enable(struct trace_event_file *file, bool on)
{
	unsigned long state = READ_ONCE(file->state);

	while (on != !!(state & EVENT_ON) &&
	       !try_cmpxchg(&file->state, &state, (state ^ EVENT_ON) + (on ? 0 : EVENT_OFF_COUNT)))
		;
}

/* select.c */

/* A set of events to enable or disable, as one entry of set_event gives it. */
struct event_spec {
	const char *system, *name;
	bool on;
	const char *module;	/* NULL matches all modules and the kernel itself */
};

/*
 * Parse [!][SYSTEM:]EVENT[:mod:MODULE] in place. An empty system or event means all, and a
 * name without a colon also matches a system.
 */
struct event_spec event_spec_parse(char *text);

/* @system and @name are globs. With a NULL @system, @name also matches a system. */
bool event_matches(const struct trace_event_call *call, const char *system, const char *name);

/* A later spec in a transaction overrides an earlier one. All must be for the same instance. */
int event_select(struct trace_txn *txn, struct trace_array *tr, struct event_spec spec,
		 struct refusal *why);
int event_spec_apply(struct trace_array *tr, struct event_spec spec, struct refusal *why);
void event_show_waiting(struct seq_file *m, struct trace_array *tr);

/* emit.c: any context, with preemption disabled. */
void event_count_dropped_all(const struct event_listeners *listeners);
void event_commit_marker(struct trace_array *tr, const void *record, unsigned int size,
			 unsigned int len, struct rb_reservation *res);

/* format.c */
void event_show_format(struct seq_file *m, const struct trace_event_call *call);

/* filter/ */

struct event_filter *event_filter_compile(const struct trace_event_call *call, const char *text,
					  struct refusal *why);
const char *event_filter_text(const struct event_filter *filter);
void event_filter_free(struct event_filter *filter);	/* through RCU; needs no lock */
void event_file_set_filter(struct trace_event_file *file, struct event_filter *filter);

/* trigger/trigger.c */
int event_trigger_command(struct trace_txn *txn, struct trace_event_file *file, char *text,
			  struct refusal *why);
void event_trigger_truncate(struct trace_txn *txn, struct trace_event_file *file);
void event_trigger_show(struct seq_file *m, struct trace_event_file *file);

/* perf/perf.c: event_perf_open() needs trace_mutex. The others are called without it. */

/* @call need not be registered. If its kind defers steps, event_perf_finish_open() must follow. */
int event_perf_open(struct perf_event *event, struct trace_event_call *call);
/* Runs the deferred steps, and closes @event if one fails. */
int event_perf_finish_open(struct perf_event *event, void (*destroy)(struct trace_event_call *call));
/* Replaces both calls above for the copy of a perf event that a child task inherits. */
int event_perf_inherit(struct perf_event *event);
/* A deferred step waits for the last hit. @destroy, if set, then frees a call made for @event. */
void event_perf_close(struct perf_event *event, void (*destroy)(struct trace_event_call *call));

/* boot.c: only during the boot. event_apply_boot_params() takes trace_mutex. */
void event_apply_boot_params(void);
int event_apply_text(struct trace_array *tr, char *text, struct refusal *why);
int event_add_trigger(struct trace_event_file *file, char *text, struct refusal *why);

/* console.c: tp_printk. Takes trace_mutex. */
int event_set_printk(bool on);

#endif /* _TRACE_EVENTS_EVENTS_H */
