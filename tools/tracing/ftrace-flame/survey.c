// SPDX-License-Identifier: GPL-2.0
/*
 * Finds out how a graph was recorded. A trace.dat does not hold the tracer's
 * options, and libtracecmd does not tell its clock.
 *
 * An exit record has its own start and duration, always in nanoseconds. How these
 * compare with the timestamps shows the rest. A single call may mislead, so each
 * question is put to a vote.
 */
#include <string.h>

#include "flame.h"

/* Tasks that share a slot only cast fewer votes. */
#define SLOTS		4093
/* Over this time, the distance between a timestamp and the tracer's own reading is nothing. */
#define LONG		(100 * NSEC_PER_USEC)
/* Under this time, the tracer's cost is a large part of a call. */
#define SHORT		(20 * NSEC_PER_USEC)
#define ENOUGH_VOTES	10000

struct vote {
	u64 yes, no;
};

/**
 * struct slot - what a task did last
 * @last: its last entry or exit
 * @switched: it has got the CPU since
 * @pause: a time without records, in a call that is still open; or 0
 * @pause_depth: the depth of that call
 * @pause_switched: the task was off the CPU in the pause
 */
static struct slot {
	struct record	last;
	bool		switched;
	u64		pause;
	int		pause_depth;
	bool		pause_switched;
} slots[SLOTS];

/* A moment, by a record's timestamp and by the tracer's own clock. */
struct moment {
	u64 stamp, time;
};

/* A series of moments, and whether the two clocks agree on the steps between them. */
struct series {
	bool		begun;
	struct moment	first, last;
	struct vote	agree;
};

static struct tally {
	bool		calls;
	struct series	starts, ends;
	struct vote	timely, compensated;
	/* These two are weighted by time. The second is of the pauses with a context switch. */
	struct vote	sleep[2];
} tally;

static void cast(struct vote *vote, bool yes, u64 weight)
{
	*(yes ? &vote->yes : &vote->no) += weight;
}

static bool about(u64 time, u64 other)
{
	return MAX(time, other) - MIN(time, other) <= other / 10;
}

static bool clocks_agree(struct moment from, struct moment to)
{
	return about(less(to.stamp, from.stamp), less(to.time, from.time));
}

static void judge_clock(struct series *series, struct moment now)
{
	if (!series->begun)
		*series = (struct series){ true, now, now };
	if (less(now.time, series->last.time) < LONG)
		return;
	cast(&series->agree, clocks_agree(series->last, now), 1);
	series->last = now;
}

static bool has_votes(const struct series *series)
{
	return series->agree.yes || series->agree.no;
}

static bool is_in_step(const struct series *series)
{
	return has_votes(series) &&
	       (series->agree.yes >= series->agree.no || clocks_agree(series->first, series->last));
}

/*
 * A duration that leaves out a sleep cannot fit both ends of its call. This kernel keeps
 * the start true, and the stock kernel the end. So either series is enough.
 */
static bool counts_nanoseconds(void)
{
	return is_in_step(&tally.starts) || is_in_step(&tally.ends) ||
	       (!has_votes(&tally.starts) && !has_votes(&tally.ends));
}

/* A leaf lasts from its entry to its exit. A short sleep may look like compensation. */
static void judge_leaf(const struct record *entry, const struct record *exit, bool switched)
{
	u64 span = less(exit->stamp, entry->stamp);

	judge_clock(&tally.starts, (struct moment){ entry->stamp, exit->began });
	cast(&tally.timely, exit->duration <= 2 * span, 1);
	if (span < SHORT && !switched)
		cast(&tally.compensated, 2 * exit->duration < span, 1);
}

/* A call lasts as long as any pause in it. */
static void judge_pause(struct slot *slot, const struct record *record)
{
	int open = slot->last.depth - (slot->last.kind == CALL_EXIT);
	u64 pause = less(record->stamp, slot->last.stamp);

	if (open >= 0 && (slot->switched || pause >= LONG) && pause > slot->pause) {
		slot->pause = pause;
		slot->pause_depth = open;
		slot->pause_switched = slot->switched;
	}
	if (!slot->pause || record->depth > slot->pause_depth)
		return;
	if (record->kind == CALL_EXIT && record->depth == slot->pause_depth)
		cast(&tally.sleep[slot->pause_switched], 2 * record->duration >= slot->pause,
		     slot->pause);
	slot->pause = 0;
}

static void take_call(const struct record *record)
{
	struct slot *slot = &slots[(unsigned int)record->id % SLOTS];
	const struct record *last = &slot->last;

	tally.calls = true;
	if (record->kind == CALL_EXIT)
		judge_clock(&tally.ends, (struct moment){ record->stamp, record->began + record->duration });
	if (last->id != record->id) {
		*slot = (struct slot){ .last = *record };
		return;
	}
	if (last->kind == CALL_ENTRY && record->kind == CALL_EXIT && last->depth == record->depth)
		judge_leaf(last, record, slot->switched);
	judge_pause(slot, record);
	slot->last = *record;
	slot->switched = false;
}

/* Return: whether more records could change the result. */
bool survey_take(const struct record *record)
{
	if (record->kind == CALL_ENTRY || record->kind == CALL_EXIT) {
		take_call(record);
	} else if (record->kind == SWITCH) {
		struct slot *slot = &slots[(unsigned int)record->other % SLOTS];

		slot->switched |= slot->last.id == record->other;
	}
	return tally.timely.yes < ENOUGH_VOTES ||
	       tally.sleep[true].yes + tally.sleep[true].no < 100 * NSEC_PER_MSEC;
}

/* Without votes, the answers are the kernel's defaults. Another survey can then begin. */
struct survey survey_finish(void)
{
	const struct vote *sleep = &tally.sleep[tally.sleep[true].yes || tally.sleep[true].no];
	struct survey result = {
		.calls = tally.calls,
		.nanoseconds = counts_nanoseconds(),
	};

	result.timely = result.nanoseconds && tally.timely.yes > tally.timely.no;
	result.compensated = result.timely && tally.compensated.yes > tally.compensated.no;
	result.sleep = !result.timely || sleep->yes >= sleep->no;
	memset(&tally, 0, sizeof(tally));
	memset(slots, 0, sizeof(slots));
	return result;
}
