// SPDX-License-Identifier: GPL-2.0
/* What tracing does when the kernel warns, oopses or panics. */
#include <linux/ftrace.h>
#include <linux/kdebug.h>
#include <linux/panic_notifier.h>
#include <linux/sysctl.h>

#include "boot/boot.h"
#include "core/printk.h"
#include "output/output.h"

static int traceoff_on_warning;

static void stop_for_warning(struct trace_array *tr)
{
	if (!tr->rb)
		return;
	trace_array_puts(tr, "Disabling tracing due to warning");
	rb_set_on(tr->rb, false);
}

void disable_trace_on_warning(void)
{
	if (!READ_ONCE(traceoff_on_warning))
		return;
	guard(preempt_notrace)();
	stop_for_warning(&trace_top_level);
	stop_for_warning(READ_ONCE(trace_printk_instance));
}

static int __init stop_on_warning_setup(char *value)
{
	traceoff_on_warning = strcmp(value, "=0") && strcmp(value, "=off");
	return 1;
}
__setup("traceoff_on_warning", stop_on_warning_setup);

/* "ftrace_dump_on_oops" means "=1" when it stands alone or is followed by a comma. */
static int __init dump_on_oops_setup(char *value)
{
	bool given = *value == '=';

	if (snprintf(trace_output_dump_setting, MAX_TRACER_SIZE, "%s%s", given ? "" : "1",
		     value + given) >= MAX_TRACER_SIZE)
		pr_warn("tracing: ftrace_dump_on_oops is cut to '%s'\n", trace_output_dump_setting);
	return 1;
}
__setup("ftrace_dump_on_oops", dump_on_oops_setup);

int ftrace_dump_on_oops_enabled(void)
{
	return *trace_output_dump_setting && strcmp(trace_output_dump_setting, "0");
}

static int dump_on_panic(struct notifier_block *block, unsigned long event, void *data)
{
	ftrace_dump(DUMP_PARAM);
	return NOTIFY_DONE;
}

static int dump_on_die(struct notifier_block *block, unsigned long event, void *data)
{
	return event == DIE_OOPS ? dump_on_panic(block, event, data) : NOTIFY_DONE;
}

/* Run early in both chains, before the other notifiers add their own calls to the trace. */
static struct notifier_block panic_nb = { .notifier_call = dump_on_panic, .priority = INT_MAX - 1 };
static struct notifier_block die_nb = { .notifier_call = dump_on_die, .priority = INT_MAX - 1 };

void __init trace_boot_crash_init(void)
{
	atomic_notifier_chain_register(&panic_notifier_list, &panic_nb);
	register_die_notifier(&die_nb);
}

static struct ctl_table crash_sysctls[] = {
	{
		.procname	= "ftrace_dump_on_oops",
		.data		= trace_output_dump_setting,
		.maxlen		= MAX_TRACER_SIZE,
		.mode		= 0644,
		.proc_handler	= proc_dostring,
	},
	{
		.procname	= "traceoff_on_warning",
		.data		= &traceoff_on_warning,
		.maxlen		= sizeof(int),
		.mode		= 0644,
		.proc_handler	= proc_dointvec,
	},
};

static int __init crash_sysctls_init(void)
{
	register_sysctl_init("kernel", crash_sysctls);
	return 0;
}
core_initcall(crash_sysctls_init);
