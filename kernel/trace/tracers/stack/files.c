// SPDX-License-Identifier: GPL-2.0
/* The stack tracer's files: stack_trace, stack_max_size and stack_trace_filter. */
#include <linux/slab.h>

#include "lib/viewpoint.h"
#include "tracers/function/list.h"
#include "tracers/stack/stack.h"

static int show_stack(struct seq_file *m, const struct trace_node *node)
{
	struct deepest_stack *stack __free(kvfree) = kvmalloc(sizeof(*stack), GFP_KERNEL);

	if (!stack)
		return -ENOMEM;
	stack_tracer_copy(stack);

	seq_printf(m, "%13s%8s   Location    (%u entries)\n", "Depth", "Size", stack->count);
	seq_printf(m, "%13s%8s   --------\n", "-----", "----");
	if (!stack_tracer_enabled && !stack_tracer_max())
		seq_puts(m, "#\n#  Stack tracer disabled\n#\n"
			    "# Start it with 'sysctl kernel.stack_tracer_enabled=1',\n"
			    "# or boot with 'stacktrace'.\n#\n");

	scoped_viewpoint(&stack->taken);
	for (unsigned int i = 0; i < stack->count; i++) {
		unsigned int depth = stack->frames[i].depth;
		unsigned int callers = i + 1 < stack->count ? stack->frames[i + 1].depth : 0;

		seq_printf(m, "%3u) %8u   %5u   %pS\n", i, depth, depth - callers,
			   (void *)stack->frames[i].ip);
	}
	return 0;
}

static int show_max(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", stack_tracer_max());
	return 0;
}

static int set_max(struct input *in)
{
	unsigned long bytes;
	int err = trace_fs_parse_uint(in, ULONG_MAX, &bytes);

	if (!err)
		stack_tracer_set_max(bytes);
	return err;
}

static struct ftrace_filters *filters_of(const struct trace_node *node)
{
	return &stack_tracer_filters;
}

static struct ftrace_filter *filter_of(const struct trace_node *node)
{
	return &stack_tracer_filters.filter;
}

static struct function_list filter_list = {
	.sites	= filter_of,
	.filters	= filters_of,
	.blank	= ALL_FUNCTIONS_ENABLED,
};

static const struct trace_file stack_files[] = {
	{
		.name = "stack_trace",
		.help = "the deepest stack seen while kernel.stack_tracer_enabled was set",
		.flags = FILE_TOP_ONLY,
		.show = show_stack,
	}, {
		.name = "stack_max_size",
		.help = "its size in bytes; write 0 to reset it",
		.flags = FILE_TOP_ONLY,
		.show = show_max,
		.set = set_max,
	}, {
		.name = "stack_trace_filter",
		.help = "measure the stack only in these functions",
		.flags = FILE_TOP_ONLY,
		FUNCTION_LIST_FILE(filter_list),
	},
	{}
};
TRACE_FILES(stack_files);
