// SPDX-License-Identifier: GPL-2.0
/* dynamic_events, and the files of single kinds. Each write is one transaction. */
#include <linux/slab.h>

#include "dynevents/files.h"
#include "fs/control.h"

int dynamic_list_show(struct seq_file *m, const struct trace_node *node)
{
	dynamic_show(m, node->data);
	return 0;
}

static const struct dynamic_kind *preparing_kind(void)
{
	const struct dynamic_kind *kind;

	list_for_each_entry(kind, &dynamic_kinds, link)
		if (kind->prepare)
			return kind;
	return NULL;
}

static void *prepare(const struct trace_node *node, const char *text, size_t len)
{
	const struct dynamic_kind *kind = preparing_kind();
	void *prepared = NULL;
	const char *end = text + len;
	bool more = true;

	if (!kind || (node->data && node->data != kind))
		return NULL;
	for (const char *stop; more && text < end; text = stop + 1) {
		char *line;

		stop = strchrnul(text, '\n');
		if (!memchr(text, '/', stop - text))
			continue;
		text = skip_blanks(text, stop);
		line = kmemdup_nul(text, min(stop - text, MAX_ITEM), GFP_KERNEL);
		more = line && kind->prepare(&prepared, line);
		kfree(line);
		cond_resched();
	}
	return prepared;
}

static void unprepare(void *prepared)
{
	preparing_kind()->unprepare(prepared);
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
	.prepare = prepare, .unprepare = unprepare,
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
