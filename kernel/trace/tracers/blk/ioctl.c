// SPDX-License-Identifier: GPL-2.0
/* The blktrace ioctls, and the calls by which drivers pass them on. */
#include <linux/export.h>
#include <linux/uaccess.h>

#include "lib/pid_list.h"
#include "tracers/blk/blk.h"

/* The layouts of the user's structure have the same members. */
#define SETUP_FROM(user, first_version) (&(struct blk_setup){					\
	.categories = (user).act_mask, .buf_size = (user).buf_size, .buf_nr = (user).buf_nr,	\
	.pid = (user).pid, .start_lba = (user).start_lba, .end_lba = (user).end_lba,		\
	.version1 = first_version,								\
})

static int setup_queue(struct request_queue *q, dev_t dev, struct block_device *bdev,
		       const struct blk_setup *setup, struct refusal *why)
{
	bool whole = bdev && !bdev_is_partition(bdev);
	unsigned int pid = setup->pid;
	struct blk_trace *bt;
	int err;

	if (!setup->buf_size || !setup->buf_nr)
		return refuse(why, -EINVAL, "'%s' needs at least one buffer of one byte", setup->name);
	err = trace_pid_from_user(&pid, why);
	if (err)
		return err;

	guard(blk_debugfs)(q);
	if (blk_trace_of(q))
		return refuse(why, -EBUSY,
			      "the disk of '%s' is traced already; 0 in its trace/enable ends that",
			      setup->name);
	bt = blk_trace_alloc(dev, bdev);
	if (!bt)
		return -ENOMEM;
	bt->categories = setup->categories ?: bt->categories;
	bt->first_sector = setup->start_lba ?: bt->first_sector;
	bt->last_sector = setup->end_lba ?: bt->last_sector;
	bt->pid = pid;
	bt->version1 = setup->version1;

	err = blk_trace_channel_open(bt, whole ? q->debugfs_dir ?: ERR_PTR(-ENOENT) : NULL, setup, why);
	if (!err)
		return blk_trace_attach(q, bt);
	blk_trace_free(bt);
	return err;
}

/**
 * blk_setup - give a queue a relay channel, not yet started
 * @q: the queue
 * @name: the name of the channel's directory in debugfs
 * @dev: the device number to put in its events
 * @bdev: the disk or partition, or NULL
 * @setup: the buffers and the filter, as the user gave them
 * @answer: the user's structure, whose first member in every layout receives the name
 *
 * Return: 0 or a negative errno.
 */
static int blk_setup(struct request_queue *q, const char *name, dev_t dev,
		     struct block_device *bdev, struct blk_setup *setup, char __user *answer)
{
	size_t size = setup->version1 ? BLKTRACE_BDEV_SIZE : sizeof(setup->name);
	struct refusal why = {};

	strscpy(setup->name, name, size);
	strreplace(setup->name, '/', '_');
	if (copy_to_user(answer, setup->name, size))
		return -EFAULT;
	return blk_trace_log_error(setup_queue(q, dev, bdev, setup, &why), "BLKTRACESETUP", &why);
}

/**
 * blk_trace_setup - handle BLKTRACESETUP
 * @q: the queue to trace
 * @name: the name of its directory in debugfs
 * @dev: the device number to put in its events
 * @bdev: the disk or partition to limit tracing to, or NULL
 * @arg: the user's &struct blk_user_trace_setup
 *
 * Context: May sleep. Takes the queue's debugfs_mutex.
 * Return: 0, -EBUSY if the queue is traced already, or another negative errno.
 */
int blk_trace_setup(struct request_queue *q, char *name, dev_t dev, struct block_device *bdev,
		    char __user *arg)
{
	struct blk_user_trace_setup setup;

	if (copy_from_user(&setup, arg, sizeof(setup)))
		return -EFAULT;
	return blk_setup(q, name, dev, bdev, SETUP_FROM(setup, true), arg);
}
EXPORT_SYMBOL_GPL(blk_trace_setup);

static int start_or_stop(struct request_queue *q, bool start, struct refusal *why)
{
	struct blk_trace *bt;

	guard(blk_debugfs)(q);
	bt = blk_trace_of(q);
	if (!bt || !bt->channel)
		return refuse(why, -EINVAL, "'BLKTRACESETUP' must come first");
	if (bt->relaying == start)
		return refuse(why, -EINVAL, "the trace is '%s' already", start ? "started" : "stopped");
	if (start)
		blk_trace_channel_start(bt);
	else
		blk_trace_channel_stop(bt);
	return 0;
}

/**
 * blk_trace_startstop - handle BLKTRACESTART or BLKTRACESTOP
 * @q: a queue that blk_trace_setup() was called for
 * @start: nonzero to start the relay channel, 0 to stop and flush it
 *
 * Context: May sleep. Takes the queue's debugfs_mutex.
 * Return: 0, or -EINVAL if the channel is in that state already, or is not set up.
 */
int blk_trace_startstop(struct request_queue *q, int start)
{
	struct refusal why = {};

	return blk_trace_log_error(start_or_stop(q, start, &why),
				   start ? "BLKTRACESTART" : "BLKTRACESTOP", &why);
}
EXPORT_SYMBOL_GPL(blk_trace_startstop);

/**
 * blk_trace_remove - handle BLKTRACETEARDOWN
 * @q: the queue to stop tracing
 *
 * Context: May sleep. Takes the queue's debugfs_mutex.
 * Return: 0, or -EINVAL if the queue was not being traced.
 */
int blk_trace_remove(struct request_queue *q)
{
	guard(blk_debugfs)(q);
	if (!blk_trace_of(q))
		return -EINVAL;
	blk_trace_detach(q);
	return 0;
}
EXPORT_SYMBOL_GPL(blk_trace_remove);

/* The block layer calls this when it removes the queue, with debugfs_mutex held. */
void blk_trace_shutdown(struct request_queue *q)
{
	blk_trace_detach(q);
}

#ifdef CONFIG_COMPAT_FOR_U64_ALIGNMENT
static int setup_compat(struct block_device *bdev, const char *name, char __user *arg)
{
	struct compat_blk_user_trace_setup old;

	if (copy_from_user(&old, arg, sizeof(old)))
		return -EFAULT;
	return blk_setup(bdev_get_queue(bdev), name, bdev->bd_dev, bdev, SETUP_FROM(old, true), arg);
}
#endif

#if TRACE_HOST_HAS_BLKTRACE2
static int setup_version2(struct block_device *bdev, const char *name, char __user *arg)
{
	struct blk_user_trace_setup2 setup;
	struct refusal why = {};

	static_assert(sizeof(setup.name) == sizeof_field(struct blk_setup, name));
	if (copy_from_user(&setup, arg, sizeof(setup)))
		return -EFAULT;
	if (setup.flags) {
		refuse(&why, -EINVAL, "the flags are '%#x', but none is defined", setup.flags);
		return blk_trace_log_error(-EINVAL, "BLKTRACESETUP2", &why);
	}
	/* No category has one of the upper bits, but a mask of only those must not mean "all". */
	if (upper_32_bits(setup.act_mask))
		setup.act_mask |= BIT(31);
	return blk_setup(bdev_get_queue(bdev), name, bdev->bd_dev, bdev, SETUP_FROM(setup, false), arg);
}
#endif

int blk_trace_ioctl(struct block_device *bdev, unsigned int cmd, char __user *arg)
{
	struct request_queue *q = bdev_get_queue(bdev);
	char name[BDEVNAME_SIZE];

	snprintf(name, sizeof(name), "%pg", bdev);
	switch (cmd) {
#ifdef CONFIG_COMPAT_FOR_U64_ALIGNMENT
	case BLKTRACESETUP32:
		return setup_compat(bdev, name, arg);
#endif
#if TRACE_HOST_HAS_BLKTRACE2
	case BLKTRACESETUP2:
		return setup_version2(bdev, name, arg);
#endif
	case BLKTRACESETUP:
		return blk_trace_setup(q, name, bdev->bd_dev, bdev, arg);
	case BLKTRACESTART:
	case BLKTRACESTOP:
		return blk_trace_startstop(q, cmd == BLKTRACESTART);
	case BLKTRACETEARDOWN:
		return blk_trace_remove(q);
	default:
		return -ENOTTY;
	}
}
