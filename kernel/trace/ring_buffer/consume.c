// SPDX-License-Identifier: GPL-2.0
/* Consuming records one by one, in place. */
#include "cpu_buffer.h"

/* Keeps other consumers, clearing and resizing away from the records that rb_peek() lends. */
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
 * Finds the oldest published sub-buffer still in a slot, from *@seq on, with its
 * seq and its slot's word. It is the caller's only while the slot keeps that word.
 */
struct rb_subbuf *rb_find_oldest(struct rb_cpu_buffer *cpu_buffer, u64 *seq, u64 *word)
{
	for (*seq = max(*seq, cpu_buffer->oldest);; ++*seq) {
		u64 shown = rb_commit_seq(cpu_buffer);

		if (*seq > shown)
			return NULL;
		*seq = max(*seq, shown + 1 - cpu_buffer->store.count);
		/* Order B: if the slot has moved on, the next round sees that shown has. */
		*word = smp_load_acquire(rb_slot(&cpu_buffer->store, *seq));
		if (rb_slot_holds(*word, *seq))
			return rb_slot_subbuf(&cpu_buffer->store, *word);
	}
}

/* Gives back the held sub-buffer, which is closed and read, for the oldest one. */
void rb_swap_reader_page(struct rb_cpu_buffer *cpu_buffer)
{
	unsigned int id = cpu_buffer->reader_page - cpu_buffer->store.subbufs;
	struct rb_subbuf *subbuf;
	u64 seq = 0, word;

	rb_csum_clear(cpu_buffer, cpu_buffer->reader_page);
	/* There always is one, since no turn enters the slot of shown. Order D. */
	do {
		subbuf = rb_find_oldest(cpu_buffer, &seq, &word);
	} while (!try_cmpxchg(rb_slot(&cpu_buffer->store, seq), &word,
			      rb_slot_word(seq, id) | RB_SLOT_TAKEN));

	cpu_buffer->reader_page = subbuf;
	cpu_buffer->oldest = seq + 1;
	cpu_buffer->lost += subbuf->first - cpu_buffer->cursor.number;
	cpu_buffer->cursor = (struct rb_cursor){ .ts = subbuf->page->ts, .number = subbuf->first };
}

/* Brings the cursor to the next unread record, if there is one, and describes it. */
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
 * @rb: the ring
 * @cpu: one CPU
 * @record: valid until the next peek on @cpu, or rb_consume_unlock()
 *
 * Context: Any. Without rb_consume_lock() the ring stays sound, but a rival
 * consumer may release the record's data early. In an NMI or an oops, a lane
 * whose lock cannot be had reads as empty.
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

static void consume(struct rb_cpu_buffer *cpu_buffer, const struct rb_record *record)
{
	rb_step(cpu_buffer->reader_page->page, &cpu_buffer->cursor, record);
	cpu_buffer->read++;
	cpu_buffer->lost = 0;
}

/* Consumes what rb_peek() showed, unless a swap has taken that to another ring. */
void rb_advance(struct ring_buffer *rb, int cpu)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);
	struct rb_record record;
	struct rb_page *page;

	if (!cpu_buffer || cpu_buffer != READ_ONCE(rb_cpu(rb, cpu)->peeked))
		return;
	page = cpu_buffer->reader_page->page;
	if (rb_seek(page, rb_committed(page), &cpu_buffer->cursor, &record))
		consume(cpu_buffer, &record);
}

/* rb_peek() and rb_advance() in one step. */
bool rb_consume(struct ring_buffer *rb, int cpu, struct rb_record *record)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

	if (!cpu_buffer || !rb_find_unread(cpu_buffer, record))
		return false;
	consume(cpu_buffer, record);
	return true;
}
