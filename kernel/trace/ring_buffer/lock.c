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
#include <linux/smp.h>

#include "cpu_buffer.h"

#define PATIENCE_US	1000

static bool try_lock(struct ring_lock *lock)
{
	int holder = raw_atomic_read(&lock->holder);

	/* Pairs with the release in ring_spin_unlock(). */
	return !holder &&
	       raw_atomic_try_cmpxchg_acquire(&lock->holder, &holder, raw_smp_processor_id() + 1);
}

bool ring_lock_is_mine(struct ring_lock *lock)
{
	return raw_atomic_read(&lock->holder) == raw_smp_processor_id() + 1;
}

void ring_spin_lock(struct ring_lock *lock)
{
	while (!try_lock(lock))
		cpu_relax();
}

void ring_spin_unlock(struct ring_lock *lock)
{
	raw_atomic_set_release(&lock->holder, 0);
}

/*
 * Gives up in an NMI or an oops: at once if it has interrupted the holder, and
 * after a while if that is on another CPU, which may be stopped for good.
 */
bool ring_spin_lock_unless_stuck(struct ring_lock *lock)
{
	if (likely(!in_nmi() && !oops_in_progress)) {
		ring_spin_lock(lock);
		return true;
	}
	if (ring_lock_is_mine(lock))
		return false;
	for (int waited = 0; waited < PATIENCE_US; waited++) {
		if (try_lock(lock))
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

	ring_spin_unlock(&lane->lock);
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
