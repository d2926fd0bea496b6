// SPDX-License-Identifier: GPL-2.0
/* A reader's cache of symbol names; see symbol_cache.h. */
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "lib/format.h"
#include "lib/modules.h"
#include "lib/seq.h"
#include "lib/symbol_cache.h"
#include "lib/unloaded_symbols.h"

#define SLOT_BITS	13
#define SLOTS		BIT(SLOT_BITS)
#define TEXT_BYTES	SZ_128K

struct sym_slot {
	unsigned long addr;	/* 0 if free */
	u32 text;
	u16 len;
	u16 style;
};

/* An open-addressed hash table. When it fills up, it is emptied. */
struct sym_cache {
	struct compiled_format formats[BIT(FORMAT_SLOT_BITS)];	/* must be first */
	unsigned int generation;
	unsigned int names, bytes;
	struct sym_slot slots[SLOTS];
	char text[TEXT_BYTES + sizeof(u64)];
};

static atomic_t generation;

unsigned int trace_sym_generation(void)
{
	return atomic_read(&generation);
}

struct sym_cache *trace_sym_cache_new(void)
{
	return kvzalloc(sizeof(struct sym_cache), GFP_KERNEL | __GFP_NOWARN);
}

void trace_sym_cache_free(struct sym_cache *cache)
{
	kvfree(cache);
}

static void sym_cache_clear(struct sym_cache *cache)
{
	if (cache->names)
		memset(cache->slots, 0, sizeof(cache->slots));
	cache->names = 0;
	cache->bytes = 0;
}

void trace_sym_cache_check(struct sym_cache *cache)
{
	unsigned int now = atomic_read(&generation);

	if (!cache || cache->generation == now)
		return;
	sym_cache_clear(cache);
	for (int i = 0; i < ARRAY_SIZE(cache->formats); i++)
		cache->formats[i].fmt = NULL;
	cache->generation = now;
}

static __always_inline struct sym_slot *find_slot(struct sym_cache *cache, unsigned long addr,
						  enum sym_style style)
{
	for (unsigned int i = hash_long(addr, SLOT_BITS);; i = (i + 1) % SLOTS) {
		struct sym_slot *slot = &cache->slots[i];

		if ((slot->addr == addr && slot->style == style) || !slot->addr)
			return slot;
	}
}

static void print_uncached(struct trace_seq *s, unsigned long addr, enum sym_style style)
{
	char name[KSYM_SYMBOL_LEN];

	if (style == SYM_OFFSET)
		sprint_symbol(name, addr);
	else if (style == SYM_MODULE)
		sprint_symbol_no_offset(name, addr);
	else if (!kallsyms_lookup(addr, NULL, NULL, NULL, name))
		snprintf(name, sizeof(name), "0x%08lx", addr);
	trace_seq_puts(s, name);
}

/*
 * Whether the name of @addr may be cached. Trampolines, BPF programs and init text are
 * freed without notice. Where an unloaded module used the same address, the name depends
 * on the timestamp of the record.
 */
static bool is_cacheable(unsigned long addr)
{
	return is_ksym_addr(addr) || (is_module_core_text(addr) && !trace_unloaded_overlaps(addr));
}

static noinline void print_and_cache(struct sym_cache *cache, struct trace_seq *s, unsigned long addr,
				     enum sym_style style)
{
	const char *name = trace_seq_buffer_ptr(s);
	size_t len;

	print_uncached(s, addr, style);
	len = trace_seq_buffer_ptr(s) - name;

	if (!cache || s->full || !is_cacheable(addr))
		return;
	if (cache->names >= SLOTS * 3 / 4 || cache->bytes + len > TEXT_BYTES)
		sym_cache_clear(cache);

	memcpy(cache->text + cache->bytes, name, len);
	*find_slot(cache, addr, style) = (struct sym_slot){
		.addr = addr, .style = style, .text = cache->bytes, .len = len,
	};
	cache->bytes += len;
	cache->names++;
}

void trace_sym_print(struct sym_cache *cache, struct trace_seq *s, unsigned long addr,
		     enum sym_style style)
{
	const struct sym_slot *slot = likely(cache) ? find_slot(cache, addr, style) : NULL;
	char *to;

	if (unlikely(!slot || !slot->addr)) {
		print_and_cache(cache, s, addr, style);
		return;
	}
	to = trace_seq_room(s, slot->len + sizeof(u64));
	if (to)
		trace_seq_advance(s, trace_fmt_words(to, cache->text + slot->text, slot->len));
}

static int sym_module_notify(struct notifier_block *block, unsigned long state, void *module)
{
	atomic_inc(&generation);
	return NOTIFY_OK;
}

/* Runs first, because a later notifier waits for readers that saw the old generation. */
static struct notifier_block module_nb = { .notifier_call = sym_module_notify, .priority = INT_MAX };

static int __init sym_cache_init(void)
{
	return register_module_notifier(&module_nb);
}
early_initcall(sym_cache_init);
