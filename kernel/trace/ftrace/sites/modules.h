/* SPDX-License-Identifier: GPL-2.0 */
/* The saved symbols of modules' init functions. See modules.c. */
#ifndef _TRACE_FTRACE_SITES_MODULES_H
#define _TRACE_FTRACE_SITES_MODULES_H

#include "ftrace/sites/sites.h"

#ifdef CONFIG_MODULES

void ftrace_save_init_syms(struct ftrace_region *region);
void ftrace_free_init_syms(struct module *mod);
int ftrace_init_kallsym(unsigned int number, unsigned long *value, char *name, char *module_name);

#else

static inline int ftrace_init_kallsym(unsigned int number, unsigned long *value, char *name,
				      char *module_name)
{
	return -ERANGE;
}

#endif /* CONFIG_MODULES */

#endif /* _TRACE_FTRACE_SITES_MODULES_H */
