// SPDX-License-Identifier: GPL-2.0
/*
 * model SEED: runs the kernel's hist/table.c with a small table. At random shared
 * accesses the same work interrupts it, nested up to three deep. On a failure it says
 * what went wrong, and exits with 1.
 */
#include <err.h>
#include <string.h>

#include "hist/table.h"

enum { ROUNDS = 20000, SIZE = 8, MAX_KEYS = 12, DEPTH = 3, CELL = 3 };

int this_cpu, waits;

static void (*work)(void);
static int depth, odds;

static struct hist_table *table;
static u64 hits[MAX_KEYS], drops;
static int key_count;

static struct hist_cell *cell;
static u64 written;
static bool consumed[1 << 16];

void maybe_interrupt(void)
{
	if (!work || depth == DEPTH || random() % odds)
		return;
	depth++;
	work();
	depth--;
}

/* Half of the keys have a second word, and share their first. */
static unsigned int make_key(u64 *key, int number)
{
	key[0] = number % 2 ? 100 : number;
	key[1] = number;
	return 1 + number % 2;
}

static void hit(void)
{
	int number = random() % key_count;
	u64 key[2];
	unsigned int len = make_key(key, number);
	struct hist_entry *entry = hist_table_find_add(table, key, len);

	if (!entry) {
		drops++;
		return;
	}
	if (memcmp(entry->words, key, len * sizeof(u64)))
		errx(1, "a key got another's entry");
	hist_entry_hit(entry);
	hits[number]++;
}

static void check_table(void)
{
	unsigned int found = 0, shown = 0;
	u64 key[2];

	table = hist_table_create(SIZE, 2);
	key_count = 1 + random() % MAX_KEYS;
	memset(hits, 0, sizeof(hits));
	drops = 0;
	work = hit;
	for (int i = 0; i < 12; i++)
		hit();
	work = NULL;

	for (int number = 0; number < key_count; number++) {
		struct hist_entry *entry = hist_table_find(table, key, make_key(key, number));

		if ((entry ? hist_entry_hits(entry) : 0) != hits[number])
			errx(1, "a key has the wrong count");
		found += !!entry;
	}
	for (unsigned int i = 0; i < hist_table_count(table); i++)
		shown += !!hist_entry_hits(hist_table_entry(table, i));
	if (shown != found)
		errx(1, "a key is shown twice");
	if (table->dropped != drops)
		errx(1, "a drop is not counted");

	for (*key = 1000; hist_table_find_add(table, key, 1); ++*key)
		found++;
	if (found != SIZE)
		errx(1, "races changed the room from %d to %u", SIZE, found);
	hist_table_put(table);
}

static void use_cell(void)
{
	bool consume = random() % 2;
	u64 words[CELL];

	if (random() % 2) {
		if (written == sizeof(consumed) - 1 || !hist_cell_trylock(cell))
			return;
		written++;
		for (int i = 0; i < CELL; i++)
			words[i] = written;
		hist_cell_write(cell, 0, words, CELL);
		hist_cell_unlock(cell, true);
	} else if (!hist_cell_read(cell, words, CELL, consume)) {
		if (words[0] != words[1] || words[1] != words[2])
			errx(1, "a cell was read half written");
		if (consume && consumed[words[0]])
			errx(1, "a value was consumed twice");
		consumed[words[0]] |= consume;
	}
}

static void check_cell(void)
{
	cell = calloc(CELL_WORDS(CELL), sizeof(u64));
	work = use_cell;
	for (int i = 0; i < ROUNDS; i++)
		use_cell();
	work = NULL;
	free(cell);
}

/* Waiting for a busy cell is useful, and allowed, only if its writer is on another CPU. */
static void check_waiting(int writer, int other)
{
	u64 word;

	cell = calloc(CELL_WORDS(1), sizeof(u64));
	this_cpu = writer;
	hist_cell_trylock(cell);
	this_cpu = other;
	for (int reads = 0; reads < 2; reads++) {
		waits = 0;
		if (reads ? hist_cell_read(cell, &word, 1, false) != -EBUSY : hist_cell_trylock(cell))
			errx(1, "a busy cell was used");
		if (!waits != (writer == other))
			errx(1, "CPU %d waited %d times for CPU %d", other, waits, writer);
	}
	free(cell);
}

int main(int argc, char **argv)
{
	srandom(argc > 1 ? atoi(argv[1]) : 1);
	for (int writer = 0; writer < CONFIG_NR_CPUS; writer += CONFIG_NR_CPUS - 1)
		for (int other = 0; other < CONFIG_NR_CPUS; other += CONFIG_NR_CPUS - 1)
			check_waiting(writer, other);
	for (int round = 0; round < ROUNDS; round++) {
		odds = 2 + round % 8;
		check_table();
	}
	check_cell();
	return 0;
}
