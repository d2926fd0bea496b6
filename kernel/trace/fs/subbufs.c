// SPDX-License-Identifier: GPL-2.0
/* The settings for binary readers: wakeup watermark, sub-buffer size and timestamp mode. */
#include "fs/fs.h"

static int percent_show(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%d\n", node->tr->buffer_percent);
	return 0;
}

static int percent_set(struct input *in)
{
	unsigned long percent;
	int err = trace_fs_parse_uint(in, 100, &percent);

	if (!err)
		WRITE_ONCE(in->node.tr->buffer_percent, percent);
	return err;
}

static int size_show(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%u\n", rb_subbuf_size(node->tr->rb) / SZ_1K);
	return 0;
}

static int size_set(struct input *in)
{
	unsigned long kb;
	int err = trace_fs_parse_uint(in, (PAGE_SIZE << RB_ORDER_MAX) / SZ_1K, &kb);

	if (err)
		return err;
	if (!kb)
		return refuse(&in->why, -EINVAL, "a sub-buffer of '%.64s' KiB holds nothing", in->text);

	err = rb_set_order(in->node.tr->rb, get_order(kb * SZ_1K));
	if (err == -EBUSY)
		return refuse(&in->why, err, "cannot change to '%lu' KiB: %s", kb,
			      buffer_busy_reason(in->node.tr));
	if (err)
		return refuse(&in->why, err, "no memory for sub-buffers of '%lu' KiB", kb);
	return 0;
}

/* Tools read this file. No buffer uses absolute mode, and nothing on stock 6.12 selects it. */
static int timestamp_mode_show(struct seq_file *m, const struct trace_node *node)
{
	seq_puts(m, "[delta] absolute\n");
	return 0;
}

static const struct trace_file subbuf_files[] = {
	{
		.name = "buffer_percent",
		.help = "how full a CPU's buffer is when its binary readers wake; 0 for any record",
		.show = percent_show,
		.set = percent_set,
	},
	{
		.name = "buffer_subbuf_size_kb",
		.flags = FILE_BACKUP,
		.help = "size of a sub-buffer, and so of the largest record; a change clears the trace",
		.show = size_show,
		.set = size_set,
	},
	{
		.name = "timestamp_mode",
		.flags = FILE_BACKUP,
		.help = "how binary records carry their time",
		.show = timestamp_mode_show,
	},
	{ }
};
TRACE_FILES(subbuf_files);
