// SPDX-License-Identifier: GPL-2.0
/* The files snapshot and snapshot_raw. "snapshot" takes commands, and reads like "trace". */
#include "core/snapshot.h"
#include "fs/control.h"
#include "fs/read_text.h"

/* Scripts look for the two lines with stars. */
#define USAGE								\
	"#\n"								\
	"# Write 1 to move the current trace here; tracing continues.\n"	\
	"# Write 2 to empty this file, or 0 to give its memory back.\n"

static const char *snapshot_notice(const struct trace_node *node)
{
	if (!node->tr->has_snapshot)
		return "#\n# * Snapshot is freed *\n" USAGE;
	if (rb_empty(node->tr->snapshot, node->cpu))
		return "#\n# * Snapshot is allocated *\n" USAGE;
	return NULL;
}

static int find_snapshot(const struct trace_node *node, struct text_source *source,
			 struct refusal *why)
{
	*source = (struct text_source){ node->tr->snapshot, snapshot_notice(node) };
	return trace_snapshot_check(node->tr, why);
}

static int snapshot_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	return file->f_mode & FMODE_READ ? trace_fs_text_open(file, node, find_snapshot, why) : 0;
}

static int snapshot_command(struct input *in)
{
	struct trace_array *tr = in->node.tr;
	int cpu = in->node.cpu;
	unsigned long what;
	int err = trace_fs_parse_uint(in, ULONG_MAX, &what) ?: trace_snapshot_check(tr, &in->why);

	if (err)
		return err;
	if (what == 0 && cpu != RB_ALL_CPUS)
		return refuse(&in->why, -EINVAL, "'0' frees all CPUs' snapshot; use the main file");
	if (what == 0)
		return trace_snapshot_free(tr, &in->why);
	if (what > 1) {
		if (tr->has_snapshot)
			rb_reset(tr->snapshot, cpu);
		return 0;
	}

	if (cpu != RB_ALL_CPUS && !rb_has_cpu(tr->rb, cpu))
		return refuse(&in->why, -EBUSY, NEVER_ONLINE, cpu);
	err = trace_snapshot_alloc(tr, &in->why);
	if (!err && rb_swap(tr->rb, tr->snapshot, cpu))
		err = refuse(&in->why, -EBUSY, "no 'snapshot' while a reader has the buffer mapped");
	return err;
}

static ssize_t snapshot_write(struct file *file, const char __user *from, size_t count,
			      loff_t *pos)
{
	struct input in = { .node = *file_node(file) };

	return trace_fs_write_value(&in, snapshot_command, from, count) ?: count;
}

static const struct file_operations snapshot_fops = {
	.open = trace_fs_open,
	.read_iter = trace_fs_text_read,
	.splice_read = copy_splice_read,
	.write = snapshot_write,
	.llseek = trace_fs_text_seek,
	.release = trace_fs_text_release,
};

/* A reader can wait for the first snapshot, so it needs a buffer before one is allocated. */
static int snapshot_raw_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	struct trace_array *tr = node->tr;

	if (!tr->snapshot)	/* Pairs with the acquire in trace_snapshot_take(): the buffer is whole. */
		smp_store_release(&tr->snapshot, rb_create_min_snapshot(tr->rb));
	return trace_fs_raw_open(file, node, tr->snapshot);
}

static const struct trace_file snapshot_files[] = {
	{
		.name = "snapshot", .flags = FILE_PER_CPU | FILE_SNAPSHOT,
		.mode = 0640, .fops = &snapshot_fops, .open = snapshot_open,
		.help = "1 moves the current trace here, 2 empties it, 0 frees it.",
	}, {
		.name = "snapshot_raw", .flags = FILE_CPU_ONLY | FILE_SNAPSHOT,
		.mode = 0440, .fops = &trace_fs_raw_fops, .open = snapshot_raw_open,
		.help = "consume the snapshot's sub-buffers by read or splice",
	},
	{}
};
TRACE_FILES(snapshot_files);
