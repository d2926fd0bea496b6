// SPDX-License-Identifier: GPL-2.0
/*
 * Tracing that the kernel command line asks for. It starts in trace_init(), as
 * far as it can: most tracers, and their options, exist only after the core
 * initcalls. What is wrong is told in the kernel log, and the boot goes on.
 */
#include <linux/slab.h>
#include <trace/events/syscalls.h>
#include <asm/setup.h>

#include "boot/boot.h"
#include "core/snapshot.h"
#include "events/events.h"

enum parameter {
	TRACER, FILTER, NOTRACE, EVENTS, TRIGGERS, OPTIONS, CLOCK,
	ALLOC_SNAPSHOT, BOOT_SNAPSHOT, TO_CONSOLE, TO_CONSOLE_UNTIL_BOOTED, OFF_AFTER_BOOT, PARAMETERS
};

/* They point into the kernel's own copy of the command line, which stays. */
static char *values[PARAMETERS] __initdata;

/* trace_instance= may be given many times; they are kept here, a tab between them. */
static char instances[COMMAND_LINE_SIZE] __initdata;

#define PARAMETER(text, which)				\
	static int __init note_##which(char *value)	\
	{						\
		values[which] = value;			\
		return 1;				\
	}						\
	__setup(text, note_##which)

PARAMETER("ftrace=", TRACER);
PARAMETER("ftrace_filter=", FILTER);
PARAMETER("ftrace_notrace=", NOTRACE);
PARAMETER("trace_event=", EVENTS);
PARAMETER("trace_trigger=", TRIGGERS);
PARAMETER("trace_options=", OPTIONS);
PARAMETER("trace_clock=", CLOCK);
PARAMETER("alloc_snapshot", ALLOC_SNAPSHOT);
PARAMETER("ftrace_boot_snapshot", BOOT_SNAPSHOT);
PARAMETER("traceoff_after_boot", OFF_AFTER_BOOT);

/* One handler, since the first name is a prefix of the second. */
static int __init note_to_console(char *value)
{
	if (!strcmp(value, "_stop_on_boot"))
		values[TO_CONSOLE_UNTIL_BOOTED] = value;
	else if (strcmp(value, "=0") && strcmp(value, "=off"))
		values[TO_CONSOLE] = value;
	return 1;
}
__setup("tp_printk", note_to_console);

static int __init note_instance(char *value)
{
	strlcat(instances, value, sizeof(instances));
	strlcat(instances, "\t", sizeof(instances));
	return 1;
}
__setup("trace_instance=", note_instance);

static int __init note_size(char *value)
{
	struct refusal why;

	if (boot_parse_size(value, &default_ring_bytes, &why))
		pr_warn("tracing: trace_buf_size: %s\n", why.text);
	return 1;
}
__setup("trace_buf_size=", note_size);

static int __init note_thresh(char *value)
{
	unsigned long us;

	if (kstrtoul(value, 0, &us) || us > LONG_MAX / NSEC_PER_USEC)
		pr_warn("tracing: tracing_thresh: '%s' is not a number of microseconds\n", value);
	else
		tracing_thresh = us * NSEC_PER_USEC;
	return 1;
}
__setup("tracing_thresh=", note_thresh);

static void __init apply_each(struct trace_array *tr, const char *parameter, const char *list,
			      const char *separators, boot_setter apply)
{
	char *copy __free(kfree) = kstrdup(list, GFP_KERNEL);
	char *rest = copy, *item;

	while ((item = strsep(&rest, separators)))
		if (*item)
			boot_apply(tr, parameter, item, apply);
}

static int __init set_option_if_known(struct trace_array *tr, char *word, struct refusal *why)
{
	boot_set_option(tr, word, NULL);
	return 0;
}

/* EVENT.TRIGGER, where the event has no system before it. */
static int __init add_trigger(struct trace_array *tr, char *text, struct refusal *why)
{
	char *name = strsep(&text, ".");
	struct trace_event_file *file;

	if (!text)
		return refuse(why, -EINVAL, "'%s' is not EVENT.TRIGGER", name);
	for_each_event_file(file, tr)
		if (event_matches(file->call, "*", name))
			return boot_add_trigger(file, text, why);
	return refuse(why, -EINVAL, "no event is called '%s'", name);
}

static int __init set_instance_flag(struct trace_array *tr, char *flag, struct refusal *why)
{
	if (!strcmp(flag, "traceoff")) {
		ring_set_on(tr->ring, false);
		return 0;
	}
	if (!strcmp(flag, "traceprintk") || !strcmp(flag, "printk") || !strcmp(flag, "trace_printk"))
		return option_set(tr, OPT_PRINTK_DEST, true, why);
	return refuse(why, -EINVAL, "'%s' is neither traceoff nor traceprintk", flag);
}

/* NAME[^FLAG...][@MEMORY][,EVENT...] */
static int __init add_instance(struct trace_array *top, char *events, struct refusal *why)
{
	char *memory = strsep(&events, ","), *flags = strsep(&memory, "@");
	char *name = strsep(&flags, "^");
	int err = boot_check_instance_name(name, why);
	struct trace_array *tr;

	if (err)
		return err;
	/* The flags may also come last. */
	if (memory && !flags) {
		flags = memory;
		strsep(&flags, "^");
	}
	tr = memory ? boot_persistent_instance(name, memory, why) : instance_create_early(name, NULL);
	if (IS_ERR(tr))
		return PTR_ERR(tr);
	apply_each(tr, "trace_instance", flags, "^", set_instance_flag);
	apply_each(tr, "trace_instance", events, ",", boot_switch_events);
	return 0;
}

static int __init prepare_snapshot(struct trace_array *top, char *name, struct refusal *why)
{
	struct trace_array *tr = instance_find(name);

	return tr ? snapshot_allocate(tr, why) : refuse(why, -ENOENT, "no instance is '%s'", name);
}

static int __init take_snapshot(struct trace_array *top, char *name, struct refusal *why)
{
	struct trace_array *tr = instance_find(name);

	if (tr && !snapshot_take(tr, RING_ALL_CPUS))
		trace_array_puts(tr, "** Boot snapshot taken **");
	return 0;
}

/* The instances of "ftrace_boot_snapshot=a,b"; NULL if it means the top level, or is not given. */
static const char * __init snapshot_instances(void)
{
	return values[BOOT_SNAPSHOT] && *values[BOOT_SNAPSHOT] == '=' ? values[BOOT_SNAPSHOT] + 1 : NULL;
}

void __init cmdline_apply_early(void)
{
	struct trace_array *top = &top_instance;

	if (values[TO_CONSOLE])
		events_to_console(true);

	guard(mutex)(&trace_mutex);
	apply_each(top, "trace_clock", values[CLOCK], "", boot_set_clock);
	apply_each(top, "trace_options", values[OPTIONS], ",", set_option_if_known);
	apply_each(top, "trace_instance", instances, "\t", add_instance);

	apply_each(top, "ftrace_boot_snapshot", snapshot_instances(), ",", prepare_snapshot);
	if (values[ALLOC_SNAPSHOT] || (values[BOOT_SNAPSHOT] && !snapshot_instances()))
		if (snapshot_allocate(top, NULL))
			pr_warn("tracing: the snapshot could not be allocated\n");

	apply_each(top, "ftrace_filter", values[FILTER], ",", boot_add_filter);
	apply_each(top, "ftrace_notrace", values[NOTRACE], ",", boot_add_notrace);
	if (values[TRACER] && tracer_find(values[TRACER]))
		apply_each(top, "ftrace", values[TRACER], "", boot_set_tracer);
	apply_each(top, "trace_trigger", values[TRIGGERS], ",", add_trigger);
	apply_each(top, "trace_event", values[EVENTS], ",", boot_switch_events);
}

/* System call tracepoints mark the tasks that exist when they go on, and pid 1 did not. */
static int __init mark_first_tasks(void)
{
#ifdef CONFIG_HAVE_SYSCALL_TRACEPOINTS
	if (trace_sys_enter_enabled() || trace_sys_exit_enabled())
		set_syscall_work(SYSCALL_TRACEPOINT);
#endif
	return 0;
}
early_initcall(mark_first_tasks);

static int __init apply_late(void)
{
	guard(mutex)(&trace_mutex);
	apply_each(&top_instance, "trace_options", values[OPTIONS], ",", boot_set_option);
	apply_each(&top_instance, "ftrace", values[TRACER], "", boot_set_tracer);
	return 0;
}
core_initcall_sync(apply_late);

/* Only now does the host know whether its CPUs agree on the time. */
static void __init choose_default_clock(void)
{
#ifdef CONFIG_HAVE_UNSTABLE_SCHED_CLOCK
	if (sched_clock_stable() || boot_chose_clock)
		return;
	pr_notice("tracing: the scheduler's clock is unstable, so trace_clock is 'global'\n");
	instance_make_clock_global(&top_instance);
#endif
}

static int __init boot_done(void)
{
	if (values[TO_CONSOLE_UNTIL_BOOTED])
		events_to_console(false);

	guard(mutex)(&trace_mutex);
	choose_default_clock();
	apply_each(&top_instance, "ftrace_boot_snapshot", snapshot_instances(), ",", take_snapshot);
	if (values[BOOT_SNAPSHOT] && !snapshot_instances() &&
	    !snapshot_take(&top_instance, RING_ALL_CPUS))
		trace_array_puts(&top_instance, "** Boot snapshot taken **");
	if (values[OFF_AFTER_BOOT])
		instance_switch(&top_instance, false);
	return 0;
}
late_initcall_sync(boot_done);
