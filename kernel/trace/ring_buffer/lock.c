// SPDX-License-Identifier: GPL-2.0
/*
 * The readers' lock on a per-CPU buffer. Nothing in it can be traced, not even contention.
 * Otherwise a reader could generate records for each one that it reads and never drain the
 * buffer, and a trigger could try to take the lock recursively.
 */
#include <linux/delay.h>
#include <linux/hardirq.h>
#include <linux/irqflags.h>
#include <linux/printk.h>
#include <linux/smp.h>

#include "cpu_buffer.h"

#define LOCK_TIMEOUT_US	1000

static bool try_lock(struct rb_lock *lock)
{
	int holder = raw_atomic_read(&lock->holder);

	/* Pairs with the release in rb_spin_unlock(): this holder sees the last one's writes. */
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
	/* Pairs with the acquire in try_lock(): the next holder sees this one's writes. */
	raw_atomic_set_release(&lock->holder, 0);
}

/*
 * Takes the lock, but can fail in an NMI or an oops: at once if this CPU holds it, and
 * after a timeout if another CPU does, since that CPU may have been stopped.
 */
bool rb_spin_lock_or_fail(struct rb_lock *lock)
{
	if (likely(!in_nmi() && !oops_in_progress)) {
		rb_spin_lock(lock);
		return true;
	}
	if (rb_lock_is_mine(lock))
		return false;
	for (int waited = 0; waited < LOCK_TIMEOUT_US; waited++) {
		if (try_lock(lock))
			return true;
		udelay(1);
	}
	return false;
}

/* Task context only. The ring buffer must be pinned or otherwise safe from swaps. */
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
 * Returns the current buffer of @cpu, locked, or NULL. It may be swapped out at any time,
 * but is freed only after a grace period.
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
