/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A compiled filter: a row of tests, each of which names the one to go on with
 * for either outcome. All of &&, || and ! are in those jumps, which only ever
 * lead forward, so a filter needs no stack and each test runs at most once.
 */
#ifndef _TRACE_EVENTS_FILTER_FILTER_H
#define _TRACE_EVENTS_FILTER_FILTER_H

#include <linux/cpumask.h>
#include <linux/unaligned.h>

#include "events/events.h"

/* Where a test finds its value. */
enum filter_source {
	FROM_8_BYTES,
	FROM_4_BYTES,
	FROM_2_BYTES,
	FROM_1_BYTE,
	FROM_CPU,
	FROM_CHARS,		/* an array in the record */
	FROM_DATA_LOC,
	FROM_REL_LOC,
	FROM_KERNEL_POINTER,
	FROM_USER_POINTER,
	FROM_COMM,
};

enum filter_op {
	IS_WITHIN,		/* ==, <, > and the rest, signed or not, and .function */
	HAS_BITS,
	IS_CPU_OF,		/* a number, in CPUS{} */
	IS_SAME_MASK,
	MEETS_MASK,
	IS_TEXT,
	MATCHES_GLOB,
};

#define FILTER_REJECT	-1
#define FILTER_ACCEPT	-2

struct filter_pred {
	u8 source, question;
	u16 offset, size;
	s16 next[2];		/* if false, if true: a later test, or one of the two above */
	union {
		/* Within if (value - low) & width <= span, as unsigned numbers. */
		struct { u64 low, span, width; };
		u64 bits;
		char *text;
		struct cpumask *cpus;
	};
};

struct event_filter {
	bool reads_header;	/* it tests a common_ field */
	bool quick;		/* it does not, and all its tests are quick */
	unsigned int count;
	char *text;
	struct rcu_head rcu;
	struct filter_pred tests[];
};

bool event_pred_eval(const struct filter_pred *test, const void *record);

static __always_inline bool event_pred_is_fast(const struct filter_pred *test)
{
	return test->question == IS_WITHIN && test->source <= FROM_4_BYTES;
}

/* From any context, with preemption off. Quick tests are made here; @quick says that all are. */
static __always_inline bool event_filter_run(const struct event_filter *filter, const void *record,
					     bool quick)
{
	const struct filter_pred *test = filter->tests;

	for (;;) {
		const void *field = record + test->offset;
		bool answer;
		int next;

		if (!quick && !event_pred_is_fast(test))
			answer = event_pred_eval(test, record);
		else if (test->source == FROM_8_BYTES)
			answer = get_unaligned((const u64 *)field) - test->low <= test->span;
		else
			answer = (u32)(get_unaligned((const u32 *)field) - test->low) <= test->span;

		next = test->next[answer];
		if (next < 0)
			return next == FILTER_ACCEPT;
		test = &filter->tests[next];
	}
}

#endif /* _TRACE_EVENTS_FILTER_FILTER_H */
