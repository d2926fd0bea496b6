/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ring's state. It is in a header for the sake of the inline writer;
 * nothing outside ring/ looks into it. write.c tells how it is used.
 */
#ifndef _TRACE_RING_BUFFER_TYPES_H
#define _TRACE_RING_BUFFER_TYPES_H

#include <linux/atomic.h>
#include <linux/build_bug.h>
#include <linux/cache.h>
#include <linux/irq_work.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/wait.h>

#include "format.h"

static_assert(sizeof(long) == sizeof(u64), "a head and a slot are each one word");

/*
 * A lane's head. The low half is a bare offset just when a writer may take the
 * inline path, so one comparison tests for that and for room.
 */
#define RB_TAIL_OFFSET		GENMASK(19, 0)		/* first free byte */
#define RB_TAIL_TS		GENMASK(23, 20)	/* which of stamps[] is the time there */
#define RB_TAIL_FULL		BIT(24)			/* the sub-buffer takes no more records */
#define RB_TAIL_DEPTH		GENMASK(29, 25)	/* writers inside */
#define RB_TAIL_SEQ		GENMASK(63, 32)	/* low half of the sub-buffer's seq */

#define RB_TAIL_TS_1		BIT(20)
#define RB_TAIL_DEPTH_1		BIT(25)

/* Two writers for each of task, softirq, hardirq and NMI. */
#define RB_DEPTH_MAX		8

/* Reasons for a writer to think twice. A gate without any is open. */
#define RB_DISABLE_OFF		BIT(0)	/* rb_set_on() */
#define RB_DISABLE_CPUMASK	BIT(1)	/* rb_set_cpu_on() */
#define RB_DISABLE_ABSENT	BIT(2)	/* the CPU has no lane yet */
#define RB_DISABLE_REBUILD	BIT(3)	/* the lane is being cleared or resized */
#define RB_DISABLE_OFFLINE	BIT(4)	/* the CPU is on its way down, or there */
#define RB_DISABLE_FAST		BIT(5)	/* open, but not to rb_reserve_fast() */
#define RB_DISABLE_IN_CLOCK	BIT(6)	/* likewise, and not to a clock's own calls */
#define RB_DISABLE_PAUSE_1	BIT(7)	/* and above: rb_pause() calls */

/* These only send a writer the longer way. */
#define RB_DISABLE_HINTS	(RB_DISABLE_FAST | RB_DISABLE_IN_CLOCK)

/* For these a record is not wanted. One that is refused for another is lost. */
#define RB_DISABLE_STOPPED	(~(int)(RB_DISABLE_REBUILD | RB_DISABLE_OFFLINE | RB_DISABLE_HINTS))

/**
 * struct rb_subbuf - a sub-buffer; its index in the store is its id
 * @page: its bytes
 * @seq: its place among all that the lane ever filled
 * @first: the number of its first record
 * @start: how many bytes the lane published before it
 * @length: its final length, left by whoever turned away from it
 * @records: how many it holds, once a later one is shown
 */
struct rb_subbuf {
	struct rb_page *page;
	u64 seq;
	u64 first;
	u64 start;
	unsigned int length;
	unsigned int records;
};

/* @count slots, and @count + 1 sub-buffers of 2^@order pages. */
struct rb_store {
	u64 *slots;
	struct rb_subbuf *subbufs;
	unsigned int count;
	unsigned int order;
};

/* Taken with interrupts off. */
struct rb_lock {
	atomic_t holder;	/* its CPU plus one, or 0 */
};

/* One CPU's records. A swap moves a whole lane from one ring to another. */
struct rb_cpu_buffer {
	/* Written by the lane's CPU. */
	u64 tail;
	struct rb_page *page;		/* of @commit_page */
	u64 records;			/* published so far */
	unsigned long fast_room;	/* 0 keeps writers off the inline path */
	bool watched;			/* a sleeper may want the very next record */
	bool stays_watched;		/* through turns, until the lane is cleared */
	u8 in_clock;			/* the depth limit of the context that reads it, or 0 */
	u64 ts[2 * RB_DEPTH_MAX];
	struct rb_subbuf *commit_page;	/* the newest published sub-buffer */
	u64 commit_seq;			/* its seq */
	atomic_long_t dropped;
	atomic_long_t commit_overrun;

	struct rb_store store;
	struct rb_persistent *persistent;	/* if its pages outlast a reboot */
	struct rb_cpu_state *state;
	int cpu;
	u64 wake_at;			/* wake the sleepers once @commit_seq gets here */

	/* The readers'. Writers never take the lock. */
	struct rb_lock lock ____cacheline_aligned;
	unsigned long irq_flags;
	struct rb_subbuf *reader_page;	/* the consumer's sub-buffer */
	struct rb_cursor cursor;	/* in @reader_page */
	u64 oldest;			/* no slot holds a lower seq */
	u64 read;			/* records consumed */
	unsigned long lost;		/* before @cursor, and not yet reported */
	u64 epoch;			/* unique; changes when numbering starts over */
	struct trace_buffer_meta *meta;	/* while mapped */
	unsigned int mapped_first;	/* the sub-buffer that user space knows as 0 */

	/* Under rb_resize_mutex. */
	unsigned int mappings;
	struct rb_store staged;
};

/* What stays with the ring when lanes are swapped. */
struct rb_cpu_state {
	atomic_t disabled;
	struct rb_cpu_buffer *cpu_buffer;
	struct ring_buffer *rb;
	unsigned long requested;	/* its size, before that was rounded up */
	struct rb_cpu_buffer *peeked;	/* only ever compared */
	struct mutex consumer;
	struct irq_work wake;
	/* The lowest percentage that sleepers wait for, plus one; 0 without any. */
	int wait_level;			/* of those who signed in since the last swap */
	int carried;			/* of those whom that swap signed in again */
	wait_queue_head_t waiters;
};

struct ring_buffer {
	struct rb_cpu_state __percpu *cpus;
	u64 (*clock)(void);
	bool overwrite;
	bool shrunk;
	bool persistent;		/* made by rb_create_persistent() */
	int on;
	unsigned int order;
	unsigned int count;		/* slots for a CPU that comes later */
	unsigned long requested;	/* the bytes that @count was rounded up from */
	unsigned int pins;		/* reasons not to swap */
	struct ring_buffer *snapshot;
	struct ring_buffer *primary;	/* whose consumer locks count: its own, or its original's */
	struct rw_semaphore consumers;
	wait_queue_head_t waiters;	/* for any CPU */
	struct list_head list;
};

#endif /* _TRACE_RING_BUFFER_TYPES_H */
