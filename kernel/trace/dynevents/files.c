// SPDX-License-Identifier: GPL-2.0
/* dynamic_events, and the operations that per-kind files share. Each write is one transaction. */
#include <linux/slab.h>

#include "dynevents/files.h"
#include "fs/control.h"

int dynevent_list_show(struct seq_file *m, const struct trace_node *node)
{
	dynevent_show(m, node->data);
	return 0;
}

static const struct dynevent_kind *preparing_kind(void)
{
	const struct dynevent_kind *kind;

	list_for_each_entry(kind, &dynevent_kinds, link)
		if (kind->prepare)
			return kind;
	return NULL;
}

/* Runs without trace_mutex. Only lines with a '/' can name a file that must be looked up. */
static void *dynevent_list_prepare(const struct trace_node *node, const char *text, size_t len)
{
	const struct dynevent_kind *kind = preparing_kind();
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
		text = trace_fs_skip_blanks(text, stop);
		line = kmemdup_nul(text, min(stop - text, MAX_ITEM), GFP_KERNEL);
		more = line && kind->prepare(&prepared, line);
		kfree(line);
		cond_resched();
	}
	return prepared;
}

static void dynevent_list_unprepare(void *prepared)
{
	preparing_kind()->unprepare(prepared);
}

static int dynevent_list_begin(struct input *in, bool replace)
{
	return replace ? dynevent_remove_all(&in->txn, in->node.data, &in->why) : 0;
}

static int dynevent_list_add(struct input *in)
{
	return dynevent_apply(&in->txn, in->node.data, in->text, &in->why);
}

const struct list_ops dynevent_list = {
	.prepare = dynevent_list_prepare, .unprepare = dynevent_list_unprepare,
	.begin = dynevent_list_begin, .add = dynevent_list_add, .immediate = true, .lines = true,
};

static const struct trace_file dynevent_files[] = {
	{
		.name = "dynamic_events", DYNEVENT_LIST(NULL),
		.help = "Create/append/remove events of any kind, one definition to a line.\n"
			"\t\t-:[<group>/][<event>] removes one, and truncating the file all.",
	},
	{}
};
TRACE_FILES(dynevent_files);
