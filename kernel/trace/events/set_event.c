// SPDX-License-Identifier: GPL-2.0
/* available_events and set_event: events by name, as "system:event". */
#include <linux/slab.h>

#include "events/events.h"
#include "fs/fs.h"

static int show_events(struct seq_file *m, const struct trace_node *node)
{
	bool all = !node->file->list;
	struct trace_event_file *file;

	for_each_event_file(file, node->tr)
		if (event_switchable(file->call) && (all || event_file_on(file)))
			seq_printf(m, "%s:%s\n", event_system(file->call), trace_event_name(file->call));
	if (!all)
		events_show_waiting(m, node->tr);
	return 0;
}

static int begin(struct input *in, bool replace)
{
	int err;

	in->draft = kmalloc(sizeof(struct event_choices), GFP_KERNEL);
	if (!in->draft)
		return -ENOMEM;
	err = event_choices_init(in->draft, in->node.tr);
	if (!err && replace)
		err = events_choose(in->draft, (struct event_word){ "*", "*", false }, NULL);

	/* A driver's instance may have no events at all. */
	return err == -EINVAL ? 0 : err;
}

static int add(struct input *in)
{
	return events_choose(in->draft, event_word_parse(in->text), &in->why);
}

/* Tools write one name without a newline and expect it to act, so a whole name never waits. */
static bool unfinished(struct input *in)
{
	bool open_ended = strchr(in->text, '\0')[-1] == ':';
	struct event_word word = event_word_parse(in->text);
	struct trace_event_file *file;
	bool started = !*word.name;

	if (word.module)
		return !*word.module;
	if (word.system && event_file_find(in->node.tr, word.system, word.name))
		return false;
	for_each_event_file(file, in->node.tr) {
		const char *system = event_system(file->call);

		if (!open_ended && event_matches(file->call, word.system, word.name))
			return false;
		if (word.system && !event_matches(file->call, word.system, "*"))
			continue;
		started = started || open_ended ||
			  str_has_prefix(trace_event_name(file->call), word.name) ||
			  (!word.system && str_has_prefix(system, word.name));
	}
	return started;
}

static int commit(struct input *in)
{
	return events_switch(in->draft, &in->why);
}

static void discard(struct input *in)
{
	event_choices_destroy(in->draft);
	kfree(in->draft);
}

static const struct list_ops event_list = {
	.begin = begin, .add = add, .commit = commit, .discard = discard,
	.unfinished = unfinished, .prompt = true,
};

static const struct trace_file event_list_files[] = {
	{
		.name = "available_events", .flags = FILE_TOP_ONLY, .show = show_events,
		.help = "Every event, as system:event.",
	}, {
		.name = "set_event", .show = show_events, .list = &event_list,
		.help = "The events that are on. Takes system:event, either name alone, and globs;\n"
			"\t\t! before one switches it off.\n"
			"\t\tCan enable module events via: :mod:<module>, also before it is loaded.",
	},
	{}
};
TRACE_FILES(event_list_files);
