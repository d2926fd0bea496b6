/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of call sites. */
#ifndef _TRACE_FTRACE_SITES_SET_H
#define _TRACE_FTRACE_SITES_SET_H

#include "ftrace/sites/retire.h"

/*
 * A set of sites, as the sorted addresses at which membership flips. A site
 * stands for the addresses from its own up to the next site of its region, so
 * one function and a whole region are two edges each.
 */
struct site_set {
	struct retiree retiree;
	bool published;
	u64 id, origin;			/* its own, and that of the published set it descends from */
	unsigned long low, high;	/* outside these, it is as its origin */
	unsigned int room;
	unsigned int count;
	unsigned long edges[];
};

/* How many edges are at or below @ip. */
static __always_inline unsigned int site_set_rank(const struct site_set *set, unsigned long ip)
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

/* Any context. @ip is the address of a site. */
static __always_inline bool site_set_has(const struct site_set *set, unsigned long ip)
{
	return site_set_rank(set, ip) & 1;
}

bool site_set_span(const struct site_set *set, unsigned long ip, unsigned long *until);
bool site_sets_meet(const struct site_set *a, const struct site_set *b);
void site_sets_differ(const struct site_set *before, const struct site_set *after,
		      unsigned long *low, unsigned long *high);
struct site_set *site_set_copy(const struct site_set *set);
struct site_set *site_set_copy_surely(const struct site_set *set, unsigned int changes);
int site_set_assign(struct site_set **set, unsigned long from, unsigned long to, bool member);
void site_set_erase(struct site_set *set, unsigned long from, unsigned long to);
void site_set_free(struct site_set *set);

#endif /* _TRACE_FTRACE_SITES_SET_H */
