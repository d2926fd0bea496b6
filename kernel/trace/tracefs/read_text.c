// SPDX-License-Identifier: GPL-2.0
/*
 * trace, which shows the ring as it was at opening, and trace_pipe, which
 * consumes it and waits for more. Lines are made a batch at a time, and copied
 * out with no lock held but the file's own.
 */
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/uio.h>

#include "text/text.h"
#include "tracefs/read_text.h"

#define BATCH_BYTES	SZ_32K
#define BUFFER_BYTES	(BATCH_BYTES + TEXT_LINE_MAX)

struct text_file {
	struct mutex lock;
	struct text_reader *reader;
	const char *notice;
	char *buffer;		/* lent to the reader; its first @sent bytes are out */
	size_t sent;
	loff_t pos;		/* of the next byte in the file */
	bool begun, paused;
	struct list_head link;	/* in open_pipes */
	pid_t opener;
};

static LIST_HEAD(open_pipes);

static struct trace_seq *text_of(struct text_file *text)
{
	return &text->reader->iter.seq;
}

static size_t unsent(struct text_file *text)
{
	return text_of(text)->seq.len - text->sent;
}

static void empty_buffer(struct text_file *text)
{
	seq_buf_init(&text_of(text)->seq, text->buffer, BUFFER_BYTES);
	text->sent = 0;
}

static int start(struct file *file, const struct trace_node *node, struct ring *ring,
		 bool consuming)
{
	struct text_file *text = kzalloc(sizeof(*text), GFP_KERNEL);

	if (!text)
		return -ENOMEM;
	text->buffer = kvmalloc(BUFFER_BYTES, GFP_KERNEL);
	if (text->buffer && !consuming && node->tr->tracer->reports)
		text->reader = text_reader_open_report(node->tr);
	else if (text->buffer)
		text->reader = text_reader_open(node->tr, ring, node->cpu, consuming);
	if (!text->reader) {
		kvfree(text->buffer);
		kfree(text);
		return -ENOMEM;
	}
	mutex_init(&text->lock);
	empty_buffer(text);
	file->private_data = text;
	return 0;
}

int text_file_release(struct inode *inode, struct file *file)
{
	const struct trace_node *node = file_node(file);
	struct text_file *text = file->private_data;

	if (text) {
		if (text->paused)
			ring_resume(node->tr->ring, node->cpu);
		text_reader_close(text->reader);
		kvfree(text->buffer);
		kfree(text);
	}
	return trace_file_release(inode, file);
}

static bool preface_due(struct text_file *text)
{
	const struct text_reader *reader = text->reader;

	return !text->begun && reader->consuming && reader->style && reader->style->preface;
}

/* False if there is nothing more to read for now. */
static bool refill(struct text_file *text, size_t wanted)
{
	bool more = !text->notice;

	empty_buffer(text);
	if (preface_due(text) && !text->reader->style->preface(text->reader))
		return true;
	if (!text->begun && !text->reader->consuming) {
		if (text->notice)
			trace_seq_printf(text_of(text), "# tracer: %s\n#\n%s",
					 text->reader->tracer->name, text->notice);
		else
			text_put_header(text->reader);
	}
	text->begun = true;

	while (more && !unsent(text) && !fatal_signal_pending(current)) {
		more = text_put_lines(text->reader, min(wanted, BATCH_BYTES));
		cond_resched();
	}
	return unsent(text);
}

/* Send until @to is full or the records run out. */
static ssize_t send(struct text_file *text, struct iov_iter *to)
{
	ssize_t total = 0;

	while (iov_iter_count(to) && (unsent(text) || refill(text, iov_iter_count(to)))) {
		size_t copied = copy_to_iter(text->buffer + text->sent, unsent(text), to);

		if (!copied)
			return total ?: -EFAULT;
		text->sent += copied;
		text->pos += copied;
		total += copied;
	}
	return total;
}

/* The text exists only as it is made, so to seek is to read, from the start if need be. */
static void go_to(struct text_file *text, loff_t pos)
{
	if (pos < text->pos - (loff_t)text->sent) {
		text_reader_rewind(text->reader);
		empty_buffer(text);
		text->pos = 0;
		text->begun = false;
	}
	while (text->pos != pos && (pos < text->pos || unsent(text) || refill(text, SIZE_MAX))) {
		loff_t step = min_t(loff_t, pos - text->pos, unsent(text));

		text->sent += step;
		text->pos += step;
	}
}

ssize_t text_file_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct text_file *text = iocb->ki_filp->private_data;
	ssize_t sent;

	guard(mutex)(&text->lock);
	go_to(text, iocb->ki_pos);
	sent = send(text, to);
	iocb->ki_pos += max(sent, 0);
	return trace_node_result(file_node(iocb->ki_filp), sent);
}

loff_t text_file_seek(struct file *file, loff_t offset, int whence)
{
	if (!(file->f_mode & FMODE_READ))
		return 0;
	return no_seek_end_llseek(file, offset, whence);
}

int text_file_open(struct file *file, const struct trace_node *node, struct ring *ring,
		   const char *notice)
{
	bool pause = option_bit_on(node->tr, OPT_PAUSE_ON_TRACE) && ring == node->tr->ring &&
		     !notice;
	struct text_file *text;
	int err;

	if (pause)
		ring_pause(ring, node->cpu);
	err = start(file, node, ring, false);
	if (err) {
		if (pause)
			ring_resume(ring, node->cpu);
		return err;
	}
	text = file->private_data;
	text->paused = pause;
	text->notice = notice;
	return 0;
}

static int trace_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC))
		instance_clear(node->tr, node->cpu);
	return file->f_mode & FMODE_READ ? text_file_open(file, node, node->tr->ring, NULL) : 0;
}

static ssize_t trace_write(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	return count;
}

static const struct file_operations trace_fops = {
	.open = trace_file_open,
	.read_iter = text_file_read,
	.splice_read = copy_splice_read,
	.write = trace_write,
	.llseek = text_file_seek,
	.release = text_file_release,
};

/* Two readers of one CPU would each get some of its lines, and neither would know. */
static int pipe_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	struct text_file *text;
	int err;

	if (file->f_mode & FMODE_WRITE)
		return refuse(why, -EINVAL, "this file can only be read; truncate 'trace' to empty it");
	list_for_each_entry(text, &open_pipes, link) {
		int cpu = text->reader->only_cpu;

		if (text->reader->iter.tr == node->tr &&
		    (cpu == node->cpu || cpu == RING_ALL_CPUS || node->cpu == RING_ALL_CPUS))
			return refuse(why, -EBUSY, "'trace_pipe' has a reader already, opened by pid %d",
				      text->opener);
	}

	err = start(file, node, node->tr->ring, true);
	if (err)
		return err;
	text = file->private_data;
	text->opener = task_tgid_nr(current);
	list_add(&text->link, &open_pipes);
	atomic_inc(&node->tr->pipes);
	return stream_open(file_inode(file), file);
}

static int pipe_release(struct inode *inode, struct file *file)
{
	struct text_file *text = file->private_data;

	scoped_guard(mutex, &trace_mutex)
		list_del(&text->link);
	atomic_dec(&text->reader->iter.tr->pipes);
	return text_file_release(inode, file);
}

/* Once something was read, switching tracing off ends the stream. */
static bool pipe_ended(void *data)
{
	struct text_file *text = data;

	return READ_ONCE(text->pos) && !ring_is_on(text->reader->ring);
}

static ssize_t pipe_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct text_file *text = iocb->ki_filp->private_data;

	for (;;) {
		bool ended = pipe_ended(text);
		ssize_t result;

		scoped_guard(mutex, &text->lock)
			result = send(text, to);
		if (result || !iov_iter_count(to))
			return trace_node_result(file_node(iocb->ki_filp), result);
		if (iocb->ki_filp->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (ended)
			return 0;
		if (signal_pending(current))
			return -ERESTARTSYS;
		result = ring_wait(text->reader->ring, text->reader->only_cpu, 0, pipe_ended, text);
		if (result)
			return result;
	}
}

static __poll_t pipe_poll(struct file *file, poll_table *table)
{
	struct text_file *text = file->private_data;
	struct text_reader *reader = text->reader;

	/* Without the lock, a racing read can only make this a false alarm. */
	if (data_race(unsent(text) || preface_due(text)) || text_option(reader, OPT_BLOCK))
		return EPOLLIN | EPOLLRDNORM;
	return ring_poll(reader->ring, reader->only_cpu, 0, file, table);
}

static const struct file_operations pipe_fops = {
	.open = trace_file_open,
	.read_iter = pipe_read,
	.splice_read = copy_splice_read,
	.poll = pipe_poll,
	.release = pipe_release,
};

static const struct trace_file text_files[] = {
	{
		.name = "trace", .flags = FILE_PER_CPU, .mode = 0640, .fops = &trace_fops,
		.open = trace_open,
		.help = "The trace as text. Reading leaves it there; truncating empties it.",
	}, {
		.name = "trace_pipe", .flags = FILE_PER_CPU, .mode = 0440, .fops = &pipe_fops,
		.open = pipe_open,
		.help = "The same, but reading removes the lines and waits for more.",
	},
	{}
};
TRACE_FILES(text_files);
