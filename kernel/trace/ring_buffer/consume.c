// SPDX-License-Identifier: GPL-2.0
/* Consuming reads: one record at a time, in place in the reader page. */
#include "cpu_buffer.h"

/* Excludes other consumers, resets and resizes, so that a record from rb_peek() stays valid. */
void rb_consume_lock(struct ring_buffer *rb, int cpu)
{
	rb = rb->primary;
	if (cpu == RB_ALL_CPUS) {
		down_write(&rb->consumers);
	} else {
		down_read(&rb->consumers);
		mutex_lock(&rb_cpu(rb, cpu)->consumer);
	}
}

void rb_consume_unlock(struct ring_buffer *rb, int cpu)
{
	rb = rb->primary;
	if (cpu == RB_ALL_CPUS) {
		up_write(&rb->consumers);
	} else {
		mutex_unlock(&rb_cpu(rb, cpu)->consumer);
		up_read(&rb->consumers);
	}
}

/*
 * Finds the oldest committed sub-buffer that is still in a slot and whose sequence number
 * is at least *@seq. Stores its sequence number in *@seq and the slot's value in *@word.
 * What the caller reads from it is valid only if the slot still has that value afterwards.
 */
struct rb_subbuf *rb_find_oldest(struct rb_cpu_buffer *cpu_buffer, u64 *seq, u64 *word)
{
	for (*seq = max(*seq, cpu_buffer->oldest);; ++*seq) {
		u64 commit_seq = rb_commit_seq(cpu_buffer);

		if (*seq > commit_seq)
			return NULL;
		*seq = max(*seq, commit_seq + 1 - cpu_buffer->store.count);
		/*
		 * Pairs with the cmpxchg in advance_slot(). If a writer has advanced this
		 * slot, the next iteration sees the commit_seq that allowed it to.
		 */
		*word = smp_load_acquire(rb_slot(&cpu_buffer->store, *seq));
		if (rb_slot_holds(*word, *seq))
			return rb_slot_subbuf(&cpu_buffer->store, *word);
	}
}

/* Exchanges the reader page, which must be closed and fully read, for the oldest sub-buffer. */
void rb_swap_reader_page(struct rb_cpu_buffer *cpu_buffer)
{
	unsigned int id = cpu_buffer->reader_page - cpu_buffer->store.subbufs;
	struct rb_subbuf *subbuf;
	u64 seq = 0, word;

	rb_csum_clear(cpu_buffer, cpu_buffer->reader_page);
	/*
	 * rb_find_oldest() cannot fail, because writers never advance the commit page's
	 * slot. The cmpxchg pairs with smp_mb() in advance_slot(), and orders the last read
	 * of the old reader page before its reuse by a writer.
	 */
	do {
		subbuf = rb_find_oldest(cpu_buffer, &seq, &word);
	} while (!try_cmpxchg(rb_slot(&cpu_buffer->store, seq), &word,
			      rb_slot_word(seq, id) | RB_SLOT_TAKEN));

	cpu_buffer->reader_page = subbuf;
	cpu_buffer->oldest = seq + 1;
	cpu_buffer->lost += subbuf->first - cpu_buffer->cursor.number;
	cpu_buffer->cursor = (struct rb_cursor){ .ts = subbuf->page->ts, .number = subbuf->first };
}

/* Moves the cursor to the next unread record, if there is one, and fills in @record. */
bool rb_find_unread(struct rb_cpu_buffer *cpu_buffer, struct rb_record *record)
{
	for (;;) {
		bool closed = rb_commit_seq(cpu_buffer) != cpu_buffer->reader_page->seq;
		unsigned int end = rb_committed(cpu_buffer->reader_page->page);

		if (rb_seek(cpu_buffer->reader_page->page, end, &cpu_buffer->cursor, record)) {
			record->lost = cpu_buffer->lost;
			return true;
		}
		if (!closed)
			return false;
		rb_swap_reader_page(cpu_buffer);
	}
}

/**
 * rb_peek - look at the oldest unread record of a CPU
 * @rb: the ring buffer
 * @cpu: one CPU
 * @record: valid until the next peek on @cpu, or rb_consume_unlock()
 *
 * Context: Any. Without rb_consume_lock() the buffer stays consistent, but another consumer
 * may let writers overwrite the record's data. In an NMI or an oops, a per-CPU buffer whose
 * lock cannot be taken reads as empty.
 * Return: Whether there is a record.
 */
bool rb_peek(struct ring_buffer *rb, int cpu, struct rb_record *record)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

	if (!cpu_buffer || !rb_find_unread(cpu_buffer, record))
		return false;
	WRITE_ONCE(rb_cpu(rb, cpu)->peeked, cpu_buffer);
	return true;
}

static void consume_record(struct rb_cpu_buffer *cpu_buffer, const struct rb_record *record)
{
	rb_step(cpu_buffer->reader_page->page, &cpu_buffer->cursor, record);
	cpu_buffer->read++;
	cpu_buffer->lost = 0;
}

/* Consumes the record that rb_peek() returned, unless its buffer has been swapped out since. */
void rb_advance(struct ring_buffer *rb, int cpu)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);
	struct rb_record record;
	struct rb_page *page;

	if (!cpu_buffer || cpu_buffer != READ_ONCE(rb_cpu(rb, cpu)->peeked))
		return;
	page = cpu_buffer->reader_page->page;
	if (rb_seek(page, rb_committed(page), &cpu_buffer->cursor, &record))
		consume_record(cpu_buffer, &record);
}

/* rb_peek() and rb_advance() in one step. */
bool rb_consume(struct ring_buffer *rb, int cpu, struct rb_record *record)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

	if (!cpu_buffer || !rb_find_unread(cpu_buffer, record))
		return false;
	consume_record(cpu_buffer, record);
	return true;
}
