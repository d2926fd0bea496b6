// SPDX-License-Identifier: GPL-2.0
/* The sites of modules, in the order in which the loader calls us. */
#define pr_fmt(fmt) "ftrace: " fmt

#include <linux/module.h>

#include "ftrace/ops/internal.h"
#include "ftrace/sites/modules.h"

static unsigned long base_of(const struct module *mod, enum mod_mem_type type)
{
	return (unsigned long)mod->mem[type].base;
}

static unsigned long end_of(const struct module *mod, enum mod_mem_type type)
{
	return base_of(mod, type) + mod->mem[type].size;
}

/* The text is still writable. */
void ftrace_module_init(struct module *mod)
{
	guard(mutex)(&sites_lock);

	for_class_mod_mem_type(type, text)
		sites_make_nops(mod->ftrace_callsites, mod->num_ftrace_callsites,
				base_of(mod, type), end_of(mod, type));
	routes_finish();
}

/* The text is sealed, and none of it has run yet. */
void ftrace_module_enable(struct module *mod)
{
	struct site_region *region;

	guard(mutex)(&sites_lock);

	for_class_mod_mem_type(type, text) {
		region = site_region_add(mod, base_of(mod, type), end_of(mod, type),
					 mod->ftrace_callsites, mod->num_ftrace_callsites);
		if (IS_ERR(region))
			pr_warn("no memory to make module %s traceable\n", mod->name);
	}
	site_filters_module_came(mod);

	for_each_site_region(region)
		if (region->mod == mod)
			routes_update_region(region);
	routes_finish();
}

/* The init text, from @start to @end, has done its job. */
void ftrace_free_mem(struct module *mod, void *start, void *end)
{
	struct site_region *region;

	guard(mutex)(&sites_lock);

	region = start < end ? site_region_of((unsigned long)start) : NULL;
	if (!region)
		return;
	sites_remember_init_text(region);
	routes_leave_region(region, false);
	routes_finish();
	site_region_remove(region);
}

/* Also after a load that failed at any point. */
void ftrace_release_mod(struct module *mod)
{
	struct site_region *region, *next;

	guard(mutex)(&sites_lock);

	list_for_each_entry_safe(region, next, &site_regions, link) {
		if (region->mod != mod)
			continue;
		/* The loader has yet to free the parameters, by the module's own code. */
		routes_leave_region(region, true);
		routes_finish();
		site_region_remove(region);
	}
	sites_forget_init_text(mod);
}
