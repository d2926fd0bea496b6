// SPDX-License-Identifier: GPL-2.0
/*
 * Making a thread waits for kthreadd, and stopping one waits until it gets a CPU,
 * which a real-time task may keep from it. So a change only calls the old threads
 * off and notes what is wanted. Its errand sees them out, and makes the new ones.
 */
#include "core/deferred.h"
#include "core/record.h"
#include "tracers/sampling/sampling.h"

struct shift_errand {
	struct errand errand;
	struct shift *shift;
	struct trace_array *tr;		/* who wants it to begin; held */
	const char *tracer;
};

/* Returns whether the shift has been ended since it began. */
static bool knock_off(struct shift *shift)
{
	if (shift->crew)
		crew_dismiss(shift->crew);

	guard(mutex)(&trace_mutex);
	if (shift->running && shift->finish)
		shift->finish();
	shift->crew = NULL;
	shift->running = false;
	return shift->outdated;
}

static int set_to_work(struct shift *shift)
{
	struct crew *crew;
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
		WRITE_ONCE(crew->called_off, false);
	}
	err = crew_hire(crew);
	/* To fail a write that a later one has overtaken would undo the later one. */
	return err && !knock_off(shift) ? err : 0;
}

static void explain(const struct shift_errand *order, int err)
{
	struct refusal why;

	refuse(&why, err, "cannot start the measuring threads: '%pe'", ERR_PTR(err));
	error_log_add(&order->tr->errors, order->tracer, why.text, "", 0, 0);
}

/* What is wanted may have changed again since. Each change has an errand, so the last sees it. */
static int catch_up(struct errand *errand, int failure)
{
	struct shift_errand *order = container_of(errand, struct shift_errand, errand);
	struct shift *shift = order->shift;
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
	instance_put(order->tr);
	return err;
}

static void add_errand(struct shift *shift, struct trace_array *tr, const char *tracer)
{
	struct shift_errand *order = errand_alloc(struct shift_errand);

	order->shift = shift;
	order->tr = tr;
	order->tracer = tracer;
	errand_add(&order->errand, catch_up);
}

void shift_begin(struct shift *shift, struct trace_array *tr, const char *tracer)
{
	shift->wanted = true;
	instance_get(tr);
	add_errand(shift, tr, tracer);
}

void shift_end(struct shift *shift)
{
	if (!shift->wanted)
		return;
	shift->wanted = false;
	shift->outdated = true;
	if (shift->crew)
		crew_call_off(shift->crew);
	add_errand(shift, NULL, NULL);
}

void noise_record(struct trace_array *tr, u16 type, const void *record, unsigned int size,
		  u64 latency)
{
	struct ring_claim claim;
	struct trace_entry *ent = record_begin(tr, type, size, &claim);

	if (ent) {
		memcpy(ent + 1, record + sizeof(*ent), size - sizeof(*ent));
		ring_publish(&claim);
	}
	if (ring_is_open(tr->ring))
		latency_raise(tr, latency);
}
