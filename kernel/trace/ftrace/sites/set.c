// SPDX-License-Identifier: GPL-2.0
/* Sets of sites. Once published, a set changes only by site_set_erase(). */
#include <linux/slab.h>

#include "ftrace/sites/set.h"

#define SPARE_EDGES	8

static size_t set_size(unsigned int room)
{
	return struct_size_t(struct site_set, edges, room);
}

/**
 * site_set_span - test a site, and learn how far the answer holds
 * @set: the set
 * @ip: the site
 * @until: lowered to the next address at which the answer may differ
 *
 * Return: whether @ip is in @set.
 */
bool site_set_span(const struct site_set *set, unsigned long ip, unsigned long *until)
{
	unsigned int rank = site_set_rank(set, ip);

	if (rank < set->count)
		*until = min(*until, set->edges[rank]);
	return rank & 1;
}

bool site_sets_meet(const struct site_set *a, const struct site_set *b)
{
	unsigned long ip, until;

	for (ip = 0; ip != ULONG_MAX; ip = until) {
		until = ULONG_MAX;
		if (site_set_span(a, ip, &until) + site_set_span(b, ip, &until) == 2)
			return true;
	}
	return false;
}

/* Narrows the range from @low to @high to where two sets, or NULLs, may differ. */
void site_sets_differ(const struct site_set *before, const struct site_set *after,
		      unsigned long *low, unsigned long *high)
{
	if (before && after && after->origin == before->id) {
		*low = max(*low, after->low);
		*high = min(*high, after->high);
	}
}

static void inherit(struct site_set *copy, const struct site_set *set)
{
	static u64 last_id;
	bool draft = set && !set->published;

	copy->id = ++last_id;
	copy->origin = draft ? set->origin : set ? set->id : 0;
	copy->low = draft ? set->low : ULONG_MAX;
	copy->high = draft ? set->high : 0;
}

static struct site_set *copy_with_room(const struct site_set *set, unsigned int room, gfp_t gfp)
{
	struct site_set *copy = kvmalloc(set_size(room), gfp);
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
struct site_set *site_set_copy(const struct site_set *set)
{
	return copy_with_room(set, (set ? set->count : 0) + SPARE_EDGES, GFP_KERNEL);
}

/* An unpublished copy that takes @changes assignments. Neither this nor they can fail. */
struct site_set *site_set_copy_surely(const struct site_set *set, unsigned int changes)
{
	return copy_with_room(set, set->count + 2 * changes, GFP_KERNEL | __GFP_NOFAIL);
}

/**
 * site_set_assign - put a range of addresses into an unpublished set, or take it out
 * @setp: the set, which may move
 * @from: the start of the range
 * @to: its end, above @from
 * @member: whether it is to be in
 *
 * Return: 0, or -ENOMEM with the set as it was.
 */
int site_set_assign(struct site_set **setp, unsigned long from, unsigned long to, bool member)
{
	struct site_set *set = *setp;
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
	below = site_set_rank(set, from - 1);
	upto = site_set_rank(set, to);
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
void site_set_erase(struct site_set *set, unsigned long from, unsigned long to)
{
	for (unsigned int i = site_set_rank(set, from); i < set->count && set->edges[i] < to; i++)
		WRITE_ONCE(set->edges[i], from);
}

static void free_retired(struct retiree *retiree)
{
	kvfree(container_of(retiree, struct site_set, retiree));
}

void site_set_free(struct site_set *set)
{
	if (set && set->published)
		sites_retire(&set->retiree, set_size(set->room), free_retired);
	else
		kvfree(set);
}
