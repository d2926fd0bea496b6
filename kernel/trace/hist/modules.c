// SPDX-License-Identifier: GPL-2.0
/* A row whose key names code of an unloaded module must not count the hits of the next. */
#include "base/unloaded.h"
#include "hist/internal.h"

static bool key_is_renamed(const struct hist *hist, const struct hist_entry *entry, struct module *mod)
{
	const u64 *value = entry->words, *birth = &entry->words[hist->birth];

	for (const struct hist_term *key = hist->keys; key < hist->keys + hist->nr_keys; key++) {
		const unsigned long *stack = (const unsigned long *)value;

		if (key->step->type.shape == SHAPE_STACK) {
			for (unsigned long i = 1; i <= stack[0]; i++)
				if (unloaded_renamed_by(mod, stack[i], birth))
					return true;
		} else if (names_code(key) && unloaded_renamed_by(mod, *value, birth)) {
			return true;
		}
		value += value_words(key->step->type.shape, value);
	}
	return false;
}

static void close_renamed_rows(const struct hist *hist, struct module *mod)
{
	struct hist_table *table = hist_table(hist);

	for (unsigned int slot = 0; slot <= table->mask; slot++) {
		struct hist_entry *entry = READ_ONCE(table->slots[slot]);

		if (entry && entry != table_tombstone(table) && key_is_renamed(hist, entry, mod))
			WRITE_ONCE(table->slots[slot], table_tombstone(table));
		cond_resched();
	}
}

void hist_module_comes(struct address_keeper *keeper, struct module *mod)
{
	const struct hist *hist;

	/* Any histogram of the store knows how its keys are made. */
	for_each_hist(hist) {
		if (&hist->store->keeper == keeper && hist->birth) {
			close_renamed_rows(hist, mod);
			return;
		}
	}
}
