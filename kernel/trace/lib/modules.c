// SPDX-License-Identifier: GPL-2.0
/* Iteration over a module's symbol table. */
#include <linux/module.h>
#include <linux/module_symbol.h>

#include "lib/modules.h"

bool trace_module_symbols(struct module *mod, symbol_visitor visit, void *data)
{
	const struct mod_kallsyms *table;

	/* The module loader replaces the table with a smaller one after the module's init. */
	guard(rcu)();
	table = rcu_dereference(mod->kallsyms);

	for (unsigned int i = 1; i < table->num_symtab; i++) {
		const Elf_Sym *sym = &table->symtab[i];
		const char *name = table->strtab + sym->st_name;

		if (sym->st_shndx == SHN_UNDEF || !*name || is_mapping_symbol(name))
			continue;
		if (!visit(name, kallsyms_symbol_value(sym), data))
			return false;
	}
	return true;
}
