// SPDX-License-Identifier: GPL-2.0
/* The list of tracers, and changing an instance's current tracer. */
#include "core/instance.h"

LIST_HEAD(trace_tracers);

static int always_refuse(struct trace_array *tr, bool on, struct refusal *why)
{
	return refuse(why, -EINVAL, "'test_nop_refuse' is there to be refused");
}

/* These options do nothing. They let a client test an accepted write and a refused one. */
static struct trace_option nop_options[] = {
	{ .name = "test_nop_accept" },
	{ .name = "test_nop_refuse", .check = always_refuse },
	{}
};

struct tracer trace_nop_tracer = {
	.name = "nop",
	.options = nop_options,
};

int __init trace_register_tracer(struct tracer *tracer)
{
	scoped_guard(mutex, &trace_mutex)
		list_add(&tracer->link, &trace_tracers);
	return tracer->options ? trace_options_register(tracer->options, tracer) : 0;
}

const struct tracer *trace_find_tracer(const char *name)
{
	const struct tracer *tracer;

	list_for_each_entry(tracer, &trace_tracers, link)
		if (!strcmp(tracer->name, name))
			return tracer;
	return NULL;
}

static int start_tracer(struct trace_array *tr, const struct tracer *tracer, struct refusal *why)
{
	int err;

	WRITE_ONCE(tr->tracer, tracer);
	err = tracer->start ? tracer->start(tr, why) : 0;
	if (err)
		WRITE_ONCE(tr->tracer, &trace_nop_tracer);
	return err;
}

static void notify_switched(struct trace_array *tr, bool on)
{
	if (tr->tracer->switched)
		tr->tracer->switched(tr, on);
}

int trace_set_tracer(struct trace_array *tr, const struct tracer *tracer, struct refusal *why)
{
	const struct tracer *old = tr->tracer;
	int err;

	lockdep_assert_held(&trace_mutex);
	if (!tracer_allowed(tracer, tr))
		return refuse(why, -EINVAL, "'%s' %s", tracer->name, tracer->top_only ?
			      "runs only at the top level" : "cannot use a buffer in reserved memory");
	if (tracer != old && atomic_read(&tr->pipes))
		return refuse(why, -EBUSY, "cannot switch to '%s' while a trace_pipe is open",
			      tracer->name);
	err = trace_expand_buffer(tr, why);
	if (err || tracer == old)
		return err;
	err = tracer->check ? tracer->check(tr, tracer, why) : 0;
	if (err)
		return err;

	rb_pause(tr->rb, RB_ALL_CPUS);
	if (old->stop)
		old->stop(tr);
	err = start_tracer(tr, tracer, why);
	if (!err)
		trace_clear_buffer(tr, RB_ALL_CPUS);
	else if (start_tracer(tr, old, NULL))
		refuse(why, err, "'%s' did not start, nor '%s' again: the tracer is now 'nop'",
		       tracer->name, old->name);
	rb_resume(tr->rb, RB_ALL_CPUS);
	notify_switched(tr, true);
	return err;
}

int trace_set_tracer_by_name(struct trace_array *tr, char *name, struct refusal *why)
{
	const struct tracer *tracer = trace_find_tracer(name);

	if (!tracer)
		return refuse(why, -EINVAL, "no tracer is called '%.64s'; see available_tracers", name);
	return trace_set_tracer(tr, tracer, why);
}

void trace_set_on(struct trace_array *tr, bool on)
{
	lockdep_assert_held(&trace_mutex);
	rb_set_on(tr->rb, on);
	/* No more records will arrive, so wake the readers that wait for the buffer to fill. */
	if (!on)
		rb_wake(tr->rb, RB_ALL_CPUS);
	notify_switched(tr, on);
}

static void apply_thresh(struct trace_array *tr, unsigned long ns)
{
	WRITE_ONCE(tr->thresh, ns);
	trace_update_tracer(tr, NULL);
}

void trace_set_thresh(struct trace_array *tr, unsigned long ns)
{
	struct trace_array *other;

	tr->has_own_thresh = true;
	for_each_instance(other)
		if (other == tr || (!tr->name && !other->has_own_thresh))
			apply_thresh(other, ns);
}

/* For an instance other than the top level. */
void trace_follow_thresh(struct trace_array *tr)
{
	tr->has_own_thresh = false;
	apply_thresh(tr, trace_top_level.thresh);
}

int trace_update_tracer(struct trace_array *tr, struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	return tr->tracer->update ? tr->tracer->update(tr, why) : 0;
}
