// SPDX-License-Identifier: GPL-2.0
/* Allocating and freeing the snapshot buffer, and swapping it with the live buffer. */
#include "core/snapshot.h"

int trace_snapshot_alloc(struct trace_array *tr, struct refusal *why)
{
	int err;

	lockdep_assert_held(&trace_mutex);
	if (!IS_ENABLED(CONFIG_TRACER_SNAPSHOT))
		return refuse(why, -ENODEV, "'snapshot' needs CONFIG_TRACER_SNAPSHOT");
	if (rb_is_mapped(tr->rb) || rb_is_persistent(tr->rb))
		return refuse(why, -EBUSY, "no 'snapshot' while %s", buffer_busy_reason(tr));
	if (tr->has_snapshot)
		return 0;

	err = trace_expand_buffer(tr, why);
	if (err)
		return err;
	if (tr->snapshot)
		err = rb_shrink_snapshot(tr->snapshot, false);
	else	/* Pairs with the acquire in trace_snapshot_take(): the buffer is whole. */
		smp_store_release(&tr->snapshot, rb_create_snapshot(tr->rb));
	if (err || !tr->snapshot)
		return refuse(why, -ENOMEM, "no memory for the second ring buffer of 'snapshot'");
	tr->has_snapshot = true;
	return 0;
}

int trace_snapshot_free(struct trace_array *tr, struct refusal *why)
{
	int err;

	lockdep_assert_held(&trace_mutex);
	if (tr->snapshot_users)
		return refuse(why, -EBUSY, "a 'snapshot' trigger or command still needs it");
	if (!tr->has_snapshot)
		return 0;
	err = rb_shrink_snapshot(tr->snapshot, true);
	tr->has_snapshot = err;
	return err;
}

int trace_snapshot_check(const struct trace_array *tr, struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	if (!tr->tracer->uses_snapshot)
		return 0;
	return refuse(why, -EBUSY, "the tracer '%s' keeps its report in the snapshot",
		      tr->tracer->name);
}

int trace_snapshot_get(struct trace_array *tr, struct refusal *why)
{
	int err = trace_snapshot_check(tr, why) ?: trace_snapshot_alloc(tr, why);

	tr->snapshot_users += !err;
	return err;
}

void trace_snapshot_put(struct trace_array *tr)
{
	lockdep_assert_held(&trace_mutex);
	tr->snapshot_users--;
}

int trace_snapshot_take(struct trace_array *tr, int cpu)
{
	/*
	 * Pairs with the releases in trace_snapshot_alloc() and snapshot_raw_open(), so that
	 * the buffer is seen initialized.
	 */
	struct ring_buffer *snapshot = smp_load_acquire(&tr->snapshot);
	int err = -EBUSY;

	if (!READ_ONCE(tr->tracer)->uses_snapshot)
		err = snapshot ? rb_swap(tr->rb, snapshot, cpu) : -EINVAL;
	if (err == -EBUSY)
		trace_array_puts(tr, "no snapshot taken: the buffer is mapped, being changed, or used by a tracer");
	else if (err)
		trace_array_puts(tr, "no snapshot taken: write 1 to the file 'snapshot' first");
	return err;
}
