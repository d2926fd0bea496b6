/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace ring: a lane of records for each CPU, written without locks from
 * any context. A cpu argument may be RB_ALL_CPUS where that makes sense; a
 * CPU that never came online reads as empty.
 */
#ifndef _TRACE_RING_BUFFER_RING_BUFFER_H
#define _TRACE_RING_BUFFER_RING_BUFFER_H

#include <linux/poll.h>

#include "write.h"	/* ring_is_open(), ring_claim(), ring_publish() */

struct rb_iter;
struct vm_area_struct;

#define RB_ALL_CPUS	(-1)
#define RB_ORDER_MAX	min(7, 20 - PAGE_SHIFT)

/* write.c */
void rb_discard(struct rb_reservation *res);
void rb_count_dropped(struct ring_buffer *rb);
u64 rb_now(struct ring_buffer *rb);

/* disable.c: any context. */
void rb_set_on(struct ring_buffer *rb, bool on);
bool rb_is_on(struct ring_buffer *rb);
void rb_set_cpu_on(struct ring_buffer *rb, int cpu, bool on);
void rb_set_clock_check(struct ring_buffer *rb, bool wary);
void rb_pause(struct ring_buffer *rb, int cpu);
void rb_resume(struct ring_buffer *rb, int cpu);

/*
 * ring_buffer.c: these may sleep.
 *
 * A twin is a second ring to swap lanes with. It starts empty, and follows every
 * change of size, sub-buffer size, clock and mode made to its original, in the
 * same step. It has its own gate and is cleared on its own. Destroy it first.
 */
struct ring_buffer *rb_create(unsigned long bytes_per_cpu);
struct ring_buffer *rb_create_snapshot(struct ring_buffer *rb);
struct ring_buffer *rb_create_min_snapshot(struct ring_buffer *rb);
void rb_destroy(struct ring_buffer *rb);
void rb_set_overwrite(struct ring_buffer *rb, bool overwrite);
void rb_pause_all(bool paused);		/* only while nothing else runs */

/**
 * struct rb_boot_info - who takes over what an earlier boot left in a ring: persistent.c
 * @name: for the kernel log
 * @build_id: tells this kernel from other builds
 * @base: where it is loaded
 * @rebase: for each record that it wrote when it was loaded elsewhere
 * @fill_damage_record: fills in the record that stands for damaged pages, and returns its
 *		    size: a multiple of 4 up to RB_SHORT_MAX
 */
struct rb_boot_info {
	const char *name;
	u64 build_id, base;
	void (*rebase)(void *record, unsigned int size, u64 old_base);
	unsigned int (*fill_damage_record)(void *record);
};

enum rb_origin { RB_THIS_BOOT, RB_EARLIER_BOOT, RB_OTHER_KERNEL };

/**
 * struct rb_page_layout - in which pages of its share of the memory a CPU has its sub-buffers
 * @oldest: the one with the first records, after the consumer's
 * @newest: the one being written
 * @count: how many there are
 * @pages: the consumer's, then that of each slot
 */
struct rb_page_layout {
	unsigned int oldest, newest, count;
	unsigned int pages[];
};

size_t rb_persistent_min(void);
struct ring_buffer *rb_create_persistent(void *memory, size_t bytes, const struct rb_boot_info *info);
enum rb_origin rb_origin(struct ring_buffer *rb, int cpu, u64 number);	/* only for those */
struct rb_page_layout *rb_get_layout(struct ring_buffer *rb, int cpu);	/* likewise */

static inline bool rb_is_persistent(const struct ring_buffer *rb)
{
	return rb->persistent;
}

/* resize.c: these may sleep, and fail with -ENOMEM, or -EBUSY if mapped or persistent. */
int rb_resize(struct ring_buffer *rb, unsigned long bytes, int cpu);
int rb_set_order(struct ring_buffer *rb, unsigned int order);
int rb_shrink_snapshot(struct ring_buffer *snapshot, bool parked);
void rb_reset(struct ring_buffer *rb, int cpu);
void rb_set_clock(struct ring_buffer *rb, u64 (*clock)(void));
void rb_continue_clock(struct ring_buffer *rb, u64 (*clock)(void));

/* lock.c: a lock that calls nothing traceable, for callers that have masked interrupts. */
bool rb_lock_is_mine(struct rb_lock *lock);
void rb_spin_lock(struct rb_lock *lock);
bool rb_spin_lock_or_fail(struct rb_lock *lock);
void rb_spin_unlock(struct rb_lock *lock);

/* snapshot.c: any context. */
int rb_swap(struct ring_buffer *a, struct ring_buffer *b, int cpu);

/* stats.c: any context. */
struct rb_stats {
	u64 entries;		/* unread records */
	u64 overrun;		/* overwritten unread */
	u64 commit_overrun;	/* refused, as they would have lapped an unfinished record */
	u64 bytes;		/* unread */
	u64 oldest_ts;
	u64 dropped;		/* refused for any other reason than a shut gate */
	u64 read;
};

void rb_get_stats(struct ring_buffer *rb, int cpu, struct rb_stats *stats);
bool rb_empty(struct ring_buffer *rb, int cpu);
bool rb_has_cpu(struct ring_buffer *rb, int cpu);
unsigned long rb_size(struct ring_buffer *rb, int cpu);
unsigned int rb_max_record(struct ring_buffer *rb);

static inline unsigned int rb_order(struct ring_buffer *rb)
{
	return READ_ONCE(rb->order);
}

/* With its header; the data takes all but sizeof(struct rb_page). */
static inline unsigned int rb_subbuf_size(struct ring_buffer *rb)
{
	return PAGE_SIZE << rb_order(rb);
}

/* iterator.c: reading without consuming. */
struct rb_iter *rb_iter_open(struct ring_buffer *rb, int cpu, u64 since);
struct rb_iter *rb_iter_open_gfp(struct ring_buffer *rb, int cpu, gfp_t gfp);
const struct rb_stats *rb_iter_stats(struct rb_iter *browser);
bool rb_iter_next(struct rb_iter *browser, struct rb_record *record);
void rb_iter_rewind(struct rb_iter *browser);
void rb_iter_restart(struct rb_iter *browser);
void rb_iter_close(struct rb_iter *browser);

/* consume.c. The lock sleeps, and is one for a ring and its twin. */
void rb_consume_lock(struct ring_buffer *rb, int cpu);
void rb_consume_unlock(struct ring_buffer *rb, int cpu);
bool rb_peek(struct ring_buffer *rb, int cpu, struct rb_record *record);
void rb_advance(struct ring_buffer *rb, int cpu);
bool rb_consume(struct ring_buffer *rb, int cpu, struct rb_record *record);

/* read_page.c: consuming by the sub-buffer, under the same lock. */
struct rb_read_page {
	struct rb_page *page;
	unsigned int order;
};

int rb_read_page_alloc(struct ring_buffer *rb, int cpu, struct rb_read_page *raw);
void rb_read_page_free(struct rb_read_page *raw);
int rb_read_page_fill(struct ring_buffer *rb, int cpu, struct rb_read_page *raw, size_t room, bool closed);
int rb_mmap_advance(struct ring_buffer *rb, int cpu);

/* mmap.c */
int rb_mmap(struct ring_buffer *rb, int cpu, struct vm_area_struct *vma);
void rb_mmap_dup(struct ring_buffer *rb, int cpu);
void rb_munmap(struct ring_buffer *rb, int cpu);
bool rb_is_mapped(struct ring_buffer *rb);

/* wait.c */
int rb_wait(struct ring_buffer *rb, int cpu, int percent, bool (*stop)(void *), void *data);
__poll_t rb_poll(struct ring_buffer *rb, int cpu, int percent, struct file *file, poll_table *table);
void rb_wake(struct ring_buffer *rb, int cpu);

#endif /* _TRACE_RING_BUFFER_RING_BUFFER_H */
