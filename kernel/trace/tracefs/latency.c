// SPDX-License-Identifier: GPL-2.0
/* tracing_max_latency. */
#include "instance/latency.h"
#include "tracefs/tracefs.h"

static int show_most(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", READ_ONCE(instance_latency(node->tr)->most) / NSEC_PER_USEC);
	return 0;
}

static int set_most(struct input *in)
{
	unsigned long us;
	int err = input_number(in, ULONG_MAX / NSEC_PER_USEC, &us);

	if (!err)
		WRITE_ONCE(instance_latency(in->node.tr)->most, us * NSEC_PER_USEC);
	return err;
}

static const struct trace_file latency_files[] = {
	{
		.name = "tracing_max_latency", .show = show_most, .set = set_most,
		.help = "The worst that the latency tracer has seen, in us. Write 0 to search anew.",
	},
	{}
};

static void notify(struct trace_array *tr)
{
	trace_file_changed(tr, latency_files);
}

static int watch(struct trace_array *tr)
{
	latency_watcher = notify;
	return 0;
}
TRACE_FILES(latency_files, .populate = watch);
