/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of events/ share with each other, and with dynevents/. */
#ifndef _TRACE_EVENTS_INTERNAL_H
#define _TRACE_EVENTS_INTERNAL_H

#include <linux/ftrace.h>
#include <linux/module.h>

#include "core/record_types.h"
#include "events/events.h"
#include "output/fields.h"

/* Laid out by the linker script, in memory that is freed after boot. */
extern struct trace_eval_map *__start_ftrace_eval_maps[], *__stop_ftrace_eval_maps[];

/*
 * Adjust @regs, captured a few frames deeper, so that unwinding starts at @ip. Only
 * architectures where setting the stack pointer is not enough define this.
 */
#ifndef arch_trace_skip_frames
#define arch_trace_skip_frames(regs, ip)	((void)(regs), (void)(ip))
#endif

/* A module whose init fails is freed despite any references, so take none until it is live. */
static inline bool event_pin_module(const struct trace_event_call *call)
{
#ifdef CONFIG_MODULES
	if (call->module && READ_ONCE(call->module->state) != MODULE_STATE_LIVE)
		return false;
#endif
	return try_module_get(call->module);
}

static inline void event_notify_listeners(struct trace_event_call *call)
{
	if (call->class->kind && call->class->kind->listeners_changed)
		call->class->kind->listeners_changed(call);
}

static inline void event_notify_released(struct trace_event_call *call)
{
	if (!call->users && call->class->kind && call->class->kind->released)
		call->class->kind->released(call);
}

/* select.c */
bool event_spec_names(const struct event_spec *spec, const char *system, const char *name);
bool event_spec_matches(const struct event_spec *spec, const struct trace_event_call *call);

/* console.c */
extern bool event_printk_on;
void event_printk(struct trace_event_call *call, const void *record, unsigned int size);

/* deliver.c */

/* No sub-buffer is smaller than a page, so a record of up to this size needs no size check. */
#define ALWAYS_FITS (PAGE_SIZE / 2)

static __always_inline bool event_skips_current(const struct trace_event_file *file)
{
	return trace_pids_skip_current(&file->tr->event_pids);
}

/* Pass a record to each file that listens. It has @passed that filter, which may be NULL. */
void event_deliver_all(struct event_listeners *listeners, void *record, unsigned int size,
		       unsigned long ip, const struct event_filter *passed);
/* The same for a hit in scratch, which it releases, if @file is the only listener. */
void event_commit_to_one(struct trace_event_buffer *buf, const struct event_filter *passed,
			 struct trace_event_file *file);
/* Filter, record and run triggers in @file alone, even if the event is disabled there. */
void event_deliver(struct trace_event_file *file, void *record, unsigned int size);
/* The same, but the enable state and the PID filter apply. Preemption must be disabled. */
void event_deliver_if_on(struct trace_event_file *file, void *record, unsigned int size);
void event_count_dropped(const struct trace_event_file *file);

/* enable.c */
int event_listeners_alloc(struct trace_event_call *call);
int event_listeners_add(struct trace_event_call *call, struct refusal *why);
void event_listeners_del(struct event_listeners *listeners);
void event_listeners_refresh(struct event_listeners *listeners);

/* tree.c */
int event_dir_add(struct trace_event_file *file);
void event_dir_remove(struct trace_event_file *file);
void event_clear_system_filters(struct trace_array *tr);

/* format.c */
int event_eval_maps_add(struct trace_eval_map **maps, unsigned int count, struct module *mod);
void event_eval_maps_remove(struct module *mod);

/* removed.c */
void event_finish_remove(struct trace_event_call *call);
bool event_removed_free_types(void);
void event_removed_track(const struct trace_event_file *file);	/* before its event is removed */
void event_removed_release(struct trace_array *tr);	/* before all its records are dropped */

/* registry.c */

/* Register an event and create its file in each instance. On failure nothing is left. */
int event_add(struct trace_event_call *call, struct module *mod);
/*
 * Unregister the events that the caller has moved to @removed by their @list member. Each then
 * needs event_finish_remove(). This waits for one grace period if any of them has ever had a
 * listener, or if @wait is set.
 */
void event_remove_list(struct list_head *removed, bool wait);
void event_set_findable(struct trace_event_call *call, bool findable);
/* The events of that name in any system, newest first. Start with a NULL @call. */
struct trace_event_call *event_next_named(struct trace_event_call *call, const char *name);

/* perf/ */

/* Whether perf or BPF wants a hit on this CPU. @lists is the value of @listeners->perf_events. */
static inline bool event_perf_wants(const struct event_listeners *listeners,
				    struct hlist_head __percpu *lists,
				    const struct trace_event_buffer *buf)
{
	if (listeners->perf_source == FROM_TRACEPOINT)
		return raw_cpu_read(lists->first) || buf->task || bpf_prog_array_valid(listeners->call);
	/* A kprobe, uprobe or fprobe has run its BPF programs already. */
	if (listeners->perf_source == FROM_PROBE)
		return buf->regs && raw_cpu_read(lists->first);
	/* So has a system call, if they may sleep. */
	if (TRACE_SYSCALL_PROBES_FAULT)
		return buf->to_perf && raw_cpu_read(lists->first);
	return raw_cpu_read(lists->first) || bpf_prog_array_valid(listeners->call);
}

/* Probes have run their BPF programs already, and so have system calls if those may sleep. */
static __always_inline bool has_bpf_to_run(const struct event_listeners *listeners, enum perf_source source)
{
	return source != FROM_PROBE && !(source == FROM_SYSCALL && TRACE_SYSCALL_PROBES_FAULT) &&
	       bpf_prog_array_valid(listeners->call);
}

void event_commit_to_perf(struct trace_event_buffer *buffer, const struct event_listeners *listeners);

#ifdef CONFIG_PERF_EVENTS
/* These take the place of a reservation and its commit, and return NULL. @list is this CPU's. */
void *event_count_tracepoint(struct trace_event_buffer *buffer, struct event_listeners *listeners,
			     struct hlist_head *list);
void *event_count_once(struct event_listeners *listeners, struct pt_regs *regs, struct hlist_head *list);
void event_to_perf(struct event_listeners *listeners, struct trace_event_buffer *buffer,
		   void *record, unsigned int size);
#else
static inline void *event_count_tracepoint(struct trace_event_buffer *buffer,
					   struct event_listeners *listeners,
					   struct hlist_head *list) { return NULL; }
static inline void *event_count_once(struct event_listeners *listeners, struct pt_regs *regs,
				     struct hlist_head *list) { return NULL; }
static inline void event_to_perf(struct event_listeners *listeners, struct trace_event_buffer *buffer,
				 void *record, unsigned int size) { }
#endif

#ifdef CONFIG_FUNCTION_TRACER
int event_perf_func_start(struct perf_event *event);
struct ftrace_ops *event_perf_func_ops(const struct perf_event *event);
void event_perf_func_stop(struct ftrace_ops *ops);
void event_perf_func_sched(struct perf_event *event, bool on);
int event_perf_func_filter(struct perf_event *event, char *text, struct refusal *why);
#else
static inline int event_perf_func_start(struct perf_event *event) { return -ENODEV; }
static inline struct ftrace_ops *event_perf_func_ops(const struct perf_event *event) { return NULL; }
static inline void event_perf_func_stop(struct ftrace_ops *ops) { }
static inline void event_perf_func_sched(struct perf_event *event, bool on) { }
static inline int event_perf_func_filter(struct perf_event *event, char *text,
					 struct refusal *why) { return -ENODEV; }
#endif

/* trigger/trigger.c */
bool event_trigger_any_early(const struct trace_event_file *file);
void event_trigger_remove_all(struct trace_event_file *file, struct list_head *removed);
void event_trigger_remove_by_target(struct trace_event_file *target, struct list_head *removed);
void event_trigger_free_list(struct list_head *removed);

#endif /* _TRACE_EVENTS_INTERNAL_H */
