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

void ftrace_filter_clear(struct ftrace_filter *filter)
{
	ftrace_words_free(&filter->waiting);
	ftrace_sites_free(replace_set(filter, NULL));
}

/* @draft must be blank, and stays blank on error. */
int ftrace_filter_copy(struct ftrace_filter *draft, const struct ftrace_filter *from)
{
	struct ftrace_sites *set;

	if (ftrace_filter_blank(from))
		return 0;
	set = ftrace_sites_copy(ftrace_filter_sites(from));
	if (!set)
		return -ENOMEM;
	replace_set(draft, set);

	if (ftrace_words_copy(&draft->waiting, from->waiting)) {
		ftrace_filter_clear(draft);
		return -ENOMEM;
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

static bool has_sites(const struct ftrace_filter *draft)
{
	return !ftrace_filter_blank(draft) && ftrace_filter_sites(draft)->count;
}

/*
 * Removing the last word makes a filter blank. So does removing the last function, unless the
 * filter waits for a module.
 */
static void blank_if_empty(struct ftrace_filter *draft, bool had_sites)
{
	if (!has_sites(draft) && (!draft->waiting || (had_sites && !ftrace_words_any_absent(draft->waiting))))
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
	blank_if_empty(draft, true);
	return err;
}

int ftrace_filter_edit_set(struct ftrace_filter *draft, const struct ftrace_sites *set, bool add)
{
	bool had_sites = has_sites(draft);
	int err = 0;

	for (unsigned int i = 0; !err && i < set->count; i += 2)
		if (set->edges[i] != set->edges[i + 1])
			err = assign_range(draft, set->edges[i], set->edges[i + 1], add);
	if (!add)
		blank_if_empty(draft, had_sites);
	return err;
}

/* Keep a copy of @word for later loads. The functions that are loaded now do not change. */
int ftrace_filter_add_word(struct ftrace_filter *draft, const struct ftrace_mod_word *word,
			   struct refusal *why)
{
	return ensure_set(draft) ?: ftrace_words_add(&draft->waiting, word, why);
}

/* What is done with the functions that a word selects. */
struct filter_edit {
	struct ftrace_filter *draft;
	bool add;
	enum ftrace_keep keep;
	struct refusal *why;
};

static int keep_word(const struct filter_edit *edit, const struct ftrace_pattern *pattern, bool loaded)
{
	struct ftrace_mod_word word = { .pattern = *pattern, .add = true, .applied = loaded };
	bool optional = loaded && edit->keep == KEEP_ALL;
	int err = ftrace_filter_add_word(edit->draft, &word, optional ? NULL : edit->why);

	return optional && err == -ENOSPC ? 0 : err;
}

/* Whether a word without ":mod:" that has matched in @region bears on the next load there. */
static bool outlives_region(const struct filter_edit *edit, const struct ftrace_region *region)
{
	return region->mod && (edit->add ? edit->keep == KEEP_ALL : !!edit->draft->waiting);
}

static int edit_next_load(const struct filter_edit *edit, const struct ftrace_region *region,
			  const char *function)
{
	struct ftrace_pattern pattern = { function, module_name(region->mod) };
	int err = edit->add ? keep_word(edit, &pattern, true) :
			      ftrace_words_remove(&edit->draft->waiting, &pattern, edit->why);

	return min(err, 0);
}

static int edit_number(const struct filter_edit *edit, const char *word)
{
	struct ftrace_region *region = NULL;
	unsigned long number;
	unsigned int index;
	int err;

	if (!kstrtoul(word, 10, &number) && number)
		region = ftrace_nth_site(number - 1, &index);
	if (!region)
		return refuse(edit->why, -EINVAL, "available_filter_functions has no line '%s'", word);
	err = (edit->add ? add_site : remove_site)(region, index, edit->draft);
	if (err || !outlives_region(edit, region))
		return err;
	return ftrace_names_load(region) ?: edit_next_load(edit, region, site_name(region, index));
}

/* Returns the number of functions that match, or an error. */
static int edit_loaded(const struct filter_edit *edit, const struct ftrace_pattern *pattern)
{
	struct ftrace_region *region;
	int found = 0;

	for_each_ftrace_region(region) {
		int count, err = 0;

		if (!ftrace_pattern_covers(pattern, region))
			continue;
		count = ftrace_region_match(region, pattern->function, edit->add ? add_site : remove_site,
					    edit->draft);
		if (count > 0 && !pattern->module && outlives_region(edit, region))
			err = edit_next_load(edit, region, pattern->function);
		if (count < 0 || err)
			return err ?: count;
		found += count;
	}
	return found;
}

static int edit_pattern(const struct filter_edit *edit, const struct ftrace_pattern *pattern)
{
	int words = 0, found;

	if (edit->add && pattern->module && ftrace_module_is_absent(pattern))
		return keep_word(edit, pattern, false);
	if (!edit->add)
		words = ftrace_words_remove(&edit->draft->waiting, pattern, edit->why);
	found = words < 0 ? words : edit_loaded(edit, pattern);
	if (found < 0)
		return found;
	if (!found && !words)
		return ftrace_no_match(pattern, edit->why);
	return edit->add && pattern->module && edit->keep != KEEP_WAITING ? keep_word(edit, pattern, true) : 0;
}

static int edit_in_module(const struct filter_edit *edit, const char *word, const char *colon)
{
	struct refusal *why = edit->why;
	struct ftrace_pattern pattern;
	int err;

	if (!str_has_prefix(colon, ":mod:") && strcmp(colon, ":mod"))
		return refuse(why, -EINVAL, "'%s' is not allowed here: only ':mod:' is", colon);
	pattern.module = colon[4] ? colon + 5 : "";
	if (!*pattern.module || strchr(pattern.module, ':'))
		return refuse(why, -EINVAL, "'%s' needs one module name after ':mod:'", word);
	if (strchr(pattern.module, '/') || strstr(pattern.module, ".ko"))
		return refuse(why, -EINVAL, "':mod:' takes the name of a module, but '%s' is that of a file",
			      pattern.module);

	pattern.function = kmemdup_nul(word, colon - word, GFP_KERNEL);
	if (!pattern.function)
		return -ENOMEM;
	err = edit_pattern(edit, &pattern);
	kfree(pattern.function);
	return err;
}

/* Apply one word to @draft. The syntax is at the top of this file. */
int ftrace_filter_edit_keep(struct ftrace_filter *draft, const char *word, enum ftrace_keep keep,
			    struct refusal *why)
{
	const char *colon = strchr(word, ':');
	bool add = *word != '!';
	struct filter_edit edit = { draft, add, keep, why };
	bool had_sites = has_sites(draft);
	int err;

	lockdep_assert_held(&ftrace_lock);
	if (strlen(word) > FTRACE_WORD_MAX)
		return refuse(why, -EINVAL, "'%.32s...' is longer than %d characters", word,
			      FTRACE_WORD_MAX);
	word += !add;

	if (!*word)
		err = refuse(why, -EINVAL, "'!' needs a function after it");
	else if (colon)
		err = edit_in_module(&edit, word, colon);
	else if (isdigit(*word))
		err = edit_number(&edit, word);
	else
		err = edit_pattern(&edit, &(struct ftrace_pattern){ word });

	if (!err && !add)
		blank_if_empty(draft, had_sites);
	return err;
}

int ftrace_filter_edit(struct ftrace_filter *draft, const char *word, struct refusal *why)
{
	return ftrace_filter_edit_keep(draft, word, KEEP_WAITING, why);
}

static int apply_words(struct ftrace_filter *draft, struct module *mod)
{
	struct ftrace_region *region;
	struct ftrace_mod_word *word;

	for_each_ftrace_region(region) {
		if (region->mod != mod)
			continue;
		for_each_mod_word(word, draft->waiting) {
			if (!ftrace_pattern_covers(&word->pattern, region))
				continue;
			if (ftrace_region_match(region, word->pattern.function,
						word->add ? add_site : remove_site, draft) < 0)
				return -ENOMEM;
			word->applied = true;
		}
	}
	return 0;
}

void ftrace_filter_add_module(struct module *mod)
{
	struct ftrace_pattern all = { "", module_name(mod) };
	struct ftrace_filter *filter;

	/* The draft is added at the head of the list, so this walk does not visit it. */
	hlist_for_each_entry(filter, &all_filters, link) {
		struct ftrace_filter draft = {};

		if (!ftrace_words_may_select(filter->waiting, &all))
			continue;
		if (ftrace_filter_copy(&draft, filter) || apply_words(&draft, mod)) {
			pr_warn("no memory to apply a filter to module %s\n", module_name(mod));
		} else {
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
