// SPDX-License-Identifier: GPL-2.0
/* The file "reset", which returns an instance to its state after boot. */
#include "fs/control.h"

/* Always 0, so that a tool that saves every file and writes them all back resets nothing. */
static int show_reset(struct seq_file *m, const struct trace_node *node)
{
	seq_puts(m, "0\n");
	return 0;
}

static int set_reset(struct input *in)
{
	bool wanted;
	int err = trace_fs_parse_bool(in, &wanted);

	if (err || !wanted)
		return err;
	trace_fs_expire_drafts(in->node.tr);
	trace_instance_reset(in->node.tr);
	return 0;
}

static const struct trace_file reset_files[] = {
	{
		.name = "reset", .show = show_reset, .set = set_reset,
		.help = "1 stops all tracing here, empties the trace and puts each setting back as it\n"
			"\t\tbooted. error_log then names what had to stay.",
	},
	{}
};
TRACE_FILES(reset_files);
