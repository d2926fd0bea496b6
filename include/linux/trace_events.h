/* SPDX-License-Identifier: GPL-2.0 */
/* Trace records and events, as the host and the expansion of TRACE_EVENT() see them. */
#ifndef _LINUX_TRACE_EVENT_H
#define _LINUX_TRACE_EVENT_H

#include <linux/ring_buffer.h>
#include <linux/trace_seq.h>
#include <linux/percpu.h>
#include <linux/hardirq.h>
#include <linux/perf_event.h>
#include <linux/tracepoint.h>
#include <linux/trace_dynevent.h>
#include <linux/trace_host.h>

struct bpf_prog;
struct bpf_raw_tp_link;
struct event_filter;
struct event_listeners;
struct eventfs_inode;
struct trace_array;
struct trace_event_call;
struct trace_event_file;
union bpf_attr;

#define EVENT_NULL_STR		"(null)"	/* recorded for a NULL string */
#define MAX_FILTER_STR_VAL	256U
#define PERF_MAX_TRACE_SIZE	8192

/* The first bytes of every record. */
struct trace_entry {
	u16 type;
	u8 flags;		/* TRACE_FLAG_* */
	u8 preempt_count;	/* migrate-disable depth << 4 | preempt depth */
	s32 pid;
};

enum trace_flag_type {
	TRACE_FLAG_IRQS_OFF		= BIT(0),
	TRACE_FLAG_NEED_RESCHED_LAZY	= BIT(1),
	TRACE_FLAG_NEED_RESCHED		= BIT(2),
	TRACE_FLAG_HARDIRQ		= BIT(3),
	TRACE_FLAG_SOFTIRQ		= BIT(4),
	TRACE_FLAG_PREEMPT_RESCHED	= BIT(5),
	TRACE_FLAG_NMI			= BIT(6),
	TRACE_FLAG_BH_OFF		= BIT(7),
};

/* The record being printed, and where its text goes. */
struct trace_iterator {
	struct trace_array *tr;
	const struct trace_entry *ent;
	unsigned int ent_size;
	int cpu;
	u64 ts;
	struct sym_cache *names;	/* the reader's, or NULL */
	struct trace_seq seq;
	struct trace_seq tmp_seq;	/* "p" inside TP_printk() */
};

struct trace_event;

struct trace_event_functions {
	/* Append the record's own text, with its newline, to iter->seq. */
	void (*trace)(struct trace_iterator *iter, struct trace_event *event);
};

/* A type of record, and how to print it. */
struct trace_event {
	int type;
	const struct trace_event_functions *funcs;
};

/* How filters treat a field; the last argument of __field_ext(). */
enum {
	FILTER_OTHER,
	FILTER_STATIC_STRING,
	FILTER_DYN_STRING,
	FILTER_RDYN_STRING,
	FILTER_PTR_STRING,
	FILTER_TRACE_FN,
	FILTER_CPUMASK,
	FILTER_COMM,
	FILTER_CPU,
	FILTER_STACKTRACE,
};

/* Where a field's data is: in place, or where its __data_loc or __rel_loc word points. */
enum { FIELD_IN_PLACE, FIELD_DATA_LOC, FIELD_REL_LOC };

/*
 * One field of a record. A table of them ends with a NULL @type. Registering the event
 * fills in @location, @is_array and, unless it is given, @filter_type.
 */
struct trace_event_fields {
	const char *type;	/* as the format file shows it; an array's has "[...]" */
	const char *name;
	u16 offset;
	u16 size;
	u16 len;		/* elements of a fixed array, else 0 */
	u8 filter_type;		/* FILTER_* */
	u8 location:2;		/* FIELD_* */
	bool is_array:1;
	bool is_signed:1;
	bool is_copy:1;		/* what an argument of a system call points to */
};

/* What the events of one layout share. */
struct trace_event_class {
	const char *system;
	struct trace_event_fields *(*fields)(const struct trace_event_call *call);
	void *probe;				/* for their tracepoints */
	const struct trace_event_kind *kind;	/* NULL for tracepoints */
#ifdef CONFIG_DEBUG_INFO_BTF
	const char *name;			/* ends the names of its types, or NULL */
#endif
};

#ifdef CONFIG_DEBUG_INFO_BTF
#define TRACE_CLASS_NAME(text)	.name = text,
#else
#define TRACE_CLASS_NAME(text)
#endif

enum {
	TRACE_EVENT_FL_TRACEPOINT	= BIT(0),	/* named by @tp */
	TRACE_EVENT_FL_CUSTOM		= BIT(1),	/* on the tracepoint in @data */
	TRACE_EVENT_FL_KPROBE		= BIT(2),
	TRACE_EVENT_FL_UPROBE		= BIT(3),
	TRACE_EVENT_FL_CAP_ANY		= BIT(4),	/* perf needs no privilege */
	TRACE_EVENT_FL_IGNORE_ENABLE	= BIT(5),	/* written by a tracer */
	TRACE_EVENT_FL_STRING_PTR	= BIT(6),	/* has a char * field */
	TRACE_EVENT_FL_DYNAMIC		= BIT(7),	/* part of a struct dynevent */
	TRACE_EVENT_FL_EPROBE		= BIT(8),
	TRACE_EVENT_FL_FPROBE		= BIT(9),
	TRACE_EVENT_FL_ABSENT		= BIT(10),	/* its system call is not wired up */
	TRACE_EVENT_FL_UKPROBE		= TRACE_EVENT_FL_KPROBE | TRACE_EVENT_FL_UPROBE,
	TRACE_EVENT_FL_HAS_REGS		= TRACE_EVENT_FL_UKPROBE | TRACE_EVENT_FL_FPROBE,
};

/* An event. <linux/syscalls.h> relies on the union following @class. */
struct trace_event_call {
	const struct trace_event_class *class;
	union {
		const char *name;
		struct tracepoint *tp;
	};
	struct trace_event event;
	const char *print_fmt;
	void *data;		/* private to the event's kind */
	struct module *module;
	struct list_head list;
	struct hlist_node by_name;
	struct hlist_head files;	/* one for each instance */
	int flags;
	int users;		/* references that prevent its removal */
	struct event_listeners *listeners;	/* NULL until the first listener */
	struct bpf_prog_array __rcu *prog_array;
	int (*perf_perm)(struct trace_event_call *call, struct perf_event *event);
};

static inline const char *trace_event_name(const struct trace_event_call *call)
{
	return call->flags & TRACE_EVENT_FL_TRACEPOINT ? call->tp->name : call->name;
}

/* An event in one instance. Only @tr is for modules; see kernel/trace/events/events.h. */
struct trace_event_file {
	unsigned long state;		/* EVENT_* */
	struct event_filter __rcu *filter;
	struct trace_array *tr;
	struct list_head listener_link;	/* linked at first use, until removal */
	struct list_head triggers;
	struct trace_event_call *call;

	struct list_head link;
	struct hlist_node in_call;
	struct eventfs_inode *dir;
	refcount_t refs;		/* one for the instance, one for eventfs */
	u16 soft_refs;			/* soft enable: its triggers, actions that target it */
	bool listening;			/* counted in call->listeners */
	bool standalone;		/* in no instance: only for triggers, no PID filter */
	bool is_typed;			/* its class has a name, by which BTF knows it */
	bool in_backup;			/* its instance is one */
	bool gone;			/* removed; @call and @tr are not to be used */
};

/* One record between reserve and commit. It lives on the probe's stack. */
struct trace_event_buffer {
	unsigned long ip;		/* the probe sets it: where the event fired */
	union {
		u64 more;		/* __perf_count() less one, so that the usual value is 0 */
		bool to_perf;		/* a system call's probe that may fault: no BPF program refused it */
	};
	struct task_struct *task;	/* __perf_task() */
	struct pt_regs *regs;		/* with FL_HAS_REGS: for perf, or NULL to leave perf out */
	u64 private[12];
};

void *trace_event_buffer_reserve(struct event_listeners *listeners,
				 struct trace_event_buffer *buffer, unsigned long size);
void *trace_event_reserve_small(struct event_listeners *listeners,
				struct trace_event_buffer *buffer, unsigned long size);
void trace_event_buffer_commit(struct trace_event_buffer *buffer);

/* Most records have such a size, for which the ring buffer needs no padding and no length word. */
static __always_inline bool trace_event_is_small(unsigned long size)
{
	return size >= 12 && size <= 112 && !(size % 4);
}

/* trace_event_buffer_reserve(), without the tests that the compiler can make. */
static __always_inline void *trace_event_reserve(struct event_listeners *listeners,
						 struct trace_event_buffer *buffer, unsigned long size)
{
	if (__builtin_constant_p(size) && trace_event_is_small(size))
		return trace_event_reserve_small(listeners, buffer, size);
	return trace_event_buffer_reserve(listeners, buffer, size);
}

int trace_set_clr_event(const char *system, const char *event, int set);
int trace_array_set_clr_event(struct trace_array *tr, const char *system, const char *event,
			      bool enable);
struct trace_event_file *trace_get_event_file(const char *instance, const char *system,
					      const char *event);
void trace_put_event_file(struct trace_event_file *file);

/* For TP_printk(). */
__printf(3, 4) void trace_event_printf(struct trace_iterator *iter, struct trace_event *event,
				       const char *fmt, ...);
const char *trace_print_symbols_seq(struct trace_seq *p, unsigned long value,
				    const struct trace_print_flags *names, size_t count);
const char *trace_print_flags_seq(struct trace_seq *p, const char *between, unsigned long value,
				  const struct trace_print_flags *names, size_t count);
const char *trace_print_bitmask_seq(struct trace_iterator *iter, const void *mask, unsigned int bytes);
const char *trace_print_array_seq(struct trace_seq *p, const void *array, int count, size_t size);
const char *trace_print_hex_seq(struct trace_seq *p, const unsigned char *mem, int len,
				bool joined);
const char *trace_print_hex_dump_seq(struct trace_seq *p, const char *prefix, int prefix_type,
				     int row, int group, const void *mem, size_t len, bool ascii);

void trace_event_copy_string(char *to, const char *from, u32 word);

/* The longest text that __vstring() keeps, with its NUL. */
#define TRACE_EVENT_STR_MAX 512
__printf(1, 0) unsigned int trace_event_vstring_size(const char *fmt, va_list *args);

/* What the perf core calls. */
int perf_trace_init(struct perf_event *event);
int perf_trace_add(struct perf_event *event, int flags);
void perf_trace_del(struct perf_event *event, int flags);
void perf_trace_destroy(struct perf_event *event);
void perf_trace_buf_update(void *record, u16 type);
int ftrace_profile_set_filter(struct perf_event *event, int id, char *text);
void ftrace_profile_free_filter(struct perf_event *event);
int filter_match_preds(struct event_filter *filter, void *record);
int trace_event_get_offsets(struct trace_event_call *call);

/* perf's "kprobe" and "uprobe" PMUs create a probe for one perf event. */
int perf_kprobe_init(struct perf_event *event, bool on_return);
void perf_kprobe_destroy(struct perf_event *event);
int perf_uprobe_init(struct perf_event *event, unsigned long ref_ctr_offset, bool on_return);
void perf_uprobe_destroy(struct perf_event *event);

/* The location of the probe of @event. @listed: it was created through tracefs, not by a PMU. */
int bpf_get_kprobe_info(const struct perf_event *event, u32 *fd_type, const char **symbol,
			u64 *offset, u64 *address, unsigned long *missed, bool listed);
int bpf_get_uprobe_info(const struct perf_event *event, u32 *fd_type, const char **path,
			u64 *offset, u64 *address, bool listed);

/* What the perf core defines. */
void perf_trace_run_bpf_submit(void *record, int size, int context, struct trace_event_call *call,
			       u64 count, struct pt_regs *regs, struct hlist_head *events,
			       struct task_struct *task);
void perf_event_free_bpf_prog(struct perf_event *event);
int perf_event_set_bpf_prog(struct perf_event *event, struct bpf_prog *prog, u64 cookie);

static inline bool bpf_prog_array_valid(struct trace_event_call *call)
{
	return rcu_access_pointer(call->prog_array);
}

#include <linux/trace_bpf.h>

#endif /* _LINUX_TRACE_EVENT_H */

/* Outside the include guard, since define_custom_trace.h undefines these when it is done. */
#ifndef TRACE_CUSTOM_EVENT
#define TRACE_CUSTOM_EVENT(...)
#define DECLARE_CUSTOM_EVENT_CLASS(...)
#define DEFINE_CUSTOM_EVENT(...)
#endif
