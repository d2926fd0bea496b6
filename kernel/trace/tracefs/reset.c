// SPDX-License-Identifier: GPL-2.0
/* The file "reset". */
#include "tracefs/tracefs.h"

static int set_reset(struct input *in)
{
	if (strcmp(in->text, "1"))
		return refuse(&in->why, -EINVAL, "'%.64s' is not 1, the only value that resets",
			      in->text);
	instance_reset(in->node.tr);
	return 0;
}

static const struct trace_file reset_files[] = {
	{
		.name = "reset", .set = set_reset,
		.help = "1 stops all tracing here, empties the trace and puts each setting back as it\n"
			"\t\tbooted. error_log then names what had to stay.",
	},
	{}
};
TRACE_FILES(reset_files);
