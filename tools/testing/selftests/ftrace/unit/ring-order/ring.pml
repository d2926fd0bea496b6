/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The accesses that the ring buffer's writer and readers share, in the order of
 * kernel/trace/ring_buffer/. What nested writers do among themselves is for
 * ../ring/model.c. The names of the barriers come from "run".
 */
#define WRITER		0
#define READER		1

#define SLOTS		2
#define PER_SUBBUF	2	/* records */
#define FIRST_SEQ	2
#define LAST_SEQ	6	/* enough to come round to a sub-buffer that was consumed */

#define COMMIT_SEQ	0
#define SLOT(seq)	(1 + (seq) % SLOTS)
#define COMMIT(id)	(3 + id)
#define FIRST(id)	(6 + id)
#define IN_USE(id)	(9 + id)	/* stands for the consumer's loads */
#define DATA(id, n)	(12 + id * PER_SUBBUF + n)
#define PLACES		18

/* The other scenarios reuse the same places. */
#define ENABLED		0
#define CPU_BUFFER	1
#define COUNT		2
#define WAKE_AT		3
#define NOTIFY_EACH	4
#define WAIT_LEVEL	5

#define DEPENDENCY	255	/* the name of an acquire that is never left out */

#define TAKEN		4
#define WORD(seq, id)	((seq) * 8 + id)
#define ID(word)	((word) % TAKEN)
#define HOLDS(word, seq) ((word) / TAKEN == (seq) * 2)
#define FIRST_OF(seq)	(1 + ((seq) - FIRST_SEQ - 1) * PER_SUBBUF)

#include "memory.pml"

/* Writing and reading records. A record's data is its number. */

inline advance_slot()
{
	mb(WRITER, advance_cmpxchg);
	load_newest(WRITER, SLOT(seq), word);
	id = ID(word);
	store(WRITER, SLOT(seq), WORD(seq, id));
	/* A nested writer may go on from here, before the cmpxchg's second barrier. */
	mb(WRITER, advance_mb);
	load(WRITER, IN_USE(id), word);
	assert(!word)
}

/* A sub-buffer is filled in one step. The reader may still see any part of that. */
proctype writer()
{
	byte at, word, id, old, number = 1, seq = FIRST_SEQ;

	do
	:: atomic {
		seq < LAST_SEQ;
		old = id;
		seq++;
		advance_slot();
		store(WRITER, DATA(id, 0), number);
		/* commit_next_subbuf() */
		release(WRITER, COMMIT(old), (number > 1 -> PER_SUBBUF : 0), commit_release);
		store(WRITER, FIRST(id), number);
		release(WRITER, COMMIT(id), 1, commit_release);
		release(WRITER, COMMIT_SEQ, seq, commit_seq_release);

		store(WRITER, DATA(id, 1), number + 1);
		if
		:: release(WRITER, COMMIT(id), 2, fast_commit_release)
		:: release(WRITER, COMMIT(id), 2, commit_release)
		fi;
		number = number + PER_SUBBUF
	}
	od
}

/* Leaves 0 in "word" if there is none. */
inline find_oldest()
{
	do
	:: acquire(READER, COMMIT_SEQ, commit_seq, commit_seq_acquire);
		if
		:: seq > commit_seq -> word = 0; break
		:: else -> seq = MAX(seq, commit_seq + 1 - SLOTS)
		fi;
		acquire(READER, SLOT(seq), word, slot_acquire);
		if
		:: HOLDS(word, seq) -> break
		:: else -> seq++
		fi
	od
}

inline swap_reader_page()
{
	seq++;
	do
	:: atomic { find_oldest(); assert(word); commit_seq = 0 }
		atomic {
			load_newest(READER, SLOT(seq), value);
			if
			:: value == word ->
				store(READER, IN_USE(reader), false);
				mb(READER, take_cmpxchg);
				store(READER, SLOT(seq), WORD(seq, reader) + TAKEN);
				mb(READER, take_cmpxchg);
				reader = ID(word);
				store(READER, IN_USE(reader), true);
				break
			:: else -> word = 0; value = 0
			fi
		}
	od;
	atomic {
		load(READER, FIRST(reader), value);
		assert(value == FIRST_OF(seq));
		cursor = 0; word = 0; value = 0
	}
}

/* A load that could come earlier can also come later and be stale, so these are one step too. */
inline read_until_closed()
{
	atomic {
		do
		:: acquire(READER, COMMIT_SEQ, commit_seq, commit_seq_acquire);
			acquire(READER, COMMIT(reader), end, commit_acquire);
			if
			:: cursor < end ->
				load(READER, DATA(reader, cursor), value);
				assert(value == FIRST_OF(seq) + cursor);
				cursor++
			:: cursor >= end && commit_seq != seq -> break
			fi
		od;
		/* Nothing is left behind. */
		assert(seq == FIRST_SEQ || cursor == PER_SUBBUF);
		commit_seq = 0; end = 0; value = 0
	}
}

proctype consumer()
{
	byte at, word, commit_seq, value, end, reader, cursor, seq = FIRST_SEQ;

	do
	:: read_until_closed(); swap_reader_page()
	od
}

/* copy_next(), and read_extent() in stats.c. */
proctype iterator()
{
	byte at, word, commit_seq, value, end, first, copy[PER_SUBBUF], seq = FIRST_SEQ + 1;

	atomic {
		find_oldest();
		word;
		load(READER, FIRST(ID(word)), first);
		acquire(READER, COMMIT(ID(word)), end, commit_acquire);
		load(READER, DATA(ID(word), 0), copy[0]);
		load(READER, DATA(ID(word), 1), copy[1]);
		rmb(READER, recheck_rmb);
		load(READER, SLOT(seq), value);
		value == word;
		assert(first == FIRST_OF(seq) && copy[0] == first);
		/* An incomplete copy is recognized, and seq_after() makes it the last. */
		assert(end == 2 && copy[1] == first + 1 || end == 1 && commit_seq == seq)
	}
}

/* Resetting or resizing a buffer, and enabling recording again. */

proctype rebuilder()
{
	store(READER, CPU_BUFFER, true);
	release(READER, ENABLED, true, enable_release)
}

proctype late_writer()
{
	byte at, recording, rebuilt;

	acquire(WRITER, ENABLED, recording, enable_acquire);
	load(WRITER, CPU_BUFFER, rebuilt);
	assert(!recording || rebuilt)
}

/* A reader, or a writer to a swapped buffer, follows a pointer and does not read ->disabled. */

proctype buffer_creator()
{
	store(READER, COUNT, true);
	release(READER, CPU_BUFFER, true, pointer_release)
}

proctype buffer_finder()
{
	byte at, found, made;

	acquire(WRITER, CPU_BUFFER, found, DEPENDENCY);
	load(WRITER, COUNT, made);
	assert(!found || made)
}

/* Waking. There is something to read, so a waiter that sleeps must be woken. */

bool asleep, woken;

inline notify()
{
	mb(WRITER, notify_mb);
	load(WRITER, WAKE_AT, woken)
}

proctype waker()
{
	byte at, notify_each;

	if
	:: store(WRITER, NOTIFY_EACH, true)	/* by an earlier waiter */
	:: skip
	fi;
	store(WRITER, COUNT, 1);
	if
	:: load(WRITER, NOTIFY_EACH, notify_each)
	:: store(WRITER, NOTIFY_EACH, false); notify_each = true	/* a sub-buffer switch */
	fi;
	if
	:: notify_each -> notify()
	:: else
	fi
}

proctype waiter()
{
	byte at, notify_each, count;

	store(READER, WAKE_AT, true);
	mb(READER, wake_at_mb);
	load(READER, NOTIFY_EACH, notify_each);
	if
	:: !notify_each -> atomic {
		hand_over(READER, WRITER);
		store(WRITER, NOTIFY_EACH, true);
		hand_over(WRITER, READER)
	}
	:: else
	fi;
	load(READER, COUNT, count);
	asleep = !count
}

proctype swapper()
{
	byte at;

	store(WRITER, CPU_BUFFER, true);
	mb(WRITER, swap_mb);
	load(WRITER, WAIT_LEVEL, woken)
}

proctype waiter_on_old_buffer()
{
	byte at, swapped;

	store(READER, WAIT_LEVEL, true);
	mb(READER, wait_level_mb);
	load(READER, CPU_BUFFER, swapped);
	asleep = !swapped
}

init
{
	byte place;

	atomic {
		c_code { now.without = atoi(getenv("WITHOUT")); };
		for (place : 0 .. PLACES - 1) {
			store(WRITER, place, 0)
		}
		if
		:: run rebuilder(); run late_writer()
		:: run buffer_creator(); run buffer_finder()
		:: run waker(); run waiter()
		:: run swapper(); run waiter_on_old_buffer()
		:: /* rb_cpu_reset() */
			store(WRITER, COMMIT_SEQ, FIRST_SEQ);
			store(WRITER, SLOT(FIRST_SEQ - 1), WORD(FIRST_SEQ - 1, 1) + TAKEN);
			store(WRITER, SLOT(FIRST_SEQ), WORD(FIRST_SEQ, 2) + TAKEN);
			store(READER, IN_USE(0), true);
			run writer();
			if
			:: run iterator()
			:: run consumer()
			fi
		fi;
		hand_over(WRITER, READER);
		hand_over(READER, WRITER)
	}
	_nr_pr == 1;
	assert(!asleep || woken)
}
