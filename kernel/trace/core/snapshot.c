// SPDX-License-Identifier: GPL-2.0
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/slab.h>

#include "core/snapshot.h"

/* A module's say in whether tracing_snapshot_cond() takes one. */
struct snapshot_condition {
	cond_update_fn_t update;
	void *data;
};

int snapshot_allocate(struct trace_array *tr, struct refusal *why)
{
	int err;

	if (!IS_ENABLED(CONFIG_TRACER_SNAPSHOT))
		return refuse(why, -ENODEV, "'snapshot' needs CONFIG_TRACER_SNAPSHOT");
	if (ring_is_mapped(tr->ring) || ring_is_persistent(tr->ring))
		return refuse(why, -EBUSY, "no 'snapshot' while %s", instance_why_fixed(tr));
	if (tr->spare_ready)
		return 0;

	err = instance_expand(tr, why);
	if (err)
		return err;
	if (tr->spare)
		err = ring_park_twin(tr->spare, false);
	else	/* Pairs with the acquire in snapshot_take(). */
		smp_store_release(&tr->spare, ring_create_twin(tr->ring));
	if (err || !tr->spare)
		return refuse(why, -ENOMEM, "no memory for the second ring that 'snapshot' needs");
	tr->spare_ready = true;
	return 0;
}

int snapshot_free(struct trace_array *tr, struct refusal *why)
{
	int err;

	if (tr->spare_holds)
		return refuse(why, -EBUSY, "a 'snapshot' trigger or command still needs it");
	if (!tr->spare_ready)
		return 0;
	err = ring_park_twin(tr->spare, true);
	tr->spare_ready = err;
	return err;
}

int snapshot_check_tracer(const struct trace_array *tr, struct refusal *why)
{
	if (!tr->tracer->reports)
		return 0;
	return refuse(why, -EBUSY, "the tracer '%s' keeps its report in the snapshot",
		      tr->tracer->name);
}

int snapshot_hold(struct trace_array *tr, struct refusal *why)
{
	int err = snapshot_check_tracer(tr, why) ?: snapshot_allocate(tr, why);

	tr->spare_holds += !err;
	return err;
}

void snapshot_release(struct trace_array *tr)
{
	tr->spare_holds--;
}

int snapshot_take(struct trace_array *tr, int cpu)
{
	/* Pairs with the release in snapshot_allocate(). */
	struct ring *spare = smp_load_acquire(&tr->spare);
	int err = -EBUSY;

	if (!READ_ONCE(tr->tracer)->reports)
		err = spare ? ring_swap(tr->ring, spare, cpu) : -EINVAL;
	if (err == -EBUSY)
		trace_array_puts(tr, "no snapshot taken: a reader, a change or a tracer has the spare");
	else if (err)
		trace_array_puts(tr, "no snapshot taken: write 1 to the file 'snapshot' first");
	return err;
}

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
