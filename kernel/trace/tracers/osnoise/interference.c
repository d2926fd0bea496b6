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
	return this_cpu_read(noise_cpu.watched) && !READ_ONCE(muted);
}

static bool holds_up_measurer(struct noise_theft theft)
{
	return theft.start && watched() && !this_cpu_read(noise_cpu.at_ease);
}

static void report_nmi(struct noise_theft theft)
{
	if (watched())
		trace_nmi_noise(theft.start, theft.length);
}

void causes_watch(int cpu, const struct task_struct *measurer)
{
	struct noise_cpu *account = per_cpu_ptr(&noise_cpu, cpu);

	WRITE_ONCE(account->measurer, measurer);
	WRITE_ONCE(account->nmi_ended, report_nmi);
	WRITE_ONCE(account->watched, true);
}

void causes_unwatch(int cpu)
{
	struct noise_cpu *account = per_cpu_ptr(&noise_cpu, cpu);

	WRITE_ONCE(account->watched, false);
	WRITE_ONCE(account->at_ease, false);
}

void causes_report_gap(u64 start, u64 length, u64 arrivals)
{
	if (!READ_ONCE(muted))
		trace_sample_threshold(start, length, arrivals);
}

/* A handler that calls further handlers is one interrupt. */
void osnoise_trace_irq_entry(int id)
{
	if (__this_cpu_inc_return(noise_cpu.spans[NOISE_IRQ].depth) == 1 && watched())
		span_open(NOISE_IRQ);
}

void osnoise_trace_irq_exit(int id, const char *desc)
{
	struct noise_span *span = this_cpu_ptr(&noise_cpu.spans[NOISE_IRQ]);
	struct noise_theft theft;

	if (!span->depth || --span->depth)
		return;
	theft = span_close(NOISE_IRQ);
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
	span_open(NOISE_SOFTIRQ);
}

static void softirq_ended(void *unused, unsigned int vector)
{
	struct noise_theft theft;

	if (!this_cpu_read(noise_cpu.spans[NOISE_SOFTIRQ].start))
		return;
	scoped_guard(irqsave)
		theft = span_close(NOISE_SOFTIRQ);
	if (holds_up_measurer(theft))
		trace_softirq_noise(vector, theft.start, theft.length);
}

static void switched(void *unused, bool preempted, struct task_struct *prev,
		     struct task_struct *next, unsigned int prev_state)
{
	struct noise_theft theft;

	/* There a softirq can be preempted. The rest of it is charged to its thread. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		softirq_ended(NULL, __this_cpu_read(softirq_vector));

	theft = span_close(NOISE_THREAD);
	if (holds_up_measurer(theft))
		trace_thread_noise(prev, theft.start, theft.length);
	if (watched() && next != this_cpu_read(noise_cpu.measurer))
		span_open(NOISE_THREAD);
}

int __weak osnoise_arch_register(void)
{
	return 0;
}

void __weak osnoise_arch_unregister(void)
{
}

/* Each end is hooked before its beginning, so that no span stays open. */
static const struct tap taps[] = {
	TAP(irq_handler_exit, irq_ended), TAP(irq_handler_entry, irq_began),
	TAP(softirq_exit, softirq_ended), TAP(softirq_entry, softirq_began),
	TAP(sched_switch, switched), {}
};

static void forget_spans(void)
{
	int cpu;

	nmi_spans_put();
	tracepoint_synchronize_unregister();

	for_each_possible_cpu(cpu) {
		struct noise_cpu *account = per_cpu_ptr(&noise_cpu, cpu);

		causes_unwatch(cpu);
		for (int source = NOISE_IRQ; source < NOISE_SOURCES; source++)
			account->spans[source] = (struct noise_span){};
	}
}

void causes_mute(void)
{
	WRITE_ONCE(muted, true);
}

void causes_stop(void)
{
	taps_detach(taps, NULL);
	osnoise_arch_unregister();
	forget_spans();
}

int causes_start(void)
{
	int err;

	WRITE_ONCE(muted, false);
	nmi_spans_get();
	err = osnoise_arch_register();
	if (!err) {
		err = taps_attach(taps, NULL);
		if (err)
			osnoise_arch_unregister();
	}
	if (err)
		forget_spans();
	return err;
}
