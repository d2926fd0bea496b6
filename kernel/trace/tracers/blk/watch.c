// SPDX-License-Identifier: GPL-2.0
/* Beginning and ending the watch on a queue. */
#include <linux/slab.h>

#include "tracers/blk/blk.h"

/* One that lets everything within @bdev pass, or with NULL everything. */
struct blk_trace *blk_trace_alloc(dev_t dev, struct block_device *bdev)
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

void blk_trace_free(struct blk_trace *watch)
{
	if (watch->channel)
		blk_trace_channel_close(watch);
	kfree(watch);
}

int blk_trace_attach(struct request_queue *q, struct blk_trace *watch)
{
	int err = blk_trace_probes_get();

	if (err)
		blk_trace_free(watch);
	else
		rcu_assign_pointer(q->blk_trace, watch);
	return err;
}

void blk_trace_detach(struct request_queue *q)
{
	struct blk_trace *watch = blk_trace_of(q);

	if (!watch)
		return;
	if (watch->relaying)
		blk_trace_channel_stop(watch);
	RCU_INIT_POINTER(q->blk_trace, NULL);
	blk_trace_probes_put();
	synchronize_rcu();
	blk_trace_free(watch);
}

int blk_trace_log_error(int err, const char *command, const struct refusal *why)
{
	if (err && why->text[0])
		trace_log_add(&trace_top_level.errors, "blk", why->text, command,
			      strcspn(command, "\n"), 0);
	return err;
}
