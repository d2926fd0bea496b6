// SPDX-License-Identifier: GPL-2.0
/* A remote's files "trace" and "trace_pipe". */
#include <linux/bsearch.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/trace_seq.h>

#include "fs/seek.h"
#include "remote/remote.h"

/* A remote cannot wake its readers. */
#define POLL_JIFFIES (HZ / 10)

struct remote_reader {
	const struct trace_node *node;
	struct trace_remote *remote;
	struct mutex lock;		/* for a pipe: protects @text */
	struct trace_seq text;
	struct rb_record record;	/* the next one, valid under the remote's lock */
	int cpu;			/* and its CPU */
	bool consuming;
	loff_t index;			/* its number in "trace" */
	struct remote_pos places[];	/* for "trace", by CPU */
};

static struct remote_pos *place_of(struct remote_reader *reader, int cpu)
{
	return reader->consuming ? &reader->remote->queues[cpu].first : &reader->places[cpu];
}

/* Finds the oldest record. Returns 1 if there is one, and otherwise 0 or an errno. */
static int find_record(struct remote_reader *reader)
{
	struct trace_remote *remote = reader->remote;
	struct rb_record record;
	int cpu, found = 0;

	for_each_rb_cpu(cpu, reader->node->cpu) {
		struct remote_queue *queue = &remote->queues[cpu];
		bool pull = reader->consuming && queue->first.chunk == queue->end;
		int result = pull ? trace_remote_pull(remote, cpu) : 0;

		if (result < 0)
			return result;
		if (trace_remote_peek(queue, place_of(reader, cpu), &record) &&
		    (!found || record.ts < reader->record.ts)) {
			reader->record = record;
			reader->cpu = cpu;
			found = 1;
		}
	}
	return found;
}

static void pass_record(struct remote_reader *reader)
{
	trace_remote_step(&reader->remote->queues[reader->cpu], place_of(reader, reader->cpu),
			  &reader->record);
	reader->index++;
}

static int compare_id(const void *header, const void *event)
{
	return ((const struct remote_event_hdr *)header)->id - ((const struct remote_event *)event)->id;
}

/* As in an instance, "trace" does not count what was overwritten before its first record. */
static void print_record(struct remote_reader *reader)
{
	const struct remote_queue *queue = &reader->remote->queues[reader->cpu];
	const struct remote_event_hdr *header = reader->record.data;
	const struct remote_event *event = bsearch(header, reader->remote->events,
						   reader->remote->nr_events, sizeof(*event), compare_id);
	u64 us = reader->record.ts / NSEC_PER_USEC;
	struct trace_seq *s = &reader->text;

	trace_seq_init(s);
	if (reader->record.lost &&
	    (reader->consuming || reader->places[reader->cpu].chunk != queue->first.chunk))
		trace_seq_printf(s, "CPU:%d [LOST %lu EVENTS]\n", reader->cpu, reader->record.lost);
	trace_seq_printf(s, "[%03d]\t%5llu.%06llu: ", reader->cpu, us / USEC_PER_SEC, us % USEC_PER_SEC);
	if (event)
		event->print((void *)header, s);
	else
		trace_seq_printf(s, "UNKNOWN id=%d\n", header->id);
	if (trace_seq_has_overflowed(s)) {
		trace_seq_init(s);
		trace_seq_printf(s, "[EVENT %d PRINT TOO BIG]\n", header->id);
	}
}

static struct remote_reader *open_reader(const struct trace_node *node, bool consuming)
{
	struct remote_reader *reader = kvzalloc(struct_size(reader, places, nr_cpu_ids), GFP_KERNEL);

	if (!reader)
		return NULL;
	reader->node = node;
	reader->remote = node->data;
	reader->consuming = consuming;
	mutex_init(&reader->lock);
	trace_seq_init(&reader->text);
	reader->remote->readers++;
	return reader;
}

static void close_reader(struct remote_reader *reader)
{
	lockdep_assert_held(&reader->remote->lock);
	reader->remote->readers--;
	trace_remote_unload_if_idle(reader->remote);
	kvfree(reader);
}

/* trace */

static void *trace_start(struct seq_file *m, loff_t *pos)
{
	struct remote_reader *reader = m->private;
	int cpu, err = 0;

	mutex_lock(&reader->remote->lock);
	if (!*pos || *pos < reader->index) {
		reader->index = 0;
		for_each_rb_cpu(cpu, reader->node->cpu) {
			err = err ?: trace_remote_pull_all(reader->remote, cpu);
			reader->places[cpu] = (struct remote_pos){};
		}
	}
	while (!err && find_record(reader)) {
		if (reader->index == *pos)
			return reader;
		pass_record(reader);
	}
	return ERR_PTR(err);
}

static void *trace_next(struct seq_file *m, void *reader, loff_t *pos)
{
	++*pos;
	pass_record(reader);
	return find_record(reader) ? reader : NULL;
}

static void trace_stop(struct seq_file *m, void *unused)
{
	mutex_unlock(&((struct remote_reader *)m->private)->remote->lock);
}

static int trace_show(struct seq_file *m, void *reader)
{
	print_record(reader);
	trace_print_seq(m, &((struct remote_reader *)reader)->text);
	return 0;
}

static int trace_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	static const struct seq_operations ops = { trace_start, trace_stop, trace_next, trace_show };
	struct trace_remote *remote = node->data;
	struct remote_reader *reader;
	int err = 0;

	guard(mutex)(&remote->lock);
	if (file->f_mode & FMODE_WRITE && file->f_flags & O_TRUNC)
		err = trace_remote_clear(remote, node->cpu, why);
	if (err || !(file->f_mode & FMODE_READ))
		return err;
	reader = open_reader(node, false);
	if (!reader)
		return -ENOMEM;
	err = seq_open(file, &ops);
	if (err)
		close_reader(reader);
	else
		((struct seq_file *)file->private_data)->private = reader;
	return err;
}

static int trace_release(struct inode *inode, struct file *file)
{
	struct trace_remote *remote = file_node(file)->data;
	struct seq_file *m = file->private_data;

	if (m) {
		scoped_guard(mutex, &remote->lock)
			close_reader(m->private);
		seq_release(inode, file);
	}
	return trace_fs_release(inode, file);
}

static loff_t trace_seek(struct file *file, loff_t offset, int whence)
{
	return file->private_data ? trace_fs_seq_lseek(file, offset, whence) : 0;
}

static const struct file_operations trace_fops = {
	.open = trace_fs_open,
	.read = trace_fs_seq_read,
	.write = trace_fs_ignore_write,
	.llseek = trace_seek,
	.release = trace_release,
};

/* trace_pipe */

static int pipe_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	struct trace_remote *remote = node->data;
	int err;

	guard(mutex)(&remote->lock);
	file->private_data = open_reader(node, true);
	if (!file->private_data)
		return -ENOMEM;
	err = trace_remote_load(remote, why);
	if (err)
		close_reader(file->private_data);
	return err ?: stream_open(file_inode(file), file);
}

static int pipe_release(struct inode *inode, struct file *file)
{
	struct trace_remote *remote = file_node(file)->data;

	scoped_guard(mutex, &remote->lock)
		close_reader(file->private_data);
	return trace_fs_release(inode, file);
}

/* Returns as find_record(). */
static int consume_record(struct remote_reader *reader)
{
	int found;

	guard(mutex)(&reader->remote->lock);
	found = find_record(reader);
	if (found > 0) {
		print_record(reader);
		pass_record(reader);
	}
	return found;
}

static ssize_t copy_lines(struct remote_reader *reader, char __user *to, size_t count)
{
	ssize_t done = 0, result = 1;

	guard(mutex)(&reader->lock);
	while (done < count && result > 0) {
		result = trace_seq_to_user(&reader->text, to + done, min(count - done, INT_MAX));
		if (result == -EBUSY)
			result = consume_record(reader);
		else if (result > 0)
			done += result;
	}
	return done ?: result;
}

static ssize_t pipe_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	while (count) {
		ssize_t result = copy_lines(file->private_data, to, count);

		if (result)
			return trace_fs_result(file_node(file), result);
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		schedule_timeout_interruptible(POLL_JIFFIES);
		if (signal_pending(current))
			return -ERESTARTSYS;
	}
	return 0;
}

static const struct file_operations pipe_fops = {
	.open = trace_fs_open,
	.read = pipe_read,
	.write = trace_fs_no_write,
	.release = pipe_release,
};

const struct trace_file trace_remote_text_files[] = {
	{ .name = "trace", .mode = 0640, .fops = &trace_fops, .open = trace_open },
	{ .name = "trace_pipe", .mode = 0440, .fops = &pipe_fops, .open = pipe_open },
	{}
};
