// SPDX-License-Identifier: GPL-2.0
/*
 * Lists of functions, and the words that edit them:
 *
 *	[!]NUMBER		a line of available_filter_functions
 *	[!]GLOB			by name, anywhere
 *	[!][GLOB]:mod:[!]GLOB	within some modules, or outside them
 */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "ftrace/sites/sites.h"

/* Every list that is not blank, drafts too, so that none outlives a module's text. */
static HLIST_HEAD(filters);

/* Returns the set that @filter had. */
static struct ftrace_sites *install(struct ftrace_filter *filter, struct ftrace_sites *set)
{
	struct ftrace_sites *old = ftrace_filter_sites(filter);

	if (set && !old)
		hlist_add_head(&filter->link, &filters);
	if (old && !set)
		hlist_del(&filter->link);
	rcu_assign_pointer(filter->set, set);
	return old;
}

static int add_wait(struct ftrace_mod_filter **at, const char *function, const char *module)
{
	size_t function_size = strlen(function) + 1, module_size = strlen(module) + 1;
	struct ftrace_mod_filter *wait;

	wait = kmalloc(struct_size(wait, function, function_size + module_size), GFP_KERNEL);
	if (!wait)
		return -ENOMEM;
	memcpy(wait->function, function, function_size);
	wait->module = memcpy(wait->function + function_size, module, module_size);
	wait->next = *at;
	*at = wait;
	return 0;
}

static void drop_wait(struct ftrace_mod_filter **at)
{
	struct ftrace_mod_filter *wait = *at;

	*at = wait->next;
	kfree(wait);
}

void ftrace_filter_clear(struct ftrace_filter *filter)
{
	while (filter->waiting)
		drop_wait(&filter->waiting);
	ftrace_sites_free(install(filter, NULL));
}

/* @draft is blank before, and stays so on error. */
int ftrace_filter_copy(struct ftrace_filter *draft, const struct ftrace_filter *from)
{
	struct ftrace_mod_filter **tail = &draft->waiting;
	struct ftrace_sites *set;

	if (ftrace_filter_blank(from))
		return 0;
	set = ftrace_sites_copy(ftrace_filter_sites(from));
	if (!set)
		return -ENOMEM;
	install(draft, set);

	for (const struct ftrace_mod_filter *wait = from->waiting; wait; wait = wait->next) {
		if (add_wait(tail, wait->function, wait->module)) {
			ftrace_filter_clear(draft);
			return -ENOMEM;
		}
		tail = &(*tail)->next;
	}
	return 0;
}

/* Likewise, for taking @count sites off by address, which then needs no more memory. */
int ftrace_filter_copy_prealloc(struct ftrace_filter *draft, const struct ftrace_filter *from,
				unsigned int count)
{
	if (ftrace_filter_blank(from) || from->waiting)
		return ftrace_filter_copy(draft, from);
	install(draft, ftrace_sites_copy_nofail(ftrace_filter_sites(from), count));
	return 0;
}

static void ftrace_filter_swap(struct ftrace_filter *a, struct ftrace_filter *b)
{
	install(b, install(a, ftrace_filter_sites(b)));
	swap(a->waiting, b->waiting);
}

/* Callbacks see @live change at one stroke. @draft gets its old content, only to be cleared. */
void ftrace_filter_commit(struct ftrace_filter *live, struct ftrace_filter *draft)
{
	if (!ftrace_filter_blank(draft))
		ftrace_filter_sites(draft)->published = true;
	ftrace_filter_swap(live, draft);
}

static int unblank(struct ftrace_filter *draft)
{
	if (ftrace_filter_blank(draft))
		install(draft, ftrace_sites_copy(NULL));
	return ftrace_filter_blank(draft) ? -ENOMEM : 0;
}

/* Taking the last thing off a list makes it blank. */
static void blank_if_empty(struct ftrace_filter *draft)
{
	if (!ftrace_filter_blank(draft) && !ftrace_filter_sites(draft)->count && !draft->waiting)
		ftrace_filter_clear(draft);
}

static int assign(struct ftrace_filter *draft, unsigned long from, unsigned long to, bool member)
{
	struct ftrace_sites *set;
	int err;

	if (ftrace_filter_blank(draft) && !member)
		return 0;
	err = unblank(draft);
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
	return assign(draft, site_ip(region, index), site_end(region, index), true);
}

static int remove_site(struct ftrace_region *region, unsigned int index, void *draft)
{
	return assign(draft, site_ip(region, index), site_end(region, index), false);
}

/* Fails with -EINVAL if @ip has no site, and with -ENOENT on removing one that is not listed. */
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
			err = assign(draft, set->edges[i], set->edges[i + 1], add);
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

static bool is_any(const char *glob)
{
	return !*glob || !strcmp(glob, "*");
}

static int start_waiting(struct ftrace_filter *draft, const struct ftrace_pattern *pattern,
			 struct refusal *why)
{
	struct ftrace_mod_filter **at;
	unsigned int count = 0;

	for (at = &draft->waiting; *at; at = &(*at)->next, count++)
		if (!strcmp((*at)->function, pattern->function) &&
		    !strcmp((*at)->module, pattern->module))
			return 0;
	if (count == FTRACE_MOD_FILTERS)
		return refuse(why, -ENOSPC, "Cannot wait for '%s': %d patterns are waiting already",
			      pattern->module, FTRACE_MOD_FILTERS);
	return unblank(draft) ?: add_wait(at, pattern->function, pattern->module);
}

static bool stop_waiting(struct ftrace_filter *draft, const struct ftrace_pattern *pattern)
{
	struct ftrace_mod_filter **at = &draft->waiting;
	bool found = false;

	while (*at) {
		if (!strcmp((*at)->module, pattern->module) &&
		    (is_any(pattern->function) || !strcmp((*at)->function, pattern->function))) {
			drop_wait(at);
			found = true;
		} else {
			at = &(*at)->next;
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
		return start_waiting(draft, pattern, why);

	found = ftrace_match(pattern, add ? add_site : remove_site, draft);
	if (found < 0)
		return found;
	if (!add && pattern->module)
		found += stop_waiting(draft, pattern);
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

/* Apply one word; see the top of this file. */
int ftrace_filter_edit(struct ftrace_filter *draft, const char *word, struct refusal *why)
{
	const char *colon = strchr(word, ':');
	bool add = *word != '!';
	int err;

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

/* Add to @draft what its waiting patterns select in @mod. Returns how many were for @mod. */
static int resolve_waits(struct ftrace_filter *draft, struct module *mod)
{
	struct ftrace_mod_filter **at = &draft->waiting;
	int resolved = 0;

	while (*at) {
		struct ftrace_pattern pattern = { (*at)->function, (*at)->module };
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
			drop_wait(at);
		else
			at = &(*at)->next;
		resolved += covered;
	}
	return resolved;
}

void ftrace_filter_add_module(struct module *mod)
{
	struct ftrace_filter *filter;

	/* The draft joins the list at its head, behind this walk. */
	hlist_for_each_entry(filter, &filters, link) {
		struct ftrace_filter draft = {};
		int resolved;

		if (!filter->waiting)
			continue;
		resolved = ftrace_filter_copy(&draft, filter) ?: resolve_waits(&draft, mod);
		if (resolved < 0)
			pr_warn("no memory to apply a filter to module %s\n", module_name(mod));
		if (resolved > 0) {
			ftrace_filter_sites(&draft)->published = ftrace_filter_sites(filter)->published;
			ftrace_filter_swap(filter, &draft);
		}
		ftrace_filter_clear(&draft);
	}
}

void ftrace_filter_drop_region(const struct ftrace_region *region)
{
	struct ftrace_filter *filter;

	hlist_for_each_entry(filter, &filters, link)
		ftrace_sites_erase(ftrace_filter_sites(filter), region->base, region->end);
}
