// SPDX-License-Identifier: GPL-2.0
/* trace_pipe_raw and snapshot_raw: one CPU's sub-buffers, by read, splice and mmap. */
#include <linux/mm.h>
#include <linux/pipe_fs_i.h>
#include <linux/refcount.h>
#include <linux/slab.h>
#include <linux/splice.h>
#include <linux/uaccess.h>
#include <uapi/linux/trace_mmap.h>

#include "fs/read_text.h"

#define IOCTL_WAKE	0

/*
 * A splice of multi-page sub-buffers stops after this many bytes, so that many readers
 * fit in the memory budget (ring_buffer/budget.h) at once.
 */
#define SPLICE_BYTES	SZ_256K

struct raw_reader {
	const struct trace_node *node;
	struct ring_buffer *rb;
	int cpu;
	bool snapshot;
	bool closed;		/* after close(), or in a backup: reads return 0 and do not wait */
	atomic_t wakeups;	/* an increment ends all waits in progress */

	struct mutex lock;	/* protects the sub-buffer that read() is copying out */
	struct rb_read_page raw;
	size_t left;		/* bytes of @raw that are not yet read */
	size_t charge;		/* bytes charged to the readers' budget */
};

struct raw_wait {
	struct raw_reader *reader;
	int wakeups;
};

static struct raw_wait begin_wait(struct raw_reader *reader)
{
	/* Pairs with the release in wake_readers(): a wait that sees its increment sees @closed. */
	return (struct raw_wait){ reader, atomic_read_acquire(&reader->wakeups) };
}

static bool was_woken(void *data)
{
	struct raw_wait *wait = data;

	return atomic_read(&wait->reader->wakeups) != wait->wakeups;
}

static int wait_data(struct raw_wait *wait, int percent)
{
	return rb_wait(wait->reader->rb, wait->reader->cpu, percent, was_woken, wait);
}

static void wake_readers(struct raw_reader *reader)
{
	/* Pairs with the acquire in begin_wait(): orders the store to @closed before this. */
	atomic_inc_return_release(&reader->wakeups);
	rb_wake(reader->rb, reader->cpu);
}

/* A snapshot does not fill up, so there is no point in waiting for that. */
static int wake_percent(struct raw_reader *reader)
{
	return reader->snapshot ? 0 : READ_ONCE(reader->node->tr->buffer_percent);
}

static long raw_result(struct raw_reader *reader, long result)
{
	if (result == -ENODEV)
		return trace_fs_refuse(reader->node, result, "the ioctl needs the file mapped first");
	if (result == -EDQUOT)
		return trace_fs_refuse(reader->node, -ENOMEM, READER_LIMIT_MSG,
				       rb_budget_limit() / SZ_1M);
	if (result == -EINVAL)
		return trace_fs_refuse(reader->node, result,
				       "a splice must have room for a sub-buffer, of '%u' bytes",
				       rb_subbuf_size(reader->rb));
	return trace_fs_result(reader->node, result);
}

/*
 * A sub-buffer that the reader keeps is charged to the readers' budget, in *@charge. Any
 * open file or pipe slot may cost a page, so the first page is not charged, and a reader
 * of one-page sub-buffers is never refused. The lock keeps the sub-buffer size from
 * changing between the steps. With @full_only, only a closed sub-buffer is taken.
 */
static int take_subbuf(struct raw_reader *reader, struct rb_read_page *raw, size_t *charge, size_t room,
		       bool full_only)
{
	int err;

	if (!rb_has_cpu(reader->rb, reader->cpu))
		return -EAGAIN;
	rb_consume_lock(reader->rb, reader->cpu);
	if (charge && !rb_budget_raise(charge, rb_subbuf_size(reader->rb) - PAGE_SIZE))
		err = -EDQUOT;
	else
		err = rb_read_page_alloc(reader->rb, reader->cpu, raw);
	if (!err && full_only && room < PAGE_SIZE << raw->order)
		err = -EINVAL;
	if (!err)
		err = rb_read_page_fill(reader->rb, reader->cpu, raw, room, full_only);
	rb_consume_unlock(reader->rb, reader->cpu);
	return err;
}

/*
 * The file is a stream of whole sub-buffers. Each holds no more records than
 * the read that began it has room for, if that is at least one.
 */
static ssize_t read_subbuf(struct raw_reader *reader, char __user *to, size_t count)
{
	void *end;
	int err;

	guard(mutex)(&reader->lock);
	if (!reader->left) {
		err = take_subbuf(reader, &reader->raw, &reader->charge, count, false);
		if (err == -EMSGSIZE)
			err = take_subbuf(reader, &reader->raw, &reader->charge, SIZE_MAX, false);
		if (err)
			return err;
		reader->left = PAGE_SIZE << reader->raw.order;
	}
	end = (void *)reader->raw.page + (PAGE_SIZE << reader->raw.order);
	count = min(count, reader->left);
	count -= copy_to_user(to, end - reader->left, count);
	reader->left -= count;
	return count ?: -EFAULT;
}

static ssize_t raw_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	struct raw_reader *reader = file->private_data;

	while (count) {
		struct raw_wait wait = begin_wait(reader);
		ssize_t done = read_subbuf(reader, to, count);

		if (done != -EAGAIN)
			return raw_result(reader, done);
		if (READ_ONCE(reader->closed))
			break;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		done = wait_data(&wait, 0);
		if (done)
			return raw_result(reader, done);
	}
	return 0;
}

/* The charge for a multi-page sub-buffer. It is refunded when no pipe holds that any more. */
struct pipe_charge {
	refcount_t pipes;
	size_t bytes;
};

static void put_charge(struct pipe_charge *charge)
{
	if (!charge || !refcount_dec_and_test(&charge->pipes))
		return;
	rb_budget_refund(charge->bytes);
	kfree(charge);
}

static bool charged_get(struct pipe_inode_info *pipe, struct pipe_buffer *buffer)
{
	if (!generic_pipe_buf_get(pipe, buffer))
		return false;
	refcount_inc(&((struct pipe_charge *)buffer->private)->pipes);
	return true;
}

static void charged_release(struct pipe_inode_info *pipe, struct pipe_buffer *buffer)
{
	generic_pipe_buf_release(pipe, buffer);
	put_charge((struct pipe_charge *)buffer->private);
}

static const struct pipe_buf_operations charged_ops = {
	.get		= charged_get,
	.release	= charged_release,
};

static ssize_t splice_subbuf(struct raw_reader *reader, struct pipe_inode_info *pipe, size_t room)
{
	struct pipe_charge *charge = NULL;
	struct rb_read_page raw = { };
	int err;

	if (rb_order(reader->rb)) {
		charge = kzalloc(sizeof(*charge), GFP_KERNEL);
		if (!charge)
			return -ENOMEM;
		refcount_set(&charge->pipes, 1);
	}
	err = take_subbuf(reader, &raw, charge ? &charge->bytes : NULL, room, true);
	if (err) {
		rb_read_page_free(&raw);
		put_charge(charge);
		return err;
	}
	return add_to_pipe(pipe, &(struct pipe_buffer){
		.page = virt_to_page(raw.page),
		.len = PAGE_SIZE << raw.order,
		.ops = charge ? &charged_ops : &nosteal_pipe_buf_ops,
		.private = (unsigned long)charge,
	});
}

/* Moves closed sub-buffers into the pipe, and consumes none that it has no room for. */
static ssize_t splice_subbufs(struct raw_reader *reader, struct pipe_inode_info *pipe, size_t len)
{
	size_t done = 0;
	ssize_t result = -EAGAIN;

	if (!pipe->readers) {
		send_sig(SIGPIPE, current, 0);
		return -EPIPE;
	}
	while (done < len && !pipe_full(pipe->head, pipe->tail, pipe->max_usage)) {
		result = splice_subbuf(reader, pipe, len - done);
		if (result < 0)
			break;
		done += result;
		if (result > PAGE_SIZE && done >= SPLICE_BYTES)
			break;
	}
	return done ?: result;
}

static ssize_t raw_splice_read(struct file *file, loff_t *pos, struct pipe_inode_info *pipe,
			       size_t len, unsigned int flags)
{
	struct raw_reader *reader = file->private_data;
	struct raw_wait wait = begin_wait(reader);
	ssize_t done = splice_subbufs(reader, pipe, len);

	if (done == -EAGAIN && rb_is_backup(reader->rb))
		return 0;
	if (done != -EAGAIN || file->f_flags & O_NONBLOCK || flags & SPLICE_F_NONBLOCK)
		return raw_result(reader, done);
	done = wait_data(&wait, wake_percent(reader)) ?: splice_subbufs(reader, pipe, len);
	return done == -EAGAIN ? 0 : raw_result(reader, done);
}

static __poll_t raw_poll(struct file *file, poll_table *table)
{
	struct raw_reader *reader = file->private_data;

	if (READ_ONCE(reader->left) || option_bit_on(reader->node->tr, OPT_BLOCK))
		return EPOLLIN | EPOLLRDNORM;
	return rb_poll(reader->rb, reader->cpu, wake_percent(reader), file, table);
}

static long advance_mapping(struct raw_reader *reader, bool block)
{
	struct raw_wait wait = begin_wait(reader);
	int err = block ? wait_data(&wait, wake_percent(reader)) : 0;

	if (err)
		return err;
	rb_consume_lock(reader->rb, reader->cpu);
	err = rb_mmap_advance(reader->rb, reader->cpu);
	rb_consume_unlock(reader->rb, reader->cpu);
	return err;
}

static long raw_ioctl(struct file *file, unsigned int command, unsigned long unused)
{
	struct raw_reader *reader = file->private_data;

	switch (command) {
	case TRACE_MMAP_IOCTL_GET_READER:
		return raw_result(reader, advance_mapping(reader, !(file->f_flags & O_NONBLOCK)));
	case IOCTL_WAKE:
		wake_readers(reader);
		return 0;
	default:
		return trace_fs_refuse_ioctl(reader->node, command);
	}
}

static void mapping_open(struct vm_area_struct *vma)
{
	struct raw_reader *reader = vma->vm_file->private_data;

	rb_mmap_dup(reader->rb, reader->cpu);
}

static void mapping_close(struct vm_area_struct *vma)
{
	struct raw_reader *reader = vma->vm_file->private_data;

	rb_munmap(reader->rb, reader->cpu);
}

static int mapping_may_split(struct vm_area_struct *vma, unsigned long address)
{
	return trace_fs_refuse(file_node(vma->vm_file), -EINVAL,
			       "a mapping is changed or removed only as a whole");
}

static const struct vm_operations_struct mapping_ops = {
	.open		= mapping_open,
	.close		= mapping_close,
	.may_split	= mapping_may_split,
};

static int mmap_result(struct raw_reader *reader, int err)
{
	const struct trace_node *node = reader->node;

	if (err == -EPERM)
		return trace_fs_refuse(node, err, "a mapping must be MAP_SHARED, and only PROT_READ");
	if (err == -ENODEV)
		return trace_fs_refuse(node, err, "a buffer in reserved memory cannot be mapped");
	/* Not logged: libtracefs tries to map every possible CPU, and falls back to read(). */
	if (err == -EINVAL && !rb_has_cpu(reader->rb, reader->cpu))
		return err;
	if (err == -EINVAL)
		return trace_fs_refuse(node, err,
				       "a mapping must start at a sub-buffer, and end within the buffer");
	return trace_fs_result(node, err);
}

static int raw_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct raw_reader *reader = file->private_data;
	const struct tracer *tracer = READ_ONCE(reader->node->tr->tracer);
	int err;

	/* A mapped buffer cannot be swapped. The tracer cannot change while this file is open. */
	if (tracer->uses_snapshot)
		return trace_fs_refuse(reader->node, -EBUSY,
				       "no mapping under '%s', which swaps the buffer to keep its report",
				       tracer->name);
	/*
	 * A mapping would keep a snapshot trigger from working. trace_mutex cannot be
	 * taken here, so a trigger may be added concurrently. Its snapshots then fail,
	 * and it reports that.
	 */
	if (data_race(reader->node->tr->snapshot_users))
		return trace_fs_refuse(reader->node, -EBUSY,
				       "no mapping while a trigger or command needs the 'snapshot'");
	err = rb_mmap(reader->rb, reader->cpu, vma);
	if (!err)
		vma->vm_ops = &mapping_ops;
	return mmap_result(reader, err);
}

static int raw_flush(struct file *file, fl_owner_t owner)
{
	struct raw_reader *reader = file->private_data;

	WRITE_ONCE(reader->closed, true);
	wake_readers(reader);
	return 0;
}

int trace_fs_raw_open(struct file *file, const struct trace_node *node, struct ring_buffer *rb)
{
	struct raw_reader *reader = rb ? kzalloc(sizeof(*reader), GFP_KERNEL) : NULL;

	if (!reader)
		return -ENOMEM;
	reader->node = node;
	reader->rb = rb;
	reader->cpu = node->cpu;
	reader->snapshot = rb != node->tr->rb;
	reader->closed = rb_is_backup(rb);
	mutex_init(&reader->lock);
	atomic_inc(&node->tr->pipes);
	trace_instance_consume(node->tr);
	file->private_data = reader;
	return nonseekable_open(file_inode(file), file);
}

static int pipe_raw_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	return trace_fs_raw_open(file, node, node->tr->rb);
}

static int raw_release(struct inode *inode, struct file *file)
{
	struct raw_reader *reader = file->private_data;

	atomic_dec(&reader->node->tr->pipes);
	rb_read_page_free(&reader->raw);
	rb_budget_refund(reader->charge);
	kfree(reader);
	return trace_fs_release(inode, file);
}

static const struct file_operations pipe_raw_fops = {
	.open		= trace_fs_open,
	.read		= raw_read,
	.write		= trace_fs_no_write,
	.splice_read	= raw_splice_read,
	.poll		= raw_poll,
	.unlocked_ioctl	= raw_ioctl,
	.compat_ioctl	= compat_ptr_ioctl,
	.mmap		= raw_mmap,
	.flush		= raw_flush,
	.release	= raw_release,
};

/* For a buffer that cannot be mapped. */
const struct file_operations trace_fs_raw_fops = {
	.open		= trace_fs_open,
	.read		= raw_read,
	.write		= trace_fs_no_write,
	.splice_read	= raw_splice_read,
	.poll		= raw_poll,
	.release	= raw_release,
};

static const struct trace_file raw_files[] = {
	{
		.name = "trace_pipe_raw",
		.help = "consume binary sub-buffers by read, splice or mmap",
		.flags = FILE_CPU_ONLY | FILE_BACKUP,
		.mode = 0440,
		.fops = &pipe_raw_fops,
		.open = pipe_raw_open,
	},
	{ }
};
TRACE_FILES(raw_files);
