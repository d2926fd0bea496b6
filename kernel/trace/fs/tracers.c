// SPDX-License-Identifier: GPL-2.0
/* The files that select the tracer and control recording: on or off, CPUs and threshold. */
#include "core/deferred.h"
#include "fs/fs.h"

/* The state to restore if a tracer's threads cannot be created. The open file pins @tr. */
struct saved_state {
	struct trace_array *tr;
	const struct tracer *tracer;
	bool on;
};

static struct saved_state save_state(struct trace_array *tr)
{
	return (struct saved_state){ tr, tr->tracer, rb_is_on(tr->rb) };
}

static void restore_tracer(const void *before)
{
	const struct saved_state *old = before;

	trace_set_tracer(old->tr, old->tracer, NULL);
}

static void restore_on(const void *before)
{
	const struct saved_state *old = before;

	if (!old->on)
		trace_set_on(old->tr, false);
}

static int show_available(struct seq_file *m, const struct trace_node *node)
{
	const struct tracer *tracer;
	const char *separator = "";

	list_for_each_entry(tracer, &trace_tracers, link) {
		if (!tracer_allowed(tracer, node->tr))
			continue;
		seq_printf(m, "%s%s", separator, tracer->name);
		separator = " ";
	}
	seq_putc(m, '\n');
	return 0;
}

static int show_current(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%s\n", node->tr->tracer->name);
	return 0;
}

static int set_current(struct input *in)
{
	struct saved_state old = save_state(in->node.tr);
	int err = trace_set_tracer_by_name(in->node.tr, in->text, &in->why);

	trace_defer_undo(restore_tracer, &old, sizeof(old));
	return err;
}

static int show_on(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", rb_is_on(node->tr->rb));
	return 0;
}

static int set_on(struct input *in)
{
	struct saved_state old = save_state(in->node.tr);
	unsigned long on;
	int err = trace_fs_parse_uint(in, ULONG_MAX, &on);

	if (err)
		return err;
	trace_set_on(in->node.tr, on);
	trace_defer_undo(restore_on, &old, sizeof(old));
	return 0;
}

static int show_cpus(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%*pb\n", cpumask_pr_args(node->tr->cpus));
	return 0;
}

static int set_cpus(struct input *in)
{
	return trace_set_cpumask_str(in->node.tr, in->text, &in->why);
}

static int show_thresh(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", node->tr->thresh / NSEC_PER_USEC);
	return 0;
}

static int set_thresh(struct input *in)
{
	unsigned long us;
	int err = trace_fs_parse_uint(in, LONG_MAX / NSEC_PER_USEC, &us);

	if (!err)
		trace_set_thresh(in->node.tr, us * NSEC_PER_USEC);
	return err;
}

static const struct trace_file tracer_files[] = {
	{
		.name = "available_tracers", .flags = FILE_BACKUP, .show = show_available,
		.help = "What current_tracer takes.",
	}, {
		.name = "current_tracer", .flags = FILE_BACKUP, .show = show_current, .set = set_current,
		.help = "The tracer that is running; nop for none. A change empties the ring buffer.",
	}, {
		.name = "tracing_on", .show = show_on, .set = set_on,
		.help = "0 stops recording and 1 resumes it. The trace is kept.",
	}, {
		.name = "tracing_cpumask", .flags = FILE_BACKUP, .show = show_cpus, .set = set_cpus,
		.help = "The CPUs that record, as a mask in hex.",
	}, {
		.name = "tracing_thresh", .show = show_thresh, .set = set_thresh,
		.help = "Tracers that time something leave out what takes fewer microseconds.\n"
			"\t\tAn instance follows the top level until its own is set.",
	},
	{}
};
TRACE_FILES(tracer_files);
