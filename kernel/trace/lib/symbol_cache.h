/* SPDX-License-Identifier: GPL-2.0 */
/* From an address to its name, remembered: kallsyms needs 5,000 instructions for one. */
#ifndef _TRACE_LIB_SYMBOL_CACHE_H
#define _TRACE_LIB_SYMBOL_CACHE_H

#include <linux/trace_seq.h>

enum name_style {
	NAME_BARE,	/* vfs_read */
	NAME_MODULE,	/* foo_read [foo], as "%ps" */
	NAME_OFFSET,	/* foo_read+0x4/0x90 [foo], as "%pS" */
};

/* Belongs to one reader. */
struct name_cache;

struct name_cache *name_cache_new(void);
void name_cache_free(struct name_cache *cache);
/* Comes first, whenever a module may have gone since the last name_put(). */
void name_cache_check(struct name_cache *cache);

/* Moves on whenever a module's addresses may have come to mean something else. */
unsigned int names_generation(void);

/* With a NULL @cache it works in any context, slowly. */
void name_put(struct name_cache *cache, struct trace_seq *s, unsigned long address,
	      enum name_style style);

#endif /* _TRACE_LIB_SYMBOL_CACHE_H */
