// SPDX-License-Identifier: GPL-2.0
/*
 * A row whose key names code of an unloaded module must not count the hits of the
 * next, and a stack that waits in a variable must not come out under its names.
 */
#include "hist/internal.h"
#include "lib/unloaded_symbols.h"

static bool key_is_renamed(const struct hist *hist, const struct hist_entry *entry, struct module *mod)
{
	const u64 *birth = &entry->words[hist->birth];

	for (unsigned int part = 0; part < hist->nr_keys; part++) {
		const u64 *value = hist_key_part(hist, entry->words, part);
		const unsigned long *stack = (const unsigned long *)value;

		if (hist->keys[part].step->type.shape == HIST_STACK) {
			for (unsigned long i = 1; i <= stack[0]; i++)
				if (trace_unloaded_renamed(mod, stack[i], birth))
					return true;
		} else if (key_has_symbols(&hist->keys[part]) && trace_unloaded_renamed(mod, *value, birth)) {
			return true;
		}
	}
	return false;
}

/* Any histogram of a store knows how its entries are made. */
static const struct hist *hist_kept_by(const struct trace_addr_holder *keeper)
{
	const struct hist *hist;

	for_each_hist(hist)
		if (&hist->store->keeper == keeper)
			break;
	return hist;
}

static void bury_renamed_keys(struct trace_addr_holder *keeper, struct module *mod)
{
	const struct hist *hist = hist_kept_by(keeper);
	struct hist_table *table = hist && hist->birth ? hist_table(hist) : NULL;

	for (unsigned int slot = 0; table && slot <= table->mask; slot++) {
		struct hist_entry *entry = READ_ONCE(table->slots[slot]);

		if (entry && entry != hist_tombstone(table) && key_is_renamed(hist, entry, mod))
			WRITE_ONCE(table->slots[slot], hist_tombstone(table));
		cond_resched();
	}
}

/* The cell need not be opened: a hit that gets in between writes a whole new stack. */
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
	return variable->step->type.shape == HIST_STACK;
}

static void alias_variables(struct trace_addr_holder *keeper)
{
	const struct hist *hist = hist_kept_by(keeper);

	for (unsigned int i = 0; hist && i < hist->nr_variables; i++) {
		const struct hist_variable *variable = &hist->variables[i];
		const struct hist_table *table = hist_table(hist);

		for (unsigned int index = 0; holds_stack(variable) && index < hist_table_count(table); index++) {
			alias_stack(hist_cell_at(hist_table_entry(table, index), variable->cell));
			cond_resched();
		}
	}
}

void hist_watch_modules(struct hist *hist)
{
	bool holds_any = hist->birth || hist->nr_actions;

	for (unsigned int i = 0; i < hist->nr_variables; i++)
		holds_any |= holds_stack(&hist->variables[i]);
	hist->store->keeper = (struct trace_addr_holder){
		.since = holds_any ? trace_clock_local() : U64_MAX,
		.module_coming = bury_renamed_keys,
		.text_going = alias_variables,
	};
	trace_addr_holder_add(&hist->store->keeper);
}
