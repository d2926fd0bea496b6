// SPDX-License-Identifier: GPL-2.0
/*
 * Tests persistent buffers. The machine may stop before any access that the ring buffer
 * makes. The next boot must then find an unbroken run of complete records, up to the last
 * one that was committed. With bits flipped, it must find all records but those of the
 * damaged pages, and a marker wherever some are missing.
 */
#include "books.h"

#define BYTES		(29 * PAGE_SIZE)
#define MAX_TIME	(1 << 16)

struct memory {
	u8 bytes[BYTES];
} __attribute__((__aligned__(PAGE_SIZE)));

#define MARKER		0xdeadbeef
#define MAX_FLIPS	3

static unsigned int fill_damage_record(void *record)
{
	*(u32 *)record = MARKER;
	return RB_RECORD_MIN;
}

static const struct rb_boot_info info = { "test", 1, 1, NULL, fill_damage_record };

/* What a boot has read. */
struct found {
	u64 first, last;	/* timestamps; 0 without records */
	unsigned int bytes, markers;
	bool ends_in_marker;
};

static struct memory live, left;
static struct ring_buffer *rb;
static unsigned int seed, depth;
static unsigned long stops;
static bool running;

/* A record is identified by its timestamp, since the clock advances at each reading. */
static bool kept[MAX_TIME];
static u64 now, newest, finished, consumed;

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
	bool keep = size >= MEDIUM || random_below(8);
	struct rb_reservation res;
	u32 *words;

	depth++;
	words = reserve_record(rb, size, NMI_MASK, keep, &res);
	if (words && !keep) {
		rb_discard(&res);
	} else if (words) {
		for (unsigned int i = 0; i < size / 4; i++)
			words[i] = res.ts * size + i;
		kept[res.ts] = true;
		newest = max(newest, res.ts);
		commit_record(&res);
	}
	if (!--depth)
		finished = newest;
}

static struct found boot_and_read(void)
{
	struct ring_buffer *next = rb_create_persistent(&left, BYTES, &info);
	struct rb_record record;
	struct found found = {};
	bool after_marker = false;
	u64 last = 0;

	while (rb_consume(next, 0, &record)) {
		if (*(const u32 *)record.data == MARKER) {
			CHECK(record.ts >= last);
			found.markers++;
			after_marker = true;
			continue;
		}
		CHECK(record.ts > last && record.ts < MAX_TIME && kept[record.ts]);
		CHECK(!record.lost && rb_origin(next, 0, record.number) == RB_EARLIER_BOOT);
		for (unsigned int i = 0; i < record.size / 4; i++)
			CHECK(((const u32 *)record.data)[i] == (u32)(record.ts * record.size + i));
		while (last && ++last < record.ts)
			CHECK(!kept[last] || after_marker);
		last = record.ts;
		found.first = found.first ?: last;
		found.bytes += record.size;
		after_marker = false;
	}
	rb_destroy(next);
	found.last = last;
	found.ends_in_marker = after_marker;
	return found;
}

/*
 * A flipped sequence number can misplace a marker, which in a full buffer evicts the oldest
 * page.
 */
static void damage_and_compare(struct found whole)
{
	unsigned int flips = 1 + random_below(MAX_FLIPS);
	bool in_csums = false;
	struct found damaged;

	for (unsigned int i = 0; i < flips; i++) {
		unsigned int at = sizeof(struct rb_persist_header) +
				  random_below(BYTES - sizeof(struct rb_persist_header));

		left.bytes[at] ^= 1 << random_below(8);
		in_csums |= &left.bytes[at] - left.bytes <
			    (u8 *)rb_cpu(rb, 0)->cpu_buffer->persistent->pages - live.bytes;
	}
	damaged = boot_and_read();
	CHECK(damaged.bytes + (flips + in_csums) * PAGE_SIZE >= whole.bytes);
	CHECK(damaged.bytes >= whole.bytes || (warnings && damaged.markers));
	CHECK(damaged.last >= whole.last || damaged.ends_in_marker || in_csums);
}

static void stop_the_machine(void)
{
	struct found whole;

	running = false;
	warnings = 0;
	left = live;
	whole = boot_and_read();
	CHECK(!warnings && !whole.markers && (whole.last >= finished || finished <= consumed));

	left = live;
	damage_and_compare(whole);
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

static void run_three_boots(void)
{
	random_state = seed;
	memset(&live, seed, sizeof(live));
	memset(kept, 0, sizeof(kept));
	now = 0, newest = 0, finished = 0, consumed = 0;

	for (int boot = 0; boot < 3; boot++) {
		rb = rb_create_persistent(&live, BYTES, &info);
		rb_set_overwrite(rb, random_below(4));
		running = true;
		for (int step = 0; step < 80; step++) {
			struct rb_record record;

			if (random_below(4))
				write_one();
			else
				for (int n = random_below(20); n-- && rb_consume(rb, 0, &record);)
					consumed = record.ts;
		}
		running = false;
		rb_destroy(rb);
	}
}

int main(void)
{
	unsigned int first = setting("SEED", 1), count = 20 * setting("ROUNDS", 1);

	default_clock = tick;
	for (seed = first; seed < first + count; seed++)
		run_three_boots();
	CHECK(!live_allocations);
	printf("the machine stopped %lu times\n", stops);
	return 0;
}
