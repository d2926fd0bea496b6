// SPDX-License-Identifier: GPL-2.0
/* A relay channel, as the program blktrace reads it: debugfs block/NAME/{traceN,dropped,msg}. */
#include <linux/debugfs.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "tracers/blk/blk.h"

struct blk_channel {
	struct rchan *relay;
	u32 __percpu *sequence;		/* of the last step that each CPU wrote */
	atomic_t dropped;
	dev_t dev;
	struct list_head link;		/* in @started */
	struct dentry *folder;		/* once it has its files */
	struct dentry *own_folder;	/* NULL if that is the queue's */
};

static DEFINE_MUTEX(started_lock);
static LIST_HEAD(started);

/* Counts the starts. A task whose btrace_seq equals it has told its name to all channels. */
static unsigned int starts;

/* With interrupts off, which keeps a CPU's notes in order of time and sequence. */
static void write_note(struct blk_channel *channel, const struct blk_event *note)
{
	struct blk_io_trace *to = relay_reserve(channel->relay, blk_event_size(note));

	if (!to) {
		atomic_inc(&channel->dropped);
		return;
	}
	to->magic = BLK_IO_TRACE_MAGIC | BLK_IO_TRACE_VERSION;
	to->sequence = note->action & BLK_TC_ACT(BLK_TC_NOTIFY) ?
		       0 : __this_cpu_inc_return(*channel->sequence);
	blk_event_fill(to, note, channel->dev, ktime_get_ns());
}

static noinline void introduce_task(void)
{
	struct blk_event note = {
		BLK_TN_PROCESS, .extra = current->comm, .extra_len = TASK_COMM_LEN,
	};
	struct blk_channel *channel;

	/* Pairs with the release in blk_trace_channel_start(): the list has all that this counts. */
	current->btrace_seq = smp_load_acquire(&starts);
	list_for_each_entry_lockless(channel, &started, link)
		write_note(channel, &note);
}

void blk_trace_channel_write(struct blk_trace *watch, const struct blk_event *note)
{
	guard(irqsave)();
	if (unlikely(current->btrace_seq != READ_ONCE(starts)))
		introduce_task();
	write_note(watch->channel, note);
}

void blk_trace_channel_start(struct blk_trace *watch)
{
	struct blk_channel *channel = watch->channel;
	struct timespec64 now;
	u32 date[2];

	ktime_get_real_ts64(&now);
	date[0] = now.tv_sec;
	date[1] = now.tv_nsec;
	scoped_guard(irqsave)
		write_note(channel, &(struct blk_event){
			BLK_TN_TIMESTAMP, .extra = date, .extra_len = sizeof(date) });

	guard(mutex)(&started_lock);
	list_add_rcu(&channel->link, &started);
	/* Pairs with the acquire in introduce_task(). A new task's count is 0. */
	smp_store_release(&starts, starts + 1 ?: 1);
	/* Pairs with the acquire in probes.c. */
	smp_store_release(&watch->relaying, true);
}

/* Flushing touches every CPU's buffer, so the writers must have left. */
void blk_trace_channel_stop(struct blk_trace *watch)
{
	WRITE_ONCE(watch->relaying, false);
	scoped_guard(mutex, &started_lock)
		list_del_rcu(&watch->channel->link);
	synchronize_rcu();
	relay_flush(watch->channel->relay);
}

static ssize_t write_message(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	char text[BLK_TN_MAX_MSG];

	if (count >= sizeof(text)) {
		struct refusal why = {};

		refuse(&why, -EINVAL, "a message has at most %zu bytes, not '%zu'",
		       sizeof(text) - 1, count);
		return blk_trace_log_error(-EINVAL, "msg", &why);
	}
	if (copy_from_user(text, from, count))
		return -EFAULT;
	__blk_trace_note_message(file->private_data, NULL, "%.*s", (int)count, text);
	return count;
}

static const struct file_operations message_fops = {
	.open = simple_open,
	.write = write_message,
	.llseek = noop_llseek,
};

static struct dentry *create_file(const char *name, struct dentry *folder, umode_t mode,
				  struct rchan_buf *buffer, int *is_global)
{
	return debugfs_create_file(name, mode, folder, buffer, &relay_file_operations);
}

static int remove_file(struct dentry *file)
{
	debugfs_remove(file);
	return 0;
}

/* Without a subbuf_start(), a full buffer refuses new notes. */
static const struct rchan_callbacks relay_calls = {
	.create_buf_file = create_file,
	.remove_buf_file = remove_file,
};

void blk_trace_channel_close(struct blk_trace *watch)
{
	struct blk_channel *channel = watch->channel;

	if (channel->folder) {
		debugfs_lookup_and_remove("dropped", channel->folder);
		debugfs_lookup_and_remove("msg", channel->folder);
	}
	relay_close(channel->relay);
	debugfs_remove(channel->own_folder);
	free_percpu(channel->sequence);
	kfree(channel);
}

static struct dentry *make_folder(const char *name)
{
	struct dentry *block = debugfs_lookup("block", NULL);
	struct dentry *folder = block ? debugfs_create_dir(name, block) : NULL;

	dput(block);
	return IS_ERR(folder) ? NULL : folder;
}

/* With a NULL @folder, it gets one of its own. After a failure, the caller frees @watch. */
int blk_trace_channel_open(struct blk_trace *watch, struct dentry *folder,
			   const struct blk_user_trace_setup *setup, struct refusal *why)
{
	u64 pages = DIV_ROUND_UP_ULL((u64)setup->buf_size * setup->buf_nr, PAGE_SIZE);
	struct blk_channel *channel;

	if (!enough_memory(min_t(u64, pages * num_online_cpus(), ULONG_MAX)))
		return refuse(why, -ENOMEM, "no memory for '%u' buffers of %u bytes on each CPU",
			      setup->buf_nr, setup->buf_size);
	channel = kzalloc(sizeof(*channel), GFP_KERNEL);
	if (!channel)
		return -ENOMEM;
	watch->channel = channel;
	channel->dev = watch->dev;
	channel->sequence = alloc_percpu(u32);
	if (!channel->sequence)
		return -ENOMEM;

	if (!folder)
		folder = channel->own_folder = make_folder(setup->name);
	if (IS_ERR_OR_NULL(folder))
		return refuse(why, -ENOENT, "debugfs has no folder for '%s'", setup->name);
	channel->relay = relay_open("trace", folder, setup->buf_size, setup->buf_nr, &relay_calls,
				    NULL);
	if (!channel->relay)
		return refuse(why, -EIO, "relay cannot make '%u' buffers of %u bytes",
			      setup->buf_nr, setup->buf_size);

	debugfs_create_atomic_t("dropped", 0444, folder, &channel->dropped);
	debugfs_create_file("msg", 0200, folder, watch, &message_fops);
	channel->folder = folder;
	return 0;
}
