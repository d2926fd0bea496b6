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

static struct tally {
	bool		calls;
	struct vote	nanoseconds, timely, compensated;
	/* These two are weighted by time. The second is of the pauses with a context switch. */
	struct vote	sleep[2];
	struct record	reference;
} tally;

static void cast(struct vote *vote, bool yes, u64 weight)
{
	*(yes ? &vote->yes : &vote->no) += weight;
}

static bool about(u64 time, u64 other)
{
	return MAX(time, other) - MIN(time, other) <= other / 10;
}

/* Two exits are as far apart by their timestamps as by their contents. */
static void judge_clock(const struct record *exit)
{
	struct record *earlier = &tally.reference;
	u64 apart = less(exit->began + exit->duration, earlier->began + earlier->duration);

	if (earlier->kind == CALL_EXIT && apart < LONG)
		return;
	if (earlier->kind == CALL_EXIT)
		cast(&tally.nanoseconds, about(less(exit->stamp, earlier->stamp), apart), 1);
	*earlier = *exit;
}

/* A call without callees lasts from its entry to its exit. */
static void judge_leaf(const struct record *entry, const struct record *exit)
{
	u64 span = less(exit->stamp, entry->stamp);

	cast(&tally.timely, exit->duration <= 2 * span, 1);
	if (span < SHORT)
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
		judge_clock(record);
	if (last->id != record->id) {
		*slot = (struct slot){ .last = *record };
		return;
	}
	if (last->kind == CALL_ENTRY && record->kind == CALL_EXIT && last->depth == record->depth)
		judge_leaf(last, record);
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
		.nanoseconds = tally.nanoseconds.yes >= tally.nanoseconds.no,
	};

	result.timely = result.nanoseconds && tally.timely.yes > tally.timely.no;
	result.compensated = result.timely && tally.compensated.yes > tally.compensated.no;
	result.sleep = !result.timely || sleep->yes >= sleep->no;
	memset(&tally, 0, sizeof(tally));
	memset(slots, 0, sizeof(slots));
	return result;
}
