// SPDX-License-Identifier: GPL-2.0
/* trace_options and options/: two views of the same trace options. */
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/tracefs.h>

#include "fs/fs.h"

static int show_options(struct seq_file *m, const struct trace_node *node)
{
	const struct trace_option *option;

	for_each_option(option)
		if (!option->owner || option->owner == node->tr->tracer)
			seq_printf(m, "%s%s\n", option_on(node->tr, option) ? "" : "no", option->name);
	return 0;
}

/* The only change in a transaction on trace_options: the instance's new options. */
struct options_draft {
	struct trace_change change;
	struct trace_array *tr;
	DECLARE_BITMAP(bits, MAX_OPTIONS);
};

static int options_end(struct list_head *changes, int err, struct refusal *why)
{
	struct options_draft *draft __free(kfree) = trace_first_change(changes, typeof(*draft));

	return err ?: trace_options_set(draft->tr, draft->bits, why);
}

/* Options that are not named stay as they are, even after ">". */
static int options_begin(struct input *in, bool replace)
{
	struct options_draft *draft = kmalloc(sizeof(*draft), GFP_KERNEL);

	if (!draft)
		return -ENOMEM;
	draft->tr = in->node.tr;
	bitmap_copy(draft->bits, draft->tr->options, MAX_OPTIONS);
	trace_txn_add(&in->txn, &draft->change, options_end);
	return 0;
}

static int options_add(struct input *in)
{
	return trace_option_parse(trace_first_change(&in->txn.changes, struct options_draft)->bits,
				  in->text, &in->why);
}

static bool is_unfinished(struct input *in)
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
	.begin = options_begin, .add = options_add, .unfinished = is_unfinished, .immediate = true,
};

static int show_option(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", option_on(node->tr, node->data));
	return 0;
}

static int set_option(struct input *in)
{
	const struct trace_option *option = in->node.data;
	bool on;

	in->why.who = option->name;
	return trace_fs_parse_bool(in, &on) ?: trace_option_set(in->node.tr, option->bit, on, &in->why);
}

static const struct trace_file option_file = {
	"options", .flags = FILE_BACKUP_RW, .show = show_option, .set = set_option,
};

static int create_options_dir(struct trace_array *tr)
{
	struct dentry *dir = tracefs_create_dir("options", trace_fs_dir(tr));
	struct trace_node node = { .file = &option_file, .tr = tr, .cpu = RB_ALL_CPUS };
	int err = dir ? 0 : -ENOMEM;
	struct trace_option *option;

	for_each_option(option) {
		if (err || (tr->name && (option->top_only || (option->owner && option->owner->top_only))))
			continue;
		node.data = option;
		err = trace_fs_create(dir, option->name, &node);
	}
	return err;
}

static const struct trace_file option_files[] = {
	{
		.name = "trace_options", .flags = FILE_BACKUP_RW, .show = show_options,
		.list = &option_list,
		.help = "Write NAME or noNAME. The directory options/ has each as a file of 0 or 1.",
	},
	{}
};
TRACE_FILES(option_files, .populate = create_options_dir, .in_backup = true);
