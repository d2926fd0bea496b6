// SPDX-License-Identifier: GPL-2.0
/*
 * The hash table of a histogram. Lookups and updates take no lock, allocate no memory and
 * never wait without bound, so an NMI may use the table in the middle of any other use.
 *
 * Entries
 * -------
 * There are `size` entries and twice as many slots. A slot changes from empty to an entry
 * once, and never becomes empty again. A lookup probes linearly from the slot of the
 * key's hash to the first empty slot. If the key is not there, the writer allocates an
 * entry that is still private, stores the key in it, and installs it in that empty slot
 * with one cmpxchg. So a key is complete as soon as it can be found, and an interrupt
 * never sees a partial insertion.
 *
 * Two writers of the same key pass the same slots, which do not change, and so arrive at
 * the same empty slot. One cmpxchg wins. The loser probes again from there, finds the
 * winner's entry, and pushes its own onto a free list. Hence no key is in two slots, and
 * a race wastes no entry. A hit that gets no entry is counted in `dropped`.
 *
 * The only change to a used slot is to the tombstone: an extra entry, whose key is a
 * random number that no hit has. The next hit of the slot's old key then gets a new
 * entry.
 *
 * Only an entry that was installed in a slot is ever hit. Readers therefore walk the
 * entries, not the slots, and skip those without hits.
 *
 * Cells
 * -----
 * A variable may be a string or a stack, and must not be seen half written. It is stored
 * in a cell, whose state word has a count of writes, BUSY while a writer holds the cell,
 * and FULL from a write until a reader consumes the value. A reader copies the words and
 * then checks that the state has not changed. If it consumes, that check is the cmpxchg
 * that clears FULL, so a value is consumed only once.
 *
 * BUSY holds the number of the writer's CPU, plus one. Code that finds its own CPU there
 * has interrupted that writer, and gives up at once: interrupts that waited could follow
 * each other without a gap, and the writer would never finish. Code on another CPU
 * retries a limited number of times, which is enough unless the writer is interrupted.
 */
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/trace_clock.h>

#include "hist/table.h"
#include "lib/memory.h"

/*
 * The low half of table->free_list is the index of the first free entry plus one, or 0.
 * The high half counts pushes, so that a pop fails if the entry was popped and pushed
 * again meanwhile.
 */
#define FREE_INDEX	GENMASK_ULL(31, 0)
#define FREE_PUSH	BIT_ULL(32)

#define CELL_BUSY	GENMASK_ULL(15, 0)
#define CELL_FULL	BIT_ULL(16)
#define CELL_WRITE	BIT_ULL(17)
#define CELL_TRIES	256

struct hist_table *hist_table_create(unsigned int size, unsigned int entry_words)
{
	size_t head = struct_size_t(struct hist_table, slots, 2 * size);
	size_t entry_bytes = struct_size_t(struct hist_entry, words, entry_words);
	size_t bytes = size_add(head, size_mul(size + 1, entry_bytes));
	struct hist_table *table;

	if (!enough_memory(2 * (bytes >> PAGE_SHIFT)))
		return NULL;
	table = kvzalloc(bytes, GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	if (!table)
		return NULL;
	table->seed = get_random_u64();
	table->shift = 64 - ilog2(2 * size);
	table->mask = 2 * size - 1;
	table->size = size;
	table->entry_bytes = entry_bytes;
	table->entries = (void *)table + head;
	table->users = 1;
	hist_tombstone(table)->words[0] = get_random_u64();
	return table;
}

void hist_table_put(struct hist_table *table)
{
	if (table && !--table->users)
		kvfree_rcu(table, rcu);
}

/* The first word of a free entry is its link: the index of the next free entry, plus one. */
static void push_free(struct hist_table *table, struct hist_entry *entry)
{
	u64 index = ((void *)entry - table->entries) / table->entry_bytes;
	s64 top = atomic64_read(&table->free_list);

	do {
		WRITE_ONCE(entry->words[0], top & FREE_INDEX);
		/* Pairs with the acquire in pop_free(): orders the link before the push. */
	} while (!atomic64_try_cmpxchg_release(&table->free_list, &top,
					       (top & ~FREE_INDEX) + FREE_PUSH + index + 1));
}

/* If another writer pops the entry meanwhile, its link reads as garbage, and the cmpxchg fails. */
static struct hist_entry *pop_free(struct hist_table *table)
{
	for (;;) {
		/* Pairs with the release in push_free(): the link is read after the push. */
		s64 top = atomic64_read_acquire(&table->free_list);
		struct hist_entry *entry;

		if (!(top & FREE_INDEX))
			return NULL;
		entry = hist_table_entry(table, (top & FREE_INDEX) - 1);
		if (atomic64_try_cmpxchg(&table->free_list, &top,
					 (top & ~FREE_INDEX) | (u32)READ_ONCE(entry->words[0])))
			return entry;
	}
}

static struct hist_entry *alloc_entry(struct hist_table *table)
{
	unsigned int index = atomic_fetch_add_unless(&table->nr_used, 1, table->size);

	return index < table->size ? hist_table_entry(table, index) : pop_free(table);
}

/* @slot is where hist_table_probe() left off. */
struct hist_entry *hist_table_insert(struct hist_table *table, const u64 *key, unsigned int len,
				     unsigned int slot)
{
	struct hist_entry *mine = alloc_entry(table), *theirs;

	if (!mine) {
		/* Another writer may just have used the last entry for this same key. */
		theirs = hist_table_probe(table, key, len, &slot);
		if (!theirs)
			atomic64_inc(&table->dropped);
		return theirs;
	}

	for (unsigned int i = 0; i < len; i++)
		WRITE_ONCE(mine->words[i], key[i]);
	if (table->ts_word)
		mine->words[table->ts_word] = trace_clock_local();
	do {
		/*
		 * Pairs with the address dependency in hist_table_probe(): orders the key
		 * before the slot.
		 */
		if (!cmpxchg_release(&table->slots[slot], NULL, mine))
			return mine;
		theirs = hist_table_probe(table, key, len, &slot);
	} while (!theirs);
	push_free(table, mine);
	return theirs;
}

struct hist_entry *hist_table_renew(struct hist_table *table, const u64 *key, unsigned int len,
				    struct hist_entry *old)
{
	unsigned int slot = hist_table_hash(table, key, len);

	if (hist_table_probe(table, key, len, &slot) == old)
		WRITE_ONCE(table->slots[slot], hist_tombstone(table));
	return hist_table_find_add(table, key, len);
}

/* The value of CELL_BUSY while this CPU holds a cell. */
static u64 busy_here(void)
{
	BUILD_BUG_ON(CONFIG_NR_CPUS > CELL_BUSY);
	return raw_smp_processor_id() + 1;
}

bool hist_cell_trylock(struct hist_cell *cell)
{
	for (int tries = 0; tries < CELL_TRIES; tries++) {
		s64 state = atomic64_read(&cell->state) & ~CELL_BUSY;

		/*
		 * A full barrier. Pairs with the release in hist_cell_unlock(), which
		 * orders the last write of the words before this one. Also pairs with the
		 * smp_rmb() or the cmpxchg in hist_cell_read(): orders BUSY before the
		 * words.
		 */
		if (atomic64_try_cmpxchg(&cell->state, &state, state | busy_here()))
			return true;
		if ((state & CELL_BUSY) == busy_here())
			break;
		cpu_relax();
	}
	return false;
}

void hist_cell_write(struct hist_cell *cell, unsigned int at, const u64 *words, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		WRITE_ONCE(cell->words[at + i], words[i]);
}

void hist_cell_unlock(struct hist_cell *cell, bool filled)
{
	s64 state = atomic64_read(&cell->state) & ~CELL_BUSY;

	if (filled)
		state = (state | CELL_FULL) + CELL_WRITE;
	/*
	 * Pairs with the acquire in hist_cell_read() and the cmpxchg in
	 * hist_cell_trylock(): orders the words before the clearing of BUSY.
	 */
	atomic64_set_release(&cell->state, state);
}

int hist_cell_read(struct hist_cell *cell, u64 *words, unsigned int count, bool consume)
{
	for (int tries = 0; tries < CELL_TRIES; tries++) {
		/* Pairs with the release in hist_cell_unlock(): the words are read after BUSY. */
		s64 state = atomic64_read_acquire(&cell->state);

		if (state & CELL_BUSY) {
			if ((state & CELL_BUSY) == busy_here())
				break;
			cpu_relax();
			continue;
		}
		if (!(state & CELL_FULL))
			return -ENOENT;
		for (unsigned int i = 0; i < count; i++)
			words[i] = READ_ONCE(cell->words[i]);
		if (consume) {
			/* Pairs with the cmpxchg in hist_cell_trylock(), like smp_rmb() below. */
			if (atomic64_try_cmpxchg(&cell->state, &state, state & ~CELL_FULL))
				return 0;
		} else {
			/*
			 * Pairs with the cmpxchg in hist_cell_trylock(): a reader that
			 * saw a new word also sees the new state.
			 */
			smp_rmb();
			if (atomic64_read(&cell->state) == state)
				return 0;
		}
	}
	return -EBUSY;
}
