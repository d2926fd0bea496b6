// SPDX-License-Identifier: GPL-2.0
/* What a driver can ask of tracing. Loading fails at the first answer that is wrong. */
#include <linux/module.h>
#include <linux/trace.h>
#include <linux/trace_events.h>
#include <linux/trace_snapshot.h>

#define expect(what) ({							\
	bool __held = (what);						\
									\
	if (!__held)							\
		pr_err("driver_api: line %d: %s\n", __LINE__, #what);	\
	failed |= !__held;						\
})

static bool failed;
static struct trace_array *own;
static struct trace_event_file *held;
static struct trace_seq seq;

/* How many markers, and how many events, went to the export. */
static int markers, events;
module_param(markers, int, 0400);
module_param(events, int, 0400);

static void count_record(struct trace_export *export, const void *record, unsigned int size)
{
	if (strnstr(record + 16, "exported", size - 16) == record + 16)
		markers++;
	else
		events++;
}

static struct trace_export export = {
	.write = count_record,
	.flags = TRACE_EXPORT_MARKER | TRACE_EXPORT_EVENT,
};

static void check_seq(void)
{
	trace_seq_printf(&seq, "%d ", 42);
	trace_seq_putmem_hex(&seq, &(u16){ 0xbeef }, 2);
	trace_seq_puts(&seq, "end");
	expect(trace_seq_used(&seq) == 11 && !memcmp(seq.buffer, "42 beef end", 11));
	trace_seq_printf(&seq, "%*s", TRACE_SEQ_SIZE, "too long");
	trace_seq_putc(&seq, '!');
	expect(trace_seq_has_overflowed(&seq) && trace_seq_used(&seq) == 11);
}

static bool if_asked(struct trace_array *tr, void *yes)
{
	return yes;
}

static void check_snapshots(void)
{
	if (!IS_ENABLED(CONFIG_TRACER_SNAPSHOT))
		return;
	expect(!tracing_snapshot_cond_enable(own, &seq, if_asked));
	expect(tracing_snapshot_cond_enable(own, NULL, if_asked) == -EBUSY);
	expect(tracing_cond_snapshot_data(own) == &seq);
	trace_array_puts(own, "first");
	tracing_snapshot_cond(own, NULL);
	trace_array_puts(own, "second");
	tracing_snapshot_cond(own, &seq);
	expect(!tracing_snapshot_cond_disable(own));
	expect(tracing_snapshot_cond_disable(own) == -EINVAL);
}

static void driver_api_exit(void)
{
	unregister_ftrace_export(&export);
	if (!IS_ERR(held))
		trace_put_event_file(held);
	trace_array_put(own);
	WARN_ON(trace_array_destroy(own));
}

static int __init driver_api_init(void)
{
	own = trace_array_get_by_name("driver", "signal,timer");
	if (!own)
		return -ENOMEM;
	check_seq();
	check_snapshots();

	expect(!trace_array_init_printk(own));
	expect(trace_array_printk(own, _THIS_IP_, "answer %d\n", 42) > 0);
	expect(!trace_array_set_clr_event(own, "signal", "signal_deliver", true));
	expect(trace_array_set_clr_event(own, "sched", NULL, true) == -EINVAL);
	expect(!trace_set_clr_event("syscalls", "sys_enter_kill", 1));
	expect(trace_array_destroy(own) == -EBUSY);

	held = trace_get_event_file("driver", "signal", "signal_deliver");
	expect(!IS_ERR(held));
	expect(trace_get_event_file("nobody", "signal", "signal_deliver") == ERR_PTR(-ENOENT));
	expect(!register_ftrace_export(&export));

	if (failed)
		driver_api_exit();
	return failed ? -EINVAL : 0;
}

module_init(driver_api_init);
module_exit(driver_api_exit);
MODULE_DESCRIPTION("Checks of the tracing API for drivers");
MODULE_LICENSE("GPL");
