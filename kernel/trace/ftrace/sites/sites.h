/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Call sites: the table of their addresses, their names, and the filters that select
 * them. A call site is the patchable NOP or call at the entry of a function.
 *
 * Everything here needs ftrace_lock unless its comment says otherwise.
 */
#ifndef _TRACE_FTRACE_SITES_SITES_H
#define _TRACE_FTRACE_SITES_SITES_H

#include <linux/cleanup.h>
#include <linux/ftrace.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>

#include "ftrace/sites/set.h"
#include "lib/error_log.h"

/* Protects the site table, the names, all filters and all ops. Taken before text_mutex. */
extern struct mutex ftrace_lock;

/* table.c */

enum {
	SITE_TOUCHED	= BIT(0),	/* has had a callback since boot */
	SITE_REDIRECTED	= BIT(1),	/* has had an IPMODIFY ops or a direct call */
	SITE_BROKEN	= BIT(2),	/* held unexpected bytes, and is never patched again */
	SITE_NAMED	= BIT(3),	/* is the entry of a function that kallsyms knows */
};

struct site {
	u32 offset;	/* from the base of its region */
	u16 route;	/* ID of its route (see ops/route.c); 0 for a NOP */
	u16 flags;
};

/*
 * The sites of one range of text that is freed as a unit, sorted by address. The kernel
 * and each module have one region for their init text and one for the rest.
 */
struct ftrace_region {
	struct list_head link;
	unsigned long base, end;
	struct module *mod;
	struct ftrace_names *names;
	struct rcu_head rcu;
	unsigned int count;
	struct site sites[];
};

/* The kernel's regions, then those of the modules in load order. */
extern struct list_head ftrace_regions;

#define for_each_ftrace_region(region) list_for_each_entry(region, &ftrace_regions, link)

static inline unsigned long site_ip(const struct ftrace_region *region, unsigned int index)
{
	return region->base + region->sites[index].offset;
}

struct ftrace_region *ftrace_region_add(struct module *mod, unsigned long base, unsigned long end,
					const unsigned long *entries, unsigned long count);
void ftrace_region_remove(struct ftrace_region *region);
struct ftrace_region *ftrace_region_of(unsigned long ip);
unsigned int ftrace_site_index(const struct ftrace_region *region, unsigned long ip);
unsigned int ftrace_sites_next(const struct ftrace_sites *set, const struct ftrace_region *region,
			       unsigned int index);
struct ftrace_region *ftrace_nth_site(unsigned long number, unsigned int *index);

/* patch.c */

/* Set by ftrace_kill(), and never cleared. */
extern bool ftrace_disabled;

/* The nanoseconds that ftrace_init_nops() has spent on the kernel, and on modules. */
extern atomic64_t ftrace_nop_times[2];

void ftrace_init_nops(const unsigned long *entries, unsigned long count, unsigned long base,
		      unsigned long end);
bool ftrace_patch_site(struct ftrace_region *region, unsigned int index, unsigned long from,
		       unsigned long to);
void ftrace_patch_finish(void);

/* names.c */

/*
 * The cached names of a region's sites. After ftrace_names_load(), they stay valid until
 * ftrace_lock is released.
 */
struct ftrace_names {
	char *text;
	size_t used, size;
	struct {
		u32 offset;	/* of the name in @text */
		u32 absent;	/* complement of the kallsyms_char_bit() of all its characters */
	} of[];
};

static inline const char *site_name(const struct ftrace_region *region, unsigned int index)
{
	return region->names->text + region->names->of[index].offset;
}

/* The kernel's names are cached in order, so the next one says where this one ends. */
static inline size_t site_name_length(const struct ftrace_region *region, unsigned int index)
{
	const struct ftrace_names *names = region->names;

	if (region->mod || index + 1 == region->count || !names->of[index].offset ||
	    !names->of[index + 1].offset)
		return strlen(site_name(region, index));
	return names->of[index + 1].offset - names->of[index].offset - 1;
}

int ftrace_names_load(struct ftrace_region *region);
void ftrace_names_drop(struct ftrace_region *region);
void ftrace_names_mark(struct ftrace_region *region);

/* match.c */

struct ftrace_pattern {
	const char *function;	/* a name or a glob; empty for any */
	const char *module;	/* a name or a glob, inverted by a leading '!'; NULL for any */
};

typedef int (*site_visitor)(struct ftrace_region *region, unsigned int index, void *data);

bool ftrace_is_glob(const char *pattern);
bool ftrace_module_matches(const char *pattern, const char *name);
bool ftrace_module_is_absent(const struct ftrace_pattern *pattern);
bool ftrace_pattern_covers(const struct ftrace_pattern *pattern, const struct ftrace_region *region);
int ftrace_match(const struct ftrace_pattern *pattern, site_visitor visit, void *data);
int ftrace_region_match(struct ftrace_region *region, const char *function, site_visitor visit,
			void *data);
int ftrace_no_match(const struct ftrace_pattern *pattern, struct refusal *why);

/* words.c */

#define FTRACE_MOD_WORDS	8192

/*
 * A "function:mod:module" word that a filter keeps. Whenever a module is loaded, the words
 * that name it are applied in their order.
 */
struct ftrace_mod_word {
	struct ftrace_mod_word *next;
	struct ftrace_pattern pattern;
	long count;		/* of a function command */
	bool add;		/* if false, it is an exception to earlier words */
	bool applied;		/* its module is loaded, or has been */
	char text[];
};

#define for_each_mod_word(word, first) for (word = (first); word; word = word->next)

/* The first two return -ENOSPC or -ENOMEM if a word cannot be kept. */
int ftrace_words_add(struct ftrace_mod_word **words, const struct ftrace_mod_word *word,
		     struct refusal *why);
int ftrace_words_remove(struct ftrace_mod_word **words, const struct ftrace_pattern *pattern,
			struct refusal *why);
int ftrace_words_copy(struct ftrace_mod_word **to, const struct ftrace_mod_word *from);
void ftrace_words_free(struct ftrace_mod_word **words);
bool ftrace_words_may_select(const struct ftrace_mod_word *words, const struct ftrace_pattern *pattern);
bool ftrace_words_any_absent(const struct ftrace_mod_word *words);
bool ftrace_word_is_listed(const struct ftrace_mod_word *words, const struct ftrace_mod_word *word,
			   bool after_unload);

/* filter.c */

#define FTRACE_WORD_MAX		(KSYM_NAME_LEN + 128)

/*
 * A list of functions, such as the content of set_ftrace_filter. It is updated as modules
 * are loaded and unloaded. A zeroed structure is a blank filter. Call
 * ftrace_filter_clear() before freeing the memory of a filter.
 *
 * Blank is not the same as empty. A filter whose functions have all been unloaded, or are
 * not loaded yet, is empty but not blank, and so does not come to mean "every function".
 *
 * A filter that callbacks read is never edited in place. Copy it to a draft, edit the
 * draft, and pass that to ftrace_filter_commit().
 */
struct ftrace_filter {
	struct ftrace_sites __rcu *set;	/* NULL while blank */
	struct ftrace_mod_word *waiting;	/* for the next load of their modules */
	struct hlist_node link;
};

/* This and ftrace_filter_has() need no lock when called from an ftrace callback. */
static __always_inline bool ftrace_filter_blank(const struct ftrace_filter *filter)
{
	return !rcu_access_pointer(filter->set);
}

/* Returns whether the site at @ip is in @filter, or @if_blank if the filter is blank. */
static __always_inline bool ftrace_filter_has(const struct ftrace_filter *filter, unsigned long ip,
					      bool if_blank)
{
	const struct ftrace_sites *set = rcu_dereference_raw(filter->set);

	return set ? ftrace_sites_has(set, ip) : if_blank;
}

static inline struct ftrace_sites *ftrace_filter_sites(const struct ftrace_filter *filter)
{
	return rcu_dereference_protected(filter->set, lockdep_is_held(&ftrace_lock));
}

int ftrace_filter_copy(struct ftrace_filter *draft, const struct ftrace_filter *from);
int ftrace_filter_copy_prealloc(struct ftrace_filter *draft, const struct ftrace_filter *from,
				unsigned int count);
void ftrace_filter_commit(struct ftrace_filter *live, struct ftrace_filter *draft);
void ftrace_filter_clear(struct ftrace_filter *filter);

/* Which words a filter keeps for later loads. Each of these includes those before it. */
enum ftrace_keep {
	KEEP_WAITING,		/* those for a module that is not loaded */
	KEEP_MOD_WORDS,		/* every ":mod:" word. An IPMODIFY ops can have none. */
	KEEP_ALL,		/* any word, for the modules in which it matches, while there is room */
};

/* After an error, these may leave the draft partly edited. */
int ftrace_filter_edit(struct ftrace_filter *draft, const char *word, struct refusal *why);
int ftrace_filter_edit_keep(struct ftrace_filter *draft, const char *word, enum ftrace_keep keep,
			    struct refusal *why);
int ftrace_filter_edit_ip(struct ftrace_filter *draft, unsigned long ip, bool add);
int ftrace_filter_edit_set(struct ftrace_filter *draft, const struct ftrace_sites *set, bool add);
int ftrace_filter_add_word(struct ftrace_filter *draft, const struct ftrace_mod_word *word,
			   struct refusal *why);

void ftrace_filter_add_module(struct module *mod);
void ftrace_filter_drop_region(const struct ftrace_region *region);

#endif /* _TRACE_FTRACE_SITES_SITES_H */
