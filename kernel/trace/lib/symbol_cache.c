// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "lib/modules.h"
#include "lib/seq.h"
#include "lib/symbol_cache.h"
#include "lib/unloaded_symbols.h"

#define SLOT_BITS	13
#define SLOTS		BIT(SLOT_BITS)
#define TEXT_BYTES	SZ_128K

struct name_slot {
	unsigned long address;	/* 0 if free */
	u32 text;
	u16 len;
	u16 style;
};

/* An open-addressed table. When it fills up, it starts again. */
struct sym_cache {
	unsigned int generation;
	unsigned int names, bytes;
	struct name_slot slots[SLOTS];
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

static void forget_all(struct sym_cache *cache)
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
	forget_all(cache);
	cache->generation = now;
}

static __always_inline struct name_slot *find_slot(struct sym_cache *cache, unsigned long address,
						   enum sym_style style)
{
	for (unsigned int i = hash_long(address, SLOT_BITS);; i = (i + 1) % SLOTS) {
		struct name_slot *slot = &cache->slots[i];

		if ((slot->address == address && slot->style == style) || !slot->address)
			return slot;
	}
}

static void look_up(struct trace_seq *s, unsigned long address, enum sym_style style)
{
	char name[KSYM_SYMBOL_LEN];

	if (style == SYM_OFFSET)
		sprint_symbol(name, address);
	else if (style == SYM_MODULE)
		sprint_symbol_no_offset(name, address);
	else if (!kallsyms_lookup(address, NULL, NULL, NULL, name))
		snprintf(name, sizeof(name), "0x%08lx", address);
	trace_seq_puts(s, name);
}

/* Trampolines, BPF programs and init text go unannounced, and reused text is named by the time. */
static bool has_one_name(unsigned long address)
{
	return is_ksym_addr(address) || (is_module_core_text(address) && !trace_unloaded_overlaps(address));
}

static noinline void learn(struct sym_cache *cache, struct trace_seq *s, unsigned long address,
			   enum sym_style style)
{
	const char *name = trace_seq_buffer_ptr(s);
	size_t len;

	look_up(s, address, style);
	len = trace_seq_buffer_ptr(s) - name;

	if (!cache || s->full || !has_one_name(address))
		return;
	if (cache->names >= SLOTS * 3 / 4 || cache->bytes + len > TEXT_BYTES)
		forget_all(cache);

	memcpy(cache->text + cache->bytes, name, len);
	*find_slot(cache, address, style) = (struct name_slot){
		.address = address, .style = style, .text = cache->bytes, .len = len,
	};
	cache->bytes += len;
	cache->names++;
}

void trace_sym_print(struct sym_cache *cache, struct trace_seq *s, unsigned long address,
		     enum sym_style style)
{
	const struct name_slot *slot = likely(cache) ? find_slot(cache, address, style) : NULL;
	char *to;

	if (unlikely(!slot || !slot->address)) {
		learn(cache, s, address, style);
		return;
	}
	to = trace_seq_room(s, slot->len + sizeof(u64));
	if (to)
		trace_seq_advance(s, trace_fmt_words(to, cache->text + slot->text, slot->len));
}

static int module_changed(struct notifier_block *block, unsigned long state, void *module)
{
	atomic_inc(&generation);
	return NOTIFY_OK;
}

/* First, since a later notifier waits for the readers that have not seen the change. */
static struct notifier_block module_watch = { .notifier_call = module_changed, .priority = INT_MAX };

static int __init names_init(void)
{
	return register_module_notifier(&module_watch);
}
early_initcall(names_init);
