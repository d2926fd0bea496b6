/* SPDX-License-Identifier: GPL-2.0 */
/* An insert-only hash table for use from any context. table.c describes the protocol. */
#ifndef _TRACE_HIST_TABLE_H
#define _TRACE_HIST_TABLE_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/hash.h>

/* @words holds the key, followed by the data of the table's user, which starts as zeroes. */
struct hist_entry {
	atomic64_t hits;
	u64 words[];
};

/* Words that are read and written as one unit. All zeroes is an empty cell. */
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
	unsigned int ts_word;		/* if not 0, the word that gets an entry's creation time */
	void *entries;
	unsigned int users;		/* under trace_mutex */
	struct rcu_head rcu;

	atomic_t nr_used ____cacheline_aligned_in_smp;	/* entries ever allocated */
	atomic64_t free_list;
	atomic64_t dropped;

	struct hist_entry *slots[] ____cacheline_aligned_in_smp;
};

/* Returns a table with one user, or NULL if it needs more than half of the available memory. */
struct hist_table *hist_table_create(unsigned int size, unsigned int entry_words);
void hist_table_put(struct hist_table *table);

struct hist_entry *hist_table_insert(struct hist_table *table, const u64 *key, unsigned int len,
				     unsigned int slot);
/* Replace @old, the entry of @key, with the tombstone, then do hist_table_find_add(). */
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

/* Advances @slot to the one that holds @key, or else to the first that is empty. */
static __always_inline struct hist_entry *hist_table_probe(struct hist_table *table, const u64 *key,
							   unsigned int len, unsigned int *slot)
{
	for (;; *slot = (*slot + 1) & table->mask) {
		/*
		 * The address dependency pairs with the release in hist_table_insert():
		 * the key is read after the slot.
		 */
		struct hist_entry *entry = READ_ONCE(table->slots[*slot]);
		unsigned int i = 0;

		if (!entry)
			return NULL;
		while (entry->words[i] == key[i])
			if (++i == len)
				return entry;
	}
}

/* A key is @len words, at least one. No key of a table may be a prefix of another. */
static __always_inline struct hist_entry *hist_table_find(struct hist_table *table, const u64 *key,
							  unsigned int len)
{
	unsigned int slot = hist_table_hash(table, key, len);

	return hist_table_probe(table, key, len, &slot);
}

/* Returns NULL if the table is full, and counts that in table->dropped. */
static __always_inline struct hist_entry *hist_table_find_add(struct hist_table *table,
							      const u64 *key, unsigned int len)
{
	unsigned int slot = hist_table_hash(table, key, len);

	return hist_table_probe(table, key, len, &slot) ?: hist_table_insert(table, key, len, slot);
}

/* Count a hit. Callers may rely on this being a full barrier. */
static __always_inline void hist_entry_hit(struct hist_entry *entry)
{
	/*
	 * Pairs with the acquire in hist_entry_hits(): orders the key before the hit
	 * count, even if another writer stored the key and the caller only found it.
	 */
	atomic64_inc_return(&entry->hits);
}

/* The number of entries to walk. The caller must skip those without hits. */
static inline unsigned int hist_table_count(const struct hist_table *table)
{
	return min_t(unsigned int, atomic_read(&table->nr_used), table->size);
}

static inline struct hist_entry *hist_table_entry(const struct hist_table *table, unsigned int index)
{
	return table->entries + (size_t)index * table->entry_bytes;
}

/* Stored in a slot, it hides the slot's entry from lookups. A walk still finds that entry. */
static inline struct hist_entry *hist_tombstone(const struct hist_table *table)
{
	return hist_table_entry(table, table->size);
}

static inline u64 hist_entry_hits(const struct hist_entry *entry)
{
	/* Pairs with the barrier in hist_entry_hit(): an entry with hits has its whole key. */
	return atomic64_read_acquire(&entry->hits);
}

static __always_inline atomic64_t *hist_counter(struct hist_entry *entry, unsigned int word)
{
	return (atomic64_t *)&entry->words[word];
}

static __always_inline struct hist_cell *hist_cell_at(struct hist_entry *entry, unsigned int word)
{
	return (struct hist_cell *)&entry->words[word];
}

/*
 * Call with preemption off. Locking fails if another writer keeps holding the cell.
 * @filled says whether anything was written.
 */
bool hist_cell_trylock(struct hist_cell *cell);
void hist_cell_write(struct hist_cell *cell, unsigned int at, const u64 *words, unsigned int count);
void hist_cell_unlock(struct hist_cell *cell, bool filled);

/* Returns 0, -ENOENT if the cell is empty, or -EBUSY if a writer keeps holding it. */
int hist_cell_read(struct hist_cell *cell, u64 *words, unsigned int count, bool consume);

#endif /* _TRACE_HIST_TABLE_H */
