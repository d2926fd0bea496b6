// SPDX-License-Identifier: GPL-2.0
/*
 * irqsoff, preemptoff and preemptirqsoff: the longest critical section that a CPU ran with
 * interrupts off, with preemption off, or with either.
 *
 * A critical section costs two clock reads. Nothing is written to the ring buffer unless it
 * turns out to be the longest so far, or the function-trace option asks for its calls.
 */
#include <linux/export.h>
#include <linux/kprobes.h>
#include <trace/events/preemptirq.h>

#include "lib/tracepoints.h"
#include "tracers/function/call.h"
#include "tracers/latency/latency.h"

enum { IRQS = BIT(0), PREEMPTION = BIT(1) };

struct critical_section {
	unsigned int off;	/* which of IRQS and PREEMPTION are off, if traced */
	u64 start;		/* 0 outside a critical section */
	struct function_record first_call;
};

static DEFINE_PER_CPU(struct critical_section, section);
static DEFINE_STATIC_KEY_FALSE(irqsoff_enabled);

static __always_inline bool in_section(void)
{
	return raw_cpu_read(section.start);
}

static struct latency_family irqsoff_family;

/* The next three run with interrupts off, and with one extra level of preemption disabled. */

static __always_inline void begin_section(struct trace_array *tr, struct critical_section *s,
					  unsigned long ip, unsigned long parent_ip, bool irqs_off)
{
	if (s->start || !rb_is_enabled(tr->rb))
		return;
	record_set_header(&s->first_call.ent, RECORD_FUNCTION, record_preempt_count(), irqs_off);
	s->first_call.ip = ip;
	s->first_call.parent_ip = parent_ip;
	s->start = rb_read_clock(tr->rb);
}

static noinline void save_section(struct trace_array *tr, const struct critical_section *s,
				  u64 start, u64 length, unsigned long ip, unsigned long parent_ip)
{
	struct latency_report report = {
		.start = start, .length = length, .cpu = raw_smp_processor_id(),
		.first_call = s->first_call, .started_at = s->first_call.parent_ip ?: s->first_call.ip,
		.ended_at = parent_ip ?: ip,
	};

	record_call(tr, ip, parent_ip, NULL);
	trace_record_stack(tr, ip);
	trace_latency_save(tr, &report, current);
}

static __always_inline void end_section(struct trace_array *tr, struct critical_section *s,
					unsigned long ip, unsigned long parent_ip)
{
	u64 start = s->start;
	s64 length;

	if (!start)
		return;
	s->start = 0;
	length = rb_read_clock(tr->rb) - start;
	if (unlikely(trace_latency_exceeded(tr, length)) && length > 0 && rb_is_enabled(tr->rb))
		save_section(tr, s, start, length, ip, parent_ip);
}

/* NMIs are ignored: their time counts towards the critical section that they interrupt. */
static __always_inline void update_section(struct trace_array *tr, unsigned int what, bool off,
					   unsigned long ip, unsigned long parent_ip)
{
	struct critical_section *s = raw_cpu_ptr(&section);
	unsigned long flags;

	if (in_nmi())
		return;
	tracepoint_probe_guard();
	raw_local_irq_save(flags);
	s->off = off ? s->off | what : s->off & ~what;
	if (off)
		begin_section(tr, s, ip, parent_ip, raw_irqs_disabled_flags(flags));
	else if (!s->off)
		end_section(tr, s, ip, parent_ip);
	raw_local_irq_restore(flags);
}

static void __maybe_unused tp_irqs_off(void *tr, unsigned long ip, unsigned long parent_ip)
{
	update_section(tr, IRQS, true, ip, parent_ip);
}

static void __maybe_unused tp_irqs_on(void *tr, unsigned long ip, unsigned long parent_ip)
{
	update_section(tr, IRQS, false, ip, parent_ip);
}

static void __maybe_unused tp_preempt_off(void *tr, unsigned long ip, unsigned long parent_ip)
{
	update_section(tr, PREEMPTION, true, ip, parent_ip);
}

static void __maybe_unused tp_preempt_on(void *tr, unsigned long ip, unsigned long parent_ip)
{
	update_section(tr, PREEMPTION, false, ip, parent_ip);
}

static noinline void pause_timing(bool resume, unsigned long ip)
{
	struct trace_array *tr;
	unsigned long flags;
	struct critical_section *s;

	guard(preempt_notrace)();
	tr = READ_ONCE(irqsoff_family.tr);
	if (!static_branch_likely(&irqsoff_enabled) || in_nmi())
		return;
	raw_local_irq_save(flags);
	s = raw_cpu_ptr(&section);
	if (!resume)
		end_section(tr, s, ip, 0);
	else if (s->off)
		begin_section(tr, s, ip, 0, raw_irqs_disabled_flags(flags));
	raw_local_irq_restore(flags);
}

/**
 * stop_critical_timings - exclude the following code from irqsoff and preemptoff latencies
 *
 * Ends this CPU's critical section as far as the tracers are concerned, although interrupts or
 * preemption stay off. The idle loop and the console use this. Call start_critical_timings()
 * afterwards.
 *
 * Context: Any context. It does nothing in an NMI.
 */
void stop_critical_timings(void)
{
	if (static_branch_unlikely(&irqsoff_enabled))
		pause_timing(false, _RET_IP_);
}
EXPORT_SYMBOL_GPL(stop_critical_timings);
NOKPROBE_SYMBOL(stop_critical_timings);

/**
 * start_critical_timings - resume timing after stop_critical_timings()
 *
 * Begins a new critical section if what the tracer measures is still off.
 *
 * Context: Any context. It does nothing in an NMI.
 */
void start_critical_timings(void)
{
	if (static_branch_unlikely(&irqsoff_enabled))
		pause_timing(true, _RET_IP_);
}
EXPORT_SYMBOL_GPL(start_critical_timings);
NOKPROBE_SYMBOL(start_critical_timings);

/*
 * Each probe that ends a critical section is registered before the one that begins it, and
 * unregistered after it, so that no critical section is left open.
 */
static const struct tp_probe probes[][5] = {
#ifdef CONFIG_IRQSOFF_TRACER
	[IRQS] = { TP_PROBE(irq_enable, tp_irqs_on), TP_PROBE(irq_disable, tp_irqs_off) },
#endif
#ifdef CONFIG_PREEMPT_TRACER
	[PREEMPTION] = {
		TP_PROBE(preempt_enable, tp_preempt_on), TP_PROBE(preempt_disable, tp_preempt_off),
	},
#endif
#if defined(CONFIG_IRQSOFF_TRACER) && defined(CONFIG_PREEMPT_TRACER)
	[IRQS | PREEMPTION] = {
		TP_PROBE(irq_enable, tp_irqs_on), TP_PROBE(irq_disable, tp_irqs_off),
		TP_PROBE(preempt_enable, tp_preempt_on), TP_PROBE(preempt_disable, tp_preempt_off),
	},
#endif
};

static int irqsoff_attach(struct trace_array *tr, unsigned int what)
{
	int cpu, err;

	for_each_possible_cpu(cpu)
		per_cpu(section, cpu) = (struct critical_section){};
	static_branch_enable(&irqsoff_enabled);
	err = trace_tp_register(probes[what], tr);
	if (err)
		static_branch_disable(&irqsoff_enabled);
	return err;
}

static void irqsoff_detach(struct trace_array *tr, unsigned int what)
{
	static_branch_disable(&irqsoff_enabled);
	trace_tp_unregister(probes[what], tr);
}

LATENCY_FAMILY(irqsoff_family, in_section, irqsoff_attach, irqsoff_detach);

static int __init irqsoff_init(void)
{
	if (IS_ENABLED(CONFIG_IRQSOFF_TRACER))
		trace_latency_register("irqsoff", &irqsoff_family, IRQS);
	if (IS_ENABLED(CONFIG_PREEMPT_TRACER))
		trace_latency_register("preemptoff", &irqsoff_family, PREEMPTION);
	if (IS_ENABLED(CONFIG_IRQSOFF_TRACER) && IS_ENABLED(CONFIG_PREEMPT_TRACER))
		trace_latency_register("preemptirqsoff", &irqsoff_family, IRQS | PREEMPTION);
	return 0;
}
core_initcall(irqsoff_init);
