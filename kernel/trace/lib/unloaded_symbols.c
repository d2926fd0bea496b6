// SPDX-License-Identifier: GPL-2.0
/*
 * The next module usually gets the addresses of the last one, and of its init
 * text. So the symbols of freed text are kept, with the time at which it went.
 * kallsyms asks here first, and gets an answer only while a record from before
 * that time is being printed.
 *
 * An address that is to appear in later records is exchanged for an alias, at
 * which there is never any code.
 */
#include <linux/bsearch.h>
#include <linux/kallsyms.h>
#include <linux/rculist.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/trace_symbols.h>

#include "lib/modules.h"
#include "lib/unloaded_symbols.h"
#include "lib/viewpoint.h"

/* Beyond either of these, the oldest are forgotten. */
#define MAX_KEPT_TEXTS	1024
#define MAX_KEPT_BYTES	SZ_16M

#define FIRST_ALIAS	BIT(BITS_PER_LONG - 4)

struct kept_symbol {
	u32 offset;	/* in the text */
	u32 name;	/* in the names */
};

/* @symbols is sorted, and ends with one more, which has only the size as its offset. */
struct kept_text {
	struct list_head link;
	unsigned long base, size;
	unsigned long alias;	/* of @base, or 0 while nobody has asked for one */
	u64 freed_at[MAX_TRACE_CLOCKS];
	struct rcu_head rcu;
	size_t bytes;
	char module[MODULE_NAME_LEN];
	char *names;
	unsigned int count, names_len;
	struct kept_symbol symbols[];
};

/* Oldest first. Read under RCU. */
static LIST_HEAD(kept_texts);
static unsigned int kept_count;
static size_t kept_bytes;

/* Only counts while there is no room for names. */
static bool add_symbol(const char *name, unsigned long address, void *data)
{
	struct kept_text *text = data;

	if (address - text->base >= text->size)
		return true;
	if (text->names) {
		text->symbols[text->count] = (struct kept_symbol){ address - text->base, text->names_len };
		memcpy(text->names + text->names_len, name, strlen(name) + 1);
	}
	text->count++;
	text->names_len += strlen(name) + 1;
	return true;
}

/* Of several symbols at one address kallsyms takes the first, and a search here finds the last. */
static int compare_symbols(const void *a, const void *b)
{
	const struct kept_symbol *x = a, *y = b;

	return x->offset != y->offset ? x->offset - y->offset : y->name - x->name;
}

static struct kept_text *copy_symbols(struct module *mod, enum mod_mem_type type)
{
	struct kept_text sizes = { .base = (unsigned long)mod->mem[type].base, .size = mod->mem[type].size };
	struct kept_text *text;
	size_t bytes;

	trace_module_symbols(mod, add_symbol, &sizes);
	bytes = struct_size(text, symbols, sizes.count + 1) + sizes.names_len;
	text = sizes.count ? kvzalloc(bytes, GFP_KERNEL) : NULL;
	if (!text)
		return NULL;

	text->base = sizes.base;
	text->size = sizes.size;
	text->bytes = bytes;
	text->names = (char *)&text->symbols[sizes.count + 1];
	strscpy(text->module, mod->name);
	trace_module_symbols(mod, add_symbol, text);
	sort(text->symbols, text->count, sizeof(*text->symbols), compare_symbols, NULL);
	text->symbols[text->count].offset = text->size;
	return text;
}

static void forget(struct kept_text *text)
{
	kept_count--;
	kept_bytes -= text->bytes;
	list_del_rcu(&text->link);
	kvfree_rcu(text, rcu);
}

bool trace_unloaded_save(struct module *mod, enum mod_mem_type type)
{
	struct kept_text *text = copy_symbols(mod, type);

	if (!text)
		return false;
	for (const struct trace_clock_def *clock = trace_clocks; clock->name; clock++)
		text->freed_at[trace_clock_index(clock)] = trace_clock_read(clock);

	while (kept_count && (kept_count == MAX_KEPT_TEXTS || kept_bytes + text->bytes > MAX_KEPT_BYTES))
		forget(list_first_entry(&kept_texts, struct kept_text, link));
	list_add_tail_rcu(&text->link, &kept_texts);
	kept_count++;
	kept_bytes += text->bytes;
	return true;
}

unsigned long trace_unloaded_alias(unsigned long address)
{
	struct kept_text *text = list_last_entry(&kept_texts, struct kept_text, link);
	static unsigned long next_alias = FIRST_ALIAS;

	if (address - text->base >= text->size)
		return address;
	if (!text->alias) {
		WRITE_ONCE(text->alias, next_alias);
		next_alias += text->size;
	}
	return address - text->base + text->alias;
}

/* A record of any time may hold an alias. */
static bool is_needed(const struct kept_text *text, const u64 oldest[MAX_TRACE_CLOCKS])
{
	for (int i = 0; i < MAX_TRACE_CLOCKS; i++)
		if (text->alias ? oldest[i] != U64_MAX : oldest[i] <= text->freed_at[i])
			return true;
	return false;
}

void trace_unloaded_prune(const u64 oldest[MAX_TRACE_CLOCKS])
{
	struct kept_text *text, *next;

	list_for_each_entry_safe(text, next, &kept_texts, link)
		if (!is_needed(text, oldest))
			forget(text);
}

bool trace_unloaded_get(size_t index, const struct trace_clock_def *clock, struct unloaded_symbol *symbol)
{
	const struct kept_text *text;

	list_for_each_entry(text, &kept_texts, link) {
		if (index >= text->count) {
			index -= text->count;
			continue;
		}
		*symbol = (struct unloaded_symbol){
			.address = text->base + text->symbols[index].offset,
			.size = text->symbols[index + 1].offset - text->symbols[index].offset,
			.until = text->freed_at[trace_clock_index(clock)],
			.name = text->names + text->symbols[index].name,
			.module = text->module,
		};
		return true;
	}
	return false;
}

/* Where in @text an address or an alias lies; beyond its size if it does not. */
static unsigned long offset_in(const struct kept_text *text, unsigned long address,
			       const struct viewpoint *view)
{
	unsigned long alias = READ_ONCE(text->alias);

	if (alias && address - alias < text->size)
		return address - alias;
	if (view && *view->ts > text->freed_at[trace_clock_index(view->clock)])
		return ULONG_MAX;
	return address - text->base;
}

/* Without a @view, any text that has lain at @address. */
static const struct kept_text *find_text(unsigned long address, const struct viewpoint *view)
{
	const struct kept_text *text;

	list_for_each_entry_rcu(text, &kept_texts, link)
		if (offset_in(text, address, view) < text->size)
			return text;
	return NULL;
}

bool trace_unloaded_overlaps(unsigned long address)
{
	guard(rcu)();
	return find_text(address, NULL);
}

bool trace_unloaded_owns(unsigned long address)
{
	const struct viewpoint *view = trace_viewpoint_get();

	guard(rcu)();
	return view && find_text(address, view);
}

bool trace_unloaded_renamed(struct module *mod, unsigned long address, const u64 *when)
{
	char then[KSYM_SYMBOL_LEN], now[KSYM_SYMBOL_LEN];

	if (!within_module(address, mod))
		return false;
	sprint_symbol(now, address);
	scoped_viewpoint(when);
	sprint_symbol(then, address);
	return strcmp(then, now);
}

static int place_offset(const void *key, const void *element)
{
	const struct kept_symbol *symbol = element;
	u32 offset = *(const u32 *)key;

	return offset < symbol[0].offset ? -1 : offset >= symbol[1].offset;
}

int trace_unloaded_lookup(unsigned long address, unsigned long *size, unsigned long *offset,
			  char **module, const unsigned char **build_id, char *name)
{
	struct viewpoint *view = trace_viewpoint_get();
	const struct kept_symbol *symbol;
	const struct kept_text *text;
	u32 in_text;

	if (!view)
		return 0;
	guard(rcu)();
	text = find_text(address, view);
	if (!text)
		return 0;
	in_text = offset_in(text, address, view);
	symbol = __inline_bsearch(&in_text, text->symbols, text->count, sizeof(*symbol), place_offset);
	if (!symbol)
		return 0;

	if (size)
		*size = symbol[1].offset - symbol->offset;
	if (offset)
		*offset = in_text - symbol->offset;
	/* The caller goes on using the module's name, when @text may be gone. */
	if (module)
		*module = memcpy(view->module, text->module, MODULE_NAME_LEN);
	if (build_id)
		*build_id = NULL;
	strscpy(name, text->names + symbol->name, KSYM_NAME_LEN);
	return strlen(name);
}
