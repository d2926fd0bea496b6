// SPDX-License-Identifier: GPL-2.0
/* Sets of sites. Once published, a set changes only by ftrace_sites_erase(). */
#include <linux/slab.h>

#include "ftrace/sites/set.h"

#define SPARE_EDGES	8

static size_t set_size(unsigned int room)
{
	return struct_size_t(struct ftrace_sites, edges, room);
}

/**
 * ftrace_sites_test - test a site, and learn how far the answer holds
 * @set: the set
 * @ip: the site
 * @until: lowered to the next address at which the answer may differ
 *
 * Return: whether @ip is in @set.
 */
bool ftrace_sites_test(const struct ftrace_sites *set, unsigned long ip, unsigned long *until)
{
	unsigned int rank = ftrace_sites_rank(set, ip);

	if (rank < set->count)
		*until = min(*until, set->edges[rank]);
	return rank & 1;
}

bool ftrace_sites_overlap(const struct ftrace_sites *a, const struct ftrace_sites *b)
{
	unsigned long ip, until;

	for (ip = 0; ip != ULONG_MAX; ip = until) {
		until = ULONG_MAX;
		if (ftrace_sites_test(a, ip, &until) + ftrace_sites_test(b, ip, &until) == 2)
			return true;
	}
	return false;
}

/* Narrows the range from @low to @high to where two sets, or NULLs, may differ. */
void ftrace_sites_diff(const struct ftrace_sites *before, const struct ftrace_sites *after,
		       unsigned long *low, unsigned long *high)
{
	if (before && after && after->origin == before->id) {
		*low = max(*low, after->low);
		*high = min(*high, after->high);
	}
}

static void inherit(struct ftrace_sites *copy, const struct ftrace_sites *set)
{
	static u64 last_id;
	bool draft = set && !set->published;

	copy->id = ++last_id;
	copy->origin = draft ? set->origin : set ? set->id : 0;
	copy->low = draft ? set->low : ULONG_MAX;
	copy->high = draft ? set->high : 0;
}

static struct ftrace_sites *copy_with_room(const struct ftrace_sites *set, unsigned int room, gfp_t gfp)
{
	struct ftrace_sites *copy = kvmalloc(set_size(room), gfp);
	unsigned int count = 0;

	if (!copy)
		return NULL;

	/* Erasing leaves runs of no length behind. */
	for (unsigned int i = 0; set && i < set->count; i += 2) {
		if (set->edges[i] == set->edges[i + 1])
			continue;
		copy->edges[count++] = set->edges[i];
		copy->edges[count++] = set->edges[i + 1];
	}
	copy->count = count;
	copy->room = room;
	copy->published = false;
	inherit(copy, set);
	return copy;
}

/* An unpublished copy, or for NULL an empty set. NULL without memory. */
struct ftrace_sites *ftrace_sites_copy(const struct ftrace_sites *set)
{
	return copy_with_room(set, (set ? set->count : 0) + SPARE_EDGES, GFP_KERNEL);
}

/* An unpublished copy that takes @changes assignments. Neither this nor they can fail. */
struct ftrace_sites *ftrace_sites_copy_nofail(const struct ftrace_sites *set, unsigned int changes)
{
	return copy_with_room(set, set->count + 2 * changes, GFP_KERNEL | __GFP_NOFAIL);
}

/**
 * ftrace_sites_assign - put a range of addresses into an unpublished set, or take it out
 * @setp: the set, which may move
 * @from: the start of the range
 * @to: its end, above @from
 * @member: whether it is to be in
 *
 * Return: 0, or -ENOMEM with the set as it was.
 */
int ftrace_sites_assign(struct ftrace_sites **setp, unsigned long from, unsigned long to, bool member)
{
	struct ftrace_sites *set = *setp;
	unsigned int below, upto, count;
	bool flips_at_from, flips_at_to;

	if (set->count + 2 > set->room) {
		set = copy_with_room(set, set->room * 2 + SPARE_EDGES, GFP_KERNEL);
		if (!set)
			return -ENOMEM;
		kvfree(*setp);
		*setp = set;
	}

	/* The edges within the range give way to at most one at either end. */
	below = ftrace_sites_rank(set, from - 1);
	upto = ftrace_sites_rank(set, to);
	flips_at_from = (below & 1) != member;
	flips_at_to = (upto & 1) != member;

	count = below + flips_at_from + flips_at_to;
	memmove(&set->edges[count], &set->edges[upto], (set->count - upto) * sizeof(long));
	if (flips_at_from)
		set->edges[below] = from;
	if (flips_at_to)
		set->edges[count - 1] = to;
	set->count += count - upto;
	set->low = min(set->low, from);
	set->high = max(set->high, to);
	return 0;
}

/*
 * Take out the whole region from @from to @to, in place. No run crosses its
 * bounds, so its edges can all collapse onto @from. A reader that looks for a
 * site of another region finds each of them on the same side as before.
 */
void ftrace_sites_erase(struct ftrace_sites *set, unsigned long from, unsigned long to)
{
	for (unsigned int i = ftrace_sites_rank(set, from); i < set->count && set->edges[i] < to; i++)
		WRITE_ONCE(set->edges[i], from);
}

static void free_retired(struct free_head *free_head)
{
	kvfree(container_of(free_head, struct ftrace_sites, free_head));
}

void ftrace_sites_free(struct ftrace_sites *set)
{
	if (set && set->published)
		ftrace_defer_free(&set->free_head, set_size(set->room), free_retired);
	else
		kvfree(set);
}
