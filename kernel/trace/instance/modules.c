// SPDX-License-Identifier: GPL-2.0
/* A module's symbols outlive it for as long as some ring may have records from its time. */
#include "base/unloaded.h"
#include "instance/instance.h"
#include "instance/modules.h"

static u64 oldest_record(struct ring *ring)
{
	struct ring_stats stats;
	u64 oldest = U64_MAX;
	int cpu;

	for_each_possible_cpu(cpu) {
		ring_get_stats(ring, cpu, &stats);
		if (stats.entries)
			oldest = min(oldest, stats.oldest_stamp);
	}
	/* A stamp of an earlier boot says nothing about the records behind it. */
	return oldest != U64_MAX && ring_is_persistent(ring) ? 0 : oldest;
}

/* Returns whether there is any record. */
static bool forget_unreachable(void)
{
	u64 oldest[MAX_NAMED_CLOCKS];
	struct trace_array *tr;
	bool any = false;

	memset64(oldest, U64_MAX, MAX_NAMED_CLOCKS);
	for_each_instance(tr) {
		u64 *by_clock = &oldest[named_clock_index(tr->clock)];

		/* The spare comes second, so a record that a snapshot moves meanwhile is seen. */
		*by_clock = min(*by_clock, oldest_record(tr->ring));
		if (tr->spare)
			*by_clock = min(*by_clock, oldest_record(tr->spare));
		any |= *by_clock != U64_MAX;
	}
	unloaded_forget(oldest);
	return any;
}

void instances_forget_modules(void)
{
	forget_unreachable();
}

static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = data;

	if (state == MODULE_STATE_COMING)
		return NOTIFY_DONE;
	guard(mutex)(&trace_mutex);
	if (!forget_unreachable())
		return NOTIFY_DONE;

	/* A module whose init has failed goes with its init text still there. */
	unloaded_keep(mod, MOD_INIT_TEXT);
	if (state == MODULE_STATE_GOING)
		unloaded_keep(mod, MOD_TEXT);
	return NOTIFY_OK;
}

/* Last of all, since other notifiers may still call the module. */
static struct notifier_block module_watch = { .notifier_call = module_changed, .priority = INT_MIN };

static int __init watch_modules(void)
{
	return register_module_notifier(&module_watch);
}
early_initcall(watch_modules);
