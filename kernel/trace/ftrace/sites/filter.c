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
static struct site_set *install(struct site_filter *filter, struct site_set *set)
{
	struct site_set *old = site_filter_set(filter);

	if (set && !old)
		hlist_add_head(&filter->link, &filters);
	if (old && !set)
		hlist_del(&filter->link);
	rcu_assign_pointer(filter->set, set);
	return old;
}

static int add_wait(struct site_wait **at, const char *function, const char *module)
{
	size_t function_size = strlen(function) + 1, module_size = strlen(module) + 1;
	struct site_wait *wait;

	wait = kmalloc(struct_size(wait, function, function_size + module_size), GFP_KERNEL);
	if (!wait)
		return -ENOMEM;
	memcpy(wait->function, function, function_size);
	wait->module = memcpy(wait->function + function_size, module, module_size);
	wait->next = *at;
	*at = wait;
	return 0;
}

static void drop_wait(struct site_wait **at)
{
	struct site_wait *wait = *at;

	*at = wait->next;
	kfree(wait);
}

void site_filter_clear(struct site_filter *filter)
{
	while (filter->waiting)
		drop_wait(&filter->waiting);
	site_set_free(install(filter, NULL));
}

/* @draft is blank before, and stays so on error. */
int site_filter_copy(struct site_filter *draft, const struct site_filter *from)
{
	struct site_wait **tail = &draft->waiting;
	struct site_set *set;

	if (site_filter_blank(from))
		return 0;
	set = site_set_copy(site_filter_set(from));
	if (!set)
		return -ENOMEM;
	install(draft, set);

	for (const struct site_wait *wait = from->waiting; wait; wait = wait->next) {
		if (add_wait(tail, wait->function, wait->module)) {
			site_filter_clear(draft);
			return -ENOMEM;
		}
		tail = &(*tail)->next;
	}
	return 0;
}

/* Likewise, for taking @count sites off by address, which then needs no more memory. */
int site_filter_copy_to_shrink(struct site_filter *draft, const struct site_filter *from,
			       unsigned int count)
{
	if (site_filter_blank(from) || from->waiting)
		return site_filter_copy(draft, from);
	install(draft, site_set_copy_surely(site_filter_set(from), count));
	return 0;
}

static void site_filter_swap(struct site_filter *a, struct site_filter *b)
{
	install(b, install(a, site_filter_set(b)));
	swap(a->waiting, b->waiting);
}

/* Callbacks see @live change at one stroke. @draft gets its old content, only to be cleared. */
void site_filter_publish(struct site_filter *live, struct site_filter *draft)
{
	if (!site_filter_blank(draft))
		site_filter_set(draft)->published = true;
	site_filter_swap(live, draft);
}

static int unblank(struct site_filter *draft)
{
	if (site_filter_blank(draft))
		install(draft, site_set_copy(NULL));
	return site_filter_blank(draft) ? -ENOMEM : 0;
}

/* Taking the last thing off a list makes it blank. */
static void blank_if_empty(struct site_filter *draft)
{
	if (!site_filter_blank(draft) && !site_filter_set(draft)->count && !draft->waiting)
		site_filter_clear(draft);
}

static int assign(struct site_filter *draft, unsigned long from, unsigned long to, bool member)
{
	struct site_set *set;
	int err;

	if (site_filter_blank(draft) && !member)
		return 0;
	err = unblank(draft);
	if (err)
		return err;

	set = site_filter_set(draft);
	err = site_set_assign(&set, from, to, member);
	RCU_INIT_POINTER(draft->set, set);
	return err;
}

static unsigned long site_end(const struct site_region *region, unsigned int index)
{
	return index + 1 < region->count ? site_ip(region, index + 1) : site_ip(region, index) + 1;
}

static int add_site(struct site_region *region, unsigned int index, void *draft)
{
	return assign(draft, site_ip(region, index), site_end(region, index), true);
}

static int remove_site(struct site_region *region, unsigned int index, void *draft)
{
	return assign(draft, site_ip(region, index), site_end(region, index), false);
}

/* Fails with -EINVAL if @ip has no site, and with -ENOENT on removing one that is not listed. */
int site_filter_edit_ip(struct site_filter *draft, unsigned long ip, bool add)
{
	struct site_region *region;
	int err;

	ip = ftrace_location(ip);
	region = site_region_of(ip);
	if (!region)
		return -EINVAL;
	if (add)
		return add_site(region, site_index_from(region, ip), draft);
	if (!site_filter_has(draft, ip, false))
		return -ENOENT;

	err = remove_site(region, site_index_from(region, ip), draft);
	blank_if_empty(draft);
	return err;
}

int site_filter_edit_set(struct site_filter *draft, const struct site_set *set, bool add)
{
	int err = 0;

	for (unsigned int i = 0; !err && i < set->count; i += 2)
		if (set->edges[i] != set->edges[i + 1])
			err = assign(draft, set->edges[i], set->edges[i + 1], add);
	if (!add)
		blank_if_empty(draft);
	return err;
}

static int edit_number(struct site_filter *draft, const char *word, bool add, struct refusal *why)
{
	struct site_region *region = NULL;
	unsigned long number;
	unsigned int index;

	if (!kstrtoul(word, 10, &number) && number)
		region = site_by_number(number - 1, &index);
	if (!region)
		return refuse(why, -EINVAL, "available_filter_functions has no line '%s'", word);
	return add ? add_site(region, index, draft) : remove_site(region, index, draft);
}

static bool is_any(const char *glob)
{
	return !*glob || !strcmp(glob, "*");
}

static int start_waiting(struct site_filter *draft, const struct site_pattern *pattern,
			 struct refusal *why)
{
	struct site_wait **at;
	unsigned int count = 0;

	for (at = &draft->waiting; *at; at = &(*at)->next, count++)
		if (!strcmp((*at)->function, pattern->function) &&
		    !strcmp((*at)->module, pattern->module))
			return 0;
	if (count == SITE_WAITING_MAX)
		return refuse(why, -ENOSPC, "Cannot wait for '%s': %d patterns are waiting already",
			      pattern->module, SITE_WAITING_MAX);
	return unblank(draft) ?: add_wait(at, pattern->function, pattern->module);
}

static bool stop_waiting(struct site_filter *draft, const struct site_pattern *pattern)
{
	struct site_wait **at = &draft->waiting;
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

static bool module_is_absent(const struct site_pattern *pattern)
{
	struct site_region *region;

	for_each_site_region(region)
		if (site_pattern_covers(pattern, region))
			return false;
	return true;
}

static int edit_pattern(struct site_filter *draft, const struct site_pattern *pattern, bool add,
			struct refusal *why)
{
	int found;

	if (add && pattern->module && module_is_absent(pattern))
		return start_waiting(draft, pattern, why);

	found = sites_match(pattern, add ? add_site : remove_site, draft);
	if (found < 0)
		return found;
	if (!add && pattern->module)
		found += stop_waiting(draft, pattern);
	return found ? 0 : sites_explain_miss(pattern, why);
}

static int edit_in_module(struct site_filter *draft, const char *word, const char *colon, bool add,
			  struct refusal *why)
{
	struct site_pattern pattern;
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
int site_filter_edit(struct site_filter *draft, const char *word, struct refusal *why)
{
	const char *colon = strchr(word, ':');
	bool add = *word != '!';
	int err;

	if (strlen(word) > SITE_WORD_MAX)
		return refuse(why, -EINVAL, "'%.32s...' is longer than %d characters", word,
			      SITE_WORD_MAX);
	word += !add;

	if (!*word)
		err = refuse(why, -EINVAL, "'!' needs a function after it");
	else if (colon)
		err = edit_in_module(draft, word, colon, add, why);
	else if (isdigit(*word))
		err = edit_number(draft, word, add, why);
	else
		err = edit_pattern(draft, &(struct site_pattern){ word }, add, why);

	if (!err && !add)
		blank_if_empty(draft);
	return err;
}

/* Add to @draft what its waiting patterns select in @mod. Returns how many were for @mod. */
static int resolve_waits(struct site_filter *draft, struct module *mod)
{
	struct site_wait **at = &draft->waiting;
	int resolved = 0;

	while (*at) {
		struct site_pattern pattern = { (*at)->function, (*at)->module };
		struct site_region *region;
		bool covered = false;

		for_each_site_region(region) {
			if (region->mod != mod || !site_pattern_covers(&pattern, region))
				continue;
			if (site_region_match(region, pattern.function, add_site, draft) < 0)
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

void site_filters_module_came(struct module *mod)
{
	struct site_filter *filter;

	/* The draft joins the list at its head, behind this walk. */
	hlist_for_each_entry(filter, &filters, link) {
		struct site_filter draft = {};
		int resolved;

		if (!filter->waiting)
			continue;
		resolved = site_filter_copy(&draft, filter) ?: resolve_waits(&draft, mod);
		if (resolved < 0)
			pr_warn("no memory to apply a filter to module %s\n", module_name(mod));
		if (resolved > 0) {
			site_filter_set(&draft)->published = site_filter_set(filter)->published;
			site_filter_swap(filter, &draft);
		}
		site_filter_clear(&draft);
	}
}

void site_filters_region_went(const struct site_region *region)
{
	struct site_filter *filter;

	hlist_for_each_entry(filter, &filters, link)
		site_set_erase(site_filter_set(filter), region->base, region->end);
}
