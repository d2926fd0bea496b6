/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Call sites: where they are, what they are called, and sets of them.
 *
 * Everything here needs ftrace_lock unless it says otherwise.
 */
#ifndef _TRACE_FTRACE_SITES_SITES_H
#define _TRACE_FTRACE_SITES_SITES_H

#include <linux/cleanup.h>
#include <linux/ftrace.h>
#include <linux/mutex.h>
#include <linux/rcupdate.h>

#include "ftrace/sites/set.h"
#include "lib/error_log.h"

/* Guards the site table, the names, every filter and every hook. Nests outside text_mutex. */
extern struct mutex ftrace_lock;

/* table.c */

enum {
	SITE_TOUCHED	= BIT(0),	/* was hooked at some time */
	SITE_REDIRECTED	= BIT(1),	/* by a hook with IPMODIFY, or a direct call */
	SITE_BROKEN	= BIT(2),	/* held the wrong bytes, and is left alone */
	SITE_NAMED	= BIT(3),	/* is the entry of a function that kallsyms knows */
};

struct site {
	u32 offset;	/* from the base of its region */
	u16 route;	/* what it calls, by a number of the hooks layer; 0 for a NOP */
	u16 flags;
};

/* The sites, by address, of text that is freed as one: the kernel's or a module's, init or not. */
struct ftrace_region {
	struct list_head link;
	unsigned long base, end;
	struct module *mod;
	struct ftrace_names *names;
	struct rcu_head rcu;
	unsigned int count;
	struct site sites[];
};

/* The kernel's, then the modules' in order of loading. */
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

/* Set for good by ftrace_kill(). */
extern bool ftrace_disabled;

void ftrace_init_nops(const unsigned long *entries, unsigned long count, unsigned long base,
		      unsigned long end);
bool ftrace_patch_site(struct ftrace_region *region, unsigned int index, unsigned long from,
		       unsigned long to);
void ftrace_patch_finish(void);

/* names.c */

/* The names of a region's sites. A cache: it is there from ftrace_names_load() to the unlock. */
struct ftrace_names {
	char *text;
	size_t used, size;
	struct {
		u32 at;
		u32 lacks;	/* all but the site_char_bit() of each character */
	} of[];
};

static inline u32 site_char_bit(char c)
{
	return 1U << (c & 31);
}

static inline const char *site_name(const struct ftrace_region *region, unsigned int index)
{
	return region->names->text + region->names->of[index].at;
}

int ftrace_names_load(struct ftrace_region *region);
void ftrace_names_drop(struct ftrace_region *region);
void ftrace_names_mark(struct ftrace_region *region);

/* match.c */

struct ftrace_pattern {
	const char *function;	/* a name or a glob; empty for any */
	const char *module;	/* NULL for anywhere; a name or a glob; after '!', anywhere else */
};

typedef int (*site_visitor)(struct ftrace_region *region, unsigned int index, void *data);

bool ftrace_pattern_covers(const struct ftrace_pattern *pattern, const struct ftrace_region *region);
int ftrace_match(const struct ftrace_pattern *pattern, site_visitor visit, void *data);
int ftrace_region_match(struct ftrace_region *region, const char *function, site_visitor visit,
			void *data);
int ftrace_no_match(const struct ftrace_pattern *pattern, struct refusal *why);

/* filter.c */

#define FTRACE_WORD_MAX		(KSYM_NAME_LEN + 128)
#define FTRACE_MOD_FILTERS	1024

/* "function:mod:module", for a module that is not loaded yet. */
struct ftrace_mod_filter {
	struct ftrace_mod_filter *next;
	const char *module;
	char function[];
};

/*
 * A list of functions, as set_ftrace_filter holds one. It follows modules as
 * they come and go. All zeroes is a blank list, and a list must be cleared
 * before its memory is freed.
 *
 * Blank is not the same as empty. A list whose functions were all unloaded, or
 * are all yet to be, is not blank, and so does not turn into "every function".
 *
 * A list that callbacks read is never edited. Copy it to a draft, edit that,
 * and publish it.
 */
struct ftrace_filter {
	struct ftrace_sites __rcu *set;	/* NULL while blank */
	struct ftrace_mod_filter *waiting;
	struct hlist_node link;
};

/* These two work in any callback. */
static __always_inline bool ftrace_filter_blank(const struct ftrace_filter *filter)
{
	return !rcu_access_pointer(filter->set);
}

/* Whether the site at @ip is listed, or @if_blank. */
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

/* After an error the draft may be half edited. */
int ftrace_filter_edit(struct ftrace_filter *draft, const char *word, struct refusal *why);
int ftrace_filter_edit_ip(struct ftrace_filter *draft, unsigned long ip, bool add);
int ftrace_filter_edit_set(struct ftrace_filter *draft, const struct ftrace_sites *set, bool add);

void ftrace_filter_add_module(struct module *mod);
void ftrace_filter_drop_region(const struct ftrace_region *region);

#endif /* _TRACE_FTRACE_SITES_SITES_H */
