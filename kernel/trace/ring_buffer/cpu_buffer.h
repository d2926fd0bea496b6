/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers and declarations that are private to the ring buffer's source files. */
#ifndef _TRACE_RING_BUFFER_CPU_BUFFER_H
#define _TRACE_RING_BUFFER_CPU_BUFFER_H

#include <linux/cleanup.h>
#include <linux/cpumask.h>
#include <linux/mm.h>

#include "lib/wake.h"
#include "persistent.h"

/*
 * The fields of a slot: {seq, taken, id}. The taken bit means that the consumer has removed
 * the sub-buffer with sequence number seq, and that sub-buffer id holds nothing to read.
 */
#define RB_SLOT_ID		GENMASK(23, 0)
#define RB_SLOT_TAKEN		BIT(24)
#define RB_SLOT_SEQ_SHIFT	25

#define RB_COUNT_MIN		2
#define RB_COUNT_MAX		RB_SLOT_ID

#define RB_WAKE_ALWAYS		0
#define RB_WAKE_NEVER		U64_MAX

static inline u64 *rb_slot(const struct rb_store *store, u64 seq)
{
	return &store->slots[seq % store->count];
}

static inline u64 rb_slot_word(u64 seq, unsigned int id)
{
	return seq << RB_SLOT_SEQ_SHIFT | id;
}

static inline bool rb_slot_holds(u64 word, u64 seq)
{
	return (word & ~RB_SLOT_ID) == rb_slot_word(seq, 0);
}

static inline struct rb_subbuf *rb_slot_subbuf(const struct rb_store *store, u64 word)
{
	return &store->subbufs[word & RB_SLOT_ID];
}

static inline unsigned int rb_capacity(unsigned int order)
{
	return (PAGE_SIZE << order) - sizeof(struct rb_page);
}

static inline u64 rb_commit_seq(struct rb_cpu_buffer *cpu_buffer)
{
	/*
	 * Pairs with the release in commit_next_subbuf(). The caller sees the final commit
	 * word of every earlier sub-buffer, and the members of the commit page.
	 */
	return smp_load_acquire(&cpu_buffer->commit_seq);
}

/* Returns how many bytes of @page readers may read. */
static inline unsigned int rb_committed(struct rb_page *page)
{
	/*
	 * Pairs with the releases in rb_commit() and set_commit(). The caller sees the
	 * records below the returned length, and their count in rb_cpu_buffer.records.
	 */
	return smp_load_acquire(&page->commit) & RB_COMMIT_LENGTH;
}

/*
 * User space expects the reader page of a new mapping to have id 0, so id 0 and the id of
 * the reader page at that time are exchanged. This converts an id in either direction.
 */
static inline unsigned int rb_mapped_id(const struct rb_cpu_buffer *cpu_buffer, unsigned int id)
{
	if (id == cpu_buffer->mapped_first)
		return 0;
	return id ?: cpu_buffer->mapped_first;
}

static inline struct rb_cpu_state *rb_cpu(struct ring_buffer *rb, int cpu)
{
	return per_cpu_ptr(rb->cpus, cpu);
}

/* @which is one CPU, or RB_ALL_CPUS for all possible ones. */
/* disable.c */
void rb_set_cpu_offline(struct ring_buffer *rb, int cpu, bool offline);

/* lock.c */
void rb_cpu_lock(struct rb_cpu_buffer *cpu_buffer);
void rb_cpu_unlock(struct rb_cpu_buffer *cpu_buffer);
struct rb_cpu_buffer *rb_cpu_get_locked(struct ring_buffer *rb, int cpu);

DEFINE_GUARD(rb_cpu_buffer, struct rb_cpu_buffer *, rb_cpu_lock(_T), rb_cpu_unlock(_T))
DEFINE_CLASS(rb_cpu_locked, struct rb_cpu_buffer *, _T ? rb_cpu_unlock(_T) : (void)0,
	     rb_cpu_get_locked(rb, cpu), struct ring_buffer *rb, int cpu)

/* cpu_buffer.c */
struct rb_page *rb_page_alloc(int cpu, unsigned int order);
void rb_page_free(struct rb_page *page, unsigned int order);
int rb_store_alloc(struct rb_store *store, int cpu, unsigned long count, unsigned int order,
		   unsigned int reused);
void rb_store_free(struct rb_store *store);
struct rb_cpu_buffer *rb_cpu_alloc(struct rb_cpu_state *state, int cpu, unsigned long count,
				   bool pages);
void rb_cpu_destroy(struct rb_cpu_buffer *cpu_buffer);
void rb_cpu_set_fast_path(struct rb_cpu_buffer *cpu_buffer);
bool rb_cpu_is_unused(struct rb_cpu_buffer *cpu_buffer);
void rb_cpu_reset(struct rb_cpu_buffer *cpu_buffer);
void rb_cpu_switch_store(struct rb_cpu_buffer *cpu_buffer);

/* consume.c, stats.c, read_page.c: the caller holds rb_cpu_buffer.lock. */
struct rb_subbuf *rb_find_oldest(struct rb_cpu_buffer *cpu_buffer, u64 *seq, u64 *word);
void rb_swap_reader_page(struct rb_cpu_buffer *cpu_buffer);
bool rb_find_unread(struct rb_cpu_buffer *cpu_buffer, struct rb_record *record);
bool rb_cpu_empty(struct rb_cpu_buffer *cpu_buffer);
void rb_cpu_stats(struct rb_cpu_buffer *cpu_buffer, struct rb_stats *stats);
void rb_update_meta(struct rb_cpu_buffer *cpu_buffer, unsigned long lost);

/* ring_buffer.c. The mutex nests inside the consumer lock, mmap_lock and the CPU hotplug lock. */
extern struct mutex rb_resize_mutex;

unsigned int rb_known_cpus(void);
struct ring_buffer *rb_create_pageless(unsigned long count);
void rb_save_size(struct ring_buffer *rb, unsigned long bytes, int cpu);

static inline unsigned long rb_subbufs_for(unsigned long bytes, unsigned int order)
{
	unsigned int capacity = rb_capacity(order);

	return max(bytes / capacity + !!(bytes % capacity), (unsigned long)RB_COUNT_MIN);
}

/* recover.c */
unsigned int rb_recover(struct rb_cpu_buffer *cpu_buffer, struct rb_persistent *persistent,
			const struct rb_boot_info *info);

/* snapshot.c. The per-CPU buffers of a pinned ring buffer cannot be swapped. */
void rb_pin(struct ring_buffer *rb);
void rb_unpin(struct ring_buffer *rb);

/* wait.c */
void rb_wake_work(struct irq_work *work);
void rb_move_waiters(struct rb_cpu_state *state, struct rb_cpu_buffer *cpu_buffer);

#endif /* _TRACE_RING_BUFFER_CPU_BUFFER_H */
