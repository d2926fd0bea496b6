// SPDX-License-Identifier: GPL-2.0
/*
 * The function that every likely() and unlikely() calls under branch profiling, and the
 * "branch" tracer and trace option, which record each of those calls.
 */
#include <linux/export.h>
#include <linux/uaccess.h>

#include "core/record.h"
#include "output/output.h"
#include "tracers/branch/record.h"

static struct trace_option branch_options[] = { { .name = "branch" }, {} };
static bool tracer_selected;

/*
 * True while some instance records branches. While it is false no other state is read, since
 * ftrace_likely_update() runs from early boot on.
 */
static bool recording __read_mostly;

/* Recursion protection, one bit for each context: writing a record also evaluates hints. */
static DEFINE_PER_CPU(unsigned int, busy);

static bool wants_branches(const struct trace_array *tr)
{
	return option_on(tr, branch_options) || (tr == &trace_top_level && READ_ONCE(tracer_selected));
}

/* The names are copied, since the module that contains the hint may be unloaded. */
static void record_branch(struct trace_array *tr, const struct ftrace_branch_data *hint,
			  bool correct, bool constant, bool irqs_off)
{
	struct branch_record *record;
	struct rb_reservation res;

	/*
	 * Record no hints of the ring buffer's own write path. A reserve retries if a record
	 * is written while it reads the clock, so it would retry for ever.
	 */
	if (rb_in_write(tr->rb))
		return;
	record = record_reserve_ctx(tr, RECORD_BRANCH, sizeof(*record), record_context(), irqs_off,
				    &res);
	if (!record)
		return;
	record->line = hint->line;
	strscpy_pad(record->func, hint->func);
	strscpy_pad(record->file, kbasename(hint->file));
	record->correct = correct;
	record->constant = constant;
	record->pad = 0;
	rb_commit(&res);
}

/* Disabling interrupts prevents migration and, unlike preempt_enable(), never schedules. */
static noinline void record_in_instances(const struct ftrace_branch_data *hint, bool correct,
					 bool constant)
{
	unsigned int context = BIT(interrupt_context_level());
	struct trace_array *tr;
	unsigned long flags;

	raw_local_irq_save(flags);
	if (!(raw_cpu_read(busy) & context)) {
		raw_cpu_or(busy, context);
		barrier();
		if (rcu_is_watching()) {
			list_for_each_entry_lockless(tr, &trace_instances, link)
				if (wants_branches(tr))
					record_branch(tr, hint, correct, constant,
						      raw_irqs_disabled_flags(flags));
		}
		barrier();
		raw_cpu_and(busy, ~context);
	}
	raw_local_irq_restore(flags);
}

/**
 * ftrace_likely_update - count one evaluation of a likely() or unlikely()
 * @hint: the counters of that place in the source
 * @value: the value of the condition, 0 or 1
 * @expected: the value that the hint predicts
 * @constant: nonzero if the condition is a compile-time constant, which counts as correct
 *
 * The counters are not atomic, so simultaneous evaluations on several CPUs may count as one.
 *
 * Context: Any context.
 */
void ftrace_likely_update(struct ftrace_likely_data *hint, int value, int expected, int constant)
{
	unsigned long user_access = user_access_save();
	bool correct = constant || value == expected;

	hint->constant += !!constant;
	hint->data.miss_hit[!correct]++;
	if (IS_ENABLED(CONFIG_BRANCH_TRACER) && READ_ONCE(recording))
		record_in_instances(&hint->data, correct, constant);
	user_access_restore(user_access);
}
EXPORT_SYMBOL(ftrace_likely_update);

static void update_recording(void)
{
	struct trace_array *tr;
	bool wanted = false;

	for_each_instance(tr)
		wanted |= wants_branches(tr);
	WRITE_ONCE(recording, wanted);
}

static int branch_options_changed(struct trace_array *tr, struct refusal *why)
{
	int err = option_on(tr, branch_options) ? trace_expand_buffer(tr, why) : 0;

	if (!err)
		update_recording();
	return err;
}

static void branch_instance_exit(struct trace_array *tr)
{
	update_recording();
}

static struct instance_part branch_part = {
	.options_changed = branch_options_changed,
	.exit = branch_instance_exit,
};

static int branch_start(struct trace_array *tr, struct refusal *why)
{
	WRITE_ONCE(tracer_selected, true);
	update_recording();
	return 0;
}

static void branch_stop(struct trace_array *tr)
{
	WRITE_ONCE(tracer_selected, false);
	update_recording();
}

static void branch_header(struct text_reader *reader)
{
	trace_seq_lit(&reader->iter.seq,
		      "#           TASK-PID    CPU#    TIMESTAMP  CORRECT  FUNC:FILE:LINE\n"
		      "#              | |       |          |         |       |\n");
}

static const struct text_style branch_style = { .header = branch_header };

static struct tracer branch_tracer = {
	.name = "branch", .start = branch_start, .stop = branch_stop,
	.style = &branch_style, .top_only = true,
};

static int __init branch_tracer_init(void)
{
	if (!IS_ENABLED(CONFIG_BRANCH_TRACER))
		return 0;
	return trace_options_register(branch_options, NULL) ?: trace_part_register(&branch_part) ?:
	       trace_register_tracer(&branch_tracer);
}
core_initcall(branch_tracer_init);
