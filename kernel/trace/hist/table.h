/* SPDX-License-Identifier: GPL-2.0 */
/* A table of keys that only grows, for use from any context. table.c has the protocol. */
#ifndef _TRACE_HIST_TABLE_H
#define _TRACE_HIST_TABLE_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/hash.h>

/* @words are the key, and then whatever the table's user keeps, zeroed at first. */
struct hist_entry {
	atomic64_t hits;
	u64 words[];
};

/* Some words that are read and written as one. All zeroes is an empty cell. */
struct hist_cell {
	atomic64_t state;
	u64 words[];
};

#define CELL_WORDS(words) (1 + (words))

struct hist_table {
	u64 seed;
	unsigned int shift, mask;	/* from a hash to a slot */
	unsigned int size;		/* entries, a power of two */
	unsigned int entry_bytes;
	unsigned int birth;		/* if not 0, the word of a new entry that gets the time */
	void *entries;
	unsigned int users;		/* under trace_mutex */
	struct rcu_head rcu;

	atomic_t taken ____cacheline_aligned_in_smp;
	atomic64_t spares;
	atomic64_t dropped;

	struct hist_entry *slots[] ____cacheline_aligned_in_smp;
};

/* With one user. NULL if it would take more than half of the memory that is available. */
struct hist_table *hist_table_create(unsigned int size, unsigned int entry_words);
void hist_table_put(struct hist_table *table);

struct hist_entry *hist_table_insert(struct hist_table *table, const u64 *key, unsigned int len,
				     unsigned int slot);
/* As hist_table_find_add(), once the entry @old of that key can no longer be found. */
struct hist_entry *hist_table_renew(struct hist_table *table, const u64 *key, unsigned int len,
				    struct hist_entry *old);

static __always_inline unsigned int hist_table_hash(const struct hist_table *table,
						    const u64 *key, unsigned int len)
{
	u64 hash = (table->seed ^ key[0]) * GOLDEN_RATIO_64;

	for (unsigned int i = 1; i < len; i++)
		hash = (hash ^ hash >> 32 ^ key[i]) * GOLDEN_RATIO_64;
	return hash >> table->shift;
}

/* Moves @slot on to the one that has @key, or else to the first that is empty. */
static __always_inline struct hist_entry *hist_table_probe(struct hist_table *table, const u64 *key,
							   unsigned int len, unsigned int *slot)
{
	for (;; *slot = (*slot + 1) & table->mask) {
		struct hist_entry *entry = READ_ONCE(table->slots[*slot]);	/* order A */
		unsigned int i = 0;

		if (!entry)
			return NULL;
		while (entry->words[i] == key[i])
			if (++i == len)
				return entry;
	}
}

/* A key is @len words, at least one. No key of a table may be the beginning of another. */
static __always_inline struct hist_entry *hist_table_find(struct hist_table *table, const u64 *key,
							  unsigned int len)
{
	unsigned int slot = hist_table_hash(table, key, len);

	return hist_table_probe(table, key, len, &slot);
}

/* NULL if the table is full, which is counted. */
static __always_inline struct hist_entry *hist_table_find_add(struct hist_table *table,
							      const u64 *key, unsigned int len)
{
	unsigned int slot = hist_table_hash(table, key, len);

	return hist_table_probe(table, key, len, &slot) ?: hist_table_insert(table, key, len, slot);
}

/* This is also a full barrier. */
static __always_inline void hist_entry_hit(struct hist_entry *entry)
{
	atomic64_inc_return(&entry->hits);	/* order B */
}

/* For walking a table. An entry without hits is to be passed over. */
static inline unsigned int hist_table_count(const struct hist_table *table)
{
	return min_t(unsigned int, atomic_read(&table->taken), table->size);
}

static inline struct hist_entry *hist_table_entry(const struct hist_table *table, unsigned int index)
{
	return table->entries + (size_t)index * table->entry_bytes;
}

/* Put into a slot, it keeps the slot's entry from being found again. Readers still see that. */
static inline struct hist_entry *hist_tombstone(const struct hist_table *table)
{
	return hist_table_entry(table, table->size);
}

static inline u64 hist_entry_hits(const struct hist_entry *entry)
{
	return atomic64_read_acquire(&entry->hits);	/* order B */
}

static __always_inline atomic64_t *hist_counter(struct hist_entry *entry, unsigned int word)
{
	return (atomic64_t *)&entry->words[word];
}

static __always_inline struct hist_cell *hist_cell_at(struct hist_entry *entry, unsigned int word)
{
	return (struct hist_cell *)&entry->words[word];
}

/* With preemption off. Fails if another writer stays inside. Close with whether anything was put. */
bool hist_cell_trylock(struct hist_cell *cell);
void hist_cell_write(struct hist_cell *cell, unsigned int at, const u64 *words, unsigned int count);
void hist_cell_unlock(struct hist_cell *cell, bool filled);

/* Returns 0, -ENOENT if it is empty, or -EBUSY if a writer stays inside. */
int hist_cell_read(struct hist_cell *cell, u64 *words, unsigned int count, bool consume);

#endif /* _TRACE_HIST_TABLE_H */
