// SPDX-License-Identifier: GPL-2.0
/* The table of options, and changing an instance's options all at once or not at all. */
#include <linux/bitmap.h>

#include "core/comms.h"
#include "core/instance.h"
#include "core/printk.h"

struct trace_option *trace_options[MAX_OPTIONS];
unsigned int trace_nr_options;

static void apply_overwrite(struct trace_array *tr, bool on)
{
	rb_set_overwrite(tr->rb, on);
}

static int check_printk_dest(struct trace_array *tr, bool on, struct refusal *why)
{
	if (!on && tr == &trace_top_level)
		return refuse(why, -EINVAL,
			      "'trace_printk_dest' leaves the top level when an instance sets it");
	if (on && rb_is_backup(tr->rb))
		return refuse(why, -EINVAL, "the instance '%s' is a backup, and records nothing", tr->name);
	return 0;
}

/* Exactly one instance has the option on. */
static void apply_printk_dest(struct trace_array *tr, bool on)
{
	struct trace_array *dest = on ? tr : &trace_top_level;

	clear_bit(OPT_PRINTK_DEST, trace_printk_instance->options);
	set_bit(OPT_PRINTK_DEST, dest->options);
	WRITE_ONCE(trace_printk_instance, dest);
}

/* Combines the marker options into one flag, so that a write to trace_marker tests only that. */
void trace_update_fast_markers(struct trace_array *tr)
{
	bool plain = option_bit_on(tr, OPT_MARKERS);
	struct trace_array *other;

	if (tr == &trace_top_level) {
		for_each_instance(other)
			plain &= option_bit_on(other, OPT_COPY_MARKER) == (other == tr);
	}
	WRITE_ONCE(tr->fast_markers, plain);
}

static void apply_markers(struct trace_array *tr, bool on)
{
	trace_update_fast_markers(tr);
}

/* After the grace period no marker is being copied to @tr, so the instance can be freed. */
static void apply_copy(struct trace_array *tr, bool on)
{
	trace_update_fast_markers(&trace_top_level);
	if (!on)
		synchronize_rcu();
}

static struct trace_option core_options[CORE_OPTIONS + 1] = {
	[OPT_PRINT_PARENT]	= { "print-parent", .initially = true },
	[OPT_SYM_OFFSET]	= { "sym-offset" },
	[OPT_SYM_ADDR]		= { "sym-addr" },
	[OPT_VERBOSE]		= { "verbose" },
	[OPT_RAW]		= { "raw" },
	[OPT_HEX]		= { "hex" },
	[OPT_BIN]		= { "bin" },
	[OPT_BLOCK]		= { "block" },
	[OPT_FIELDS]		= { "fields" },
	[OPT_TRACE_PRINTK]	= { "trace_printk", .initially = true, .top_only = true },
	[OPT_ANNOTATE]		= { "annotate", .initially = true },
	[OPT_USER_STACK]	= { "userstacktrace" },
	[OPT_SYM_USEROBJ]	= { "sym-userobj" },
	[OPT_PRINTK_MSG_ONLY]	= { "printk-msg-only", .top_only = true },
	[OPT_CONTEXT_INFO]	= { "context-info", .initially = true },
	[OPT_LATENCY_FORMAT]	= { "latency-format" },
	[OPT_RECORD_CMD]	= { "record-cmd", .initially = true, .top_only = true },
	[OPT_RECORD_TGID]	= { "record-tgid" },
	[OPT_OVERWRITE]		= { "overwrite", .initially = true, .apply = apply_overwrite },
	[OPT_DISABLE_ON_FREE]	= { "disable_on_free" },
	[OPT_IRQ_INFO]		= { "irq-info", .initially = true },
	[OPT_MARKERS]		= { "markers", .initially = true, .apply = apply_markers },
	[OPT_EVENT_FORK]	= { "event-fork" },
	[OPT_PRINTK_DEST]	= { "trace_printk_dest", .initially = true,
				    .check = check_printk_dest, .apply = apply_printk_dest },
	[OPT_COPY_MARKER]	= { "copy_trace_marker", .initially = true, .apply = apply_copy },
	[OPT_PAUSE_ON_TRACE]	= { "pause-on-trace" },
	[OPT_HASH_PTR]		= { "hash-ptr", .initially = true },
	[OPT_BITMASK_LIST]	= { "bitmask-list" },
	[OPT_FUNCTION_TRACE]	= { "function-trace", .initially = true },
	[OPT_FUNCTION_FORK]	= { "function-fork" },
	[OPT_DISPLAY_GRAPH]	= { "display-graph", .absent = !IS_ENABLED(CONFIG_FUNCTION_GRAPH_TRACER) },
	[OPT_STACK]		= { "stacktrace" },
};

int __init trace_options_register(struct trace_option *option, const struct tracer *owner)
{
	struct trace_array *tr;

	guard(mutex)(&trace_mutex);
	for (; option->name; option++) {
		if (WARN_ON(trace_nr_options == MAX_OPTIONS || str_has_prefix(option->name, "no") ||
			    trace_option_find(option->name)))
			return -EINVAL;
		option->bit = trace_nr_options;
		option->owner = owner;
		trace_options[trace_nr_options++] = option;

		assign_bit(option->bit, trace_top_level.options, option->initially);
		for_each_instance(tr)
			assign_bit(option->bit, tr->options, option->initially);
	}
	return 0;
}

void __init trace_options_init(void)
{
	trace_options_register(core_options, NULL);
}

const struct trace_option *trace_option_find(const char *name)
{
	const struct trace_option *option;

	for_each_option(option)
		if (!strcmp(option->name, name))
			return option;
	return NULL;
}

/* Applies the word NAME or noNAME to a bitmap of @options. */
int trace_option_parse(unsigned long *options, const char *word, struct refusal *why)
{
	size_t negated = str_has_prefix(word, "no");
	const struct trace_option *option = trace_option_find(word + negated);

	if (!option)
		return refuse(why, -EINVAL, "no option is called '%.64s'; see options/", word);
	__assign_bit(option->bit, options, !negated);
	return 0;
}

static int apply_options(struct trace_array *tr, const unsigned long *options, struct refusal *why)
{
	for (int i = 0; i < ARRAY_SIZE(tr->options); i++)
		WRITE_ONCE(tr->options[i], options[i]);

	return trace_pids_follow(&tr->function_pids, option_bit_on(tr, OPT_FUNCTION_FORK)) ?:
	       trace_comm_update(tr, why) ?:
	       trace_parts_options_changed(tr, why) ?:
	       trace_update_tracer(tr, why);
}

int trace_options_set(struct trace_array *tr, const unsigned long *wanted, struct refusal *why)
{
	DECLARE_BITMAP(changed, MAX_OPTIONS);
	DECLARE_BITMAP(old, MAX_OPTIONS);
	unsigned int bit;
	int err;

	lockdep_assert_held(&trace_mutex);
	bitmap_copy(old, tr->options, MAX_OPTIONS);
	bitmap_xor(changed, old, wanted, MAX_OPTIONS);
	if (bitmap_empty(changed, MAX_OPTIONS))
		return 0;

	for_each_set_bit(bit, changed, MAX_OPTIONS) {
		const struct trace_option *option = trace_options[bit];

		err = option->check ? option->check(tr, test_bit(bit, wanted), why) : 0;
		if (err)
			return err;
	}
	err = apply_options(tr, wanted, why);
	if (err) {
		apply_options(tr, old, NULL);
		return err;
	}
	for_each_set_bit(bit, changed, MAX_OPTIONS)
		if (trace_options[bit]->apply)
			trace_options[bit]->apply(tr, test_bit(bit, wanted));
	return 0;
}

int trace_option_set(struct trace_array *tr, unsigned int bit, bool on, struct refusal *why)
{
	DECLARE_BITMAP(wanted, MAX_OPTIONS);

	bitmap_copy(wanted, tr->options, MAX_OPTIONS);
	__assign_bit(bit, wanted, on);
	return trace_options_set(tr, wanted, why);
}
