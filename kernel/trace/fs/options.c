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

/* Options that are not named stay as they are, even after ">". */
static int begin(struct input *in, bool replace)
{
	in->draft = kmemdup(in->node.tr->options, sizeof(in->node.tr->options), GFP_KERNEL);
	return in->draft ? 0 : -ENOMEM;
}

static const struct trace_option *parse(const char *word, bool *on)
{
	*on = !str_has_prefix(word, "no");
	return option_find(*on ? word : word + 2);
}

static int add(struct input *in)
{
	bool on;
	const struct trace_option *option = parse(in->text, &on);

	if (!option)
		return refuse(&in->why, -EINVAL, "no option is called '%.64s'; see options/", in->text);
	__assign_bit(option->bit, in->draft, on);
	return 0;
}

static bool unfinished(struct input *in)
{
	const struct trace_option *option;
	bool on;

	if (parse(in->text, &on))
		return false;
	for_each_option(option)
		if (str_has_prefix(option->name, in->text + (on ? 0 : 2)))
			return true;
	return !strcmp(in->text, "n") || !strcmp(in->text, "no");
}

static int commit(struct input *in)
{
	return options_set(in->node.tr, in->draft, &in->why);
}

static void discard(struct input *in)
{
	kfree(in->draft);
}

static const struct list_ops option_list = {
	.begin = begin, .add = add, .commit = commit, .discard = discard,
	.unfinished = unfinished, .prompt = true,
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
	return input_switch(in, &on) ?: option_set(in->node.tr, option->bit, on, &in->why);
}

static const struct trace_file one_option = { .name = "options", .show = show_one, .set = set_one };

static int make_folder(struct trace_array *tr)
{
	struct dentry *folder = tracefs_create_dir("options", trace_folder(tr));
	struct trace_node node = { .file = &one_option, .tr = tr, .cpu = RING_ALL_CPUS };
	int err = folder ? 0 : -ENOMEM;
	struct trace_option *option;

	for_each_option(option) {
		if (err || (tr->name && (option->top_only || (option->owner && option->owner->top_only))))
			continue;
		node.data = option;
		err = trace_file_create(folder, option->name, &node);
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
