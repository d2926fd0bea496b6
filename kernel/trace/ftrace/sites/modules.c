// SPDX-License-Identifier: GPL-2.0
/*
 * Saved symbols of modules' init functions. A module's init text and its symbols are
 * freed before a trace of it can be read. So the names of the init functions that had a
 * callback are kept here for kallsyms until the module is unloaded.
 */
#include <linux/module.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "ftrace/sites/modules.h"

struct init_symbol {
	struct list_head link;
	struct rcu_head rcu;
	struct module *mod;
	unsigned long start, size;
	char name[];
};

/* Newest first, since init text reuses addresses. Written under ftrace_lock, read under RCU. */
static LIST_HEAD(init_symbols);

static void save_init_symbol(struct ftrace_region *region, unsigned int index)
{
	const char *name = site_name(region, index);
	unsigned long ip = site_ip(region, index);
	size_t len = strlen(name) + 1;
	struct init_symbol *sym;
	unsigned long offset;

	sym = kmalloc(struct_size(sym, name, len), GFP_KERNEL);
	if (!sym)
		return;
	if (!kallsyms_lookup_size_offset(ip, &sym->size, &offset)) {
		kfree(sym);
		return;
	}
	sym->mod = region->mod;
	sym->start = ip - offset;
	memcpy(sym->name, name, len);
	list_add_rcu(&sym->link, &init_symbols);
}

/* If memory runs out, a trace shows addresses instead of names, so no error is returned. */
void ftrace_save_init_syms(struct ftrace_region *region)
{
	for (unsigned int i = 0; i < region->count; i++)
		if (region->sites[i].flags & SITE_TOUCHED && !ftrace_names_load(region))
			save_init_symbol(region, i);
}

/* The module loader waits for an RCU grace period before it frees @mod. */
void ftrace_free_init_syms(struct module *mod)
{
	struct init_symbol *sym, *next;

	lockdep_assert_held(&ftrace_lock);
	list_for_each_entry_safe(sym, next, &init_symbols, link) {
		if (sym->mod != mod)
			continue;
		list_del_rcu(&sym->link);
		kfree_rcu(sym, rcu);
	}
}

int ftrace_mod_address_lookup(unsigned long addr, unsigned long *size, unsigned long *off,
			      char **modname, const unsigned char **modbuildid, char *name)
{
	struct init_symbol *sym;

	guard(preempt)();
	list_for_each_entry_rcu(sym, &init_symbols, link) {
		if (addr - sym->start >= sym->size)
			continue;
		if (size)
			*size = sym->size;
		if (off)
			*off = addr - sym->start;
		if (modname)
			*modname = sym->mod->name;
		if (modbuildid)
			*modbuildid = module_buildid(sym->mod);
		strscpy(name, sym->name, KSYM_NAME_LEN);
		return strlen(name);
	}
	return 0;
}

/* Look up a saved symbol by its number, for /proc/kallsyms. */
int ftrace_init_kallsym(unsigned int number, unsigned long *value, char *name, char *module_name)
{
	struct init_symbol *sym;

	guard(rcu)();
	list_for_each_entry_rcu(sym, &init_symbols, link) {
		if (number--)
			continue;
		*value = sym->start;
		strscpy(name, sym->name, KSYM_NAME_LEN);
		strscpy(module_name, sym->mod->name, MODULE_NAME_LEN);
		return 0;
	}
	return -ERANGE;
}
