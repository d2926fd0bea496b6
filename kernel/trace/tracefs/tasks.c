// SPDX-License-Identifier: GPL-2.0
/* What a client needs to make text of binary records: task names and constant strings. */
#include "instance/comms.h"
#include "instance/printk.h"
#include "tracefs/tracefs.h"

static int show_comms(struct seq_file *m, const struct trace_node *node)
{
	struct task_name name;

	for (unsigned int i = 0; i < comms_size(); i++) {
		if (!comms_get(i, &name))
			continue;
		seq_printf(m, "%d ", name.pid);
		seq_escape_str(m, name.comm, ESCAPE_SPACE | ESCAPE_SPECIAL, "\n\r\e");
		seq_putc(m, '\n');
	}
	return 0;
}

static int show_tgids(struct seq_file *m, const struct trace_node *node)
{
	struct task_name name;

	for (unsigned int i = 0; i < comms_size(); i++)
		if (comms_get(i, &name))
			seq_printf(m, "%d %d\n", name.pid, name.tgid);
	return 0;
}

static int show_size(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%u\n", comms_size());
	return 0;
}

static int set_size(struct input *in)
{
	unsigned long size;
	int err = input_number(in, MAX_SAVED_COMMS, &size);

	if (!err && !size)
		err = refuse(&in->why, -EINVAL, "'0' is too few; norecord-cmd saves no names");
	return err ?: comms_resize(size);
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
	printk_formats_for_each(show_format, m);
	return 0;
}

static const struct trace_file task_files[] = {
	{
		.name = "saved_cmdlines", .flags = FILE_TOP_ONLY, .show = show_comms,
		.help = "The name of each task that has written a record.",
	}, {
		.name = "saved_tgids", .flags = FILE_TOP_ONLY, .show = show_tgids,
		.help = "The process of each.",
	}, {
		.name = "saved_cmdlines_size", .flags = FILE_TOP_ONLY,
		.show = show_size, .set = set_size,
		.help = "How many tasks are remembered, up to " __stringify(MAX_SAVED_COMMS) ".",
	}, {
		.name = "printk_formats", .flags = FILE_TOP_ONLY, .show = show_formats,
		.help = "The constant strings that records point to, by address.",
	},
	{}
};
TRACE_FILES(task_files);
