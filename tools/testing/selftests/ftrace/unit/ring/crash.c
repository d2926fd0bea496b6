// SPDX-License-Identifier: GPL-2.0
/*
 * A ring in reserved memory. The machine may stop before any access that the
 * ring makes. What the next boot then finds is an unbroken run of whole records,
 * up to the last that was finished. With a bit flipped, it finds that or nothing.
 */
#include "books.h"

#define BYTES		(22 * PAGE_SIZE)
#define MAX_TIME	(1 << 16)

struct memory {
	u8 bytes[BYTES];
} __attribute__((__aligned__(PAGE_SIZE)));

static const struct ring_heir heir = { "test", 1, 1 };
static struct memory live, left;
static struct ring *ring;
static unsigned int seed, depth;
static unsigned long stops;
static bool running;

/* A record is known by its stamp, since the clock moves at each reading. */
static bool kept[MAX_TIME];
static u64 now, newest, finished, gone;

static u64 tick(void)
{
	return ++now;
}

void describe_case(void)
{
	printf("seed %u, at time %llu\n", seed, now);
}

static void write_one(void)
{
	unsigned int size = 4 * (3 + random_below(random_below(4) ? 8 : 50));
	struct ring_claim claim;
	u32 *words;

	depth++;
	words = claim_record(ring, size, NMI_MASK, &claim);
	if (words && size < MEDIUM && !random_below(8)) {
		ring_discard(&claim);
	} else if (words) {
		for (unsigned int i = 0; i < size / 4; i++)
			words[i] = claim.stamp * size + i;
		kept[claim.stamp] = true;
		newest = max(newest, claim.stamp);
		publish_record(&claim);
	}
	if (!--depth)
		finished = newest;
}

static void destroy(struct ring *old)
{
	kfree(ring_cpu(old, 0)->lane->vault);
	for (int cpu = 0; cpu < nr_cpu_ids; cpu++)
		for (unsigned int id = 0; id <= old->count; id++)
			ring_cpu(old, cpu)->lane->store.subs[id].page = NULL;
	ring_destroy(old);
}

/* Returns the stamp of the last record in @left, or 0. */
static u64 boot_and_read(void)
{
	struct ring *next = ring_create_in(&left, BYTES, &heir);
	struct ring_record record;
	u64 last = 0;

	while (ring_consume(next, 0, &record)) {
		CHECK(record.stamp > last && record.stamp < MAX_TIME && kept[record.stamp]);
		CHECK(!record.lost && ring_origin(next, 0, record.number) == RING_EARLIER_BOOT);
		for (unsigned int i = 0; i < record.size / 4; i++)
			CHECK(((const u32 *)record.data)[i] == (u32)(record.stamp * record.size + i));
		while (last && ++last < record.stamp)
			CHECK(!kept[last]);
		last = record.stamp;
	}
	destroy(next);
	return last;
}

static void stop_the_machine(void)
{
	u64 last, damaged;
	unsigned int at;

	running = false;
	warnings = 0;
	left = live;
	last = boot_and_read();
	CHECK(!warnings && (last >= finished || finished <= gone));

	left = live;
	at = random_below(BYTES);
	left.bytes[at] ^= 1 << random_below(8);
	damaged = boot_and_read();
	/* Without its magic number it is no ring, which is not worth a warning. */
	CHECK(damaged == last || (!damaged && (warnings || at < sizeof(u64))));
	stops++;
	running = true;
}

void interruptible(void)
{
}

void access_memory(void *address)
{
	if (!running)
		return;
	if (!random_below(16))
		stop_the_machine();
	if (depth < 3 && !random_below(150))
		write_one();
}

static void random_life(void)
{
	random_state = seed;
	memset(&live, seed, sizeof(live));
	memset(kept, 0, sizeof(kept));
	now = 0, newest = 0, finished = 0, gone = 0;

	for (int boot = 0; boot < 3; boot++) {
		ring = ring_create_in(&live, BYTES, &heir);
		ring_set_overwrite(ring, random_below(4));
		running = true;
		for (int step = 0; step < 80; step++) {
			struct ring_record record;

			if (random_below(4))
				write_one();
			else
				for (int n = random_below(20); n-- && ring_consume(ring, 0, &record);)
					gone = record.stamp;
		}
		running = false;
		destroy(ring);
	}
}

int main(void)
{
	unsigned int first = setting("SEED", 1), count = 20 * setting("ROUNDS", 1);

	default_clock = tick;
	for (seed = first; seed < first + count; seed++)
		random_life();
	CHECK(!live_allocations);
	printf("the machine stopped %lu times\n", stops);
	return 0;
}
