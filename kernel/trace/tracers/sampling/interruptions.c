// SPDX-License-Identifier: GPL-2.0
/*
 * Accounting for the time that each NMI, interrupt, softirq and other thread takes on a CPU.
 *
 * These interruptions nest, and each is charged only its own time. When one ends, it subtracts
 * what the CPU's sum of stolen time grew by while it ran, and adds the remainder to that sum.
 * No lock is needed: whatever interrupts these functions has finished its own accounting
 * before they continue.
 */
#include <linux/ftrace_irq.h>
#include <linux/kprobes.h>
#include <linux/trace_clock.h>

#include "tracers/sampling/sampling.h"

DEFINE_PER_CPU(struct sampling_cpu, sampling_cpu);

bool trace_nmis_timed __read_mostly;
static unsigned int nmi_users;

/* Returns the time, and sets *@stolen to the stolen time up to exactly then. */
static u64 read_clocks(struct sampling_cpu *pcpu, u64 *stolen)
{
	u64 now;

	do {
		*stolen = local64_read(&pcpu->stolen);
		now = trace_clock_local();
	} while (*stolen != local64_read(&pcpu->stolen));
	return now;
}

static u64 own_time(const struct noise_state *state, u64 now, u64 stolen)
{
	return max_t(s64, now - state->start - (stolen - state->stolen_before), 0);
}

void sampling_noise_begin(enum noise_source source)
{
	struct sampling_cpu *pcpu = this_cpu_ptr(&sampling_cpu);
	struct noise_state *state = &pcpu->interruptions[source];

	state->start = read_clocks(pcpu, &state->stolen_before);
	WRITE_ONCE(state->count, state->count + 1);
	local64_inc(&pcpu->noise_count);
}

struct interruption sampling_noise_end(enum noise_source source)
{
	struct sampling_cpu *pcpu = this_cpu_ptr(&sampling_cpu);
	struct noise_state *state = &pcpu->interruptions[source];
	struct interruption noise = { .start = state->start };
	u64 now, stolen;

	if (!noise.start)
		return noise;
	now = read_clocks(pcpu, &stolen);
	noise.length = own_time(state, now, stolen);
	state->start = 0;
	WRITE_ONCE(state->total, state->total + noise.length);
	local64_add(noise.length, &pcpu->stolen);
	return noise;
}

/* Called from an interrupt: charge the interrupted @source only from now on. */
void sampling_noise_restart(enum noise_source source)
{
	struct sampling_cpu *pcpu = this_cpu_ptr(&sampling_cpu);
	struct noise_state *state = &pcpu->interruptions[source];
	struct noise_state *irq = &pcpu->interruptions[NOISE_IRQ];

	state->start = read_clocks(pcpu, &state->stolen_before);
	/* The interrupt will add its whole length to the sum, including what is already past. */
	if (irq->start)
		state->stolen_before += own_time(irq, state->start, state->stolen_before);
}

void trace_time_nmi_enter(void)
{
	smp_rmb();	/* Pairs with the release in sampling_nmi_get(): the depth is zeroed. */
	if (this_cpu_inc_return(sampling_cpu.interruptions[NOISE_NMI].depth) == 1)
		sampling_noise_begin(NOISE_NMI);
}
NOKPROBE_SYMBOL(trace_time_nmi_enter);

void trace_time_nmi_exit(void)
{
	struct noise_state *state = this_cpu_ptr(&sampling_cpu.interruptions[NOISE_NMI]);

	if (state->depth == 1) {
		struct interruption noise = sampling_noise_end(NOISE_NMI);
		void (*report)(struct interruption noise) = this_cpu_read(sampling_cpu.nmi_ended);

		if (report)
			report(noise);
	}
	/* It is 0 if the timing began during this NMI. */
	if (state->depth)
		WRITE_ONCE(state->depth, state->depth - 1);
}
NOKPROBE_SYMBOL(trace_time_nmi_exit);

void sampling_nmi_get(void)
{
	int cpu;

	lockdep_assert_held(&trace_mutex);
	if (nmi_users++)
		return;
	/* Timing may last have been turned off during an NMI, which left the depth raised. */
	for_each_possible_cpu(cpu)
		per_cpu(sampling_cpu.interruptions[NOISE_NMI].depth, cpu) = 0;
	/* Pairs with the barrier in trace_time_nmi_enter(), after the test of the flag. */
	smp_store_release(&trace_nmis_timed, true);
}

void sampling_nmi_put(void)
{
	lockdep_assert_held(&trace_mutex);
	if (!--nmi_users)
		WRITE_ONCE(trace_nmis_timed, false);
}
