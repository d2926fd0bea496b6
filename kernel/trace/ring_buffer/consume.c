// SPDX-License-Identifier: GPL-2.0
/* Consuming records one by one, in place. */
#include "cpu_buffer.h"

/* Keeps other consumers, clearing and resizing away from the records that ring_peek() lends. */
void ring_consume_lock(struct ring *ring, int cpu)
{
	ring = ring->keeper;
	if (cpu == RING_ALL_CPUS) {
		down_write(&ring->consumers);
	} else {
		down_read(&ring->consumers);
		mutex_lock(&ring_cpu(ring, cpu)->consumer);
	}
}

void ring_consume_unlock(struct ring *ring, int cpu)
{
	ring = ring->keeper;
	if (cpu == RING_ALL_CPUS) {
		up_write(&ring->consumers);
	} else {
		mutex_unlock(&ring_cpu(ring, cpu)->consumer);
		up_read(&ring->consumers);
	}
}

/*
 * Finds the oldest published sub-buffer still in a slot, from *@seq on, with its
 * seq and its slot's word. It is the caller's only while the slot keeps that word.
 */
struct ring_sub *ring_find_oldest(struct ring_lane *lane, u64 *seq, u64 *word)
{
	for (*seq = max(*seq, lane->oldest);; ++*seq) {
		u64 shown = ring_shown(lane);

		if (*seq > shown)
			return NULL;
		*seq = max(*seq, shown + 1 - lane->store.count);
		/* Order B: if the slot has moved on, the next round sees that shown has. */
		*word = smp_load_acquire(ring_slot(&lane->store, *seq));
		if (ring_slot_holds(*word, *seq))
			return ring_slot_sub(&lane->store, *word);
	}
}

/* Gives back the held sub-buffer, which is closed and read, for the oldest one. */
void ring_take_oldest(struct ring_lane *lane)
{
	unsigned int id = lane->held - lane->store.subs;
	struct ring_sub *sub;
	u64 seq = 0, word;

	ring_unseal(lane, lane->held);
	/* There always is one, since no turn enters the slot of shown. Order D. */
	do {
		sub = ring_find_oldest(lane, &seq, &word);
	} while (!try_cmpxchg(ring_slot(&lane->store, seq), &word,
			      ring_slot_word(seq, id) | RING_SLOT_TAKEN));

	lane->held = sub;
	lane->oldest = seq + 1;
	lane->lost += sub->first - lane->cursor.number;
	lane->cursor = (struct ring_cursor){ .stamp = sub->page->stamp, .number = sub->first };
}

/* Brings the cursor to the next unread record, if there is one, and describes it. */
bool ring_find_unread(struct ring_lane *lane, struct ring_record *record)
{
	for (;;) {
		bool closed = ring_shown(lane) != lane->held->seq;
		unsigned int end = ring_published(lane->held->page);

		if (ring_seek(lane->held->page, end, &lane->cursor, record)) {
			record->lost = lane->lost;
			return true;
		}
		if (!closed)
			return false;
		ring_take_oldest(lane);
	}
}

/**
 * ring_peek - look at the oldest unread record of a CPU
 * @ring: the ring
 * @cpu: one CPU
 * @record: valid until the next peek on @cpu, or ring_consume_unlock()
 *
 * Context: Any. Without ring_consume_lock() the ring stays sound, but a rival
 * consumer may release the record's data early. In an NMI or an oops, a lane
 * whose lock cannot be had reads as empty.
 * Return: Whether there is a record.
 */
bool ring_peek(struct ring *ring, int cpu, struct ring_record *record)
{
	CLASS(ring_locked_lane, lane)(ring, cpu);

	if (!lane || !ring_find_unread(lane, record))
		return false;
	WRITE_ONCE(ring_cpu(ring, cpu)->peeked, lane);
	return true;
}

static void consume(struct ring_lane *lane, const struct ring_record *record)
{
	ring_step(lane->held->page, &lane->cursor, record);
	lane->read++;
	lane->lost = 0;
}

/* Consumes what ring_peek() showed, unless a swap has taken that to another ring. */
void ring_advance(struct ring *ring, int cpu)
{
	CLASS(ring_locked_lane, lane)(ring, cpu);
	struct ring_record record;
	struct ring_page *page;

	if (!lane || lane != READ_ONCE(ring_cpu(ring, cpu)->peeked))
		return;
	page = lane->held->page;
	if (ring_seek(page, ring_published(page), &lane->cursor, &record))
		consume(lane, &record);
}

/* ring_peek() and ring_advance() in one step. */
bool ring_consume(struct ring *ring, int cpu, struct ring_record *record)
{
	CLASS(ring_locked_lane, lane)(ring, cpu);

	if (!lane || !ring_find_unread(lane, record))
		return false;
	consume(lane, record);
	return true;
}
