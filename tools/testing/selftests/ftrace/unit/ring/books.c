// SPDX-License-Identifier: GPL-2.0
/*
 * Logs every write, and every record that a reader gets. The true order of the records is
 * that of their writers' last clock readings. rb_reserve_fast() reads the clock before it
 * enters, so its record follows any that is written in between. The audit checks that each
 * reader saw that order, complete records with their own timestamps, and for each gap the
 * exact count of what is missing.
 */
#include <stdarg.h>
#include <traceevent/kbuffer.h>

#include "books.h"

#define WRITES_MAX	(1 << 18)
#define READS_MAX	(1 << 21)
#define UNCOUNTED	(~0UL)

struct write {
	struct rb_cpu_buffer *cpu_buffer;
	u64 ts;
	unsigned int size;
	unsigned int tick;	/* which clock reading */
	unsigned int era;	/* how often the clock had been set back */
	unsigned int rank;	/* among the kept records of its per-CPU buffer */
	bool kept;
};

/* A record that was read. For an iterator, @after is the previous record's id, or 0. */
struct read {
	unsigned int id;
	unsigned int after;
	unsigned long lost;
	bool consumed;
};

struct reading {
	u64 time;
	u64 highest;
	unsigned int tick;
	unsigned int era;
};

static struct write writes[WRITES_MAX];
static struct read reads[READS_MAX];
static unsigned int nr_writes, nr_reads, ticks, rejections;
static unsigned long mapped_loss;

__thread u64 random_state, clock_now;
__thread unsigned long iter_loss;
__thread long clock_step, clock_jump;
static __thread u64 highest;
static __thread unsigned int era, depth;
static __thread struct reading *reading;
static __thread const struct rb_reservation *reserving;
__thread enum fast_mode reserve_fast;

void fail(const char *format, ...)
{
	va_list args;

	describe_case();
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	puts("");
	fflush(stdout);
	_Exit(1);
}

unsigned int random_below(unsigned int limit)
{
	random_state = random_state * 6364136223846793005 + 1442695040888963407;
	return (random_state >> 33) % limit;
}

unsigned int setting(const char *name, unsigned int fallback)
{
	const char *value = getenv(name);

	return value ? strtoul(value, NULL, 0) : fallback;
}

static u64 read_clock(void)
{
	struct reading now;

	interruptible();
	era += clock_jump < -(long)RB_DELTA_MAX / 2;
	clock_now += clock_step + clock_jump;
	clock_jump = 0;
	highest = max(highest, clock_now);
	now = (struct reading){ clock_now, highest, atomic_add(1, &ticks), era };
	if (reading)
		*reading = now;
	interruptible();
	return now.time;
}

void reset_log(void)
{
	default_clock = read_clock;
	nr_writes = 1;
	nr_reads = 0;
	rejections = 0;
	mapped_loss = 0;
	clock_now = BIT_ULL(45) - 20;
	highest = 0;
	trace_clock_latest = 0;
	clock_step = 3;
	clock_jump = 0;
}

static u32 pattern(unsigned int id, unsigned int word)
{
	return word ? id * 2654435761U + word : id;
}

bool write_record(struct ring_buffer *rb, unsigned int size, bool keep)
{
	static const unsigned int contexts[] = { 0, SOFTIRQ_OFFSET, HARDIRQ_MASK, NMI_MASK };
	unsigned int id = atomic_add(1, &nr_writes), words = DIV_ROUND_UP(max(size, SMALL), 4);
	struct reading mine = { }, *outer = reading;
	const struct rb_reservation *interrupted = reserving;
	struct rb_reservation res = { };
	u32 *data;

	CHECK(id < WRITES_MAX);
	writes[id].kept = false;
	reading = &mine;
	reserving = &res;
	data = reserve_record(rb, size, contexts[min(depth++, 3)], keep, &res);
	if (data) {
		CHECK(res.ts == mine.time ||
		      (res.ts > mine.time && res.ts <= mine.highest));
		data[0] = id;
		interruptible();
		for (unsigned int word = 1; word < words; word++)
			data[word] = pattern(id, word);
		writes[id] = (struct write){ res.cpu_buffer, res.ts, words * 4, mine.tick,
					     mine.era, .kept = keep };
		if (keep)
			commit_record(&res);
		else
			discard_record(&res, size);
	} else {
		atomic_add(1, &rejections);
	}
	depth--;
	reading = outer;
	reserving = interrupted;
	if (interrupted && interrupted->cpu_buffer &&
	    !(READ_ONCE(interrupted->cpu_buffer->tail) & RB_TAIL_DEPTH))
		outer->tick = atomic_add(1, &ticks);
	return data;
}

void write_at_random(struct ring_buffer *rb)
{
	static const long jumps[] = {
		RB_DELTA_MAX - 3, RB_DELTA_MAX - 2, BIT(32), BIT(32) + 5, -7, -BIT(30),
	};
	static const unsigned int limits[] = { 16, 16, 16, 40, 40, 120, 120, GIANT + 8 };

	if (!random_below(8))
		clock_jump = jumps[random_below(ARRAY_SIZE(jumps))];
	if (!random_below(8))
		clock_step = random_below(2) * 3;
	write_record(rb, random_below(limits[random_below(ARRAY_SIZE(limits))]), random_below(6));
}

static unsigned int check_record(const struct rb_record *record)
{
	const u32 *data = record->data;
	unsigned int id = data[0];

	CHECK(id && id < READ_ONCE(nr_writes));
	CHECK(writes[id].kept);
	CHECK(record->size == writes[id].size);
	CHECK(record->ts == writes[id].ts);
	for (unsigned int word = 1; word < record->size / 4; word++)
		CHECK(data[word] == pattern(id, word));
	return id;
}

static unsigned int log_read(const struct rb_record *record, bool consumed, unsigned int after)
{
	unsigned int n = atomic_add(1, &nr_reads);

	CHECK(n < READS_MAX);
	reads[n] = (struct read){ check_record(record), after, record->lost, consumed };
	/* A sub-buffer that holds only padding can report a loss to a mapping. */
	if (consumed && mapped_loss) {
		if (record->lost != UNCOUNTED)
			reads[n].lost += mapped_loss;
		mapped_loss = 0;
	}
	return reads[n].id;
}

int read_record(struct ring_buffer *rb, int cpu)
{
	struct rb_record record;
	struct rb_cpu_buffer *cpu_buffer;
	u64 before;

	if (!rb_peek(rb, cpu, &record))
		return 0;
	cpu_buffer = writes[check_record(&record)].cpu_buffer;
	before = cpu_buffer->read;
	rb_advance(rb, cpu);
	/* Only a swap may keep it from being consumed. */
	CHECK(cpu_buffer->read == before + 1 || rb->primary->snapshot);
	if (cpu_buffer->read == before)
		return 0;
	log_read(&record, true, 0);
	return 1;
}

/* Parses a page with libtraceevent. Logs all records but the first @skipped, and counts all. */
static int parse_page(struct rb_page *page, size_t size, int skipped, bool with_loss)
{
	struct kbuffer *kbuf = kbuffer_alloc(KBUFFER_LSIZE_8, KBUFFER_ENDIAN_SAME_AS_HOST);
	unsigned int length = page->commit & RB_COMMIT_LENGTH;
	struct rb_record record = { };
	bool uncounted;
	int count = 0;

	CHECK(sizeof(*page) + length <= size);
	kbuffer_load_subbuffer(kbuf, page);
	if (with_loss && page->commit & RB_COMMIT_LOST)
		record.lost = (long)kbuffer_missed_events(kbuf);
	/* libtraceevent reports a loss only while it is at the very start of the data. */
	if (!record.lost && with_loss && page->commit & RB_COMMIT_LOST) {
		record.lost = UNCOUNTED;
		if (page->commit & RB_COMMIT_COUNTED)
			memcpy(&record.lost, page->data + length, sizeof(long));
	}
	uncounted = record.lost == UNCOUNTED;

	for (record.data = kbuffer_read_event(kbuf, &record.ts); record.data;
	     record.data = kbuffer_next_event(kbuf, &record.ts)) {
		record.size = kbuffer_event_size(kbuf);
		if (count++ >= skipped)
			log_read(&record, true, 0);
		record.lost = 0;
	}
	kbuffer_free(kbuf);
	CHECK(!uncounted || (count == 1 && sizeof(*page) + length + sizeof(long) > size));
	return count;
}

int read_page(struct ring_buffer *rb, int cpu, size_t room, bool closed)
{
	struct rb_read_page raw = { };
	int count = 0;

	CHECK(!rb_read_page_alloc(rb, cpu, &raw));
	if (!rb_read_page_fill(rb, cpu, &raw, room, closed)) {
		size_t size = PAGE_SIZE << raw.order;
		size_t used = sizeof(*raw.page) + (raw.page->commit & RB_COMMIT_LENGTH);

		CHECK(used <= room);
		count = parse_page(raw.page, size, 0, true);
		CHECK(count);
		for (used += raw.page->commit & RB_COMMIT_COUNTED ? 8 : 0; used < size; used++)
			CHECK(!((u8 *)raw.page)[used]);
	}
	rb_read_page_free(&raw);
	return count;
}

void pretend_mapped(struct ring_buffer *rb, int cpu, bool mapped)
{
	struct rb_cpu_buffer *cpu_buffer = rb_cpu(rb, cpu)->cpu_buffer;
	static struct trace_buffer_meta meta;

	cpu_buffer->meta = mapped ? &meta : NULL;
	cpu_buffer->mapped_first = cpu_buffer->reader_page - cpu_buffer->store.subbufs;
}

int read_mapped(struct ring_buffer *rb, int cpu)
{
	struct rb_cpu_buffer *cpu_buffer = rb_cpu(rb, cpu)->cpu_buffer;
	size_t size = rb_subbuf_size(rb);
	struct rb_page *page, *copy = calloc(1, size);
	u64 before = cpu_buffer->read;
	unsigned long lost;
	int count;

	CHECK(!rb_mmap_advance(rb, cpu));
	page = cpu_buffer->store.subbufs[rb_mapped_id(cpu_buffer, cpu_buffer->meta->reader.id)].page;
	lost = cpu_buffer->meta->reader.lost_events;
	CHECK(cpu_buffer->meta->reader.read <= rb_committed(page));
	if (lost && page->commit & RB_COMMIT_COUNTED)
		CHECK(!memcmp(page->data + cpu_buffer->meta->reader.read, &lost, sizeof(lost)));

	memcpy(copy, page, sizeof(*page) + cpu_buffer->meta->reader.read);
	copy->commit = cpu_buffer->meta->reader.read;
	mapped_loss += lost;
	count = cpu_buffer->meta->read - before;
	parse_page(copy, size, parse_page(copy, size, INT_MAX, false) - count, false);
	free(copy);
	return count;
}

int iterate(struct ring_buffer *rb, int cpu, void (*meanwhile)(void))
{
	struct rb_iter *iter = rb_iter_open(rb, cpu, 0);
	struct rb_record record;
	unsigned int last = 0;
	int count = 0;

	CHECK(iter);
	iter_loss = 0;
	while (rb_iter_next(iter, &record)) {
		last = log_read(&record, false, last);
		count++;
		iter_loss += record.lost;
		if (meanwhile)
			meanwhile();
	}
	rb_iter_close(iter);
	iter_loss += record.lost;
	return count;
}

/* What must hold even while writers are at work. */
void check_stats(struct ring_buffer *rb, int cpu)
{
	struct rb_stats stats;
	u64 most;

	rb_get_stats(rb, cpu, &stats);
	most = READ_ONCE(nr_writes);
	CHECK(stats.entries < most && stats.overrun < most);
	CHECK(stats.entries + stats.overrun + stats.read < most);
	CHECK(stats.bytes <= most * (GIANT + 16));
}

static int by_tick(const void *a, const void *b)
{
	return (int)(writes[*(const u32 *)a].tick - writes[*(const u32 *)b].tick);
}

static unsigned int rank_records(struct rb_cpu_buffer *cpu_buffer)
{
	static u32 order[WRITES_MAX];
	unsigned int kept = 0;

	for (unsigned int id = 1; id < nr_writes; id++) {
		if (writes[id].kept && writes[id].cpu_buffer == cpu_buffer)
			order[kept++] = id;
	}
	qsort(order, kept, sizeof(*order), by_tick);
	for (unsigned int rank = 0; rank < kept; rank++) {
		struct write *this = &writes[order[rank]], *last = &writes[order[rank - !!rank]];

		this->rank = rank;
		CHECK(this->ts >= last->ts || this->era != last->era);
	}
	return kept;
}

static void audit_cpu(struct ring_buffer *rb, int cpu, struct rb_stats *stats)
{
	struct rb_cpu_buffer *cpu_buffer = rb_cpu(rb, cpu)->cpu_buffer;
	unsigned int kept = rank_records(cpu_buffer), next = 0, read = 0;
	struct rb_stats before;
	u64 unread = 0;

	rb_get_stats(rb, cpu, &before);
	CHECK(rb_empty(rb, cpu) == !before.entries);
	CHECK(iterate(rb, cpu, NULL) == before.entries);
	while (read_record(rb, cpu))
		unread++;
	CHECK(unread == before.entries && before.bytes >= unread * (4 + SMALL));

	for (struct read *seen = reads; seen < reads + nr_reads; seen++) {
		struct write *write = &writes[seen->id];

		if (write->cpu_buffer != cpu_buffer)
			continue;
		if (seen->consumed) {
			CHECK(seen->lost == UNCOUNTED ? write->rank > next :
							write->rank == next + seen->lost);
			next = write->rank + 1;
			read++;
		} else if (seen->after) {
			CHECK(write->rank == writes[seen->after].rank + 1 + seen->lost);
		}
	}

	rb_get_stats(rb, cpu, stats);
	CHECK(!stats->entries && !stats->bytes && rb_empty(rb, cpu));
	CHECK(stats->read == read && stats->overrun == kept - read);
	CHECK(stats->overrun == before.overrun);
	/* Only discarded records can have overwritten the newest. */
	CHECK(kept - next == cpu_buffer->lost + mapped_loss);
}

u64 audit(struct ring_buffer *rb)
{
	u64 rejected = 0, overrun = 0;
	struct rb_stats stats;
	int cpu;

	for (struct ring_buffer *each = rb; each; each = each->snapshot) {
		for_each_possible_cpu(cpu) {
			if (!rb_has_cpu(each, cpu))
				continue;
			audit_cpu(each, cpu, &stats);
			rejected += stats.dropped + stats.commit_overrun;
			overrun += stats.overrun;
		}
	}
	CHECK(rejected == rejections);
	CHECK(trace_clock_latest <= highest);
	return overrun;
}
