// SPDX-License-Identifier: GPL-2.0
/*
 * Snapshots: two rings exchange lanes. A writer or reader loads its lane once,
 * and finishes there whichever ring that belongs to by then.
 */
#include <linux/irqflags.h>

#include "cpu_buffer.h"

static struct ring_lock swap_lock;

static void add_pins(struct ring *ring, int pins)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	ring_spin_lock(&swap_lock);
	ring->pins += pins;
	ring_spin_unlock(&swap_lock);
	raw_local_irq_restore(flags);
}

void ring_pin(struct ring *ring)
{
	add_pins(ring, 1);
}

void ring_unpin(struct ring *ring)
{
	add_pins(ring, -1);
}

static int check_swap(struct ring *a, struct ring *b, int which)
{
	int cpu;

	if (a->pins || b->pins)
		return -EBUSY;
	if (a == b || a->parked || b->parked || a->order != b->order)
		return -EINVAL;

	for_each_ring_cpu(cpu, which) {
		struct ring_lane *x = READ_ONCE(ring_cpu(a, cpu)->lane);
		struct ring_lane *y = READ_ONCE(ring_cpu(b, cpu)->lane);

		if (x && y ? x->store.count != y->store.count : which != RING_ALL_CPUS)
			return -EINVAL;
	}
	return 0;
}

static void move_in(struct ring_cpu *home, struct ring_lane *lane)
{
	ring_carry_sleepers(home, lane);
	/* Pairs with the address dependencies of a writer that came by the other ring. */
	smp_store_release(&lane->home, home);
	/* Pairs with those in ring_claim() and ring_lock_cpu(), as add_lane() does. */
	smp_store_release(&home->lane, lane);
}

/*
 * Sleepers who were not carried over to the new lane must look again. They are woken
 * only once for each signing in, since the wake-up may itself take a snapshot.
 */
static void rouse(struct ring_cpu *home)
{
	/* After the smp_mb() of order F. */
	if (can_wake() && READ_ONCE(home->awaited) && xchg(&home->awaited, 0))
		irq_work_queue(&home->wake);
}

/**
 * ring_swap - exchange the records of two rings
 * @a: a ring
 * @b: its twin, or any ring of the same shape if the caller keeps their consumers apart
 * @which: a CPU, or RING_ALL_CPUS
 *
 * Statistics go with the records. Gates and sleepers stay.
 *
 * Context: Any.
 * Return: 0; -EBUSY if either is mapped or being changed; -EINVAL if they differ in shape.
 */
int ring_swap(struct ring *a, struct ring *b, int which)
{
	unsigned long flags;
	int cpu, err = -EBUSY;

	raw_local_irq_save(flags);
	if (!ring_spin_lock_unless_stuck(&swap_lock))
		goto out;
	err = check_swap(a, b, which);
	for_each_ring_cpu(cpu, which) {
		struct ring_lane *x = READ_ONCE(ring_cpu(a, cpu)->lane);
		struct ring_lane *y = READ_ONCE(ring_cpu(b, cpu)->lane);

		if (!err && x && y) {
			move_in(ring_cpu(a, cpu), y);
			move_in(ring_cpu(b, cpu), x);
		}
	}
	ring_spin_unlock(&swap_lock);
	if (err)
		goto out;

	smp_mb();	/* order F */
	for_each_ring_cpu(cpu, which) {
		rouse(ring_cpu(a, cpu));
		rouse(ring_cpu(b, cpu));
	}
out:
	raw_local_irq_restore(flags);
	return err;
}
