/* SPDX-License-Identifier: GPL-2.0 */
/* Keeping the symbols of unloaded modules, so that old addresses can still be printed. */
#ifndef _TRACE_CORE_MODULES_H
#define _TRACE_CORE_MODULES_H

#include <linux/list.h>

struct module;

/*
 * Something other than a ring buffer that stores code addresses. It saves trace_clock_local()
 * with each address, and prints the address from the viewpoint of that time.
 */
struct trace_addr_holder {
	struct list_head link;
	u64 since;		/* no address is older; U64_MAX while there is none */
	/* Optional, for a holder that uses addresses as keys. Called before @mod runs. */
	void (*module_coming)(struct trace_addr_holder *holder, struct module *mod);
	/*
	 * Optional, for a holder that copies its addresses into later records. Called when
	 * module text is about to be freed, which is the time to call trace_unloaded_alias().
	 */
	void (*text_going)(struct trace_addr_holder *holder);
};

#if defined(CONFIG_MODULES) && defined(CONFIG_KALLSYMS)
void trace_addr_holder_add(struct trace_addr_holder *holder);
void trace_addr_holder_del(struct trace_addr_holder *holder);
/*
 * Frees the symbols of modules that were unloaded before the oldest record or held address.
 * Returns whether any record or address is still held.
 */
bool trace_prune_module_syms(void);
#else
static inline void trace_addr_holder_add(struct trace_addr_holder *holder) { }
static inline void trace_addr_holder_del(struct trace_addr_holder *holder) { }
static inline bool trace_prune_module_syms(void) { return false; }
#endif

#endif /* _TRACE_CORE_MODULES_H */
