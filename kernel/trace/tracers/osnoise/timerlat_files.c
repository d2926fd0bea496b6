// SPDX-License-Identifier: GPL-2.0
/* timerlat's part of osnoise/, with per_cpu/cpuN/timerlat_fd. */
#include <linux/tracefs.h>

#include "fs/control.h"
#include "tracers/osnoise/osnoise.h"

static int fd_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	file->private_data = timerlat_user_new(node->cpu, why);
	return PTR_ERR_OR_ZERO(file->private_data);
}

/* A read waits for the next period, and returns no data. */
static ssize_t fd_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	struct refusal why = {};

	return trace_fs_explain(file_node(file), timerlat_user_wait(file->private_data, &why), &why);
}

static int fd_release(struct inode *inode, struct file *file)
{
	scoped_guard(mutex, &trace_mutex)
		timerlat_user_free(file->private_data);
	return trace_fs_release(inode, file);
}

static const struct file_operations fd_fops = {
	.open = trace_fs_open,
	.read = fd_read,
	.write = trace_fs_no_write,
	.llseek = generic_file_llseek,
	.release = fd_release,
};

static const struct trace_file fd_file = {
	.name = "timerlat_fd", .mode = 0440, .fops = &fd_fops, .open = fd_open,
};

static const struct trace_file files[] = {
	SAMPLING_SETTING("print_stack", timerlat_print_stack),
	SAMPLING_SETTING("timerlat_align_us", timerlat_align),
	SAMPLING_SETTING("timerlat_period_us", timerlat_period),
	{}
};

int timerlat_create_files(struct dentry *dir)
{
	struct dentry *per_cpu = tracefs_create_dir("per_cpu", dir);
	struct trace_node node = { .file = &fd_file, .tr = &trace_top_level };

	if (!per_cpu)
		return -ENOMEM;
	for_each_possible_cpu(node.cpu) {
		struct dentry *cpu_dir;
		char name[16];

		snprintf(name, sizeof(name), "cpu%d", node.cpu);
		cpu_dir = tracefs_create_dir(name, per_cpu);
		if (!cpu_dir || trace_fs_create(cpu_dir, fd_file.name, &node))
			return -ENOMEM;
	}
	return trace_fs_fill_subdir(&trace_top_level, dir, files);
}
