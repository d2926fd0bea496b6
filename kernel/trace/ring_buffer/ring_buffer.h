/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace ring: a lane of records for each CPU, written without locks from
 * any context. A cpu argument may be RING_ALL_CPUS where that makes sense; a
 * CPU that never came online reads as empty.
 */
#ifndef _TRACE_RING_BUFFER_RING_BUFFER_H
#define _TRACE_RING_BUFFER_RING_BUFFER_H

#include <linux/poll.h>

#include "write.h"	/* ring_is_open(), ring_claim(), ring_publish() */

struct ring_browser;
struct vm_area_struct;

#define RING_ALL_CPUS	(-1)
#define RING_ORDER_MAX	min(7, 20 - PAGE_SHIFT)

/* write.c */
void ring_discard(struct ring_claim *claim);
void ring_count_dropped(struct ring *ring);
u64 ring_now(struct ring *ring);

/* disable.c: any context. */
void ring_set_on(struct ring *ring, bool on);
bool ring_is_on(struct ring *ring);
void ring_set_cpu_on(struct ring *ring, int cpu, bool on);
void ring_set_wary(struct ring *ring, bool wary);
void ring_pause(struct ring *ring, int cpu);
void ring_resume(struct ring *ring, int cpu);

/*
 * ring_buffer.c: these may sleep.
 *
 * A twin is a second ring to swap lanes with. It starts empty, and follows every
 * change of size, sub-buffer size, clock and mode made to its original, in the
 * same step. It has its own gate and is cleared on its own. Destroy it first.
 */
struct ring *ring_create(unsigned long bytes_per_cpu);
struct ring *ring_create_twin(struct ring *ring);
struct ring *ring_create_parked_twin(struct ring *ring);
void ring_destroy(struct ring *ring);
void ring_set_overwrite(struct ring *ring, bool overwrite);
void ring_pause_all(bool paused);	/* only while nothing else runs */

/**
 * struct ring_heir - who takes over what an earlier boot left in a ring: persistent.c
 * @name: for the kernel log
 * @maker: tells this kernel from other builds
 * @base: where it is loaded
 * @rebase: for each record that it wrote when it was loaded elsewhere
 * @tell_of_damage: fills in the record that stands for damaged pages, and returns its
 *		    size: a multiple of 4 up to RING_SHORT_MAX
 */
struct ring_heir {
	const char *name;
	u64 maker, base;
	void (*rebase)(void *record, unsigned int size, u64 old_base);
	unsigned int (*tell_of_damage)(void *record);
};

enum ring_origin { RING_THIS_BOOT, RING_EARLIER_BOOT, RING_OTHER_KERNEL };

/**
 * struct ring_plan - in which pages of its share of the memory a CPU has its sub-buffers
 * @oldest: the one with the first records, after the consumer's
 * @newest: the one being written
 * @count: how many there are
 * @pages: the consumer's, then that of each slot
 */
struct ring_plan {
	unsigned int oldest, newest, count;
	unsigned int pages[];
};

size_t ring_vault_least(void);
struct ring *ring_create_in(void *memory, size_t bytes, const struct ring_heir *heir);
enum ring_origin ring_origin(struct ring *ring, int cpu, u64 number);	/* only for those */
struct ring_plan *ring_get_plan(struct ring *ring, int cpu);		/* likewise */

static inline bool ring_is_persistent(const struct ring *ring)
{
	return ring->persistent;
}

/* resize.c: these may sleep, and fail with -ENOMEM, or -EBUSY if mapped or persistent. */
int ring_resize(struct ring *ring, unsigned long bytes, int cpu);
int ring_set_order(struct ring *ring, unsigned int order);
int ring_park_twin(struct ring *twin, bool parked);
void ring_clear(struct ring *ring, int cpu);
void ring_set_clock(struct ring *ring, u64 (*clock)(void));
void ring_hand_over_clock(struct ring *ring, u64 (*clock)(void));

/* lock.c: a lock that calls nothing traceable, for callers that have masked interrupts. */
bool ring_lock_is_mine(struct ring_lock *lock);
void ring_spin_lock(struct ring_lock *lock);
bool ring_spin_lock_unless_stuck(struct ring_lock *lock);
void ring_spin_unlock(struct ring_lock *lock);

/* snapshot.c: any context. */
int ring_swap(struct ring *a, struct ring *b, int cpu);

/* stats.c: any context. */
struct ring_stats {
	u64 entries;		/* unread records */
	u64 overrun;		/* overwritten unread */
	u64 commit_overrun;	/* refused, as they would have lapped an unfinished record */
	u64 bytes;		/* unread */
	u64 oldest_stamp;
	u64 dropped;		/* refused for any other reason than a shut gate */
	u64 read;
};

void ring_get_stats(struct ring *ring, int cpu, struct ring_stats *stats);
bool ring_empty(struct ring *ring, int cpu);
bool ring_has_cpu(struct ring *ring, int cpu);
unsigned long ring_size(struct ring *ring, int cpu);
unsigned int ring_max_record(struct ring *ring);

static inline unsigned int ring_order(struct ring *ring)
{
	return READ_ONCE(ring->order);
}

/* With its header; the data takes all but sizeof(struct ring_page). */
static inline unsigned int ring_subbuf_size(struct ring *ring)
{
	return PAGE_SIZE << ring_order(ring);
}

/* iterator.c: reading without consuming. */
struct ring_browser *ring_browse_open(struct ring *ring, int cpu, u64 since);
struct ring_browser *ring_browse_open_gfp(struct ring *ring, int cpu, gfp_t gfp);
const struct ring_stats *ring_browse_stats(struct ring_browser *browser);
bool ring_browse_next(struct ring_browser *browser, struct ring_record *record);
void ring_browse_rewind(struct ring_browser *browser);
void ring_browse_restart(struct ring_browser *browser);
void ring_browse_close(struct ring_browser *browser);

/* consume.c. The lock sleeps, and is one for a ring and its twin. */
void ring_consume_lock(struct ring *ring, int cpu);
void ring_consume_unlock(struct ring *ring, int cpu);
bool ring_peek(struct ring *ring, int cpu, struct ring_record *record);
void ring_advance(struct ring *ring, int cpu);
bool ring_consume(struct ring *ring, int cpu, struct ring_record *record);

/* read_page.c: consuming by the sub-buffer, under the same lock. */
struct ring_raw {
	struct ring_page *page;
	unsigned int order;
};

int ring_raw_prepare(struct ring *ring, int cpu, struct ring_raw *raw);
void ring_raw_release(struct ring_raw *raw);
int ring_raw_read(struct ring *ring, int cpu, struct ring_raw *raw, size_t room, bool closed);
int ring_map_advance(struct ring *ring, int cpu);

/* mmap.c */
int ring_map(struct ring *ring, int cpu, struct vm_area_struct *vma);
void ring_map_dup(struct ring *ring, int cpu);
void ring_unmap(struct ring *ring, int cpu);
bool ring_is_mapped(struct ring *ring);

/* wait.c */
int ring_wait(struct ring *ring, int cpu, int percent, bool (*stop)(void *), void *data);
__poll_t ring_poll(struct ring *ring, int cpu, int percent, struct file *file, poll_table *table);
void ring_wake(struct ring *ring, int cpu);

#endif /* _TRACE_RING_BUFFER_RING_BUFFER_H */
