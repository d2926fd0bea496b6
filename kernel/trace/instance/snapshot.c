// SPDX-License-Identifier: GPL-2.0
#include <linux/export.h>
#include <linux/kernel.h>

#include "instance/snapshot.h"

int snapshot_allocate(struct trace_array *tr, struct refusal *why)
{
	int err;

	if (!IS_ENABLED(CONFIG_TRACER_SNAPSHOT))
		return refuse(why, -ENODEV, "'snapshot' needs CONFIG_TRACER_SNAPSHOT");
	if (tr->spare_ready)
		return 0;
	if (ring_is_mapped(tr->ring))
		return refuse(why, -EBUSY, "no 'snapshot' while a reader has the ring mapped");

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

int snapshot_hold(struct trace_array *tr, struct refusal *why)
{
	int err = snapshot_allocate(tr, why);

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
	int err = spare ? ring_swap(tr->ring, spare, cpu) : -EINVAL;

	if (err == -EBUSY)
		trace_array_puts(tr, "no snapshot taken: the ring is mapped or being changed");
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

/* May sleep. */
void tracing_snapshot_alloc(void)
{
	guard(mutex)(&trace_mutex);
	if (!snapshot_allocate(&top_instance, NULL))
		snapshot_take(&top_instance, RING_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(tracing_snapshot_alloc);
