// SPDX-License-Identifier: GPL-2.0
/* Reading and writing the files under events/: enable, filter, trigger, format and the rest. */
#include <linux/slab.h>

#include "events/files.h"

static struct trace_event_file *event_of(const struct trace_node *node)
{
	return node->data;
}

/* "*" marks soft enable: a trigger or function command may toggle the event, or needs its hits. */
static int show_enable(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d%s\n", event_file_on(event_of(node)), event_of(node)->soft_refs ? "*" : "");
	return 0;
}

static int set_enable(struct input *in)
{
	bool on;

	if (!strcmp(in->text, "0*") || !strcmp(in->text, "1*"))
		in->text[1] = '\0';
	return trace_fs_parse_bool(in, &on) ?: event_file_enable(event_of(&in->node), on, &in->why);
}

static int show_id(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", event_of(node)->call->event.type);
	return 0;
}

static int show_format(struct seq_file *m, const struct trace_node *node)
{
	event_show_format(m, event_of(node)->call);
	return 0;
}

static bool means_no_filter(const char *text)
{
	return !strcmp(text, "0") || !strcmp(text, "none");
}

static int show_filter(struct seq_file *m, const struct trace_node *node)
{
	const struct event_filter *filter =
		rcu_dereference_protected(event_of(node)->filter, lockdep_is_held(&trace_mutex));

	seq_printf(m, "%s\n", filter ? event_filter_text(filter) : "none");
	return 0;
}

static int set_filter(struct input *in)
{
	struct trace_event_file *file = event_of(&in->node);
	struct event_filter *filter = NULL;

	if (!means_no_filter(in->text))
		filter = event_filter_compile(file->call, in->text, &in->why);
	if (IS_ERR(filter))
		return PTR_ERR(filter);
	event_file_set_filter(file, filter);
	return 0;
}

static int show_triggers(struct seq_file *m, const struct trace_node *node)
{
	event_trigger_show(m, event_of(node));
	return 0;
}

/* O_TRUNC removes only hist triggers, since scripts add the others one by one with ">". */
static int begin_triggers(struct input *in, bool replace)
{
	if (replace)
		event_trigger_truncate(&in->txn, event_of(&in->node));
	return 0;
}

static int add_trigger(struct input *in)
{
	return event_trigger_command(&in->txn, event_of(&in->node), in->text, &in->why);
}

static const struct list_ops trigger_list = {
	.begin = begin_triggers, .add = add_trigger, .immediate = true, .lines = true,
};

struct trace_file event_dir_files[MAX_EVENT_DIR_FILES + 1] = {
	{ .name = "enable", .show = show_enable, .set = set_enable },
	{ .name = "filter", .show = show_filter, .set = set_filter },
	{ .name = "trigger", .show = show_triggers, .list = &trigger_list },
	{ .name = "format", .flags = FILE_NO_LOCKDOWN | FILE_BACKUP, .show = show_format },
	{ .name = "id", .flags = FILE_NO_LOCKDOWN | FILE_BACKUP, .show = show_id },
	{}
};

/* Adds a file to every event's directory. Call it from a core_initcall(). */
int __init event_dir_add_file(const struct trace_file *file)
{
	for (int i = 0; i < MAX_EVENT_DIR_FILES; i++) {
		if (!event_dir_files[i].name) {
			event_dir_files[i] = *file;
			return 0;
		}
	}
	WARN_ON(true);
	return -ENOSPC;
}

static bool in_group(const struct event_group *group, const struct trace_event_file *file)
{
	return event_can_enable(file->call) &&
	       (!group->name || !strcmp(group->name, event_system(file->call)));
}

/* "0" or "1" if all events agree, "X" for a mixture, or "?" if there are no events. */
static char group_state(const struct event_group *group)
{
	struct trace_event_file *file;
	unsigned int seen = 0;

	for_each_event_file(file, group->tr)
		if (in_group(group, file))
			seen |= BIT(event_file_on(file));
	return "?01X"[seen];
}

static int show_group_enable(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%c\n", group_state(node->data));
	return 0;
}

static int set_group_enable(struct input *in)
{
	struct event_group *group = in->node.data;
	struct event_spec spec = { group->name ?: "*", "*" };

	if (!strcmp(in->text, "X") && group_state(group) == 'X')
		return 0;
	return trace_fs_parse_bool(in, &spec.on) ?: event_spec_apply(group->tr, spec, &in->why);
}

#define GROUP_FILTER_NOTE "# A filter written here goes to each event that has its fields."

static int show_group_filter(struct seq_file *m, const struct trace_node *node)
{
	const struct event_group *group = node->data;

	seq_printf(m, "%s\n", group->filter ?: GROUP_FILTER_NOTE);
	return 0;
}

/* If no event accepts the filter, report the error of the one that parsed furthest. */
static int compile_for_group(struct input *in, struct event_filter **filters)
{
	struct event_group *group = in->node.data;
	struct trace_event_file *file;
	int err = -EINVAL;

	for_each_event_file(file, group->tr) {
		struct refusal why = {};

		if (!in_group(group, file))
			continue;
		*filters = event_filter_compile(file->call, in->text, &why);
		if (*filters == ERR_PTR(-ENOMEM))
			return -ENOMEM;
		if (!IS_ERR(*filters++))
			err = 0;
		else if (why.at > in->why.at)
			in->why = why;
	}
	return err;
}

static int set_group_filter(struct input *in)
{
	struct event_group *group = in->node.data;
	struct event_filter **filters __free(kvfree) =
		kvcalloc(group->members, sizeof(*filters), GFP_KERNEL);
	char *text __free(kfree) = NULL;
	struct trace_event_file *file;
	unsigned int i = 0;
	int err = 0;

	if (!filters)
		return -ENOMEM;
	if (!strcmp(in->text, GROUP_FILTER_NOTE) && !group->filter)
		return 0;
	if (!means_no_filter(in->text) && strcmp(in->text, GROUP_FILTER_NOTE)) {
		text = kstrdup(in->text, GFP_KERNEL);
		err = text ? compile_for_group(in, filters) : -ENOMEM;
	}

	for_each_event_file(file, group->tr) {
		struct event_filter *filter;

		if (!in_group(group, file))
			continue;
		filter = filters[i++];
		if (!IS_ERR(filter) && err)
			event_filter_free(filter);
		else if (!IS_ERR(filter))
			event_file_set_filter(file, filter);
	}
	if (!err)
		swap(group->filter, text);
	return err;
}

const struct trace_file event_system_files[] = {
	{ .name = "enable", .show = show_group_enable, .set = set_group_enable },
	{ .name = "filter", .show = show_group_filter, .set = set_group_filter },
	{}
};

void event_show_header_page(struct seq_file *m, unsigned int subbuf_size)
{
	seq_printf(m, "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		      "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
		      "\tfield: " TRACE_HEADER_PAGE_OVERWRITE "\n"
		      "\tfield: char data;\toffset:16;\tsize:%u;\tsigned:0;\n",
		   subbuf_size - 16);
}

static int show_header_page(struct seq_file *m, const struct trace_node *node)
{
	event_show_header_page(m, rb_subbuf_size(node->tr->rb));
	return 0;
}

int event_show_header_event(struct seq_file *m, const struct trace_node *node)
{
	seq_puts(m, "# compressed entry header\n"
		    "\ttype_len    :    5 bits\n"
		    "\ttime_delta  :   27 bits\n"
		    "\tarray       :   32 bits\n\n"
		    "\tpadding     : type == 29\n"
		    "\ttime_extend : type == 30\n"
		    "\ttime_stamp : type == 31\n"
		    "\tdata max type_len  == 28\n");
	return 0;
}

const struct trace_file event_root_files[] = {
	{ .name = "enable", .show = show_group_enable, .set = set_group_enable },
	{ .name = "header_page", .flags = FILE_BACKUP, .show = show_header_page },
	{ .name = "header_event", .flags = FILE_BACKUP, .show = event_show_header_event },
	{}
};
