// SPDX-License-Identifier: GPL-2.0
/*
 * Making a thread waits for kthreadd, and stopping one waits until it gets a CPU,
 * which a real-time task may keep from it. So a change only calls the old threads
 * off and notes what is wanted. Its errand sees them out, and makes the new ones.
 */
#include "core/deferred.h"
#include "core/record.h"
#include "tracers/sampling/sampling.h"

struct deferred_run {
	struct trace_deferred errand;
	struct sampling_run *shift;
	struct trace_array *tr;		/* who wants it to begin; held */
	const char *tracer;
};

/* Returns whether the shift has been ended since it began. */
static bool knock_off(struct sampling_run *shift)
{
	if (shift->crew)
		sampling_threads_stop(shift->crew);

	guard(mutex)(&trace_mutex);
	if (shift->running && shift->finish)
		shift->finish();
	shift->crew = NULL;
	shift->running = false;
	return shift->outdated;
}

static int set_to_work(struct sampling_run *shift)
{
	struct sampling_threads *crew;
	int err;

	scoped_guard(mutex, &trace_mutex) {
		if (!shift->wanted || shift->running)
			return 0;
		crew = shift->prepare();
		if (IS_ERR(crew))
			return PTR_ERR(crew);
		shift->crew = crew;
		shift->running = true;
		if (!crew)
			return 0;
		WRITE_ONCE(crew->cancelled, false);
	}
	err = sampling_threads_create(crew);
	/* To fail a write that a later one has overtaken would undo the later one. */
	return err && !knock_off(shift) ? err : 0;
}

static void explain(const struct deferred_run *order, int err)
{
	struct refusal why;

	refuse(&why, err, "cannot start the measuring threads: '%pe'", ERR_PTR(err));
	trace_log_add(&order->tr->errors, order->tracer, why.text, "", 0, 0);
}

/* What is wanted may have changed again since. Each change has an errand, so the last sees it. */
static int catch_up(struct trace_deferred *errand, int failure)
{
	struct deferred_run *order = container_of(errand, struct deferred_run, errand);
	struct sampling_run *shift = order->shift;
	bool outdated;
	int err;

	guard(mutex)(&shift->lock);
	scoped_guard(mutex, &trace_mutex) {
		outdated = shift->outdated;
		shift->outdated = false;
	}
	if (outdated)
		knock_off(shift);
	if (!order->tr)
		return 0;
	err = set_to_work(shift);
	if (err)
		explain(order, err);
	trace_instance_put(order->tr);
	return err;
}

static void add_errand(struct sampling_run *shift, struct trace_array *tr, const char *tracer)
{
	struct deferred_run *order = trace_defer_alloc(struct deferred_run);

	order->shift = shift;
	order->tr = tr;
	order->tracer = tracer;
	trace_defer_add(&order->errand, catch_up);
}

void sampling_run_start(struct sampling_run *shift, struct trace_array *tr, const char *tracer)
{
	shift->wanted = true;
	trace_instance_get(tr);
	add_errand(shift, tr, tracer);
}

void sampling_run_stop(struct sampling_run *shift)
{
	if (!shift->wanted)
		return;
	shift->wanted = false;
	shift->outdated = true;
	if (shift->crew)
		sampling_threads_cancel(shift->crew);
	add_errand(shift, NULL, NULL);
}

void sampling_record(struct trace_array *tr, u16 type, const void *record, unsigned int size,
		     u64 latency)
{
	struct rb_reservation res;
	struct trace_entry *ent = record_reserve(tr, type, size, &res);

	if (ent) {
		memcpy(ent + 1, record + sizeof(*ent), size - sizeof(*ent));
		rb_commit(&res);
	}
	if (rb_is_enabled(tr->rb))
		trace_latency_update_max(tr, latency);
}
