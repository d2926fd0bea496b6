// SPDX-License-Identifier: GPL-2.0
/* The two calls from start_kernel(). What can wait for an initcall does. */
#include <linux/ftrace.h>

#include "boot/boot.h"
#include "core/action.h"
#include "core/printk.h"
#include "dynevents/dynevent.h"
#include "events/events.h"
#include "events/syscalls/syscalls.h"
#include "hist/hist.h"
#include "lib/scratch.h"
#include "output/output.h"
#include "tracers/function/function.h"

/* One CPU, interrupts off, no scheduler and no RCU yet; but there is slab. */
void __init early_trace_init(void)
{
	if (scratch_init() || instances_init())
		panic("tracing: no memory for the top-level instance");
	text_printers_init();
	tracer_register(&nop_tracer);
	if (IS_ENABLED(CONFIG_FUNCTION_TRACER))
		function_tracer_init();
	trace_actions_init();
	text_dump_init();
	crash_watch_init();
	printk_formats_init();
}

/* RCU works now, and so do tracepoints. */
void __init trace_init(void)
{
	comms_follow_tasks();
	syscall_events_init();
	events_init();
	if (IS_ENABLED(CONFIG_DYNAMIC_EVENTS))
		dynamic_events_init();
	hist_init();
	text_printers_settle();
	cmdline_apply_early();
	events_apply_boot_params();
}
