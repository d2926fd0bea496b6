// SPDX-License-Identifier: GPL-2.0
/* trace_stat/branch_annotated and branch_all: the counters that the compiler laid out. */
#include <linux/slab.h>
#include <linux/sort.h>

#include "fs/fs.h"
#include "fs/seek.h"
#include "lib/memory.h"
#include "tracers/branch/branch.h"

/* A copy of the counters, taken at open, since the code that reads them also changes them. */
struct table {
	const char *title;
	size_t count;
	struct ftrace_likely_data rows[] __counted_by(count);
};

static struct table *table_new(const char *title, size_t count)
{
	size_t size = struct_size_t(struct table, rows, count);
	struct table *table = enough_memory(size >> PAGE_SHIFT) ? kvzalloc(size, GFP_KERNEL) : NULL;

	if (table) {
		table->title = title;
		table->count = count;
	}
	return table;
}

/* The share of the second counter, which is "incorrect" or "hit"; -1 if it never ran. */
static int percent(const struct ftrace_branch_data *branch)
{
	unsigned long total = branch->miss_hit[0] + branch->miss_hit[1];

	return total ? branch->miss_hit[1] * 100 / total : -1;
}

#define compare(a, b) (((a) > (b)) - ((a) < (b)))

static int worst_first(const void *one, const void *other)
{
	const struct ftrace_branch_data *a = one, *b = other;

	return compare(percent(b), percent(a)) ?: compare(b->incorrect, a->incorrect) ?:
	       compare(a->correct, b->correct);
}

static struct table *annotated_table(void)
{
	size_t count = __stop_annotated_branch_profile - __start_annotated_branch_profile;
	struct table *table = table_new(" correct incorrect  %", count);

	if (table) {
		memcpy(table->rows, __start_annotated_branch_profile, count * sizeof(*table->rows));
		sort(table->rows, count, sizeof(*table->rows), worst_first, NULL);
	}
	return table;
}

static struct table *full_table(void)
{
	size_t count = __stop_branch_profile - __start_branch_profile;
	struct table *table = table_new("   miss      hit    %", count);

	for (size_t i = 0; table && i < count; i++)
		table->rows[i].data = __start_branch_profile[i];
	return table;
}

static void *table_start(struct seq_file *m, loff_t *pos)
{
	struct table *table = m->private;

	if (!*pos)
		return SEQ_START_TOKEN;
	return *pos <= table->count ? &table->rows[*pos - 1] : NULL;
}

static void *table_next(struct seq_file *m, void *row, loff_t *pos)
{
	++*pos;
	return table_start(m, pos);
}

static void table_stop(struct seq_file *m, void *row)
{
}

static int table_show(struct seq_file *m, void *item)
{
	const struct ftrace_likely_data *row = item;
	char constant[24] = "";
	int len = 0;

	if (item == SEQ_START_TOKEN) {
		seq_printf(m, "%-29s%-26s%-18s%s\n", ((struct table *)m->private)->title, "Function",
			   "File", "Line");
		seq_printf(m, "%-29s%-26s%-18s%s\n", " ------- ---------  -", "--------", "----", "----");
		return 0;
	}
	if (row->constant)
		len = scnprintf(constant, sizeof(constant), "/%lu", row->constant);
	seq_printf(m, "%8lu%s %*lu ", row->data.miss_hit[0], constant, max(8 - len, 0),
		   row->data.miss_hit[1]);
	if (percent(&row->data) < 0)
		seq_puts(m, "  X ");
	else
		seq_printf(m, "%3d ", percent(&row->data));
	seq_printf(m, "%-30.30s %-20.20s %d\n", row->data.func, kbasename(row->data.file),
		   row->data.line);
	return 0;
}

static const struct seq_operations table_ops = {
	.start = table_start,
	.next = table_next,
	.stop = table_stop,
	.show = table_show,
};

static int table_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	struct table *(*make)(void) = node->data;
	struct table *table = make();
	int err = table ? seq_open(file, &table_ops) : -ENOMEM;

	if (err)
		kvfree(table);
	else
		((struct seq_file *)file->private_data)->private = table;
	return err;
}

static ssize_t table_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	return trace_fs_result(file_node(file), trace_fs_seq_read(file, to, count, pos));
}

static int table_release(struct inode *inode, struct file *file)
{
	kvfree(((struct seq_file *)file->private_data)->private);
	seq_release(inode, file);
	return trace_fs_release(inode, file);
}

static const struct file_operations table_fops = {
	.open = trace_fs_open,
	.read = table_read,
	.write = trace_fs_no_write,
	.llseek = trace_fs_seq_lseek,
	.release = table_release,
};

static int create_stat_file(const char *name, struct table *(*make)(void))
{
	static const struct trace_file kind = {
		.name = "branch", .mode = 0440, .fops = &table_fops, .open = table_open,
	};
	struct dentry *dir = trace_fs_stat_dir();
	struct trace_node node = { &kind, &trace_top_level, RB_ALL_CPUS, make };

	return dir ? trace_fs_create(dir, name, &node) : -ENOMEM;
}

static int create_stat_files(struct trace_array *tr)
{
	if (tr->name)
		return 0;
	return create_stat_file("branch_annotated", annotated_table) ?:
	       IS_ENABLED(CONFIG_PROFILE_ALL_BRANCHES) ? create_stat_file("branch_all", full_table) : 0;
}

TRACE_FILE_SET(branch_files, .populate = create_stat_files,
	       .help = "  trace_stat/branch_annotated\n"
		       "\t\tHow often each likely() and unlikely() was right, the worst first.\n");
