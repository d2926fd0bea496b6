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
	if (top_instance.ring && snapshot_take(&top_instance, RING_ALL_CPUS) == -EINVAL)
		tracing_off();
}
EXPORT_SYMBOL_GPL(tracing_snapshot);

/* These two may sleep. */

int tracing_alloc_snapshot(void)
{
	guard(mutex)(&trace_mutex);
	return snapshot_allocate(&top_instance, NULL);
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
	err = rcu_access_pointer(tr->condition) ? -EBUSY : snapshot_hold(tr, NULL);
	if (err)
		return err;
	rcu_assign_pointer(tr->condition, condition);
	condition = NULL;
	return 0;
}
EXPORT_SYMBOL_GPL(tracing_snapshot_cond_enable);

int tracing_snapshot_cond_disable(struct trace_array *tr)
{
	struct snapshot_condition *condition;

	guard(mutex)(&trace_mutex);
	condition = rcu_replace_pointer(tr->condition, NULL, lockdep_is_held(&trace_mutex));
	if (!condition)
		return -EINVAL;
	synchronize_rcu();
	kfree(condition);
	snapshot_release(tr);
	return 0;
}
EXPORT_SYMBOL_GPL(tracing_snapshot_cond_disable);

void tracing_snapshot_cond(struct trace_array *tr, void *cond_data)
{
	const struct snapshot_condition *condition;

	guard(preempt_notrace)();
	condition = rcu_dereference_sched(tr->condition);
	if (!condition || condition->update(tr, cond_data))
		snapshot_take(tr, RING_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(tracing_snapshot_cond);

void *tracing_cond_snapshot_data(struct trace_array *tr)
{
	const struct snapshot_condition *condition;

	guard(preempt_notrace)();
	condition = rcu_dereference_sched(tr->condition);
	return condition ? condition->data : NULL;
}
EXPORT_SYMBOL_GPL(tracing_cond_snapshot_data);
