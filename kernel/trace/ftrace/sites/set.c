// SPDX-License-Identifier: GPL-2.0
/* Operations on sets of call sites. Only ftrace_sites_erase() modifies a published set. */
#include <linux/slab.h>

#include "ftrace/sites/set.h"

#define EXTRA_EDGES	8

static size_t set_size(unsigned int room)
{
	return struct_size_t(struct ftrace_sites, edges, room);
}

/**
 * ftrace_sites_test - test whether a site is in a set, and find where that next changes
 * @set: the set
 * @ip: the address of the site
 * @until: lowered to the next address at which membership may differ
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

/* Returns the lowest site that is in both sets, or 0. */
unsigned long ftrace_sites_overlap(const struct ftrace_sites *a, const struct ftrace_sites *b)
{
	unsigned long ip, until;

	for (ip = 0; ip != ULONG_MAX; ip = until) {
		until = ULONG_MAX;
		if (ftrace_sites_test(a, ip, &until) + ftrace_sites_test(b, ip, &until) == 2)
			return ip;
	}
	return 0;
}

/* Narrow the range from @low to @high to where two sets may differ. Either set may be NULL. */
void ftrace_sites_diff(const struct ftrace_sites *before, const struct ftrace_sites *after,
		       unsigned long *low, unsigned long *high)
{
	if (before && after && after->origin == before->id) {
		*low = max(*low, after->low);
		*high = min(*high, after->high);
	}
}

static void init_origin(struct ftrace_sites *copy, const struct ftrace_sites *set)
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

	/* Skip the empty ranges that ftrace_sites_erase() leaves behind. */
	for (unsigned int i = 0; set && i < set->count; i += 2) {
		if (set->edges[i] == set->edges[i + 1])
			continue;
		copy->edges[count++] = set->edges[i];
		copy->edges[count++] = set->edges[i + 1];
	}
	copy->count = count;
	copy->room = room;
	copy->published = false;
	init_origin(copy, set);
	return copy;
}

/* Returns an unpublished copy of @set, an empty set if @set is NULL, or NULL if out of memory. */
struct ftrace_sites *ftrace_sites_copy(const struct ftrace_sites *set)
{
	return copy_with_room(set, (set ? set->count : 0) + EXTRA_EDGES, GFP_KERNEL);
}

/*
 * Returns an unpublished copy with room for @changes calls of ftrace_sites_assign().
 * Neither the copy nor those calls can fail.
 */
struct ftrace_sites *ftrace_sites_copy_nofail(const struct ftrace_sites *set, unsigned int changes)
{
	return copy_with_room(set, set->count + 2 * changes, GFP_KERNEL | __GFP_NOFAIL);
}

/**
 * ftrace_sites_assign - add an address range to an unpublished set, or remove it
 * @setp: the set, which may be reallocated
 * @from: the start of the range
 * @to: the end of the range, exclusive and above @from
 * @member: true to add, false to remove
 *
 * Return: 0, or -ENOMEM with the set unchanged.
 */
int ftrace_sites_assign(struct ftrace_sites **setp, unsigned long from, unsigned long to, bool member)
{
	struct ftrace_sites *set = *setp;
	unsigned int below, upto, count;
	bool flips_at_from, flips_at_to;

	if (set->count + 2 > set->room) {
		set = copy_with_room(set, set->room * 2 + EXTRA_EDGES, GFP_KERNEL);
		if (!set)
			return -ENOMEM;
		kvfree(*setp);
		*setp = set;
	}

	/* Replace the edges within the range with at most one edge at each end. */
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
 * Remove the whole region from @from to @to, in place. No range of the set crosses the
 * bounds of a region, so all the region's edges can be set to @from. A concurrent reader
 * that looks up a site of another region finds each of these edges on the same side of
 * that site as before.
 */
void ftrace_sites_erase(struct ftrace_sites *set, unsigned long from, unsigned long to)
{
	for (unsigned int i = ftrace_sites_rank(set, from); i < set->count && set->edges[i] < to; i++)
		WRITE_ONCE(set->edges[i], from);
}

static void free_site_set(struct free_head *free_head)
{
	kvfree(container_of(free_head, struct ftrace_sites, free_head));
}

void ftrace_sites_free(struct ftrace_sites *set)
{
	if (set && set->published)
		ftrace_defer_free(&set->free_head, set_size(set->room), free_site_set);
	else
		kvfree(set);
}
