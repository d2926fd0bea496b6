/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The data structures of the ring buffer. They are in a header only because the write fast
 * path is inline; no code outside this directory looks into them. The comment at the top of
 * write.c defines the terms and describes the protocol.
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
#include "lib/clock_line.h"

static_assert(sizeof(long) == sizeof(u64), "the tail and a slot are each one word");

/*
 * The fields of a per-CPU buffer's tail word. The low 32 bits hold nothing but the offset
 * exactly when a writer may take the fast path, so one comparison tests both that and
 * whether the record fits.
 */
#define RB_TAIL_OFFSET		GENMASK(19, 0)		/* first free byte */
#define RB_TAIL_TS		GENMASK(23, 20)		/* index in ts[] of the time at the tail */
#define RB_TAIL_FAST		BIT(24)			/* the outermost writer used rb_reserve_fast() */
#define RB_TAIL_DEPTH		GENMASK(29, 25)		/* number of writers in progress */
#define RB_TAIL_FULL		BIT(30)			/* the sub-buffer takes no more records */
#define RB_TAIL_SEQ		GENMASK(63, 32)		/* low 32 bits of the sequence number */

#define RB_TAIL_TS_1		BIT(20)
#define RB_TAIL_DEPTH_1		BIT(25)

/* What rb_reserve_fast() adds to the tail besides the length, and its commit clears. */
#define RB_TAIL_ENTER_FAST	(RB_TAIL_DEPTH_1 | RB_TAIL_FAST)

/* With any of these bits set, a write is in progress or has left records to commit. */
#define RB_TAIL_BUSY		(RB_TAIL_DEPTH | RB_TAIL_TS)

/* The length of a function's record, with its header. */
#define RB_CALL_LENGTH		28

/* Two writers for each of task, softirq, hardirq and NMI. */
#define RB_DEPTH_MAX		8

/* The flags in rb_cpu_state.disabled. With none set, recording is enabled. */
#define RB_DISABLE_OFF		BIT(0)	/* rb_set_on() */
#define RB_DISABLE_CPUMASK	BIT(1)	/* rb_set_cpu_on() */
#define RB_DISABLE_ABSENT	BIT(2)	/* the CPU has no buffer yet */
#define RB_DISABLE_REBUILD	BIT(3)	/* the buffer is being reset or resized */
#define RB_DISABLE_OFFLINE	BIT(4)	/* the CPU is going offline, or is offline */
#define RB_DISABLE_FAST		BIT(5)	/* only rb_fast_cpu_buffer() fails */
#define RB_DISABLE_CAREFUL	BIT(6)	/* likewise, by rb_set_careful() */
#define RB_DISABLE_PAUSE_1	BIT(7)	/* from this bit up: count of rb_pause() calls */

/* These flags leave recording enabled, and only make writers take a slower path. */
#define RB_DISABLE_HINTS	(RB_DISABLE_FAST | RB_DISABLE_CAREFUL)

/*
 * With one of these flags set, recording is off on purpose and a rejected record is not
 * counted. A record that is rejected for another flag is counted as dropped.
 */
#define RB_DISABLE_STOPPED	(~(int)(RB_DISABLE_REBUILD | RB_DISABLE_OFFLINE | RB_DISABLE_HINTS))

/**
 * struct rb_subbuf - a sub-buffer; its index in rb_store.subbufs is its id
 * @page: its header and data
 * @seq: its sequence number
 * @first: the number of its first record
 * @start: how many bytes the per-CPU buffer had committed before it
 * @length: its final length, set by the writer that moved the tail to the next sub-buffer
 * @records: how many records it holds; valid once it is closed
 */
struct rb_subbuf {
	struct rb_page *page;
	u64 seq;
	u64 first;
	u64 start;
	unsigned int length;
	unsigned int records;
};

/* The memory of a per-CPU buffer: @count slots, and @count + 1 sub-buffers of 2^@order pages. */
struct rb_store {
	u64 *slots;
	struct rb_subbuf *subbufs;
	unsigned int count;
	unsigned int order;
};

/* A spinlock that calls nothing traceable; see lock.c. Take it with interrupts disabled. */
struct rb_lock {
	atomic_t holder;	/* the holder's CPU number plus one, or 0 */
};

/* One CPU's records. rb_swap() moves this whole structure to another ring buffer. */
struct rb_cpu_buffer {
	/* Written by the CPU that owns the buffer. <linux/ftrace_fast.h> has these offsets. */
	u64 tail;
	u32 call_limit;			/* the last offset at which RB_CALL_LENGTH fits */
	u32 fast_room;			/* sub-buffer capacity; 0 disables the fast paths */
	struct rb_page *page;		/* of @commit_page */
	u64 records;			/* number of records committed so far */
	union {
		struct {
			bool notify_each;	/* check for waiters after every record */
			bool nested;		/* a writer has interrupted a fast one */
		};
		u16 attention;
	};
	bool notify_sticky;		/* keep @notify_each set until the next reset */
	u8 in_clock;			/* the limit of a read_clock() in progress, or 0 */
	struct rb_cpu_state *state;
	u64 fast_ts;			/* the time of the latest fast reservation */
	struct clock_line line;		/* changes only after the tail has */
	u64 ts[2 * RB_DEPTH_MAX];
	struct rb_subbuf *commit_page;	/* the newest sub-buffer that readers can see */
	u64 commit_seq;			/* its sequence number */
	atomic_long_t dropped;
	atomic_long_t commit_overrun;

	struct rb_store store;
	struct rb_persistent *persistent;	/* set if its pages survive a reboot */
	int cpu;
	u64 wake_at;			/* wake the waiters once @commit_seq reaches this */

	/* The readers' state, protected by @lock. Writers never take the lock. */
	struct rb_lock lock ____cacheline_aligned;
	unsigned long irq_flags;
	struct rb_subbuf *reader_page;	/* the sub-buffer that the consumer owns */
	struct rb_cursor cursor;	/* the consumer's position in @reader_page */
	u64 oldest;			/* no slot holds a lower sequence number */
	u64 read;			/* records consumed */
	unsigned long lost;		/* records lost before @cursor, not yet reported */
	u64 epoch;			/* globally unique; changes at every reset */
	struct trace_buffer_meta *meta;	/* the meta page, while mapped */
	unsigned int mapped_first;	/* the sub-buffer that user space knows as 0 */

	/* Protected by rb_resize_mutex. */
	unsigned int mappings;
	struct rb_store staged;		/* allocated by a resize, to replace @store */
};

/* The per-CPU state that stays with its ring buffer when per-CPU buffers are swapped. */
struct rb_cpu_state {
	atomic_t disabled;		/* RB_DISABLE_* */
	struct rb_cpu_buffer *cpu_buffer;
	struct ring_buffer *rb;
	unsigned long requested;	/* the size in bytes, before rounding up */
	struct rb_cpu_buffer *peeked;	/* by the last rb_peek(); never dereferenced */
	struct mutex consumer;
	struct irq_work wake;
	/* The lowest fill percentage that a waiter waits for, plus one; 0 without waiters. */
	int wait_level;			/* of waiters that registered since the last swap */
	int moved_level;		/* of waiters that the last swap registered again */
	wait_queue_head_t waiters;
};

/* A ring buffer: one per-CPU buffer for each CPU that has been online. */
struct ring_buffer {
	struct rb_cpu_state __percpu *cpus;
	void *owner;			/* for the use of whoever created it */
	u64 (*clock)(void);		/* NULL for sched_clock() */
	bool overwrite;
	bool shrunk;			/* a snapshot buffer at its minimum size */
	bool persistent;		/* created by rb_create_persistent() */
	int on;
	unsigned int order;
	unsigned int count;		/* slots for a CPU that comes online later */
	unsigned long requested;	/* the bytes that @count was rounded up from */
	unsigned int pins;		/* rb_swap() fails unless this is 0 */
	struct ring_buffer *snapshot;
	struct ring_buffer *primary;	/* its primary, or itself; has the consumer locks */
	struct rw_semaphore consumers;
	wait_queue_head_t waiters;	/* waiters for a record on any CPU */
	struct list_head list;
	struct rb_persistent *parts;	/* of a persistent buffer, one for each CPU */
	void *backup;			/* its memory, if it is only a copy */
};

#endif /* _TRACE_RING_BUFFER_TYPES_H */
