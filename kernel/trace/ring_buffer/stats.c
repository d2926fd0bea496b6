// SPDX-License-Identifier: GPL-2.0
/* The statistics and sizes of a ring buffer. Most counts are derived from the record numbers. */
#include "cpu_buffer.h"

/* The position of a sub-buffer in its per-CPU buffer: in records, in bytes and in time. */
struct extent {
	u64 first;
	u64 start;
	u64 end;
	u64 ts;
};

/* Reads the extent of the oldest sub-buffer that is in a slot, from @seq on. */
static bool read_extent(struct rb_cpu_buffer *cpu_buffer, u64 seq, struct extent *extent)
{
	struct rb_subbuf *subbuf;
	u64 word;

	do {
		subbuf = rb_find_oldest(cpu_buffer, &seq, &word);
		if (!subbuf)
			return false;
		extent->first = READ_ONCE(subbuf->first);
		extent->start = READ_ONCE(subbuf->start);
		extent->end = extent->start + rb_committed(subbuf->page);
		extent->ts = READ_ONCE(subbuf->page->ts);
		/*
		 * Pairs with smp_mb() in advance_slot(). If a writer has reused the
		 * sub-buffer, the check below sees that the slot has changed.
		 */
		smp_rmb();
	} while (READ_ONCE(*rb_slot(&cpu_buffer->store, seq)) != word);
	return true;
}

void rb_cpu_stats(struct rb_cpu_buffer *cpu_buffer, struct rb_stats *stats)
{
	struct rb_subbuf *reader = cpu_buffer->reader_page;
	struct rb_cursor at = cpu_buffer->cursor;
	struct extent oldest, newest;
	bool closed = read_extent(cpu_buffer, 0, &oldest) &&
		      read_extent(cpu_buffer, rb_commit_seq(cpu_buffer), &newest);
	unsigned int end = rb_committed(reader->page);
	struct rb_record record;

	stats->read = cpu_buffer->read;
	stats->overrun = at.number - cpu_buffer->read;
	stats->bytes = end - at.offset;
	stats->oldest_ts = reader->page->ts;
	if (closed) {
		stats->overrun += oldest.first - (reader->first + reader->records);
		stats->bytes += newest.end - oldest.start;
		stats->oldest_ts = oldest.ts;
	}
	if (rb_seek(reader->page, end, &at, &record))
		stats->oldest_ts = record.ts;
	stats->entries = READ_ONCE(cpu_buffer->records) - stats->read - stats->overrun;
	stats->commit_overrun = atomic_long_read(&cpu_buffer->commit_overrun);
	stats->dropped = atomic_long_read(&cpu_buffer->dropped);
}

void rb_get_stats(struct ring_buffer *rb, int cpu, struct rb_stats *stats)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

	if (cpu_buffer)
		rb_cpu_stats(cpu_buffer, stats);
	else
		*stats = (struct rb_stats){ };
}

bool rb_cpu_empty(struct rb_cpu_buffer *cpu_buffer)
{
	struct rb_stats stats;

	if (READ_ONCE(cpu_buffer->records) == cpu_buffer->cursor.number)
		return true;
	rb_cpu_stats(cpu_buffer, &stats);
	return !stats.entries;
}

bool rb_empty(struct ring_buffer *rb, int which)
{
	int cpu;

	for_each_rb_cpu(cpu, which) {
		CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

		if (cpu_buffer && !rb_cpu_empty(cpu_buffer))
			return false;
	}
	return true;
}

bool rb_has_cpu(struct ring_buffer *rb, int cpu)
{
	return (unsigned int)cpu < nr_cpu_ids && cpu_possible(cpu) &&
	       READ_ONCE(rb_cpu(rb, cpu)->cpu_buffer);
}

/* The data capacity of one CPU's slots, in bytes. For RB_ALL_CPUS, what a new CPU would get. */
unsigned long rb_size(struct ring_buffer *rb, int cpu)
{
	if (cpu != RB_ALL_CPUS) {
		CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

		return cpu_buffer ? (unsigned long)cpu_buffer->store.count *
				    rb_capacity(cpu_buffer->store.order) : 0;
	}
	return (unsigned long)READ_ONCE(rb->count) * rb_capacity(rb_order(rb));
}

unsigned int rb_max_record(struct ring_buffer *rb)
{
	unsigned int capacity = rb_capacity(rb_order(rb));

	return capacity - rb_header_length(capacity - 4);
}
