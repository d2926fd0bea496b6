/* SPDX-License-Identifier: GPL-2.0 */
/* The tracers function_graph and function_duration, which record calls as they return. */
#ifndef _TRACE_TRACERS_GRAPH_GRAPH_H
#define _TRACE_TRACERS_GRAPH_GRAPH_H

#include <linux/bitmap.h>
#include <linux/err.h>

#include "fgraph/log.h"
#include "ftrace/ops/ops.h"
#include "output/output.h"
#include "tracers/graph/record.h"

/* Indexes into trace_graph_options[], and bits of trace_graph_flags(). */
enum {
	GRAPH_OPT_OVERRUN,
	GRAPH_OPT_CPU,
	GRAPH_OPT_OVERHEAD,
	GRAPH_OPT_PROC,
	GRAPH_OPT_DURATION,
	GRAPH_OPT_ABSTIME,
	GRAPH_OPT_IRQS,
	GRAPH_OPT_TAIL,
	GRAPH_OPT_TREE,
	GRAPH_OPT_COMPENSATE,
	GRAPH_OPT_SLEEP_TIME,
	GRAPH_OPT_RETVAL,
	GRAPH_OPT_RETVAL_HEX,
	GRAPH_OPT_ERRORS,
	GRAPH_OPT_RETADDR,
	GRAPH_OPT_ARGS,
	GRAPH_OPT_BREAKDOWN,
	GRAPH_OPT_WHOLE,
	GRAPH_OPTIONS
};

extern struct trace_option trace_graph_options[];
extern struct tracer trace_graph_tracer;

static inline unsigned long trace_graph_flags(const struct trace_array *tr)
{
	return bitmap_read(tr->options, trace_graph_options[0].bit, GRAPH_OPTIONS);
}

/* An instance's own settings. Where one is blank or 0, the top level's applies. */
struct graph_settings {
	struct ftrace_filter	roots;		/* set_graph_function */
	struct ftrace_filter	notraces;	/* set_graph_notrace */
	unsigned int		max_depth;
};

/* graph_recorder.rules. With none, every call is recorded at both ends. */
enum {
	/* Rules that select the calls to trace. */
	RULE_PIDS	= BIT(0),
	RULE_NOTRACE	= BIT(1),
	RULE_FUNCTIONS	= BIT(2),
	RULE_NO_IRQS	= BIT(3),
	RULE_DEPTH	= BIT(4),
	RULE_COND	= BIT(5),
	RULES_FILTER	= GENMASK(5, 0),
	/* Record nothing at entry; at exit, nothing under tracing_thresh. */
	RULE_LATE	= BIT(6),
	/* Under RULE_LATE, an exit record is preceded by its entry and those of its callers. */
	RULE_TREE	= BIT(7),
	/* Record timestamps cannot time the call: the clock is unfit, or time is excluded. */
	RULE_OWN_TIME	= BIT(8),
	/* What an entry record holds besides the function. */
	RULE_ARGS	= BIT(9),
	RULE_CALLER	= BIT(10),
	RULES_DETAIL	= RULE_ARGS | RULE_CALLER,
	/* An exit record is preceded by the parts of its duration, if those are not all CPU time. */
	RULE_PARTS	= BIT(11),
	/* A root is kept if it fails. */
	RULE_ERRORS	= BIT(12),
};

/* The rules that the fast trampolines apply. */
#define RULES_FAST	(RULE_PIDS | RULE_FUNCTIONS | RULE_DEPTH)

/* Selects a recorder's callbacks, so that GRAPH_PLAIN pays nothing for the other modes. */
enum graph_mode {
	GRAPH_PLAIN,
	GRAPH_PARTS,	/* funcgraph-breakdown, with none of the following */
	GRAPH_LOGGED,	/* funcgraph-tree, with arguments kept in the task's log */
	GRAPH_ERRORS,	/* funcgraph-errors, without funcgraph-whole */
	GRAPH_WHOLE,
};

/**
 * struct graph_recorder - the state with which an instance records call graphs
 * @gops: its registration with fgraph
 * @cpus: the per-CPU states of the ring buffer. The fast trampolines read the members up to
 *	  @has_roots.
 * @tr: the instance
 * @depth_limit: @max_depth, placed as the depth is in a frame's word of owner and depth
 * @has_roots: whether RULE_FUNCTIONS is set
 * @rules: RULE_*. Like the next three, it is derived from the options and the settings.
 * @max_depth: the instance's max_graph_depth, or else the top level's, or else UINT_MAX
 * @roots: the instance's set_graph_function, or the top level's if that is blank
 * @notraces: the same for set_graph_notrace
 * @cond: set by a latency tracer, to record only the calls that begin while it returns true.
 *	  It also applies the PID filter.
 * @own: the instance's own settings
 * @clock: the instance's clock at the last update
 * @running: @gops is registered
 * @exits_only: write no entry records, for function_duration
 * @mode: derived from the options
 * @has: a bit for each of the needs in modes.c that it holds
 * @syscall_ops: in the last two modes, reports the entries of system calls
 * @sees_syscalls: @syscall_ops is registered
 */
struct graph_recorder {
	struct fgraph_ops		gops;
	struct rb_cpu_state __percpu	*cpus;
	struct trace_array		*tr;
	u32				depth_limit;
	u16				has_roots;
	unsigned int			rules;
	unsigned int			max_depth;
	const struct ftrace_filter	*roots;
	const struct ftrace_filter	*notraces;
	bool				(*cond)(const struct trace_array *tr);
	struct graph_settings		own;
	const struct trace_clock_def	*clock;
	bool				running;
	bool				exits_only;
	enum graph_mode			mode;
	unsigned long			has;
	struct ftrace_ops		syscall_ops;
	bool				sees_syscalls;
};

/* graph.c */
extern struct instance_part trace_graph_part;

static __always_inline struct graph_recorder *recorder_of(const struct trace_array *tr)
{
	return instance_part(tr, &trace_graph_part);
}

void trace_graph_derive_rules(struct graph_recorder *recorder);
struct graph_settings *trace_graph_settings(struct trace_array *tr);
void trace_graph_settings_changed(const struct ftrace_filter *list);
unsigned int trace_graph_time_flags(const struct trace_array *tr);

/* modes.c */
int trace_graph_refuse(struct refusal *why, int err, const char *what);
int trace_graph_start(struct trace_array *tr, bool exits_only,
		      bool (*cond)(const struct trace_array *tr), struct refusal *why);
void trace_graph_stop(struct trace_array *tr);
void trace_graph_forget_calls(struct trace_array *tr);
int trace_graph_update(struct trace_array *tr, struct refusal *why);

/* write.c */
bool trace_graph_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
		       struct fgraph_frame *frame, struct fgraph_frame *caller);
void trace_graph_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			struct fgraph_frame *frame, unsigned long retval);
bool trace_graph_parts_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			     struct fgraph_frame *frame, struct fgraph_frame *caller);
bool trace_graph_log_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			   struct fgraph_frame *frame, struct fgraph_frame *caller);
void trace_graph_log_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			    struct fgraph_frame *frame, unsigned long retval);
bool trace_graph_write_entry(struct graph_recorder *recorder, const struct fgraph_stack *stack,
			     const struct fgraph_call *call);
void trace_graph_write_exit(struct graph_recorder *recorder, const struct fgraph_stack *stack,
			    const struct fgraph_call *call);

/* errors.c */
bool trace_graph_errors_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			      struct fgraph_frame *frame, struct fgraph_frame *caller);
void trace_graph_errors_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			       struct fgraph_frame *frame, unsigned long retval);

/* whole.c */
bool trace_graph_whole_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			     struct fgraph_frame *frame, struct fgraph_frame *caller);
void trace_graph_whole_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			      struct fgraph_frame *frame, unsigned long retval);
extern const struct trace_holder trace_graph_holder;

/* Whether the function filter of @recorder lets it see the call site @ip. */
static __always_inline bool passes_filters(const struct graph_recorder *recorder, unsigned long ip)
{
	const struct ftrace_filters *filters = recorder->gops.ops.filters;

	return ftrace_filter_has(&filters->filter, ip, true) &&
	       !ftrace_filter_has(&filters->except, ip, false);
}

/* Return: the error that a return register holds, as a long, a pointer or an int; else 0. */
static __always_inline int graph_errno(unsigned long retval)
{
	long value = upper_32_bits(retval) ? retval : (int)retval;

	return IS_ERR_VALUE(value) ? value : 0;
}

#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
#define graph_exit_retval(exit)			((exit)->retval)
#define graph_exit_set_retval(exit, value)	((exit)->retval = (value))
#else
#define graph_exit_retval(exit)			((void)(exit), 0UL)
#define graph_exit_set_retval(exit, value)	((void)(exit), (void)(value))
#endif

/* infallible.c: whether a function's prototype lets it return an errno, if BTF knows it. */
#ifdef CONFIG_DEBUG_INFO_BTF
int trace_graph_btf_get(void);
void trace_graph_btf_put(void);
bool trace_graph_cannot_fail(unsigned long ip);
int trace_graph_nr_args(unsigned long ip);
#else
static inline int trace_graph_btf_get(void) { return 0; }
static inline void trace_graph_btf_put(void) { }
static inline bool trace_graph_cannot_fail(unsigned long ip) { return false; }
static inline int trace_graph_nr_args(unsigned long ip) { return -1; }
#endif

/* columns.c. Each *_fmt_*() writes at most GRAPH_COLUMN_MAX bytes, and returns their end. */
#define GRAPH_COLUMN_MAX	64
/* Room for all of a line's columns, and the deepest indent. */
#define GRAPH_LEAD_MAX		(4 * GRAPH_COLUMN_MAX + 2 * FGRAPH_MAX_FRAMES + 8)

char *trace_graph_fmt_cpu(char *to, int cpu);
char *trace_graph_fmt_task(struct text_reader *reader, char *to, pid_t pid);
char *trace_graph_fmt_duration(char *to, u64 ns);
void trace_graph_print_comment(struct text_reader *reader);

static inline char *trace_graph_fmt_indent(char *to, unsigned int depth)
{
	for (unsigned int i = 0; i < depth; i += 4)
		__builtin_memcpy(to + 2 * i, "        ", 8);
	return to + 2 * depth;
}

/* notices.c */
void trace_graph_print_notices(struct text_reader *reader);

/* parts_text.c: what a reader knows of one CPU's funcgraph_breakdown records. */
struct parts_view {
	struct graph_parts_record next;		/* for the next exit, if its type is set */
	struct graph_parts_record last;
};

static inline void keep_parts(struct parts_view *view, const void *record)
{
	memcpy(&view->next, record, sizeof(view->next));
}

bool trace_graph_add_parts(struct text_reader *reader, struct parts_view *view,
			   const struct graph_exit_record *exit);
void trace_graph_print_causes(struct text_reader *reader, const struct parts_view *view);

/* text.c */
extern const struct text_style trace_graph_style, trace_graph_latency_style;

#endif /* _TRACE_TRACERS_GRAPH_GRAPH_H */
