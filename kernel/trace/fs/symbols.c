// SPDX-License-Identifier: GPL-2.0
/* saved_symbols: the symbols of freed module text, for readers of binary records. */
#include "core/modules.h"
#include "fs/control.h"
#include "lib/unloaded_symbols.h"

struct symbols_iter {
	struct trace_addr_holder holder;
	struct unloaded_symbol symbol;
};

static void *symbols_find(struct seq_file *m, loff_t pos)
{
	struct unloaded_symbol *symbol = &((struct symbols_iter *)m->private)->symbol;

	return trace_unloaded_get(pos, file_node(m->file)->tr->clock, symbol) ? symbol : NULL;
}

static void *symbols_start(struct seq_file *m, loff_t *pos)
{
	mutex_lock(&trace_mutex);
	return symbols_find(m, *pos);
}

static void *symbols_next(struct seq_file *m, void *symbol, loff_t *pos)
{
	return symbols_find(m, ++*pos);
}

static void symbols_stop(struct seq_file *m, void *symbol)
{
	mutex_unlock(&trace_mutex);
}

/* Of several names for one address, only the one that a trace shows has a size. */
static int symbols_show(struct seq_file *m, void *item)
{
	const struct unloaded_symbol *symbol = item;

	if (symbol->size)
		seq_printf(m, "%0*lx %lu %llu %s [%s]\n", BITS_PER_LONG / 4, symbol->address,
			   symbol->size, symbol->until, symbol->name, symbol->module);
	return 0;
}

static const struct seq_operations symbols_seq_ops = {
	.start = symbols_start, .next = symbols_next, .stop = symbols_stop, .show = symbols_show,
};

/* The reader may have consumed records of any age, so no symbol is pruned while this is open. */
static int symbols_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	struct symbols_iter *iter = __seq_open_private(file, &symbols_seq_ops, sizeof(*iter));

	if (!iter)
		return refuse(why, -ENOMEM, NO_MEMORY);
	trace_addr_holder_add(&iter->holder);
	return 0;
}

static ssize_t symbols_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	return trace_fs_result(file_node(file), trace_fs_seq_read(file, to, count, pos));
}

static int symbols_release(struct inode *inode, struct file *file)
{
	struct symbols_iter *iter = ((struct seq_file *)file->private_data)->private;

	scoped_guard(mutex, &trace_mutex)
		trace_addr_holder_del(&iter->holder);
	seq_release_private(inode, file);
	return trace_fs_release(inode, file);
}

static const struct file_operations symbols_fops = {
	.open = trace_fs_open,
	.read = symbols_read,
	.write = trace_fs_no_write,
	.llseek = trace_fs_seq_lseek,
	.release = symbols_release,
};

static const struct trace_file symbol_files[] = {
	{
		.name = "saved_symbols", .mode = 0440, .fops = &symbols_fops, .open = symbols_open,
		.help = "Functions of modules that records point to, and whose code has been freed.",
	},
	{}
};
TRACE_FILES(symbol_files);
