// SPDX-License-Identifier: GPL-2.0
/*
 * osnoise: a thread reads the clock in a loop, and each gap between two readings
 * is time that it lost. A gap in which no span opened is put down to the hardware.
 */
#include <linux/rcupdate.h>
#include <linux/trace_clock.h>

#include "tracers/osnoise/osnoise.h"

#define DEFAULT_THRESHOLD NSEC_PER_USEC

struct sampling_setting osnoise_period = {
	.name = "period_us", DEFAULT_US(USEC_PER_SEC), .floor = &osnoise_runtime,
};

struct sampling_setting osnoise_runtime = {
	.name = "runtime_us", DEFAULT_US(USEC_PER_SEC), .ceiling = &osnoise_period,
};

static struct workload osnoise;

struct reading {
	u64 time, arrivals;
};

/* One period's findings, in nanoseconds. */
struct findings {
	u64 runtime, noise, longest;
	unsigned int unexplained;
	unsigned int counts[NOISE_SOURCES];
};

static struct reading take_reading(struct sampling_cpu *account)
{
	struct reading reading;

	do {
		reading.arrivals = local64_read(&account->arrivals);
		reading.time = trace_clock_local();
	} while (reading.arrivals != local64_read(&account->arrivals));
	return reading;
}

static void note_gap(struct findings *found, struct reading from, struct reading to)
{
	u64 gap = to.time - from.time, limit = sampling_setting_ns(&osnoise_stop_single);

	found->noise += gap;
	found->longest = max(found->longest, gap);
	found->unexplained += to.arrivals == from.arrivals;
	osnoise_report_gap(from.time, gap, to.arrivals - from.arrivals);
	if (limit && gap > limit)
		osnoise_stop_tracing(&osnoise, NULL);
}

/* A task that spins in user space holds up no grace period, and draws no visit from RCU. */
static void behave_like_user_space(bool preemptible)
{
	scoped_guard(irqsave)
		rcu_momentary_eqs();
	if (preemptible)
		cond_resched_tasks_rcu_qs();
}

static void spin(struct sampling_cpu *account, struct findings *found, bool preemptible)
{
	s64 threshold = READ_ONCE(tracing_thresh) ?: DEFAULT_THRESHOLD;
	s64 runtime = sampling_setting_ns(&osnoise_runtime);
	struct reading last = take_reading(account);
	u64 start = last.time;

	do {
		struct reading now = take_reading(account);

		if ((s64)(now.time - last.time) >= threshold)
			note_gap(found, last, now);
		last = now;
		behave_like_user_space(preemptible);
	} while ((s64)(last.time - start) < runtime && !sampling_should_stop());
	found->runtime = last.time - start;
}

static void measure(struct findings *found, bool preemptible)
{
	struct sampling_cpu *account = this_cpu_ptr(&sampling_cpu);

	for (int source = 0; source < NOISE_SOURCES; source++)
		found->counts[source] = -READ_ONCE(account->interruptions[source].count);
	osnoise_watch_cpu(smp_processor_id(), current);
	spin(account, found, preemptible);
	osnoise_unwatch_cpu(smp_processor_id());
	for (int source = 0; source < NOISE_SOURCES; source++)
		found->counts[source] += READ_ONCE(account->interruptions[source].count);
}

static void report(const struct findings *found)
{
	unsigned long limit = READ_ONCE(osnoise_stop_total.us);
	struct osnoise_record record = {
		.noise = found->noise / NSEC_PER_USEC,
		.runtime = found->runtime / NSEC_PER_USEC,
		.max_sample = found->longest / NSEC_PER_USEC,
		.hw_count = found->unexplained,
		.nmi_count = found->counts[NOISE_NMI],
		.irq_count = found->counts[NOISE_IRQ],
		.softirq_count = found->counts[NOISE_SOFTIRQ],
		.thread_count = found->counts[NOISE_THREAD],
	};

	osnoise_write(&osnoise, RECORD_OSNOISE, &record, sizeof(record), found->longest);
	if (limit && record.noise > limit)
		osnoise_stop_tracing(&osnoise, NULL);
}

static void work(void)
{
	while (sampling_should_run()) {
		struct findings found = {};

		if (osnoise_option(OSNOISE_IRQ_DISABLE)) {
			guard(irq)();
			measure(&found, false);
		} else if (osnoise_option(OSNOISE_PREEMPT_DISABLE)) {
			guard(preempt)();
			measure(&found, false);
		} else {
			measure(&found, true);
		}
		report(&found);
		cond_resched_tasks_rcu_qs();
		sampling_sleep(max_t(s64, sampling_setting_ns(&osnoise_period) - sampling_setting_ns(&osnoise_runtime), 0));
	}
}

/* The events alone, for whatever else runs on the CPUs. */
static void watch_all(void)
{
	int cpu;

	for_each_cpu_and(cpu, &osnoise_setup.cpus, cpu_possible_mask)
		osnoise_watch_cpu(cpu, NULL);
}

static struct workload osnoise = {
	.tracer = WORKLOAD_TRACER("osnoise", &osnoise_style),
	.crew = { .name = "osnoise/%u", .work = work },
	.without_threads = watch_all,
};

static void osnoise_reset(struct trace_array *tr, struct reset *reset)
{
	if (tr != &trace_top_level)
		return;
	sampling_setting_reset(&osnoise_runtime, reset, osnoise_session_user());
	sampling_setting_reset(&osnoise_period, reset, osnoise_session_user());
	osnoise_session_reset(reset);
}

static struct instance_part osnoise_part = { .reset = osnoise_reset };

static int __init osnoise_init(void)
{
	return trace_part_register(&osnoise_part) ?: trace_register_tracer(&osnoise.tracer);
}
core_initcall(osnoise_init);
