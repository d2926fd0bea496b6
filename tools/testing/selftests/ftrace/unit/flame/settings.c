// SPDX-License-Identifier: GPL-2.0
/* The survey tells from records alone which settings they were written under. */
#include <string.h>

#include "flame.h"

#define COST	200	/* of the tracer, for each record */
#define WORK	20	/* of a leaf */
#define SLEEP	(5 * NSEC_PER_MSEC)

static const struct settings {
	const char	*name;
	int		ticks;		/* of the trace clock in a nanosecond; 0 for a counter */
	bool		compensate, no_sleep, no_switches, no_entries, late_entries, only_sleepers;
	struct survey	wanted;
} cases[] = {
	{ "defaults", 1, .wanted = { true, true, true, false, true } },
	{ "compensated", 1, .compensate = true, .wanted = { true, true, true, true, true } },
	{ "no-sleep", 1, .no_sleep = true, .wanted = { true, true, true, false, false } },
	{ "no-sleep-or-switches", 1, .no_sleep = true, .no_switches = true,
	  .wanted = { true, true, true, false, false } },
	{ "compensated-no-sleep", 1, .compensate = true, .no_sleep = true,
	  .wanted = { true, true, true, true, false } },
	{ "no-sleep-in-leaves", 1, .no_sleep = true, .only_sleepers = true,
	  .wanted = { true, true, true, false, false } },
	{ "cycles-in-leaves", 3, .no_sleep = true, .only_sleepers = true,
	  .wanted = { true, false, false, false, true } },
	{ "cycles", 3, .wanted = { true, false, false, false, true } },
	{ "counter", 0, .wanted = { true, false, false, false, true } },
	{ "exits-only", 1, .no_entries = true, .wanted = { true, true, false, false, true } },
	{ "late-entries", 1, .late_entries = true, .wanted = { true, true, false, false, true } },
}, *set;

static u64 now = NSEC_PER_SEC, counter;

static void write_record(struct record record)
{
	record.stamp = set->ticks ? now * set->ticks : ++counter;
	if (!(record.kind == CALL_ENTRY && set->no_entries) &&
	    !(record.kind == SWITCH && set->no_switches))
		survey_take(&record);
}

/* Return: the leaf's duration. */
static u64 call_leaf(void)
{
	struct record record = { CALL_ENTRY, .id = 1, .depth = 1, .began = now };

	if (!set->late_entries)
		write_record(record);
	now += COST + WORK;
	if (set->late_entries)
		write_record(record);
	record.kind = CALL_EXIT;
	record.duration = set->compensate ? WORK : COST + WORK;
	write_record(record);
	return record.duration;
}

static void call_sleeper(void)
{
	struct record record = { CALL_ENTRY, .id = 1, .began = now };

	write_record(record);
	record.duration = call_leaf();
	write_record((struct record){ SWITCH, .id = 1, .other = 2 });
	now += SLEEP;
	write_record((struct record){ SWITCH, .id = 2, .other = 1 });
	record.duration += call_leaf() + (set->no_sleep ? 0 : SLEEP);
	record.kind = CALL_EXIT;
	write_record(record);
}

/* Nothing but calls without callees, whose sleeps range from very short to long. */
static void call_sleeping_leaf(int nth)
{
	struct record record = { CALL_ENTRY, .id = 1, .began = now, .duration = COST + WORK };

	write_record(record);
	write_record((struct record){ SWITCH, .id = 1, .other = 2 });
	now += NSEC_PER_USEC << 2 * nth;
	write_record((struct record){ SWITCH, .id = 2, .other = 1 });
	record.kind = CALL_EXIT;
	write_record(record);
}

int main(void)
{
	for (set = cases; set < cases + COUNT_OF(cases); set++) {
		struct survey got;

		for (int i = 0; i < 10; i++) {
			if (set->only_sleepers)
				call_sleeping_leaf(i);
			else
				call_sleeper();
		}
		got = survey_finish();
		printf("%sok survey-%s\n", memcmp(&got, &set->wanted, sizeof(got)) ? "not " : "",
		       set->name);
	}
	printf("%sok survey-nothing\n", survey_finish().calls ? "not " : "");
	return 0;
}
