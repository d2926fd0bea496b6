// SPDX-License-Identifier: GPL-2.0
/*
 * Function filters, and the parser for the words that edit them:
 *
 *	[!]NUMBER		a line of available_filter_functions
 *	[!]GLOB			by name, in the kernel and all modules
 *	[!][GLOB]:mod:[!]GLOB	by name, inside or outside the matching modules
 */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "ftrace/sites/sites.h"

/* All filters that are not blank, drafts included, so that freed text can be removed from each. */
static HLIST_HEAD(all_filters);

/* Give @filter a new set, or NULL to make it blank. Returns the old set. */
static struct ftrace_sites *replace_set(struct ftrace_filter *filter, struct ftrace_sites *set)
{
	struct ftrace_sites *old = ftrace_filter_sites(filter);

	lockdep_assert_held(&ftrace_lock);
	if (set && !old)
		hlist_add_head(&filter->link, &all_filters);
	if (old && !set)
		hlist_del(&filter->link);
	rcu_assign_pointer(filter->set, set);
	return old;
}

static int add_mod_filter(struct ftrace_mod_filter **pos, const char *function, const char *module)
{
	size_t function_size = strlen(function) + 1, module_size = strlen(module) + 1;
	struct ftrace_mod_filter *entry;

	entry = kmalloc(struct_size(entry, function, function_size + module_size), GFP_KERNEL);
	if (!entry)
		return -ENOMEM;
	memcpy(entry->function, function, function_size);
	entry->module = memcpy(entry->function + function_size, module, module_size);
	entry->next = *pos;
	*pos = entry;
	return 0;
}

static void del_mod_filter(struct ftrace_mod_filter **pos)
{
	struct ftrace_mod_filter *entry = *pos;

	*pos = entry->next;
	kfree(entry);
}

void ftrace_filter_clear(struct ftrace_filter *filter)
{
	while (filter->waiting)
		del_mod_filter(&filter->waiting);
	ftrace_sites_free(replace_set(filter, NULL));
}

/* @draft must be blank, and stays blank on error. */
int ftrace_filter_copy(struct ftrace_filter *draft, const struct ftrace_filter *from)
{
	struct ftrace_mod_filter **tail = &draft->waiting;
	struct ftrace_sites *set;

	if (ftrace_filter_blank(from))
		return 0;
	set = ftrace_sites_copy(ftrace_filter_sites(from));
	if (!set)
		return -ENOMEM;
	replace_set(draft, set);

	for (const struct ftrace_mod_filter *entry = from->waiting; entry; entry = entry->next) {
		if (add_mod_filter(tail, entry->function, entry->module)) {
			ftrace_filter_clear(draft);
			return -ENOMEM;
		}
		tail = &(*tail)->next;
	}
	return 0;
}

/*
 * As ftrace_filter_copy(), but preallocate so that @count sites can then be removed by
 * address without allocating memory.
 */
int ftrace_filter_copy_prealloc(struct ftrace_filter *draft, const struct ftrace_filter *from,
				unsigned int count)
{
	if (ftrace_filter_blank(from) || from->waiting)
		return ftrace_filter_copy(draft, from);
	replace_set(draft, ftrace_sites_copy_nofail(ftrace_filter_sites(from), count));
	return 0;
}

static void swap_filters(struct ftrace_filter *a, struct ftrace_filter *b)
{
	replace_set(b, replace_set(a, ftrace_filter_sites(b)));
	swap(a->waiting, b->waiting);
}

/*
 * Replace the content of @live with that of @draft, atomically for callbacks. @draft
 * receives the old content, and the caller may only clear it.
 */
void ftrace_filter_commit(struct ftrace_filter *live, struct ftrace_filter *draft)
{
	if (!ftrace_filter_blank(draft))
		ftrace_filter_sites(draft)->published = true;
	swap_filters(live, draft);
}

static int ensure_set(struct ftrace_filter *draft)
{
	if (ftrace_filter_blank(draft))
		replace_set(draft, ftrace_sites_copy(NULL));
	return ftrace_filter_blank(draft) ? -ENOMEM : 0;
}

/* Removing the last entry of a filter makes it blank. */
static void blank_if_empty(struct ftrace_filter *draft)
{
	if (!ftrace_filter_blank(draft) && !ftrace_filter_sites(draft)->count && !draft->waiting)
		ftrace_filter_clear(draft);
}

static int assign_range(struct ftrace_filter *draft, unsigned long from, unsigned long to, bool member)
{
	struct ftrace_sites *set;
	int err;

	if (ftrace_filter_blank(draft) && !member)
		return 0;
	err = ensure_set(draft);
	if (err)
		return err;

	set = ftrace_filter_sites(draft);
	err = ftrace_sites_assign(&set, from, to, member);
	RCU_INIT_POINTER(draft->set, set);
	return err;
}

static unsigned long site_end(const struct ftrace_region *region, unsigned int index)
{
	return index + 1 < region->count ? site_ip(region, index + 1) : site_ip(region, index) + 1;
}

static int add_site(struct ftrace_region *region, unsigned int index, void *draft)
{
	return assign_range(draft, site_ip(region, index), site_end(region, index), true);
}

static int remove_site(struct ftrace_region *region, unsigned int index, void *draft)
{
	return assign_range(draft, site_ip(region, index), site_end(region, index), false);
}

/* Returns -EINVAL if @ip has no site, and -ENOENT on removing a site that is not in @draft. */
int ftrace_filter_edit_ip(struct ftrace_filter *draft, unsigned long ip, bool add)
{
	struct ftrace_region *region;
	int err;

	ip = ftrace_location(ip);
	region = ftrace_region_of(ip);
	if (!region)
		return -EINVAL;
	if (add)
		return add_site(region, ftrace_site_index(region, ip), draft);
	if (!ftrace_filter_has(draft, ip, false))
		return -ENOENT;

	err = remove_site(region, ftrace_site_index(region, ip), draft);
	blank_if_empty(draft);
	return err;
}

int ftrace_filter_edit_set(struct ftrace_filter *draft, const struct ftrace_sites *set, bool add)
{
	int err = 0;

	for (unsigned int i = 0; !err && i < set->count; i += 2)
		if (set->edges[i] != set->edges[i + 1])
			err = assign_range(draft, set->edges[i], set->edges[i + 1], add);
	if (!add)
		blank_if_empty(draft);
	return err;
}

static int edit_number(struct ftrace_filter *draft, const char *word, bool add, struct refusal *why)
{
	struct ftrace_region *region = NULL;
	unsigned long number;
	unsigned int index;

	if (!kstrtoul(word, 10, &number) && number)
		region = ftrace_nth_site(number - 1, &index);
	if (!region)
		return refuse(why, -EINVAL, "available_filter_functions has no line '%s'", word);
	return add ? add_site(region, index, draft) : remove_site(region, index, draft);
}

static int add_waiting(struct ftrace_filter *draft, const struct ftrace_pattern *pattern,
		       struct refusal *why)
{
	struct ftrace_mod_filter **pos;
	unsigned int count = 0;

	for (pos = &draft->waiting; *pos; pos = &(*pos)->next, count++)
		if (!strcmp((*pos)->function, pattern->function) &&
		    !strcmp((*pos)->module, pattern->module))
			return 0;
	if (count == FTRACE_MOD_FILTERS)
		return refuse(why, -ENOSPC, "Cannot wait for '%s': %d patterns are waiting already",
			      pattern->module, FTRACE_MOD_FILTERS);
	return ensure_set(draft) ?: add_mod_filter(pos, pattern->function, pattern->module);
}

static bool remove_waiting(struct ftrace_filter *draft, const struct ftrace_pattern *pattern)
{
	struct ftrace_mod_filter **pos = &draft->waiting;
	bool any = !*pattern->function || !strcmp(pattern->function, "*");
	bool found = false;

	while (*pos) {
		if (!strcmp((*pos)->module, pattern->module) &&
		    (any || !strcmp((*pos)->function, pattern->function))) {
			del_mod_filter(pos);
			found = true;
		} else {
			pos = &(*pos)->next;
		}
	}
	return found;
}

static bool module_is_absent(const struct ftrace_pattern *pattern)
{
	struct ftrace_region *region;

	for_each_ftrace_region(region)
		if (ftrace_pattern_covers(pattern, region))
			return false;
	return true;
}

static int edit_pattern(struct ftrace_filter *draft, const struct ftrace_pattern *pattern, bool add,
			struct refusal *why)
{
	int found;

	if (add && pattern->module && module_is_absent(pattern))
		return add_waiting(draft, pattern, why);

	found = ftrace_match(pattern, add ? add_site : remove_site, draft);
	if (found < 0)
		return found;
	if (!add && pattern->module)
		found += remove_waiting(draft, pattern);
	return found ? 0 : ftrace_no_match(pattern, why);
}

static int edit_in_module(struct ftrace_filter *draft, const char *word, const char *colon, bool add,
			  struct refusal *why)
{
	struct ftrace_pattern pattern;
	int err;

	if (!str_has_prefix(colon, ":mod:") && strcmp(colon, ":mod"))
		return refuse(why, -EINVAL, "'%s' is not allowed here: only ':mod:' is", colon);
	pattern.module = colon[4] ? colon + 5 : "";
	if (!*pattern.module || strchr(pattern.module, ':'))
		return refuse(why, -EINVAL, "'%s' needs one module name after ':mod:'", word);

	pattern.function = kmemdup_nul(word, colon - word, GFP_KERNEL);
	if (!pattern.function)
		return -ENOMEM;
	err = edit_pattern(draft, &pattern, add, why);
	kfree(pattern.function);
	return err;
}

/* Apply one word to @draft. The syntax is at the top of this file. */
int ftrace_filter_edit(struct ftrace_filter *draft, const char *word, struct refusal *why)
{
	const char *colon = strchr(word, ':');
	bool add = *word != '!';
	int err;

	lockdep_assert_held(&ftrace_lock);
	if (strlen(word) > FTRACE_WORD_MAX)
		return refuse(why, -EINVAL, "'%.32s...' is longer than %d characters", word,
			      FTRACE_WORD_MAX);
	word += !add;

	if (!*word)
		err = refuse(why, -EINVAL, "'!' needs a function after it");
	else if (colon)
		err = edit_in_module(draft, word, colon, add, why);
	else if (isdigit(*word))
		err = edit_number(draft, word, add, why);
	else
		err = edit_pattern(draft, &(struct ftrace_pattern){ word }, add, why);

	if (!err && !add)
		blank_if_empty(draft);
	return err;
}

/*
 * Add to @draft the functions of @mod that its waiting patterns select, and drop those
 * patterns. Returns the number of patterns that applied to @mod, or -ENOMEM.
 */
static int apply_waiting(struct ftrace_filter *draft, struct module *mod)
{
	struct ftrace_mod_filter **pos = &draft->waiting;
	int resolved = 0;

	while (*pos) {
		struct ftrace_pattern pattern = { (*pos)->function, (*pos)->module };
		struct ftrace_region *region;
		bool covered = false;

		for_each_ftrace_region(region) {
			if (region->mod != mod || !ftrace_pattern_covers(&pattern, region))
				continue;
			if (ftrace_region_match(region, pattern.function, add_site, draft) < 0)
				return -ENOMEM;
			covered = true;
		}
		if (covered)
			del_mod_filter(pos);
		else
			pos = &(*pos)->next;
		resolved += covered;
	}
	return resolved;
}

void ftrace_filter_add_module(struct module *mod)
{
	struct ftrace_filter *filter;

	/* The draft is added at the head of the list, so this walk does not visit it. */
	hlist_for_each_entry(filter, &all_filters, link) {
		struct ftrace_filter draft = {};
		int resolved;

		if (!filter->waiting)
			continue;
		resolved = ftrace_filter_copy(&draft, filter) ?: apply_waiting(&draft, mod);
		if (resolved < 0)
			pr_warn("no memory to apply a filter to module %s\n", module_name(mod));
		if (resolved > 0) {
			ftrace_filter_sites(&draft)->published = ftrace_filter_sites(filter)->published;
			swap_filters(filter, &draft);
		}
		ftrace_filter_clear(&draft);
	}
}

void ftrace_filter_drop_region(const struct ftrace_region *region)
{
	struct ftrace_filter *filter;

	hlist_for_each_entry(filter, &all_filters, link)
		ftrace_sites_erase(ftrace_filter_sites(filter), region->base, region->end);
}
