// SPDX-License-Identifier: GPL-2.0
/* Resolving a function name to an address, and explaining an unknown or ambiguous name. */
#include <linux/cred.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/seq_buf.h>
#include <linux/trace_symbols.h>

#include "dynevents/probes/probes.h"
#include "lib/symbol_names.h"

/* The number of addresses that fit in an error message. */
#define MAX_MATCHES 7

struct search {
	const char *name;
	unsigned int count;
	unsigned long addresses[MAX_MATCHES];
	struct seq_buf *variants;
};

static void visit_kernel(int (*visit)(void *, const char *, unsigned long), struct search *search)
{
	if (IS_ENABLED(CONFIG_KALLSYMS))
		kallsyms_on_each_variant(visit, search->name, search);
}

static int add_match(void *data, unsigned long address)
{
	struct search *search = data;

	if (search->count && address == search->addresses[0])
		return 0;
	if (search->count < MAX_MATCHES)
		search->addresses[search->count] = address;
	search->count++;
	return 0;
}

static int match_exact(void *data, const char *name, unsigned long address)
{
	return strcmp(name, ((struct search *)data)->name) ? 0 : add_match(data, address);
}

static int match_name(void *data, const char *name, unsigned long address)
{
	return symbol_has_name(name, ((struct search *)data)->name) ? add_match(data, address) : 0;
}

static int match_variant(void *data, const char *name, unsigned long address)
{
	struct search *search = data;

	if (!symbol_is_variant_of(name, search->name))
		return 0;
	if (search->count && strlen(name) + 4 >= seq_buf_buffer_left(search->variants))
		return 1;
	seq_buf_printf(search->variants, "%s'%s'", search->count++ ? ", " : "", name);
	return 0;
}

static int refuse_unknown(const char *module, const char *name, struct refusal *why)
{
	DECLARE_SEQ_BUF(variants, 128);
	struct search search = { .name = name, .variants = &variants };

	if (!module)
		visit_kernel(match_variant, &search);
	module_kallsyms_on_each_symbol(module, match_variant, &search);
	if (search.count)
		return refuse(why, -ENOENT, "no function '%.64s': the compiler renamed it to %s", name,
			      seq_buf_str(&variants));
	if (module)
		return refuse(why, -ENOENT, "no function '%.64s' in module '%.64s': misspelt or inlined",
			      name, module);
	return refuse(why, -ENOENT, "no function '%.100s': misspelt, inlined, or not loaded", name);
}

static int refuse_ambiguous(const struct search *search, struct refusal *why)
{
	DECLARE_SEQ_BUF(list, 160);

	if (!kallsyms_show_value(current_cred()))
		seq_buf_puts(&list, " in /proc/kallsyms");
	else
		for (unsigned int i = 0; i < min(search->count, MAX_MATCHES); i++)
			seq_buf_printf(&list, " 0x%lx", search->addresses[i]);
	return refuse(why, -EADDRNOTAVAIL, "%u functions are called '%.48s'; choose an address:%s%s",
		      search->count, search->name, seq_buf_str(&list),
		      search->count > MAX_MATCHES ? " ..." : "");
}

int probe_find_function(const char *module, const char *name, unsigned long *address,
			struct refusal *why)
{
	struct search search = { .name = name };

	if (!module)
		visit_kernel(match_exact, &search);
	if (!module && !search.count)
		visit_kernel(match_name, &search);
	if (!search.count)
		module_kallsyms_on_each_symbol(module, match_name, &search);
	if (!search.count)
		return why ? refuse_unknown(module, name, why) : -ENOENT;
	if (search.count > 1)
		return refuse_ambiguous(&search, why);
	*address = search.addresses[0];
	return 0;
}
