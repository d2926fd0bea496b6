// SPDX-License-Identifier: GPL-2.0
/*
 * The readers' lock on a lane. Nothing in it can be traced, not even contention:
 * a reader that wrote records for every one it read would never drain the ring,
 * and a trigger could come back for the lock.
 */
#include <linux/delay.h>
#include <linux/hardirq.h>
#include <linux/irqflags.h>
#include <linux/printk.h>

#include "lane.h"

#define PATIENCE_US	1000

void ring_spin_lock(arch_spinlock_t *lock)
{
	while (!arch_spin_trylock(lock))
		cpu_relax();
}

/* Gives up in an NMI or an oops, where the holder may be interrupted or stopped for good. */
bool ring_spin_lock_unless_stuck(arch_spinlock_t *lock)
{
	if (likely(!in_nmi() && !oops_in_progress)) {
		ring_spin_lock(lock);
		return true;
	}
	for (int waited = 0; waited < PATIENCE_US; waited++) {
		if (arch_spin_trylock(lock))
			return true;
		udelay(1);
	}
	return false;
}

/* For a lane of a pinned ring, in task context. */
void ring_lane_lock(struct ring_lane *lane)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	ring_spin_lock(&lane->lock);
	lane->irq_flags = flags;
}

void ring_lane_unlock(struct ring_lane *lane)
{
	unsigned long flags = lane->irq_flags;

	arch_spin_unlock(&lane->lock);
	raw_local_irq_restore(flags);
}

/*
 * Returns the lane that @cpu has now, locked, or NULL. It may be swapped away
 * at any time, but is freed only after a grace period.
 */
struct ring_lane *ring_lock_cpu(struct ring *ring, int cpu)
{
	struct ring_lane *lane;
	unsigned long flags;

	raw_local_irq_save(flags);
	lane = READ_ONCE(ring_cpu(ring, cpu)->lane);
	if (!lane || !ring_spin_lock_unless_stuck(&lane->lock)) {
		raw_local_irq_restore(flags);
		return NULL;
	}
	lane->irq_flags = flags;
	return lane;
}
