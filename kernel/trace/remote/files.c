// SPDX-License-Identifier: GPL-2.0
/* A remote's directory, and its control files. Refusals go to the top level's error_log. */
#include <linux/slab.h>
#include <linux/tracefs.h>

#include "events/files.h"
#include "remote/remote.h"

static int show_on(struct seq_file *m, const struct trace_node *node)
{
	struct trace_remote *remote = node->data;

	guard(mutex)(&remote->lock);
	seq_printf(m, "%d\n", remote->on);
	return 0;
}

static int set_on(struct input *in)
{
	struct trace_remote *remote = in->node.data;
	bool on;

	guard(mutex)(&remote->lock);
	return trace_fs_parse_bool(in, &on) ?: trace_remote_set_on(remote, on, &in->why);
}

static int show_size(struct seq_file *m, const struct trace_node *node)
{
	struct trace_remote *remote = node->data;

	guard(mutex)(&remote->lock);
	seq_printf(m, "%lu (%sloaded)\n", remote->bytes / SZ_1K, remote->buffers ? "" : "un");
	return 0;
}

static int set_size(struct input *in)
{
	struct trace_remote *remote = in->node.data;
	unsigned long kb;
	int err = trace_fs_parse_uint(in, U32_MAX, &kb);

	if (err)
		return err;
	if (!kb)
		return refuse(&in->why, -EINVAL, "a buffer of '0' KiB would hold nothing");
	guard(mutex)(&remote->lock);
	if (remote->buffers)
		return refuse(&in->why, -EBUSY,
			      "the buffer is loaded: turn 'tracing_on' off, and empty and close trace");
	remote->bytes = kb * SZ_1K;
	return 0;
}

static const struct trace_file remote_files[] = {
	{ .name = "tracing_on", .show = show_on, .set = set_on },
	{ .name = "buffer_size_kb", .show = show_size, .set = set_size },
	{}
};

static int enable_event(struct remote_event *event, bool on, struct refusal *why)
{
	struct trace_remote *remote = event->remote;
	int err;

	lockdep_assert_held(&trace_mutex);
	guard(mutex)(&remote->lock);
	err = event->enabled == on ? 0 : remote->callbacks->enable_event(event->id, on, remote->driver);
	if (err)
		return refuse(why, err, "the remote cannot switch '%s': %pe", event->name, ERR_PTR(err));
	event->enabled = on;
	return 0;
}

static int show_enable(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", ((struct remote_event *)node->data)->enabled);
	return 0;
}

static int set_enable(struct input *in)
{
	bool on;

	return trace_fs_parse_bool(in, &on) ?: enable_event(in->node.data, on, &in->why);
}

static int show_id(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", ((struct remote_event *)node->data)->id);
	return 0;
}

static int show_format(struct seq_file *m, const struct trace_node *node)
{
	static const struct trace_event_fields header[] = {
		{ "unsigned short", "common_type", .size = sizeof(struct remote_event_hdr) }, {}
	};
	const struct remote_event *event = node->data;

	seq_printf(m, "name: %s\nID: %d\nformat:\n", event->name, event->id);
	event_show_fields(m, header);
	if (event->fields->type)
		event_show_fields(m, event->fields);
	seq_printf(m, "print fmt: %s\n", event->print_fmt);
	return 0;
}

static const struct trace_file event_files[] = {
	{ .name = "enable", .show = show_enable, .set = set_enable },
	{ .name = "id", .show = show_id },
	{ .name = "format", .show = show_format },
	{}
};

static int show_enable_all(struct seq_file *m, const struct trace_node *node)
{
	const struct trace_remote *remote = node->data;
	unsigned int seen = 0;

	for (size_t i = 0; i < remote->nr_events; i++)
		seen |= BIT(remote->events[i].enabled);
	seq_printf(m, "%c\n", "?01X"[seen]);
	return 0;
}

static int set_enable_all(struct input *in)
{
	struct trace_remote *remote = in->node.data;
	bool on;
	int err = trace_fs_parse_bool(in, &on);

	for (size_t i = 0; !err && i < remote->nr_events; i++)
		err = enable_event(&remote->events[i], on, &in->why);
	return err;
}

static int show_header_page(struct seq_file *m, const struct trace_node *node)
{
	event_show_header_page(m, PAGE_SIZE);
	return 0;
}

static const struct trace_file events_files[] = {
	{ .name = "enable", .show = show_enable_all, .set = set_enable_all },
	{ .name = "header_page", .show = show_header_page },
	{ .name = "header_event", .show = event_show_header_event },
	{}
};

static bool add_files(struct dentry *dir, const struct trace_file *file, void *data, int cpu)
{
	for (; dir && file->name; file++) {
		struct trace_node *node = kmalloc(sizeof(*node), GFP_KERNEL);

		if (!node)
			return false;
		*node = (struct trace_node){ file, &trace_top_level, cpu, data };
		if (!trace_fs_create_node(dir, file->name, node)) {
			kfree(node);
			return false;
		}
	}
	return dir;
}

static bool add_cpus(struct trace_remote *remote, struct dentry *parent)
{
	struct dentry *dir = tracefs_create_dir("per_cpu", parent);
	char name[16];
	int cpu;

	for_each_possible_cpu(cpu) {
		snprintf(name, sizeof(name), "cpu%d", cpu);
		if (!dir || !add_files(tracefs_create_dir(name, dir), trace_remote_text_files, remote, cpu))
			return false;
	}
	return true;
}

/* The events are in one system, which has the remote's name. */
static bool add_events(struct trace_remote *remote, struct dentry *parent, const char *name)
{
	struct dentry *dir = tracefs_create_dir("events", parent);

	dir = add_files(dir, events_files, remote, RB_ALL_CPUS) ? tracefs_create_dir(name, dir) : NULL;
	for (size_t i = 0; dir && i < remote->nr_events; i++)
		if (!add_files(tracefs_create_dir(remote->events[i].name, dir), event_files,
			       &remote->events[i], RB_ALL_CPUS))
			return false;
	return dir;
}

/* After a failure the remote and the nodes stay allocated, since a file may have been opened. */
int trace_remote_create_files(struct trace_remote *remote, const char *name)
{
	static DEFINE_MUTEX(root_lock);
	static struct dentry *root;
	struct dentry *dir;
	int err = -ENOMEM;

	guard(mutex)(&root_lock);
	root = root ?: tracefs_create_dir("remotes", NULL);
	dir = root ? tracefs_create_dir(name, root) : NULL;
	if (add_files(dir, remote_files, remote, RB_ALL_CPUS) &&
	    add_files(dir, trace_remote_text_files, remote, RB_ALL_CPUS) &&
	    add_cpus(remote, dir) && add_events(remote, dir, name))
		err = remote->callbacks->init ? remote->callbacks->init(dir, remote->driver) : 0;
	if (err)
		tracefs_remove(dir);
	return err;
}
