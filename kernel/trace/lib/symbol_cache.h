/* SPDX-License-Identifier: GPL-2.0 */
/* From an address to its name, remembered: kallsyms needs 5,000 instructions for one. */
#ifndef _TRACE_LIB_SYMBOL_CACHE_H
#define _TRACE_LIB_SYMBOL_CACHE_H

#include <linux/trace_seq.h>

enum sym_style {
	SYM_BARE,	/* vfs_read */
	SYM_MODULE,	/* foo_read [foo], as "%ps" */
	SYM_OFFSET,	/* foo_read+0x4/0x90 [foo], as "%pS" */
};

/* Belongs to one reader. */
struct sym_cache;

struct sym_cache *trace_sym_cache_new(void);
void trace_sym_cache_free(struct sym_cache *cache);
/* Comes first, whenever a module may have gone since the last trace_sym_print(). */
void trace_sym_cache_check(struct sym_cache *cache);

/* Moves on whenever a module's addresses may have come to mean something else. */
unsigned int trace_sym_generation(void);

/* With a NULL @cache it works in any context, slowly. */
void trace_sym_print(struct sym_cache *cache, struct trace_seq *s, unsigned long address,
		     enum sym_style style);

#endif /* _TRACE_LIB_SYMBOL_CACHE_H */
