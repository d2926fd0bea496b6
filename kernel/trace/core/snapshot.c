// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel.h>

#include "core/snapshot.h"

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
