/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Module helpers for code that must also compile without CONFIG_MODULES. The module
 * notifiers of such code are then never called.
 */
#ifndef _TRACE_LIB_MODULES_H
#define _TRACE_LIB_MODULES_H

#include <linux/module.h>

/* Returns false to stop the walk. It must not sleep. */
typedef bool (*symbol_visitor)(const char *name, unsigned long addr, void *data);

#ifdef CONFIG_MODULES

/* Call @visit for each symbol of @mod. Returns false if @visit did. Needs CONFIG_KALLSYMS. */
bool trace_module_symbols(struct module *mod, symbol_visitor visit, void *data);

/* Whether @address is in the text that a live module keeps until it is unloaded. */
static inline bool is_module_core_text(unsigned long address)
{
	struct module *mod;

	guard(preempt)();
	mod = __module_text_address(address);
	return mod && module_is_live(mod) && !within_module_init(address, mod);
}

/* Returns MODULE_STATE_GOING if no module of that name is loaded. */
static inline int module_state_of(const char *name)
{
	struct module *mod;

	guard(preempt)();
	mod = find_module(name);
	return mod ? READ_ONCE(mod->state) : MODULE_STATE_GOING;
}

#else

enum { MODULE_STATE_LIVE, MODULE_STATE_COMING, MODULE_STATE_GOING };

static inline bool trace_module_symbols(struct module *mod, symbol_visitor visit, void *data)
{
	return true;
}

static inline bool is_module_core_text(unsigned long address) { return false; }
static inline int module_state_of(const char *name) { return MODULE_STATE_GOING; }

#endif /* CONFIG_MODULES */

#endif /* _TRACE_LIB_MODULES_H */
