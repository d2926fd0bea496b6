// SPDX-License-Identifier: GPL-2.0
/* The code to be traced: a few functions of each sort, a module and a tracepoint. */
#include <linux/kallsyms.h>
#include <linux/trace_symbols.h>

#include "fprobe/returns.h"
#include "lib/modules.h"
#include "harness.h"
#include "ftrace/sites/modules.h"

static struct module module = { .name = "mod_a", .state = MODULE_STATE_LIVE };

/* By address. Those of the module come last. */
static const struct symbol {
	const char *name;
	bool no_site, is_alias, in_module;
} symbols[] = {
	{ "vfs_read" }, { "vfs_write" }, { "write_alias", .is_alias = true }, { "kfree" },
	{ "twice" }, { "twice", .no_site = true }, { "renamed.isra.0" },
	{ "untraced", .no_site = true }, { "vfs_read.cold", .no_site = true },
	{ "__probestub_point" }, { "jiffies", .no_site = true },
	{ "mod_read", .in_module = true }, { "mod_write", .in_module = true },
};

#define for_each_symbol(each) \
	for (const struct symbol *each = symbols; each < symbols + ARRAY_SIZE(symbols); each++)

struct kretprobe_blackpoint kretprobe_blacklist[1];
const int kretprobe_blacklist_size;
bool ftrace_disabled;

static unsigned long address_of(const struct symbol *symbol)
{
	return FIRST_FUNCTION + (symbol - symbols - symbol->is_alias) * FUNCTION_SIZE;
}

bool kallsyms_cursor_seek(struct kallsyms_cursor *at, unsigned long address)
{
	for (; !symbols[at->symbol].in_module; at->symbol++) {
		at->address = address_of(&symbols[at->symbol]);
		if (at->address >= address)
			return true;
	}
	return false;
}

char *kallsyms_cursor_name(const struct kallsyms_cursor *at, char *buffer, u32 *chars)
{
	*chars = 0;
	for (strscpy(buffer, symbols[at->symbol].name, KSYM_NAME_LEN); *buffer; buffer++)
		*chars |= kallsyms_char_bit(*buffer);
	return buffer;
}

int kallsyms_on_each_variant(int (*visit)(void *, const char *, unsigned long), const char *name,
			     void *data)
{
	int stop = 0;

	for_each_symbol(symbol)
		if (!stop && !symbol->in_module && strstarts(symbol->name, name) &&
		    strchr(".", symbol->name[strlen(name)]))
			stop = visit(data, symbol->name, address_of(symbol));
	return stop;
}

const char *kallsyms_lookup(unsigned long address, unsigned long *size, unsigned long *offset,
			    char **module_name, char *name)
{
	for_each_symbol(symbol) {
		if (address - address_of(symbol) >= FUNCTION_SIZE)
			continue;
		if (size)
			*size = FUNCTION_SIZE;
		if (offset)
			*offset = address - address_of(symbol);
		if (module_name)
			*module_name = symbol->in_module ? module.name : NULL;
		if (name)
			strscpy(name, symbol->name, KSYM_NAME_LEN);
		return name ?: symbol->name;
	}
	return NULL;
}

int kallsyms_lookup_size_offset(unsigned long address, unsigned long *size, unsigned long *offset)
{
	return !!kallsyms_lookup(address, size, offset, NULL, NULL);
}

int lookup_symbol_name(unsigned long address, char *name)
{
	return kallsyms_lookup(address, NULL, NULL, NULL, name) ? 0 : -ERANGE;
}

int kernel_text_address(unsigned long address)
{
	return kallsyms_lookup_size_offset(address, NULL, NULL);
}

int sprint_symbol(char *to, unsigned long address)
{
	return lookup_symbol_name(address, to) ? sprintf(to, "0x%lx", address) : strlen(to);
}

int sprint_symbol_no_offset(char *to, unsigned long address) __alias(sprint_symbol);

unsigned long kallsyms_lookup_name(const char *name)
{
	for_each_symbol(symbol)
		if (!strcmp(symbol->name, name))
			return address_of(symbol);
	return 0;
}

int module_kallsyms_on_each_symbol(const char *name, int (*visit)(void *, const char *, unsigned long),
				   void *data)
{
	int stop = 0;

	for_each_symbol(symbol)
		if (!stop && symbol->in_module && (!name || find_module(name)))
			stop = visit(data, symbol->name, address_of(symbol));
	return stop;
}

bool kallsyms_show_value(const struct cred *cred)
{
	return true;
}

bool trace_module_symbols(struct module *mod, symbol_visitor visit, void *data)
{
	for_each_symbol(symbol)
		if (symbol->in_module && !visit(symbol->name, address_of(symbol), data))
			return false;
	return true;
}

struct module *find_module(const char *name)
{
	return strcmp(name, module.name) ? NULL : &module;
}

bool parameq(const char *a, const char *b)
{
	for (; *a && (*a == *b || (*a == '-' && *b == '_')); a++)
		b++;
	return *a == *b;
}

void (for_each_kernel_tracepoint)(void (*visit)(struct tracepoint *, void *), void *data)
{
	static struct tracepoint point = { .name = "point" };

	point.probestub = (void *)kallsyms_lookup_name("__probestub_point");
	visit(&point, data);
}

int kprobe_on_func_entry(kprobe_opcode_t *address, const char *name, unsigned long offset)
{
	return ((unsigned long)address + offset) % FUNCTION_SIZE ? -EINVAL : 0;
}

int regs_query_register_offset(const char *name)
{
	static const char *const names[] = { "ax", "cx", "dx", "si", "di" };
	int index = match_string(names, ARRAY_SIZE(names), name);

	return index < 0 ? index : offsetof(struct pt_regs, ax) + index * sizeof(long);
}

struct fprobe_ret *fprobe_ret_new(fprobe_ret_fn returned, void *owner, size_t bytes,
				  unsigned int limit, unsigned long __percpu *missed)
{
	check(bytes <= FPROBE_MAX_BYTES, "a return keeps %zu bytes", bytes);
	return kmalloc(1, GFP_KERNEL);
}

void fprobe_ret_free(struct fprobe_ret *waiter)
{
	kfree(waiter);
}

void functions_boot(void)
{
	unsigned long sites[ARRAY_SIZE(symbols)], count = 0, split = kallsyms_lookup_name("mod_read");

	for_each_symbol(symbol)
		if (!symbol->no_site && !symbol->is_alias)
			sites[count++] = address_of(symbol);

	guard(mutex)(&ftrace_lock);
	ftrace_names_load(ftrace_region_add(NULL, FIRST_FUNCTION, split, sites, count));
	ftrace_names_load(ftrace_region_add(&module, split, split + SZ_4K, sites, count));
}
