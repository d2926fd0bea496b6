// SPDX-License-Identifier: GPL-2.0
/*
 * Addresses of modules in the records of an earlier boot.
 *
 * A module is loaded elsewhere at each boot, if at all, and another one may have its old place.
 * So each boot keeps a table of its modules' text beside the records. The next boot replaces each
 * address in that text by an alias, which is no valid address:
 *
 *	bit 61 | the text's id << 27 | the offset in the text
 *
 * The id is a hash of the module's name and symbols. While a module with that id is loaded,
 * kallsyms names an alias by its symbols. At other times the name is MODULE+OFFSET.
 */
#include <linux/bitfield.h>
#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/slab.h>

#include "lib/modules.h"
#include "lib/saved_modules.h"

#define ALIAS_MARK	BIT(61)
#define ALIAS_ID	GENMASK(58, 27)
#define ALIAS_OFFSET	GENMASK(26, 0)

/**
 * struct saved_text - an entry of the table; boottime-trace.rst describes the format
 * @csum: over all that follows @needed. An entry with a wrong one is free.
 * @needed: set during recovery, if a record refers to the text
 * @base: its address, or 0 if it is of an earlier boot, whose records hold aliases
 * @since: the time at which it was loaded, or 0
 * @until: the time at which it was freed, or U64_MAX
 * @size: in bytes
 * @id: identifies its code
 * @name: the module's name, with ".init" for its init text if there is room
 */
struct saved_text {
	u32 csum;
	u32 needed;
	u64 base;
	u64 since, until;
	u32 size;
	u32 id;
	char name[56];
};

/* Text of an earlier boot. The list is built at boot, and stays. */
struct old_text {
	struct old_text *next;
	unsigned long base;	/* where the same text is now, or 0 */
	u32 id;
	char name[];
};

static struct old_text *old_texts __ro_after_init;

#define for_each_saved(each, table) \
	for (struct saved_text *each = (table)->first; each < (table)->end; each++)

static u32 csum_of(const struct saved_modules *table, const struct saved_text *text)
{
	return jhash(&text->base, sizeof(*text) - offsetof(struct saved_text, base), table->seed);
}

static void drop_text(struct saved_text *text)
{
	memset(text, 0, sizeof(*text));
}

static unsigned long alias_of(u32 id)
{
	return ALIAS_MARK | FIELD_PREP(ALIAS_ID, id);
}

static bool is_alias(unsigned long address)
{
	return (address & ~(ALIAS_ID | ALIAS_OFFSET)) == ALIAS_MARK;
}

static struct old_text *find_old(u32 id)
{
	struct old_text *old = old_texts;

	while (old && old->id != id)
		old = old->next;
	return old;
}

void __init trace_saved_open(struct saved_modules *table, void *memory, size_t size, u32 seed)
{
	*table = (struct saved_modules){ memory, memory, seed, .low = ULONG_MAX };
	table->end += size / sizeof(struct saved_text);
	for_each_saved(text, table) {
		if (text->csum != csum_of(table, text))
			drop_text(text);
		text->needed = false;
		if (text->base) {
			table->low = min_t(u64, table->low, text->base);
			table->high = max_t(u64, table->high, text->base + text->size);
		}
	}
}

unsigned long __init trace_saved_alias(struct saved_modules *table, unsigned long address, u64 ts)
{
	if (is_alias(address)) {
		for_each_saved(text, table)
			text->needed |= !text->base && text->id == FIELD_GET(ALIAS_ID, address);
		return address;
	}
	if (address < table->low || address >= table->high)
		return address;
	for_each_saved(text, table) {
		if (text->base && address - text->base < text->size && text->since <= ts && ts <= text->until) {
			text->needed = true;
			return alias_of(text->id) + address - text->base;
		}
	}
	return address;
}

static void __init add_old(const struct saved_text *text)
{
	size_t len = strnlen(text->name, sizeof(text->name));
	struct old_text *old = find_old(text->id) ? NULL : kzalloc(sizeof(*old) + len + 1, GFP_KERNEL);

	if (!old)
		return;
	old->id = text->id;
	memcpy(old->name, text->name, len);
	old->next = old_texts;
	old_texts = old;
}

/* The table keeps one entry for each text that the records refer to, for yet another boot. */
void __init trace_saved_adopt(struct saved_modules *table)
{
	for_each_saved(text, table) {
		if (text->size && (text->needed || text->until == U64_MAX))
			add_old(text);
		for (struct saved_text *kept = table->first; kept < text; kept++)
			text->needed &= kept->id != text->id;
		if (!text->needed) {
			drop_text(text);
			continue;
		}
		text->base = 0;
		text->until = 0;
		text->csum = csum_of(table, text);
	}
}

static bool hash_symbol(const char *name, unsigned long address, void *data)
{
	struct saved_text *text = data;

	if (address - text->base < text->size)
		text->id = jhash(name, strlen(name), text->id + address - text->base);
	return true;
}

/* A free entry, or else the one whose text was freed first in this boot, or NULL. */
static struct saved_text *find_room(struct saved_modules *table)
{
	struct saved_text *oldest = NULL;

	for_each_saved(text, table) {
		if (!text->size)
			return text;
		if (text->base && text->until < (oldest ? oldest->until : U64_MAX))
			oldest = text;
	}
	return oldest;
}

static void text_coming(struct saved_modules *table, struct module *mod, enum mod_mem_type type, u64 now)
{
	struct saved_text text = {
		.base = (unsigned long)mod->mem[type].base, .since = now, .until = U64_MAX,
		.size = min(mod->mem[type].size, ALIAS_OFFSET),
	};
	struct saved_text *room;
	struct old_text *old;

	if (!text.size)
		return;
	strscpy(text.name, mod->name);
	if (type == MOD_INIT_TEXT)
		strlcat(text.name, ".init", sizeof(text.name));
	text.id = jhash(text.name, sizeof(text.name), text.size);
	trace_module_symbols(mod, hash_symbol, &text);
	text.csum = csum_of(table, &text);

	old = find_old(text.id);
	if (old)
		WRITE_ONCE(old->base, text.base);
	room = find_room(table);
	if (room)
		*room = text;
	else
		pr_warn_once("tracing: a persistent buffer has no room for the address of %s\n",
			     mod->name);
}

static void text_going(struct saved_modules *table, struct module *mod, enum mod_mem_type type, u64 now)
{
	unsigned long base = (unsigned long)mod->mem[type].base;

	for (struct old_text *old = old_texts; old; old = old->next)
		if (old->base == base)
			WRITE_ONCE(old->base, 0);
	for_each_saved(text, table) {
		if (text->base == base && text->until == U64_MAX) {
			text->until = now;
			text->csum = csum_of(table, text);
		}
	}
}

void trace_saved_update(struct saved_modules *table, struct module *mod, unsigned long state, u64 now)
{
	if (state == MODULE_STATE_COMING) {
		text_coming(table, mod, MOD_TEXT, now);
		text_coming(table, mod, MOD_INIT_TEXT, now);
		return;
	}
	text_going(table, mod, MOD_INIT_TEXT, now);
	if (state == MODULE_STATE_GOING)
		text_going(table, mod, MOD_TEXT, now);
}

void trace_saved_prune(struct saved_modules *table)
{
	for_each_saved(text, table) {
		if (text->until != U64_MAX) {
			drop_text(text);
			continue;
		}
		text->since = 0;
		text->csum = csum_of(table, text);
	}
}

void trace_saved_show(struct seq_file *m)
{
	for (const struct old_text *old = old_texts; old; old = old->next)
		seq_printf(m, "%lx\t%s\n", alias_of(old->id), old->name);
}

int trace_saved_lookup(unsigned long address, unsigned long *size, unsigned long *offset,
		       char **module, const unsigned char **build_id, char *name)
{
	const struct old_text *old = is_alias(address) ? find_old(FIELD_GET(ALIAS_ID, address)) : NULL;
	unsigned long base = old ? READ_ONCE(old->base) : 0, in_text = address & ALIAS_OFFSET;
	int len = base ? module_address_lookup(base + in_text, size, offset, module, build_id, name) : 0;

	if (len || !old)
		return len;
	if (size)
		*size = 0;
	if (offset)
		*offset = 0;
	if (module)
		*module = NULL;
	if (build_id)
		*build_id = NULL;
	return sprintf(name, "%s+%#lx", old->name, in_text);
}
