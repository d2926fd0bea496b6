/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_CORE_MODULES_H
#define _TRACE_CORE_MODULES_H

#include <linux/list.h>

struct module;

/*
 * Something that holds addresses of code, and is no ring. It notes trace_clock_local()
 * beside each, and prints it from the viewpoint of that time.
 */
struct trace_addr_holder {
	struct list_head link;
	u64 since;		/* no address is older; U64_MAX while there is none */
	/* Optional, for one that counts by address. @mod has yet to run. */
	void (*module_coming)(struct trace_addr_holder *keeper, struct module *mod);
	/* Optional, for one whose addresses go into later records: time for trace_unloaded_alias(). */
	void (*text_going)(struct trace_addr_holder *keeper);
};

/* All of these need trace_mutex. */
#if defined(CONFIG_MODULES) && defined(CONFIG_KALLSYMS)
void trace_addr_holder_add(struct trace_addr_holder *keeper);
void trace_addr_holder_del(struct trace_addr_holder *keeper);
/* Frees the symbols of unloaded modules that are older than every record and every keeper. */
void trace_prune_module_syms(void);
#else
static inline void trace_addr_holder_add(struct trace_addr_holder *keeper) { }
static inline void trace_addr_holder_del(struct trace_addr_holder *keeper) { }
static inline void trace_prune_module_syms(void) { }
#endif

#endif /* _TRACE_CORE_MODULES_H */
