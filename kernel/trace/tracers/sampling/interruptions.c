// SPDX-License-Identifier: GPL-2.0
/*
 * How long each NMI, interrupt, softirq and other thread kept a CPU.
 *
 * They lie within one another, and each is charged only its own time. For that,
 * a span that closes adds its length to the CPU's sum of stolen time, and takes
 * off what the sum grew by while it was open. Nothing is locked: whatever
 * interrupts these functions has closed its span before they go on.
 */
#include <linux/ftrace_irq.h>
#include <linux/kprobes.h>
#include <linux/trace_clock.h>

#include "tracers/sampling/sampling.h"

DEFINE_PER_CPU(struct sampling_cpu, sampling_cpu);

bool trace_nmis_timed __read_mostly;
static unsigned int nmi_users;

/* The time, and the stolen time up to exactly then. */
static u64 read_clocks(struct sampling_cpu *account, u64 *stolen)
{
	u64 now;

	do {
		*stolen = local64_read(&account->stolen);
		now = trace_clock_local();
	} while (*stolen != local64_read(&account->stolen));
	return now;
}

static u64 own_time(const struct noise_state *span, u64 now, u64 stolen)
{
	return max_t(s64, now - span->start - (stolen - span->stolen_before), 0);
}

void sampling_noise_begin(enum noise_source source)
{
	struct sampling_cpu *account = this_cpu_ptr(&sampling_cpu);
	struct noise_state *span = &account->interruptions[source];

	span->start = read_clocks(account, &span->stolen_before);
	WRITE_ONCE(span->count, span->count + 1);
	local64_inc(&account->arrivals);
}

struct interruption sampling_noise_end(enum noise_source source)
{
	struct sampling_cpu *account = this_cpu_ptr(&sampling_cpu);
	struct noise_state *span = &account->interruptions[source];
	struct interruption theft = { .start = span->start };
	u64 now, stolen;

	if (!theft.start)
		return theft;
	now = read_clocks(account, &stolen);
	theft.length = own_time(span, now, stolen);
	span->start = 0;
	WRITE_ONCE(span->total, span->total + theft.length);
	local64_add(theft.length, &account->stolen);
	return theft;
}

/* From an interrupt: what it has interrupted is charged only from now on. */
void sampling_noise_restart(enum noise_source source)
{
	struct sampling_cpu *account = this_cpu_ptr(&sampling_cpu);
	struct noise_state *span = &account->interruptions[source], *irq = &account->interruptions[NOISE_IRQ];

	span->start = read_clocks(account, &span->stolen_before);
	/* The interrupt will add all of its length, and part of that is past. */
	if (irq->start)
		span->stolen_before += own_time(irq, span->start, span->stolen_before);
}

void trace_nmi_began(void)
{
	if (this_cpu_inc_return(sampling_cpu.interruptions[NOISE_NMI].depth) == 1)
		sampling_noise_begin(NOISE_NMI);
}
NOKPROBE_SYMBOL(trace_nmi_began);

void trace_nmi_ended(void)
{
	struct noise_state *span = this_cpu_ptr(&sampling_cpu.interruptions[NOISE_NMI]);

	if (span->depth == 1) {
		struct interruption theft = sampling_noise_end(NOISE_NMI);
		void (*report)(struct interruption theft) = this_cpu_read(sampling_cpu.nmi_ended);

		if (report)
			report(theft);
	}
	/* It is 0 if the timing began during this NMI. */
	if (span->depth)
		WRITE_ONCE(span->depth, span->depth - 1);
}
NOKPROBE_SYMBOL(trace_nmi_ended);

void sampling_nmi_get(void)
{
	int cpu;

	if (nmi_users++)
		return;
	/* The last timing may have ended during an NMI. */
	for_each_possible_cpu(cpu)
		per_cpu(sampling_cpu.interruptions[NOISE_NMI].depth, cpu) = 0;
	/* Then no NMI's own count is zeroed under it. */
	smp_store_release(&trace_nmis_timed, true);
}

void sampling_nmi_put(void)
{
	if (!--nmi_users)
		WRITE_ONCE(trace_nmis_timed, false);
}
