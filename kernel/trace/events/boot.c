// SPDX-License-Identifier: GPL-2.0
/* The boot parameters of events. */
#include <trace/events/syscalls.h>

#include "core/boot_params.h"
#include "events/events.h"

BOOT_PARAM("trace_event=", boot_events);
BOOT_PARAM("trace_trigger=", boot_triggers);
static bool to_console __initdata, console_until_booted __initdata;

/* One handler, since the first name is a prefix of the second. */
static int __init note_to_console(char *value)
{
	if (!strcmp(value, "_stop_on_boot"))
		console_until_booted = true;
	else if (strcmp(value, "=0") && strcmp(value, "=off"))
		to_console = true;
	return 1;
}
__setup("tp_printk", note_to_console);

int __init event_apply_text(struct trace_array *tr, char *text, struct refusal *why)
{
	return event_spec_apply(tr, event_spec_parse(text), why);
}

int __init event_add_trigger(struct trace_event_file *file, char *text, struct refusal *why)
{
	DEFINE_TRACE_TXN(txn);

	return trace_txn_end(&txn, event_trigger_command(&txn, file, text, why), why);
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
			return event_add_trigger(file, text, why);
	return refuse(why, -EINVAL, "no event is called '%s'", name);
}

void __init event_apply_boot_params(void)
{
	if (to_console)
		event_set_printk(true);

	guard(mutex)(&trace_mutex);
	trace_apply_params(&trace_top_level, "trace_trigger", boot_triggers, ",", add_trigger);
	trace_apply_params(&trace_top_level, "trace_event", boot_events, ",", event_apply_text);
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

static int __init stop_console(void)
{
	return console_until_booted ? event_set_printk(false) : 0;
}
late_initcall_sync(stop_console);
