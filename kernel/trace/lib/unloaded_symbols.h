/* SPDX-License-Identifier: GPL-2.0 */
/* The names of functions whose text has been freed, for the records that point there. */
#ifndef _TRACE_LIB_UNLOADED_SYMBOLS_H
#define _TRACE_LIB_UNLOADED_SYMBOLS_H

#include <linux/module.h>

#include "lib/clock.h"

#if defined(CONFIG_MODULES) && defined(CONFIG_KALLSYMS)

/* A function that lay at @address up to the time @until. */
struct unloaded_symbol {
	unsigned long address, size;
	u64 until;
	const char *name, *module;
};

/* The callers of these four exclude each other. The first may sleep, and tells whether it kept any. */
bool trace_unloaded_save(struct module *mod, enum mod_mem_type type);
/* If @address is in the text that has just been kept, a number that has its name for good. */
unsigned long trace_unloaded_alias(unsigned long address);
/* Drops the text that was freed before @oldest, which has a time for each named clock. */
void trace_unloaded_prune(const u64 oldest[MAX_TRACE_CLOCKS]);
/* Oldest text first. False if there are no more than @index. */
bool trace_unloaded_get(size_t index, const struct trace_clock_def *clock, struct unloaded_symbol *symbol);

/* Whether @address lies in text that is kept, and whether the record in hand is of that time. */
bool trace_unloaded_overlaps(unsigned long address);
bool trace_unloaded_owns(unsigned long address);
/* Whether @address is in @mod, and had another name at the time @when of the local clock. */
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
