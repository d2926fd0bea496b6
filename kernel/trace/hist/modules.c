// SPDX-License-Identifier: GPL-2.0
/*
 * Code addresses in histograms, when modules are unloaded and others reuse their
 * addresses.
 *
 * An entry whose key has an address in the old module must not count hits in the new one.
 * A stack that is stored in a variable must not be printed with the new module's symbols.
 */
#include "hist/internal.h"
#include "lib/unloaded_symbols.h"

static bool key_is_renamed(const struct hist *hist, const struct hist_entry *entry, struct module *mod)
{
	const u64 *ts = &entry->words[hist->ts_word];

	for (unsigned int n = 0; n < hist->nr_keys; n++) {
		const u64 *value = hist_key_part(hist, entry->words, n);
		const unsigned long *stack = (const unsigned long *)value;

		if (hist->keys[n].step->type.kind == HIST_STACK) {
			for (unsigned long i = 1; i <= stack[0]; i++)
				if (trace_unloaded_renamed(mod, stack[i], ts))
					return true;
		} else if (key_has_symbols(&hist->keys[n]) && trace_unloaded_renamed(mod, *value, ts)) {
			return true;
		}
	}
	return false;
}

/* All histograms of a store have the same entry layout, so any of them will do. */
static const struct hist *holder_hist(const struct trace_addr_holder *holder)
{
	const struct hist *hist;

	for_each_hist(hist)
		if (&hist->store->holder == holder)
			break;
	return hist;
}

static void hide_renamed_keys(struct trace_addr_holder *holder, struct module *mod)
{
	const struct hist *hist = holder_hist(holder);
	struct hist_table *table = hist && hist->ts_word ? hist_table(hist) : NULL;

	for (unsigned int slot = 0; table && slot <= table->mask; slot++) {
		struct hist_entry *entry = READ_ONCE(table->slots[slot]);

		if (entry && entry != hist_tombstone(table) && key_is_renamed(hist, entry, mod))
			WRITE_ONCE(table->slots[slot], hist_tombstone(table));
		cond_resched();
	}
}

/* The cell need not be locked: a concurrent hit writes a whole new stack. */
static void alias_stack(struct hist_cell *cell)
{
	unsigned long *stack = (unsigned long *)cell->words;

	for (unsigned int i = 1; i <= MAX_HIST_STACK; i++) {
		unsigned long address = READ_ONCE(stack[i]), alias = trace_unloaded_alias(address);

		if (alias != address)
			cmpxchg(&stack[i], address, alias);
	}
}

static bool holds_stack(const struct hist_variable *variable)
{
	return variable->step->type.kind == HIST_STACK;
}

static void alias_variables(struct trace_addr_holder *holder)
{
	const struct hist *hist = holder_hist(holder);

	for (unsigned int i = 0; hist && i < hist->nr_variables; i++) {
		const struct hist_variable *variable = &hist->variables[i];
		const struct hist_table *table = hist_table(hist);

		for (unsigned int n = 0; holds_stack(variable) && n < hist_table_count(table); n++) {
			alias_stack(hist_cell_at(hist_table_entry(table, n), variable->cell));
			cond_resched();
		}
	}
}

void hist_watch_modules(struct hist *hist)
{
	bool holds_any = hist->ts_word || hist->nr_actions;

	for (unsigned int i = 0; i < hist->nr_variables; i++)
		holds_any |= holds_stack(&hist->variables[i]);
	hist->store->holder = (struct trace_addr_holder){
		.since = holds_any ? trace_clock_local() : U64_MAX,
		.module_coming = hide_renamed_keys,
		.text_going = alias_variables,
	};
	trace_addr_holder_add(&hist->store->holder);
}
