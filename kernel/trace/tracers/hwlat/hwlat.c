// SPDX-License-Identifier: GPL-2.0
/*
 * The hwlat tracer: a thread reads the clock twice in a loop, with interrupts off. Only an
 * NMI, the firmware, a hypervisor or the hardware can then cause a gap: an inner one between
 * the two reads, or an outer one between the second read and the first of the next iteration.
 */
#include <linux/timekeeping.h>
#include <linux/trace_clock.h>

#include "core/deferred.h"
#include "tracers/hwlat/hwlat.h"
#include "tracers/hwlat/record.h"
#include "tracers/sampling/sampling.h"

/* Even if the width fills the window, the rest of the system gets to run. */
#define MIN_SLEEP NSEC_PER_MSEC

#define DEFAULT_MODE	HWLAT_ROUND_ROBIN
#define DEFAULT_THRESH	(10 * NSEC_PER_USEC)

struct sampling_setting hwlat_width = {
	.name = "width", DEFAULT_US(USEC_PER_SEC / 2), .ceiling = &hwlat_window,
};

struct sampling_setting hwlat_window = {
	.name = "window", DEFAULT_US(USEC_PER_SEC), .floor = &hwlat_width,
};

enum hwlat_mode hwlat_mode = DEFAULT_MODE;

/*
 * The instance that runs hwlat. The threads may still run briefly after the tracer has
 * stopped, so they use this pointer only with preemption off.
 */
static struct trace_array *owner;
static atomic_t seqnum;

/* If tracing_thresh is 0, it is set to hwlat's own threshold while the tracer is selected. */
static unsigned long own_thresh = DEFAULT_THRESH, thresh_before;
static bool followed_before;

static void count_gap(struct hwlat_record *record)
{
	if (!record->count++) {
		struct timespec64 now;

		ktime_get_real_ts64(&now);
		record->tv_sec = now.tv_sec;
		record->tv_nsec = now.tv_nsec;
	}
}

static void hwlat_sample(void)
{
	const struct noise_state *nmis = this_cpu_ptr(&sampling_cpu.interruptions[NOISE_NMI]);
	struct trace_array *tr = READ_ONCE(owner);
	s64 min_gap = (tr ? READ_ONCE(tr->thresh) : 0) + NSEC_PER_USEC;
	s64 width = sampling_setting_ns(&hwlat_width);
	unsigned int nmis_before = READ_ONCE(nmis->count);
	u64 nmi_time_before = READ_ONCE(nmis->total);
	u64 start = trace_clock_local(), second = start;
	s64 max_inner = 0, max_outer = 0;
	struct hwlat_record record = {};

	do {
		u64 previous = second, first = trace_clock_local();
		s64 inner, outer;

		second = trace_clock_local();
		inner = second - first;
		outer = first - previous;
		max_inner = max(max_inner, inner);
		max_outer = max(max_outer, outer);
		if (max(inner, outer) >= min_gap)
			count_gap(&record);
	} while ((s64)(second - start) <= width && !sampling_should_stop());
	if (!record.count)
		return;

	record.duration = max_inner / NSEC_PER_USEC;
	record.outer_duration = max_outer / NSEC_PER_USEC;
	record.nmi_count = READ_ONCE(nmis->count) - nmis_before;
	record.nmi_total_ts = (READ_ONCE(nmis->total) - nmi_time_before) / NSEC_PER_USEC;
	record.seqnum = atomic_inc_return(&seqnum);
	guard(preempt_notrace)();
	if (tr && tr == READ_ONCE(owner))
		sampling_record(tr, RECORD_HWLAT, &record, sizeof(record), max(max_inner, max_outer));
}

static void run_one_window(void)
{
	scoped_guard(irq)
		hwlat_sample();
	sampling_sleep(max_t(s64, sampling_setting_ns(&hwlat_window) -
				  sampling_setting_ns(&hwlat_width), MIN_SLEEP));
}

static unsigned int next_cpu(void)
{
	const struct trace_array *tr;
	unsigned int cpu;

	guard(preempt)();
	tr = READ_ONCE(owner);
	if (!tr)
		return nr_cpu_ids;
	cpu = cpumask_next_and(smp_processor_id(), tr->cpus, cpu_active_mask);
	return cpu < nr_cpu_ids ? cpu : cpumask_first_and(tr->cpus, cpu_active_mask);
}

static void hwlat_unpinned(void)
{
	while (!sampling_should_stop())
		run_one_window();
}

/* Rotate until a user sets the affinity; only sched_setaffinity() sets user_cpus_ptr. */
static void hwlat_round_robin(void)
{
	while (!sampling_should_stop() && !READ_ONCE(current->user_cpus_ptr)) {
		unsigned int cpu = next_cpu();

		/* If the CPU goes offline first, this window runs on the same CPU as the last. */
		if (cpu < nr_cpu_ids)
			set_cpus_allowed_ptr(current, cpumask_of(cpu));
		run_one_window();
	}
	if (sampling_should_stop())
		return;
	pr_info("tracing: hwlatd was given an affinity, so its mode is now none\n");
	cmpxchg(&hwlat_mode, HWLAT_ROUND_ROBIN, HWLAT_ANYWHERE);
	hwlat_unpinned();
}

static void hwlat_per_cpu(void)
{
	while (sampling_should_run())
		run_one_window();
}

static struct sampling_threads mode_threads[HWLAT_MODES] = {
	[HWLAT_ANYWHERE]	= { .name = "hwlatd", .work = hwlat_unpinned, .single = true },
	[HWLAT_ROUND_ROBIN]	= { .name = "hwlatd", .work = hwlat_round_robin, .single = true },
	[HWLAT_PER_CPU]		= { .name = "hwlatd/%u", .work = hwlat_per_cpu },
};

static struct sampling_threads *select_threads(void)
{
	struct sampling_threads *threads = &mode_threads[READ_ONCE(hwlat_mode)];

	cpumask_copy(&threads->cpus, owner->cpus);
	return threads;
}

static DEFINE_SAMPLING_RUN(run, .prepare = select_threads);

static void change_mode(const void *mode)
{
	bool was_wanted = run.wanted;

	sampling_run_stop(&run);
	WRITE_ONCE(hwlat_mode, *(const enum hwlat_mode *)mode);
	if (was_wanted)
		sampling_run_start(&run, &trace_top_level, "hwlat");
}

void hwlat_set_mode(enum hwlat_mode mode)
{
	enum hwlat_mode old = READ_ONCE(hwlat_mode);

	change_mode(&mode);
	trace_defer_undo(change_mode, &old, sizeof(old));
}

static int hwlat_check(struct trace_array *tr, const struct tracer *tracer, struct refusal *why)
{
	if (!owner)
		return 0;
	return refuse(why, -EBUSY, "'hwlat' is already running in %s%s", INSTANCE_PHRASE(owner));
}

static int hwlat_start(struct trace_array *tr, struct refusal *why)
{
	WRITE_ONCE(owner, tr);
	atomic_set(&seqnum, 0);
	WRITE_ONCE(instance_latency(tr)->max, 0);
	thresh_before = tr->thresh;
	followed_before = tr->name && !tr->has_own_thresh;
	WRITE_ONCE(tr->thresh, thresh_before ?: own_thresh);
	sampling_nmi_get();
	return 0;
}

static void hwlat_switched(struct trace_array *tr, bool on)
{
	if (on && rb_is_on(tr->rb))
		sampling_run_start(&run, tr, "hwlat");
	else
		sampling_run_stop(&run);
}

static void hwlat_stop(struct trace_array *tr)
{
	sampling_run_stop(&run);
	sampling_nmi_put();
	own_thresh = tr->thresh;
	if (followed_before)
		trace_follow_thresh(tr);
	else
		trace_set_thresh(tr, thresh_before);
	WRITE_ONCE(owner, NULL);
}

static struct tracer hwlat_tracer = {
	.name = "hwlat", .check = hwlat_check, .start = hwlat_start, .switched = hwlat_switched,
	.stop = hwlat_stop, .uses_thresh = true,
};

static void hwlat_reset(struct trace_array *tr, struct reset *reset)
{
	if (tr != &trace_top_level)
		return;
	sampling_setting_reset(&hwlat_width, reset, owner);
	sampling_setting_reset(&hwlat_window, reset, owner);
	if (hwlat_mode != DEFAULT_MODE && !trace_reset_skip_for(reset, "mode", owner))
		hwlat_mode = DEFAULT_MODE;
	own_thresh = DEFAULT_THRESH;
}

static struct instance_part hwlat_part = { .reset = hwlat_reset };

static int __init hwlat_init(void)
{
	return trace_part_register(&hwlat_part) ?: trace_register_tracer(&hwlat_tracer);
}
core_initcall(hwlat_init);
