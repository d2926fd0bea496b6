/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of modules. */
#ifndef _TRACE_SITES_MODULES_H
#define _TRACE_SITES_MODULES_H

#include "sites/sites.h"

/* Returns false to stop the walk. It must not sleep. */
typedef bool (*symbol_visitor)(const char *name, unsigned long addr, void *data);

#ifdef CONFIG_MODULES

bool sites_walk_module_symbols(struct module *mod, symbol_visitor visit, void *data);

void sites_remember_init_text(struct site_region *region);
void sites_forget_init_text(struct module *mod);
int sites_init_text_kallsym(unsigned int number, unsigned long *value, char *name,
			    char *module_name);

#else

static inline bool sites_walk_module_symbols(struct module *mod, symbol_visitor visit, void *data)
{
	return true;
}

static inline int sites_init_text_kallsym(unsigned int number, unsigned long *value, char *name,
					  char *module_name)
{
	return -ERANGE;
}

#endif /* CONFIG_MODULES */

#endif /* _TRACE_SITES_MODULES_H */
