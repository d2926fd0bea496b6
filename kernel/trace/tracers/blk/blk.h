/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Block tracing. Tracing of a queue is set up from sysfs, or by the ioctls in ioctl.c. Each
 * step of a request becomes a struct blk_event, which has two possible destinations:
 *
 *	tracepoint -> the queue's filter -+-> the top level's ring buffer, if its tracer is "blk"
 *					  '-> the queue's relay channel, if started
 */
#ifndef _TRACE_TRACERS_BLK_BLK_H
#define _TRACE_TRACERS_BLK_BLK_H

#include <linux/blk-cgroup.h>
#include <linux/blktrace_api.h>
#include <linux/cgroup.h>
#include <linux/sched/mm.h>

#include "core/instance.h"

struct blk_channel;

/**
 * struct blk_trace - the filter and the relay channel of a traced queue
 * @categories: an event passes only if it is in one of these BLK_TC_*
 * @first_sector: an event passes only if its sector is 0, or is at least this
 * @last_sector: and at most this
 * @pid: unless this is 0, only the events of this task pass
 * @dev: the disk or partition for which tracing was set up
 * @relaying: events are written to @channel
 * @version1: @channel has the first version's format, which lacks the steps of zoned writes
 * @channel: NULL unless tracing was set up by ioctl
 *
 * It changes under its queue's debugfs_mutex, and probes find it under RCU.
 */
struct blk_trace {
	u32 categories;
	u64 first_sector, last_sector;
	u32 pid;
	dev_t dev;
	bool relaying;
	bool version1;
	struct blk_channel *channel;
};

/*
 * One step of a request. In a record, @cgroup (unless it is 0) and then @extra follow the
 * struct blk_io_trace.
 */
struct blk_event {
	u64 action;		/* a BLK_TA_* or BLK_TN_*, with all its categories */
	u32 bytes;
	u64 sector;
	int error;
	u16 extra_len;
	const void *extra;
	u64 cgroup;
};

static __always_inline unsigned int blk_event_tail_size(const struct blk_event *event)
{
	return (event->cgroup ? sizeof(u64) : 0) + event->extra_len;
}

static __always_inline unsigned int blk_event_size(const struct blk_event *event)
{
	return sizeof(struct blk_io_trace) + blk_event_tail_size(event);
}

/*
 * Fills a struct blk_io_trace or blk_io_trace2 and what follows it, except for the first 8
 * bytes, where a record in the ring buffer has its header.
 */
#define blk_event_fill(to, event, dev, now) ({					\
	(to)->time = (now);							\
	(to)->sector = (event)->sector;						\
	(to)->bytes = (event)->bytes;						\
	(to)->action = (event)->action | ((event)->cgroup ? __BLK_TA_CGROUP : 0);	\
	(to)->pid = current->pid;						\
	(to)->device = (dev);							\
	(to)->cpu = raw_smp_processor_id();					\
	(to)->error = (event)->error;						\
	(to)->pdu_len = blk_event_tail_size(event);				\
	blk_event_fill_tail((u8 *)((to) + 1), event);				\
})

static __always_inline void blk_event_fill_tail(u8 *to, const struct blk_event *event)
{
	if (event->cgroup) {
		memcpy(to, &event->cgroup, sizeof(u64));
		to += sizeof(u64);
	}
	if (event->extra_len)
		memcpy(to, event->extra, event->extra_len);
}

/*
 * The ring buffer keeps the first version's layout, which trace-cmd has built in. The further
 * categories of version 2 are in the upper half of the record's CPU number.
 */
#define BLK_RECORD_CPU		GENMASK(15, 0)
#define BLK_RECORD_CATEGORIES	GENMASK(31, 16)

/* What BLKTRACESETUP asks for, in any of its layouts. */
struct blk_setup {
	char name[2 * BLKTRACE_BDEV_SIZE];
	u32 categories, buf_size, buf_nr, pid;
	u64 start_lba, end_lba;
	bool version1;
};

/* Freezing a queue may need its debugfs_mutex, so the holder must not wait for I/O. */
DEFINE_LOCK_GUARD_1(blk_debugfs, struct request_queue,
		    ({ _T->flags = memalloc_noio_save(); mutex_lock(&_T->lock->debugfs_mutex); }),
		    ({ mutex_unlock(&_T->lock->debugfs_mutex); memalloc_noio_restore(_T->flags); }),
		    unsigned int flags)

/* attach.c */

static inline struct blk_trace *blk_trace_of(struct request_queue *q)
{
	return rcu_dereference_protected(q->blk_trace, lockdep_is_held(&q->debugfs_mutex));
}

struct blk_trace *blk_trace_alloc(dev_t dev, struct block_device *bdev);
int blk_trace_attach(struct request_queue *q, struct blk_trace *bt);	/* frees it on failure */
void blk_trace_detach(struct request_queue *q);
void blk_trace_free(struct blk_trace *bt);

/* Write the reason, if any, to the top level's error_log. Not under debugfs_mutex. Returns @err. */
int blk_trace_log_error(int err, const char *command, const struct refusal *why);

/* probes.c */
int blk_trace_probes_get(void);
void blk_trace_probes_put(void);

/* channel.c */
int blk_trace_channel_open(struct blk_trace *bt, struct dentry *dir, const struct blk_setup *setup,
			   struct refusal *why);
void blk_trace_channel_close(struct blk_trace *bt);
void blk_trace_channel_start(struct blk_trace *bt);
void blk_trace_channel_stop(struct blk_trace *bt);
void blk_trace_channel_write(struct blk_trace *bt, const struct blk_event *event);

/* sysfs.c */
extern struct attribute_group blk_trace_attr_group;

/* tracer.c */
enum { BLK_OPT_CLASSIC, BLK_OPT_CGROUP, BLK_OPT_CGROUP_NAME };

extern struct trace_option blk_trace_options[];
extern bool blk_trace_tracer_on;

#ifdef CONFIG_BLK_CGROUP
static inline u64 blk_cgroup_id(struct cgroup_subsys_state *css)
{
	return css ? cgroup_id(css->cgroup) : 1;	/* the root's */
}

static inline bool blk_wants_cgroups(void)
{
	return option_on(&trace_top_level, &blk_trace_options[BLK_OPT_CGROUP]);
}
#else
static inline u64 blk_cgroup_id(struct cgroup_subsys_state *css) { return 0; }
static inline bool blk_wants_cgroups(void) { return false; }
#endif

#endif /* _TRACE_TRACERS_BLK_BLK_H */
