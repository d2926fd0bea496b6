/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ring buffer's interface to the rest of the tracer. A ring buffer has one buffer of
 * records for each CPU, written without locks from any context. A cpu argument may be
 * RB_ALL_CPUS where that makes sense. A CPU that has never been online reads as empty.
 */
#ifndef _TRACE_RING_BUFFER_RING_BUFFER_H
#define _TRACE_RING_BUFFER_RING_BUFFER_H

#include <linux/poll.h>

#include "write.h"	/* rb_is_enabled(), rb_reserve(), rb_commit() */

struct vm_area_struct;

#define RB_ALL_CPUS	(-1)
#define RB_ORDER_MAX	min(7, 20 - PAGE_SHIFT)

#define for_each_rb_cpu(cpu, which) \
	for_each_cpu(cpu, (which) == RB_ALL_CPUS ? cpu_possible_mask : cpumask_of(which))

/* write.c */
void rb_discard(struct rb_reservation *res);
void rb_count_dropped(struct ring_buffer *rb);
u64 rb_now(struct ring_buffer *rb);

/* disable.c: any context. */
void rb_set_on(struct ring_buffer *rb, bool on);
bool rb_is_on(struct ring_buffer *rb);
void rb_set_cpu_on(struct ring_buffer *rb, int cpu, bool on);
void rb_set_careful(struct ring_buffer *rb, bool careful);
void rb_pause(struct ring_buffer *rb, int cpu);
void rb_resume(struct ring_buffer *rb, int cpu);

/*
 * ring_buffer.c: these may sleep.
 *
 * A snapshot buffer is a second ring buffer, with which the primary one swaps per-CPU
 * buffers. It starts empty. Every change of the primary's size, sub-buffer size, clock or
 * overwrite mode applies to both in one step. It is disabled and reset separately. Destroy
 * it before its primary.
 */
struct ring_buffer *rb_create(unsigned long bytes_per_cpu);
struct ring_buffer *rb_create_snapshot(struct ring_buffer *rb);
struct ring_buffer *rb_create_min_snapshot(struct ring_buffer *rb);
void rb_destroy(struct ring_buffer *rb);
void rb_set_overwrite(struct ring_buffer *rb, bool overwrite);
void rb_pause_all(bool paused);		/* only while nothing else runs */

/**
 * struct rb_boot_info - what a persistent buffer needs to recover an earlier boot's records
 * @name: the buffer's name, for the kernel log
 * @build_id: distinguishes the running kernel from other builds
 * @base: the address at which the running kernel is loaded
 * @rebase: may change the addresses in each record that the same build wrote
 * @fill_damage_record: fills in the record that replaces damaged pages, and returns its
 *		    size: a multiple of 4 up to RB_SHORT_MAX
 * @is_backup: the memory is a copy from vmalloc(), which is freed with the ring buffer.
 *	       Nothing can be written to it.
 */
struct rb_boot_info {
	const char *name;
	u64 build_id, base;
	void (*rebase)(const struct rb_boot_info *info, const struct rb_record *record, u64 old_base);
	unsigned int (*fill_damage_record)(void *record);
	bool is_backup;
};

enum rb_origin { RB_THIS_BOOT, RB_EARLIER_BOOT, RB_OTHER_KERNEL };

/**
 * struct rb_page_layout - which of a CPU's pages of persistent memory holds which sub-buffer
 * @oldest: the page with the oldest records, not counting the reader page
 * @newest: the commit page
 * @count: the number of pages
 * @pages: the reader page, followed by the page of each slot
 */
struct rb_page_layout {
	unsigned int oldest, newest, count;
	unsigned int pages[];
};

/* persistent.c. rb_origin() and rb_get_layout() accept only a persistent buffer. */
size_t rb_persistent_min(void);
void *rb_persistent_spare(void *memory, size_t bytes);
struct ring_buffer *rb_create_persistent(void *memory, size_t bytes, const struct rb_boot_info *info);
enum rb_origin rb_origin(struct ring_buffer *rb, int cpu, u64 number);
struct rb_page_layout *rb_get_layout(struct ring_buffer *rb, int cpu);

static inline bool rb_is_persistent(const struct ring_buffer *rb)
{
	return rb->persistent;
}

static inline bool rb_is_backup(const struct ring_buffer *rb)
{
	return rb->backup;
}

/* resize.c: these may sleep, and fail with -ENOMEM, or -EBUSY if mapped or persistent. */
int rb_resize(struct ring_buffer *rb, unsigned long bytes, int cpu);
int rb_set_order(struct ring_buffer *rb, unsigned int order);
int rb_shrink_snapshot(struct ring_buffer *snapshot, bool shrink);
void rb_reset(struct ring_buffer *rb, int cpu);
void rb_set_clock(struct ring_buffer *rb, u64 (*clock)(void));
void rb_continue_clock(struct ring_buffer *rb, u64 (*clock)(void));

/* lock.c: a lock that calls nothing traceable. The caller disables interrupts. */
bool rb_lock_is_mine(struct rb_lock *lock);
void rb_spin_lock(struct rb_lock *lock);
bool rb_spin_lock_or_fail(struct rb_lock *lock);
void rb_spin_unlock(struct rb_lock *lock);

/* snapshot.c: any context. */
int rb_swap(struct ring_buffer *a, struct ring_buffer *b, int cpu);

/* stats.c: any context. */
struct rb_stats {
	u64 entries;		/* unread records */
	u64 overrun;		/* records overwritten before they were read */
	u64 commit_overrun;	/* rejected so as not to overwrite an unfinished one */
	u64 bytes;		/* unread bytes */
	u64 oldest_ts;
	u64 dropped;		/* rejected for another reason, with recording on */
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

/* The size includes the header, struct rb_page. */
static inline unsigned int rb_subbuf_size(struct ring_buffer *rb)
{
	return PAGE_SIZE << rb_order(rb);
}

/* iterator.c: reading without consuming. */
struct rb_iter *rb_iter_open(struct ring_buffer *rb, int cpu, u64 since);
struct rb_iter *rb_iter_open_gfp(struct ring_buffer *rb, int cpu, gfp_t gfp);
const struct rb_stats *rb_iter_stats(struct rb_iter *iter);
bool rb_iter_next(struct rb_iter *iter, struct rb_record *record);
void rb_iter_rewind(struct rb_iter *iter);
void rb_iter_restart(struct rb_iter *iter);
void rb_iter_close(struct rb_iter *iter);

/* consume.c. The consumer lock may sleep. A ring buffer and its snapshot buffer share it. */
void rb_consume_lock(struct ring_buffer *rb, int cpu);
void rb_consume_unlock(struct ring_buffer *rb, int cpu);
bool rb_peek(struct ring_buffer *rb, int cpu, struct rb_record *record);
void rb_advance(struct ring_buffer *rb, int cpu);
bool rb_consume(struct ring_buffer *rb, int cpu, struct rb_record *record);

/* read_page.c: consuming a sub-buffer at a time, also under the consumer lock. */
struct rb_read_page {
	struct rb_page *page;
	unsigned int order;
};

int rb_read_page_alloc(struct ring_buffer *rb, int cpu, struct rb_read_page *raw);
void rb_read_page_free(struct rb_read_page *raw);
int rb_read_page_fill(struct ring_buffer *rb, int cpu, struct rb_read_page *raw,
		      size_t room, bool closed);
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
