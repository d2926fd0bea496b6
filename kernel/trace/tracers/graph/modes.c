// SPDX-License-Identifier: GPL-2.0
/*
 * Starting, changing and stopping a recorder: the callbacks of each mode, and what the options
 * need besides. A change acquires before it releases, so that undoing it takes no memory.
 */
#include "core/record.h"
#include "events/events.h"
#include "tracers/function/filters.h"
#include "tracers/graph/notes.h"
#include "tracers/graph/roots.h"

static const struct {
	fgraph_entry_t enter;
	fgraph_return_t leave;
} callbacks[] = {
	[GRAPH_PLAIN]	= { trace_graph_entry, trace_graph_return },
	[GRAPH_PARTS]	= { trace_graph_parts_entry, trace_graph_return },
	[GRAPH_LOGGED]	= { trace_graph_log_entry, trace_graph_log_return },
	[GRAPH_ERRORS]	= { trace_graph_errors_entry, trace_graph_errors_return },
	[GRAPH_WHOLE]	= { trace_graph_whole_entry, trace_graph_whole_return },
};

static int logs_get(void)
{
	return fgraph_annex_get(&fgraph_logs);
}

static void logs_put(void)
{
	fgraph_annex_put(&fgraph_logs);
}

enum { NEED_ARGUMENTS, NEED_CHAINS, NEED_BTF, NEED_TAPES, NEED_PARTS };

static const struct {
	unsigned int option;
	int (*get)(void);
	void (*put)(void);
} needs[] = {
	[NEED_ARGUMENTS] = { GRAPH_OPT_ARGS, logs_get, logs_put },
	[NEED_CHAINS]	= { GRAPH_OPT_ERRORS, logs_get, logs_put },
	[NEED_BTF]	= { GRAPH_OPT_ERRORS, trace_graph_btf_get, trace_graph_btf_put },
	[NEED_TAPES]	= { GRAPH_OPT_WHOLE, trace_graph_tapes_get, trace_graph_tapes_put },
	[NEED_PARTS]	= { GRAPH_OPT_BREAKDOWN, trace_graph_parts_get, trace_graph_parts_put },
};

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

/* This does not depend on tracing_thresh, so that a change of that cannot fail. */
static unsigned long wanted_needs(const struct graph_recorder *recorder)
{
	unsigned long options = trace_graph_flags(recorder->tr);
	unsigned long wanted = options & BIT(GRAPH_OPT_BREAKDOWN) ? BIT(NEED_PARTS) : 0;
	bool errors = options & BIT(GRAPH_OPT_ERRORS);

	if (recorder->cond)
		return 0;
	if (recorder->exits_only)
		return wanted;
	if (options & BIT(GRAPH_OPT_WHOLE))
		return wanted | BIT(NEED_TAPES) | (errors ? BIT(NEED_BTF) : 0);
	if (errors)
		return wanted | BIT(NEED_CHAINS) | BIT(NEED_BTF);
	if (options & BIT(GRAPH_OPT_ARGS) && options & BIT(GRAPH_OPT_TREE))
		return wanted | BIT(NEED_ARGUMENTS);
	return wanted;
}

static enum graph_mode wanted_mode(const struct graph_recorder *recorder)
{
	unsigned long wanted = wanted_needs(recorder);

	if (wanted & BIT(NEED_TAPES))
		return GRAPH_WHOLE;
	if (wanted & BIT(NEED_CHAINS))
		return GRAPH_ERRORS;
	if (wanted & BIT(NEED_ARGUMENTS) && recorder->tr->thresh)
		return GRAPH_LOGGED;
	return wanted & BIT(NEED_PARTS) ? GRAPH_PARTS : GRAPH_PLAIN;
}

static int acquire(struct graph_recorder *recorder, struct refusal *why)
{
	unsigned long missing = wanted_needs(recorder) & ~recorder->has, need;

	for_each_set_bit(need, &missing, ARRAY_SIZE(needs)) {
		int err = needs[need].get();

		if (err)
			return trace_graph_refuse(why, err, trace_graph_options[needs[need].option].name);
		recorder->has |= BIT(need);
	}
	return 0;
}

static void release(struct graph_recorder *recorder, unsigned long keep)
{
	unsigned long surplus = recorder->has & ~keep, need;

	/* Callbacks, and events that are being held, may still go by the old rules. */
	if (surplus)
		synchronize_rcu();
	for_each_set_bit(need, &surplus, ARRAY_SIZE(needs))
		needs[need].put();
	recorder->has &= keep;
}

/* The open calls return unreported. */
void trace_graph_forget_calls(struct trace_array *tr)
{
	struct graph_recorder *recorder = recorder_of(tr);

	fgraph_forget_calls(&recorder->gops);
	if (recorder->mode != GRAPH_WHOLE)
		return;
	synchronize_rcu();
	trace_graph_tapes_reclaim();
}

static void hold_events(struct trace_array *tr, bool on)
{
	if (on == !!tr->holder)
		return;
	WRITE_ONCE(tr->holder, on ? &trace_graph_holder : NULL);
	event_refresh_all(tr);
}

/* The last step of a start or a change. */
static int finish(struct graph_recorder *recorder, struct refusal *why)
{
	int err = recorder->mode >= GRAPH_ERRORS ? trace_graph_watch_syscalls(recorder) : 0;

	if (err)
		return trace_graph_refuse(why, err, recorder->mode == GRAPH_WHOLE ? "funcgraph-whole" :
										     "funcgraph-errors");
	hold_events(recorder->tr, recorder->mode == GRAPH_WHOLE);
	release(recorder, wanted_needs(recorder));
	return 0;
}

static int attach(struct graph_recorder *recorder, struct refusal *why)
{
	int err = fgraph_register(&recorder->gops, trace_graph_time_flags(recorder->tr));

	if (err)
		return trace_graph_refuse(why, err, recorder->tr->tracer->name);
	recorder->running = true;
	return 0;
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
	recorder->gops.ops.filters = trace_function_filters(tr);
	trace_graph_derive_rules(recorder);

	err = acquire(recorder, why) ?: attach(recorder, why) ?: finish(recorder, why);
	if (err)
		trace_graph_stop(tr);
	return err;
}

void trace_graph_stop(struct trace_array *tr)
{
	struct graph_recorder *recorder = recorder_of(tr);

	lockdep_assert_held(&trace_mutex);
	trace_graph_ignore_syscalls(recorder);
	if (recorder->running)
		fgraph_unregister(&recorder->gops);
	recorder->running = false;
	hold_events(tr, false);
	release(recorder, 0);
}

/* After a failure, the caller restores the old options and calls this again. */
int trace_graph_update(struct trace_array *tr, struct refusal *why)
{
	struct graph_recorder *recorder = recorder_of(tr);
	enum graph_mode mode = wanted_mode(recorder);
	int err = fgraph_set_exclude(&recorder->gops, trace_graph_time_flags(tr));
	unsigned int old_rules = recorder->rules;

	if (err)
		return trace_graph_refuse(why, err, "funcgraph-compensate");
	err = acquire(recorder, why);
	if (err)
		return err;

	if (mode < GRAPH_ERRORS)
		trace_graph_ignore_syscalls(recorder);
	if (mode != recorder->mode)
		fgraph_set_callbacks(&recorder->gops, callbacks[mode].enter, callbacks[mode].leave);
	recorder->mode = mode;
	trace_graph_derive_rules(recorder);
	/* A duration cannot be measured across a change of clock, nor its parts across a gap. */
	if (recorder->clock != tr->clock || (old_rules ^ recorder->rules) & RULE_PARTS)
		trace_graph_forget_calls(tr);
	recorder->clock = tr->clock;
	return finish(recorder, why);
}
