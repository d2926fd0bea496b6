// SPDX-License-Identifier: GPL-2.0
/* The file "hist" in an event's directory. */
#include <linux/poll.h>

#include "events/files.h"
#include "fs/control.h"
#include "fs/read_text.h"
#include "hist/hist.h"

struct hist_reader {
	struct trace_event_file *event;
	struct trace_node node;
	struct hist_view *view;
	u64 hits_read, hits_polled;	/* as they were at the last read, and the last poll */
};

static void *item_at(struct hist_reader *reader, loff_t *pos)
{
	return *pos < hist_view_items(reader->view) ? pos : NULL;
}

/* Reading from the beginning creates a new view. */
static void *view_start(struct seq_file *m, loff_t *pos)
{
	struct hist_reader *reader = m->private;

	if (!*pos || IS_ERR_OR_NULL(reader->view)) {
		hist_view_free(reader->view);
		reader->view = hist_view_create(reader->event);
		if (IS_ERR(reader->view))
			return reader->view;
		reader->hits_read = hist_view_hits(reader->view);
		reader->hits_polled = reader->hits_read;
	}
	return item_at(reader, pos);
}

static void *view_next(struct seq_file *m, void *item, loff_t *pos)
{
	++*pos;
	return item_at(m->private, pos);
}

static void view_stop(struct seq_file *m, void *item)
{
}

static int view_show(struct seq_file *m, void *item)
{
	hist_view_show(m, ((struct hist_reader *)m->private)->view, *(loff_t *)item);
	return 0;
}

static const struct seq_operations view_seq_ops = {
	.start = view_start, .next = view_next, .stop = view_stop, .show = view_show,
};

static struct hist_reader *reader_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

static int open_hist(struct inode *inode, struct file *file)
{
	static const struct trace_file hist_file = { .name = "hist" };
	struct trace_event_file *event = inode->i_private;
	struct trace_node node = { .file = &hist_file, .tr = event->tr, .gone = &event->gone };
	struct hist_reader *reader;
	int err;

	guard(mutex)(&trace_mutex);
	err = trace_fs_lockdown() ?: event->gone ? -ENODEV : 0;
	if (err)
		return err;
	reader = __seq_open_private(file, &view_seq_ops, sizeof(*reader));
	if (!reader)
		return trace_fs_result(&node, -ENOMEM);
	reader->event = event;
	reader->node = node;
	reader->hits_polled = hist_hits(event, false);
	trace_instance_get(node.tr);
	return 0;
}

static loff_t hist_result(struct file *file, loff_t result)
{
	const struct trace_node *node = &reader_of(file)->node;

	if (result == -EDQUOT)
		return trace_fs_refuse(node, -ENOMEM, READER_LIMIT_MSG, rb_budget_limit() / SZ_1M);
	return result < 0 ? trace_fs_result(node, result) : result;
}

static ssize_t read_hist(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	return hist_result(file, trace_fs_seq_read(file, to, count, pos));
}

/* Programs try SEEK_END on any file, so -EINVAL is not logged. */
static loff_t seek_hist(struct file *file, loff_t offset, int whence)
{
	loff_t pos = trace_fs_seq_lseek(file, offset, whence);

	return pos == -EINVAL ? pos : hist_result(file, pos);
}

static ssize_t write_hist(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	return trace_fs_refuse(&reader_of(file)->node, -EINVAL,
			       "this file can only be read; 'trigger' makes and clears histograms");
}

/* POLLIN: there are hits that were not read. POLLPRI: there are new ones since the last poll. */
static __poll_t poll_hist(struct file *file, poll_table *table)
{
	struct hist_reader *reader = reader_of(file);
	__poll_t events = 0;
	u64 hits;

	poll_wait(file, &event_pollers, table);
	guard(mutex)(&trace_mutex);
	if (reader->event->gone)
		return EPOLLERR;
	hits = hist_hits(reader->event, true);
	if (hits != reader->hits_read)
		events |= EPOLLIN | EPOLLRDNORM;
	if (hits != reader->hits_polled)
		events |= EPOLLPRI;
	reader->hits_polled = hits;
	return events;
}

static int release_hist(struct inode *inode, struct file *file)
{
	struct hist_reader *reader = reader_of(file);

	hist_view_free(reader->view);
	trace_instance_put(reader->node.tr);
	return seq_release_private(inode, file);
}

static const struct file_operations hist_fops = {
	.open = open_hist,
	.read = read_hist,
	.write = write_hist,
	.llseek = seek_hist,
	.poll = poll_hist,
	.release = release_hist,
};

static int __init add_hist_file(void)
{
	return event_dir_add_file(&(struct trace_file){ "hist", .mode = 0440, .fops = &hist_fops });
}
core_initcall(add_hist_file);

static const struct trace_file hist_help[] = { {} };

TRACE_FILES(hist_help, .help =
	"  events/SYSTEM/EVENT/hist\n"
	"\t\tThe tables made by this trigger, whose parts may come in any order:\n"
	"\t\thist:keys=KEY,...[:vals=VALUE,...][:sort=COLUMN[.descending],...][:size=ENTRIES]\n"
	"\t\t  [:name=SHARED][:clock=CLOCK][:nohitcount][:pause][:continue][:clear]\n"
	"\t\t  [:<var1>=<field|var_ref|numeric_literal>,...][:HANDLER.ACTION] [if FILTER]\n"
	"\t\tA KEY can be any field, or the special string 'common_stacktrace', or\n"
	"\t\tcommon_cpu, common_comm, common_tgid, common_cgroup[.path] or common_timestamp.\n"
	"\t\tIt may end in .hex, .sym,\n"
	"\t\t.sym-offset, .execname, .syscall, .log2, .buckets=WIDTH, .usecs or .stacktrace;\n"
	"\t\ta VALUE in .hex, .percent or .graph. + - * / make expressions, and $var reads\n"
	"\t\twhat another event stored under the same key.\n"
	"\t\tHANDLER: onmatch(SYSTEM.EVENT), onmax(var) or onchange(var)\n"
	"\t\tACTION: trace(<synthetic_event>,param list), save(FIELD,...)"
#ifdef CONFIG_TRACER_SNAPSHOT
	" or snapshot()"
#endif
	"\n\t\tenable_hist:SYSTEM:EVENT and disable_hist:SYSTEM:EVENT continue and pause the\n"
	"\t\thistograms of another event.\n");
