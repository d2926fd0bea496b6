/* SPDX-License-Identifier: GPL-2.0 */
/* The tracers function_graph and function_duration, which record calls as they return. */
#ifndef _TRACE_TRACERS_GRAPH_GRAPH_H
#define _TRACE_TRACERS_GRAPH_GRAPH_H

#include <linux/bitmap.h>
#include <linux/err.h>

#include "fgraph/log.h"
#include "ftrace/sites/sites.h"
#include "output/output.h"
#include "tracers/graph/record.h"

/* Indexes into graph_options[], and bits of graph_options_of(). */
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
	GRAPH_OPTIONS
};

extern struct trace_option graph_options[];
extern struct tracer graph_tracer;

static inline unsigned long graph_options_of(const struct trace_array *tr)
{
	return bitmap_read(tr->options, graph_options[0].bit, GRAPH_OPTIONS);
}

/* What an instance's files hold. Where that is blank or 0, the top level's setting applies. */
struct graph_settings {
	struct site_filter	roots;		/* set_graph_function */
	struct site_filter	muted;		/* set_graph_notrace */
	unsigned int		max_depth;
};

/* graph_recorder.rules. With none, every call is recorded at both ends. */
enum {
	/* Which calls to watch. */
	RULE_PIDS	= BIT(0),
	RULE_MUTED	= BIT(1),
	RULE_ROOTS	= BIT(2),
	RULE_NO_IRQS	= BIT(3),
	RULE_DEPTH	= BIT(4),
	RULE_GATE	= BIT(5),
	RULES_OF_CHOICE	= GENMASK(5, 0),
	/* Record nothing at entry; at exit, nothing under tracing_thresh. */
	RULE_LATE	= BIT(6),
	/* A late exit is preceded by its entry, and by those of its callers. */
	RULE_TREE	= BIT(7),
	/* A record's stamp will not do for the call's time: another clock, or a discount. */
	RULE_OWN_TIME	= BIT(8),
	/* What an entry is to tell besides the function. */
	RULE_ARGS	= BIT(9),
	RULE_CALLER	= BIT(10),
	RULES_OF_DETAIL	= RULE_ARGS | RULE_CALLER,
};

/* Which callbacks a recorder has. The others cost the first nothing. */
enum graph_mode {
	GRAPH_PLAIN,
	GRAPH_LOGGED,	/* funcgraph-tree, with arguments that wait in the task's log */
	GRAPH_ERRORS,	/* funcgraph-errors */
};

/**
 * struct graph_recorder - an instance's user of the return hook
 * @rules: follow from the options and the settings, as do the next three
 * @roots: the instance's own list or the top level's
 * @muted: likewise
 * @max_depth: likewise
 * @gate: for a latency tracer, which wants all calls that begin while this is true
 * @own: the instance's settings
 * @clock: the instance's, when last looked at
 * @running: @user is registered
 * @exits_only: for function_duration
 * @mode: follows from the options
 * @syscall_ops: for GRAPH_ERRORS, the hook of the system calls
 */
struct graph_recorder {
	struct graph_user		user;
	struct trace_array		*tr;
	unsigned int			rules;
	unsigned int			max_depth;
	const struct site_filter	*roots;
	const struct site_filter	*muted;
	bool				(*gate)(const struct trace_array *tr);
	struct graph_settings		own;
	const struct named_clock	*clock;
	bool				running;
	bool				exits_only;
	enum graph_mode			mode;
	struct ftrace_ops		syscall_ops;
};

/* graph.c. All but the first two need trace_mutex. */
unsigned long graph_overruns_of(struct trace_array *tr);
struct graph_settings *graph_settings_of(struct trace_array *tr);
void graph_settings_changed(const struct site_filter *list);
unsigned int graph_discounts_of(const struct trace_array *tr);
int graph_refuse(struct refusal *why, int err, const char *what);
int graph_recorder_start(struct trace_array *tr, bool exits_only, struct refusal *why);
int graph_recorder_start_gated(struct trace_array *tr, bool (*gate)(const struct trace_array *tr),
			       struct refusal *why);
void graph_recorder_stop(struct trace_array *tr);
int graph_recorder_update(struct trace_array *tr, struct refusal *why);

/* graph_record.c */
bool graph_record_enter(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, struct graph_frame *caller);
void graph_record_leave(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, unsigned long retval);
bool graph_logged_enter(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, struct graph_frame *caller);
void graph_logged_leave(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, unsigned long retval);
bool graph_write_logged_entry(struct graph_recorder *recorder, const struct graph_stack *stack,
			      const struct graph_call *call);
void graph_write_logged_exit(struct graph_recorder *recorder, const struct graph_stack *stack,
			     const struct graph_call *call);

/* graph_errors.c */
bool graph_errors_enter(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, struct graph_frame *caller);
void graph_errors_leave(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, unsigned long retval);
int graph_errors_get(void);
void graph_errors_put(void);
int graph_errors_hook_syscalls(struct graph_recorder *recorder);
void graph_errors_unhook_syscalls(struct graph_recorder *recorder);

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

/* infallible.c: whether a function's type rules out an errno, or allows one. It may be unknown. */
#ifdef CONFIG_DEBUG_INFO_BTF
int infallible_get(void);
void infallible_put(void);
bool is_infallible(unsigned long ip);
int fallible_arguments(unsigned long ip);
#else
static inline int infallible_get(void) { return 0; }
static inline void infallible_put(void) { }
static inline bool is_infallible(unsigned long ip) { return false; }
static inline int fallible_arguments(unsigned long ip) { return -1; }
#endif

/* graph_columns.c. Each writes at most GRAPH_COLUMN_MAX bytes, and returns their end. */
#define GRAPH_COLUMN_MAX	64
/* Room for all of a line's columns, and the deepest indent. */
#define GRAPH_LEAD_MAX		(4 * GRAPH_COLUMN_MAX + 2 * GRAPH_MAX_FRAMES + 8)

char *graph_put_cpu(char *to, int cpu);
char *graph_put_task(struct text_reader *reader, char *to, pid_t pid);
char *graph_put_duration(char *to, u64 ns);
void graph_put_comment(struct text_reader *reader);
void graph_put_overruns(struct text_reader *reader);

static inline char *graph_put_indent(char *to, unsigned int depth)
{
	for (unsigned int i = 0; i < depth; i += 4)
		__builtin_memcpy(to + 2 * i, "        ", 8);
	return to + 2 * depth;
}

/* graph_text.c */
extern const struct text_style graph_style, graph_stretch_style;

#endif /* _TRACE_TRACERS_GRAPH_GRAPH_H */
