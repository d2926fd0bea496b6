// SPDX-License-Identifier: GPL-2.0
/*
 * Dumping the trace to the console, at an oops or a panic or on request. This works in any
 * context, and consumes the records that it prints.
 */
#include <linux/export.h>
#include <linux/ftrace.h>
#include <linux/nmi.h>

#include "output/internal.h"

/* A style that needs more state than this is not used; its records get the default layout. */
#define DUMP_STATE_BYTES (1024 + 256 * nr_cpu_ids)

/* "1" or "2"/"orig_cpu" for the top level, then ",NAME" or ",NAME=2" for instances. */
char trace_output_dump_setting[MAX_TRACER_SIZE] = "0";

static struct text_reader *dump_reader;
static atomic_t dumping;

void __init trace_output_dump_init(void)
{
	dump_reader = trace_output_alloc(DUMP_STATE_BYTES);
}

/* One printk() for each line, because the length of a printk record is limited. */
static void printk_lines(struct trace_seq *s)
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

static void dump_buffer(struct trace_array *tr, int cpu)
{
	bool any;

	trace_output_attach(dump_reader, tr, tr->rb, cpu);
	dump_reader->consuming = true;
	dump_reader->atomic = true;
	if (trace_output_state_size(dump_reader->style) > DUMP_STATE_BYTES)
		dump_reader->style = NULL;
	memset(dump_reader->state, 0, DUMP_STATE_BYTES);

	trace_output_resume(dump_reader);
	any = dump_reader->nr_ready;
	if (any)
		pr_emerg("---------------------------------\n");
	while (dump_reader->nr_ready) {
		trace_output_batch(dump_reader, 1);
		printk_lines(&dump_reader->iter.seq);
	}
	pr_emerg("%s\n", any ? "---------------------------------" : "   (ftrace buffer empty)");
}

/* Leaves tracing_on cleared, so that later activity is not recorded. */
static void dump_instance(struct trace_array *tr, int cpu)
{
	unsigned long flags;

	if (!dump_reader || atomic_xchg(&dumping, 1))
		return;
	rb_set_on(tr->rb, false);
	rb_pause(tr->rb, RB_ALL_CPUS);
	local_irq_save(flags);

	if (tr->name)
		pr_emerg("Dumping ftrace instance %s buffer:\n", tr->name);
	else
		pr_emerg("Dumping ftrace buffer:\n");
	dump_buffer(tr, cpu);

	local_irq_restore(flags);
	rb_resume(tr->rb, RB_ALL_CPUS);
	/* Pairs with the atomic_xchg() above: the next dump sees all changes to dump_reader. */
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
			dump_instance(tr, cpu);
			return;
		}
	}
	pr_emerg("tracing: ftrace_dump_on_oops names '%s', but there is no such instance\n", name);
}

static void dump_as_configured(void)
{
	char setting[MAX_TRACER_SIZE], *rest = setting, *mode;
	int this_cpu = raw_smp_processor_id();

	strscpy(setting, trace_output_dump_setting);
	while ((mode = strsep(&rest, ","))) {
		if (!*mode || !strcmp(mode, "0"))
			continue;
		if (!strcmp(mode, "1") || means_this_cpu(mode)) {
			dump_instance(&trace_top_level, *mode == '1' ? RB_ALL_CPUS : this_cpu);
		} else {
			char *name = strsep(&mode, "=");

			dump_named(name, means_this_cpu(mode) ? this_cpu : RB_ALL_CPUS);
		}
	}
}

/**
 * ftrace_dump - print the trace to the kernel log
 * @mode: DUMP_ALL for all CPUs of the top-level instance, DUMP_ORIG for the calling CPU only,
 *	  DUMP_PARAM for what ftrace_dump_on_oops names, or DUMP_NONE for nothing
 *
 * The printed records are consumed, and tracing_on is left cleared in each dumped instance.
 * An instance is skipped if another dump is in progress.
 *
 * Context: Any context. Interrupts are disabled while an instance is printed.
 */
void ftrace_dump(enum ftrace_dump_mode mode)
{
	if (mode == DUMP_PARAM)
		dump_as_configured();
	else if (mode != DUMP_NONE)
		dump_instance(&trace_top_level,
			      mode == DUMP_ORIG ? raw_smp_processor_id() : RB_ALL_CPUS);
}
EXPORT_SYMBOL_GPL(ftrace_dump);
