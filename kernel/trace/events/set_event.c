// SPDX-License-Identifier: GPL-2.0
/* The files about all events: their lists, set_event, and the PID filters. */
#include "events/events.h"
#include "events/trigger/trigger.h"
#include "fs/pids.h"

static int show_events(struct seq_file *m, const struct trace_node *node)
{
	bool all = !node->file->list;
	struct trace_event_file *file;

	for_each_event_file(file, node->tr)
		if (event_can_enable(file->call) && (all || event_file_on(file)))
			seq_printf(m, "%s:%s\n", event_system(file->call),
				   trace_event_name(file->call));
	if (!all)
		event_show_waiting(m, node->tr);
	return 0;
}

#define NAME_COLUMN 32

static void show_name_column(struct seq_file *m, const struct trace_event_file *file)
{
	seq_setwidth(m, NAME_COLUMN - 1);
	seq_printf(m, "%s:%s", event_system(file->call), trace_event_name(file->call));
	seq_pad(m, ' ');
}

static int show_filters(struct seq_file *m, const struct trace_node *node)
{
	struct trace_event_file *file;

	for_each_event_file(file, node->tr) {
		const struct event_filter *filter =
			rcu_dereference_protected(file->filter, lockdep_is_held(&trace_mutex));

		if (!filter)
			continue;
		show_name_column(m, file);
		seq_printf(m, "%s\n", event_filter_text(filter));
	}
	return 0;
}

static int show_triggers(struct seq_file *m, const struct trace_node *node)
{
	struct trace_event_file *file;
	struct trigger *trigger;

	for_each_event_file(file, node->tr) {
		for_each_trigger(trigger, file) {
			show_name_column(m, file);
			trigger->kind->show(m, trigger);
			seq_putc(m, '\n');
		}
	}
	return 0;
}

static int set_event_begin(struct input *in, bool replace)
{
	struct event_spec none = { "*", "*", false };
	int err = replace ? event_select(&in->txn, in->node.tr, none, NULL) : 0;

	/* A driver's instance may have no events at all. */
	return err == -EINVAL ? 0 : err;
}

static int set_event_add(struct input *in)
{
	return event_select(&in->txn, in->node.tr, event_spec_parse(in->text), &in->why);
}

/*
 * Whether the last word of a write may continue in the next write. Tools write one name
 * without a newline and expect it to take effect, so a complete name is never held back.
 */
static bool is_incomplete(struct input *in)
{
	bool open_ended = strchr(in->text, '\0')[-1] == ':';
	struct event_spec spec = event_spec_parse(in->text);
	struct trace_event_file *file;
	bool started = !*spec.name;

	if (spec.module)
		return !*spec.module;
	if (spec.system && event_file_find(in->node.tr, spec.system, spec.name))
		return false;
	for_each_event_file(file, in->node.tr) {
		const char *system = event_system(file->call);

		if (!open_ended && event_matches(file->call, spec.system, spec.name))
			return false;
		if (spec.system && !event_matches(file->call, spec.system, "*"))
			continue;
		started = started || open_ended ||
			  str_has_prefix(trace_event_name(file->call), spec.name) ||
			  (!spec.system && str_has_prefix(system, spec.name));
	}
	return started;
}

static const struct list_ops event_list = {
	.begin = set_event_begin, .add = set_event_add, .unfinished = is_incomplete, .immediate = true,
};

static struct pid_filter *pids_of(struct trace_array *tr)
{
	return &tr->event_pids;
}

static int pids_changed(struct trace_array *tr, struct refusal *why)
{
	event_refresh_all(tr);
	return 0;
}

static const struct trace_file event_list_files[] = {
	{
		.name = "available_events", .flags = FILE_TOP_ONLY, .show = show_events,
		.help = "Every event, as system:event.",
	}, {
		.name = "set_event", .show = show_events, .list = &event_list,
		.help = "The enabled events. Takes system:event, either name alone, and globs;\n"
			"\t\t! before one disables it.\n"
			"\t\tCan enable module events via: :mod:<module>, now and at each later load.",
	}, {
		.name = "show_event_filters", .show = show_filters,
		.help = "Each event that has a filter, and the filter.",
	}, {
		.name = "show_event_triggers", .show = show_triggers,
		.help = "Each trigger, after the name of its event.",
	}, {
		.name = "set_event_pid", PID_FILE(PIDS_ONLY, pids_of, pids_changed),
		.help = "Record events only in these tasks; with event-fork, in their children too.\n"
			"\t\tIn all four pid files, tgid:<pid> is every thread of a process.",
	}, {
		.name = "set_event_notrace_pid", PID_FILE(PIDS_NEVER, pids_of, pids_changed),
		.help = "Never record events in these tasks.",
	},
	{}
};
TRACE_FILES(event_list_files);
