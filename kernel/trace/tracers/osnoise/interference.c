// SPDX-License-Identifier: GPL-2.0
/* The probes that open and close spans, and events/osnoise, which names each cause. */
#include <linux/ftrace_irq.h>
#include <linux/interrupt.h>
#include <linux/mm_types.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>

#include "lib/tracepoints.h"
#include "tracers/osnoise/osnoise.h"

#define CREATE_TRACE_POINTS
#include <trace/events/osnoise.h>

static bool muted;

static bool watched(void)
{
	return this_cpu_read(sampling_cpu.watched) && !READ_ONCE(muted);
}

static bool holds_up_measurer(struct interruption theft)
{
	return theft.start && watched() && !this_cpu_read(sampling_cpu.sampler_asleep);
}

static void report_nmi(struct interruption theft)
{
	if (watched())
		trace_nmi_noise(theft.start, theft.length);
}

void osnoise_watch_cpu(int cpu, const struct task_struct *measurer)
{
	struct sampling_cpu *account = per_cpu_ptr(&sampling_cpu, cpu);

	WRITE_ONCE(account->measurer, measurer);
	WRITE_ONCE(account->nmi_ended, report_nmi);
	WRITE_ONCE(account->watched, true);
}

void osnoise_unwatch_cpu(int cpu)
{
	struct sampling_cpu *account = per_cpu_ptr(&sampling_cpu, cpu);

	WRITE_ONCE(account->watched, false);
	WRITE_ONCE(account->sampler_asleep, false);
}

void osnoise_report_gap(u64 start, u64 length, u64 arrivals)
{
	if (!READ_ONCE(muted))
		trace_sample_threshold(start, length, arrivals);
}

/* A handler that calls further handlers is one interrupt. */
void osnoise_trace_irq_entry(int id)
{
	if (__this_cpu_inc_return(sampling_cpu.interruptions[NOISE_IRQ].depth) == 1 && watched())
		sampling_noise_begin(NOISE_IRQ);
}

void osnoise_trace_irq_exit(int id, const char *desc)
{
	struct noise_state *span = this_cpu_ptr(&sampling_cpu.interruptions[NOISE_IRQ]);
	struct interruption theft;

	if (!span->depth || --span->depth)
		return;
	theft = sampling_noise_end(NOISE_IRQ);
	if (theft.start)
		trace_irq_noise(id, desc, theft.start, theft.length);
}

static void irq_began(void *unused, int irq, struct irqaction *action)
{
	osnoise_trace_irq_entry(irq);
}

static void irq_ended(void *unused, int irq, struct irqaction *action, int result)
{
	osnoise_trace_irq_exit(irq, action->name);
}

static DEFINE_PER_CPU(unsigned int, softirq_vector);

/* Interrupts are masked in both, since timerlat's begins this span anew. */
static void softirq_began(void *unused, unsigned int vector)
{
	if (!watched())
		return;
	guard(irqsave)();
	__this_cpu_write(softirq_vector, vector);
	sampling_noise_begin(NOISE_SOFTIRQ);
}

static void softirq_ended(void *unused, unsigned int vector)
{
	struct interruption theft;

	if (!this_cpu_read(sampling_cpu.interruptions[NOISE_SOFTIRQ].start))
		return;
	scoped_guard(irqsave)
		theft = sampling_noise_end(NOISE_SOFTIRQ);
	if (holds_up_measurer(theft))
		trace_softirq_noise(vector, theft.start, theft.length);
}

static void switched(void *unused, bool preempted, struct task_struct *prev,
		     struct task_struct *next, unsigned int prev_state)
{
	struct interruption theft;

	/* There a softirq can be preempted. The rest of it is charged to its thread. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		softirq_ended(NULL, __this_cpu_read(softirq_vector));

	theft = sampling_noise_end(NOISE_THREAD);
	if (holds_up_measurer(theft))
		trace_thread_noise(prev, theft.start, theft.length);
	if (watched() && next != this_cpu_read(sampling_cpu.measurer))
		sampling_noise_begin(NOISE_THREAD);
}

int __weak osnoise_arch_register(void)
{
	return 0;
}

void __weak osnoise_arch_unregister(void)
{
}

/* Each end is hooked before its beginning, so that no span stays open. */
static const struct tp_probe taps[] = {
	TP_PROBE(irq_handler_exit, irq_ended), TP_PROBE(irq_handler_entry, irq_began),
	TP_PROBE(softirq_exit, softirq_ended), TP_PROBE(softirq_entry, softirq_began),
	TP_PROBE(sched_switch, switched), {}
};

static void forget_spans(void)
{
	int cpu;

	sampling_nmi_put();
	tracepoint_synchronize_unregister();

	for_each_possible_cpu(cpu) {
		struct sampling_cpu *account = per_cpu_ptr(&sampling_cpu, cpu);

		osnoise_unwatch_cpu(cpu);
		for (int source = NOISE_IRQ; source < NOISE_SOURCES; source++)
			account->interruptions[source] = (struct noise_state){};
	}
}

void osnoise_suppress_events(void)
{
	WRITE_ONCE(muted, true);
}

void osnoise_interference_stop(void)
{
	trace_tp_unregister(taps, NULL);
	osnoise_arch_unregister();
	forget_spans();
}

int osnoise_interference_start(void)
{
	int err;

	WRITE_ONCE(muted, false);
	sampling_nmi_get();
	err = osnoise_arch_register();
	if (!err) {
		err = trace_tp_register(taps, NULL);
		if (err)
			osnoise_arch_unregister();
	}
	if (err)
		forget_spans();
	return err;
}
