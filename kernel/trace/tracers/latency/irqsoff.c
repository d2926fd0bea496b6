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

struct stretch {
	unsigned int off;	/* what is off, of what the tracer watches */
	u64 start;		/* 0 outside a stretch */
	struct function_record opening;
};

static DEFINE_PER_CPU(struct stretch, stretch);
static DEFINE_STATIC_KEY_FALSE(watching);

static __always_inline bool timing(void)
{
	return raw_cpu_read(stretch.start);
}

static struct latency_family family;

/* These run with interrupts masked, and one level of preemption of their own. */

static __always_inline void begin(struct trace_array *tr, struct stretch *s, unsigned long ip,
				  unsigned long parent_ip, bool irqs_off)
{
	if (s->start || !ring_is_open(tr->ring))
		return;
	record_set_header(&s->opening.ent, RECORD_FUNCTION, record_preempt_count(), irqs_off);
	s->opening.ip = ip;
	s->opening.parent_ip = parent_ip;
	s->start = ring_read_clock(tr->ring);
}

static noinline void keep(struct trace_array *tr, const struct stretch *s, u64 start, u64 length,
			  unsigned long ip, unsigned long parent_ip)
{
	struct latency_report report = {
		.start = start, .length = length, .cpu = raw_smp_processor_id(),
		.opening = s->opening, .started_at = s->opening.parent_ip ?: s->opening.ip,
		.ended_at = parent_ip ?: ip,
	};

	record_call(tr, ip, parent_ip, NULL);
	record_kernel_stack(tr, ip);
	latency_keep(tr, &report, current);
}

static __always_inline void end(struct trace_array *tr, struct stretch *s, unsigned long ip,
				unsigned long parent_ip)
{
	u64 start = s->start;
	s64 length;

	if (!start)
		return;
	s->start = 0;
	length = ring_read_clock(tr->ring) - start;
	if (unlikely(latency_worth_keeping(tr, length)) && length > 0 && ring_is_open(tr->ring))
		keep(tr, s, start, length, ip, parent_ip);
}

/* An NMI is part of whatever stretch it lands in. */
static __always_inline void toggle(struct trace_array *tr, unsigned int what, bool off,
				   unsigned long ip, unsigned long parent_ip)
{
	struct stretch *s = raw_cpu_ptr(&stretch);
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
	struct stretch *s;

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
static const struct tap taps[][5] = {
#ifdef CONFIG_IRQSOFF_TRACER
	[IRQS] = { TAP(irq_enable, irqs_came_on), TAP(irq_disable, irqs_went_off) },
#endif
#ifdef CONFIG_PREEMPT_TRACER
	[PREEMPTION] = {
		TAP(preempt_enable, preemption_came_on), TAP(preempt_disable, preemption_went_off),
	},
#endif
#if defined(CONFIG_IRQSOFF_TRACER) && defined(CONFIG_PREEMPT_TRACER)
	[IRQS | PREEMPTION] = {
		TAP(irq_enable, irqs_came_on), TAP(irq_disable, irqs_went_off),
		TAP(preempt_enable, preemption_came_on), TAP(preempt_disable, preemption_went_off),
	},
#endif
};

static int attach(struct trace_array *tr, unsigned int what)
{
	int cpu, err;

	for_each_possible_cpu(cpu)
		per_cpu(stretch, cpu) = (struct stretch){};
	static_branch_enable(&watching);
	err = taps_attach(taps[what], tr);
	if (err)
		static_branch_disable(&watching);
	return err;
}

static void detach(struct trace_array *tr, unsigned int what)
{
	static_branch_disable(&watching);
	taps_detach(taps[what], tr);
}

LATENCY_FAMILY(family, timing, attach, detach);

static int __init irqsoff_init(void)
{
	if (IS_ENABLED(CONFIG_IRQSOFF_TRACER))
		latency_tracer_add("irqsoff", &family, IRQS);
	if (IS_ENABLED(CONFIG_PREEMPT_TRACER))
		latency_tracer_add("preemptoff", &family, PREEMPTION);
	if (IS_ENABLED(CONFIG_IRQSOFF_TRACER) && IS_ENABLED(CONFIG_PREEMPT_TRACER))
		latency_tracer_add("preemptirqsoff", &family, IRQS | PREEMPTION);
	return 0;
}
core_initcall(irqsoff_init);
