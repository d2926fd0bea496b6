// SPDX-License-Identifier: GPL-2.0
/*
 * Calls for the tests of the fast trampolines, driven by programs/fast-records.c through files
 * in debugfs. A hardware breakpoint stops a trampoline at any instruction. Its handler writes
 * records, unwinds the stack, and waits for a reader on another CPU.
 */
#include <linux/debugfs.h>
#include <linux/hw_breakpoint.h>
#include <linux/module.h>
#include <linux/stacktrace.h>
#include <linux/trace_clock.h>

#include "cases.h"

enum { IDLE, STOPPED, RESUMED, OVER };

#define PATIENCE_NS NSEC_PER_SEC

/* The same as in the program. */
struct step {
	u64 address;		/* of the breakpoint, or 0 */
	u32 context, nested;
	/* The results. */
	u64 before, after;
	u32 fired, unwound, unread;
};

static struct step step;
static unsigned long caller;
static struct dentry *directory;
static int stage;

static bool mono;
module_param(mono, bool, 0600);
MODULE_PARM_DESC(mono, "The trace clock is mono, and not local");

static u64 now(void)
{
	return mono ? ktime_get_mono_fast_ns() : trace_clock_local();
}

static noinline long fast_outer(long n)
{
	OPTIMIZER_HIDE_VAR(n);
	return n + 1;
}

static noinline long fast_nested(long n)
{
	OPTIMIZER_HIDE_VAR(n);
	return n + 2;
}

static const struct context {
	bool irqs_off, resched;
	unsigned int count, pins;
} contexts[] = {
	{ },
	{ .irqs_off = true },
	{ .count = 1 },
	{ .count = 14 },
	{ .count = 15 },
	{ .count = 16 },
	{ .count = 200 },
	{ .pins = 2 },
	{ .pins = 17, .count = 3 },
	{ .irqs_off = true, .resched = true, .count = 1 },
	{ .irqs_off = true, .count = SOFTIRQ_DISABLE_OFFSET },
	{ .irqs_off = true, .count = SOFTIRQ_OFFSET },
	{ .irqs_off = true, .count = HARDIRQ_OFFSET },
	{ .irqs_off = true, .count = NMI_OFFSET + HARDIRQ_OFFSET },
	{ .irqs_off = true, .resched = true, .pins = 1, .count = SOFTIRQ_OFFSET + HARDIRQ_OFFSET + 20 },
};

static noinline void call_in(const struct context *context)
{
	caller = _RET_IP_;
	for (int i = 0; i < context->pins; i++)
		migrate_disable();
	if (context->irqs_off)
		local_irq_disable();
	__preempt_count_add(context->count);
	if (context->resched) {
		set_tsk_need_resched(current);
		set_preempt_need_resched();
	}

	step.before = now();
	SAME(CALL(fast_outer, 41), 42);
	step.after = now();
	SAME(raw_irqs_disabled(), context->irqs_off);

	__preempt_count_sub(context->count);
	if (context->irqs_off)
		local_irq_enable();
	for (int i = 0; i < context->pins; i++)
		migrate_enable();
}

static void at_breakpoint(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	unsigned long frames[32];
	u64 limit;

	/* arm64 leaves it to the handler to get past the breakpoint. */
	if (IS_ENABLED(CONFIG_ARM64))
		event->pmu->del(event, 0);
	if (step.fired++)
		return;
	for (int i = 0; i < step.nested; i++) {
		CALL(fast_nested, i);
		trace_puts("nested\n");
	}
	for (int i = stack_trace_save(frames, ARRAY_SIZE(frames), 0); i--;)
		step.unwound |= frames[i] == caller;

	/* The reader's CPU may be waiting for this one, in stop_machine() or for a TLB flush. */
	limit = trace_clock_local() + PATIENCE_NS;
	xchg(&stage, STOPPED);
	while (READ_ONCE(stage) != RESUMED && trace_clock_local() < limit)
		cpu_relax();
	step.unread = xchg(&stage, RESUMED) == STOPPED;
}

static ssize_t step_read(struct file *file, char __user *buffer, size_t size, loff_t *at)
{
	struct perf_event *event = NULL;
	struct perf_event_attr attr;

	if (size != sizeof(step) || copy_from_user(&step, buffer, size))
		return -EINVAL;
	if (step.context >= ARRAY_SIZE(contexts))
		return 0;
	if (step.address) {
		hw_breakpoint_init(&attr);
		attr.bp_addr = step.address;
		attr.bp_type = HW_BREAKPOINT_X;
		attr.bp_len = IS_ENABLED(CONFIG_X86) ? sizeof(long) : HW_BREAKPOINT_LEN_4;
		event = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL,
							 at_breakpoint, NULL);
		if (IS_ERR(event))
			return PTR_ERR(event);
	}
	failed = false;
	call_in(&contexts[step.context]);
	if (IS_ENABLED(CONFIG_ARM64) && step.fired) {
		guard(irq)();
		event->pmu->add(event, PERF_EF_START);
	}
	if (event)
		perf_event_release_kernel(event);
	WRITE_ONCE(stage, OVER);
	return failed || copy_to_user(buffer, &step, size) ? -EIO : size;
}

/* Waits until a step has stopped at its breakpoint, and returns 1, or has ended, and returns 0. */
static ssize_t reader_read(struct file *file, char __user *buffer, size_t size, loff_t *at)
{
	for (;; cpu_relax()) {
		int found = cmpxchg(&stage, OVER, IDLE);

		if (found == STOPPED || found == OVER)
			return found == STOPPED;
		cond_resched();
	}
}

static ssize_t reader_write(struct file *file, const char __user *buffer, size_t size, loff_t *at)
{
	cmpxchg(&stage, STOPPED, RESUMED);
	return size;
}

static const struct file_operations step_file = { .owner = THIS_MODULE, .read = step_read };
static const struct file_operations reader_file = {
	.owner = THIS_MODULE, .read = reader_read, .write = reader_write,
};

static int __init start(void)
{
	directory = debugfs_create_dir("fast", NULL);
	debugfs_create_file("step", 0400, directory, NULL, &step_file);
	debugfs_create_file("reader", 0600, directory, NULL, &reader_file);
	return 0;
}

static void __exit stop(void)
{
	debugfs_remove(directory);
}

module_init(start);
module_exit(stop);
MODULE_DESCRIPTION("Calls in every context, and with an interruption at any instruction");
MODULE_LICENSE("GPL");
