// SPDX-License-Identifier: GPL-2.0
/*
 * Snapshots: two ring buffers exchange their per-CPU buffers. A writer or reader loads the
 * pointer to its per-CPU buffer once, and finishes in that buffer even if it has moved to
 * the other ring buffer.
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

static void install_cpu_buffer(struct rb_cpu_state *state, struct rb_cpu_buffer *cpu_buffer)
{
	rb_move_waiters(state, cpu_buffer);
	/*
	 * Pairs with the address dependencies on ->state in rb_reserve_slow() and
	 * rb_notify(). A writer that found the buffer through the other ring buffer sees
	 * @state initialized.
	 */
	smp_store_release(&cpu_buffer->state, state);
	/*
	 * Pairs with the address dependencies in rb_reserve() and rb_cpu_get_locked(). They
	 * see the buffer initialized, with its new ->state.
	 */
	smp_store_release(&state->cpu_buffer, cpu_buffer);
}

/*
 * Wakes the waiters that rb_move_waiters() did not register with the new buffer. They are
 * woken only once for each registration, because the wake-up may itself trigger a snapshot.
 */
static void wake_after_swap(struct rb_cpu_state *state)
{
	/* smp_mb() in rb_swap() orders this load after the exchange. */
	if (can_wake() && READ_ONCE(state->wait_level) && xchg(&state->wait_level, 0))
		irq_work_queue(&state->wake);
}

/**
 * rb_swap - exchange the records of two ring buffers
 * @a: a ring buffer
 * @b: its snapshot buffer, or any other of the same size and sub-buffer size if the caller
 *     serializes the consumers of the two
 * @which: a CPU, or RB_ALL_CPUS
 *
 * The statistics move with the records. The flags that disable recording and the waiters
 * stay with their ring buffer.
 *
 * Context: Any.
 * Return: 0; -EBUSY if either is mapped or being changed; -EINVAL if their sizes or
 * sub-buffer sizes differ.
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
			install_cpu_buffer(rb_cpu(a, cpu), y);
			install_cpu_buffer(rb_cpu(b, cpu), x);
		}
	}
	rb_spin_unlock(&swap_lock);
	if (err)
		goto out;

	/*
	 * Pairs with smp_mb() in register_waiter(). Either this sees the waiter's
	 * wait_level, or the waiter sees the swapped buffers.
	 */
	smp_mb();
	for_each_rb_cpu(cpu, which) {
		wake_after_swap(rb_cpu(a, cpu));
		wake_after_swap(rb_cpu(b, cpu));
	}
out:
	raw_local_irq_restore(flags);
	return err;
}
