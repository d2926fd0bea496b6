/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An instance (struct trace_array) is a ring buffer, the tracer that fills it, and their
 * settings. The top level of tracefs is one instance, and each directory under instances/ is
 * another.
 */
#ifndef _TRACE_CORE_INSTANCE_H
#define _TRACE_CORE_INSTANCE_H

#include <linux/cpumask.h>
#include <linux/mutex.h>
#include <linux/trace.h>

#include "core/latency_report.h"
#include "core/options.h"
#include "core/transaction.h"
#include "lib/clock.h"
#include "lib/error_log.h"
#include "lib/pid_list.h"
#include "ring_buffer/ring_buffer.h"

/*
 * Held for every change of settings, in this layer and all layers above it. The functions in
 * this header need it unless they say otherwise. Code that writes records never takes it.
 */
extern struct mutex trace_mutex;

#define INSTANCE_PARTS 20

#define DEFAULT_BUFFER_PERCENT 50

#define MAX_HELD_RECORD 4000

/**
 * struct trace_holder - for a tracer that decides later which events and stacks to keep
 * @hold: returns room for a record of at most MAX_HELD_RECORD bytes, or NULL
 * @write: records what is held for the running task, because the recording is about to end
 * @drop: forgets what is held for all tasks. It needs trace_mutex; the others, disabled preemption.
 */
struct trace_holder {
	void *(*hold)(struct trace_array *tr, unsigned int size);
	void (*write)(struct trace_array *tr);
	void (*drop)(struct trace_array *tr);
};

/* The settings that boot parameters can make without starting a trace. A reset restores them. */
struct boot_settings {
	DECLARE_BITMAP(options, MAX_OPTIONS);
	const struct trace_clock_def *clock;
	cpumask_var_t cpus;
	unsigned long buf_bytes;
	bool expanded, has_snapshot;
};

/* An instance. Drivers know it by this name, from <linux/trace.h>. */
struct trace_array {
	struct ring_buffer *rb;
	struct pid_filter function_pids;
	struct pid_filter event_pids;
	DECLARE_BITMAP(options, MAX_OPTIONS);
	bool fast_markers;		/* markers are on, and go to this instance only */
	bool marker_triggers;		/* ftrace:print has triggers */
	const struct trace_clock_def *clock;
	void *parts[INSTANCE_PARTS];

	const struct tracer *tracer;
	const struct trace_holder *holder;	/* or NULL */
	struct ring_buffer *snapshot;	/* the snapshot buffer; NULL until first needed */
	bool consumed;			/* a backup that goes once it is empty and unused */
	bool has_snapshot;		/* @snapshot is allocated at full size */
	unsigned int snapshot_users;	/* triggers and commands that need it */
	struct snapshot_condition __rcu *snapshot_cond;
	bool expanded;			/* @rb has grown from its minimal boot-time size */
	u64 cleared_at;			/* the latency format's times count from here */
	bool has_own_thresh;		/* or else @thresh follows the top level's */
	unsigned long thresh;		/* tracing_thresh, in nanoseconds */
	int buffer_percent;		/* fill level that wakes binary readers */
	cpumask_var_t cpus;
	struct latency_report report;	/* under trace_report_lock */
	struct error_log errors;
	struct boot_settings booted;

	const char *name;		/* NULL for the top level */
	const char *systems;		/* the only event systems it has, or NULL */
	struct list_head link;
	atomic_t users;			/* open files and drivers; they prevent removal */
	atomic_t pipes;			/* consuming readers; they prevent a tracer change */
};

extern struct trace_array trace_top_level;
extern struct list_head trace_instances;

/* The kernel was locked down before tracing was initialized, so nothing is ever recorded. */
extern bool trace_locked_down;

#define for_each_instance(tr) list_for_each_entry(tr, &trace_instances, link)

int trace_instances_init(void);
struct trace_array *trace_instance_find(const char *name);
/* Creates an instance before tracefs exists. @rb is a persistent buffer, or NULL. */
struct trace_array *trace_instance_add(const char *name, struct ring_buffer *rb);
/*
 * Takes trace_mutex itself. Returns the instance with a reference, or an ERR_PTR(). If the
 * name exists, that is -EEXIST, unless @shared asks for the existing instance.
 */
struct trace_array *trace_instance_create(const char *name, const char *systems, bool shared);
int trace_instance_remove(struct trace_array *tr, struct refusal *why);

static inline void trace_instance_get(struct trace_array *tr)
{
	lockdep_assert_held(&trace_mutex);
	atomic_inc(&tr->users);
}

void trace_remove_spent_backups(void);	/* later, from a workqueue */

/* Needs no lock. */
static inline void trace_instance_put(struct trace_array *tr)
{
	bool consumed = READ_ONCE(tr->consumed);

	/*
	 * Pairs with the acquire in trace_instance_remove(): all use of @tr precedes its
	 * freeing.
	 */
	if (!atomic_dec_return_release(&tr->users) && consumed)
		trace_remove_spent_backups();
}

/* Call when a file is opened that removes records. */
static inline void trace_instance_consume(struct trace_array *tr)
{
	WRITE_ONCE(tr->consumed, rb_is_backup(tr->rb));
}

/* The arguments for "%s%s" in a message: "the top level" or "instance NAME". */
#define INSTANCE_PHRASE(tr) (tr)->name ? "instance " : "the top level", (tr)->name ?: ""

/* Restoring the boot-time settings: reset.c */

struct reset;

/*
 * The caller holds exactly one reference to @tr. The error log is cleared, and then lists the
 * settings that could not be reset.
 */
void trace_instance_reset(struct trace_array *tr);
__printf(2, 3) void trace_reset_skip(struct reset *reset, const char *fmt, ...);
/*
 * If @user is not NULL, logs that the global setting @what is not reset because the tracer of
 * @user depends on it, and returns true.
 */
bool trace_reset_skip_for(struct reset *reset, const char *what, const struct trace_array *user);
void trace_save_boot_settings(struct trace_array *tr);

/**
 * struct instance_part - state that a higher layer keeps in every instance
 * @size: the size of the state, which starts zeroed
 * @init: called for each instance, present or future, in order of registration
 * @create_files: makes a new instance visible to user space, without trace_mutex. It is not
 *	     called for instances that existed before the part was registered.
 * @exit: called in reverse order, after the tracer has stopped. The state and the ring
 *	  buffer are freed after a grace period.
 * @reset: undo what users have set, or call trace_reset_skip() where that is impossible.
 *	   Called in reverse order, after the tracer has stopped. If tr->tracer is not nop,
 *	   the tracer could not be stopped.
 * @options_changed: may refuse, and is then called again with the old options
 * @remove_actions: remove the part's actions that act on the event file @target
 * @print_header: add lines to the header of "trace", without trace_mutex
 * @cleared: called after all of the ring buffer has been emptied
 * @slot: the index in tr->parts, set by trace_part_register()
 *
 * All callbacks are optional.
 */
struct instance_part {
	size_t size;
	int (*init)(struct trace_array *tr);
	int (*create_files)(struct trace_array *tr);
	void (*exit)(struct trace_array *tr);
	void (*reset)(struct trace_array *tr, struct reset *reset);
	int (*options_changed)(struct trace_array *tr, struct refusal *why);
	void (*remove_actions)(struct trace_array *tr, const void *target);
	void (*print_header)(struct trace_array *tr, struct trace_seq *s);
	void (*cleared)(struct trace_array *tr);
	int slot;
};

int trace_part_register(struct instance_part *part);		/* takes trace_mutex */
int trace_parts_options_changed(struct trace_array *tr, struct refusal *why);
void trace_parts_remove_actions(struct trace_array *tr, const void *target);
void trace_parts_print_header(struct trace_array *tr, struct trace_seq *s);
void trace_parts_cleared(struct trace_array *tr);
void trace_parts_reset(struct trace_array *tr, struct reset *reset);

static __always_inline void *instance_part(const struct trace_array *tr,
					   const struct instance_part *part)
{
	return tr->parts[part->slot];
}

static __always_inline bool option_bit_on(const struct trace_array *tr, unsigned int bit)
{
	return arch_test_bit(bit, tr->options);
}

static __always_inline bool option_on(const struct trace_array *tr,
				      const struct trace_option *option)
{
	return option_bit_on(tr, option->bit);
}

/* The ring buffer's size and clock: buffer.c */

/* The default size of a per-CPU buffer, used until buffer_size_kb is written. */
extern unsigned long trace_buf_bytes;

#define NEVER_ONLINE "CPU '%d' has never been online, so it has no buffer"

/* Why a resize or a snapshot of the ring buffer failed with -EBUSY. */
static inline const char *buffer_busy_reason(const struct trace_array *tr)
{
	return rb_is_persistent(tr->rb) ? "the buffer is in reserved memory" :
					  "a reader has the buffer mapped";
}

int trace_expand_buffer(struct trace_array *tr, struct refusal *why);
int trace_resize_buffer(struct trace_array *tr, unsigned long bytes, int cpu, struct refusal *why);
void trace_clear_buffer(struct trace_array *tr, int cpu);
void trace_set_clock(struct trace_array *tr, const struct trace_clock_def *clock);
int trace_set_clock_by_name(struct trace_array *tr, char *name, struct refusal *why);
void trace_use_global_clock(struct trace_array *tr);
void trace_update_fast_paths(void);
void trace_set_cpumask(struct trace_array *tr, const struct cpumask *cpus);
int trace_set_cpumask_str(struct trace_array *tr, char *hex, struct refusal *why);

/* Tracers: tracer.c */

struct text_style;

/**
 * struct tracer - a tracer that can be selected in current_tracer
 * @name: its name in that file
 * @start: called with the ring buffer paused. The buffer is cleared if this succeeds.
 * @stop: must not fail; records may still arrive for a grace period
 * @update: called when an option, the clock, the PID filter or tracing_thresh has changed.
 *	    It may refuse an option, and is then called again with the old options.
 * @options: an array that ends with a NULL name. trace_options lists them while this
 *	     tracer is current; they can be set at any time.
 * @style: how its trace is laid out as text; NULL for one line per record
 * @check: may refuse the tracer, before the current one is stopped
 * @switched: called when tracing_on is written, and with @on set after @start, once the
 *	      buffer has resumed. If a deferred step that it adds fails, the write is undone.
 * @top_only: only the top-level instance can use it
 * @uses_snapshot: it is a latency tracer: "trace" shows its worst case, which is kept in
 *		   the snapshot buffer. See latency_report.h.
 * @uses_thresh: it depends on tracing_thresh, which @uses_snapshot implies
 * @link: in trace_tracers
 */
struct tracer {
	const char *name;
	int (*start)(struct trace_array *tr, struct refusal *why);
	void (*stop)(struct trace_array *tr);
	int (*update)(struct trace_array *tr, struct refusal *why);
	struct trace_option *options;
	const struct text_style *style;
	int (*check)(struct trace_array *tr, const struct tracer *tracer, struct refusal *why);
	void (*switched)(struct trace_array *tr, bool on);
	bool top_only;
	bool uses_snapshot;
	bool uses_thresh;
	struct list_head link;
};

extern struct tracer trace_nop_tracer;
extern struct list_head trace_tracers;	/* newest first */

/* Any context, with preemption disabled. */
static inline void trace_write_held(struct trace_array *tr)
{
	const struct trace_holder *holder = READ_ONCE(tr->holder);

	if (holder)
		holder->write(tr);
}

/* Tracers that measure durations leave out anything shorter than an instance's threshold. */
void trace_set_thresh(struct trace_array *tr, unsigned long ns);
void trace_follow_thresh(struct trace_array *tr);

/* A persistent buffer has no snapshot buffer, which a latency tracer needs for its report. */
static inline bool tracer_allowed(const struct tracer *tracer, const struct trace_array *tr)
{
	return !(tracer->top_only && tr->name) && !(tracer->uses_snapshot && rb_is_persistent(tr->rb));
}

/* Call at core_initcall at the latest. Takes trace_mutex itself. */
int trace_register_tracer(struct tracer *tracer);
const struct tracer *trace_find_tracer(const char *name);
int trace_set_tracer(struct trace_array *tr, const struct tracer *tracer, struct refusal *why);
int trace_set_tracer_by_name(struct trace_array *tr, char *name, struct refusal *why);
void trace_set_on(struct trace_array *tr, bool on);	/* tracing_on */
int trace_update_tracer(struct trace_array *tr, struct refusal *why);

static inline bool instance_has_tracer(const struct trace_array *tr)
{
	return tr->tracer != &trace_nop_tracer;
}

#endif /* _TRACE_CORE_INSTANCE_H */
