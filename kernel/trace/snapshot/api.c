// SPDX-License-Identifier: GPL-2.0
/* The in-kernel API for snapshots. */
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/slab.h>

#include "core/snapshot.h"

/* A module's callback, which decides whether tracing_snapshot_cond() takes a snapshot. */
struct snapshot_condition {
	cond_update_fn_t update;
	void *data;
};

/**
 * tracing_snapshot - take a snapshot of the top-level instance
 *
 * If no snapshot buffer is allocated, this turns tracing off instead, which also preserves
 * the trace. Any failure is reported by a message in the trace.
 *
 * Context: Any context.
 */
void tracing_snapshot(void)
{
	if (trace_top_level.rb && trace_snapshot_take(&trace_top_level, RB_ALL_CPUS) == -EINVAL)
		tracing_off();
}
EXPORT_SYMBOL_GPL(tracing_snapshot);

/**
 * tracing_alloc_snapshot - allocate the top-level instance's snapshot buffer
 *
 * Context: May sleep.
 * Return: 0, also if it was allocated already; -ENOMEM; -EBUSY if the ring buffer is mapped;
 * or -ENODEV without CONFIG_TRACER_SNAPSHOT.
 */
int tracing_alloc_snapshot(void)
{
	guard(mutex)(&trace_mutex);
	return trace_snapshot_alloc(&trace_top_level, NULL);
}
EXPORT_SYMBOL_GPL(tracing_alloc_snapshot);

/**
 * tracing_snapshot_alloc - take a snapshot of the top level, allocating the buffer if needed
 *
 * Does nothing if tracing_alloc_snapshot() fails.
 *
 * Context: May sleep.
 */
void tracing_snapshot_alloc(void)
{
	if (!tracing_alloc_snapshot())
		tracing_snapshot();
}
EXPORT_SYMBOL_GPL(tracing_snapshot_alloc);

/**
 * tracing_snapshot_cond_enable - set the condition for an instance's conditional snapshots
 * @tr: the instance, which can have one condition
 * @cond_data: what tracing_cond_snapshot_data() is to return
 * @update: called by each tracing_snapshot_cond(), in the caller's context with preemption
 *	    disabled. It returns whether to take the snapshot.
 *
 * This also allocates the snapshot buffer, and keeps it from being freed.
 *
 * Context: May sleep.
 * Return: 0; -EBUSY if @tr has a condition, runs a latency tracer, or has a mapped or
 * persistent buffer; -ENOMEM; or -ENODEV without CONFIG_TRACER_SNAPSHOT.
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

/**
 * tracing_snapshot_cond_disable - remove an instance's snapshot condition
 * @tr: the instance
 *
 * When this returns, the callback is no longer running. The snapshot buffer stays allocated.
 *
 * Context: May sleep.
 * Return: 0, or -EINVAL if @tr has no condition.
 */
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

/**
 * tracing_snapshot_cond - take a snapshot if the instance's condition allows it
 * @tr: the instance. If it has no condition, the snapshot is always taken.
 * @cond_data: passed to the condition's callback
 *
 * Context: Any context.
 */
void tracing_snapshot_cond(struct trace_array *tr, void *cond_data)
{
	const struct snapshot_condition *condition;

	guard(preempt_notrace)();
	condition = rcu_dereference_sched(tr->snapshot_cond);
	if (!condition || condition->update(tr, cond_data))
		trace_snapshot_take(tr, RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(tracing_snapshot_cond);

/**
 * tracing_cond_snapshot_data - get the data of an instance's snapshot condition
 * @tr: the instance
 *
 * Context: Any context.
 * Return: the pointer given to tracing_snapshot_cond_enable(), or NULL if there is no condition.
 */
void *tracing_cond_snapshot_data(struct trace_array *tr)
{
	const struct snapshot_condition *condition;

	guard(preempt_notrace)();
	condition = rcu_dereference_sched(tr->snapshot_cond);
	return condition ? condition->data : NULL;
}
EXPORT_SYMBOL_GPL(tracing_cond_snapshot_data);
