// SPDX-License-Identifier: GPL-2.0
/*
 * Snapshots: two rings exchange lanes. A writer or reader loads its lane once,
 * and finishes there whichever ring that belongs to by then.
 */
#include <linux/irqflags.h>

#include "cpu_buffer.h"

static struct rb_lock swap_lock;

static void add_pins(struct ring_buffer *rb, int pins)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	rb_spin_lock(&swap_lock);
	rb->pins += pins;
	rb_spin_unlock(&swap_lock);
	raw_local_irq_restore(flags);
}

void rb_pin(struct ring_buffer *rb)
{
	add_pins(rb, 1);
}

void rb_unpin(struct ring_buffer *rb)
{
	add_pins(rb, -1);
}

static int check_swap(struct ring_buffer *a, struct ring_buffer *b, int which)
{
	int cpu;

	if (a->pins || b->pins)
		return -EBUSY;
	if (a == b || a->shrunk || b->shrunk || a->order != b->order)
		return -EINVAL;

	for_each_rb_cpu(cpu, which) {
		struct rb_cpu_buffer *x = READ_ONCE(rb_cpu(a, cpu)->cpu_buffer);
		struct rb_cpu_buffer *y = READ_ONCE(rb_cpu(b, cpu)->cpu_buffer);

		if (x && y ? x->store.count != y->store.count : which != RB_ALL_CPUS)
			return -EINVAL;
	}
	return 0;
}

static void move_in(struct rb_cpu_state *state, struct rb_cpu_buffer *cpu_buffer)
{
	rb_move_waiters(state, cpu_buffer);
	/* Pairs with the address dependencies of a writer that came by the other ring. */
	smp_store_release(&cpu_buffer->state, state);
	/* Pairs with those in rb_reserve() and rb_cpu_get_locked(), as add_lane() does. */
	smp_store_release(&state->cpu_buffer, cpu_buffer);
}

/*
 * Sleepers who were not carried over to the new lane must look again. They are woken
 * only once for each signing in, since the wake-up may itself take a snapshot.
 */
static void rouse(struct rb_cpu_state *state)
{
	/* After the smp_mb() of order F. */
	if (can_wake() && READ_ONCE(state->wait_level) && xchg(&state->wait_level, 0))
		irq_work_queue(&state->wake);
}

/**
 * rb_swap - exchange the records of two rings
 * @a: a ring
 * @b: its twin, or any ring of the same shape if the caller keeps their consumers apart
 * @which: a CPU, or RB_ALL_CPUS
 *
 * Statistics go with the records. Gates and sleepers stay.
 *
 * Context: Any.
 * Return: 0; -EBUSY if either is mapped or being changed; -EINVAL if they differ in shape.
 */
int rb_swap(struct ring_buffer *a, struct ring_buffer *b, int which)
{
	unsigned long flags;
	int cpu, err = -EBUSY;

	raw_local_irq_save(flags);
	if (!rb_spin_lock_or_fail(&swap_lock))
		goto out;
	err = check_swap(a, b, which);
	for_each_rb_cpu(cpu, which) {
		struct rb_cpu_buffer *x = READ_ONCE(rb_cpu(a, cpu)->cpu_buffer);
		struct rb_cpu_buffer *y = READ_ONCE(rb_cpu(b, cpu)->cpu_buffer);

		if (!err && x && y) {
			move_in(rb_cpu(a, cpu), y);
			move_in(rb_cpu(b, cpu), x);
		}
	}
	rb_spin_unlock(&swap_lock);
	if (err)
		goto out;

	smp_mb();	/* order F */
	for_each_rb_cpu(cpu, which) {
		rouse(rb_cpu(a, cpu));
		rouse(rb_cpu(b, cpu));
	}
out:
	raw_local_irq_restore(flags);
	return err;
}
