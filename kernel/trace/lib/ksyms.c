// SPDX-License-Identifier: GPL-2.0
/*
 * Finding vmlinux's symbols by name. The host's search cannot find name.isra.0
 * from "name", and spends most of its time on getting to each name that it tries,
 * since it knows only where every 256th begins. We note every 32nd.
 */
#include <linux/init.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "lib/ksyms.h"

#define HOST_STRIDE	256
#define OWN_STRIDE	32

/* NULL early in the boot. */
static const unsigned int *own_markers __ro_after_init;

static const u8 *entry_of(unsigned int symbol)
{
	unsigned int stride = own_markers ? OWN_STRIDE : HOST_STRIDE;
	const u8 *entry = kallsyms_names + (own_markers ?: kallsyms_markers)[symbol / stride];

	for (symbol %= stride; symbol; symbol--)
		ksyms_next_tokens(&entry);
	return entry;
}

/* The symbol that is at @rank in strcmp() order. */
static unsigned int symbol_at(unsigned int rank)
{
	return get_unaligned_be24(&kallsyms_seqs_of_names[3 * rank]);
}

static const char *spell(unsigned int symbol, char buffer[1 + KSYM_NAME_LEN])
{
	const u8 *entry = entry_of(symbol);
	char *to = buffer;

	for (const u8 *token = ksyms_next_tokens(&entry); token < entry; token++)
		for (const char *text = ksyms_token_text(*token); *text;)
			*to++ = *text++;
	*to = '\0';
	return buffer + 1;
}

int ksyms_visit_forms(const char *name, ksym_visitor visit, void *data)
{
	unsigned int low = 0, high = kallsyms_num_syms;
	char buffer[1 + KSYM_NAME_LEN];
	size_t len = strlen(name);
	int stop = 0;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (strcmp(spell(symbol_at(middle), buffer), name) < 0)
			low = middle + 1;
		else
			high = middle;
	}

	for (; low < kallsyms_num_syms && !stop; low++) {
		const char *found = spell(symbol_at(low), buffer);

		if (strncmp(found, name, len) || found[len] > '.')
			break;
		if (!found[len] || found[len] == '.')
			stop = visit(data, found, kallsyms_sym_address(symbol_at(low)));
	}
	return stop;
}

static int __init note_markers(void)
{
	unsigned int *markers = kmalloc_array(DIV_ROUND_UP(kallsyms_num_syms, OWN_STRIDE),
					      sizeof(*markers), GFP_KERNEL);
	const u8 *entry = kallsyms_names;

	if (!markers)
		return -ENOMEM;
	for (unsigned int symbol = 0; symbol < kallsyms_num_syms; symbol++) {
		if (symbol % OWN_STRIDE == 0)
			markers[symbol / OWN_STRIDE] = entry - kallsyms_names;
		ksyms_next_tokens(&entry);
	}
	own_markers = markers;
	return 0;
}
early_initcall(note_markers);
