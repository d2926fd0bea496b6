/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of ring/ share. */
#ifndef _TRACE_RING_BUFFER_CPU_BUFFER_H
#define _TRACE_RING_BUFFER_CPU_BUFFER_H

#include <linux/cleanup.h>
#include <linux/cpumask.h>
#include <linux/mm.h>

#include "lib/wake.h"
#include "persistent.h"

/* A slot: {seq, taken, id}. Taken means that a consumer has seq, and id is blank. */
#define RING_SLOT_ID		GENMASK(23, 0)
#define RING_SLOT_TAKEN		BIT(24)
#define RING_SLOT_SEQ_SHIFT	25

#define RING_COUNT_MIN		2
#define RING_COUNT_MAX		RING_SLOT_ID

#define RING_WAKE_ALWAYS	0
#define RING_WAKE_NEVER		U64_MAX

static inline u64 *ring_slot(const struct ring_store *store, u64 seq)
{
	return &store->slots[seq % store->count];
}

static inline u64 ring_slot_word(u64 seq, unsigned int id)
{
	return seq << RING_SLOT_SEQ_SHIFT | id;
}

static inline bool ring_slot_holds(u64 word, u64 seq)
{
	return (word & ~RING_SLOT_ID) == ring_slot_word(seq, 0);
}

static inline struct ring_sub *ring_slot_sub(const struct ring_store *store, u64 word)
{
	return &store->subs[word & RING_SLOT_ID];
}

static inline unsigned int ring_capacity(unsigned int order)
{
	return (PAGE_SIZE << order) - sizeof(struct ring_page);
}

static inline u64 ring_shown(struct ring_lane *lane)
{
	return smp_load_acquire(&lane->shown);	/* order B */
}

static inline unsigned int ring_published(struct ring_page *page)
{
	return smp_load_acquire(&page->commit) & RING_COMMIT_LENGTH;	/* order A */
}

/*
 * A mapping starts with its reader on sub-buffer 0, so that and the one which was held
 * then change places. This turns our id into user space's, and back.
 */
static inline unsigned int ring_mapped_id(const struct ring_lane *lane, unsigned int id)
{
	if (id == lane->mapped_first)
		return 0;
	return id ?: lane->mapped_first;
}

static inline struct ring_cpu *ring_cpu(struct ring *ring, int cpu)
{
	return per_cpu_ptr(ring->cpus, cpu);
}

/* @which is one CPU, or RING_ALL_CPUS for all possible ones. */
#define for_each_ring_cpu(cpu, which) \
	for_each_cpu(cpu, (which) == RING_ALL_CPUS ? cpu_possible_mask : cpumask_of(which))

#define for_ring_and_twin(each, ring)	for (each = (ring); each; each = each->twin)

/* disable.c */
void ring_set_cpu_leaving(struct ring *ring, int cpu, bool leaving);

/* lock.c */
void ring_lane_lock(struct ring_lane *lane);
void ring_lane_unlock(struct ring_lane *lane);
struct ring_lane *ring_lock_cpu(struct ring *ring, int cpu);

static inline void ring_unlock_cpu(struct ring_lane *lane)
{
	if (lane)
		ring_lane_unlock(lane);
}

DEFINE_GUARD(ring_lane, struct ring_lane *, ring_lane_lock(_T), ring_lane_unlock(_T))
DEFINE_CLASS(ring_locked_lane, struct ring_lane *, ring_unlock_cpu(_T), ring_lock_cpu(ring, cpu),
	     struct ring *ring, int cpu)

/* cpu_buffer.c */
struct ring_page *ring_page_alloc(int cpu, unsigned int order);
void ring_page_free(struct ring_page *page, unsigned int order);
int ring_store_alloc(struct ring_store *store, int cpu, unsigned long count, unsigned int order,
		     unsigned int reused);
void ring_store_free(struct ring_store *store);
struct ring_lane *ring_lane_alloc(struct ring_cpu *home, int cpu, unsigned long count, bool pages);
struct ring_lane *ring_lane_create(struct ring_cpu *home, int cpu, unsigned long count);
void ring_lane_destroy(struct ring_lane *lane);
void ring_lane_set_room(struct ring_lane *lane);
bool ring_lane_is_blank(struct ring_lane *lane);
void ring_lane_reset(struct ring_lane *lane);
void ring_lane_restock(struct ring_lane *lane);

/* Under the lane's lock: consume.c, stats.c, read_page.c. */
struct ring_sub *ring_find_oldest(struct ring_lane *lane, u64 *seq, u64 *word);
void ring_take_oldest(struct ring_lane *lane);
bool ring_find_unread(struct ring_lane *lane, struct ring_record *record);
bool ring_lane_empty(struct ring_lane *lane);
void ring_lane_stats(struct ring_lane *lane, struct ring_stats *stats);
void ring_update_meta(struct ring_lane *lane, unsigned long lost);

/* ring_buffer.c. Nests inside the consumer lock, mmap_lock and the CPU hotplug lock. */
extern struct mutex ring_shape_mutex;

unsigned int ring_known_cpus(void);
struct ring *ring_create_pageless(unsigned long count);
void ring_note_size(struct ring *ring, unsigned long bytes, int cpu);

static inline unsigned long ring_count_for(unsigned long bytes, unsigned int order)
{
	unsigned int capacity = ring_capacity(order);

	return max(bytes / capacity + !!(bytes % capacity), (unsigned long)RING_COUNT_MIN);
}

/* recover.c */
unsigned int ring_salvage(struct ring_lane *lane, struct ring_vault *vault,
			  const struct ring_heir *heir);

/* snapshot.c. The lanes of a pinned ring stay where they are. */
void ring_pin(struct ring *ring);
void ring_unpin(struct ring *ring);

/* wait.c */
void ring_wake_work(struct irq_work *work);
void ring_carry_sleepers(struct ring_cpu *home, struct ring_lane *lane);

#endif /* _TRACE_RING_BUFFER_CPU_BUFFER_H */
