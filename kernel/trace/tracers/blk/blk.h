/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Block tracing. A queue is watched from sysfs, or by the ioctls in ioctl.c.
 * Each step of a request becomes a note, which can go two ways:
 *
 *	tracepoint -> the queue's filter -+-> the top ring, if its tracer is "blk"
 *					  '-> the queue's relay channel, if started
 */
#ifndef _TRACE_TRACERS_BLK_BLK_H
#define _TRACE_TRACERS_BLK_BLK_H

#include <linux/blk-cgroup.h>
#include <linux/blktrace_api.h>
#include <linux/cgroup.h>

#include "core/instance.h"

struct blk_channel;

/**
 * struct blk_trace - a watched queue
 * @categories: a note passes if it is in any of these BLK_TC_*,
 * @first_sector: and starts at sector 0, or from here
 * @last_sector: to here,
 * @pid: and comes from this task, unless that is 0
 * @dev: the disk or partition that was asked for
 * @relaying: notes go to @channel
 * @channel: NULL unless an ioctl made the watch
 *
 * It changes under its queue's debugfs_mutex, and probes find it under RCU.
 */
struct blk_trace {
	u16 categories;
	u64 first_sector, last_sector;
	u32 pid;
	dev_t dev;
	bool relaying;
	struct blk_channel *channel;
};

/* One step. The id of @cgroup, unless 0, and then @extra follow the fixed part. */
struct blk_event {
	u32 action;		/* a BLK_TA_* or BLK_TN_*, with all its categories */
	u32 bytes;
	u64 sector;
	int error;
	u16 extra_len;
	const void *extra;
	u64 cgroup;
};

static __always_inline unsigned int blk_event_size(const struct blk_event *note)
{
	return sizeof(struct blk_io_trace) + (note->cgroup ? sizeof(u64) : 0) + note->extra_len;
}

/* All but the first 8 bytes, where a record in the ring has its header. */
static __always_inline void blk_event_fill(struct blk_io_trace *to, const struct blk_event *note,
					   dev_t dev, u64 time)
{
	u8 *rest = (u8 *)(to + 1);

	to->time = time;
	to->sector = note->sector;
	to->bytes = note->bytes;
	to->action = note->action | (note->cgroup ? __BLK_TA_CGROUP : 0);
	to->pid = current->pid;
	to->device = dev;
	to->cpu = raw_smp_processor_id();
	to->error = note->error;
	to->pdu_len = blk_event_size(note) - sizeof(*to);
	if (note->cgroup) {
		memcpy(rest, &note->cgroup, sizeof(u64));
		rest += sizeof(u64);
	}
	if (note->extra_len)
		memcpy(rest, note->extra, note->extra_len);
}

/* watch.c. These need the queue's debugfs_mutex. */

static inline struct blk_trace *blk_trace_of(struct request_queue *q)
{
	return rcu_dereference_protected(q->blk_trace, lockdep_is_held(&q->debugfs_mutex));
}

struct blk_trace *blk_trace_alloc(dev_t dev, struct block_device *bdev);
int blk_trace_attach(struct request_queue *q, struct blk_trace *watch);	/* frees it on failure */
void blk_trace_detach(struct request_queue *q);
void blk_trace_free(struct blk_trace *watch);

/* Put the reason, if any, in the top level's error_log. Not under debugfs_mutex. */
int blk_trace_log_error(int err, const char *command, const struct refusal *why);

/* probes.c */
int blk_trace_probes_get(void);
void blk_trace_probes_put(void);

/* channel.c */
int blk_trace_channel_open(struct blk_trace *watch, struct dentry *folder,
			   const struct blk_user_trace_setup *setup, struct refusal *why);
void blk_trace_channel_close(struct blk_trace *watch);
void blk_trace_channel_start(struct blk_trace *watch);
void blk_trace_channel_stop(struct blk_trace *watch);
void blk_trace_channel_write(struct blk_trace *watch, const struct blk_event *note);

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
