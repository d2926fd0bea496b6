// SPDX-License-Identifier: GPL-2.0
/* The files for the ring buffer's size, clock and statistics. */
#include <linux/mm.h>

#include "fs/fs.h"

/* The size that the node's CPUs have in common, or 0 if they differ. */
static unsigned long common_size(const struct trace_node *node)
{
	struct ring_buffer *rb = node->tr->rb;
	unsigned long size = 0;
	int cpu;

	if (node->cpu != RB_ALL_CPUS)
		return rb_size(rb, node->cpu);
	for_each_possible_cpu(cpu) {
		if (!rb_has_cpu(rb, cpu))
			continue;
		if (size && size != rb_size(rb, cpu))
			return 0;
		size = rb_size(rb, cpu);
	}
	return size;
}

static int show_size(struct seq_file *m, const struct trace_node *node)
{
	unsigned long kb = common_size(node) >> 10;

	if (node->cpu != RB_ALL_CPUS || (kb && node->tr->expanded))
		seq_printf(m, "%lu\n", kb);
	else if (kb)
		seq_printf(m, "%lu (expanded: %lu)\n", kb, trace_buf_bytes >> 10);
	else
		seq_puts(m, "X\n");
	return 0;
}

static int set_size(struct input *in)
{
	char *suffix = strstr(in->text, " (expanded: ");
	unsigned long kb;
	int err;

	/* What the file shows can be written back. */
	if (!strcmp(in->text, "X") && !common_size(&in->node))
		return 0;
	if (suffix && in->text[strlen(in->text) - 1] == ')') {
		if (!in->node.tr->expanded)
			return 0;
		in->text = suffix + strlen(" (expanded: ");
		in->text[strlen(in->text) - 1] = '\0';
	}

	err = trace_fs_parse_uint(in, ULONG_MAX, &kb);
	if (err)
		return err;
	if (!kb)
		return refuse(&in->why, -EINVAL, "'0' is no size; free_buffer gives the memory back");
	if (kb > totalram_pages() << (PAGE_SHIFT - 10))
		return refuse(&in->why, -ENOMEM, "'%lu' KiB is more than this machine has", kb);
	return trace_resize_buffer(in->node.tr, kb << 10, in->node.cpu, &in->why);
}

static int show_total_size(struct seq_file *m, const struct trace_node *node)
{
	unsigned long kb = 0, cpus = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		if (rb_has_cpu(node->tr->rb, cpu)) {
			kb += rb_size(node->tr->rb, cpu) >> 10;
			cpus++;
		}
	}
	if (node->tr->expanded)
		seq_printf(m, "%lu\n", kb);
	else
		seq_printf(m, "%lu (expanded: %lu)\n", kb, cpus * (trace_buf_bytes >> 10));
	return 0;
}

static ssize_t free_buffer_write(struct file *file, const char __user *from, size_t count,
				 loff_t *pos)
{
	return count;
}

/* Shrinks on close, so that a tool which holds the file open cleans up even if it is killed. */
static int free_buffer_release(struct inode *inode, struct file *file)
{
	const struct trace_node *node = file_node(file);
	struct refusal why = {};

	scoped_guard(mutex, &trace_mutex) {
		if (option_bit_on(node->tr, OPT_DISABLE_ON_FREE))
			rb_set_on(node->tr->rb, false);
		if (trace_resize_buffer(node->tr, 1, RB_ALL_CPUS, &why))
			trace_fs_refuse(node, 0, "%s", why.text);
	}
	return trace_fs_release(inode, file);
}

static const struct file_operations free_buffer_fops = {
	.open = trace_fs_open,
	.read = trace_fs_no_read,
	.write = free_buffer_write,
	.release = free_buffer_release,
};

static int show_clock(struct seq_file *m, const struct trace_node *node)
{
	for (const struct trace_clock_def *clock = trace_clocks; clock->name; clock++)
		seq_printf(m, clock == node->tr->clock ? "[%s]%c" : "%s%c", clock->name,
			   clock[1].name ? ' ' : '\n');
	return 0;
}

static int set_clock(struct input *in)
{
	return trace_set_clock_by_name(in->node.tr, trace_fs_parse_choice(in), &in->why);
}

static void show_ts(struct seq_file *m, const char *what, const struct trace_array *tr, u64 ts)
{
	u64 us = DIV_ROUND_CLOSEST_ULL(ts, NSEC_PER_USEC);

	if (tr->clock->in_ns)
		seq_printf(m, "%s ts: %5llu.%06llu\n", what, us / USEC_PER_SEC, us % USEC_PER_SEC);
	else
		seq_printf(m, "%s ts: %llu\n", what, ts);
}

static int show_stats(struct seq_file *m, const struct trace_node *node)
{
	struct rb_stats stats;

	rb_get_stats(node->tr->rb, node->cpu, &stats);
	seq_printf(m, "entries: %llu\noverrun: %llu\ncommit overrun: %llu\nbytes: %llu\n",
		   stats.entries, stats.overrun, stats.commit_overrun, stats.bytes);
	show_ts(m, "oldest event", node->tr, stats.oldest_ts);
	show_ts(m, "now", node->tr, rb_now(node->tr->rb));
	seq_printf(m, "dropped events: %llu\nread events: %llu\n", stats.dropped, stats.read);
	return 0;
}

static const struct trace_file buffer_files[] = {
	{
		.name = "buffer_size_kb", .flags = FILE_PER_CPU | FILE_BACKUP,
		.show = show_size, .set = set_size,
		.help = "The ring buffer's size for each CPU; X if they differ.",
	}, {
		.name = "buffer_total_size_kb", .flags = FILE_BACKUP, .show = show_total_size,
		.help = "The sum of buffer_size_kb over all CPUs.",
	}, {
		.name = "free_buffer", .mode = 0200, .fops = &free_buffer_fops,
		.help = "Closing it shrinks the ring buffer to its minimum size.",
	}, {
		.name = "trace_clock", .flags = FILE_BACKUP, .show = show_clock, .set = set_clock,
		.help = "The clock for timestamps. A change empties the ring buffer.",
	}, {
		.name = "stats", .flags = FILE_CPU_ONLY | FILE_BACKUP, .show = show_stats,
		.help = "How many records this CPU holds, has lost and has given to readers.",
	},
	{}
};
TRACE_FILES(buffer_files);
