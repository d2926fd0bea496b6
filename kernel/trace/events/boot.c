// SPDX-License-Identifier: GPL-2.0
/* The boot parameters of events. */
#include <trace/events/syscalls.h>

#include "core/boot_params.h"
#include "events/events.h"

BOOT_PARAM("trace_event=", boot_events);
BOOT_PARAM("trace_trigger=", boot_triggers);
static bool tp_printk_on __initdata, tp_printk_stop __initdata;

/* tp_printk and tp_printk_stop_on_boot share a handler, since one name is a prefix of the other. */
static int __init setup_tp_printk(char *value)
{
	if (!strcmp(value, "_stop_on_boot"))
		tp_printk_stop = true;
	else if (strcmp(value, "=0") && strcmp(value, "=off"))
		tp_printk_on = true;
	return 1;
}
__setup("tp_printk", setup_tp_printk);

int __init event_apply_text(struct trace_array *tr, char *text, struct refusal *why)
{
	return event_spec_apply(tr, event_spec_parse(text), why);
}

int __init event_add_trigger(struct trace_event_file *file, char *text, struct refusal *why)
{
	DEFINE_TRACE_TXN(txn);

	return trace_txn_end(&txn, event_trigger_command(&txn, file, text, why), why);
}

/* Parse EVENT.TRIGGER. The event is named without its system. */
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
	if (tp_printk_on)
		event_set_printk(true);

	guard(mutex)(&trace_mutex);
	trace_apply_params(&trace_top_level, "trace_trigger", boot_triggers, ",", add_trigger);
	trace_apply_params(&trace_top_level, "trace_event", boot_events, ",", event_apply_text);
}

/* Enabling a system call tracepoint flags all existing tasks, but PID 1 did not exist yet. */
static int __init mark_init_task(void)
{
#ifdef CONFIG_HAVE_SYSCALL_TRACEPOINTS
	if (trace_sys_enter_enabled() || trace_sys_exit_enabled())
		set_syscall_work(SYSCALL_TRACEPOINT);
#endif
	return 0;
}
early_initcall(mark_init_task);

static int __init stop_tp_printk(void)
{
	return tp_printk_stop ? event_set_printk(false) : 0;
}
late_initcall_sync(stop_tp_printk);
