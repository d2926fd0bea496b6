// SPDX-License-Identifier: GPL-2.0
/* trace_options and options/: two views of the same switches. */
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/tracefs.h>

#include "fs/fs.h"

static int show_all(struct seq_file *m, const struct trace_node *node)
{
	const struct trace_option *option;

	for_each_option(option)
		if (!option->owner || option->owner == node->tr->tracer)
			seq_printf(m, "%s%s\n", option_on(node->tr, option) ? "" : "no", option->name);
	return 0;
}

struct wanted_options {
	struct trace_change change;
	struct trace_array *tr;
	DECLARE_BITMAP(bits, MAX_OPTIONS);
};

static int end(struct list_head *changes, int err, struct refusal *why)
{
	struct wanted_options *wanted __free(kfree) = trace_first_change(changes, typeof(*wanted));

	return err ?: trace_options_set(wanted->tr, wanted->bits, why);
}

/* Options that are not named stay as they are, even after ">". */
static int begin(struct input *in, bool replace)
{
	struct wanted_options *wanted = kmalloc(sizeof(*wanted), GFP_KERNEL);

	if (!wanted)
		return -ENOMEM;
	wanted->tr = in->node.tr;
	bitmap_copy(wanted->bits, wanted->tr->options, MAX_OPTIONS);
	trace_txn_add(&in->txn, &wanted->change, end);
	return 0;
}

static int add(struct input *in)
{
	return trace_option_parse(trace_first_change(&in->txn.changes, struct wanted_options)->bits,
				  in->text, &in->why);
}

static bool unfinished(struct input *in)
{
	const char *name = in->text + str_has_prefix(in->text, "no");
	const struct trace_option *option;

	if (trace_option_find(name))
		return false;
	for_each_option(option)
		if (str_has_prefix(option->name, name))
			return true;
	return !strcmp(in->text, "n") || !*name;
}

static const struct list_ops option_list = {
	.begin = begin, .add = add, .unfinished = unfinished, .immediate = true,
};

static int show_one(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", option_on(node->tr, node->data));
	return 0;
}

static int set_one(struct input *in)
{
	const struct trace_option *option = in->node.data;
	bool on;

	in->why.who = option->name;
	return trace_fs_parse_bool(in, &on) ?: trace_option_set(in->node.tr, option->bit, on, &in->why);
}

static const struct trace_file one_option = { .name = "options", .show = show_one, .set = set_one };

static int make_folder(struct trace_array *tr)
{
	struct dentry *folder = tracefs_create_dir("options", trace_fs_dir(tr));
	struct trace_node node = { .file = &one_option, .tr = tr, .cpu = RB_ALL_CPUS };
	int err = folder ? 0 : -ENOMEM;
	struct trace_option *option;

	for_each_option(option) {
		if (err || (tr->name && (option->top_only || (option->owner && option->owner->top_only))))
			continue;
		node.data = option;
		err = trace_fs_create(folder, option->name, &node);
	}
	return err;
}

static const struct trace_file option_files[] = {
	{
		.name = "trace_options", .show = show_all, .list = &option_list,
		.help = "Write NAME or noNAME. The folder options/ has each as a file of 0 or 1.",
	},
	{}
};
TRACE_FILES(option_files, .populate = make_folder);
