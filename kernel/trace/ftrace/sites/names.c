// SPDX-License-Identifier: GPL-2.0
/*
 * The cache of call sites' names. A kallsyms lookup costs thousands of instructions, so a
 * whole region is named in one pass over its symbol table. The result is kept until a
 * shrinker frees it.
 *
 * If several symbols share an address, the first one is used, as in a stack trace.
 */
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/shrinker.h>
#include <linux/slab.h>
#include <linux/trace_symbols.h>

#include "ftrace/sites/sites.h"
#include "lib/modules.h"

/* The initial estimate of the bytes that a name needs. */
#define TYPICAL_NAME_LEN	28

static unsigned long cached_pages;

static unsigned long names_pages(const struct ftrace_region *region)
{
	return DIV_ROUND_UP(region->names->size + region->count * sizeof(region->names->of[0]),
			    PAGE_SIZE);
}

/* A spare word follows the last name, since names are read by the word. */
static bool has_room(const struct ftrace_names *names)
{
	return names->size - names->used >= KSYM_NAME_LEN + sizeof(long);
}

/* A site's name has been written behind the others, up to its NUL at @end. */
static void name_added(struct ftrace_names *names, unsigned int index, const char *end, u32 chars)
{
	names->of[index].offset = names->used;
	names->of[index].absent = ~chars;
	names->used = end + 1 - names->text;
}

static void add_kernel_name(struct ftrace_names *names, unsigned int index,
			    const struct kallsyms_cursor *at)
{
	u32 chars;
	const char *end = kallsyms_cursor_name(at, names->text + names->used, &chars);

	name_added(names, index, end, chars);
}

static void add_module_name(struct ftrace_names *names, unsigned int index, const char *name)
{
	char *to = names->text + names->used;
	u32 chars = 0;

	for (strscpy(to, name, KSYM_NAME_LEN); *to; to++)
		chars |= kallsyms_char_bit(*to);
	name_added(names, index, to, chars);
}

/* Symbols and sites are both sorted by address. */
static bool walk_kernel_symbols(struct ftrace_region *region, struct ftrace_names *names)
{
	struct kallsyms_cursor at = {};

	for (unsigned int index = 0; index < region->count; index++) {
		unsigned long ip = site_ip(region, index);

		if (!kallsyms_cursor_seek(&at, ip - FTRACE_MCOUNT_MAX_OFFSET) || at.address > ip)
			continue;
		if (!names)
			region->sites[index].flags |= SITE_NAMED;
		else if (has_room(names))
			add_kernel_name(names, index, &at);
		else
			return false;
	}
	return true;
}

struct module_walk {
	struct ftrace_region *region;
	struct ftrace_names *names;
};

static bool visit_module_symbol(const char *name, unsigned long addr, void *data)
{
	struct module_walk *walk = data;
	struct ftrace_region *region = walk->region;
	struct ftrace_names *names = walk->names;
	unsigned int index = ftrace_site_index(region, addr);

	if (index == region->count || site_ip(region, index) - addr > FTRACE_MCOUNT_MAX_OFFSET)
		return true;
	if (!names) {
		region->sites[index].flags |= SITE_NAMED;
		return true;
	}
	if (names->of[index].offset)
		return true;
	if (!has_room(names))
		return false;
	add_module_name(names, index, name);
	return true;
}

/*
 * Fill in @names, or if it is NULL, set SITE_NAMED on the sites that have a symbol.
 * Returns false if @names is too small.
 */
static bool walk_symbols(struct ftrace_region *region, struct ftrace_names *names)
{
	struct module_walk walk = { region, names };

	if (region->mod)
		return trace_module_symbols(region->mod, visit_module_symbol, &walk);
	return walk_kernel_symbols(region, names);
}

/* Set SITE_NAMED on each site that has a symbol. */
void ftrace_names_mark(struct ftrace_region *region)
{
	walk_symbols(region, NULL);
}

int ftrace_names_load(struct ftrace_region *region)
{
	size_t size = region->count * TYPICAL_NAME_LEN + KSYM_NAME_LEN + sizeof(long);

	lockdep_assert_held(&ftrace_lock);
	for (; !region->names; size *= 2) {
		size_t head = struct_size(region->names, of, region->count);
		struct ftrace_names *names = kvmalloc(head + size, GFP_KERNEL);

		if (!names)
			return -ENOMEM;
		memset(names, 0, head);
		names->text = (char *)names + head;
		names->size = size;
		/* Offset 0 is an empty name, for any site whose symbol no longer exists. */
		names->text[names->used++] = '\0';

		if (walk_symbols(region, names)) {
			region->names = names;
			cached_pages += names_pages(region);
		} else {
			kvfree(names);
		}
	}
	return 0;
}

void ftrace_names_drop(struct ftrace_region *region)
{
	if (!region->names)
		return;
	cached_pages -= names_pages(region);
	kvfree(region->names);
	region->names = NULL;
}

static unsigned long names_shrink_count(struct shrinker *shrinker, struct shrink_control *sc)
{
	return READ_ONCE(cached_pages) ?: SHRINK_EMPTY;
}

static unsigned long names_shrink_scan(struct shrinker *shrinker, struct shrink_control *sc)
{
	struct ftrace_region *region;
	unsigned long freed;

	if (!mutex_trylock(&ftrace_lock))
		return SHRINK_STOP;
	freed = cached_pages;
	for_each_ftrace_region(region)
		ftrace_names_drop(region);
	mutex_unlock(&ftrace_lock);
	return freed;
}

static int __init register_names_shrinker(void)
{
	struct shrinker *shrinker = shrinker_alloc(0, "ftrace-names");

	if (!shrinker)
		return -ENOMEM;
	shrinker->count_objects = names_shrink_count;
	shrinker->scan_objects = names_shrink_scan;
	shrinker_register(shrinker);
	return 0;
}
core_initcall(register_names_shrinker);
