// SPDX-License-Identifier: GPL-2.0
/* The trace clocks, and the table from which the trace_clock file selects one. */
#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/export.h>
#include <linux/irqflags.h>
#include <linux/jiffies.h>
#include <linux/ktime.h>
#include <linux/sched/clock.h>
#include <linux/string.h>

#include "lib/clock.h"

/**
 * trace_clock_local - read the cheapest trace clock
 *
 * Readings that are taken on different CPUs may disagree.
 *
 * Context: Any context, including NMI.
 * Return: the time in nanoseconds.
 */
u64 trace_clock_local(void)
{
	guard(preempt_notrace)();
	return sched_clock();
}
EXPORT_SYMBOL_GPL(trace_clock_local);

/**
 * trace_clock - read a clock on which CPUs agree to within about a tick
 *
 * This is local_clock(), open-coded because that function can be traced.
 *
 * Context: Any context, including NMI.
 * Return: the time in nanoseconds.
 */
u64 trace_clock(void)
{
	guard(preempt_notrace)();
	return local_clock_noinstr();
}
EXPORT_SYMBOL_GPL(trace_clock);

atomic64_t trace_clock_latest __cacheline_aligned_in_smp;

u64 trace_clock_global_pinned(void)
{
	return clock_make_global(local_clock_noinstr());
}

/**
 * trace_clock_global - read a clock that never goes backwards, even across CPUs
 *
 * All CPUs advance one shared value, so no reading is earlier than one that
 * another CPU has already taken.
 *
 * Context: Any context, including NMI.
 * Return: the time in nanoseconds.
 */
u64 trace_clock_global(void)
{
	guard(preempt_notrace)();
	return trace_clock_global_pinned();
}
EXPORT_SYMBOL_GPL(trace_clock_global);

/**
 * trace_clock_jiffies - read the "uptime" trace clock
 *
 * The conversion is open-coded because jiffies_64_to_clock_t() can be traced.
 *
 * Context: Any context, including NMI.
 * Return: the time since boot, in units of 1/USER_HZ seconds.
 */
u64 trace_clock_jiffies(void)
{
	return div_u64((READ_ONCE(jiffies_64) - INITIAL_JIFFIES) * USER_HZ, HZ);
}
EXPORT_SYMBOL_GPL(trace_clock_jiffies);

/* The "counter" clock: each reading, on any CPU, is one more than the last. */
u64 trace_clock_counter(void)
{
	static atomic64_t readings __cacheline_aligned_in_smp;

	return atomic64_inc_return(&readings);
}

DEFINE_PER_CPU(u8, trace_clock_reader);

/*
 * Read a clock that calls traceable functions, and mark this CPU so that
 * called_by_clock() recognises those calls.
 *
 * Interrupts are disabled because an interrupt makes its first calls before preempt_count
 * shows it, and they would be mistaken for calls by the clock. An NMI shows in
 * preempt_count before its first call.
 */
static __always_inline u64 read_traceable(u64 (*clock)(void))
{
	unsigned long flags;
	u8 interrupted;
	u64 now;

	raw_local_irq_save(flags);
	interrupted = raw_cpu_read(trace_clock_reader);
	raw_cpu_write(trace_clock_reader, clock_context());
	now = clock();
	raw_cpu_write(trace_clock_reader, interrupted);
	raw_local_irq_restore(flags);
	return now;
}

static u64 read_mono_raw(void) { return read_traceable(ktime_get_raw_fast_ns); }
static u64 read_tai(void) { return read_traceable(ktime_get_tai_fast_ns); }

u64 trace_clock_mono(void)
{
	return read_traceable(ktime_get_mono_fast_ns);
}

u64 trace_clock_boot(void)
{
	return read_traceable(ktime_get_boot_fast_ns);
}

const struct trace_clock_def trace_clocks[] = {
	{ .name = "local",	.in_ns = true, .steady = true },
	{ .name = "global",	.read = trace_clock_global_pinned, .in_ns = true },
	{ .name = "counter",	.read = trace_clock_counter },
	{ .name = "uptime",	.read = trace_clock_jiffies },
	{ .name = "perf",	.read = trace_clock, .in_ns = true },
	{ .name = "mono",	.read = trace_clock_mono, .in_ns = true, .steady = true, .traceable = true },
	{ .name = "mono_raw",	.read = read_mono_raw, .in_ns = true, .steady = true, .traceable = true },
	{ .name = "boot",	.read = trace_clock_boot, .in_ns = true, .traceable = true },
	{ .name = "tai",	.read = read_tai, .in_ns = true, .traceable = true },
	ARCH_TRACE_CLOCKS
	{}
};

static_assert(ARRAY_SIZE(trace_clocks) - 1 <= MAX_TRACE_CLOCKS);

const struct trace_clock_def *trace_clock_find(const char *name)
{
	for (const struct trace_clock_def *clock = trace_clocks; clock->name; clock++)
		if (!strcmp(clock->name, name))
			return clock;
	return NULL;
}
