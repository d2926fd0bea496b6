/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of modules. */
#ifndef _TRACE_FTRACE_SITES_MODULES_H
#define _TRACE_FTRACE_SITES_MODULES_H

#include "ftrace/sites/sites.h"

#ifdef CONFIG_MODULES

void sites_remember_init_text(struct site_region *region);
void sites_forget_init_text(struct module *mod);
int sites_init_text_kallsym(unsigned int number, unsigned long *value, char *name,
			    char *module_name);

#else

static inline int sites_init_text_kallsym(unsigned int number, unsigned long *value, char *name,
					  char *module_name)
{
	return -ERANGE;
}

#endif /* CONFIG_MODULES */

#endif /* _TRACE_FTRACE_SITES_MODULES_H */
