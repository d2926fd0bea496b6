// SPDX-License-Identifier: GPL-2.0
/*
 * Printing traces to the console, when the machine is dying or on request.
 * It works from any context, and consumes what it prints.
 */
#include <linux/export.h>
#include <linux/ftrace.h>
#include <linux/nmi.h>

#include "output/internal.h"

/* A style that needs more state than this is left out, and its records print plainly. */
#define DUMP_STATE_BYTES (1024 + 256 * nr_cpu_ids)

/* "1" or "2"/"orig_cpu" for the top level, then ",NAME" or ",NAME=2" for instances. */
char ftrace_dump_on_oops[MAX_TRACER_SIZE] = "0";

static struct text_reader *dumper;
static atomic_t dumping;

void __init trace_output_dump_init(void)
{
	dumper = trace_output_alloc(DUMP_STATE_BYTES);
}

/* One printk() a line: a console record holds only so much. */
static void flush(struct trace_seq *s)
{
	const char *line = s->buffer, *end = trace_seq_buffer_ptr(s);

	while (line < end) {
		const char *stop = memchr(line, '\n', end - line) ?: end;

		pr_emerg("%.*s\n", (int)(stop - line), line);
		line = stop + 1;
	}
	trace_seq_init(s);
	touch_nmi_watchdog();
}

static void dump_ring(struct trace_array *tr, int cpu)
{
	bool any;

	trace_output_attach(dumper, tr, tr->rb, cpu);
	dumper->consuming = true;
	dumper->atomic = true;
	if (trace_output_state_size(dumper->style) > DUMP_STATE_BYTES)
		dumper->style = NULL;
	memset(dumper->state, 0, DUMP_STATE_BYTES);

	trace_output_resume(dumper);
	any = dumper->nr_ready;
	if (any)
		pr_emerg("---------------------------------\n");
	while (dumper->nr_ready) {
		trace_output_batch(dumper, 1);
		flush(&dumper->iter.seq);
	}
	pr_emerg("%s\n", any ? "---------------------------------" : "   (ftrace buffer empty)");
}

/* The instance is left switched off, as a record of what led here. */
static void text_dump_instance(struct trace_array *tr, int cpu)
{
	unsigned long flags;

	if (!dumper || atomic_xchg(&dumping, 1))
		return;
	rb_set_on(tr->rb, false);
	rb_pause(tr->rb, RB_ALL_CPUS);
	local_irq_save(flags);

	if (tr->name)
		pr_emerg("Dumping ftrace instance %s buffer:\n", tr->name);
	else
		pr_emerg("Dumping ftrace buffer:\n");
	dump_ring(tr, cpu);

	local_irq_restore(flags);
	rb_resume(tr->rb, RB_ALL_CPUS);
	atomic_set_release(&dumping, 0);
}

static bool means_this_cpu(const char *mode)
{
	return mode && (!strcmp(mode, "2") || !strcmp(mode, "orig_cpu"));
}

static void dump_named(const char *name, int cpu)
{
	struct trace_array *tr;

	guard(rcu)();
	list_for_each_entry_rcu(tr, &trace_instances, link) {
		if (tr->name && !strcmp(tr->name, name)) {
			text_dump_instance(tr, cpu);
			return;
		}
	}
	pr_emerg("tracing: ftrace_dump_on_oops names '%s', but there is no such instance\n", name);
}

static void dump_as_configured(void)
{
	char setting[MAX_TRACER_SIZE], *rest = setting, *mode;
	int here = raw_smp_processor_id();

	strscpy(setting, ftrace_dump_on_oops);
	while ((mode = strsep(&rest, ","))) {
		if (!*mode || !strcmp(mode, "0"))
			continue;
		if (!strcmp(mode, "1") || means_this_cpu(mode)) {
			text_dump_instance(&trace_top_level, *mode == '1' ? RB_ALL_CPUS : here);
		} else {
			char *name = strsep(&mode, "=");

			dump_named(name, means_this_cpu(mode) ? here : RB_ALL_CPUS);
		}
	}
}

void ftrace_dump(enum ftrace_dump_mode mode)
{
	if (mode == DUMP_PARAM)
		dump_as_configured();
	else if (mode != DUMP_NONE)
		text_dump_instance(&trace_top_level,
				   mode == DUMP_ORIG ? raw_smp_processor_id() : RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ftrace_dump);
