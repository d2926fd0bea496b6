/* SPDX-License-Identifier: GPL-2.0 */
/* The block tracer's interface to the block layer, its trace events and its drivers. */
#ifndef _LINUX_BLKTRACE_API_H
#define _LINUX_BLKTRACE_API_H

#include <linux/blk-mq.h>
#include <linux/blk_types.h>
#include <linux/compat.h>
#include <linux/list.h>
#include <linux/relay.h>
#include <uapi/linux/blktrace_api.h>

/* Format @opf as the letters of a block event's "rwbs" field. */
void blk_fill_rwbs(char *rwbs, blk_opf_t opf);

/* A passthrough command addresses no sectors, so events show it as 0 + 0. */
static inline unsigned int blk_rq_trace_nr_sectors(struct request *rq)
{
	if (blk_rq_is_passthrough(rq))
		return 0;
	return blk_rq_sectors(rq);
}

static inline sector_t blk_rq_trace_sector(struct request *rq)
{
	sector_t start = blk_rq_pos(rq);
	bool placed = start != ~(sector_t)0;

	return placed && !blk_rq_is_passthrough(rq) ? start : 0;
}

#ifdef CONFIG_COMPAT
/* BLKTRACESETUP as 32-bit programs lay it out. */
struct compat_blk_user_trace_setup {
	char name[BLKTRACE_BDEV_SIZE];
	u16 act_mask;
	u32 buf_size, buf_nr;
	compat_u64 start_lba, end_lba;
	u32 pid;
};

#define BLKTRACESETUP32 _IOWR(0x12, 115, struct compat_blk_user_trace_setup)
#endif

/* The longest message, with its NUL. */
#define BLK_TN_MAX_MSG 128

#ifdef CONFIG_BLK_DEV_IO_TRACE

struct cgroup_subsys_state;

int blk_trace_ioctl(struct block_device *bdev, unsigned int cmd, char __user *arg);
int blk_trace_setup(struct request_queue *q, char *name, dev_t dev, struct block_device *bdev,
		    char __user *arg);
int blk_trace_startstop(struct request_queue *q, int start);
int blk_trace_remove(struct request_queue *q);
void blk_trace_shutdown(struct request_queue *q);

void blk_add_driver_data(struct request *rq, void *data, size_t len);

__printf(3, 4) void __blk_trace_note_message(struct blk_trace *bt,
					     struct cgroup_subsys_state *css, const char *fmt, ...);
bool blk_trace_takes_messages(struct request_queue *q);

static inline bool blk_trace_note_message_enabled(struct request_queue *q)
{
	return unlikely(rcu_access_pointer(q->blk_trace)) && blk_trace_takes_messages(q);
}

/* The arguments are evaluated only if the queue is being traced. */
#define blk_add_cgroup_trace_msg(q, css, fmt...) ({				\
	guard(rcu)();								\
	struct blk_trace *__bt = rcu_dereference((q)->blk_trace);		\
										\
	if (unlikely(__bt))							\
		__blk_trace_note_message(__bt, css, fmt);			\
})
#define blk_add_trace_msg(q, fmt...) blk_add_cgroup_trace_msg(q, NULL, fmt)

#else

#define blk_trace_ioctl(...)			(-ENOTTY)
#define blk_trace_setup(...)			(-ENOTTY)
#define blk_trace_startstop(...)		(-ENOTTY)
#define blk_trace_note_message_enabled(...)	false
#define blk_add_trace_msg(...)			((void)0)
#define blk_add_cgroup_trace_msg(...)		((void)0)
#define blk_add_driver_data(...)		((void)0)

static inline void blk_trace_shutdown(struct request_queue *q) { }
static inline int blk_trace_remove(struct request_queue *q) { return -ENOTTY; }

#endif /* CONFIG_BLK_DEV_IO_TRACE */

#endif /* _LINUX_BLKTRACE_API_H */
