// SPDX-License-Identifier: GPL-2.0
/* Turning the block layer's tracepoints, and drivers' data and messages, into events. */
#include <linux/bitfield.h>
#include <linux/export.h>
#include <trace/events/block.h>

#include "core/record.h"
#include "lib/tracepoints.h"
#include "tracers/blk/blk.h"

static __always_inline void write_event(struct blk_trace *bt, const struct blk_event *event)
{
	if (READ_ONCE(blk_trace_tracer_on)) {
		struct rb_reservation res __uninitialized;
		struct blk_io_trace *rec;

		rec = record_reserve(&trace_top_level, RECORD_BLK, blk_event_size(event), &res);
		if (rec) {
			blk_event_fill(rec, event, bt->dev, res.ts);
			if (TRACE_HOST_HAS_BLKTRACE2)
				rec->cpu |= FIELD_PREP(BLK_RECORD_CATEGORIES, upper_32_bits(event->action));
			rb_commit(&res);
			record_stacks(&trace_top_level, _RET_IP_);
		}
	}
	/* Pairs with the release in blk_trace_channel_start(): the channel is fully started. */
	if (smp_load_acquire(&bt->relaying))
		blk_trace_channel_write(bt, event);
}

static __always_inline u32 version2_category(enum req_op op)
{
	switch (op) {
#if TRACE_HOST_HAS_BLKTRACE2
	case REQ_OP_WRITE_ZEROES:
		return BLK_TC_WRITE_ZEROES;
	case REQ_OP_ZONE_APPEND:
		return BLK_TC_ZONE_APPEND;
	case REQ_OP_ZONE_OPEN:
		return BLK_TC_ZONE_OPEN;
	case REQ_OP_ZONE_CLOSE:
		return BLK_TC_ZONE_CLOSE;
	case REQ_OP_ZONE_FINISH:
		return BLK_TC_ZONE_FINISH;
	case REQ_OP_ZONE_RESET:
		return BLK_TC_ZONE_RESET;
	case REQ_OP_ZONE_RESET_ALL:
		return BLK_TC_ZONE_RESET_ALL;
#endif
	default:
		return 0;
	}
}

static __always_inline u32 categories_of(blk_opf_t opf)
{
	enum req_op op = opf & REQ_OP_MASK;

	return (op_is_write(op) ? BLK_TC_WRITE : BLK_TC_READ) | version2_category(op) |
	       (op == REQ_OP_DISCARD || op == REQ_OP_SECURE_ERASE ? BLK_TC_DISCARD : 0) |
	       (op == REQ_OP_FLUSH || opf & REQ_PREFLUSH ? BLK_TC_FLUSH : 0) |
	       (opf & REQ_SYNC ? BLK_TC_SYNC : 0) | (opf & REQ_RAHEAD ? BLK_TC_AHEAD : 0) |
	       (opf & REQ_META ? BLK_TC_META : 0) | (opf & REQ_FUA ? BLK_TC_FUA : 0);
}

static __always_inline bool passes_filter(const struct blk_trace *bt, const struct blk_event *event)
{
	u32 pid = READ_ONCE(bt->pid);

	if (!(event->action >> BLK_TC_SHIFT & READ_ONCE(bt->categories)))
		return false;
	if (pid && pid != current->pid)
		return false;
	return !event->sector || (event->sector >= READ_ONCE(bt->first_sector) &&
				  event->sector <= READ_ONCE(bt->last_sector));
}

/* The caller has disabled preemption exactly once. @bio may be NULL. */
static noinline void filter_and_write(struct blk_trace *bt, struct blk_event *event, blk_opf_t opf,
				      struct bio *bio)
{
	event->action |= BLK_TC_ACT(categories_of(opf));
	if (!passes_filter(bt, event))
		return;
	if (blk_wants_cgroups() && bio && bio_blkcg_css(bio))
		event->cgroup = blk_cgroup_id(bio_blkcg_css(bio));
	write_event(bt, event);
}

static __always_inline void queue_event(struct request_queue *q, struct blk_event event)
{
	struct blk_trace *bt;

	tracepoint_probe_guard();
	bt = rcu_dereference_sched(q->blk_trace);
	if (bt)
		filter_and_write(bt, &event, REQ_OP_READ, NULL);
}

static __always_inline void bio_event(struct request_queue *q, struct bio *bio, struct blk_event event)
{
	struct blk_trace *bt;

	tracepoint_probe_guard();
	bt = rcu_dereference_sched(q->blk_trace);
	if (!bt)
		return;
	event.sector = bio->bi_iter.bi_sector;
	event.bytes = bio->bi_iter.bi_size;
	filter_and_write(bt, &event, bio->bi_opf, bio);
}

/* The caller has disabled preemption exactly once. */
static __always_inline void request_event(struct request *rq, blk_opf_t opf, struct blk_event event)
{
	struct blk_trace *bt = rcu_dereference_sched(rq->q->blk_trace);

	if (!bt)
		return;
	event.sector = blk_rq_trace_sector(rq);
	filter_and_write(bt, &event, opf, rq->bio);
}

static __always_inline void request_step(struct request *rq, u64 action, unsigned int bytes, int error)
{
	tracepoint_probe_guard();
	action |= BLK_TC_ACT(blk_rq_is_passthrough(rq) ? BLK_TC_PC : BLK_TC_FS);
	request_event(rq, rq->cmd_flags, (struct blk_event){ action, bytes, .error = error });
}

static int errno_of(blk_status_t status)
{
	return status ? blk_status_to_errno(status) : 0;
}

#define EXTRA(value)	.extra = &(value), .extra_len = sizeof(value)

#define REQUEST_PROBE(point, action)					\
	static void on_##point(void *unused, struct request *rq)	\
	{								\
		request_step(rq, action, blk_rq_bytes(rq), 0);		\
	}

#define BIO_PROBE(point, action)							\
	static void on_##point(void *unused, struct bio *bio)				\
	{										\
		bio_event(bdev_get_queue(bio->bi_bdev), bio, (struct blk_event){ action });	\
	}

REQUEST_PROBE(block_rq_insert, BLK_TA_INSERT)
REQUEST_PROBE(block_rq_issue, BLK_TA_ISSUE)
REQUEST_PROBE(block_rq_merge, BLK_TA_BACKMERGE)
REQUEST_PROBE(block_rq_requeue, BLK_TA_REQUEUE)
BIO_PROBE(block_bio_queue, BLK_TA_QUEUE)
BIO_PROBE(block_getrq, BLK_TA_GETRQ)
BIO_PROBE(block_bio_backmerge, BLK_TA_BACKMERGE)
BIO_PROBE(block_bio_frontmerge, BLK_TA_FRONTMERGE)

static void on_block_rq_complete(void *unused, struct request *rq, blk_status_t status,
				 unsigned int bytes)
{
	request_step(rq, BLK_TA_COMPLETE, bytes, errno_of(status));
}

static void on_block_bio_complete(void *unused, struct request_queue *q, struct bio *bio)
{
	bio_event(q, bio, (struct blk_event){ BLK_TA_COMPLETE, .error = errno_of(bio->bi_status) });
}

static void on_block_plug(void *unused, struct request_queue *q)
{
	queue_event(q, (struct blk_event){ BLK_TA_PLUG });
}

static void on_block_unplug(void *unused, struct request_queue *q, unsigned int depth, bool explicit)
{
	__be64 requests = cpu_to_be64(depth);

	queue_event(q, (struct blk_event){ explicit ? BLK_TA_UNPLUG_IO : BLK_TA_UNPLUG_TIMER,
					   EXTRA(requests) });
}

static void on_block_split(void *unused, struct bio *bio, unsigned int sector)
{
	__be64 second = cpu_to_be64(sector);

	bio_event(bdev_get_queue(bio->bi_bdev), bio,
		  (struct blk_event){ BLK_TA_SPLIT, .error = errno_of(bio->bi_status), EXTRA(second) });
}

static struct blk_io_trace_remap remap_of(dev_t from, sector_t sector, dev_t to)
{
	return (struct blk_io_trace_remap){ cpu_to_be32(from), cpu_to_be32(to), cpu_to_be64(sector) };
}

static void on_block_bio_remap(void *unused, struct bio *bio, dev_t dev, sector_t sector)
{
	struct blk_io_trace_remap remap = remap_of(dev, sector, bio_dev(bio));

	bio_event(bdev_get_queue(bio->bi_bdev), bio,
		  (struct blk_event){ BLK_TA_REMAP, .error = errno_of(bio->bi_status), EXTRA(remap) });
}

static void on_block_rq_remap(void *unused, struct request *rq, dev_t dev, sector_t sector)
{
	struct blk_io_trace_remap remap = remap_of(dev, sector, disk_devt(rq->q->disk));

	tracepoint_probe_guard();
	request_event(rq, rq->cmd_flags,
		      (struct blk_event){ BLK_TA_REMAP, blk_rq_bytes(rq), EXTRA(remap) });
}

#if TRACE_HOST_HAS_BLKTRACE2
/* A reader of version 1 would take the end of a zone append for a second completion. */
static bool shows_zones(struct request_queue *q)
{
	struct blk_trace *bt;

	guard(rcu)();
	bt = rcu_dereference(q->blk_trace);
	return bt && !bt->version1;
}

static void on_blk_zone_append_update_request_bio(void *unused, struct request *rq)
{
	if (shows_zones(rq->q))
		request_step(rq, BLK_TA_ZONE_APPEND, blk_rq_bytes(rq), 0);
}

#define ZONE_PROBE(point, action)								\
	static void on_##point(void *unused, struct request_queue *q, unsigned int zone,	\
			       sector_t sector, unsigned int sectors)				\
	{											\
		if (shows_zones(q))								\
			queue_event(q, (struct blk_event){ action, sectors << SECTOR_SHIFT, sector });	\
	}

ZONE_PROBE(disk_zone_wplug_add_bio, BLK_TA_ZONE_PLUG)
ZONE_PROBE(blk_zone_wplug_bio, BLK_TA_ZONE_UNPLUG)
#endif

#define BLK_PROBE(name) TP_PROBE(name, on_##name)

/* block_bio_bounce needs no probe: only a 32-bit kernel has bounce buffers. */
static const struct tp_probe probes[] = {
	BLK_PROBE(block_rq_insert), BLK_PROBE(block_rq_issue), BLK_PROBE(block_rq_merge),
	BLK_PROBE(block_rq_requeue), BLK_PROBE(block_rq_complete), BLK_PROBE(block_rq_remap),
	BLK_PROBE(block_bio_queue), BLK_PROBE(block_getrq), BLK_PROBE(block_bio_backmerge),
	BLK_PROBE(block_bio_frontmerge), BLK_PROBE(block_bio_complete),
	BLK_PROBE(block_bio_remap), BLK_PROBE(block_split), BLK_PROBE(block_plug),
	BLK_PROBE(block_unplug),
#if TRACE_HOST_HAS_BLKTRACE2
	BLK_PROBE(blk_zone_append_update_request_bio), BLK_PROBE(disk_zone_wplug_add_bio),
	BLK_PROBE(blk_zone_wplug_bio),
#endif
	{}
};

static DEFINE_MUTEX(probes_lock);
static unsigned int nr_traced;

int blk_trace_probes_get(void)
{
	int err;

	guard(mutex)(&probes_lock);
	err = nr_traced ? 0 : trace_tp_register(probes, NULL);
	if (!err)
		nr_traced++;
	return err;
}

void blk_trace_probes_put(void)
{
	guard(mutex)(&probes_lock);
	if (!--nr_traced)
		trace_tp_unregister(probes, NULL);
}

/**
 * blk_add_driver_data - add a driver's binary data about a request to the block trace
 * @rq: the request
 * @data: the data
 * @len: its length in bytes; more than 65527 are truncated
 *
 * This does nothing unless the request's queue is being traced.
 *
 * Context: Does not sleep.
 */
void blk_add_driver_data(struct request *rq, void *data, size_t len)
{
	guard(preempt_notrace)();
	request_event(rq, REQ_OP_READ, (struct blk_event){
		BLK_TA_DRV_DATA, blk_rq_bytes(rq),
		.extra = data, .extra_len = min(len, U16_MAX - sizeof(u64)),
	});
}
EXPORT_SYMBOL_GPL(blk_add_driver_data);

/**
 * blk_trace_takes_messages - test whether a queue's trace records text messages
 * @q: the queue
 *
 * Callers use blk_trace_note_message_enabled(), which avoids the call for untraced queues.
 *
 * Return: true if @q is being traced and its filter includes BLK_TC_NOTIFY.
 */
bool blk_trace_takes_messages(struct request_queue *q)
{
	struct blk_trace *bt;

	guard(rcu)();
	bt = rcu_dereference(q->blk_trace);
	return bt && READ_ONCE(bt->categories) & BLK_TC_NOTIFY;
}
EXPORT_SYMBOL_GPL(blk_trace_takes_messages);

/**
 * __blk_trace_note_message - add a text message to a queue's trace
 * @bt: the queue's trace
 * @css: the cgroup to attribute the message to, or NULL for the root
 * @fmt: printf format; the text is truncated to BLK_TN_MAX_MSG - 1 bytes
 * @...: its arguments
 *
 * Callers use blk_add_trace_msg() or blk_add_cgroup_trace_msg(). Of the queue's filter, only
 * the categories apply.
 *
 * Context: Does not sleep. The caller keeps @bt alive, normally with rcu_read_lock().
 */
void __blk_trace_note_message(struct blk_trace *bt, struct cgroup_subsys_state *css,
			      const char *fmt, ...)
{
	char text[BLK_TN_MAX_MSG];
	struct blk_event event = { BLK_TN_MESSAGE, .extra = text };
	va_list args;

	if (!(READ_ONCE(bt->categories) & BLK_TC_NOTIFY))
		return;
	va_start(args, fmt);
	event.extra_len = vscnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	if (blk_wants_cgroups())
		event.cgroup = blk_cgroup_id(css);

	guard(preempt_notrace)();
	write_event(bt, &event);
}
EXPORT_SYMBOL_GPL(__blk_trace_note_message);
