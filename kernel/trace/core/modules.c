// SPDX-License-Identifier: GPL-2.0
/* A module's symbols are kept after it is unloaded, while anything may hold addresses in it. */
#include "core/instance.h"
#include "core/modules.h"
#include "lib/unloaded_symbols.h"

static LIST_HEAD(holders);

void trace_addr_holder_add(struct trace_addr_holder *holder)
{
	lockdep_assert_held(&trace_mutex);
	list_add(&holder->link, &holders);
}

void trace_addr_holder_del(struct trace_addr_holder *holder)
{
	lockdep_assert_held(&trace_mutex);
	list_del(&holder->link);
}

static u64 oldest_record(struct ring_buffer *rb)
{
	struct rb_stats stats;
	u64 oldest = U64_MAX;
	int cpu;

	for_each_possible_cpu(cpu) {
		rb_get_stats(rb, cpu, &stats);
		if (stats.entries)
			oldest = min(oldest, stats.oldest_ts);
	}
	/* A timestamp from an earlier boot says nothing about the age of the records after it. */
	return oldest != U64_MAX && rb_is_persistent(rb) ? 0 : oldest;
}

bool trace_prune_module_syms(void)
{
	u64 oldest[MAX_TRACE_CLOCKS];
	const struct trace_addr_holder *holder;
	struct trace_array *tr;

	lockdep_assert_held(&trace_mutex);
	memset64(oldest, U64_MAX, MAX_TRACE_CLOCKS);
	list_for_each_entry(holder, &holders, link)
		oldest[LOCAL_CLOCK] = min(oldest[LOCAL_CLOCK], READ_ONCE(holder->since));
	for_each_instance(tr) {
		u64 *by_clock = &oldest[trace_clock_index(tr->clock)];

		/* Check the snapshot second, so that a concurrent swap cannot hide a record. */
		*by_clock = min(*by_clock, oldest_record(tr->rb));
		if (tr->snapshot)
			*by_clock = min(*by_clock, oldest_record(tr->snapshot));
	}
	trace_unloaded_prune(oldest);
	return memchr_inv(oldest, 0xff, sizeof(oldest));
}

static void save_symbols(struct module *mod, enum mod_mem_type type)
{
	struct trace_addr_holder *holder;

	if (!trace_unloaded_save(mod, type))
		return;
	list_for_each_entry(holder, &holders, link)
		if (holder->text_going)
			holder->text_going(holder);
}

static int syms_module_notify(struct notifier_block *block, unsigned long state, void *data)
{
	struct trace_addr_holder *holder;
	struct module *mod = data;

	guard(mutex)(&trace_mutex);
	if (state == MODULE_STATE_COMING) {
		list_for_each_entry(holder, &holders, link)
			if (holder->module_coming)
				holder->module_coming(holder, mod);
		return NOTIFY_OK;
	}
	if (!trace_prune_module_syms())
		return NOTIFY_DONE;

	/* A module whose init function has failed still has its init text when it is unloaded. */
	save_symbols(mod, MOD_INIT_TEXT);
	if (state == MODULE_STATE_GOING)
		save_symbols(mod, MOD_TEXT);
	return NOTIFY_OK;
}

/* Run last, since other notifiers may still call into the module. */
static struct notifier_block module_nb = { .notifier_call = syms_module_notify, .priority = INT_MIN };

static int __init module_syms_init(void)
{
	return register_module_notifier(&module_nb);
}
early_initcall(module_syms_init);
