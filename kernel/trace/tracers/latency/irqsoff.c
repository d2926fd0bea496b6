// SPDX-License-Identifier: GPL-2.0
/*
 * irqsoff, preemptoff and preemptirqsoff: the longest stretch that a CPU ran
 * with interrupts off, with preemption off, or with either.
 *
 * A stretch costs two readings of the clock. Nothing goes to the ring unless it
 * turns out to be the worst so far, or the function-trace option asks for calls.
 */
#include <linux/export.h>
#include <linux/kprobes.h>
#include <trace/events/preemptirq.h>

#include "lib/tracepoints.h"
#include "tracers/function/call.h"
#include "tracers/latency/latency.h"

enum { IRQS = BIT(0), PREEMPTION = BIT(1) };

struct critical_section {
	unsigned int off;	/* what is off, of what the tracer watches */
	u64 start;		/* 0 outside a stretch */
	struct function_record first_call;
};

static DEFINE_PER_CPU(struct critical_section, stretch);
static DEFINE_STATIC_KEY_FALSE(watching);

static __always_inline bool timing(void)
{
	return raw_cpu_read(stretch.start);
}

static struct latency_family family;

/* These run with interrupts masked, and one level of preemption of their own. */

static __always_inline void begin(struct trace_array *tr, struct critical_section *s, unsigned long ip,
				  unsigned long parent_ip, bool irqs_off)
{
	if (s->start || !rb_is_enabled(tr->rb))
		return;
	record_set_header(&s->first_call.ent, RECORD_FUNCTION, record_preempt_count(), irqs_off);
	s->first_call.ip = ip;
	s->first_call.parent_ip = parent_ip;
	s->start = rb_read_clock(tr->rb);
}

static noinline void keep(struct trace_array *tr, const struct critical_section *s, u64 start, u64 length,
			  unsigned long ip, unsigned long parent_ip)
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

static __always_inline void end(struct trace_array *tr, struct critical_section *s, unsigned long ip,
				unsigned long parent_ip)
{
	u64 start = s->start;
	s64 length;

	if (!start)
		return;
	s->start = 0;
	length = rb_read_clock(tr->rb) - start;
	if (unlikely(trace_latency_exceeded(tr, length)) && length > 0 && rb_is_enabled(tr->rb))
		keep(tr, s, start, length, ip, parent_ip);
}

/* An NMI is part of whatever stretch it lands in. */
static __always_inline void toggle(struct trace_array *tr, unsigned int what, bool off,
				   unsigned long ip, unsigned long parent_ip)
{
	struct critical_section *s = raw_cpu_ptr(&stretch);
	unsigned long flags;

	if (in_nmi())
		return;
	raw_local_irq_save(flags);
	s->off = off ? s->off | what : s->off & ~what;
	if (off)
		begin(tr, s, ip, parent_ip, raw_irqs_disabled_flags(flags));
	else if (!s->off)
		end(tr, s, ip, parent_ip);
	raw_local_irq_restore(flags);
}

static void __maybe_unused irqs_went_off(void *tr, unsigned long ip, unsigned long parent_ip)
{
	toggle(tr, IRQS, true, ip, parent_ip);
}

static void __maybe_unused irqs_came_on(void *tr, unsigned long ip, unsigned long parent_ip)
{
	toggle(tr, IRQS, false, ip, parent_ip);
}

static void __maybe_unused preemption_went_off(void *tr, unsigned long ip, unsigned long parent_ip)
{
	toggle(tr, PREEMPTION, true, ip, parent_ip);
}

static void __maybe_unused preemption_came_on(void *tr, unsigned long ip, unsigned long parent_ip)
{
	toggle(tr, PREEMPTION, false, ip, parent_ip);
}

static noinline void interlude(bool over, unsigned long ip)
{
	struct trace_array *tr;
	unsigned long flags;
	struct critical_section *s;

	guard(preempt_notrace)();
	tr = READ_ONCE(family.tr);
	if (!static_branch_likely(&watching) || in_nmi())
		return;
	raw_local_irq_save(flags);
	s = raw_cpu_ptr(&stretch);
	if (!over)
		end(tr, s, ip, 0);
	else if (s->off)
		begin(tr, s, ip, 0, raw_irqs_disabled_flags(flags));
	raw_local_irq_restore(flags);
}

/* The idle loop and the console say that what follows is not to be held against them. */
void stop_critical_timings(void)
{
	if (static_branch_unlikely(&watching))
		interlude(false, _RET_IP_);
}
EXPORT_SYMBOL_GPL(stop_critical_timings);
NOKPROBE_SYMBOL(stop_critical_timings);

void start_critical_timings(void)
{
	if (static_branch_unlikely(&watching))
		interlude(true, _RET_IP_);
}
EXPORT_SYMBOL_GPL(start_critical_timings);
NOKPROBE_SYMBOL(start_critical_timings);

/* Ends are heard first and last, so that no stretch is left open. */
static const struct tp_probe taps[][5] = {
#ifdef CONFIG_IRQSOFF_TRACER
	[IRQS] = { TP_PROBE(irq_enable, irqs_came_on), TP_PROBE(irq_disable, irqs_went_off) },
#endif
#ifdef CONFIG_PREEMPT_TRACER
	[PREEMPTION] = {
		TP_PROBE(preempt_enable, preemption_came_on), TP_PROBE(preempt_disable, preemption_went_off),
	},
#endif
#if defined(CONFIG_IRQSOFF_TRACER) && defined(CONFIG_PREEMPT_TRACER)
	[IRQS | PREEMPTION] = {
		TP_PROBE(irq_enable, irqs_came_on), TP_PROBE(irq_disable, irqs_went_off),
		TP_PROBE(preempt_enable, preemption_came_on), TP_PROBE(preempt_disable, preemption_went_off),
	},
#endif
};

static int attach(struct trace_array *tr, unsigned int what)
{
	int cpu, err;

	for_each_possible_cpu(cpu)
		per_cpu(stretch, cpu) = (struct critical_section){};
	static_branch_enable(&watching);
	err = trace_tp_register(taps[what], tr);
	if (err)
		static_branch_disable(&watching);
	return err;
}

static void detach(struct trace_array *tr, unsigned int what)
{
	static_branch_disable(&watching);
	trace_tp_unregister(taps[what], tr);
}

LATENCY_FAMILY(family, timing, attach, detach);

static int __init irqsoff_init(void)
{
	if (IS_ENABLED(CONFIG_IRQSOFF_TRACER))
		trace_latency_register("irqsoff", &family, IRQS);
	if (IS_ENABLED(CONFIG_PREEMPT_TRACER))
		trace_latency_register("preemptoff", &family, PREEMPTION);
	if (IS_ENABLED(CONFIG_IRQSOFF_TRACER) && IS_ENABLED(CONFIG_PREEMPT_TRACER))
		trace_latency_register("preemptirqsoff", &family, IRQS | PREEMPTION);
	return 0;
}
core_initcall(irqsoff_init);
