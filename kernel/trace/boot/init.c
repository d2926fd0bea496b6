// SPDX-License-Identifier: GPL-2.0
/* The two entry points that start_kernel() calls. Whatever can wait is left to initcalls. */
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

/* Runs on one CPU with interrupts off, before the scheduler and RCU. Slab is available. */
void __init early_trace_init(void)
{
	if (trace_scratch_init() || trace_instances_init())
		panic("tracing: no memory for the top-level instance");
	trace_output_init();
	trace_register_tracer(&trace_nop_tracer);
	if (IS_ENABLED(CONFIG_FUNCTION_TRACER))
		trace_function_init();
	trace_actions_init();
	trace_output_dump_init();
	trace_boot_crash_init();
	trace_printk_fmt_init();
}

/* RCU works now, and so do tracepoints. */
void __init trace_init(void)
{
	trace_comm_init();
	event_syscalls_init();
	event_core_init();
	if (IS_ENABLED(CONFIG_DYNAMIC_EVENTS))
		dynevent_core_init();
	hist_init();
	trace_output_freeze_types();
	trace_boot_cmdline();
	event_apply_boot_params();
}
