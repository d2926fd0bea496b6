/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of call sites, stored as sorted address ranges. */
#ifndef _TRACE_FTRACE_SITES_SET_H
#define _TRACE_FTRACE_SITES_SET_H

#include "ftrace/sites/retire.h"

/*
 * A set of sites, stored as the sorted addresses ("edges") at which membership changes.
 * Each pair of edges is one range of members. A site stands for the addresses from its
 * own up to the next site of its region, so a single function and a whole region take two
 * edges each.
 *
 * A set is "published" once callbacks may be reading it. The "origin" of a copy is the
 * published set that it was made from, directly or through other copies.
 */
struct ftrace_sites {
	struct free_head free_head;
	bool published;
	u64 id, origin;			/* the IDs of this set and of its origin */
	unsigned long low, high;	/* outside this range, the set equals its origin */
	unsigned int room;
	unsigned int count;
	unsigned long edges[];
};

/* Returns the number of edges at or below @ip. */
static __always_inline unsigned int ftrace_sites_rank(const struct ftrace_sites *set, unsigned long ip)
{
	unsigned int low = 0, high = set->count;

	while (low < high) {
		unsigned int mid = (low + high) / 2;

		if (READ_ONCE(set->edges[mid]) <= ip)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

/* Returns whether the site at @ip is in @set. May be called in any context. */
static __always_inline bool ftrace_sites_has(const struct ftrace_sites *set, unsigned long ip)
{
	return ftrace_sites_rank(set, ip) & 1;
}

bool ftrace_sites_test(const struct ftrace_sites *set, unsigned long ip, unsigned long *until);
unsigned long ftrace_sites_overlap(const struct ftrace_sites *a, const struct ftrace_sites *b);
void ftrace_sites_diff(const struct ftrace_sites *before, const struct ftrace_sites *after,
		       unsigned long *low, unsigned long *high);
struct ftrace_sites *ftrace_sites_copy(const struct ftrace_sites *set);
struct ftrace_sites *ftrace_sites_copy_nofail(const struct ftrace_sites *set, unsigned int changes);
int ftrace_sites_assign(struct ftrace_sites **set, unsigned long from, unsigned long to, bool member);
void ftrace_sites_erase(struct ftrace_sites *set, unsigned long from, unsigned long to);
void ftrace_sites_free(struct ftrace_sites *set);

#endif /* _TRACE_FTRACE_SITES_SET_H */
