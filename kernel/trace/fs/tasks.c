// SPDX-License-Identifier: GPL-2.0
/* The files that user space needs to format binary records: task names and printk formats. */
#include "core/comms.h"
#include "core/printk.h"
#include "core/tgids.h"
#include "fs/fs.h"

/* An index runs over the saved task names, and for saved_tgids then over the TGID map. */
struct task_list {
	bool (*get)(unsigned int index, struct task_name *name);
	void (*show)(struct seq_file *m, const struct task_name *name);
};

static void show_comm(struct seq_file *m, const struct task_name *name)
{
	seq_printf(m, "%d ", name->pid);
	seq_escape_str(m, name->comm, ESCAPE_SPACE | ESCAPE_SPECIAL, "\n\r\e");
	seq_putc(m, '\n');
}

static bool get_tgid(unsigned int index, struct task_name *name)
{
	if (index >= trace_comm_size())
		return trace_tgid_get(index - trace_comm_size(), &name->pid, &name->tgid);
	return trace_comm_get(index, name) && !trace_tgid_find(name->pid, NULL);
}

static void show_tgid(struct seq_file *m, const struct task_name *name)
{
	seq_printf(m, "%d %d\n", name->pid, name->tgid);
}

static struct task_list comm_list = { trace_comm_get, show_comm };
static struct task_list tgid_list = { get_tgid, show_tgid };

static void *find_task(struct seq_file *m, loff_t *pos)
{
	const struct task_list *list = trace_fs_seq_node(m)->data;
	unsigned int end = trace_comm_size() + (list == &tgid_list ? trace_tgid_size() : 0);

	for (; *pos < end; ++*pos)
		if (list->get(*pos, trace_fs_seq_state(m)))
			return trace_fs_seq_state(m);
	return NULL;
}

static void *tasks_start(struct seq_file *m, loff_t *pos)
{
	mutex_lock(&trace_mutex);
	return find_task(m, pos);
}

static void *tasks_next(struct seq_file *m, void *name, loff_t *pos)
{
	++*pos;
	return find_task(m, pos);
}

static void tasks_stop(struct seq_file *m, void *name)
{
	mutex_unlock(&trace_mutex);
}

static int tasks_show(struct seq_file *m, void *name)
{
	const struct task_list *list = trace_fs_seq_node(m)->data;

	list->show(m, name);
	return 0;
}

static const struct seq_operations task_seq_ops = {
	.start = tasks_start, .next = tasks_next, .stop = tasks_stop, .show = tasks_show,
};

static int show_size(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%u\n", trace_comm_size());
	return 0;
}

static int set_size(struct input *in)
{
	unsigned long size;
	int err = trace_fs_parse_uint(in, MAX_SAVED_COMMS, &size);

	if (!err && !size)
		err = refuse(&in->why, -EINVAL, "'0' is too few; norecord-cmd saves no names");
	return err ?: trace_comm_resize(size);
}

static void show_format(const char *text, void *data)
{
	struct seq_file *m = data;

	seq_printf(m, "0x%lx : \"", (unsigned long)text);
	seq_escape_str(m, text, ESCAPE_SPACE | ESCAPE_SPECIAL, "\n\t\"");
	seq_puts(m, "\"\n");
}

static int show_formats(struct seq_file *m, const struct trace_node *node)
{
	trace_printk_fmt_walk(show_format, m);
	return 0;
}

static const struct trace_file task_files[] = {
	{
		.name = "saved_cmdlines", .flags = FILE_TOP_ONLY, .data = &comm_list,
		.seq_ops = &task_seq_ops, .seq_size = sizeof(struct task_name),
		.help = "The name of each task that has written a record.",
	}, {
		.name = "saved_tgids", .flags = FILE_TOP_ONLY, .data = &tgid_list,
		.seq_ops = &task_seq_ops, .seq_size = sizeof(struct task_name),
		.help = "The process (TGID) of each task in the trace.",
	}, {
		.name = "saved_cmdlines_size", .flags = FILE_TOP_ONLY,
		.show = show_size, .set = set_size,
		.help = "How many tasks' names are kept, up to " __stringify(MAX_SAVED_COMMS) ".",
	}, {
		.name = "printk_formats", .flags = FILE_TOP_ONLY, .show = show_formats,
		.help = "The constant strings that records point to, by address.",
	},
	{}
};
TRACE_FILES(task_files);
