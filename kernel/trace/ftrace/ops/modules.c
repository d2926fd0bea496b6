// SPDX-License-Identifier: GPL-2.0
/* Adding and removing the call sites of modules, in the order of the module loader's calls. */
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

/* Called while the module's text is still writable. */
void ftrace_module_init(struct module *mod)
{
	guard(mutex)(&ftrace_lock);

	for_class_mod_mem_type(type, text)
		ftrace_init_nops(mod->ftrace_callsites, mod->num_ftrace_callsites,
				 base_of(mod, type), end_of(mod, type));
	ftrace_routes_finish();
}

/* Called when the module's text is read-only, before any of it has run. */
void ftrace_module_enable(struct module *mod)
{
	struct ftrace_region *region;

	guard(mutex)(&ftrace_lock);

	for_class_mod_mem_type(type, text) {
		region = ftrace_region_add(mod, base_of(mod, type), end_of(mod, type),
					   mod->ftrace_callsites, mod->num_ftrace_callsites);
		if (IS_ERR(region))
			pr_warn("no memory to make module %s traceable\n", mod->name);
	}
	ftrace_filter_add_module(mod);

	for_each_ftrace_region(region)
		if (region->mod == mod)
			ftrace_route_region(region);
	ftrace_routes_finish();
}

/* Called before the module's init text, from @start to @end, is freed. */
void ftrace_free_mem(struct module *mod, void *start, void *end)
{
	struct ftrace_region *region;

	guard(mutex)(&ftrace_lock);

	region = start < end ? ftrace_region_of((unsigned long)start) : NULL;
	if (!region)
		return;
	ftrace_save_init_syms(region);
	ftrace_release_region(region, false);
}

/* Called when the module is unloaded, and also after a load that failed at any point. */
void ftrace_release_mod(struct module *mod)
{
	struct ftrace_region *region, *next;

	guard(mutex)(&ftrace_lock);

	/* Patch the sites: the loader will still run module code to free the parameters. */
	list_for_each_entry_safe(region, next, &ftrace_regions, link)
		if (region->mod == mod)
			ftrace_release_region(region, true);
	ftrace_free_init_syms(mod);
}
