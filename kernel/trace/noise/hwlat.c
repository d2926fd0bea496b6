// SPDX-License-Identifier: GPL-2.0
/*
 * hwlat: a thread reads the clock twice in a loop, with interrupts off. Only an
 * NMI or something below the kernel can then make a gap: an inner one between
 * the two readings, or an outer one from the second round to the first.
 */
#include <linux/kthread.h>
#include <linux/timekeeping.h>
#include <linux/trace_clock.h>

#include "noise/internal.h"

/* Even if the width fills the window, the rest of the system gets to run. */
#define LEAST_REST NSEC_PER_MSEC

#define DEFAULT_MODE	HWLAT_ROUND_ROBIN
#define DEFAULT_THRESH	(10 * NSEC_PER_USEC)

struct noise_setting hwlat_width = {
	.name = "width", STARTS_AT(USEC_PER_SEC / 2), .ceiling = &hwlat_window,
};

struct noise_setting hwlat_window = {
	.name = "window", STARTS_AT(USEC_PER_SEC), .floor = &hwlat_width,
};

enum hwlat_mode hwlat_mode = DEFAULT_MODE;

static struct trace_array *owner;
static struct task_struct *lone_thread;	/* in the modes without a crew */
static bool hired;
static atomic_t seqnum;

/* If tracing_thresh is 0, it has hwlat's own value while the tracer is chosen. */
static unsigned long own_thresh = DEFAULT_THRESH, thresh_before;

static void count_gap(struct hwlat_record *record)
{
	if (!record->count++) {
		struct timespec64 now;

		ktime_get_real_ts64(&now);
		record->tv_sec = now.tv_sec;
		record->tv_nsec = now.tv_nsec;
	}
}

static void sample(void)
{
	const struct noise_span *nmis = this_cpu_ptr(&noise_cpu.spans[NOISE_NMI]);
	s64 least = READ_ONCE(tracing_thresh) + NSEC_PER_USEC, width = setting_ns(&hwlat_width);
	unsigned int nmis_before = READ_ONCE(nmis->count);
	u64 nmi_time_before = READ_ONCE(nmis->total);
	u64 start = trace_clock_local(), second = start;
	s64 longest_inner = 0, longest_outer = 0;
	struct hwlat_record record = {};

	do {
		u64 previous = second, first = trace_clock_local();
		s64 inner, outer;

		second = trace_clock_local();
		inner = second - first;
		outer = first - previous;
		longest_inner = max(longest_inner, inner);
		longest_outer = max(longest_outer, outer);
		if (max(inner, outer) >= least)
			count_gap(&record);
	} while ((s64)(second - start) <= width && !kthread_should_stop());
	if (!record.count)
		return;

	record.duration = longest_inner / NSEC_PER_USEC;
	record.outer_duration = longest_outer / NSEC_PER_USEC;
	record.nmi_count = READ_ONCE(nmis->count) - nmis_before;
	record.nmi_total_ts = (READ_ONCE(nmis->total) - nmi_time_before) / NSEC_PER_USEC;
	record.seqnum = atomic_inc_return(&seqnum);
	guard(preempt_notrace)();
	noise_record(owner, RECORD_HWLAT, &record, sizeof(record), max(longest_inner, longest_outer));
}

static void run_one_window(void)
{
	scoped_guard(irq)
		sample();
	noise_rest(max_t(s64, setting_ns(&hwlat_window) - setting_ns(&hwlat_width), LEAST_REST));
}

/* If the CPU goes down first, the move fails and this window is spent where the last one was. */
static void move_on(void)
{
	unsigned int cpu = cpumask_next_and(raw_smp_processor_id(), owner->cpus, cpu_active_mask);

	/* Only sched_setaffinity() sets this. */
	if (READ_ONCE(current->user_cpus_ptr)) {
		pr_info("tracing: hwlatd was given an affinity, so its mode is now none\n");
		WRITE_ONCE(hwlat_mode, HWLAT_ANYWHERE);
		return;
	}
	if (cpu >= nr_cpu_ids)
		cpu = cpumask_first_and(owner->cpus, cpu_active_mask);
	if (cpu < nr_cpu_ids)
		set_cpus_allowed_ptr(current, cpumask_of(cpu));
}

static int work_alone(void *unused)
{
	while (!kthread_should_stop()) {
		if (READ_ONCE(hwlat_mode) == HWLAT_ROUND_ROBIN)
			move_on();
		run_one_window();
	}
	return 0;
}

static void work_in_crew(void)
{
	while (crew_carries_on())
		run_one_window();
}

static struct crew crew = { .name = "hwlatd/%u", .work = work_in_crew };

static int hire_lone_thread(struct refusal *why)
{
	struct task_struct *thread = kthread_create(work_alone, NULL, "hwlatd");

	if (IS_ERR(thread))
		return refuse(why, PTR_ERR(thread), "cannot make the thread 'hwlatd': %pe", thread);
	/* Binding forgets what kthreadd's user asked for, which would pass for this thread's. */
	kthread_bind_mask(thread, owner->cpus);
	let_users_move(thread);
	lone_thread = thread;
	return 0;
}

static int hire(struct refusal *why)
{
	int err;

	if (hired)
		return 0;
	err = hwlat_mode == HWLAT_PER_CPU ? crew_hire(&crew, owner->cpus, why) :
					    hire_lone_thread(why);
	hired = !err;
	return err;
}

static int run(struct refusal *why)
{
	int err = hire(why);

	if (err)
		return err;
	if (lone_thread)
		wake_up_process(lone_thread);
	else
		crew_start(&crew);
	return 0;
}

static void dismiss(void)
{
	if (lone_thread)
		kthread_stop(lone_thread);
	lone_thread = NULL;
	crew_dismiss(&crew);
	hired = false;
}

int hwlat_set_mode(enum hwlat_mode mode, struct refusal *why)
{
	bool was_running = hired;
	enum hwlat_mode old;
	int err;

	dismiss();
	old = hwlat_mode;
	hwlat_mode = mode;
	err = was_running ? run(why) : 0;
	if (err) {
		hwlat_mode = old;
		run(NULL);
	}
	return err;
}

static int check(struct trace_array *tr, const struct tracer *tracer, struct refusal *why)
{
	if (!owner)
		return 0;
	return refuse(why, -EBUSY, "'hwlat' is already running in %s%s",
		      owner->name ? "instance " : "the top level", owner->name ?: "");
}

static int start(struct trace_array *tr, struct refusal *why)
{
	int err;

	owner = tr;
	err = ring_is_on(tr->ring) ? hire(why) : 0;
	if (err) {
		owner = NULL;
		return err;
	}
	atomic_set(&seqnum, 0);
	WRITE_ONCE(instance_latency(tr)->most, 0);
	thresh_before = tracing_thresh;
	WRITE_ONCE(tracing_thresh, thresh_before ?: own_thresh);
	nmi_spans_get();
	return 0;
}

static int switched(struct trace_array *tr, bool on, struct refusal *why)
{
	if (on && ring_is_on(tr->ring))
		return run(why);
	dismiss();
	return 0;
}

static void stop(struct trace_array *tr)
{
	dismiss();
	nmi_spans_put();
	own_thresh = tracing_thresh;
	WRITE_ONCE(tracing_thresh, thresh_before);
	owner = NULL;
}

static struct tracer hwlat_tracer = {
	.name = "hwlat", .check = check, .start = start, .switched = switched, .stop = stop,
	.timed = true,
};

static void hwlat_reset(struct trace_array *tr, struct reset *reset)
{
	if (tr != &top_instance)
		return;
	setting_reset(&hwlat_width, reset, owner);
	setting_reset(&hwlat_window, reset, owner);
	if (hwlat_mode != DEFAULT_MODE && !reset_leaves_for(reset, "mode", owner))
		hwlat_mode = DEFAULT_MODE;
	own_thresh = DEFAULT_THRESH;
}

static struct instance_part hwlat_part = { .reset = hwlat_reset };

static int __init hwlat_init(void)
{
	return instance_part_register(&hwlat_part) ?: tracer_register(&hwlat_tracer);
}
core_initcall(hwlat_init);
