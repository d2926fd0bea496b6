// SPDX-License-Identifier: GPL-2.0
/*
 * What every likely() and unlikely() calls in a kernel that counts branches, and
 * the tracer and the option that record each of them.
 */
#include <linux/export.h>
#include <linux/uaccess.h>

#include "core/record.h"
#include "output/output.h"
#include "tracers/branch/record.h"

static struct trace_option branch_options[] = { { .name = "branch" }, {} };
static bool tracer_chosen;

/* Some instance records branches. Until then nothing else is read: this runs from early boot on. */
static bool recording __read_mostly;

/* A bit for each context. Writing a record passes hints of its own. */
static DEFINE_PER_CPU(unsigned int, busy);

static bool wants_branches(const struct trace_array *tr)
{
	return option_on(tr, branch_options) || (tr == &trace_top_level && READ_ONCE(tracer_chosen));
}

/* The names are copied, since the hint's module may go. */
static void record_branch(struct trace_array *tr, const struct ftrace_branch_data *hint,
			  bool correct, bool constant, bool irqs_off)
{
	struct branch_record *record;
	struct rb_reservation res;

	/* A claim starts over if a record gets in while it reads the clock, and would for ever. */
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

/* Masking interrupts keeps the CPU, and unlike preempt_enable() can never call the scheduler. */
static noinline void record_everywhere(const struct ftrace_branch_data *hint, bool correct,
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

/* The counts are not atomic: CPUs that pass one hint at the same moment may count as one. */
void ftrace_likely_update(struct ftrace_likely_data *hint, int value, int expected, int constant)
{
	unsigned long user_access = user_access_save();
	bool correct = constant || value == expected;

	hint->constant += !!constant;
	hint->data.miss_hit[!correct]++;
	if (IS_ENABLED(CONFIG_BRANCH_TRACER) && READ_ONCE(recording))
		record_everywhere(&hint->data, correct, constant);
	user_access_restore(user_access);
}
EXPORT_SYMBOL(ftrace_likely_update);

static void review(void)
{
	struct trace_array *tr;
	bool wanted = false;

	for_each_instance(tr)
		wanted |= wants_branches(tr);
	WRITE_ONCE(recording, wanted);
}

static int options_changed(struct trace_array *tr, struct refusal *why)
{
	int err = option_on(tr, branch_options) ? trace_expand_buffer(tr, why) : 0;

	if (!err)
		review();
	return err;
}

static void instance_gone(struct trace_array *tr)
{
	review();
}

static struct instance_part branch_part = {
	.options_changed = options_changed,
	.exit = instance_gone,
};

static int start(struct trace_array *tr, struct refusal *why)
{
	WRITE_ONCE(tracer_chosen, true);
	review();
	return 0;
}

static void stop(struct trace_array *tr)
{
	WRITE_ONCE(tracer_chosen, false);
	review();
}

static void put_header(struct text_reader *reader)
{
	trace_seq_lit(&reader->iter.seq,
		      "#           TASK-PID    CPU#    TIMESTAMP  CORRECT  FUNC:FILE:LINE\n"
		      "#              | |       |          |         |       |\n");
}

static const struct text_style branch_style = { .header = put_header };

static struct tracer branch_tracer = {
	.name = "branch", .start = start, .stop = stop, .style = &branch_style, .top_only = true,
};

static int __init branch_tracer_init(void)
{
	int err;

	if (!IS_ENABLED(CONFIG_BRANCH_TRACER))
		return 0;
	scoped_guard(mutex, &trace_mutex)
		err = trace_options_register(branch_options, NULL);
	return err ?: trace_part_register(&branch_part) ?: trace_register_tracer(&branch_tracer);
}
core_initcall(branch_tracer_init);
