// SPDX-License-Identifier: GPL-2.0
/*
 * Tracing set up from the kernel command line. As much as possible is applied in trace_init().
 * Most tracers and their options exist only after the core initcalls, so those are applied
 * again then. Errors are reported in the kernel log, and the boot continues.
 */
#include <linux/cache.h>
#include <linux/init.h>
#include <asm/setup.h>
#include <linux/slab.h>

#include "boot/boot.h"
#include "events/events.h"
#include "snapshot/boot.h"
#include "tracers/function/function.h"

BOOT_PARAM("ftrace=", boot_tracer);
BOOT_PARAM("trace_options=", boot_options);
BOOT_PARAM("trace_clock=", boot_clock);
BOOT_PARAM("traceoff_after_boot", off_after_boot);

static bool boot_chose_clock __initdata;	/* for the top level */

/* trace_instance= may be given many times. The values are collected here, separated by tabs. */
static char instances[COMMAND_LINE_SIZE] __initdata;

int __init trace_boot_set_clock(struct trace_array *tr, char *name, struct refusal *why)
{
	int err = trace_set_clock_by_name(tr, name, why);

	boot_chose_clock |= !err && tr == &trace_top_level;
	return err;
}

int __init trace_boot_set_option(struct trace_array *tr, char *word, struct refusal *why)
{
	DECLARE_BITMAP(wanted, MAX_OPTIONS);

	bitmap_copy(wanted, tr->options, MAX_OPTIONS);
	return trace_option_parse(wanted, word, why) ?: trace_options_set(tr, wanted, why);
}

int __init trace_boot_parse_size(const char *text, unsigned long *bytes, struct refusal *why)
{
	char *end;
	unsigned long long size = memparse(text, &end);

	if (!size || *end)
		return refuse(why, -EINVAL, "'%s' is not a size, such as 4M", text);
	*bytes = size;
	return 0;
}

static int __init instance_setup(char *value)
{
	strlcat(instances, value, sizeof(instances));
	strlcat(instances, "\t", sizeof(instances));
	return 1;
}
__setup("trace_instance=", instance_setup);

static int __init buf_size_setup(char *value)
{
	struct refusal why;

	if (trace_boot_parse_size(value, &trace_buf_bytes, &why))
		pr_warn("tracing: trace_buf_size: %s\n", why.text);
	return 1;
}
__setup("trace_buf_size=", buf_size_setup);

static int __init thresh_setup(char *value)
{
	unsigned long us;

	if (kstrtoul(value, 0, &us) || us > LONG_MAX / NSEC_PER_USEC)
		pr_warn("tracing: tracing_thresh: '%s' is not a number of microseconds\n", value);
	else
		trace_top_level.thresh = us * NSEC_PER_USEC;
	return 1;
}
__setup("tracing_thresh=", thresh_setup);

static int __init set_option_if_known(struct trace_array *tr, char *word, struct refusal *why)
{
	trace_boot_set_option(tr, word, NULL);
	return 0;
}

static int __init set_instance_flag(struct trace_array *tr, char *flag, struct refusal *why)
{
	if (!strcmp(flag, "traceoff")) {
		rb_set_on(tr->rb, false);
		return 0;
	}
	if (!strcmp(flag, "traceprintk") || !strcmp(flag, "printk") || !strcmp(flag, "trace_printk"))
		return trace_option_set(tr, OPT_PRINTK_DEST, true, why);
	return refuse(why, -EINVAL, "'%s' is neither traceoff nor traceprintk", flag);
}

/* The events of an instance start when all backups have been made. */
struct boot_events {
	struct list_head link;
	struct trace_array *tr;
	char list[];
};

static __initdata LIST_HEAD(boot_events);

static int __init queue_events(struct trace_array *tr, const char *list)
{
	struct boot_events *events = kmalloc(sizeof(*events) + strlen(list) + 1, GFP_KERNEL);

	if (!events)
		return -ENOMEM;
	events->tr = tr;
	memcpy(events->list, list, strlen(list) + 1);
	list_add_tail(&events->link, &boot_events);
	return 0;
}

/* An instance that goes on tracing leaves the last boot's records to its backup. */
static void __init start_events(void)
{
	struct boot_events *events, *next;

	list_for_each_entry_safe(events, next, &boot_events, link) {
		struct boot_buffer *reserved = trace_boot_buffer_of(events->tr);

		if (reserved && reserved->has_backup) {
			trace_clear_buffer(events->tr, RB_ALL_CPUS);
			trace_saved_prune(&reserved->modules);
		}
		trace_apply_params(events->tr, "trace_instance", events->list, ",", event_apply_text);
		kfree(events);
	}
}

/* NAME[^FLAG...][@MEMORY][,EVENT...], or NAME=ORIGINAL */
static int __init add_instance(struct trace_array *top, char *events, struct refusal *why)
{
	char *original = strsep(&events, ","), *memory = strsep(&original, "=");
	char *flags = strsep(&memory, "@"), *name = strsep(&flags, "^");
	struct trace_array *tr;

	if (!*name || strchr(name, '/') || *name == '.')
		return refuse(why, -EINVAL, "'%s' cannot be the name of a directory", name);
	if (trace_instance_find(name))
		return refuse(why, -EEXIST, "the instance '%s' is there already", name);
	/* The flags may also come last. */
	if (memory && !flags) {
		flags = memory;
		strsep(&flags, "^");
	}
	if (original && (memory || events))
		return refuse(why, -EINVAL, "the backup '%s' takes no memory and no events", name);
	if (original)
		tr = trace_boot_add_backup(name, original, why);
	else
		tr = memory ? trace_boot_add_persistent(name, memory, why) : trace_instance_add(name, NULL);
	if (IS_ERR(tr))
		return PTR_ERR(tr);
	trace_apply_params(tr, "trace_instance", flags, "^", set_instance_flag);
	return events && *events ? queue_events(tr, events) : 0;
}

void __init trace_boot_cmdline(void)
{
	struct trace_array *top = &trace_top_level;

	guard(mutex)(&trace_mutex);
	trace_apply_params(top, "trace_clock", boot_clock, "", trace_boot_set_clock);
	trace_apply_params(top, "trace_options", boot_options, ",", set_option_if_known);
	trace_apply_params(top, "trace_instance", instances, "\t", add_instance);
	start_events();

	trace_snapshot_boot_params();
	if (IS_ENABLED(CONFIG_FUNCTION_TRACER))
		trace_function_boot_params();
	if (boot_tracer && trace_find_tracer(boot_tracer))
		trace_apply_params(top, "ftrace", boot_tracer, "", trace_set_tracer_by_name);
}

static int __init apply_late_params(void)
{
	guard(mutex)(&trace_mutex);
	trace_apply_params(&trace_top_level, "trace_options", boot_options, ",", trace_boot_set_option);
	trace_apply_params(&trace_top_level, "ftrace", boot_tracer, "", trace_set_tracer_by_name);
	return 0;
}
core_initcall_sync(apply_late_params);

/* Only this late in the boot does the kernel know whether sched_clock() is stable across CPUs. */
static void __init choose_default_clock(void)
{
#ifdef CONFIG_HAVE_UNSTABLE_SCHED_CLOCK
	if (sched_clock_stable() || boot_chose_clock)
		return;
	pr_notice("tracing: the scheduler's clock is unstable, so trace_clock is 'global'\n");
	trace_use_global_clock(&trace_top_level);
#endif
}

static int __init finish_boot_tracing(void)
{
	guard(mutex)(&trace_mutex);
	choose_default_clock();
	trace_snapshot_after_boot();
	if (off_after_boot)
		trace_set_on(&trace_top_level, false);
	return 0;
}
late_initcall_sync(finish_boot_tracing);
