// SPDX-License-Identifier: GPL-2.0
/* dynamic_events, and the files of single kinds. Each write is one transaction. */
#include <linux/slab.h>

#include "dynevents/files.h"
#include "dynevents/probes/uprobe.h"
#include "fs/control.h"

int dynamic_list_show(struct seq_file *m, const struct trace_node *node)
{
	dynamic_show(m, node->data);
	return 0;
}

static void *find_files(const struct trace_node *node, const char *text, size_t len)
{
	struct found_files *files = NULL;
	const char *end = text + len;
	bool more = true;

	if (!IS_ENABLED(CONFIG_UPROBE_EVENTS) || (node->data && node->data != &uprobe_kind.dynamic))
		return NULL;
	for (const char *stop; more && text < end; text = stop + 1) {
		char *line;

		stop = strchrnul(text, '\n');
		if (!memchr(text, '/', stop - text))
			continue;
		text = skip_blanks(text, stop);
		line = kmemdup_nul(text, min(stop - text, MAX_ITEM), GFP_KERNEL);
		more = line && uprobe_files_add(&files, line);
		kfree(line);
		cond_resched();
	}
	return files;
}

static void put_files(void *files)
{
	if (IS_ENABLED(CONFIG_UPROBE_EVENTS))
		uprobe_files_free(files);
}

static int begin(struct input *in, bool replace)
{
	return replace ? dynamic_remove_all(&in->txn, in->node.data, &in->why) : 0;
}

static int add(struct input *in)
{
	return dynamic_apply(&in->txn, in->node.data, in->text, &in->why);
}

const struct list_ops dynamic_list = {
	.prepare = find_files, .unprepare = put_files,
	.begin = begin, .add = add, .prompt = true, .lines = true,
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
