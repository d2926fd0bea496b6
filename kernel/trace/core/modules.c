// SPDX-License-Identifier: GPL-2.0
/* A module's symbols outlive it for as long as something may hold addresses from its time. */
#include "core/instance.h"
#include "core/modules.h"
#include "lib/unloaded_symbols.h"

static LIST_HEAD(keepers);

void trace_addr_holder_add(struct trace_addr_holder *keeper)
{
	list_add(&keeper->link, &keepers);
}

void trace_addr_holder_del(struct trace_addr_holder *keeper)
{
	list_del(&keeper->link);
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
	/* A stamp of an earlier boot says nothing about the records behind it. */
	return oldest != U64_MAX && rb_is_persistent(rb) ? 0 : oldest;
}

/* Returns whether any address is held. */
static bool forget_unreachable(void)
{
	u64 oldest[MAX_TRACE_CLOCKS];
	const struct trace_addr_holder *keeper;
	struct trace_array *tr;

	memset64(oldest, U64_MAX, MAX_TRACE_CLOCKS);
	list_for_each_entry(keeper, &keepers, link)
		oldest[LOCAL_CLOCK] = min(oldest[LOCAL_CLOCK], READ_ONCE(keeper->since));
	for_each_instance(tr) {
		u64 *by_clock = &oldest[trace_clock_index(tr->clock)];

		/* The spare comes second, so a record that a snapshot moves meanwhile is seen. */
		*by_clock = min(*by_clock, oldest_record(tr->rb));
		if (tr->snapshot)
			*by_clock = min(*by_clock, oldest_record(tr->snapshot));
	}
	trace_unloaded_prune(oldest);
	return memchr_inv(oldest, 0xff, sizeof(oldest));
}

void trace_prune_module_syms(void)
{
	forget_unreachable();
}

static void keep_text(struct module *mod, enum mod_mem_type type)
{
	struct trace_addr_holder *keeper;

	if (!trace_unloaded_save(mod, type))
		return;
	list_for_each_entry(keeper, &keepers, link)
		if (keeper->text_going)
			keeper->text_going(keeper);
}

static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	struct trace_addr_holder *keeper;
	struct module *mod = data;

	guard(mutex)(&trace_mutex);
	if (state == MODULE_STATE_COMING) {
		list_for_each_entry(keeper, &keepers, link)
			if (keeper->module_coming)
				keeper->module_coming(keeper, mod);
		return NOTIFY_OK;
	}
	if (!forget_unreachable())
		return NOTIFY_DONE;

	/* A module whose init has failed goes with its init text still there. */
	keep_text(mod, MOD_INIT_TEXT);
	if (state == MODULE_STATE_GOING)
		keep_text(mod, MOD_TEXT);
	return NOTIFY_OK;
}

/* Last of all, since other notifiers may still call the module. */
static struct notifier_block module_watch = { .notifier_call = module_changed, .priority = INT_MIN };

static int __init watch_modules(void)
{
	return register_module_notifier(&module_watch);
}
early_initcall(watch_modules);
