// SPDX-License-Identifier: GPL-2.0
#include <linux/tracepoint.h>

#include "instance/record.h"
#include "instance/snapshot.h"
#include "tracers/filters.h"
#include "tracers/latency.h"

/* The caller has disabled preemption, once. */
void latency_record_call(struct trace_array *tr, unsigned long ip, unsigned long parent_ip)
{
	struct ring_claim claim __uninitialized;
	struct function_record *record = record_begin(tr, RECORD_FUNCTION, sizeof(*record), &claim);

	if (!record)
		return;
	record->ip = ip;
	record->parent_ip = parent_ip;
	ring_publish(&claim);
}

#ifdef CONFIG_FUNCTION_TRACER
static void trace_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	struct latency_family *family = container_of(ops, struct latency_family, ops);
	struct trace_array *tr = ops->private;

	preempt_disable_notrace();
	if (family->timing() && !record_walks_stack() &&
	    !pid_filter_skips(&tr->function_pids, current))
		latency_record_call(tr, ip, parent_ip);
	preempt_enable_notrace();
}

static int hook_functions(struct latency_family *family, bool on)
{
	int err;

	if (on == family->hooked)
		return 0;
	family->ops.func = trace_call;
	family->ops.private = family->tr;
	family->ops.filters = instance_filters(family->tr);
	/* The wait, which a static ops would be spared, is for the instance's sake. */
	family->ops.flags |= FTRACE_OPS_FL_DYNAMIC;
	err = on ? register_ftrace_function(&family->ops) : unregister_ftrace_function(&family->ops);
	family->hooked = on && !err;
	return err;
}
#else
static int hook_functions(struct latency_family *family, bool on)
{
	return 0;
}
#endif

int latency_update(struct latency_family *family, struct refusal *why)
{
	if (!option_bit_on(family->tr, OPT_OVERWRITE))
		return refuse(why, -EINVAL, "'%s' needs the option overwrite", family->tr->tracer->name);
	return hook_functions(family, option_bit_on(family->tr, OPT_FUNCTION_TRACE));
}

int latency_check(struct latency_family *family, struct trace_array *tr,
		  const struct tracer *tracer, struct refusal *why)
{
	if (family->tr && family->tr != tr)
		return refuse(why, -EBUSY, "'%s' cannot start while %s runs in %s", tracer->name,
			      family->tr->tracer->name, family->tr->name ?: "the top level");
	if (tr->spare_holds)
		return refuse(why, -EBUSY, "'%s' needs the snapshot, which a trigger or command has",
			      tracer->name);
	return snapshot_allocate(tr, why);
}

int latency_start(struct latency_family *family, struct trace_array *tr, struct refusal *why)
{
	/* Again, since a latency tracer that ran before this one has freed it. */
	int err = snapshot_allocate(tr, why);

	if (err)
		return err;
	family->tr = tr;
	err = hook_functions(family, option_bit_on(tr, OPT_FUNCTION_TRACE));
	if (err) {
		family->tr = NULL;
		return err;
	}
	WRITE_ONCE(instance_latency(tr)->most, 0);
	family->had_latency_format = test_and_set_bit(OPT_LATENCY_FORMAT, tr->options);
	family->had_overwrite = test_and_set_bit(OPT_OVERWRITE, tr->options);
	ring_set_overwrite(tr->ring, true);
	return 0;
}

void latency_stop(struct latency_family *family)
{
	struct trace_array *tr = family->tr;

	hook_functions(family, false);
	tracepoint_synchronize_unregister();
	family->tr = NULL;

	assign_bit(OPT_LATENCY_FORMAT, tr->options, family->had_latency_format);
	assign_bit(OPT_OVERWRITE, tr->options, family->had_overwrite);
	ring_set_overwrite(tr->ring, family->had_overwrite);
	snapshot_free(tr, NULL);
}
