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

/* A splice of large sub-buffers stops here, so that many recorders fit in the budget at once. */
#define SPLICE_BYTES	SZ_256K

struct raw_reader {
	const struct trace_node *node;
	struct ring *ring;
	int cpu;
	bool snapshot;
	bool closed;		/* by someone; reads then end instead of waiting */
	atomic_t alarms;	/* each ends the waits under way */

	struct mutex lock;	/* for the sub-buffer that read() is handing out */
	struct ring_raw raw;
	size_t left;
	size_t charge;		/* to the readers' budget */
};

struct raw_wait {
	struct raw_reader *reader;
	int alarms;
};

static struct raw_wait begin_wait(struct raw_reader *reader)
{
	return (struct raw_wait){ reader, atomic_read_acquire(&reader->alarms) };
}

static bool alarmed(void *data)
{
	struct raw_wait *wait = data;

	return atomic_read(&wait->reader->alarms) != wait->alarms;
}

static int wait_for(struct raw_wait *wait, int percent)
{
	return ring_wait(wait->reader->ring, wait->reader->cpu, percent, alarmed, wait);
}

static void sound_alarm(struct raw_reader *reader)
{
	/* Pairs with begin_wait(): a wait that starts after this sees @closed. */
	atomic_inc_return_release(&reader->alarms);
	ring_wake(reader->ring, reader->cpu);
}

/* A snapshot does not fill up, so there is no point in waiting for that. */
static int wake_percent(struct raw_reader *reader)
{
	return reader->snapshot ? 0 : READ_ONCE(reader->node->tr->buffer_percent);
}

static long outcome(struct raw_reader *reader, long result)
{
	if (result == -ENODEV)
		return trace_node_refuse(reader->node, result, "the ioctl needs the file mapped first");
	if (result == -EDQUOT)
		return trace_node_refuse(reader->node, -ENOMEM, READERS_HAVE_ALL,
					 ring_budget_charge_limit() / SZ_1M);
	if (result == -EINVAL)
		return trace_node_refuse(reader->node, result,
					 "a splice must have room for a sub-buffer, of '%u' bytes",
					 ring_subbuf_size(reader->ring));
	return trace_node_result(reader->node, result);
}

/*
 * A sub-buffer that stays with the reader is charged to the budget, in *@charge. Any open file
 * or slot of a pipe may cost a page, so that much is free, and no recorder with the usual
 * sub-buffers is ever turned away. The lock keeps their size from changing between the steps.
 */
static int consume(struct raw_reader *reader, struct ring_raw *raw, size_t *charge, size_t room,
		   bool closed)
{
	int err;

	if (!ring_has_cpu(reader->ring, reader->cpu))
		return -EAGAIN;
	ring_consume_lock(reader->ring, reader->cpu);
	if (charge && !ring_budget_raise(charge, ring_subbuf_size(reader->ring) - PAGE_SIZE))
		err = -EDQUOT;
	else
		err = ring_raw_prepare(reader->ring, reader->cpu, raw);
	if (!err && closed && room < PAGE_SIZE << raw->order)
		err = -EINVAL;
	if (!err)
		err = ring_raw_read(reader->ring, reader->cpu, raw, room, closed);
	ring_consume_unlock(reader->ring, reader->cpu);
	return err;
}

/*
 * The file is a stream of whole sub-buffers. Each holds no more records than
 * the read that began it has room for, if that is at least one.
 */
static ssize_t read_some(struct raw_reader *reader, char __user *to, size_t count)
{
	void *end;
	int err;

	guard(mutex)(&reader->lock);
	if (!reader->left) {
		err = consume(reader, &reader->raw, &reader->charge, count, false);
		if (err == -EMSGSIZE)
			err = consume(reader, &reader->raw, &reader->charge, SIZE_MAX, false);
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
		ssize_t done = read_some(reader, to, count);

		if (done != -EAGAIN)
			return outcome(reader, done);
		if (READ_ONCE(reader->closed))
			break;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		done = wait_for(&wait, 0);
		if (done)
			return outcome(reader, done);
	}
	return 0;
}

/* For a sub-buffer of more than a page, as long as it is in any pipe. */
struct pipe_charge {
	refcount_t pipes;
	size_t bytes;
};

static void put_charge(struct pipe_charge *charge)
{
	if (!charge || !refcount_dec_and_test(&charge->pipes))
		return;
	ring_budget_refund(charge->bytes);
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

static ssize_t splice_one(struct raw_reader *reader, struct pipe_inode_info *pipe, size_t room)
{
	struct pipe_charge *charge = NULL;
	struct ring_raw raw = { };
	int err;

	if (ring_order(reader->ring)) {
		charge = kzalloc(sizeof(*charge), GFP_KERNEL);
		if (!charge)
			return -ENOMEM;
		refcount_set(&charge->pipes, 1);
	}
	err = consume(reader, &raw, charge ? &charge->bytes : NULL, room, true);
	if (err) {
		ring_raw_release(&raw);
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

/* Gives closed sub-buffers to the pipe for good, consuming none that it has no room for. */
static ssize_t splice_some(struct raw_reader *reader, struct pipe_inode_info *pipe, size_t len)
{
	size_t done = 0;
	ssize_t result = -EAGAIN;

	if (!pipe->readers) {
		send_sig(SIGPIPE, current, 0);
		return -EPIPE;
	}
	while (done < len && !pipe_full(pipe->head, pipe->tail, pipe->max_usage)) {
		result = splice_one(reader, pipe, len - done);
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
	ssize_t done = splice_some(reader, pipe, len);

	if (done != -EAGAIN || file->f_flags & O_NONBLOCK || flags & SPLICE_F_NONBLOCK)
		return outcome(reader, done);
	done = wait_for(&wait, wake_percent(reader)) ?: splice_some(reader, pipe, len);
	return done == -EAGAIN ? 0 : outcome(reader, done);
}

static __poll_t raw_poll(struct file *file, poll_table *table)
{
	struct raw_reader *reader = file->private_data;

	if (READ_ONCE(reader->left) || option_bit_on(reader->node->tr, OPT_BLOCK))
		return EPOLLIN | EPOLLRDNORM;
	return ring_poll(reader->ring, reader->cpu, wake_percent(reader), file, table);
}

static long advance_mapping(struct raw_reader *reader, bool block)
{
	struct raw_wait wait = begin_wait(reader);
	int err = block ? wait_for(&wait, wake_percent(reader)) : 0;

	if (err)
		return err;
	ring_consume_lock(reader->ring, reader->cpu);
	err = ring_map_advance(reader->ring, reader->cpu);
	ring_consume_unlock(reader->ring, reader->cpu);
	return err;
}

static long raw_ioctl(struct file *file, unsigned int command, unsigned long unused)
{
	struct raw_reader *reader = file->private_data;

	switch (command) {
	case TRACE_MMAP_IOCTL_GET_READER:
		return outcome(reader, advance_mapping(reader, !(file->f_flags & O_NONBLOCK)));
	case IOCTL_WAKE:
		sound_alarm(reader);
		return 0;
	default:
		return trace_node_no_ioctl(reader->node, command);
	}
}

static void mapping_open(struct vm_area_struct *vma)
{
	struct raw_reader *reader = vma->vm_file->private_data;

	ring_map_dup(reader->ring, reader->cpu);
}

static void mapping_close(struct vm_area_struct *vma)
{
	struct raw_reader *reader = vma->vm_file->private_data;

	ring_unmap(reader->ring, reader->cpu);
}

static int mapping_may_split(struct vm_area_struct *vma, unsigned long address)
{
	return trace_node_refuse(file_node(vma->vm_file), -EINVAL,
				 "a mapping is changed or removed only as a whole");
}

static const struct vm_operations_struct mapping_ops = {
	.open		= mapping_open,
	.close		= mapping_close,
	.may_split	= mapping_may_split,
};

static int explain_mapping(struct raw_reader *reader, int err)
{
	const struct trace_node *node = reader->node;

	if (err == -EPERM)
		return trace_node_refuse(node, err, "a mapping must be MAP_SHARED, and only PROT_READ");
	if (err == -ENODEV)
		return trace_node_refuse(node, err, "a ring in reserved memory cannot be mapped");
	/* No mistake: libtracefs tries to map every possible CPU, and reads those that it cannot. */
	if (err == -EINVAL && !ring_has_cpu(reader->ring, reader->cpu))
		return err;
	if (err == -EINVAL)
		return trace_node_refuse(node, err,
					 "a mapping must start at a sub-buffer, and end within the ring");
	return trace_node_result(node, err);
}

static int raw_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct raw_reader *reader = file->private_data;
	const struct tracer *tracer = READ_ONCE(reader->node->tr->tracer);
	int err;

	/* A mapped ring cannot be swapped. The tracer stays, as long as this file is open. */
	if (tracer->reports)
		return trace_node_refuse(reader->node, -EBUSY,
					 "no mapping under '%s', which swaps the ring to keep its report",
					 tracer->name);
	/*
	 * A mapping would defeat a snapshot trigger. trace_mutex cannot be taken
	 * here, but one that slips in is refused its swaps and says so.
	 */
	if (data_race(reader->node->tr->spare_holds))
		return trace_node_refuse(reader->node, -EBUSY,
					 "no mapping while a trigger or command needs the 'snapshot'");
	err = ring_map(reader->ring, reader->cpu, vma);
	if (!err)
		vma->vm_ops = &mapping_ops;
	return explain_mapping(reader, err);
}

static int raw_flush(struct file *file, fl_owner_t owner)
{
	struct raw_reader *reader = file->private_data;

	WRITE_ONCE(reader->closed, true);
	sound_alarm(reader);
	return 0;
}

int raw_file_open(struct file *file, const struct trace_node *node, struct ring *ring)
{
	struct raw_reader *reader = ring ? kzalloc(sizeof(*reader), GFP_KERNEL) : NULL;

	if (!reader)
		return -ENOMEM;
	reader->node = node;
	reader->ring = ring;
	reader->cpu = node->cpu;
	reader->snapshot = ring != node->tr->ring;
	mutex_init(&reader->lock);
	atomic_inc(&node->tr->pipes);
	file->private_data = reader;
	return nonseekable_open(file_inode(file), file);
}

static int pipe_raw_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	return raw_file_open(file, node, node->tr->ring);
}

static int raw_release(struct inode *inode, struct file *file)
{
	struct raw_reader *reader = file->private_data;

	atomic_dec(&reader->node->tr->pipes);
	ring_raw_release(&reader->raw);
	ring_budget_refund(reader->charge);
	kfree(reader);
	return trace_file_release(inode, file);
}

static const struct file_operations pipe_raw_fops = {
	.open		= trace_file_open,
	.read		= raw_read,
	.write		= trace_file_no_write,
	.splice_read	= raw_splice_read,
	.poll		= raw_poll,
	.unlocked_ioctl	= raw_ioctl,
	.compat_ioctl	= compat_ptr_ioctl,
	.mmap		= raw_mmap,
	.flush		= raw_flush,
	.release	= raw_release,
};

/* For a buffer that cannot be mapped. */
const struct file_operations raw_stream_fops = {
	.open		= trace_file_open,
	.read		= raw_read,
	.write		= trace_file_no_write,
	.splice_read	= raw_splice_read,
	.poll		= raw_poll,
	.release	= raw_release,
};

static const struct trace_file raw_files[] = {
	{
		.name = "trace_pipe_raw",
		.help = "consume binary sub-buffers by read, splice or mmap",
		.flags = FILE_CPU_ONLY,
		.mode = 0440,
		.fops = &pipe_raw_fops,
		.open = pipe_raw_open,
	},
	{ }
};
TRACE_FILES(raw_files);
