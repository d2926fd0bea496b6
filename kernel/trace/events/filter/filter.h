/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A compiled filter is an array of predicates. Each names the next predicate to evaluate, for
 * a false and for a true result. All of &&, || and ! are encoded in those jumps, which only
 * lead forward. So evaluation needs no stack, and each predicate runs at most once.
 */
#ifndef _TRACE_EVENTS_FILTER_FILTER_H
#define _TRACE_EVENTS_FILTER_FILTER_H

#include <linux/cpumask.h>
#include <linux/unaligned.h>

#include "events/events.h"

/* Where a predicate finds its value. */
enum filter_source {
	FROM_8_BYTES,
	FROM_4_BYTES,
	FROM_2_BYTES,
	FROM_1_BYTE,
	FROM_CPU,
	FROM_TGID,
	FROM_CGROUP,
	FROM_CHARS,		/* an array in the record */
	FROM_DATA_LOC,
	FROM_REL_LOC,
	FROM_KERNEL_POINTER,
	FROM_USER_POINTER,
	FROM_COMM,
};

/* The operator of a predicate. Those after PRED_BITS own an allocation, in @text or @cpus. */
enum filter_op {
	PRED_RANGE,		/* ==, <, > and the rest, signed or not, and .function */
	PRED_NETWORK,		/* an IPv6 address is in @network */
	PRED_BITS,
	PRED_CPU_IN,		/* the field is a CPU number in CPUS{} */
	PRED_MASK_EQ,
	PRED_MASK_AND,
	PRED_STR_EQ,
	PRED_GLOB,
};

/* The usual patterns, "word*" and "*word*", are matched without glob_match(). */
enum filter_glob { GLOB_ANY, GLOB_PREFIX, GLOB_PART };

#define FILTER_REJECT	-1
#define FILTER_ACCEPT	-2

/* The addresses that begin with the first @bits of @bytes. */
struct filter_network {
	u8 bytes[16];
	u8 bits;
};

struct filter_pred {
	u8 source, op;
	u16 offset, size;
	s16 next[2];		/* if false, if true: an index, or FILTER_REJECT or _ACCEPT */
	u8 glob;
	union {
		/* PRED_RANGE is true if ((value - low) & width) <= span, unsigned. */
		struct { u64 low, span, width; };
		u64 bits;
		struct filter_network network;
		char *text;
		struct cpumask *cpus;
	};
};

struct event_filter {
	bool fast;		/* all predicates are fast, and none reads the header */
	unsigned int count;
	char *text;
	struct rcu_head rcu;
	struct filter_pred preds[];
};

size_t event_parse_network(const char *text, bool ipv6, struct filter_network *network);
bool event_network_has(const struct filter_network *network, const u8 *address);
enum filter_glob event_glob_form(const char *pattern);
bool event_pred_eval(const struct filter_pred *pred, const void *record);

/* Whether it matches strings in the kernel's memory, to which the record only points. */
static inline bool event_filter_reads_kernel(const struct event_filter *filter)
{
	for (unsigned int i = 0; i < filter->count; i++)
		if (filter->preds[i].source == FROM_KERNEL_POINTER)
			return true;
	return false;
}

static __always_inline bool event_pred_is_fast(const struct filter_pred *pred)
{
	return pred->op == PRED_RANGE && pred->source <= FROM_4_BYTES;
}

static __always_inline bool event_fast_pred_holds(const struct filter_pred *pred, const void *record)
{
	const void *field = record + pred->offset;

	if (pred->source == FROM_8_BYTES)
		return get_unaligned((const u64 *)field) - pred->low <= pred->span;
	barrier();
	return (u32)(get_unaligned((const u32 *)field) - pred->low) <= pred->span;
}

/*
 * Evaluate a filter. Any context, with preemption disabled. Fast predicates, the range checks
 * of 4-byte and 8-byte fields, are evaluated inline. @fast promises that there are no others.
 */
static __always_inline bool event_filter_run(const struct event_filter *filter, const void *record,
					     bool fast)
{
	const struct filter_pred *pred = filter->preds;

	for (;;) {
		bool match = fast || event_pred_is_fast(pred) ? event_fast_pred_holds(pred, record) :
								event_pred_eval(pred, record);
		int next = pred->next[match];

		if (next < 0)
			return next == FILTER_ACCEPT;
		pred = &filter->preds[next];
	}
}

#endif /* _TRACE_EVENTS_FILTER_FILTER_H */
