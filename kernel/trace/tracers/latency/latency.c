// SPDX-License-Identifier: GPL-2.0
/* Starting and stopping a latency tracer, and recording the calls within its stretches. */
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "core/snapshot.h"
#include "tracers/function/call.h"
#include "tracers/function/filters.h"
#include "tracers/latency/display_graph.h"
#include "tracers/latency/latency.h"

struct latency_tracer {
	struct tracer tracer;
	struct latency_family *family;
	unsigned int variant;
};

static const struct latency_tracer *as_latency(const struct tracer *tracer)
{
	return container_of(tracer, struct latency_tracer, tracer);
}

/* The tracer stays current until its hooks have been waited for. */
static bool __maybe_unused within_stretch(const struct trace_array *tr)
{
	return as_latency(tr->tracer)->family->timing() && !trace_in_stack_walk();
}

#ifdef CONFIG_FUNCTION_TRACER
void trace_latency_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			struct ftrace_regs *fregs)
{
	struct trace_array *tr = ops->private;

	preempt_disable_notrace();
	if (within_stretch(tr) && !trace_pids_skip(&tr->function_pids, current))
		record_call(tr, ip, real_parent_ip(parent_ip, fregs), NULL);
	preempt_enable_notrace();
}

static int list_calls(struct latency_family *family, bool on)
{
	if (!on)
		return unregister_ftrace_function(&family->ops);
	family->ops.func = family->on_call;
	family->ops.private = family->tr;
	family->ops.filters = trace_function_filters(family->tr);
	/* The wait, which a static ops would be spared, is for the instance's sake. */
	family->ops.flags |= FTRACE_OPS_FL_DYNAMIC;
	return register_ftrace_function(&family->ops);
}
#else
static int list_calls(struct latency_family *family, bool on)
{
	return 0;
}
#endif

static void unhook_calls(struct latency_family *family)
{
	if (family->calls == CALL_LIST)
		list_calls(family, false);
	else if (family->calls == CALL_GRAPH)
		latency_graph_stop(family->tr);
	family->calls = NO_CALLS;
}

static int hook_calls(struct latency_family *family, struct refusal *why)
{
	struct trace_array *tr = family->tr;
	int err, wanted = NO_CALLS;

	if (option_bit_on(tr, OPT_FUNCTION_TRACE))
		wanted = option_bit_on(tr, OPT_DISPLAY_GRAPH) ? CALL_GRAPH : CALL_LIST;
	if (wanted == family->calls)
		return wanted == CALL_GRAPH ? latency_graph_update(tr, why) : 0;

	unhook_calls(family);
	if (wanted == NO_CALLS)
		return 0;
	err = wanted == CALL_GRAPH ? latency_graph_start(tr, within_stretch, why) :
				     list_calls(family, true);
	if (!err)
		family->calls = wanted;
	return err;
}

static void search_anew(struct latency_family *family)
{
	family->as_graph = option_bit_on(family->tr, OPT_DISPLAY_GRAPH);
	WRITE_ONCE(instance_latency(family->tr)->max, 0);
}

static int update(struct trace_array *tr, struct refusal *why)
{
	struct latency_family *family = as_latency(tr->tracer)->family;
	int err;

	if (!option_bit_on(tr, OPT_OVERWRITE))
		return refuse(why, -EINVAL, "'%s' needs the option overwrite", tr->tracer->name);
	err = hook_calls(family, why);
	/* The old worst case has records of the other kind. */
	if (!err && family->as_graph != option_bit_on(tr, OPT_DISPLAY_GRAPH))
		search_anew(family);
	return err;
}

static int check(struct trace_array *tr, const struct tracer *tracer, struct refusal *why)
{
	const struct trace_array *user = as_latency(tracer)->family->tr;

	if (user && user != tr)
		return refuse(why, -EBUSY, "'%s' cannot start while %s runs in %s", tracer->name,
			      user->tracer->name, user->name ?: "the top level");
	if (tr->snapshot_users)
		return refuse(why, -EBUSY, "'%s' needs the snapshot, which a trigger or command has",
			      tracer->name);
	return trace_snapshot_alloc(tr, why);
}

/* Undo all of start() but the probes. */
static void leave(struct trace_array *tr, struct latency_family *family)
{
	unhook_calls(family);
	tracepoint_synchronize_unregister();
	family->tr = NULL;

	assign_bit(OPT_LATENCY_FORMAT, tr->options, family->had_latency_format);
	assign_bit(OPT_OVERWRITE, tr->options, family->had_overwrite);
	rb_set_overwrite(tr->rb, family->had_overwrite);
	trace_snapshot_free(tr, NULL);
}

static void stop(struct trace_array *tr)
{
	const struct latency_tracer *tracer = as_latency(tr->tracer);

	tracer->family->detach(tr, tracer->variant);
	leave(tr, tracer->family);
}

static int start(struct trace_array *tr, struct refusal *why)
{
	const struct latency_tracer *tracer = as_latency(tr->tracer);
	struct latency_family *family = tracer->family;
	/* Again, since a latency tracer that ran before this one has freed it. */
	int err = trace_snapshot_alloc(tr, why);

	if (err)
		return err;
	family->tr = tr;
	family->had_latency_format = test_and_set_bit(OPT_LATENCY_FORMAT, tr->options);
	family->had_overwrite = test_and_set_bit(OPT_OVERWRITE, tr->options);
	rb_set_overwrite(tr->rb, true);
	search_anew(family);

	err = family->attach(tr, tracer->variant);
	if (err) {
		leave(tr, family);
		return err;
	}
	err = hook_calls(family, why);
	if (err)
		stop(tr);
	return err;
}

int __init trace_latency_register(const char *name, struct latency_family *family, unsigned int variant)
{
	struct latency_tracer *tracer = kzalloc(sizeof(*tracer), GFP_KERNEL);

	if (!tracer)
		return -ENOMEM;
	tracer->tracer = (struct tracer){
		.name = name, .start = start, .stop = stop, .update = update, .check = check,
		.style = LATENCY_GRAPH_STYLE, .uses_snapshot = true,
	};
	tracer->family = family;
	tracer->variant = variant;
	return trace_register_tracer(&tracer->tracer);
}
