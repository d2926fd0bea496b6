// SPDX-License-Identifier: GPL-2.0
/* Finding the call sites that match a function name or a glob. */
#include <linux/bsearch.h>
#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/trace_symbols.h>

#include "ftrace/sites/sites.h"
#include "lib/symbol_names.h"

bool ftrace_is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[\\");
}

/* A mask of characters that every match of @glob contains. It rejects most names cheaply. */
static u32 required_chars(const char *glob)
{
	u32 chars = 0;

	for (; *glob && *glob != '[' && *glob != '\\'; glob++)
		if (*glob != '*' && *glob != '?')
			chars |= kallsyms_char_bit(*glob);
	return chars;
}

/* The same result as glob_match(), which is slow to find the character after a leading star. */
static bool name_matches(const char *glob, const char *name)
{
	if (glob[0] == '*' && (isalnum(glob[1]) || glob[1] == '_'))
		name = strchr(name, glob[1]);
	return name && glob_match(glob, name);
}

/*
 * A leading '!' inverts @pattern. @name is NULL for the kernel. As in modprobe, '-' and '_'
 * are equivalent in the name of a module.
 */
bool ftrace_module_matches(const char *pattern, const char *name)
{
	bool inverted = *pattern == '!';

	pattern += inverted;
	if (!name)
		return inverted;
	return inverted != (ftrace_is_glob(pattern) ? glob_match(pattern, name) : parameq(pattern, name));
}

bool ftrace_pattern_covers(const struct ftrace_pattern *pattern, const struct ftrace_region *region)
{
	return !pattern->module ||
	       ftrace_module_matches(pattern->module, region->mod ? module_name(region->mod) : NULL);
}

bool ftrace_module_is_absent(const struct ftrace_pattern *pattern)
{
	struct ftrace_region *region;

	for_each_ftrace_region(region)
		if (ftrace_pattern_covers(pattern, region))
			return false;
	return true;
}

struct name_search {
	struct ftrace_region *region;
	const char *name;
	site_visitor visit;
	void *data;
	int found;
	bool exact;
};

static int visit_if_site(void *data, const char *symbol, unsigned long addr)
{
	struct name_search *search = data;
	struct ftrace_region *region = search->region;
	unsigned int index = ftrace_site_index(region, addr);
	char listed[KSYM_NAME_LEN];

	/* An exact match is visited first, and excludes names with a compiler's suffix. */
	if (strcmp(symbol, search->name) && (search->exact || !symbol_has_name(symbol, search->name)))
		return 0;
	if (index == region->count || site_ip(region, index) - addr > FTRACE_MCOUNT_MAX_OFFSET)
		return 0;
	/* Reject aliases, or the filter would read back differently from what was written. */
	if (!region->names && lookup_symbol_name(addr, listed))
		return 0;
	if (strcmp(region->names ? site_name(region, index) : listed, symbol))
		return 0;

	search->exact = !strcmp(symbol, search->name);
	search->found++;
	return search->visit(region, index, search->data);
}

static bool has_exact_name(const struct ftrace_region *region, const char *name)
{
	for (unsigned int i = 0; i < region->count; i++)
		if (!strcmp(site_name(region, i), name))
			return true;
	return false;
}

/*
 * Returns whether @name selects the site. An exact match excludes names with a compiler's
 * suffix, so that writing a filter's content back selects no additional functions.
 */
static bool site_has_name(const struct ftrace_region *region, unsigned int index, const char *name)
{
	const char *sym = site_name(region, index);

	return symbol_has_name(sym, name) && (!strcmp(sym, name) || !has_exact_name(region, name));
}

/* As ftrace_match(), in one region. */
int ftrace_region_match(struct ftrace_region *region, const char *function, site_visitor visit,
			void *data)
{
	struct name_search search = { region, function, visit, data };
	bool glob = !*function || ftrace_is_glob(function);
	u32 needed = required_chars(function);
	const struct ftrace_names *names;
	int err, found = 0;

	if (!*function)
		function = "*";
	/* kallsyms can search the kernel's symbols by name, so one name needs no name cache. */
	if (!region->mod && !glob)
		return kallsyms_on_each_variant(visit_if_site, function, &search) ?: search.found;

	err = ftrace_names_load(region);
	if (err)
		return err;
	names = region->names;

	for (unsigned int i = 0, count = region->count; i < count; i++) {
		if (needed & names->of[i].absent)
			continue;
		if (glob ? !name_matches(function, site_name(region, i)) :
			   !site_has_name(region, i, function))
			continue;
		err = visit(region, i, data);
		if (err)
			return err;
		found++;
	}
	cond_resched();
	return found;
}

/**
 * ftrace_match - visit the sites that a pattern selects
 * @pattern: the pattern
 * @visit: called for each site; returns 0 to continue, or a negative error to stop
 * @data: passed to @visit
 *
 * Return: the number of sites visited, or a negative error.
 */
int ftrace_match(const struct ftrace_pattern *pattern, site_visitor visit, void *data)
{
	struct ftrace_region *region;
	int found = 0;

	lockdep_assert_held(&ftrace_lock);
	for_each_ftrace_region(region) {
		int count;

		if (!ftrace_pattern_covers(pattern, region))
			continue;
		count = ftrace_region_match(region, pattern->function, visit, data);
		if (count < 0)
			return count;
		found += count;
	}
	return found;
}

static int visit_variant(struct ftrace_region *region, unsigned int index, void *data)
{
	const char **name = data;

	if (!symbol_is_variant_of(site_name(region, index), *name))
		return 0;
	*name = site_name(region, index);
	return -EEXIST;
}

/* Returns the name of a traceable variant of the function, such as name.isra.0, or NULL. */
static const char *find_variant(const struct ftrace_pattern *pattern)
{
	char *glob __free(kfree) = kasprintf(GFP_KERNEL, "%s.*", pattern->function);
	struct ftrace_pattern variants = { .function = glob, .module = pattern->module };
	const char *name = pattern->function;

	return glob && ftrace_match(&variants, visit_variant, &name) == -EEXIST ? name : NULL;
}

static const char *name_at(unsigned long addr)
{
	unsigned long ip = ftrace_location(addr);
	struct ftrace_region *region = ftrace_region_of(ip);

	if (!region || ftrace_names_load(region))
		return NULL;
	return site_name(region, ftrace_site_index(region, ip));
}

/* Explain in @why, if it is not NULL, why @pattern matched nothing. Returns -EINVAL. */
int ftrace_no_match(const struct ftrace_pattern *pattern, struct refusal *why)
{
	const char *name = pattern->function, *other;
	unsigned long addr;

	if (!why)
		return -EINVAL;

	other = ftrace_is_glob(name) ? NULL : find_variant(pattern);
	if (other)
		return refuse(why, -EINVAL, "No function '%s': the compiler renamed it to '%s'",
			      name, other);
	if (pattern->module)
		return refuse(why, -EINVAL, "No traceable function matches '%s' in module '%s'",
			      name, pattern->module);
	if (ftrace_is_glob(name))
		return refuse(why, -EINVAL, "No traceable function matches '%s'", name);

	addr = kallsyms_lookup_name(name);
	if (!addr)
		return refuse(why, -EINVAL, "No function '%s': misspelt, inlined, or not loaded", name);
	other = name_at(addr);
	if (other)
		return refuse(why, -EINVAL, "'%s' is an alias: the function is listed as '%s'",
			      name, other);
	return refuse(why, -EINVAL, "'%s' cannot be traced: it has no call site", name);
}

struct symbol_search {
	const char **names;
	unsigned long *addrs;
	size_t count, missing;
};

static int cmp_name(const void *name, const void *entry)
{
	return strcmp(name, *(const char *const *)entry);
}

static int resolve_symbol(void *data, const char *name, unsigned long addr)
{
	struct symbol_search *search = data;
	const char **entry = bsearch(name, search->names, search->count, sizeof(*entry), cmp_name);

	if (entry && !search->addrs[entry - search->names] && ftrace_location(addr)) {
		search->addrs[entry - search->names] = addr;
		search->missing--;
	}
	return !search->missing;
}

/**
 * ftrace_lookup_symbols - find the addresses of traceable functions
 * @sorted_syms: the names of the functions, in strcmp() order
 * @cnt: the number of names
 * @addrs: receives an address for each name
 *
 * Return: 0, or -ESRCH if any function is missing.
 */
int ftrace_lookup_symbols(const char **sorted_syms, size_t cnt, unsigned long *addrs)
{
	struct symbol_search search = { sorted_syms, addrs, cnt, cnt };

	memset(addrs, 0, cnt * sizeof(*addrs));
	for (size_t i = 0; i < cnt; i++) {
		kallsyms_on_each_variant(resolve_symbol, sorted_syms[i], &search);
		cond_resched();
	}
	if (search.missing)
		module_kallsyms_on_each_symbol(NULL, resolve_symbol, &search);
	return search.missing ? -ESRCH : 0;
}
