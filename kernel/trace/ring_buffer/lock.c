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

static bool try_lock(struct rb_lock *lock)
{
	int holder = raw_atomic_read(&lock->holder);

	/* Pairs with the release in rb_spin_unlock(). */
	return !holder &&
	       raw_atomic_try_cmpxchg_acquire(&lock->holder, &holder, raw_smp_processor_id() + 1);
}

bool rb_lock_is_mine(struct rb_lock *lock)
{
	return raw_atomic_read(&lock->holder) == raw_smp_processor_id() + 1;
}

void rb_spin_lock(struct rb_lock *lock)
{
	while (!try_lock(lock))
		cpu_relax();
}

void rb_spin_unlock(struct rb_lock *lock)
{
	raw_atomic_set_release(&lock->holder, 0);
}

/*
 * Gives up in an NMI or an oops: at once if it has interrupted the holder, and
 * after a while if that is on another CPU, which may be stopped for good.
 */
bool rb_spin_lock_or_fail(struct rb_lock *lock)
{
	if (likely(!in_nmi() && !oops_in_progress)) {
		rb_spin_lock(lock);
		return true;
	}
	if (rb_lock_is_mine(lock))
		return false;
	for (int waited = 0; waited < PATIENCE_US; waited++) {
		if (try_lock(lock))
			return true;
		udelay(1);
	}
	return false;
}

/* For a lane of a pinned ring, in task context. */
void rb_cpu_lock(struct rb_cpu_buffer *cpu_buffer)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	rb_spin_lock(&cpu_buffer->lock);
	cpu_buffer->irq_flags = flags;
}

void rb_cpu_unlock(struct rb_cpu_buffer *cpu_buffer)
{
	unsigned long flags = cpu_buffer->irq_flags;

	rb_spin_unlock(&cpu_buffer->lock);
	raw_local_irq_restore(flags);
}

/*
 * Returns the lane that @cpu has now, locked, or NULL. It may be swapped away
 * at any time, but is freed only after a grace period.
 */
struct rb_cpu_buffer *rb_cpu_get_locked(struct ring_buffer *rb, int cpu)
{
	struct rb_cpu_buffer *cpu_buffer;
	unsigned long flags;

	raw_local_irq_save(flags);
	cpu_buffer = READ_ONCE(rb_cpu(rb, cpu)->cpu_buffer);
	if (!cpu_buffer || !rb_spin_lock_or_fail(&cpu_buffer->lock)) {
		raw_local_irq_restore(flags);
		return NULL;
	}
	cpu_buffer->irq_flags = flags;
	return cpu_buffer;
}
