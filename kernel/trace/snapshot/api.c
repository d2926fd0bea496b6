// SPDX-License-Identifier: GPL-2.0
/* Snapshots that kernel code asks for. */
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/slab.h>

#include "core/snapshot.h"

/* A module's say in whether tracing_snapshot_cond() takes one. */
struct snapshot_condition {
	cond_update_fn_t update;
	void *data;
};

/* With no spare to save the trace in, stopping it is the next best thing. */
void tracing_snapshot(void)
{
	if (trace_top_level.rb && trace_snapshot_take(&trace_top_level, RB_ALL_CPUS) == -EINVAL)
		tracing_off();
}
EXPORT_SYMBOL_GPL(tracing_snapshot);

/* These two may sleep. */

int tracing_alloc_snapshot(void)
{
	guard(mutex)(&trace_mutex);
	return trace_snapshot_alloc(&trace_top_level, NULL);
}
EXPORT_SYMBOL_GPL(tracing_alloc_snapshot);

void tracing_snapshot_alloc(void)
{
	if (!tracing_alloc_snapshot())
		tracing_snapshot();
}
EXPORT_SYMBOL_GPL(tracing_snapshot_alloc);

/**
 * tracing_snapshot_cond_enable - give an instance a condition for its snapshots
 * @tr: the instance, which can have one condition
 * @cond_data: what tracing_cond_snapshot_data() is to return
 * @update: asked by each tracing_snapshot_cond(), in the caller's context
 *
 * Return: 0, -EBUSY if it has one, or -ENOMEM.
 */
int tracing_snapshot_cond_enable(struct trace_array *tr, void *cond_data, cond_update_fn_t update)
{
	struct snapshot_condition *condition __free(kfree) = kmalloc(sizeof(*condition), GFP_KERNEL);
	int err;

	if (!condition)
		return -ENOMEM;
	*condition = (struct snapshot_condition){ update, cond_data };

	guard(mutex)(&trace_mutex);
	err = rcu_access_pointer(tr->snapshot_cond) ? -EBUSY : trace_snapshot_get(tr, NULL);
	if (err)
		return err;
	rcu_assign_pointer(tr->snapshot_cond, condition);
	condition = NULL;
	return 0;
}
EXPORT_SYMBOL_GPL(tracing_snapshot_cond_enable);

int tracing_snapshot_cond_disable(struct trace_array *tr)
{
	struct snapshot_condition *condition;

	guard(mutex)(&trace_mutex);
	condition = rcu_replace_pointer(tr->snapshot_cond, NULL, lockdep_is_held(&trace_mutex));
	if (!condition)
		return -EINVAL;
	synchronize_rcu();
	kfree(condition);
	trace_snapshot_put(tr);
	return 0;
}
EXPORT_SYMBOL_GPL(tracing_snapshot_cond_disable);

void tracing_snapshot_cond(struct trace_array *tr, void *cond_data)
{
	const struct snapshot_condition *condition;

	guard(preempt_notrace)();
	condition = rcu_dereference_sched(tr->snapshot_cond);
	if (!condition || condition->update(tr, cond_data))
		trace_snapshot_take(tr, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(tracing_snapshot_cond);

void *tracing_cond_snapshot_data(struct trace_array *tr)
{
	const struct snapshot_condition *condition;

	guard(preempt_notrace)();
	condition = rcu_dereference_sched(tr->snapshot_cond);
	return condition ? condition->data : NULL;
}
EXPORT_SYMBOL_GPL(tracing_cond_snapshot_data);
