// SPDX-License-Identifier: GPL-2.0
/* Every reason not to write is kept in one word for each CPU, so that a writer tests one. */
#include "cpu_buffer.h"

static void set_reason(struct ring_buffer *rb, int which, int reason, bool shut)
{
	int cpu;

	for_each_rb_cpu(cpu, which) {
		if (shut)
			atomic_or(reason, &rb_cpu(rb, cpu)->disabled);
		else
			atomic_andnot(reason, &rb_cpu(rb, cpu)->disabled);
	}
}

void rb_set_on(struct ring_buffer *rb, bool on)
{
	if (rb_is_on(rb) == on || xchg(&rb->on, on) == on)
		return;
	do {
		on = rb_is_on(rb);
		set_reason(rb, RB_ALL_CPUS, RB_DISABLE_OFF, !on);
		/* Pairs with a rival's xchg(): it sets the gates after us, or we go again. */
		smp_mb();
	} while (on != rb_is_on(rb));
}

bool rb_is_on(struct ring_buffer *rb)
{
	return READ_ONCE(rb->on);
}

void rb_set_cpu_on(struct ring_buffer *rb, int cpu, bool on)
{
	set_reason(rb, cpu, RB_DISABLE_CPUMASK, !on);
}

/* While any ring reads a traceable clock, all rings must look out for that clock's calls. */
void rb_set_clock_check(struct ring_buffer *rb, bool wary)
{
	set_reason(rb, RB_ALL_CPUS, RB_DISABLE_IN_CLOCK, wary);
}

void rb_set_cpu_offline(struct ring_buffer *rb, int cpu, bool leaving)
{
	set_reason(rb, cpu, RB_DISABLE_OFFLINE, leaving);
}

/* Nests. A writer that is past the gate still finishes its record. */
void rb_pause(struct ring_buffer *rb, int which)
{
	int cpu;

	for_each_rb_cpu(cpu, which)
		atomic_add(RB_DISABLE_PAUSE_1, &rb_cpu(rb, cpu)->disabled);
}

void rb_resume(struct ring_buffer *rb, int which)
{
	int cpu;

	for_each_rb_cpu(cpu, which)
		atomic_sub(RB_DISABLE_PAUSE_1, &rb_cpu(rb, cpu)->disabled);
}
