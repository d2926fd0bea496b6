// SPDX-License-Identifier: GPL-2.0
/*
 * The table of call sites. The addresses in a region never change, and the list of
 * regions is protected by RCU, so a site can be looked up without ftrace_lock.
 */
#include <linux/ftrace_arch.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/vmalloc.h>

#include "ftrace/sites/sites.h"

DEFINE_MUTEX(ftrace_lock);
LIST_HEAD(ftrace_regions);

static int cmp_site_offset(const void *a, const void *b)
{
	const struct site *x = a, *y = b;

	return (x->offset > y->offset) - (x->offset < y->offset);
}

static struct ftrace_region *region_alloc(unsigned int count)
{
	size_t size = struct_size_t(struct ftrace_region, sites, count);

	/* Beyond a page, kmalloc would round up to a power of two. */
	return size > PAGE_SIZE ? vzalloc(size) : kzalloc(size, GFP_KERNEL);
}

/* An overridden weak function keeps its call site but loses its symbol. Drop such sites. */
static void drop_unnamed_sites(struct ftrace_region *region)
{
	unsigned int kept = 0;

	ftrace_names_mark(region);
	for (unsigned int i = 0; i < region->count; i++)
		if (region->sites[i].flags & SITE_NAMED)
			region->sites[kept++] = region->sites[i];
	region->count = kept;
}

/**
 * ftrace_region_add - add the call sites of a range of text to the table
 * @mod: the module that owns the text, or NULL for the kernel
 * @base: the start of the text
 * @end: the end of the text, exclusive
 * @entries: the build's list of sites, in any order; those outside the text are ignored
 * @count: the number of @entries
 *
 * Return: the region, NULL if the text has no sites, or an ERR_PTR.
 */
struct ftrace_region *ftrace_region_add(struct module *mod, unsigned long base, unsigned long end,
					const unsigned long *entries, unsigned long count)
{
	struct ftrace_region *region;
	unsigned long i, ip, last = 0;
	unsigned int inside = 0;
	bool sorted = true;

	lockdep_assert_held(&ftrace_lock);
	for (i = 0; i < count; i++) {
		ip = arch_ftrace_site_of(entries[i]);
		inside += ip >= base && ip < end;
	}
	if (!inside)
		return NULL;

	region = region_alloc(inside);
	if (!region)
		return ERR_PTR(-ENOMEM);
	region->mod = mod;
	region->base = base;
	region->end = end;

	for (i = 0; i < count; i++) {
		ip = arch_ftrace_site_of(entries[i]);
		if (ip < base || ip >= end)
			continue;
		region->sites[region->count++].offset = ip - base;
		sorted &= ip > last;
		last = ip;
	}
	if (!sorted)
		sort(region->sites, region->count, sizeof(struct site), cmp_site_offset, NULL);
	drop_unnamed_sites(region);

	list_add_tail_rcu(&region->link, &ftrace_regions);
	return region;
}

void ftrace_region_remove(struct ftrace_region *region)
{
	lockdep_assert_held(&ftrace_lock);
	list_del_rcu(&region->link);
	ftrace_filter_drop_region(region);
	ftrace_names_drop(region);
	kvfree_rcu(region, rcu);
}

/* Returns the region that contains @ip, or NULL. Needs ftrace_lock or rcu_read_lock(). */
struct ftrace_region *ftrace_region_of(unsigned long ip)
{
	struct ftrace_region *region;

	list_for_each_entry_rcu(region, &ftrace_regions, link, lockdep_is_held(&ftrace_lock))
		if (ip >= region->base && ip < region->end)
			return region;
	return NULL;
}

/* Returns the index of the first site at or above @ip, or region->count. */
unsigned int ftrace_site_index(const struct ftrace_region *region, unsigned long ip)
{
	unsigned int low = 0, high = region->count;

	while (low < high) {
		unsigned int mid = (low + high) / 2;

		if (site_ip(region, mid) < ip)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

/* Returns the index of the first site at or after @index that is in @set, or region->count. */
unsigned int ftrace_sites_next(const struct ftrace_sites *set, const struct ftrace_region *region,
			       unsigned int index)
{
	while (index < region->count) {
		unsigned long until = region->end;

		if (ftrace_sites_test(set, site_ip(region, index), &until))
			break;
		index = ftrace_site_index(region, until);
	}
	return index;
}

/*
 * Find a site by its number, counted from 0 across all regions. Returns its region and
 * sets @index, or returns NULL if @number is past the last site.
 */
struct ftrace_region *ftrace_nth_site(unsigned long number, unsigned int *index)
{
	struct ftrace_region *region;

	for_each_ftrace_region(region) {
		if (number < region->count) {
			*index = number;
			return region;
		}
		number -= region->count;
	}
	return NULL;
}

/**
 * ftrace_location_range - find a call site that overlaps a range of text
 * @start: the first byte
 * @end: the last byte
 *
 * Return: the address of the site, or 0.
 */
unsigned long ftrace_location_range(unsigned long start, unsigned long end)
{
	struct ftrace_region *region;

	guard(rcu)();
	list_for_each_entry_rcu(region, &ftrace_regions, link) {
		unsigned int index;

		if (end < region->base || start >= region->end)
			continue;
		index = ftrace_site_index(region, max(start, region->base) - (MCOUNT_INSN_SIZE - 1));
		if (index < region->count && site_ip(region, index) <= end)
			return site_ip(region, index);
	}
	return 0;
}

/**
 * ftrace_location - find the call site at an address
 * @ip: an address within a site, or the start of a function
 *
 * Return: the address of the site, or 0.
 */
unsigned long ftrace_location(unsigned long ip)
{
	unsigned long site = ftrace_location_range(ip, ip + FTRACE_MCOUNT_MAX_OFFSET);
	unsigned long size, offset;

	if (site <= ip)
		return site;

	/* The site lies just after @ip. That is a match only if @ip starts the function. */
	return kallsyms_lookup_size_offset(ip, &size, &offset) && !offset ? site : 0;
}

/**
 * ftrace_text_reserved - test whether ftrace may patch any part of a range of text
 * @start: the first byte
 * @end: the last byte
 *
 * Return: 1 if so, else 0.
 */
int ftrace_text_reserved(const void *start, const void *end)
{
	return !!ftrace_location_range((unsigned long)start, (unsigned long)end);
}
