// SPDX-License-Identifier: GPL-2.0
/* A relay channel, as the program blktrace reads it: debugfs block/NAME/{traceN,dropped,msg}. */
#include <linux/debugfs.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "tracers/blk/blk.h"

struct blk_channel {
	struct rchan *relay;
	u32 __percpu *sequence;		/* of the last event that each CPU wrote */
	atomic_t dropped;
	dev_t dev;
	bool version1;
	struct list_head link;		/* in @started */
	struct dentry *dir;		/* set once it has its files */
	struct dentry *own_dir;		/* NULL if @dir is the queue's */
};

static DEFINE_MUTEX(started_lock);
static LIST_HEAD(started);

/*
 * Counts the starts of channels. If a task's btrace_seq equals it, the task's name has been
 * written to every started channel.
 */
static unsigned int starts;

/* Both versions start with the same two words. */
static void *reserve_event(struct blk_channel *channel, const struct blk_event *event, size_t size,
			   u32 version)
{
	struct blk_io_trace *to = relay_reserve(channel->relay, size + blk_event_tail_size(event));

	if (!to) {
		atomic_inc(&channel->dropped);
		return NULL;
	}
	to->magic = BLK_IO_TRACE_MAGIC | version;
	to->sequence = event->action & BLK_TC_ACT(BLK_TC_NOTIFY) ?
		       0 : __this_cpu_inc_return(*channel->sequence);
	return to;
}

static void relay_version2(struct blk_channel *channel, const struct blk_event *event)
{
#if TRACE_HOST_HAS_BLKTRACE2
	struct blk_io_trace2 *to = reserve_event(channel, event, sizeof(*to), BLK_IO_TRACE2_VERSION);

	if (!to)
		return;
	memset(to->pad, 0, sizeof(to->pad));
	blk_event_fill(to, event, channel->dev, ktime_get_ns());
#endif
}

/* Called with interrupts off, which keeps a CPU's events in order of time and sequence. */
static void relay_event(struct blk_channel *channel, const struct blk_event *event)
{
	struct blk_io_trace *to;

	if (TRACE_HOST_HAS_BLKTRACE2 && !channel->version1) {
		relay_version2(channel, event);
		return;
	}
	to = reserve_event(channel, event, sizeof(*to), BLK_IO_TRACE_VERSION);
	if (to)
		blk_event_fill(to, event, channel->dev, ktime_get_ns());
}

static noinline void write_task_name(void)
{
	struct blk_event event = {
		BLK_TN_PROCESS, .extra = current->comm, .extra_len = TASK_COMM_LEN,
	};
	struct blk_channel *channel;

	/*
	 * Pairs with the release in blk_trace_channel_start(): the list has every channel
	 * counted.
	 */
	current->btrace_seq = smp_load_acquire(&starts);
	list_for_each_entry_lockless(channel, &started, link)
		relay_event(channel, &event);
}

void blk_trace_channel_write(struct blk_trace *bt, const struct blk_event *event)
{
	guard(irqsave)();
	if (unlikely(current->btrace_seq != READ_ONCE(starts)))
		write_task_name();
	relay_event(bt->channel, event);
}

void blk_trace_channel_start(struct blk_trace *bt)
{
	struct blk_channel *channel = bt->channel;
	struct timespec64 now;
	u32 date[2];

	ktime_get_real_ts64(&now);
	date[0] = now.tv_sec;
	date[1] = now.tv_nsec;
	scoped_guard(irqsave)
		relay_event(channel, &(struct blk_event){
			BLK_TN_TIMESTAMP, .extra = date, .extra_len = sizeof(date) });

	guard(mutex)(&started_lock);
	list_add_rcu(&channel->link, &started);
	/*
	 * Pairs with the acquire in write_task_name(), which must find the channel on the
	 * list. The count skips 0, which is a new task's btrace_seq.
	 */
	smp_store_release(&starts, starts + 1 ?: 1);
	/*
	 * Pairs with the acquire in write_event(): events come after the timestamp and the
	 * count.
	 */
	smp_store_release(&bt->relaying, true);
}

/* Flushing touches every CPU's buffer, so wait for the writers first. */
void blk_trace_channel_stop(struct blk_trace *bt)
{
	WRITE_ONCE(bt->relaying, false);
	scoped_guard(mutex, &started_lock)
		list_del_rcu(&bt->channel->link);
	synchronize_rcu();
	relay_flush(bt->channel->relay);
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

static struct dentry *create_file(const char *name, struct dentry *dir, umode_t mode,
				  struct rchan_buf *buffer, int *is_global)
{
	return debugfs_create_file(name, mode, dir, buffer, &relay_file_operations);
}

static int remove_file(struct dentry *file)
{
	debugfs_remove(file);
	return 0;
}

/* Without a subbuf_start() callback, a full buffer drops new events. */
static const struct rchan_callbacks relay_calls = {
	.create_buf_file = create_file,
	.remove_buf_file = remove_file,
};

void blk_trace_channel_close(struct blk_trace *bt)
{
	struct blk_channel *channel = bt->channel;

	if (channel->dir) {
		debugfs_lookup_and_remove("dropped", channel->dir);
		debugfs_lookup_and_remove("msg", channel->dir);
	}
	relay_close(channel->relay);
	debugfs_remove(channel->own_dir);
	free_percpu(channel->sequence);
	kfree(channel);
}

static struct dentry *create_dir(const char *name)
{
	struct dentry *block = debugfs_lookup("block", NULL);
	struct dentry *dir = block ? debugfs_create_dir(name, block) : NULL;

	dput(block);
	return IS_ERR(dir) ? NULL : dir;
}

/* If @dir is NULL, the channel gets its own directory. After a failure, the caller frees @bt. */
int blk_trace_channel_open(struct blk_trace *bt, struct dentry *dir, const struct blk_setup *setup,
			   struct refusal *why)
{
	u64 pages = DIV_ROUND_UP_ULL((u64)setup->buf_size * setup->buf_nr, PAGE_SIZE);
	struct blk_channel *channel;

	if (!enough_memory(min_t(u64, pages * num_online_cpus(), ULONG_MAX)))
		return refuse(why, -ENOMEM, "no memory for '%u' buffers of %u bytes on each CPU",
			      setup->buf_nr, setup->buf_size);
	channel = kzalloc(sizeof(*channel), GFP_KERNEL);
	if (!channel)
		return -ENOMEM;
	bt->channel = channel;
	channel->dev = bt->dev;
	channel->version1 = setup->version1;
	channel->sequence = alloc_percpu(u32);
	if (!channel->sequence)
		return -ENOMEM;

	if (!dir)
		dir = channel->own_dir = create_dir(setup->name);
	if (IS_ERR_OR_NULL(dir))
		return refuse(why, -ENOENT, "debugfs has no directory for '%s'", setup->name);
	channel->relay = relay_open("trace", dir, setup->buf_size, setup->buf_nr, &relay_calls,
				    NULL);
	if (!channel->relay)
		return refuse(why, -EIO, "relay cannot make '%u' buffers of %u bytes",
			      setup->buf_nr, setup->buf_size);

	debugfs_create_atomic_t("dropped", 0444, dir, &channel->dropped);
	debugfs_create_file("msg", 0200, dir, bt, &message_fops);
	channel->dir = dir;
	return 0;
}
