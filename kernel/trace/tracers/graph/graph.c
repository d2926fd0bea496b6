// SPDX-License-Identifier: GPL-2.0
/* The function_graph tracer: its options and settings, and the rules that follow from them. */
#include <linux/ftrace_fast.h>

#include "core/boot_params.h"
#include "core/record.h"
#include "lib/grace.h"
#include "tracers/function/filters.h"
#include "tracers/graph/graph.h"

#define NO_RETVAL (!IS_ENABLED(CONFIG_FUNCTION_GRAPH_RETVAL))

struct trace_option trace_graph_options[GRAPH_OPTIONS + 1] = {
	[GRAPH_OPT_OVERRUN]	= { "funcgraph-overrun" },
	[GRAPH_OPT_CPU]		= { "funcgraph-cpu", .initially = true },
	[GRAPH_OPT_OVERHEAD]	= { "funcgraph-overhead", .initially = true },
	[GRAPH_OPT_PROC]	= { "funcgraph-proc" },
	[GRAPH_OPT_DURATION]	= { "funcgraph-duration", .initially = true },
	[GRAPH_OPT_ABSTIME]	= { "funcgraph-abstime" },
	[GRAPH_OPT_IRQS]	= { "funcgraph-irqs", .initially = true },
	[GRAPH_OPT_TAIL]	= { "funcgraph-tail" },
	[GRAPH_OPT_TREE]	= { "funcgraph-tree" },
	[GRAPH_OPT_COMPENSATE]	= { "funcgraph-compensate" },
	[GRAPH_OPT_SLEEP_TIME]	= { "sleep-time", .initially = true },
	[GRAPH_OPT_RETVAL]	= { "funcgraph-retval", .absent = NO_RETVAL },
	[GRAPH_OPT_RETVAL_HEX]	= { "funcgraph-retval-hex", .absent = NO_RETVAL },
	[GRAPH_OPT_ERRORS]	= { "funcgraph-errors", .absent = NO_RETVAL },
	[GRAPH_OPT_RETADDR]	= { "funcgraph-retaddr" },
	[GRAPH_OPT_ARGS]	= { "funcgraph-args", .absent = !IS_ENABLED(CONFIG_DEBUG_INFO_BTF) },
};

static struct instance_part recorder_part;

static struct graph_recorder *recorder_of(struct trace_array *tr)
{
	return instance_part(tr, &recorder_part);
}

struct graph_settings *trace_graph_settings(struct trace_array *tr)
{
	return &recorder_of(tr)->own;
}

static void clear_list(struct ftrace_filter *list)
{
	guard(mutex)(&ftrace_lock);
	ftrace_filter_clear(list);
}

static void recorder_exit(struct trace_array *tr)
{
	clear_list(&trace_graph_settings(tr)->roots);
	clear_list(&trace_graph_settings(tr)->notraces);
}

/*
 * The top level's settings also apply to each instance that has none of its own, so a setting
 * stays while such an instance is tracing with it.
 */
static void recorder_reset(struct trace_array *tr, struct reset *reset)
{
	const struct trace_array *by_roots = NULL, *by_notrace = NULL, *by_depth = NULL;
	struct graph_settings *own = trace_graph_settings(tr);
	struct trace_array *other;

	if (instance_has_tracer(tr))
		return;
	for_each_instance(other) {
		const struct graph_recorder *recorder = recorder_of(other);

		if (tr->name || !recorder->running)
			continue;
		if (recorder->roots == &own->roots && !ftrace_filter_blank(&own->roots))
			by_roots = other;
		if (recorder->notraces == &own->notraces && !ftrace_filter_blank(&own->notraces))
			by_notrace = other;
		if (!recorder->own.max_depth && own->max_depth)
			by_depth = other;
	}

	if (!trace_reset_skip_for(reset, "set_graph_function", by_roots))
		clear_list(&own->roots);
	if (!trace_reset_skip_for(reset, "set_graph_notrace", by_notrace))
		clear_list(&own->notraces);
	if (!trace_reset_skip_for(reset, "max_graph_depth", by_depth))
		own->max_depth = 0;
}

static struct instance_part recorder_part = {
	.size = sizeof(struct graph_recorder),
	.exit = recorder_exit,
	.reset = recorder_reset,
};

unsigned long trace_graph_overruns(struct trace_array *tr)
{
	return atomic_long_read(&recorder_of(tr)->gops.overruns);
}

unsigned int trace_graph_time_flags(const struct trace_array *tr)
{
	unsigned long options = trace_graph_flags(tr);

	return (options & BIT(GRAPH_OPT_SLEEP_TIME) ? 0 : FGRAPH_NO_SLEEP) |
	       (options & BIT(GRAPH_OPT_COMPENSATE) ? FGRAPH_NO_OVERHEAD : 0);
}

/* Explain an error of fgraph_register() or fgraph_set_exclude(). */
int trace_graph_refuse(struct refusal *why, int err, const char *what)
{
	if (err == -ENOSPC)
		return refuse(why, err, "'%s' needs fgraph, which has %d users already",
			      what, FGRAPH_MAX_OPS);
	if (err == -ENOMEM)
		return refuse(why, err, "no memory for the shadow stacks and tables that '%s' needs", what);
	return refuse(why, err, "cannot attach to functions for '%s' (%pe)", what, ERR_PTR(err));
}

static unsigned int timing_rules(const struct graph_recorder *recorder)
{
	bool tree = trace_graph_flags(recorder->tr) & BIT(GRAPH_OPT_TREE);

	if (recorder->cond)
		return RULE_COND;
	if (recorder->exits_only)
		return RULE_LATE;
	if (trace_thresh)
		return RULE_LATE | (tree ? RULE_TREE : 0);
	return 0;
}

static const struct ftrace_filter *own_or_top(const struct ftrace_filter *own,
					      const struct ftrace_filter *top)
{
	return ftrace_filter_blank(own) ? top : own;
}

/* A change of either interrupts every CPU, so there is less choice while a CPU is isolated. */
static void choose_entry(struct graph_recorder *recorder, unsigned int rules)
{
	struct fgraph_ops *gops = &recorder->gops;
	void (*fast)(void) = NULL;

	if (recorder->mode != GRAPH_PLAIN || (rules & RULES_DETAIL && !(rules & RULE_LATE)))
		return fgraph_set_entry(gops, fgraph_entry_regs, NULL);
	if (any_cpu_is_isolated())
		return fgraph_set_entry(gops, fgraph_entry, NULL);

	if (IS_ENABLED(CONFIG_FTRACE_FAST_TRAMPOLINES) && gops->ops.fast_data && !(rules & ~RULES_FAST) &&
	    !recorder->tr->clock->read && !rb_is_persistent(recorder->tr->rb))
		fast = rules & RULE_PIDS ? ftrace_fast_graph_pids : ftrace_fast_graph;
	fgraph_set_entry(gops, rules & (RULE_PIDS | RULE_FUNCTIONS) ? trace_graph_call : fgraph_entry, fast);
}

/*
 * Running callbacks may see only part of the update. Each member that is written here is safe
 * with any value of the others.
 */
static void derive_rules(struct graph_recorder *recorder)
{
	const struct graph_settings *own = &recorder->own;
	const struct graph_settings *top = trace_graph_settings(&trace_top_level);
	struct trace_array *tr = recorder->tr;
	unsigned int rules = timing_rules(recorder);

	lockdep_assert_held(&trace_mutex);
	WRITE_ONCE(recorder->roots, own_or_top(&own->roots, &top->roots));
	WRITE_ONCE(recorder->notraces, own_or_top(&own->notraces, &top->notraces));
	WRITE_ONCE(recorder->max_depth, own->max_depth ?: top->max_depth ?: UINT_MAX);

	if (trace_pids_active(&tr->function_pids))
		rules |= RULE_PIDS;
	if (!ftrace_filter_blank(recorder->roots))
		rules |= RULE_FUNCTIONS;
	if (!ftrace_filter_blank(recorder->notraces))
		rules |= RULE_NOTRACE;
	if (recorder->max_depth != UINT_MAX)
		rules |= RULE_DEPTH;
	if (!(trace_graph_flags(tr) & BIT(GRAPH_OPT_IRQS)))
		rules |= RULE_NO_IRQS;
	if (!tr->clock->steady || trace_graph_time_flags(tr))
		rules |= RULE_OWN_TIME;
	if (trace_graph_flags(tr) & BIT(GRAPH_OPT_ARGS))
		rules |= RULE_ARGS;
	if (trace_graph_flags(tr) & BIT(GRAPH_OPT_RETADDR))
		rules |= RULE_CALLER;
	WRITE_ONCE(recorder->depth_limit, min(recorder->max_depth, U8_MAX) << 16);
	WRITE_ONCE(recorder->has_roots, !!(rules & RULE_FUNCTIONS));
	choose_entry(recorder, rules);
	WRITE_ONCE(recorder->rules, rules);
}

/**
 * trace_graph_settings_changed - bring every running recorder up to date
 * @list: the function list that has changed; NULL for a depth
 */
void trace_graph_settings_changed(const struct ftrace_filter *list)
{
	struct trace_array *tr;

	for_each_instance(tr) {
		struct graph_recorder *recorder = recorder_of(tr);
		bool followed;

		if (!recorder->running)
			continue;
		followed = list == recorder->roots || list == recorder->notraces;
		derive_rules(recorder);
		/* Open calls that the old list selected must no longer affect their callees. */
		if (followed || list == recorder->roots || list == recorder->notraces)
			fgraph_forget_calls(&recorder->gops);
	}
}

static const struct {
	fgraph_entry_t enter;
	fgraph_return_t leave;
} callbacks[] = {
	[GRAPH_PLAIN]	= { trace_graph_entry, trace_graph_return },
	[GRAPH_LOGGED]	= { trace_graph_log_entry, trace_graph_log_return },
	[GRAPH_ERRORS]	= { trace_graph_errors_entry, trace_graph_errors_return },
};

static enum graph_mode wanted_mode(const struct graph_recorder *recorder)
{
	unsigned long options = trace_graph_flags(recorder->tr);

	if (recorder->exits_only || recorder->cond)
		return GRAPH_PLAIN;
	if (options & BIT(GRAPH_OPT_ERRORS))
		return GRAPH_ERRORS;
	if (options & BIT(GRAPH_OPT_ARGS) && timing_rules(recorder) & RULE_TREE)
		return GRAPH_LOGGED;
	return GRAPH_PLAIN;
}

/* This can fail only when leaving GRAPH_PLAIN. */
static int set_mode(struct graph_recorder *recorder, enum graph_mode mode)
{
	int err = fgraph_set_callbacks(&recorder->gops, callbacks[mode].enter, callbacks[mode].leave,
				       mode != GRAPH_PLAIN);

	if (!err)
		recorder->mode = mode;
	return err;
}

static int change_to_errors(struct graph_recorder *recorder)
{
	enum graph_mode old = recorder->mode;
	int err = trace_graph_errors_get();

	if (err)
		return err;
	err = set_mode(recorder, GRAPH_ERRORS);
	if (err)
		goto put;
	err = trace_graph_register_syscalls(recorder);
	if (!err)
		return 0;

	set_mode(recorder, old);
put:
	trace_graph_errors_put();
	return err;
}

static int change_mode(struct graph_recorder *recorder, enum graph_mode mode)
{
	if (mode == recorder->mode)
		return 0;
	if (mode == GRAPH_ERRORS)
		return change_to_errors(recorder);
	if (recorder->mode != GRAPH_ERRORS)
		return set_mode(recorder, mode);

	unregister_ftrace_function(&recorder->syscall_ops);
	set_mode(recorder, mode);
	trace_graph_errors_put();
	return 0;
}

static int register_for_errors(struct graph_recorder *recorder, unsigned int exclude)
{
	int err = trace_graph_errors_get();

	if (err)
		return err;
	err = fgraph_register(&recorder->gops, exclude);
	if (err)
		goto put;
	err = trace_graph_register_syscalls(recorder);
	if (!err)
		return 0;

	fgraph_unregister(&recorder->gops);
put:
	trace_graph_errors_put();
	return err;
}

int trace_graph_start(struct trace_array *tr, bool exits_only,
		      bool (*cond)(const struct trace_array *tr), struct refusal *why)
{
	struct graph_recorder *recorder = recorder_of(tr);
	int err;

	recorder->tr = tr;
	recorder->cpus = tr->rb->cpus;
	recorder->gops.ops.fast_data = record_has_fast_trampolines() ? recorder : NULL;
	recorder->cond = cond;
	recorder->clock = tr->clock;
	recorder->exits_only = exits_only;
	recorder->mode = wanted_mode(recorder);
	recorder->gops.enter = callbacks[recorder->mode].enter;
	recorder->gops.leave = callbacks[recorder->mode].leave;
	recorder->gops.logs = recorder->mode != GRAPH_PLAIN;
	recorder->gops.ops.filters = trace_function_filters(tr);
	derive_rules(recorder);

	if (recorder->mode == GRAPH_ERRORS)
		err = register_for_errors(recorder, trace_graph_time_flags(tr));
	else
		err = fgraph_register(&recorder->gops, trace_graph_time_flags(tr));
	if (err)
		return trace_graph_refuse(why, err, tr->tracer->name);
	recorder->running = true;
	return 0;
}

void trace_graph_stop(struct trace_array *tr)
{
	struct graph_recorder *recorder = recorder_of(tr);

	lockdep_assert_held(&trace_mutex);
	if (recorder->mode == GRAPH_ERRORS)
		unregister_ftrace_function(&recorder->syscall_ops);
	fgraph_unregister(&recorder->gops);
	if (recorder->mode == GRAPH_ERRORS)
		trace_graph_errors_put();
	recorder->running = false;
}

int trace_graph_update(struct trace_array *tr, struct refusal *why)
{
	struct graph_recorder *recorder = recorder_of(tr);
	int err = fgraph_set_exclude(&recorder->gops, trace_graph_time_flags(tr));

	if (err)
		return trace_graph_refuse(why, err, "funcgraph-compensate");
	err = change_mode(recorder, wanted_mode(recorder));
	if (err)
		return trace_graph_refuse(why, err, wanted_mode(recorder) == GRAPH_ERRORS ?
						    "funcgraph-errors" : "funcgraph-args");
	derive_rules(recorder);
	/* The duration of a call cannot be measured across a change of clock. */
	if (recorder->clock != tr->clock)
		fgraph_forget_calls(&recorder->gops);
	recorder->clock = tr->clock;
	return 0;
}

static int graph_tracer_start(struct trace_array *tr, struct refusal *why)
{
	return trace_graph_start(tr, false, NULL, why);
}

struct tracer trace_graph_tracer = {
	.name		= "function_graph",
	.start		= graph_tracer_start,
	.stop		= trace_graph_stop,
	.update		= trace_graph_update,
	.options	= trace_graph_options,
	.style		= &trace_graph_style,
	.uses_thresh	= true,
};

/* The command line is parsed before there are sites or instances. */
BOOT_PARAM("ftrace_graph_filter=", boot_roots);
BOOT_PARAM("ftrace_graph_notrace=", boot_notrace);
static unsigned int boot_depth __initdata;

static int __init setup_depth(char *text)
{
	if (kstrtouint(text, 0, &boot_depth))
		pr_warn("tracing: ftrace_graph_max_depth: '%s' is not a number\n", text);
	return 1;
}
__setup("ftrace_graph_max_depth=", setup_depth);

static void __init apply_boot_list(const char *parameter, struct ftrace_filter *live, char *list)
{
	struct ftrace_filter draft = {};
	struct refusal why = {};
	const char *word;

	guard(mutex)(&ftrace_lock);
	while ((word = strsep(&list, ","))) {
		if (*word && ftrace_filter_edit(&draft, word, &why))
			pr_warn("tracing: %s: %s\n", parameter, why.text);
	}
	ftrace_filter_commit(live, &draft);
	ftrace_filter_clear(&draft);
}

static int __init graph_tracer_init(void)
{
	struct graph_settings *top;
	int err = trace_part_register(&recorder_part);

	if (err)
		return err;
	top = trace_graph_settings(&trace_top_level);
	apply_boot_list("ftrace_graph_filter", &top->roots, boot_roots);
	apply_boot_list("ftrace_graph_notrace", &top->notraces, boot_notrace);
	top->max_depth = boot_depth;

	return trace_register_tracer(&trace_graph_tracer);
}
core_initcall(graph_tracer_init);
