/* SPDX-License-Identifier: GPL-2.0 */
/* The names of functions whose text has been freed, for records that still refer to them. */
#ifndef _TRACE_LIB_UNLOADED_SYMBOLS_H
#define _TRACE_LIB_UNLOADED_SYMBOLS_H

#include <linux/module.h>

#include "lib/clock.h"

#if defined(CONFIG_MODULES) && defined(CONFIG_KALLSYMS)

/* A function that was at @address until the time @until. */
struct unloaded_symbol {
	unsigned long address, size;
	u64 until;
	const char *name, *module;
};

/*
 * The caller must serialise calls to the next four functions.
 *
 * Keep the symbols of one type of @mod's text. May sleep. Returns whether any were kept.
 */
bool trace_unloaded_save(struct module *mod, enum mod_mem_type type);
/*
 * If @address is in the text that was saved last, return an alias that resolves to the
 * same name at any time. Otherwise return @address.
 */
unsigned long trace_unloaded_alias(unsigned long address);
/* Drop the symbols of text that was freed before @oldest, which has a time for each clock. */
void trace_unloaded_prune(const u64 oldest[MAX_TRACE_CLOCKS]);
/* Get the symbol at position @index, oldest text first. Returns false past the end. */
bool trace_unloaded_get(size_t index, const struct trace_clock_def *clock, struct unloaded_symbol *sym);

/* Whether @address is in freed text whose symbols are kept. */
bool trace_unloaded_overlaps(unsigned long address);
/* Likewise, but only if @address meant that text when the record being printed was written. */
bool trace_unloaded_owns(unsigned long address);
/* Whether @address is in @mod, but had another name at the time @when of the local clock. */
bool trace_unloaded_renamed(struct module *mod, unsigned long address, const u64 *when);

#else

static inline bool trace_unloaded_renamed(struct module *mod, unsigned long address, const u64 *when)
{
	return false;
}

static inline unsigned long trace_unloaded_alias(unsigned long address) { return address; }
static inline bool trace_unloaded_overlaps(unsigned long address) { return false; }
static inline bool trace_unloaded_owns(unsigned long address) { return false; }

#endif

#endif /* _TRACE_LIB_UNLOADED_SYMBOLS_H */
