/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Call sites: where they are, what they are called, and sets of them.
 *
 * Everything here needs sites_lock unless it says otherwise.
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
extern struct mutex sites_lock;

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
struct site_region {
	struct list_head link;
	unsigned long base, end;
	struct module *mod;
	struct site_names *names;
	struct rcu_head rcu;
	unsigned int count;
	struct site sites[];
};

/* The kernel's, then the modules' in order of loading. */
extern struct list_head site_regions;

#define for_each_site_region(region) list_for_each_entry(region, &site_regions, link)

static inline unsigned long site_ip(const struct site_region *region, unsigned int index)
{
	return region->base + region->sites[index].offset;
}

struct site_region *site_region_add(struct module *mod, unsigned long base, unsigned long end,
				    const unsigned long *entries, unsigned long count);
void site_region_remove(struct site_region *region);
struct site_region *site_region_of(unsigned long ip);
unsigned int site_index_from(const struct site_region *region, unsigned long ip);
unsigned int site_set_next(const struct site_set *set, const struct site_region *region,
			   unsigned int index);
struct site_region *site_by_number(unsigned long number, unsigned int *index);

/* patch.c */

/* Set for good by ftrace_kill(). */
extern bool sites_dead;

void sites_make_nops(const unsigned long *entries, unsigned long count, unsigned long base,
		     unsigned long end);
bool site_patch(struct site_region *region, unsigned int index, unsigned long from,
		unsigned long to);
void sites_patch_finish(void);

/* names.c */

/* The names of a region's sites. A cache: it is there from site_names_load() to the unlock. */
struct site_names {
	char *text;
	size_t used, size;
	struct {
		u32 at;
		u32 lacks;	/* all but the site_letter() of each character */
	} of[];
};

static inline u32 site_letter(char c)
{
	return 1U << (c & 31);
}

static inline const char *site_name(const struct site_region *region, unsigned int index)
{
	return region->names->text + region->names->of[index].at;
}

int site_names_load(struct site_region *region);
void site_names_drop(struct site_region *region);
void site_names_mark(struct site_region *region);

/* match.c */

struct site_pattern {
	const char *function;	/* a name or a glob; empty for any */
	const char *module;	/* NULL for anywhere; a name or a glob; after '!', anywhere else */
};

typedef int (*site_visitor)(struct site_region *region, unsigned int index, void *data);

bool site_pattern_covers(const struct site_pattern *pattern, const struct site_region *region);
int sites_match(const struct site_pattern *pattern, site_visitor visit, void *data);
int site_region_match(struct site_region *region, const char *function, site_visitor visit,
		      void *data);
int sites_explain_miss(const struct site_pattern *pattern, struct refusal *why);

/* filter.c */

#define SITE_WORD_MAX		(KSYM_NAME_LEN + 128)
#define SITE_WAITING_MAX	1024

/* "function:mod:module", for a module that is not loaded yet. */
struct site_wait {
	struct site_wait *next;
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
struct site_filter {
	struct site_set __rcu *set;	/* NULL while blank */
	struct site_wait *waiting;
	struct hlist_node link;
};

/* These two work in any callback. */
static __always_inline bool site_filter_blank(const struct site_filter *filter)
{
	return !rcu_access_pointer(filter->set);
}

/* Whether the site at @ip is listed, or @if_blank. */
static __always_inline bool site_filter_has(const struct site_filter *filter, unsigned long ip,
					    bool if_blank)
{
	const struct site_set *set = rcu_dereference_raw(filter->set);

	return set ? site_set_has(set, ip) : if_blank;
}

static inline struct site_set *site_filter_set(const struct site_filter *filter)
{
	return rcu_dereference_protected(filter->set, lockdep_is_held(&sites_lock));
}

int site_filter_copy(struct site_filter *draft, const struct site_filter *from);
int site_filter_copy_to_shrink(struct site_filter *draft, const struct site_filter *from,
			       unsigned int count);
void site_filter_publish(struct site_filter *live, struct site_filter *draft);
void site_filter_clear(struct site_filter *filter);

/* After an error the draft may be half edited. */
int site_filter_edit(struct site_filter *draft, const char *word, struct refusal *why);
int site_filter_edit_ip(struct site_filter *draft, unsigned long ip, bool add);
int site_filter_edit_set(struct site_filter *draft, const struct site_set *set, bool add);

void site_filters_module_came(struct module *mod);
void site_filters_region_went(const struct site_region *region);

#endif /* _TRACE_FTRACE_SITES_SITES_H */
