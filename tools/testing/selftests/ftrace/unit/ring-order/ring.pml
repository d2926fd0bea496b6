/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The accesses that the ring's writer and readers share, in the order of
 * kernel/trace/ring_buffer/. What nested writers do among themselves is for
 * ../ring/model.c. The names of the barriers come from "run".
 */
#define WRITER		0
#define READER		1

#define SLOTS		2
#define PER_SUB		2	/* records */
#define FIRST_SEQ	2
#define LAST_SEQ	6	/* enough to come round to a sub-buffer that was consumed */

#define SHOWN		0
#define SLOT(seq)	(1 + (seq) % SLOTS)
#define COMMIT(id)	(3 + id)
#define FIRST(id)	(6 + id)
#define IN_USE(id)	(9 + id)	/* stands for the consumer's loads */
#define DATA(id, n)	(12 + id * PER_SUB + n)
#define PLACES		18

/* The other scenes borrow places. */
#define GATE		0
#define LANE		1
#define COUNT		2
#define SIGNED_IN	3
#define WATCHED		4
#define QUEUED		5

#define DEPENDENCY	255	/* the name of an acquire that is never left out */

#define TAKEN		4
#define WORD(seq, id)	((seq) * 8 + id)
#define ID(word)	((word) % TAKEN)
#define HOLDS(word, seq) ((word) / TAKEN == (seq) * 2)
#define FIRST_OF(seq)	(1 + ((seq) - FIRST_SEQ - 1) * PER_SUB)

#include "memory.pml"

/* Records: orders A to D. A record's data is its number. */

inline enter_slot()
{
	mb(WRITER, turn_cmpxchg);
	load_newest(WRITER, SLOT(seq), word);
	id = ID(word);
	store(WRITER, SLOT(seq), WORD(seq, id));
	/* A nested writer may go on from here, before the cmpxchg's second barrier. */
	mb(WRITER, turn_mb);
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
		enter_slot();
		store(WRITER, DATA(id, 0), number);
		/* show_next() */
		release(WRITER, COMMIT(old), (number > 1 -> PER_SUB : 0), commit_release);
		store(WRITER, FIRST(id), number);
		release(WRITER, COMMIT(id), 1, commit_release);
		release(WRITER, SHOWN, seq, shown_release);

		store(WRITER, DATA(id, 1), number + 1);
		if
		:: release(WRITER, COMMIT(id), 2, publish_release)
		:: release(WRITER, COMMIT(id), 2, commit_release)
		fi;
		number = number + PER_SUB
	}
	od
}

/* Leaves 0 in "word" if there is none. */
inline find_oldest()
{
	do
	:: acquire(READER, SHOWN, shown, shown_acquire);
		if
		:: seq > shown -> word = 0; break
		:: else -> seq = MAX(seq, shown + 1 - SLOTS)
		fi;
		acquire(READER, SLOT(seq), word, slot_acquire);
		if
		:: HOLDS(word, seq) -> break
		:: else -> seq++
		fi
	od
}

inline take_oldest()
{
	seq++;
	do
	:: atomic { find_oldest(); assert(word); shown = 0 }
		atomic {
			load_newest(READER, SLOT(seq), value);
			if
			:: value == word ->
				store(READER, IN_USE(held), false);
				mb(READER, take_cmpxchg);
				store(READER, SLOT(seq), WORD(seq, held) + TAKEN);
				mb(READER, take_cmpxchg);
				held = ID(word);
				store(READER, IN_USE(held), true);
				break
			:: else -> word = 0; value = 0
			fi
		}
	od;
	atomic {
		load(READER, FIRST(held), value);
		assert(value == FIRST_OF(seq));
		cursor = 0; word = 0; value = 0
	}
}

/* A load that could come earlier can also come later and be stale, so these are one step too. */
inline read_until_closed()
{
	atomic {
		do
		:: acquire(READER, SHOWN, shown, shown_acquire);
			acquire(READER, COMMIT(held), end, commit_acquire);
			if
			:: cursor < end ->
				load(READER, DATA(held, cursor), value);
				assert(value == FIRST_OF(seq) + cursor);
				cursor++
			:: cursor >= end && shown != seq -> break
			fi
		od;
		/* Nothing is left behind. */
		assert(seq == FIRST_SEQ || cursor == PER_SUB);
		shown = 0; end = 0; value = 0
	}
}

proctype consumer()
{
	byte at, word, shown, value, end, held, cursor, seq = FIRST_SEQ;

	do
	:: read_until_closed(); take_oldest()
	od
}

/* copy_next(), and measure() in stats.c. */
proctype browser()
{
	byte at, word, shown, value, end, first, copy[PER_SUB], seq = FIRST_SEQ + 1;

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
		/* A copy that is not whole is known for one, and seq_after() makes it the last. */
		assert(end == 2 && copy[1] == first + 1 || end == 1 && shown == seq)
	}
}

/* Rebuilding: order E. */

proctype rebuilder()
{
	store(READER, LANE, true);
	release(READER, GATE, true, gate_release)
}

proctype late_writer()
{
	byte at, open, rebuilt;

	acquire(WRITER, GATE, open, gate_acquire);
	load(WRITER, LANE, rebuilt);
	assert(!open || rebuilt)
}

/* A reader or a swapped lane's writer comes by a pointer, and passes no gate. */

proctype lane_maker()
{
	store(READER, COUNT, true);
	release(READER, LANE, true, lane_release)
}

proctype lane_finder()
{
	byte at, found, made;

	acquire(WRITER, LANE, found, DEPENDENCY);
	load(WRITER, COUNT, made);
	assert(!found || made)
}

/* Waking: order F. There is something to read, so whoever sleeps must be woken. */

bool asleep, woken;

inline notify()
{
	mb(WRITER, notify_mb);
	load(WRITER, SIGNED_IN, woken)
}

proctype waker()
{
	byte at, watched;

	if
	:: store(WRITER, WATCHED, true)	/* by an earlier sleeper */
	:: skip
	fi;
	store(WRITER, COUNT, 1);
	if
	:: load(WRITER, WATCHED, watched)
	:: store(WRITER, WATCHED, false); watched = true	/* a turn */
	fi;
	if
	:: watched -> notify()
	:: else
	fi
}

proctype sleeper()
{
	byte at, watched, count;

	store(READER, SIGNED_IN, true);
	mb(READER, sign_in_mb);
	load(READER, WATCHED, watched);
	if
	:: !watched -> atomic {
		hand_over(READER, WRITER);
		store(WRITER, WATCHED, true);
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

	store(WRITER, LANE, true);
	mb(WRITER, swap_mb);
	load(WRITER, QUEUED, woken)
}

proctype sleeper_on_old_lane()
{
	byte at, swapped;

	store(READER, QUEUED, true);
	mb(READER, queue_mb);
	load(READER, LANE, swapped);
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
		:: run lane_maker(); run lane_finder()
		:: run waker(); run sleeper()
		:: run swapper(); run sleeper_on_old_lane()
		:: /* rb_cpu_reset() */
			store(WRITER, SHOWN, FIRST_SEQ);
			store(WRITER, SLOT(FIRST_SEQ - 1), WORD(FIRST_SEQ - 1, 1) + TAKEN);
			store(WRITER, SLOT(FIRST_SEQ), WORD(FIRST_SEQ, 2) + TAKEN);
			store(READER, IN_USE(0), true);
			run writer();
			if
			:: run browser()
			:: run consumer()
			fi
		fi;
		hand_over(WRITER, READER);
		hand_over(READER, WRITER)
	}
	_nr_pr == 1;
	assert(!asleep || woken)
}
