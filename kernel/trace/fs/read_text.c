// SPDX-License-Identifier: GPL-2.0
/*
 * trace, which shows the ring buffer as it was at the open, and trace_pipe, which
 * consumes it and waits for more. Lines are formatted a batch at a time, and are copied
 * to user space with no lock held but that of the open file.
 */
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/uio.h>

#include "fs/read_text.h"
#include "fs/seek.h"
#include "output/output.h"

#define BATCH_BYTES	SZ_32K
#define BUFFER_BYTES	(BATCH_BYTES + TEXT_LINE_MAX)

struct text_file {
	struct mutex lock;
	struct text_reader *reader;
	text_source_fn find_source;
	const char *notice;
	char *buffer;		/* @reader prints into it; the first @sent bytes have been read */
	size_t sent;
	loff_t pos;		/* of the next byte in the file */
	size_t charge;		/* bytes charged to the readers' budget */
	bool begun, ended, paused;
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

static void drop_sent(struct text_file *text)
{
	size_t left = unsent(text);

	memmove(text->buffer, text->buffer + text->sent, left);
	text_of(text)->seq.len = left;
	text->sent = 0;
}

static void free_text(struct text_file *text)
{
	if (text->reader)
		trace_output_close(text->reader);
	kvfree(text->buffer);
	rb_budget_refund(text->charge);
	kfree(text);
}

static struct text_reader *open_reader(const struct trace_node *node,
				       const struct text_source *source, bool consuming)
{
	if (source->notice)
		return trace_output_open_empty(node->tr);
	if (!consuming && node->tr->tracer->uses_snapshot)
		return trace_output_open_report(node->tr);
	return trace_output_open(node->tr, source->rb, node->cpu, consuming);
}

static void reset_text(struct text_file *text)
{
	seq_buf_init(&text_of(text)->seq, text->buffer, BUFFER_BYTES);
	text->sent = 0;
	text->pos = 0;
	text->begun = false;
	text->ended = false;
}

/* Give the file a new reader, of the current content. On failure it keeps the old one. */
static int new_reader(struct text_file *text, const struct trace_node *node, bool consuming,
		      struct refusal *why)
{
	size_t charge = BUFFER_BYTES + trace_output_size(node->tr, node->cpu, consuming);
	struct text_reader *reader;
	struct text_source source;
	int err = text->find_source(node, &source, why);

	if (err)
		return err;
	if (!rb_budget_raise(&text->charge, charge))
		return refuse(why, -ENOMEM, READER_LIMIT_MSG, rb_budget_limit() / SZ_1M);
	reader = open_reader(node, &source, consuming);
	if (!reader)
		return -ENOMEM;
	if (text->reader)
		trace_output_close(text->reader);
	text->reader = reader;
	text->notice = source.notice;
	reset_text(text);
	return 0;
}

static int open_text(struct file *file, const struct trace_node *node, text_source_fn find_source,
		     bool consuming, struct refusal *why)
{
	struct text_file *text = kzalloc(sizeof(*text), GFP_KERNEL);
	int err;

	if (!text)
		return -ENOMEM;
	mutex_init(&text->lock);
	text->find_source = find_source;
	text->buffer = kvmalloc(BUFFER_BYTES, GFP_KERNEL);
	err = text->buffer ? new_reader(text, node, consuming, why) : -ENOMEM;
	if (err)
		free_text(text);
	else
		file->private_data = text;
	return err;
}

int trace_fs_text_release(struct inode *inode, struct file *file)
{
	const struct trace_node *node = file_node(file);
	struct text_file *text = file->private_data;

	if (text) {
		if (text->paused)
			rb_resume(node->tr->rb, node->cpu);
		free_text(text);
	}
	return trace_fs_release(inode, file);
}

static bool preface_due(struct text_file *text)
{
	const struct text_reader *reader = text->reader;

	return !text->begun && reader->consuming && reader->style && reader->style->preface;
}

static void print_header(struct text_file *text)
{
	if (text->notice)
		trace_seq_printf(text_of(text), "# tracer: %s\n#\n%s", text->reader->tracer->name,
				 text->notice);
	else
		trace_output_header(text->reader);
	text->ended = text->notice;
}

/*
 * Format text until @wanted bytes or a whole batch are ready, or the records run out.
 * Text that was already read stays in the buffer while there is room, for a backward
 * seek. Returns false if there is nothing to read for now.
 */
static bool fill_text(struct text_file *text, size_t wanted)
{
	bool consuming = text->reader->consuming, more = true;

	wanted = min(wanted, BATCH_BYTES);
	if (text->ended || unsent(text) >= (consuming ? 1 : wanted))
		return unsent(text);
	if (consuming || text->sent + wanted > BATCH_BYTES)
		drop_sent(text);

	if (preface_due(text) && !text->reader->style->preface(text->reader))
		return true;
	if (!text->begun && !consuming)
		print_header(text);
	text->begun = true;

	while (more && !text->ended && unsent(text) < wanted && !fatal_signal_pending(current)) {
		more = trace_output_lines(text->reader, text->sent + wanted);
		text->ended = !more && !consuming;
		cond_resched();
	}
	return unsent(text);
}

/* Copy until @to is full or the records run out. With @once, fill the buffer only once. */
static ssize_t copy_text(struct text_file *text, struct iov_iter *to, bool once)
{
	ssize_t total = 0;

	while (iov_iter_count(to) && !(once && total) && fill_text(text, iov_iter_count(to))) {
		size_t copied = copy_to_iter(text->buffer + text->sent, unsent(text), to);

		if (!copied)
			return total ?: -EFAULT;
		text->sent += copied;
		text->pos += copied;
		total += copied;
	}
	return total;
}

/* The text is generated on demand, so seeking means generating it, from the start if need be. */
static void seek_text(struct file *file, loff_t pos)
{
	struct text_file *text = file->private_data;

	if (pos < text->pos - (loff_t)text->sent) {
		file_mark_seek_back(file);
		trace_output_rewind(text->reader);
		reset_text(text);
	}
	while (text->pos != pos && (pos < text->pos || unsent(text) || fill_text(text, SIZE_MAX))) {
		loff_t step = min_t(loff_t, pos - text->pos, unsent(text));

		text->sent += step;
		text->pos += step;
	}
}

/* A second read from offset 0 shows the current content of the ring buffer. */
static int reopen_text(struct text_file *text, const struct trace_node *node)
{
	struct refusal why = {};
	int err;

	scoped_guard(mutex, &trace_mutex)
		err = new_reader(text, node, false, &why);
	if (err && why.text[0])
		return trace_fs_refuse(node, err, "%s", why.text);
	return trace_fs_result(node, err);
}

ssize_t trace_fs_text_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct file *file = iocb->ki_filp;
	struct text_file *text = file->private_data;
	ssize_t sent;

	guard(mutex)(&text->lock);
	if (!iocb->ki_pos && text->pos) {
		int err = reopen_text(text, file_node(file));

		if (err)
			return err;
	}
	seek_text(file, iocb->ki_pos);
	sent = copy_text(text, to, file_seeks_back(file));
	iocb->ki_pos += max(sent, 0);
	return trace_fs_result(file_node(file), sent);
}

loff_t trace_fs_text_seek(struct file *file, loff_t offset, int whence)
{
	if (!(file->f_mode & FMODE_READ))
		return 0;
	return no_seek_end_llseek(file, offset, whence);
}

int trace_fs_text_open(struct file *file, const struct trace_node *node, text_source_fn find_source,
		       struct refusal *why)
{
	lockdep_assert_held(&trace_mutex);
	return open_text(file, node, find_source, false, why);
}

static int main_source(const struct trace_node *node, struct text_source *source, struct refusal *why)
{
	*source = (struct text_source){ .rb = node->tr->rb };
	return 0;
}

static int trace_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	bool pause = option_bit_on(node->tr, OPT_PAUSE_ON_TRACE);
	int err;

	if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC)) {
		trace_clear_buffer(node->tr, node->cpu);
		trace_instance_consume(node->tr);
	}
	if (!(file->f_mode & FMODE_READ))
		return 0;

	if (pause)
		rb_pause(node->tr->rb, node->cpu);
	err = trace_fs_text_open(file, node, main_source, why);
	if (!err)
		((struct text_file *)file->private_data)->paused = pause;
	else if (pause)
		rb_resume(node->tr->rb, node->cpu);
	return err;
}

static const struct file_operations trace_fops = {
	.open = trace_fs_open,
	.read_iter = trace_fs_text_read,
	.splice_read = copy_splice_read,
	.write = trace_fs_ignore_write,
	.llseek = trace_fs_text_seek,
	.release = trace_fs_text_release,
};

/* Two readers of one CPU would each get some of its lines, and neither would know. */
static int text_pipe_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	struct text_file *text;
	int err;

	if (file->f_mode & FMODE_WRITE)
		return refuse(why, -EINVAL, "this file can only be read; truncate 'trace' to empty it");
	list_for_each_entry(text, &open_pipes, link) {
		int cpu = text->reader->only_cpu;

		if (text->reader->iter.tr == node->tr &&
		    (cpu == node->cpu || cpu == RB_ALL_CPUS || node->cpu == RB_ALL_CPUS))
			return refuse(why, -EBUSY, "'trace_pipe' has a reader already, opened by pid %d",
				      text->opener);
	}

	err = open_text(file, node, main_source, true, why);
	if (err)
		return err;
	text = file->private_data;
	text->opener = task_tgid_nr(current);
	list_add(&text->link, &open_pipes);
	atomic_inc(&node->tr->pipes);
	trace_instance_consume(node->tr);
	return stream_open(file_inode(file), file);
}

static int text_pipe_release(struct inode *inode, struct file *file)
{
	struct text_file *text = file->private_data;

	scoped_guard(mutex, &trace_mutex)
		list_del(&text->link);
	atomic_dec(&text->reader->iter.tr->pipes);
	return trace_fs_text_release(inode, file);
}

/* Once something was read, turning tracing off ends the stream. */
static bool pipe_ended(void *data)
{
	struct text_file *text = data;

	return READ_ONCE(text->pos) && !rb_is_on(text->reader->rb);
}

static ssize_t text_pipe_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct text_file *text = iocb->ki_filp->private_data;

	for (;;) {
		bool ended = pipe_ended(text);
		ssize_t result;

		scoped_guard(mutex, &text->lock)
			result = copy_text(text, to, false);
		if (result || !iov_iter_count(to))
			return trace_fs_result(file_node(iocb->ki_filp), result);
		if (rb_is_backup(text->reader->rb))
			return 0;
		if (iocb->ki_filp->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (ended)
			return 0;
		if (signal_pending(current))
			return -ERESTARTSYS;
		result = rb_wait(text->reader->rb, text->reader->only_cpu, 0, pipe_ended, text);
		if (result)
			return result;
	}
}

static __poll_t text_pipe_poll(struct file *file, poll_table *table)
{
	struct text_file *text = file->private_data;
	struct text_reader *reader = text->reader;

	/* The lock is not taken: a racing read can only cause a spurious EPOLLIN. */
	if (data_race(unsent(text) || preface_due(text)) || text_option(reader, OPT_BLOCK))
		return EPOLLIN | EPOLLRDNORM;
	return rb_poll(reader->rb, reader->only_cpu, 0, file, table);
}

static const struct file_operations pipe_fops = {
	.open = trace_fs_open,
	.read_iter = text_pipe_read,
	.splice_read = copy_splice_read,
	.poll = text_pipe_poll,
	.release = text_pipe_release,
};

static const struct trace_file text_files[] = {
	{
		.name = "trace", .flags = FILE_PER_CPU | FILE_BACKUP_RW, .mode = 0640,
		.fops = &trace_fops, .open = trace_open,
		.help = "The trace as text. Reading leaves it there; truncating empties it.",
	}, {
		.name = "trace_pipe", .flags = FILE_PER_CPU | FILE_BACKUP, .mode = 0440,
		.fops = &pipe_fops, .open = text_pipe_open,
		.help = "The same, but reading removes the lines and waits for more.",
	},
	{}
};
TRACE_FILES(text_files);
