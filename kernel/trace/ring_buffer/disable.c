// SPDX-License-Identifier: GPL-2.0
/* Every reason not to write is kept in one word for each CPU, so that a writer tests one. */
#include "cpu_buffer.h"

static void set_reason(struct ring *ring, int which, int reason, bool shut)
{
	int cpu;

	for_each_ring_cpu(cpu, which) {
		if (shut)
			atomic_or(reason, &ring_cpu(ring, cpu)->gate);
		else
			atomic_andnot(reason, &ring_cpu(ring, cpu)->gate);
	}
}

void ring_set_on(struct ring *ring, bool on)
{
	if (ring_is_on(ring) == on || xchg(&ring->on, on) == on)
		return;
	do {
		on = ring_is_on(ring);
		set_reason(ring, RING_ALL_CPUS, RING_GATE_OFF, !on);
		/* Pairs with a rival's xchg(): it sets the gates after us, or we go again. */
		smp_mb();
	} while (on != ring_is_on(ring));
}

bool ring_is_on(struct ring *ring)
{
	return READ_ONCE(ring->on);
}

void ring_set_cpu_on(struct ring *ring, int cpu, bool on)
{
	set_reason(ring, cpu, RING_GATE_MASKED, !on);
}

/* While any ring reads a traceable clock, all rings must look out for that clock's calls. */
void ring_set_wary(struct ring *ring, bool wary)
{
	set_reason(ring, RING_ALL_CPUS, RING_GATE_WARY, wary);
}

void ring_set_cpu_leaving(struct ring *ring, int cpu, bool leaving)
{
	set_reason(ring, cpu, RING_GATE_LEAVING, leaving);
}

/* Nests. A writer that is past the gate still finishes its record. */
void ring_pause(struct ring *ring, int which)
{
	int cpu;

	for_each_ring_cpu(cpu, which)
		atomic_add(RING_GATE_PAUSE_1, &ring_cpu(ring, cpu)->gate);
}

void ring_resume(struct ring *ring, int which)
{
	int cpu;

	for_each_ring_cpu(cpu, which)
		atomic_sub(RING_GATE_PAUSE_1, &ring_cpu(ring, cpu)->gate);
}
