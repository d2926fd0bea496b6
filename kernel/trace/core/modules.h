/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_CORE_MODULES_H
#define _TRACE_CORE_MODULES_H

#include <linux/list.h>

struct module;

/*
 * Something that holds addresses of code, and is no ring. It notes trace_clock_local()
 * beside each, and prints it from the viewpoint of that time.
 */
struct address_keeper {
	struct list_head link;
	u64 since;		/* no address is older; U64_MAX while there is none */
	/* Optional, for one that counts by address. @mod has yet to run. */
	void (*module_comes)(struct address_keeper *keeper, struct module *mod);
	/* Optional, for one whose addresses go into later records: time for unloaded_alias(). */
	void (*text_goes)(struct address_keeper *keeper);
};

/* All of these need trace_mutex. */
#if defined(CONFIG_MODULES) && defined(CONFIG_KALLSYMS)
void address_keeper_add(struct address_keeper *keeper);
void address_keeper_remove(struct address_keeper *keeper);
/* Frees the symbols of unloaded modules that are older than every record and every keeper. */
void instances_forget_modules(void);
#else
static inline void address_keeper_add(struct address_keeper *keeper) { }
static inline void address_keeper_remove(struct address_keeper *keeper) { }
static inline void instances_forget_modules(void) { }
#endif

#endif /* _TRACE_CORE_MODULES_H */
