// SPDX-License-Identifier: GPL-2.0
/*
 * Disabling and enabling recording. All reasons not to record are flags in one word for
 * each CPU, rb_cpu_state.disabled, so that a writer needs only one test.
 */
#include "cpu_buffer.h"

static void update_disabled(struct ring_buffer *rb, int which, int flag, bool set)
{
	int cpu;

	for_each_rb_cpu(cpu, which) {
		if (set)
			atomic_or(flag, &rb_cpu(rb, cpu)->disabled);
		else
			atomic_andnot(flag, &rb_cpu(rb, cpu)->disabled);
	}
}

void rb_set_on(struct ring_buffer *rb, bool on)
{
	if (rb_is_on(rb) == on || xchg(&rb->on, on) == on)
		return;
	do {
		on = rb_is_on(rb);
		update_disabled(rb, RB_ALL_CPUS, RB_DISABLE_OFF, !on);
		/*
		 * Pairs with the xchg() in a concurrent rb_set_on(). Either that call
		 * updates the flags after this one, or this one sees its value and loops.
		 */
		smp_mb();
	} while (on != rb_is_on(rb));
}

bool rb_is_on(struct ring_buffer *rb)
{
	return READ_ONCE(rb->on);
}

void rb_set_cpu_on(struct ring_buffer *rb, int cpu, bool on)
{
	update_disabled(rb, cpu, RB_DISABLE_CPUMASK, !on);
}

/*
 * Closes the fast path, and has writers check whether a clock called them. Every ring buffer
 * needs that check while any uses a traceable clock.
 */
void rb_set_careful(struct ring_buffer *rb, bool careful)
{
	update_disabled(rb, RB_ALL_CPUS, RB_DISABLE_CAREFUL, careful);
}

void rb_set_cpu_offline(struct ring_buffer *rb, int cpu, bool offline)
{
	update_disabled(rb, cpu, RB_DISABLE_OFFLINE, offline);
}

/* Disables recording until rb_resume(). Calls nest. A write in progress still completes. */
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
