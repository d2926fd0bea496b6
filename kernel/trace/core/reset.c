// SPDX-License-Identifier: GPL-2.0
/*
 * Restoring an instance to its boot-time settings.
 *
 * The tracer stops first, since removing a filter would make it trace more. Each part then
 * undoes its own settings. The ring buffer is reset last, when nothing writes to it any more.
 * A reset never starts a tracer or an event, not even one that a boot parameter started.
 */
#include <linux/init.h>

#include "core/comms.h"
#include "core/modules.h"
#include "core/printk.h"
#include "core/snapshot.h"

struct reset {
	struct trace_array *tr;
	unsigned int skipped;
};

static unsigned long boot_thresh;

void trace_save_boot_settings(struct trace_array *tr)
{
	struct boot_settings *booted = &tr->booted;

	bitmap_copy(booted->options, tr->options, MAX_OPTIONS);
	cpumask_copy(booted->cpus, tr->cpus);
	booted->clock = tr->clock;
	booted->expanded = tr->expanded;
	booted->has_snapshot = tr->has_snapshot;
	booted->buf_bytes = tr->expanded ? rb_size(tr->rb, raw_smp_processor_id()) :
					   trace_buf_bytes;
}

/* Runs before any tracer starts, because hwlat sets tracing_thresh itself. */
static int __init save_boot_thresh(void)
{
	boot_thresh = trace_top_level.thresh;
	return 0;
}
early_initcall(save_boot_thresh);

static int __init save_boot_settings(void)
{
	struct trace_array *tr;

	guard(mutex)(&trace_mutex);
	for_each_instance(tr)
		trace_save_boot_settings(tr);
	return 0;
}
late_initcall_sync(save_boot_settings);

/* Logs a setting that is not reset. The log's last entry is kept for a count of the rest. */
void trace_reset_skip(struct reset *reset, const char *fmt, ...)
{
	struct refusal why = {};
	va_list args;

	if (++reset->skipped >= ERROR_LOG_ENTRIES)
		return;
	va_start(args, fmt);
	vsnprintf(why.text, sizeof(why.text), fmt, args);
	va_end(args);
	trace_log_add(&reset->tr->errors, "reset", why.text, "", 0, 0);
}

bool trace_reset_skip_for(struct reset *reset, const char *what, const struct trace_array *user)
{
	if (user)
		trace_reset_skip(reset, "'%s' stays: %s%s runs %s", what, INSTANCE_PHRASE(user),
				 user->tracer->name);
	return user;
}

static void reset_tracer(struct trace_array *tr, struct reset *reset)
{
	struct refusal why = {};

	if (instance_has_tracer(tr) && trace_set_tracer(tr, &trace_nop_tracer, &why)) {
		trace_reset_skip(reset, "the tracer '%s' stays, with its filters and tracing_on: %s",
				 tr->tracer->name, why.text);
		return;
	}
	trace_pids_clear(&tr->function_pids);
}

/* A threshold stays while a tracer depends on it, also in an instance that follows it. */
static void reset_thresh(struct trace_array *tr, struct reset *reset)
{
	bool changed = tr->name ? tr->has_own_thresh : tr->thresh != boot_thresh;
	struct trace_array *other, *user = NULL;

	for_each_instance(other)
		if ((other == tr || (!tr->name && !other->has_own_thresh)) &&
		    (other->tracer->uses_thresh || other->tracer->uses_snapshot))
			user = other;
	if (!changed || trace_reset_skip_for(reset, "tracing_thresh", user))
		return;
	if (tr->name)
		trace_follow_thresh(tr);
	else
		trace_set_thresh(tr, boot_thresh);
}

static void reset_saved_comms(struct reset *reset)
{
	if (trace_comm_size() != DEFAULT_SAVED_COMMS && trace_comm_resize(DEFAULT_SAVED_COMMS))
		trace_reset_skip(reset, "'saved_cmdlines_size' stays: no memory");
}

/*
 * The top level has trace_printk_dest whenever no instance has it. Resetting the top level
 * does not take it away from an instance.
 */
static void reset_options(struct trace_array *tr, struct reset *reset)
{
	DECLARE_BITMAP(wanted, MAX_OPTIONS);
	struct refusal why = {};

	bitmap_copy(wanted, tr->booted.options, MAX_OPTIONS);
	if (!tr->name && test_bit(OPT_PRINTK_DEST, wanted) && trace_printk_instance != tr)
		trace_reset_skip(reset, "'trace_printk_dest' stays with instance %s",
				 trace_printk_instance->name);
	if (!tr->name)
		__assign_bit(OPT_PRINTK_DEST, wanted, trace_printk_instance == tr);

	if (trace_options_set(tr, wanted, &why))
		trace_reset_skip(reset, "'trace_options' stays: %s", why.text[0] ? why.text : "no memory");
}

static void reset_snapshot(struct trace_array *tr, struct reset *reset)
{
	struct refusal why = {};

	if (tr->tracer->uses_snapshot)
		return;
	if (tr->has_snapshot)
		rb_reset(tr->snapshot, RB_ALL_CPUS);
	if (!tr->booted.has_snapshot && tr->snapshot_users)
		trace_reset_skip(reset, "'snapshot' stays allocated: a module or an open list needs it");
	else if (!tr->booted.has_snapshot && trace_snapshot_free(tr, &why))
		trace_reset_skip(reset, "'snapshot' stays allocated: no memory to shrink it");
}

/* Sizes are rounded up to whole sub-buffers. */
static bool has_size(struct ring_buffer *rb, unsigned long bytes)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (rb_has_cpu(rb, cpu) && rb_size(rb, cpu) - bytes >= rb_max_record(rb))
			return false;
	return true;
}

static void reset_sizes(struct trace_array *tr, struct reset *reset)
{
	/* A process with a file open, such as trace_marker, relies on a full-size buffer. */
	bool in_use = atomic_read(&tr->users) > 1 || instance_has_tracer(tr);
	bool expanded = tr->booted.expanded || (tr->expanded && in_use);
	struct refusal why = {};
	int err;

	/* Shrink first, so that changing the order does not allocate the old size again. */
	err = rb_order(tr->rb) ? rb_resize(tr->rb, 1, RB_ALL_CPUS) ?:
				 rb_set_order(tr->rb, 0) : 0;
	if (err)
		trace_reset_skip(reset, "'buffer_subbuf_size_kb' stays: %s",
				 err == -EBUSY ? buffer_busy_reason(tr) : "no memory");

	if (expanded ? has_size(tr->rb, tr->booted.buf_bytes) : !tr->expanded)
		return;
	if (trace_resize_buffer(tr, expanded ? tr->booted.buf_bytes : 1, RB_ALL_CPUS, &why))
		trace_reset_skip(reset, "'buffer_size_kb' stays: %s", why.text);
	else
		tr->expanded = expanded;
}

static void reset_buffer(struct trace_array *tr, struct reset *reset)
{
	struct refusal why = {};

	reset_snapshot(tr, reset);
	reset_sizes(tr, reset);
	if (tr->booted.has_snapshot && !tr->has_snapshot && trace_snapshot_alloc(tr, &why))
		trace_reset_skip(reset, "'snapshot' stays freed: %s", why.text);

	WRITE_ONCE(tr->buffer_percent, DEFAULT_BUFFER_PERCENT);
	trace_set_cpumask(tr, tr->booted.cpus);
	if (tr->clock != tr->booted.clock)
		trace_set_clock(tr, tr->booted.clock);
	trace_clear_buffer(tr, RB_ALL_CPUS);
	if (!instance_has_tracer(tr))
		trace_set_on(tr, true);
}

void trace_instance_reset(struct trace_array *tr)
{
	struct reset reset = { .tr = tr };

	lockdep_assert_held(&trace_mutex);
	trace_log_clear(&tr->errors);
	/* Use up these one-time messages, so that processes that write meanwhile log nothing. */
	trace_log_due(&tr->errors, REFUSED_MARKER);
	trace_log_due(&tr->errors, REFUSED_USER_EVENT);

	reset_tracer(tr, &reset);
	trace_parts_reset(tr, &reset);
	reset_options(tr, &reset);
	reset_thresh(tr, &reset);
	if (!tr->name)
		reset_saved_comms(&reset);
	reset_buffer(tr, &reset);
	trace_prune_module_syms();
	if (!tr->name)
		trace_comm_trim();
	/* Use a zero count, so that this message gets the log entry that was kept for it. */
	if (reset.skipped >= ERROR_LOG_ENTRIES)
		trace_reset_skip(&(struct reset){ .tr = tr }, "%u more stay",
				 reset.skipped - (ERROR_LOG_ENTRIES - 1));
}
