// SPDX-License-Identifier: GPL-2.0
/*
 * Symbols of module text that has been freed.
 *
 * A new module usually gets the addresses of the last one that was unloaded, or of freed
 * init text. So the symbols of freed text are kept, with the time at which it was freed.
 * kallsyms looks here first, and gets an answer only while a record from before that time
 * is being printed.
 *
 * An address that will also appear in later records is replaced by an alias: a unique
 * address at which there is never any code.
 */
#include <linux/bsearch.h>
#include <linux/kallsyms.h>
#include <linux/rculist.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/trace_symbols.h>

#include "lib/modules.h"
#include "lib/saved_modules.h"
#include "lib/unloaded_symbols.h"
#include "lib/viewpoint.h"

/* When either limit is reached, the oldest entries are dropped. */
#define MAX_KEPT_TEXTS	1024
#define MAX_KEPT_BYTES	SZ_16M

#define FIRST_ALIAS	BIT(BITS_PER_LONG - 4)

struct kept_symbol {
	u32 offset;	/* from kept_text.base */
	u32 name;	/* offset in kept_text.names */
};

/*
 * The symbols of one freed range of text. @symbols is sorted by offset, and ends with a
 * sentinel whose offset is @size.
 */
struct kept_text {
	struct list_head link;
	unsigned long base, size;
	unsigned long alias;	/* the alias of @base, or 0 if none has been requested */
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
static unsigned int nr_kept;
static size_t kept_bytes;

/* In the first pass @text->names is NULL, and this only counts the symbols and their bytes. */
static bool add_symbol(const char *name, unsigned long addr, void *data)
{
	struct kept_text *text = data;

	if (addr - text->base >= text->size)
		return true;
	if (text->names) {
		text->symbols[text->count] = (struct kept_symbol){ addr - text->base, text->names_len };
		memcpy(text->names + text->names_len, name, strlen(name) + 1);
	}
	text->count++;
	text->names_len += strlen(name) + 1;
	return true;
}

/*
 * Of several symbols at one address, kallsyms reports the first, but the binary search
 * here finds the last. So those are sorted in reverse.
 */
static int compare_symbols(const void *a, const void *b)
{
	const struct kept_symbol *x = a, *y = b;

	return x->offset != y->offset ? x->offset - y->offset : y->name - x->name;
}

static struct kept_text *copy_symbols(struct module *mod, enum mod_mem_type type)
{
	struct kept_text sizes = { .base = (unsigned long)mod->mem[type].base,
				   .size = mod->mem[type].size };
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

static void drop_text(struct kept_text *text)
{
	nr_kept--;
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

	while (nr_kept && (nr_kept == MAX_KEPT_TEXTS || kept_bytes + text->bytes > MAX_KEPT_BYTES))
		drop_text(list_first_entry(&kept_texts, struct kept_text, link));
	list_add_tail_rcu(&text->link, &kept_texts);
	nr_kept++;
	kept_bytes += text->bytes;
	return true;
}

unsigned long trace_unloaded_alias(unsigned long addr)
{
	struct kept_text *text = list_last_entry(&kept_texts, struct kept_text, link);
	static unsigned long next_alias = FIRST_ALIAS;

	if (addr - text->base >= text->size)
		return addr;
	if (!text->alias) {
		WRITE_ONCE(text->alias, next_alias);
		next_alias += text->size;
	}
	return addr - text->base + text->alias;
}

/* Text with an alias is needed while there is any record at all, since any may hold the alias. */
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
			drop_text(text);
}

bool trace_unloaded_get(size_t index, const struct trace_clock_def *clock, struct unloaded_symbol *sym)
{
	const struct kept_text *text;

	list_for_each_entry(text, &kept_texts, link) {
		if (index >= text->count) {
			index -= text->count;
			continue;
		}
		*sym = (struct unloaded_symbol){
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

/* The offset in @text of an address or alias. It is at least @text->size if there is no match. */
static unsigned long offset_in(const struct kept_text *text, unsigned long addr,
			       const struct viewpoint *view)
{
	unsigned long alias = READ_ONCE(text->alias);

	if (alias && addr - alias < text->size)
		return addr - alias;
	if (view && *view->ts > text->freed_at[trace_clock_index(view->clock)])
		return ULONG_MAX;
	return addr - text->base;
}

/* Find the text that was at @addr at the time of @view, or at any time if @view is NULL. */
static const struct kept_text *find_text(unsigned long addr, const struct viewpoint *view)
{
	const struct kept_text *text;

	list_for_each_entry_rcu(text, &kept_texts, link)
		if (offset_in(text, addr, view) < text->size)
			return text;
	return NULL;
}

bool trace_unloaded_overlaps(unsigned long addr)
{
	guard(rcu)();
	return find_text(addr, NULL);
}

bool trace_unloaded_owns(unsigned long addr)
{
	const struct viewpoint *view = trace_viewpoint_get();

	guard(rcu)();
	return view && find_text(addr, view);
}

bool trace_unloaded_renamed(struct module *mod, unsigned long addr, const u64 *when)
{
	char then[KSYM_SYMBOL_LEN], now[KSYM_SYMBOL_LEN];

	if (!within_module(addr, mod))
		return false;
	sprint_symbol(now, addr);
	scoped_viewpoint(when);
	sprint_symbol(then, addr);
	return strcmp(then, now);
}

static int compare_offset(const void *key, const void *element)
{
	const struct kept_symbol *sym = element;
	u32 offset = *(const u32 *)key;

	return offset < sym[0].offset ? -1 : offset >= sym[1].offset;
}

int trace_unloaded_lookup(unsigned long addr, unsigned long *size, unsigned long *offset,
			  char **module, const unsigned char **build_id, char *name)
{
	struct viewpoint *view = trace_viewpoint_get();
	const struct kept_symbol *sym;
	const struct kept_text *text;
	int len = trace_saved_lookup(addr, size, offset, module, build_id, name);
	u32 in_text;

	if (len || !view)
		return len;
	guard(rcu)();
	text = find_text(addr, view);
	if (!text)
		return 0;
	in_text = offset_in(text, addr, view);
	sym = __inline_bsearch(&in_text, text->symbols, text->count, sizeof(*sym), compare_offset);
	if (!sym)
		return 0;

	if (size)
		*size = sym[1].offset - sym->offset;
	if (offset)
		*offset = in_text - sym->offset;
	/* Copy the module's name, because the caller may use it after @text is freed. */
	if (module)
		*module = memcpy(view->module, text->module, MODULE_NAME_LEN);
	if (build_id)
		*build_id = NULL;
	strscpy(name, text->names + sym->name, KSYM_NAME_LEN);
	return strlen(name);
}
