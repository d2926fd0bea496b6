// SPDX-License-Identifier: GPL-2.0
/*
 * The tracepoint probes that time interrupts, softirqs and other threads, and the events in
 * events/osnoise, which report each of these interruptions.
 */
#include <linux/ftrace_irq.h>
#include <linux/interrupt.h>
#include <linux/mm_types.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>

#include "lib/tracepoints.h"
#include "tracers/osnoise/osnoise.h"

#define CREATE_TRACE_POINTS
#include <trace/events/osnoise.h>
#if !TRACE_HOST_HAS_SAMPLE_EVENTS
#include <trace/events/osnoise_samples.h>
#endif

static bool suppressed;

static bool watched(void)
{
	return this_cpu_read(sampling_cpu.watched) && !READ_ONCE(suppressed);
}

static bool delays_sampler(struct interruption noise)
{
	return noise.start && watched() && !this_cpu_read(sampling_cpu.sampler_asleep);
}

static void report_nmi(struct interruption noise)
{
	if (watched())
		trace_nmi_noise(noise.start, noise.length);
}

void osnoise_watch_cpu(int cpu, const struct task_struct *sampler)
{
	struct sampling_cpu *pcpu = per_cpu_ptr(&sampling_cpu, cpu);

	WRITE_ONCE(pcpu->sampler, sampler);
	WRITE_ONCE(pcpu->nmi_ended, report_nmi);
	WRITE_ONCE(pcpu->watched, true);
}

void osnoise_unwatch_cpu(int cpu)
{
	struct sampling_cpu *pcpu = per_cpu_ptr(&sampling_cpu, cpu);

	WRITE_ONCE(pcpu->watched, false);
	WRITE_ONCE(pcpu->sampler_asleep, false);
}

void osnoise_report_gap(u64 start, u64 length, u64 noise_count)
{
	if (!READ_ONCE(suppressed))
		trace_sample_threshold(start, length, noise_count);
}

void osnoise_report_period(const struct osnoise_record *record)
{
	trace_osnoise_sample(&(struct osnoise_sample){
		.runtime = record->runtime, .noise = record->noise, .max_sample = record->max_sample,
		.hw_count = record->hw_count, .nmi_count = record->nmi_count,
		.irq_count = record->irq_count, .softirq_count = record->softirq_count,
		.thread_count = record->thread_count,
	});
}

#ifdef CONFIG_TIMERLAT_TRACER
void timerlat_report_sample(const struct timerlat_record *record)
{
	trace_timerlat_sample(&(struct timerlat_sample){
		.timer_latency = record->timer_latency, .seqnum = record->seqnum,
		.context = record->context,
	});
}
#endif

/* Nested handlers count as one interrupt. */
void osnoise_trace_irq_entry(int id)
{
	if (__this_cpu_inc_return(sampling_cpu.interruptions[NOISE_IRQ].depth) == 1 && watched())
		sampling_noise_begin(NOISE_IRQ);
}

void osnoise_trace_irq_exit(int id, const char *desc)
{
	struct noise_state *state = this_cpu_ptr(&sampling_cpu.interruptions[NOISE_IRQ]);
	struct interruption noise;

	if (!state->depth || --state->depth)
		return;
	noise = sampling_noise_end(NOISE_IRQ);
	if (noise.start)
		trace_irq_noise(id, desc, noise.start, noise.length);
}

static void on_irq_entry(void *unused, int irq, struct irqaction *action)
{
	osnoise_trace_irq_entry(irq);
}

static void on_irq_exit(void *unused, int irq, struct irqaction *action, int result)
{
	osnoise_trace_irq_exit(irq, action->name);
}

static DEFINE_PER_CPU(unsigned int, softirq_vector);

/* Both softirq probes disable interrupts, since timerlat_irq() restarts a softirq's timing. */
static void on_softirq_entry(void *unused, unsigned int vector)
{
	tracepoint_probe_guard();
	if (!watched())
		return;
	guard(irqsave)();
	__this_cpu_write(softirq_vector, vector);
	sampling_noise_begin(NOISE_SOFTIRQ);
}

static void on_softirq_exit(void *unused, unsigned int vector)
{
	struct interruption noise;

	tracepoint_probe_guard();
	if (!this_cpu_read(sampling_cpu.interruptions[NOISE_SOFTIRQ].start))
		return;
	scoped_guard(irqsave)
		noise = sampling_noise_end(NOISE_SOFTIRQ);
	if (delays_sampler(noise))
		trace_softirq_noise(vector, noise.start, noise.length);
}

static void on_switch(void *unused, bool preempted, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	struct interruption noise;

	/* On PREEMPT_RT a softirq can be preempted. Its remainder counts as thread noise. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		on_softirq_exit(NULL, __this_cpu_read(softirq_vector));

	noise = sampling_noise_end(NOISE_THREAD);
	if (delays_sampler(noise))
		trace_thread_noise(prev, noise.start, noise.length);
	if (watched() && next != this_cpu_read(sampling_cpu.sampler))
		sampling_noise_begin(NOISE_THREAD);
}

int __weak osnoise_arch_register(void)
{
	return 0;
}

void __weak osnoise_arch_unregister(void)
{
}

/* Each exit probe is registered before its entry probe, so that no interruption stays open. */
static const struct tp_probe probes[] = {
	TP_PROBE(irq_handler_exit, on_irq_exit), TP_PROBE(irq_handler_entry, on_irq_entry),
	TP_PROBE(softirq_exit, on_softirq_exit), TP_PROBE(softirq_entry, on_softirq_entry),
	TP_PROBE(sched_switch, on_switch), {}
};

static void reset_accounting(void)
{
	int cpu;

	sampling_nmi_put();
	trace_tp_synchronize();

	for_each_possible_cpu(cpu) {
		struct sampling_cpu *pcpu = per_cpu_ptr(&sampling_cpu, cpu);

		osnoise_unwatch_cpu(cpu);
		for (int source = NOISE_IRQ; source < NOISE_SOURCES; source++)
			pcpu->interruptions[source] = (struct noise_state){};
	}
}

void osnoise_suppress_events(void)
{
	WRITE_ONCE(suppressed, true);
}

void osnoise_interference_stop(void)
{
	trace_tp_unregister(probes, NULL);
	osnoise_arch_unregister();
	reset_accounting();
}

int osnoise_interference_start(void)
{
	int err;

	WRITE_ONCE(suppressed, false);
	sampling_nmi_get();
	err = osnoise_arch_register();
	if (!err) {
		err = trace_tp_register(probes, NULL);
		if (err)
			osnoise_arch_unregister();
	}
	if (err)
		reset_accounting();
	return err;
}
