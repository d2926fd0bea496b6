// SPDX-License-Identifier: GPL-2.0
/* dynamic_events, and the files of single kinds. Each write is one batch. */
#include <linux/slab.h>

#include "tracefs/dynamic.h"

int dynamic_list_show(struct seq_file *m, const struct trace_node *node)
{
	dynamic_show(m, node->data);
	return 0;
}

static int begin(struct input *in, bool replace)
{
	struct dynamic_batch *batch = kmalloc(sizeof(*batch), GFP_KERNEL);

	if (!batch)
		return -ENOMEM;
	INIT_LIST_HEAD(&batch->lines);
	in->draft = batch;
	return replace ? dynamic_remove_all(batch, in->node.data, &in->why) : 0;
}

static int add(struct input *in)
{
	return dynamic_apply(in->draft, in->node.data, in->text, &in->why);
}

static int commit(struct input *in)
{
	dynamic_commit(in->draft);
	return 0;
}

static void discard(struct input *in)
{
	dynamic_cancel(in->draft);
	kfree(in->draft);
}

const struct list_ops dynamic_list = {
	.begin = begin, .add = add, .commit = commit, .discard = discard,
	.prompt = true, .lines = true,
};

static const struct trace_file dynamic_files[] = {
	{
		.name = "dynamic_events", DYNAMIC_LIST(NULL),
		.help = "Create/append/remove events of any kind, one definition to a line.\n"
			"\t\t-:[<group>/][<event>] removes one, and truncating the file all.",
	},
	{}
};
TRACE_FILES(dynamic_files);
