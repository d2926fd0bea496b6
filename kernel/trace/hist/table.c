// SPDX-License-Identifier: GPL-2.0
/*
 * The table of a histogram. Nobody locks, allocates or waits without bound, so
 * an NMI may use it in the middle of any other use.
 *
 * Entries
 * -------
 * There are `size` entries and twice as many slots. A slot goes from empty to
 * an entry once, and stays so. A key is looked for from the slot of its hash
 * onwards, up to the first empty one. If it is not there, the writer takes an
 * entry that nobody else knows, puts the key in, and offers it to that empty
 * slot with one cmpxchg. So a key is whole as soon as it can be found, and
 * there is no half-made state for an interrupt to run into.
 *
 * Two writers of one key pass the same slots, which never change, and so meet
 * at the same empty one. One of them wins. The other looks again from there,
 * finds the winner's entry, and returns its own to a stack of spares. Hence no
 * key is in two slots, and no race costs room. A hit that gets no entry is
 * counted in `dropped`.
 *
 * The one change to a full slot is to the tombstone: an extra entry, whose key
 * is a random number that no hit has. The slot's key then gets a new entry.
 *
 * Only an entry in a slot is ever hit. Readers therefore walk the entries, not
 * the slots, and pass over those without hits.
 *
 * Cells
 * -----
 * A variable may be a string or a stack, and is not to be seen half written.
 * Its cell has a state: a count of writes, BUSY while a writer is inside, and
 * FULL from a write until a reader consumes it. A reader copies the words and
 * then checks that the state has not changed. If it consumes, that check is
 * the cmpxchg that clears FULL, so a value is given out only once.
 *
 * BUSY holds the writer's CPU, plus one. Whoever finds its own CPU there has
 * interrupted that writer, and gives up at once: interrupts that waited could
 * follow each other without a gap, and the writer would never get out. One on
 * another CPU gets a few more tries, which is enough unless it is interrupted.
 *
 * Orders
 * ------
 * A  The key before the slot. The cmpxchg_release() in hist_table_insert() pairs
 *    with the address dependency in hist_table_probe().
 * B  The key before the first hit. hist_entry_hit() pairs with the acquire in
 *    hist_entry_hits(), and passes on what its caller saw by A.
 * C  A spare's link before the top of the stack. The release in give_back()
 *    pairs with the acquire in take_spare().
 * D  A cell's words before BUSY is cleared. The release in hist_cell_unlock() pairs
 *    with the acquire in hist_cell_read(), and with the cmpxchg in hist_cell_trylock().
 * E  BUSY before a cell's words. The cmpxchg in hist_cell_trylock() pairs with the
 *    smp_rmb() or the cmpxchg in hist_cell_read(): who saw a new word sees a new state.
 */
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/trace_clock.h>

#include "hist/table.h"
#include "lib/memory.h"

/* The low half of table->spares is the top's index plus one. The high half counts pushes. */
#define SPARE_INDEX	GENMASK_ULL(31, 0)
#define SPARE_PUSH	BIT_ULL(32)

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

/* A spare's first word is the index of the next, plus one. */
static void give_back(struct hist_table *table, struct hist_entry *entry)
{
	u64 index = ((void *)entry - table->entries) / table->entry_bytes;
	s64 top = atomic64_read(&table->spares);

	do {
		WRITE_ONCE(entry->words[0], top & SPARE_INDEX);
	} while (!atomic64_try_cmpxchg_release(&table->spares, &top,		/* order C */
					       (top & ~SPARE_INDEX) + SPARE_PUSH + index + 1));
}

/* If the top is taken meanwhile, its link reads as anything, and the cmpxchg fails. */
static struct hist_entry *take_spare(struct hist_table *table)
{
	for (;;) {
		s64 top = atomic64_read_acquire(&table->spares);		/* order C */
		struct hist_entry *entry;

		if (!(top & SPARE_INDEX))
			return NULL;
		entry = hist_table_entry(table, (top & SPARE_INDEX) - 1);
		if (atomic64_try_cmpxchg(&table->spares, &top,
					 (top & ~SPARE_INDEX) | (u32)READ_ONCE(entry->words[0])))
			return entry;
	}
}

static struct hist_entry *take(struct hist_table *table)
{
	unsigned int index = atomic_fetch_add_unless(&table->taken, 1, table->size);

	return index < table->size ? hist_table_entry(table, index) : take_spare(table);
}

/* @slot is where hist_table_probe() left off. */
struct hist_entry *hist_table_insert(struct hist_table *table, const u64 *key, unsigned int len,
				     unsigned int slot)
{
	struct hist_entry *mine = take(table), *theirs;

	if (!mine) {
		/* The last entry may just have gone to this very key. */
		theirs = hist_table_probe(table, key, len, &slot);
		if (!theirs)
			atomic64_inc(&table->dropped);
		return theirs;
	}

	for (unsigned int i = 0; i < len; i++)
		WRITE_ONCE(mine->words[i], key[i]);
	if (table->birth)
		mine->words[table->birth] = trace_clock_local();
	do {
		if (!cmpxchg_release(&table->slots[slot], NULL, mine))		/* order A */
			return mine;
		theirs = hist_table_probe(table, key, len, &slot);
	} while (!theirs);
	give_back(table, mine);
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

static u64 busy_here(void)
{
	BUILD_BUG_ON(CONFIG_NR_CPUS > CELL_BUSY);
	return raw_smp_processor_id() + 1;
}

bool hist_cell_trylock(struct hist_cell *cell)
{
	for (int tries = 0; tries < CELL_TRIES; tries++) {
		s64 state = atomic64_read(&cell->state) & ~CELL_BUSY;

		if (atomic64_try_cmpxchg(&cell->state, &state, state | busy_here())) /* orders D, E */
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
	atomic64_set_release(&cell->state, state);				/* order D */
}

int hist_cell_read(struct hist_cell *cell, u64 *words, unsigned int count, bool consume)
{
	for (int tries = 0; tries < CELL_TRIES; tries++) {
		s64 state = atomic64_read_acquire(&cell->state);		/* order D */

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
			if (atomic64_try_cmpxchg(&cell->state, &state, state & ~CELL_FULL)) /* order E */
				return 0;
		} else {
			smp_rmb();						/* order E */
			if (atomic64_read(&cell->state) == state)
				return 0;
		}
	}
	return -EBUSY;
}
