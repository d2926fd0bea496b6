/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An instance: a ring, a tracer that fills it, and their settings. The top
 * level of tracefs is one, and each folder under instances/ another.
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
 * Held for every change of settings, in all layers above this one, and by all
 * functions here that do not say otherwise. Writers of records never take it.
 */
extern struct mutex trace_mutex;

#define INSTANCE_PARTS 20

#define DEFAULT_BUFFER_PERCENT 50

/* What boot parameters can set without starting to trace, and a reset therefore goes back to. */
struct boot_settings {
	DECLARE_BITMAP(options, MAX_OPTIONS);
	const struct trace_clock_def *clock;
	cpumask_var_t cpus;
	unsigned long buf_bytes;
	bool expanded, has_snapshot;
};

/* The name is the one that drivers know from <linux/trace.h>. */
struct trace_array {
	struct ring_buffer *rb;
	DECLARE_BITMAP(options, MAX_OPTIONS);
	bool fast_markers;		/* they are accepted, and go to this ring alone */
	struct pid_filter function_pids;
	const struct trace_clock_def *clock;
	void *parts[INSTANCE_PARTS];

	const struct tracer *tracer;
	struct ring_buffer *snapshot;	/* holds the snapshot; NULL until one is asked for */
	bool has_snapshot;		/* it has its memory */
	unsigned int snapshot_users;	/* triggers and commands that need it */
	struct snapshot_condition __rcu *snapshot_cond;
	bool expanded;			/* the ring is no longer the token one of boot */
	u64 cleared_at;			/* where the latency format counts from */
	int buffer_percent;		/* how full a ring wakes its binary readers */
	cpumask_var_t cpus;
	struct latency_report report;	/* under trace_report_lock */
	struct error_log errors;
	struct boot_settings booted;

	const char *name;		/* NULL for the top level */
	const char *systems;		/* the only event systems it has, or NULL */
	struct list_head link;
	atomic_t users;			/* open files and drivers, which forbid removal */
	atomic_t pipes;			/* consuming readers, which pin the tracer */
};

extern struct trace_array trace_top_level;
extern struct list_head trace_instances;

/* The kernel was locked down before tracing began: nothing is recorded, for anyone. */
extern bool trace_locked_down;

#define for_each_instance(tr) list_for_each_entry(tr, &trace_instances, link)

int trace_instances_init(void);
struct trace_array *trace_instance_find(const char *name);
/* For the boot, before tracefs. @rb is one in reserved memory, or NULL. */
struct trace_array *trace_instance_add(const char *name, struct ring_buffer *rb);
/* Takes the mutex. Returns the instance, held, or an error; with @shared, never -EEXIST. */
struct trace_array *trace_instance_create(const char *name, const char *systems, bool shared);
int trace_instance_remove(struct trace_array *tr, struct refusal *why);

static inline void trace_instance_get(struct trace_array *tr)
{
	lockdep_assert_held(&trace_mutex);
	atomic_inc(&tr->users);
}

/* Needs no lock. */
static inline void trace_instance_put(struct trace_array *tr)
{
	atomic_dec_return_release(&tr->users);
}

/* Going back to how it booted: reset.c */

struct reset;

/* The caller holds @tr, once. What must stay is named in its error log, in place of all else. */
void trace_instance_reset(struct trace_array *tr);
__printf(2, 3) void trace_reset_skip(struct reset *reset, const char *fmt, ...);
/* A setting of the top level stays if the tracer of a @user goes by it. False for a NULL @user. */
bool trace_reset_skip_for(struct reset *reset, const char *what, const struct trace_array *user);
void trace_save_boot_settings(struct trace_array *tr);

/**
 * struct instance_part - what a higher layer keeps in every instance
 * @size: bytes, zeroed
 * @init: for each instance, present or future, in order of registration
 * @publish: shows a new instance to user space, without trace_mutex. The part itself
 *	     sees to the instances that are older than it.
 * @exit: in reverse order, after the tracer has stopped. The memory is freed
 *	  after a grace period, and so is the ring.
 * @reset: undo what users have set, or else say trace_reset_skip(). In reverse order,
 *	   after the tracer has stopped; if tr->tracer is not nop, it had to stay.
 * @options_changed: may refuse, and is then called again with the old options
 * @remove_actions: remove its actions that name the event @target
 * @print_header: add lines to the header of "trace", without trace_mutex
 *
 * All callbacks are optional.
 */
struct instance_part {
	size_t size;
	int (*init)(struct trace_array *tr);
	int (*publish)(struct trace_array *tr);
	void (*exit)(struct trace_array *tr);
	void (*reset)(struct trace_array *tr, struct reset *reset);
	int (*options_changed)(struct trace_array *tr, struct refusal *why);
	void (*remove_actions)(struct trace_array *tr, const void *target);
	void (*print_header)(struct trace_array *tr, struct trace_seq *s);
	int slot;
};

int trace_part_register(struct instance_part *part);		/* takes the mutex */
int trace_parts_options_changed(struct trace_array *tr, struct refusal *why);
void trace_parts_remove_actions(struct trace_array *tr, const void *target);
void trace_parts_print_header(struct trace_array *tr, struct trace_seq *s);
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

/* The ring's size and clock: buffer.c */

/* For each CPU, until buffer_size_kb is written. */
extern unsigned long trace_buf_bytes;

#define NEVER_ONLINE "CPU '%d' has never been online, so it has no ring"

/* What an -EBUSY from the ring means. */
static inline const char *buffer_busy_reason(const struct trace_array *tr)
{
	return rb_is_persistent(tr->rb) ? "the ring is in reserved memory" :
					  "a reader has the ring mapped";
}

int trace_expand_buffer(struct trace_array *tr, struct refusal *why);
int trace_resize_buffer(struct trace_array *tr, unsigned long bytes, int cpu, struct refusal *why);
void trace_clear_buffer(struct trace_array *tr, int cpu);
void trace_set_clock(struct trace_array *tr, const struct trace_clock_def *clock);
int trace_set_clock_by_name(struct trace_array *tr, char *name, struct refusal *why);
void trace_use_global_clock(struct trace_array *tr);
void trace_update_clock_guard(void);
void trace_set_cpumask(struct trace_array *tr, const struct cpumask *cpus);
int trace_set_cpumask_str(struct trace_array *tr, char *hex, struct refusal *why);

/* Tracers: tracer.c */

struct text_style;

/**
 * struct tracer - a choice in current_tracer
 * @start: the ring is paused meanwhile, and cleared if this succeeds
 * @stop: must not fail; records may still arrive for a grace period
 * @update: an option, the clock, the pid filter or tracing_thresh has changed.
 *	    It may refuse an option, and is then called again with the old ones.
 * @options: ends with a NULL name. trace_options lists them while this tracer
 *	     is current; they can be set at any time.
 * @style: how its trace is laid out as text; NULL for one line a record
 * @check: may refuse before the present tracer is disturbed
 * @switched: tracing_on was written. It is also called with @on once @start is over
 *	      and the ring resumed. If an errand of its fails, the write is undone.
 * @uses_snapshot: a latency tracer: "trace" shows its worst case. See latency.h.
 * @uses_thresh: it goes by tracing_thresh, as all that report do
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

/* In nanoseconds: tracers that time something leave out what is quicker. */
extern unsigned long tracing_thresh;

/* A ring in reserved memory has no spare for a report. */
static inline bool tracer_allowed(const struct tracer *tracer, const struct trace_array *tr)
{
	return !(tracer->top_only && tr->name) && !(tracer->uses_snapshot && rb_is_persistent(tr->rb));
}

int trace_register_tracer(struct tracer *tracer);	/* by core_initcall; takes the mutex */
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
