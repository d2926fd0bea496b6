// SPDX-License-Identifier: GPL-2.0
/* Beginning and ending the watch on a queue. */
#include <linux/slab.h>

#include "tracers/blk/blk.h"

/* One that lets everything within @bdev pass, or with NULL everything. */
struct blk_trace *blk_watch_new(dev_t dev, struct block_device *bdev)
{
	struct blk_trace *watch = kzalloc(sizeof(*watch), GFP_KERNEL);

	if (!watch)
		return NULL;
	watch->dev = dev;
	watch->categories = U16_MAX;
	watch->first_sector = bdev ? get_start_sect(bdev) : 0;
	watch->last_sector = bdev ? watch->first_sector + bdev_nr_sectors(bdev) : U64_MAX;
	return watch;
}

void blk_watch_free(struct blk_trace *watch)
{
	if (watch->channel)
		blk_channel_close(watch);
	kfree(watch);
}

int blk_watch_begin(struct request_queue *q, struct blk_trace *watch)
{
	int err = blk_probes_get();

	if (err)
		blk_watch_free(watch);
	else
		rcu_assign_pointer(q->blk_trace, watch);
	return err;
}

void blk_watch_end(struct request_queue *q)
{
	struct blk_trace *watch = blk_watch_of(q);

	if (!watch)
		return;
	if (watch->relaying)
		blk_channel_stop(watch);
	RCU_INIT_POINTER(q->blk_trace, NULL);
	blk_probes_put();
	synchronize_rcu();
	blk_watch_free(watch);
}

int blk_complain(int err, const char *command, const struct refusal *why)
{
	if (err && why->text[0])
		error_log_add(&top_instance.errors, "blk", why->text, command,
			      strcspn(command, "\n"), 0);
	return err;
}
