// SPDX-License-Identifier: GPL-2.0
/*
 * Starting and stopping a sampling run.
 *
 * Creating a thread waits for kthreadd, and stopping one waits until it gets a CPU, which a
 * real-time task can prevent. Neither may happen under trace_mutex. So a change only cancels
 * the old threads and records the wanted state. A deferred step (core/deferred.h) then waits
 * for them to exit, and creates the new ones.
 */
#include "core/deferred.h"
#include "core/record.h"
#include "tracers/sampling/sampling.h"

struct deferred_run {
	struct trace_deferred deferred;
	struct sampling_run *run;
	struct trace_array *tr;		/* the instance that starts the run, held; else NULL */
	const char *tracer;
};

/* Stop the threads. Returns whether sampling_run_stop() was called since the run began. */
static bool stop_threads(struct sampling_run *run)
{
	if (run->threads)
		sampling_threads_stop(run->threads);

	guard(mutex)(&trace_mutex);
	if (run->running && run->finish)
		run->finish();
	run->threads = NULL;
	run->running = false;
	return run->outdated;
}

static int start_threads(struct sampling_run *run)
{
	struct sampling_threads *threads;
	int err;

	scoped_guard(mutex, &trace_mutex) {
		if (!run->wanted || run->running)
			return 0;
		threads = run->prepare();
		if (IS_ERR(threads))
			return PTR_ERR(threads);
		run->threads = threads;
		run->running = true;
		if (!threads)
			return 0;
		WRITE_ONCE(threads->cancelled, false);
	}
	err = sampling_threads_create(threads);
	/* If a later write has stopped the run, report no error: the undo would revert it. */
	return err && !stop_threads(run) ? err : 0;
}

/*
 * The wanted state may have changed again since this step was added. Every change adds a step,
 * so the last step sees the final state.
 */
static int sync_run_state(struct trace_deferred *deferred, int failure)
{
	struct deferred_run *step = container_of(deferred, struct deferred_run, deferred);
	struct sampling_run *run = step->run;
	bool outdated;
	int err;

	guard(mutex)(&run->lock);
	scoped_guard(mutex, &trace_mutex) {
		outdated = run->outdated;
		run->outdated = false;
	}
	if (outdated)
		stop_threads(run);
	if (!step->tr)
		return 0;
	err = start_threads(run);
	if (err) {
		struct refusal why;

		refuse(&why, err, "cannot start the measuring threads: '%pe'", ERR_PTR(err));
		trace_log_add(&step->tr->errors, step->tracer, why.text, "", 0, 0);
	}
	trace_instance_put(step->tr);
	return err;
}

static void defer_sync(struct sampling_run *run, struct trace_array *tr, const char *tracer)
{
	struct deferred_run *step = trace_defer_alloc(struct deferred_run);

	lockdep_assert_held(&trace_mutex);
	step->run = run;
	step->tr = tr;
	step->tracer = tracer;
	trace_defer_add(&step->deferred, sync_run_state);
}

void sampling_run_start(struct sampling_run *run, struct trace_array *tr, const char *tracer)
{
	run->wanted = true;
	trace_instance_get(tr);
	defer_sync(run, tr, tracer);
}

void sampling_run_stop(struct sampling_run *run)
{
	if (!run->wanted)
		return;
	run->wanted = false;
	run->outdated = true;
	if (run->threads)
		sampling_threads_cancel(run->threads);
	defer_sync(run, NULL, NULL);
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
