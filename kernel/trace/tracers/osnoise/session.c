// SPDX-License-Identifier: GPL-2.0
/*
 * osnoise and timerlat have one workload for the whole machine, and every instance that has
 * selected the tracer gets its records. The workload starts as soon as the tracer is selected,
 * even with tracing off, because rtla sets the threads' priority before it turns tracing on.
 * It ends when an instance changes its tracer or turns tracing off, and no other instance is
 * recording.
 */
#include "core/deferred.h"
#include "core/record.h"
#include "tracers/osnoise/osnoise.h"

struct osnoise_setup osnoise_setup = { .options = OSNOISE_DEFAULTS, .cpus = { CPU_BITS_ALL } };
struct sampling_setting osnoise_stop_single = { .name = "stop_tracing_us" };
struct sampling_setting osnoise_stop_total = { .name = "stop_tracing_total_us" };

static struct workload *running;	/* or about to run, after the deferred steps */

/* Returns the next instance that has selected @workload: after @tr, or the first for NULL. */
static struct trace_array *next_instance(struct trace_array *tr, const struct workload *workload)
{
	tr = list_prepare_entry(tr, &trace_instances, link);
	list_for_each_entry_continue_rcu(tr, &trace_instances, link)
		if (READ_ONCE(tr->tracer) == &workload->tracer)
			return tr;
	return NULL;
}

/* Under trace_mutex, or with preemption off. */
#define for_each_instance_of(tr, workload) \
	for (tr = next_instance(NULL, workload); tr; tr = next_instance(tr, workload))

static struct workload *workload_of(const struct trace_array *tr)
{
	return (struct workload *)container_of_const(tr->tracer, struct workload, tracer);
}

static struct sampling_threads *prepare_workload(void)
{
	int err = osnoise_interference_start();

	if (err)
		return ERR_PTR(err);
	if (osnoise_option(OSNOISE_WORKLOAD)) {
		cpumask_copy(&running->threads.cpus, &osnoise_setup.cpus);
		return &running->threads;
	}
	if (running->without_threads)
		running->without_threads();
	return NULL;
}

static DEFINE_SAMPLING_RUN(run, .prepare = prepare_workload, .finish = osnoise_interference_stop);

static void start_workload(struct workload *workload, struct trace_array *tr)
{
	WRITE_ONCE(running, workload);
	sampling_run_start(&run, tr, workload->tracer.name);
}

static void stop_workload(struct workload *workload)
{
	/* The ring buffer may be cleared for another tracer before the threads have exited. */
	osnoise_suppress_events();
	sampling_run_stop(&run);
	if (workload->ended)
		workload->ended();
	WRITE_ONCE(running, NULL);
}

int osnoise_session_check(struct trace_array *tr, const struct tracer *tracer, struct refusal *why)
{
	struct trace_array *other;

	for_each_instance(other)
		if (other != tr && other->tracer != tracer &&
		    other->tracer->check == osnoise_session_check)
			return refuse(why, -EBUSY, "'%s' cannot run while %s%s runs %s",
				      tracer->name, INSTANCE_PHRASE(other), other->tracer->name);
	return 0;
}

int osnoise_session_start(struct trace_array *tr, struct refusal *why)
{
	WRITE_ONCE(instance_latency(tr)->max, 0);
	return 0;
}

void osnoise_session_stop(struct trace_array *tr)
{
	struct workload *workload = workload_of(tr);
	struct trace_array *other;

	for_each_instance_of(other, workload)
		if (other != tr && rb_is_on(other->rb))
			return;
	stop_workload(workload);
}

void osnoise_session_toggle(struct trace_array *tr, bool on)
{
	if (on)
		start_workload(workload_of(tr), tr);
	else
		osnoise_session_stop(tr);
}

bool osnoise_is_selected(const struct workload *workload)
{
	return next_instance(NULL, workload);
}

/* The lowest tracing_thresh of the instances that share @workload. 0 counts as @otherwise. */
unsigned long osnoise_threshold(const struct workload *workload, unsigned long otherwise)
{
	unsigned long lowest = ULONG_MAX;
	struct trace_array *tr;

	guard(preempt)();
	for_each_instance_of(tr, workload)
		lowest = min(lowest, READ_ONCE(tr->thresh) ?: otherwise);
	return min(lowest, LONG_MAX);
}

static void change_setup(const void *setup)
{
	struct workload *workload = running;

	if (workload)
		stop_workload(workload);
	osnoise_setup = *(const struct osnoise_setup *)setup;
	if (workload)
		start_workload(workload, &trace_top_level);
}

void osnoise_change_setup(const struct osnoise_setup *wanted)
{
	static struct osnoise_setup old;	/* too large for the stack */

	old = osnoise_setup;
	change_setup(wanted);
	trace_defer_undo(change_setup, &old, sizeof(old));
}

const struct trace_array *osnoise_session_user(void)
{
	struct trace_array *tr;

	for_each_instance(tr)
		if (tr->tracer->check == osnoise_session_check)
			return tr;
	return NULL;
}

void osnoise_session_reset(struct reset *reset)
{
	const struct trace_array *user = osnoise_session_user();

	sampling_setting_reset(&osnoise_stop_single, reset, user);
	sampling_setting_reset(&osnoise_stop_total, reset, user);
	if (osnoise_setup.options != OSNOISE_DEFAULTS &&
	    !trace_reset_skip_for(reset, "osnoise/options", user))
		osnoise_setup.options = OSNOISE_DEFAULTS;
	if (!cpumask_full(&osnoise_setup.cpus) && !trace_reset_skip_for(reset, "osnoise/cpus", user))
		cpumask_setall(&osnoise_setup.cpus);
}

void osnoise_write(const struct workload *workload, u16 type, const void *record,
		   unsigned int size, u64 latency)
{
	struct trace_array *tr;

	guard(preempt_notrace)();
	for_each_instance_of(tr, workload)
		sampling_record(tr, type, record, size, latency);
}

void osnoise_write_stack(const struct workload *workload, const unsigned long *frames,
			 unsigned int count)
{
	struct trace_array *tr;

	guard(preempt_notrace)();
	for_each_instance_of(tr, workload)
		trace_record_frames(tr, frames, count, record_preempt_count());
}

/* Switch tracing off, so that the trace ends with what went wrong. @reason may be NULL. */
void osnoise_stop_tracing(const struct workload *workload, const char *reason)
{
	struct trace_array *tr;
	char msg[96];
	int len;

	guard(preempt_notrace)();
	/* Otherwise an interrupt could write records after the message. */
	guard(irqsave)();
	len = scnprintf(msg, sizeof(msg), "stop tracing hit on cpu %d%s%s\n", smp_processor_id(),
			reason ? " due to exception: " : "", reason ?: "");
	for_each_instance_of(tr, workload) {
		/* A paused buffer has missed the cause, as while the tracer is being selected. */
		if (!rb_is_enabled(tr->rb))
			continue;
		__trace_array_puts(tr, _THIS_IP_, msg, len);
		rb_set_on(tr->rb, false);
	}
	/* A thread that has just been cancelled may still get here, and must not panic. */
	if (osnoise_option(PANIC_ON_STOP) && READ_ONCE(running) == workload)
		panic("tracer hit stop condition on CPU %d\n", smp_processor_id());
}
