// SPDX-License-Identifier: GPL-2.0
/* Allocating a struct blk_trace, attaching it to a queue, and detaching it. */
#include <linux/slab.h>

#include "tracers/blk/blk.h"

/* The new filter passes every event within @bdev, or every event at all if @bdev is NULL. */
struct blk_trace *blk_trace_alloc(dev_t dev, struct block_device *bdev)
{
	struct blk_trace *bt = kzalloc(sizeof(*bt), GFP_KERNEL);

	if (!bt)
		return NULL;
	bt->dev = dev;
	bt->categories = U16_MAX;
	bt->first_sector = bdev ? get_start_sect(bdev) : 0;
	bt->last_sector = bdev ? bt->first_sector + bdev_nr_sectors(bdev) : U64_MAX;
	return bt;
}

void blk_trace_free(struct blk_trace *bt)
{
	if (bt->channel)
		blk_trace_channel_close(bt);
	kfree(bt);
}

int blk_trace_attach(struct request_queue *q, struct blk_trace *bt)
{
	int err = blk_trace_probes_get();

	lockdep_assert_held(&q->debugfs_mutex);
	if (err)
		blk_trace_free(bt);
	else
		rcu_assign_pointer(q->blk_trace, bt);
	return err;
}

void blk_trace_detach(struct request_queue *q)
{
	struct blk_trace *bt = blk_trace_of(q);

	lockdep_assert_held(&q->debugfs_mutex);
	if (!bt)
		return;
	if (bt->relaying)
		blk_trace_channel_stop(bt);
	RCU_INIT_POINTER(q->blk_trace, NULL);
	blk_trace_probes_put();
	synchronize_rcu();
	blk_trace_free(bt);
}

int blk_trace_log_error(int err, const char *command, const struct refusal *why)
{
	if (err && why->text[0])
		trace_log_add(&trace_top_level.errors, "blk", why->text, command,
			      strcspn(command, "\n"), 0);
	return err;
}
