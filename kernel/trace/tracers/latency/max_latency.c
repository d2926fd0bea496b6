// SPDX-License-Identifier: GPL-2.0
/* tracing_max_latency. */
#include <linux/fsnotify.h>
#include <linux/slab.h>

#include "core/latency_report.h"
#include "fs/fs.h"

static int show_most(struct seq_file *m, const struct trace_node *node)
{
	seq_printf(m, "%lu\n", READ_ONCE(instance_latency(node->tr)->most) / NSEC_PER_USEC);
	return 0;
}

static int set_most(struct input *in)
{
	unsigned long us;
	int err = input_number(in, ULONG_MAX / NSEC_PER_USEC, &us);

	if (!err)
		WRITE_ONCE(instance_latency(in->node.tr)->most, us * NSEC_PER_USEC);
	return err;
}

static const struct trace_file latency_files[] = {
	{
		.name = "tracing_max_latency", .show = show_most, .set = set_most,
		.help = "The worst that the latency tracer has seen, in us. Write 0 to search anew.",
	},
	{}
};

struct watch {
	struct trace_array *tr;
	struct inode *inode;
	struct list_head link;
};

/* A lock of their own, so that news of a maximum never waits for a change of settings. */
static DEFINE_MUTEX(watches_lock);
static LIST_HEAD(watches);

static void notify(void)
{
	struct watch *watch;

	guard(mutex)(&watches_lock);
	list_for_each_entry(watch, &watches, link)
		if (latency_take_news(watch->tr))
			fsnotify_inode(watch->inode, FS_MODIFY);
}

static int add_watch(struct trace_array *tr)
{
	struct watch *watch = kmalloc(sizeof(*watch), GFP_KERNEL);

	if (!watch)
		return -ENOMEM;
	watch->tr = tr;
	watch->inode = trace_file_inode(tr, latency_files);
	WRITE_ONCE(latency_watcher, notify);
	WRITE_ONCE(latency_watched, watch->inode->i_sb);

	guard(mutex)(&watches_lock);
	list_add(&watch->link, &watches);
	/* A tracer of the boot may have news from before, which holds back all later news. */
	latency_take_news(tr);
	return 0;
}

static void remove_watch(struct trace_array *tr)
{
	struct watch *watch, *next;

	guard(mutex)(&watches_lock);
	list_for_each_entry_safe(watch, next, &watches, link) {
		if (watch->tr == tr) {
			list_del(&watch->link);
			kfree(watch);
		}
	}
}

TRACE_FILES(latency_files, .populate = add_watch, .depopulate = remove_watch);
