// SPDX-License-Identifier: GPL-2.0
/* From the block layer's tracepoints, and from drivers, to notes. */
#include <linux/export.h>
#include <trace/events/block.h>

#include "core/record.h"
#include "lib/tracepoints.h"
#include "tracers/blk/blk.h"

static __always_inline void send(struct blk_trace *watch, const struct blk_event *note)
{
	if (READ_ONCE(blk_trace_tracer_on)) {
		struct rb_reservation res __uninitialized;
		void *record = record_reserve(&trace_top_level, RECORD_BLK, blk_event_size(note), &res);

		if (record) {
			blk_event_fill(record, note, watch->dev, res.ts);
			rb_commit(&res);
			record_stacks(&trace_top_level, _RET_IP_);
		}
	}
	/* Pairs with the release in blk_trace_channel_start(). */
	if (smp_load_acquire(&watch->relaying))
		blk_trace_channel_write(watch, note);
}

static __always_inline u32 categories_of(blk_opf_t opf)
{
	enum req_op op = opf & REQ_OP_MASK;

	return (op_is_write(op) ? BLK_TC_WRITE : BLK_TC_READ) |
	       (op == REQ_OP_DISCARD || op == REQ_OP_SECURE_ERASE ? BLK_TC_DISCARD : 0) |
	       (op == REQ_OP_FLUSH || opf & REQ_PREFLUSH ? BLK_TC_FLUSH : 0) |
	       (opf & REQ_SYNC ? BLK_TC_SYNC : 0) | (opf & REQ_RAHEAD ? BLK_TC_AHEAD : 0) |
	       (opf & REQ_META ? BLK_TC_META : 0) | (opf & REQ_FUA ? BLK_TC_FUA : 0);
}

static __always_inline bool passes(const struct blk_trace *watch, const struct blk_event *note)
{
	u32 pid = READ_ONCE(watch->pid);

	if (!(note->action >> BLK_TC_SHIFT & READ_ONCE(watch->categories)))
		return false;
	if (pid && pid != current->pid)
		return false;
	return !note->sector || (note->sector >= READ_ONCE(watch->first_sector) &&
				 note->sector <= READ_ONCE(watch->last_sector));
}

/* The caller has disabled preemption, once. @bio may be NULL. */
static noinline void offer(struct blk_trace *watch, struct blk_event *note, blk_opf_t opf,
			   struct bio *bio)
{
	note->action |= BLK_TC_ACT(categories_of(opf));
	if (!passes(watch, note))
		return;
	if (blk_wants_cgroups() && bio && bio_blkcg_css(bio))
		note->cgroup = blk_cgroup_id(bio_blkcg_css(bio));
	send(watch, note);
}

static __always_inline void note_queue(struct request_queue *q, struct blk_event note)
{
	struct blk_trace *watch = rcu_dereference_sched(q->blk_trace);

	if (watch)
		offer(watch, &note, REQ_OP_READ, NULL);
}

static __always_inline void note_bio(struct request_queue *q, struct bio *bio, struct blk_event note)
{
	struct blk_trace *watch = rcu_dereference_sched(q->blk_trace);

	if (!watch)
		return;
	note.sector = bio->bi_iter.bi_sector;
	note.bytes = bio->bi_iter.bi_size;
	offer(watch, &note, bio->bi_opf, bio);
}

static __always_inline void note_request(struct request *rq, blk_opf_t opf, struct blk_event note)
{
	struct blk_trace *watch = rcu_dereference_sched(rq->q->blk_trace);

	if (!watch)
		return;
	note.sector = blk_rq_trace_sector(rq);
	offer(watch, &note, opf, rq->bio);
}

static __always_inline void note_step(struct request *rq, u32 action, unsigned int bytes, int error)
{
	action |= BLK_TC_ACT(blk_rq_is_passthrough(rq) ? BLK_TC_PC : BLK_TC_FS);
	note_request(rq, rq->cmd_flags, (struct blk_event){ action, bytes, .error = error });
}

static int errno_of(blk_status_t status)
{
	return status ? blk_status_to_errno(status) : 0;
}

#define EXTRA(value)	.extra = &(value), .extra_len = sizeof(value)

#define REQUEST_PROBE(point, action)					\
	static void on_##point(void *unused, struct request *rq)	\
	{								\
		note_step(rq, action, blk_rq_bytes(rq), 0);		\
	}

#define BIO_PROBE(point, action)							\
	static void on_##point(void *unused, struct bio *bio)				\
	{										\
		note_bio(bdev_get_queue(bio->bi_bdev), bio, (struct blk_event){ action });	\
	}

REQUEST_PROBE(block_rq_insert, BLK_TA_INSERT)
REQUEST_PROBE(block_rq_issue, BLK_TA_ISSUE)
REQUEST_PROBE(block_rq_merge, BLK_TA_BACKMERGE)
REQUEST_PROBE(block_rq_requeue, BLK_TA_REQUEUE)
BIO_PROBE(block_bio_queue, BLK_TA_QUEUE)
BIO_PROBE(block_getrq, BLK_TA_GETRQ)
BIO_PROBE(block_bio_backmerge, BLK_TA_BACKMERGE)
BIO_PROBE(block_bio_frontmerge, BLK_TA_FRONTMERGE)
BIO_PROBE(block_bio_bounce, BLK_TA_BOUNCE)

static void on_block_rq_complete(void *unused, struct request *rq, blk_status_t status,
				 unsigned int bytes)
{
	note_step(rq, BLK_TA_COMPLETE, bytes, errno_of(status));
}

static void on_block_bio_complete(void *unused, struct request_queue *q, struct bio *bio)
{
	note_bio(q, bio, (struct blk_event){ BLK_TA_COMPLETE, .error = errno_of(bio->bi_status) });
}

static void on_block_plug(void *unused, struct request_queue *q)
{
	note_queue(q, (struct blk_event){ BLK_TA_PLUG });
}

static void on_block_unplug(void *unused, struct request_queue *q, unsigned int depth, bool asked)
{
	__be64 requests = cpu_to_be64(depth);

	note_queue(q, (struct blk_event){ asked ? BLK_TA_UNPLUG_IO : BLK_TA_UNPLUG_TIMER,
					  EXTRA(requests) });
}

static void on_block_split(void *unused, struct bio *bio, unsigned int sector)
{
	__be64 second = cpu_to_be64(sector);

	note_bio(bdev_get_queue(bio->bi_bdev), bio,
		 (struct blk_event){ BLK_TA_SPLIT, .error = errno_of(bio->bi_status), EXTRA(second) });
}

static struct blk_io_trace_remap remap_of(dev_t from, sector_t sector, dev_t to)
{
	return (struct blk_io_trace_remap){ cpu_to_be32(from), cpu_to_be32(to), cpu_to_be64(sector) };
}

static void on_block_bio_remap(void *unused, struct bio *bio, dev_t dev, sector_t sector)
{
	struct blk_io_trace_remap remap = remap_of(dev, sector, bio_dev(bio));

	note_bio(bdev_get_queue(bio->bi_bdev), bio,
		 (struct blk_event){ BLK_TA_REMAP, .error = errno_of(bio->bi_status), EXTRA(remap) });
}

static void on_block_rq_remap(void *unused, struct request *rq, dev_t dev, sector_t sector)
{
	struct blk_io_trace_remap remap = remap_of(dev, sector, disk_devt(rq->q->disk));

	note_request(rq, rq->cmd_flags,
		     (struct blk_event){ BLK_TA_REMAP, blk_rq_bytes(rq), EXTRA(remap) });
}

#define POINT(name) TP_PROBE(name, on_##name)

static const struct tp_probe taps[] = {
	POINT(block_rq_insert), POINT(block_rq_issue), POINT(block_rq_merge),
	POINT(block_rq_requeue), POINT(block_rq_complete), POINT(block_rq_remap),
	POINT(block_bio_queue), POINT(block_getrq), POINT(block_bio_backmerge),
	POINT(block_bio_frontmerge), POINT(block_bio_bounce), POINT(block_bio_complete),
	POINT(block_bio_remap), POINT(block_split), POINT(block_plug), POINT(block_unplug),
	{}
};

static DEFINE_MUTEX(probes_lock);
static unsigned int watches;

int blk_trace_probes_get(void)
{
	int err;

	guard(mutex)(&probes_lock);
	err = watches ? 0 : trace_tp_register(taps, NULL);
	if (!err)
		watches++;
	return err;
}

void blk_trace_probes_put(void)
{
	guard(mutex)(&probes_lock);
	if (!--watches)
		trace_tp_unregister(taps, NULL);
}

/* For a driver's own bytes about a request. More than a note can hold are cut off. */
void blk_add_driver_data(struct request *rq, void *data, size_t len)
{
	guard(preempt_notrace)();
	note_request(rq, REQ_OP_READ, (struct blk_event){
		BLK_TA_DRV_DATA, blk_rq_bytes(rq),
		.extra = data, .extra_len = min(len, U16_MAX - sizeof(u64)),
	});
}
EXPORT_SYMBOL_GPL(blk_add_driver_data);

bool blk_trace_takes_messages(struct request_queue *q)
{
	struct blk_trace *watch;

	guard(rcu)();
	watch = rcu_dereference(q->blk_trace);
	return watch && READ_ONCE(watch->categories) & BLK_TC_NOTIFY;
}
EXPORT_SYMBOL_GPL(blk_trace_takes_messages);

/* Behind blk_add_trace_msg(). Of the filter, only the categories apply. */
void __blk_trace_note_message(struct blk_trace *watch, struct cgroup_subsys_state *css,
			      const char *fmt, ...)
{
	char text[BLK_TN_MAX_MSG];
	struct blk_event note = { BLK_TN_MESSAGE, .extra = text };
	va_list args;

	if (!(READ_ONCE(watch->categories) & BLK_TC_NOTIFY))
		return;
	va_start(args, fmt);
	note.extra_len = vscnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	if (blk_wants_cgroups())
		note.cgroup = blk_cgroup_id(css);

	guard(preempt_notrace)();
	send(watch, &note);
}
EXPORT_SYMBOL_GPL(__blk_trace_note_message);
