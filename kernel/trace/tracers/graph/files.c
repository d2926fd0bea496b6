// SPDX-License-Identifier: GPL-2.0
/* set_graph_function, set_graph_notrace and max_graph_depth, for both graph tracers. */
#include "tracers/function/list.h"
#include "tracers/graph/graph.h"

static struct ftrace_filter *roots_of(const struct trace_node *node)
{
	return &trace_graph_settings(node->tr)->roots;
}

static struct ftrace_filter *notrace_of(const struct trace_node *node)
{
	return &trace_graph_settings(node->tr)->notraces;
}

static void list_changed(const struct trace_node *node)
{
	const struct function_list *list = node->data;

	trace_graph_settings_changed(list->sites(node));
}

static struct function_list root_list = {
	.sites		= roots_of,
	.changed	= list_changed,
	.blank		= ALL_FUNCTIONS_ENABLED,
};

static struct function_list notrace_list = {
	.sites		= notrace_of,
	.changed	= list_changed,
	.blank		= NO_FUNCTIONS_DISABLED,
	.excludes	= true,
};

static int show_depth(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%u\n", trace_graph_settings(node->tr)->max_depth);
	return 0;
}

static int set_depth(struct input *in)
{
	unsigned long depth;
	int err = trace_fs_parse_uint(in, INT_MAX, &depth);

	if (err)
		return err;
	trace_graph_settings(in->node.tr)->max_depth = depth;
	trace_graph_settings_changed(NULL);
	return 0;
}

static const struct trace_file graph_files[] = {
	{
		.name = "set_graph_function",
		.help = "graph only these functions and what they call",
		FUNCTION_LIST_FILE(root_list),
	}, {
		.name = "set_graph_notrace",
		.help = "leave these functions, and what they call, out of graphs",
		FUNCTION_LIST_FILE(notrace_list),
	}, {
		.name = "max_graph_depth",
		.help = "graph this many levels; 0 for all\n"
			"\t\tin an instance, each of these three follows the top level until it is set",
		.show = show_depth,
		.set = set_depth,
	},
	{}
};
TRACE_FILES(graph_files);
