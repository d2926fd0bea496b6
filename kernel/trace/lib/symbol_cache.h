/* SPDX-License-Identifier: GPL-2.0 */
/* A cache from addresses to symbol names. A kallsyms lookup takes 5,000 instructions. */
#ifndef _TRACE_LIB_SYMBOL_CACHE_H
#define _TRACE_LIB_SYMBOL_CACHE_H

#include <linux/trace_seq.h>

enum sym_style {
	SYM_BARE,	/* vfs_read */
	SYM_MODULE,	/* foo_read [foo], as "%ps" */
	SYM_OFFSET,	/* foo_read+0x4/0x90 [foo], as "%pS" */
};

/* Each reader has its own cache, so there is no locking. */
struct sym_cache;

struct sym_cache *trace_sym_cache_new(void);
void trace_sym_cache_free(struct sym_cache *cache);
/* Call before trace_sym_print() if a module may have been unloaded since the last call. */
void trace_sym_cache_check(struct sym_cache *cache);

/* A counter that changes whenever the addresses of a module may have changed their meaning. */
unsigned int trace_sym_generation(void);

/* Append the name of @address to @s. With a NULL @cache this is slow, but works in any context. */
void trace_sym_print(struct sym_cache *cache, struct trace_seq *s, unsigned long address,
		     enum sym_style style);

#endif /* _TRACE_LIB_SYMBOL_CACHE_H */
