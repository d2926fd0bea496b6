// SPDX-License-Identifier: GPL-2.0
/*
 * The osnoise tracer: a thread reads the clock in a loop, and each gap between two reads is
 * time that it lost. A gap in which no NMI, interrupt, softirq or other thread began is
 * attributed to the hardware.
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
	u64 time, noise_count;
};

/* The results of one period. Times are in nanoseconds. */
struct period_stats {
	u64 runtime, noise, longest;
	unsigned int hw_count;
	unsigned int counts[NOISE_SOURCES];
};

static struct reading take_reading(struct sampling_cpu *pcpu)
{
	struct reading reading;

	do {
		reading.noise_count = local64_read(&pcpu->noise_count);
		reading.time = trace_clock_local();
	} while (reading.noise_count != local64_read(&pcpu->noise_count));
	return reading;
}

static void account_gap(struct period_stats *stats, struct reading from, struct reading to)
{
	u64 gap = to.time - from.time, limit = sampling_setting_ns(&osnoise_stop_single);

	stats->noise += gap;
	stats->longest = max(stats->longest, gap);
	stats->hw_count += to.noise_count == from.noise_count;
	osnoise_report_gap(from.time, gap, to.noise_count - from.noise_count);
	if (limit && gap > limit)
		osnoise_stop_tracing(&osnoise, NULL);
}

/*
 * Report quiescent states, as a task that spins in user space does. Otherwise the thread would
 * hold up grace periods, and RCU would interrupt it.
 */
static void report_rcu_qs(bool preemptible)
{
	scoped_guard(irqsave)
		rcu_momentary_eqs();
	if (preemptible)
		cond_resched_tasks_rcu_qs();
}

static void sample_loop(struct sampling_cpu *pcpu, struct period_stats *stats, bool preemptible)
{
	s64 threshold = osnoise_threshold(&osnoise, DEFAULT_THRESHOLD);
	s64 runtime = sampling_setting_ns(&osnoise_runtime);
	struct reading last = take_reading(pcpu);
	u64 start = last.time;

	do {
		struct reading now = take_reading(pcpu);

		if ((s64)(now.time - last.time) >= threshold)
			account_gap(stats, last, now);
		last = now;
		report_rcu_qs(preemptible);
	} while ((s64)(last.time - start) < runtime && !sampling_should_stop());
	stats->runtime = last.time - start;
}

static void measure_period(struct period_stats *stats, bool preemptible)
{
	struct sampling_cpu *pcpu = this_cpu_ptr(&sampling_cpu);

	for (int source = 0; source < NOISE_SOURCES; source++)
		stats->counts[source] = -READ_ONCE(pcpu->interruptions[source].count);
	osnoise_watch_cpu(smp_processor_id(), current);
	sample_loop(pcpu, stats, preemptible);
	osnoise_unwatch_cpu(smp_processor_id());
	for (int source = 0; source < NOISE_SOURCES; source++)
		stats->counts[source] += READ_ONCE(pcpu->interruptions[source].count);
}

static void record_period(const struct period_stats *stats)
{
	unsigned long limit = READ_ONCE(osnoise_stop_total.us);
	struct osnoise_record record = {
		.noise = stats->noise / NSEC_PER_USEC,
		.runtime = stats->runtime / NSEC_PER_USEC,
		.max_sample = stats->longest / NSEC_PER_USEC,
		.hw_count = stats->hw_count,
		.nmi_count = stats->counts[NOISE_NMI],
		.irq_count = stats->counts[NOISE_IRQ],
		.softirq_count = stats->counts[NOISE_SOFTIRQ],
		.thread_count = stats->counts[NOISE_THREAD],
	};

	osnoise_report_period(&record);
	osnoise_write(&osnoise, RECORD_OSNOISE, &record, sizeof(record), stats->longest);
	if (limit && record.noise > limit)
		osnoise_stop_tracing(&osnoise, NULL);
}

static void osnoise_work(void)
{
	while (sampling_should_run()) {
		struct period_stats stats = {};

		if (osnoise_option(OSNOISE_IRQ_DISABLE)) {
			guard(irq)();
			measure_period(&stats, false);
		} else if (osnoise_option(OSNOISE_PREEMPT_DISABLE)) {
			guard(preempt)();
			measure_period(&stats, false);
		} else {
			measure_period(&stats, true);
		}
		record_period(&stats);
		cond_resched_tasks_rcu_qs();
		sampling_sleep(max_t(s64, sampling_setting_ns(&osnoise_period) -
					  sampling_setting_ns(&osnoise_runtime), 0));
	}
}

/* Under NO_OSNOISE_WORKLOAD, only the events are emitted, for whatever else runs on the CPUs. */
static void watch_all_cpus(void)
{
	int cpu;

	for_each_cpu_and(cpu, &osnoise_setup.cpus, cpu_possible_mask)
		osnoise_watch_cpu(cpu, NULL);
}

static struct workload osnoise = {
	.tracer = WORKLOAD_TRACER("osnoise", &osnoise_style),
	.threads = { .name = "osnoise/%u", .work = osnoise_work },
	.without_threads = watch_all_cpus,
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
