// SPDX-License-Identifier: GPL-2.0
/* What a ring holds and has lost, worked out from the records' numbers. */
#include "cpu_buffer.h"

/* Where a sub-buffer lies among the lane's records, bytes and time. */
struct extent {
	u64 first;
	u64 start;
	u64 end;
	u64 stamp;
};

/* Measures the oldest sub-buffer in a slot, from @seq on. */
static bool measure(struct ring_lane *lane, u64 seq, struct extent *extent)
{
	struct ring_sub *sub;
	u64 word;

	do {
		sub = ring_find_oldest(lane, &seq, &word);
		if (!sub)
			return false;
		extent->first = READ_ONCE(sub->first);
		extent->start = READ_ONCE(sub->start);
		extent->end = extent->start + ring_published(sub->page);
		extent->stamp = READ_ONCE(sub->page->stamp);
		smp_rmb();	/* order C */
	} while (READ_ONCE(*ring_slot(&lane->store, seq)) != word);
	return true;
}

void ring_lane_stats(struct ring_lane *lane, struct ring_stats *stats)
{
	struct ring_sub *held = lane->held;
	struct ring_cursor at = lane->cursor;
	struct extent oldest, newest;
	bool closed = measure(lane, 0, &oldest) && measure(lane, ring_shown(lane), &newest);
	unsigned int end = ring_published(held->page);
	struct ring_record record;

	stats->read = lane->read;
	stats->overrun = at.number - lane->read;
	stats->bytes = end - at.offset;
	stats->oldest_stamp = held->page->stamp;
	if (closed) {
		stats->overrun += oldest.first - (held->first + held->records);
		stats->bytes += newest.end - oldest.start;
		stats->oldest_stamp = oldest.stamp;
	}
	if (ring_seek(held->page, end, &at, &record))
		stats->oldest_stamp = record.stamp;
	stats->entries = READ_ONCE(lane->records) - stats->read - stats->overrun;
	stats->commit_overrun = atomic_long_read(&lane->commit_overrun);
	stats->dropped = atomic_long_read(&lane->dropped);
}

void ring_get_stats(struct ring *ring, int cpu, struct ring_stats *stats)
{
	CLASS(ring_locked_lane, lane)(ring, cpu);

	if (lane)
		ring_lane_stats(lane, stats);
	else
		*stats = (struct ring_stats){ };
}

bool ring_lane_empty(struct ring_lane *lane)
{
	struct ring_stats stats;

	if (READ_ONCE(lane->records) == lane->cursor.number)
		return true;
	ring_lane_stats(lane, &stats);
	return !stats.entries;
}

bool ring_empty(struct ring *ring, int which)
{
	int cpu;

	for_each_ring_cpu(cpu, which) {
		CLASS(ring_locked_lane, lane)(ring, cpu);

		if (lane && !ring_lane_empty(lane))
			return false;
	}
	return true;
}

bool ring_has_cpu(struct ring *ring, int cpu)
{
	return (unsigned int)cpu < nr_cpu_ids && cpu_possible(cpu) &&
	       READ_ONCE(ring_cpu(ring, cpu)->lane);
}

/* Bytes of data that one CPU's slots hold. For RING_ALL_CPUS, what a new CPU would get. */
unsigned long ring_size(struct ring *ring, int cpu)
{
	if (cpu != RING_ALL_CPUS) {
		CLASS(ring_locked_lane, lane)(ring, cpu);

		return lane ? (unsigned long)lane->store.count * ring_capacity(lane->store.order) : 0;
	}
	return (unsigned long)READ_ONCE(ring->count) * ring_capacity(ring_order(ring));
}

unsigned int ring_max_record(struct ring *ring)
{
	unsigned int capacity = ring_capacity(ring_order(ring));

	return capacity - ring_header_length(capacity - 4);
}
