// SPDX-License-Identifier: GPL-2.0
/* Starting and stopping a latency tracer, and recording the calls in its critical sections. */
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "core/snapshot.h"
#include "lib/tracepoints.h"
#include "tracers/function/call.h"
#include "tracers/function/filters.h"
#include "tracers/latency/latency.h"

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
#include "tracers/graph/graph.h"

#define LATENCY_GRAPH_STYLE	(&trace_graph_latency_style)
#else
/* The display-graph option does not exist, so none of these is reached. */
#define LATENCY_GRAPH_STYLE	NULL
#define trace_graph_start(...)	(-ENODEV)
#define trace_graph_update(...)	(-ENODEV)
#define trace_graph_stop(...)	((void)0)
#endif

struct latency_tracer {
	struct tracer tracer;
	struct latency_family *family;
	unsigned int variant;
};

static const struct latency_tracer *to_latency(const struct tracer *tracer)
{
	return container_of(tracer, struct latency_tracer, tracer);
}

/*
 * Whether to record a call that begins now. tr->tracer is safe to use: it changes only after
 * running callbacks have been waited for.
 */
static bool __maybe_unused is_timing(const struct trace_array *tr)
{
	const struct latency_family *family = to_latency(tr->tracer)->family;
	const struct pid_filter *pids = &tr->function_pids;

	if (!family->timing() || trace_in_stack_walk())
		return false;
	return !trace_pids_active(pids) ||
	       !(family->filters_subjects ? trace_pids_forbid(pids, current) : trace_pids_skip_current(pids));
}

#ifdef CONFIG_FUNCTION_TRACER
void trace_latency_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct trace_array *tr = ops->private;

	preempt_disable_notrace();
	if (is_timing(tr))
		record_call(tr, ip, real_parent_ip(parent_ip, fregs), NULL);
	preempt_enable_notrace();
}

static int set_function_ops(struct latency_family *family, bool on)
{
	if (!on)
		return unregister_ftrace_function(&family->ops);
	family->ops.func = family->on_call;
	family->ops.private = family->tr;
	family->ops.filters = trace_function_filters(family->tr);
	/* Make unregistering wait for running callbacks, since they use the instance. */
	family->ops.flags |= FTRACE_OPS_FL_DYNAMIC;
	return register_ftrace_function(&family->ops);
}
#else
static int set_function_ops(struct latency_family *family, bool on)
{
	return 0;
}
#endif

static void stop_call_tracing(struct latency_family *family)
{
	if (family->calls == CALL_LIST)
		set_function_ops(family, false);
	else if (family->calls == CALL_GRAPH)
		trace_graph_stop(family->tr);
	family->calls = NO_CALLS;
}

static int update_call_tracing(struct latency_family *family, struct refusal *why)
{
	struct trace_array *tr = family->tr;
	int err, wanted = NO_CALLS;

	if (option_bit_on(tr, OPT_FUNCTION_TRACE))
		wanted = option_bit_on(tr, OPT_DISPLAY_GRAPH) ? CALL_GRAPH : CALL_LIST;
	if (wanted == family->calls)
		return wanted == CALL_GRAPH ? trace_graph_update(tr, why) : 0;

	stop_call_tracing(family);
	if (wanted == NO_CALLS)
		return 0;
	err = wanted == CALL_GRAPH ? trace_graph_start(tr, false, is_timing, why) :
				     set_function_ops(family, true);
	if (!err)
		family->calls = wanted;
	return err;
}

static void reset_max_latency(struct latency_family *family)
{
	family->as_graph = option_bit_on(family->tr, OPT_DISPLAY_GRAPH);
	WRITE_ONCE(instance_latency(family->tr)->max, 0);
}

static int latency_update(struct trace_array *tr, struct refusal *why)
{
	struct latency_family *family = to_latency(tr->tracer)->family;
	int err;

	if (!option_bit_on(tr, OPT_OVERWRITE))
		return refuse(why, -EINVAL, "'%s' needs the option overwrite", tr->tracer->name);
	err = update_call_tracing(family, why);
	/* The saved maximum was recorded in the other format, as a list or as a graph. */
	if (!err && family->as_graph != option_bit_on(tr, OPT_DISPLAY_GRAPH))
		reset_max_latency(family);
	return err;
}

static int latency_check(struct trace_array *tr, const struct tracer *tracer, struct refusal *why)
{
	const struct trace_array *user = to_latency(tracer)->family->tr;

	if (user && user != tr)
		return refuse(why, -EBUSY, "'%s' cannot start while %s runs in %s%s", tracer->name,
			      user->tracer->name, INSTANCE_PHRASE(user));
	if (tr->snapshot_users)
		return refuse(why, -EBUSY, "'%s' needs the snapshot buffer, which a trigger or command uses",
			      tracer->name);
	return trace_snapshot_alloc(tr, why);
}

/* Undo everything that latency_start() did, except for registering the probes. */
static void latency_cleanup(struct trace_array *tr, struct latency_family *family)
{
	stop_call_tracing(family);
	trace_tp_synchronize();
	family->tr = NULL;

	assign_bit(OPT_LATENCY_FORMAT, tr->options, family->had_latency_format);
	assign_bit(OPT_OVERWRITE, tr->options, family->had_overwrite);
	rb_set_overwrite(tr->rb, family->had_overwrite);
	trace_snapshot_free(tr, NULL);
}

static void latency_stop(struct trace_array *tr)
{
	const struct latency_tracer *tracer = to_latency(tr->tracer);

	tracer->family->detach(tr, tracer->variant);
	latency_cleanup(tr, tracer->family);
}

static int latency_start(struct trace_array *tr, struct refusal *why)
{
	const struct latency_tracer *tracer = to_latency(tr->tracer);
	struct latency_family *family = tracer->family;
	/* Allocate it again: stopping the previous latency tracer has freed the snapshot buffer. */
	int err = trace_snapshot_alloc(tr, why);

	if (err)
		return err;
	family->tr = tr;
	family->had_latency_format = test_and_set_bit(OPT_LATENCY_FORMAT, tr->options);
	family->had_overwrite = test_and_set_bit(OPT_OVERWRITE, tr->options);
	rb_set_overwrite(tr->rb, true);
	reset_max_latency(family);

	err = family->attach(tr, tracer->variant);
	if (err) {
		latency_cleanup(tr, family);
		return err;
	}
	err = update_call_tracing(family, why);
	if (err)
		latency_stop(tr);
	return err;
}

int __init trace_latency_register(const char *name, struct latency_family *family, unsigned int variant)
{
	struct latency_tracer *tracer = kzalloc(sizeof(*tracer), GFP_KERNEL);

	if (!tracer)
		return -ENOMEM;
	tracer->tracer = (struct tracer){
		.name = name, .start = latency_start, .stop = latency_stop, .update = latency_update,
		.check = latency_check, .style = LATENCY_GRAPH_STYLE, .uses_snapshot = true,
	};
	tracer->family = family;
	tracer->variant = variant;
	return trace_register_tracer(&tracer->tracer);
}
