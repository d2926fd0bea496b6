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
#define RING_HEAD_OFFSET	GENMASK(19, 0)	/* first free byte */
#define RING_HEAD_STAMP		GENMASK(23, 20)	/* which of stamps[] is the time there */
#define RING_HEAD_SEALED	BIT(24)		/* the sub-buffer takes no more records */
#define RING_HEAD_DEPTH		GENMASK(29, 25)	/* writers inside */
#define RING_HEAD_SEQ		GENMASK(63, 32)	/* low half of the sub-buffer's seq */

#define RING_HEAD_STAMP_1	BIT(20)
#define RING_HEAD_DEPTH_1	BIT(25)

/* Two writers for each of task, softirq, hardirq and NMI. */
#define RING_DEPTH_MAX		8

/* Reasons for a writer to think twice. A gate without any is open. */
#define RING_GATE_OFF		BIT(0)	/* ring_set_on() */
#define RING_GATE_MASKED	BIT(1)	/* ring_set_cpu_on() */
#define RING_GATE_ABSENT	BIT(2)	/* the CPU has no lane yet */
#define RING_GATE_REBUILD	BIT(3)	/* the lane is being cleared or resized */
#define RING_GATE_LEAVING	BIT(4)	/* the CPU is on its way down, or there */
#define RING_GATE_FUSSY		BIT(5)	/* open, but not to ring_try_claim() */
#define RING_GATE_WARY		BIT(6)	/* likewise, and not to a clock's own calls */
#define RING_GATE_PAUSE_1	BIT(7)	/* and above: ring_pause() calls */

/* These only send a writer the longer way. */
#define RING_GATE_HINTS		(RING_GATE_FUSSY | RING_GATE_WARY)

/* For these a record is not wanted. One that is refused for another is lost. */
#define RING_GATE_SHUT		(~(int)(RING_GATE_REBUILD | RING_GATE_LEAVING | RING_GATE_HINTS))

/**
 * struct ring_sub - a sub-buffer; its index in the store is its id
 * @page: its bytes
 * @seq: its place among all that the lane ever filled
 * @first: the number of its first record
 * @start: how many bytes the lane published before it
 * @length: its final length, left by whoever turned away from it
 * @records: how many it holds, once a later one is shown
 */
struct ring_sub {
	struct ring_page *page;
	u64 seq;
	u64 first;
	u64 start;
	unsigned int length;
	unsigned int records;
};

/* @count slots, and @count + 1 sub-buffers of 2^@order pages. */
struct ring_store {
	u64 *slots;
	struct ring_sub *subs;
	unsigned int count;
	unsigned int order;
};

/* Taken with interrupts off. */
struct ring_lock {
	atomic_t holder;	/* its CPU plus one, or 0 */
};

/* One CPU's records. A swap moves a whole lane from one ring to another. */
struct ring_lane {
	/* Written by the lane's CPU. */
	u64 head;
	struct ring_page *page;		/* of @open */
	u64 records;			/* published so far */
	unsigned long inline_room;	/* 0 keeps writers off the inline path */
	bool watched;			/* a sleeper may want the very next record */
	bool stays_watched;		/* through turns, until the lane is cleared */
	u8 in_clock;			/* the depth limit of the context that reads it, or 0 */
	u64 stamps[2 * RING_DEPTH_MAX];
	struct ring_sub *open;		/* the newest published sub-buffer */
	u64 shown;			/* its seq */
	atomic_long_t dropped;
	atomic_long_t commit_overrun;

	struct ring_store store;
	struct ring_vault *vault;	/* if its pages outlast a reboot */
	struct ring_cpu *home;
	int cpu;
	u64 wake_at;			/* wake the sleepers once @shown gets here */

	/* The readers'. Writers never take the lock. */
	struct ring_lock lock ____cacheline_aligned;
	unsigned long irq_flags;
	struct ring_sub *held;		/* the consumer's sub-buffer */
	struct ring_cursor cursor;	/* in @held */
	u64 oldest;			/* no slot holds a lower seq */
	u64 read;			/* records consumed */
	unsigned long lost;		/* before @cursor, and not yet reported */
	u64 epoch;			/* unique; changes when numbering starts over */
	struct trace_buffer_meta *meta;	/* while mapped */
	unsigned int mapped_first;	/* the sub-buffer that user space knows as 0 */

	/* Under ring_shape_mutex. */
	unsigned int mappings;
	struct ring_store staged;
};

/* What stays with the ring when lanes are swapped. */
struct ring_cpu {
	atomic_t gate;
	struct ring_lane *lane;
	struct ring *ring;
	unsigned long asked;		/* its size, before that was rounded up */
	struct ring_lane *peeked;	/* only ever compared */
	struct mutex consumer;
	struct irq_work wake;
	/* The lowest percentage that sleepers wait for, plus one; 0 without any. */
	int awaited;			/* of those who signed in since the last swap */
	int carried;			/* of those whom that swap signed in again */
	wait_queue_head_t sleepers;
};

struct ring {
	struct ring_cpu __percpu *cpus;
	u64 (*clock)(void);
	bool overwrite;
	bool parked;
	bool persistent;		/* made by ring_create_in() */
	int on;
	unsigned int order;
	unsigned int count;		/* slots for a CPU that comes later */
	unsigned long asked;		/* the bytes that @count was rounded up from */
	unsigned int pins;		/* reasons not to swap */
	struct ring *twin;
	struct ring *keeper;		/* whose consumer locks count: its own, or its original's */
	struct rw_semaphore consumers;
	wait_queue_head_t sleepers;	/* for any CPU */
	struct list_head list;
};

#endif /* _TRACE_RING_BUFFER_TYPES_H */
