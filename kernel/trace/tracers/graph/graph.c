// SPDX-License-Identifier: GPL-2.0
/* The function_graph tracer: its options and settings, and the rules that follow from them. */
#include <linux/ftrace_fast.h>

#include "core/boot_params.h"
#include "lib/grace.h"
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
	[GRAPH_OPT_BREAKDOWN]	= { "funcgraph-breakdown" },
	[GRAPH_OPT_WHOLE]	= { "funcgraph-whole" },
};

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

struct instance_part trace_graph_part = {
	.size = sizeof(struct graph_recorder),
	.exit = recorder_exit,
	.reset = recorder_reset,
};

unsigned int trace_graph_time_flags(const struct trace_array *tr)
{
	unsigned long options = trace_graph_flags(tr);

	return (options & BIT(GRAPH_OPT_SLEEP_TIME) ? 0 : FGRAPH_NO_SLEEP) |
	       (options & BIT(GRAPH_OPT_COMPENSATE) ? FGRAPH_NO_OVERHEAD : 0);
}

static unsigned int timing_rules(const struct graph_recorder *recorder)
{
	bool tree = trace_graph_flags(recorder->tr) & BIT(GRAPH_OPT_TREE);

	if (recorder->cond)
		return RULE_COND;
	if (recorder->exits_only)
		return RULE_LATE;
	if (recorder->tr->thresh)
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

	if (recorder->mode == GRAPH_LOGGED || recorder->mode == GRAPH_ERRORS ||
	    (rules & RULES_DETAIL && (recorder->mode == GRAPH_WHOLE || !(rules & RULE_LATE))))
		return fgraph_set_entry(gops, fgraph_entry_regs, NULL);
	if (any_cpu_is_isolated())
		return fgraph_set_entry(gops, fgraph_entry, NULL);

	if (IS_ENABLED(CONFIG_FTRACE_FAST_TRAMPOLINES) && gops->ops.fast_data && !(rules & ~RULES_FAST) &&
	    recorder->mode == GRAPH_PLAIN && !rb_is_persistent(recorder->tr->rb))
		fast = rules & RULE_PIDS ? ftrace_fast_graph_pids : ftrace_fast_graph;
	fgraph_set_entry(gops, rules & (RULE_PIDS | RULE_FUNCTIONS) ? trace_graph_call : fgraph_entry, fast);
}

/*
 * Running callbacks may see only part of the update. Each member that is written here is safe
 * with any value of the others.
 */
void trace_graph_derive_rules(struct graph_recorder *recorder)
{
	const struct graph_settings *own = &recorder->own;
	const struct graph_settings *top = trace_graph_settings(&trace_top_level);
	struct trace_array *tr = recorder->tr;
	unsigned int rules = timing_rules(recorder);

	lockdep_assert_held(&trace_mutex);
	WRITE_ONCE(recorder->roots, own_or_top(&own->roots, &top->roots));
	WRITE_ONCE(recorder->notraces, own_or_top(&own->notraces, &top->notraces));
	WRITE_ONCE(recorder->max_depth, own->max_depth ?: top->max_depth ?: UINT_MAX);

	if (trace_pids_active(&tr->function_pids) && !recorder->cond)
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
	if (trace_graph_flags(tr) & BIT(GRAPH_OPT_BREAKDOWN) && !recorder->cond)
		rules |= RULE_PARTS | RULE_OWN_TIME;
	if (trace_graph_flags(tr) & BIT(GRAPH_OPT_ERRORS) && recorder->mode >= GRAPH_ERRORS)
		rules |= RULE_ERRORS;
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
		trace_graph_derive_rules(recorder);
		/* Open calls that the old list selected must no longer affect their callees. */
		if (followed || list == recorder->roots || list == recorder->notraces)
			trace_graph_forget_calls(tr);
	}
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
	int err = trace_part_register(&trace_graph_part);

	if (err)
		return err;
	top = trace_graph_settings(&trace_top_level);
	apply_boot_list("ftrace_graph_filter", &top->roots, boot_roots);
	apply_boot_list("ftrace_graph_notrace", &top->notraces, boot_notrace);
	top->max_depth = boot_depth;

	return trace_register_tracer(&trace_graph_tracer);
}
core_initcall(graph_tracer_init);
