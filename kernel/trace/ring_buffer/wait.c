// SPDX-License-Identifier: GPL-2.0
/*
 * Waiting until there is something to read.
 *
 * A waiter registers by lowering the per-CPU buffer's wake_at. The writer that reaches that
 * sequence number resets it and wakes all waiters. Those that need more data register
 * again.
 *
 * To miss no wake-up, the writer needs the full barrier in rb_notify(). It calls that at
 * each sub-buffer switch, but after each record only while notify_each is set. A switch
 * clears notify_each, so a busy buffer soon stops paying for the barrier, unless its CPU is
 * isolated.
 */
#include <linux/sched/isolation.h>
#include <linux/sched/signal.h>
#include <linux/smp.h>

#include "cpu_buffer.h"

static wait_queue_head_t *wait_queue_of(struct ring_buffer *rb, int cpu)
{
	return cpu == RB_ALL_CPUS ? &rb->waiters : &rb_cpu(rb, cpu)->waiters;
}

static void wake_cpu_waiters(struct rb_cpu_state *state)
{
	WRITE_ONCE(state->moved_level, 0);
	wake_up_all(&state->waiters);
	wake_up_all(&state->rb->waiters);
}

void rb_wake_work(struct irq_work *work)
{
	wake_cpu_waiters(container_of(work, struct rb_cpu_state, wake));
}

/* Makes the waiters test their conditions again. Not from an NMI or inside the scheduler. */
void rb_wake(struct ring_buffer *rb, int which)
{
	int cpu;

	for_each_rb_cpu(cpu, which)
		wake_cpu_waiters(rb_cpu(rb, cpu));
}

/* The value that commit_seq must reach for the buffer to be @percent full. */
static u64 wake_seq(struct rb_cpu_buffer *cpu_buffer, int percent)
{
	if (!percent)
		return RB_WAKE_ALWAYS;
	return cpu_buffer->reader_page->seq + DIV_ROUND_UP((u64)cpu_buffer->store.count * percent, 100);
}

/* The lower of two values of rb_cpu_state.wait_level, where 0 means that there is no waiter. */
static int min_level(int a, int b)
{
	return a && b ? min(a, b) : a ?: b;
}

static void lower_wait_level(struct rb_cpu_state *state, int level)
{
	int old = READ_ONCE(state->wait_level);

	/*
	 * Fully ordered, and pairs with the xchg() in rb_move_waiters() and
	 * wake_after_swap(). A swap that sees this level also sees the waiter on the wait
	 * queue.
	 */
	while (!try_cmpxchg(&state->wait_level, &old, min_level(old, level)))
		;
}

/*
 * Called by a swap before it installs @cpu_buffer in @state. Registers the waiters with the
 * new buffer, unless that already has the data that they wait for. Going to sleep may
 * itself trigger a snapshot, so needless wake-ups could keep them looping for ever. The
 * buffer is not locked; wrongly concluding that it has data only wakes them.
 */
void rb_move_waiters(struct rb_cpu_state *state, struct rb_cpu_buffer *cpu_buffer)
{
	int level = min_level(xchg(&state->wait_level, 0), xchg(&state->moved_level, 0));
	u64 seq, read;

	if (!level)
		return;
	/* A concurrent consumer can only increase this value. */
	seq = data_race(wake_seq(cpu_buffer, level - 1));
	read = data_race(cpu_buffer->cursor.number);	/* likewise */
	if (rb_commit_seq(cpu_buffer) >= seq && READ_ONCE(cpu_buffer->records) != read) {
		lower_wait_level(state, level);
		return;
	}
	WRITE_ONCE(cpu_buffer->wake_at, min(seq, READ_ONCE(cpu_buffer->wake_at)));
	WRITE_ONCE(cpu_buffer->notify_each, true);
	WRITE_ONCE(state->moved_level, level);
}

/*
 * Normally runs on the buffer's CPU, so that each record is either visible to the waiter
 * afterwards or is committed by a writer that sees notify_each.
 */
static void set_notify_each(void *data)
{
	struct rb_cpu_state *state = data;

	WRITE_ONCE(READ_ONCE(state->cpu_buffer)->notify_each, true);
	/*
	 * Pairs with the acquire of ->disabled in rb_reserve(), for a CPU outside
	 * tracing_cpumask: orders the store before request_notify() reads ->disabled again.
	 * That needs a store to reach all other CPUs at once, as on x86-64 and arm64. In an
	 * IPI, it orders this CPU's earlier commits before the waiter's check for data.
	 */
	smp_mb();
}

/* Returns whether the caller still has to set notify_each. */
static bool lower_wake_at(struct ring_buffer *rb, int cpu, int percent)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);
	u64 seq;

	if (!cpu_buffer)
		return false;
	seq = wake_seq(cpu_buffer, percent);
	if (seq < READ_ONCE(cpu_buffer->wake_at))
		WRITE_ONCE(cpu_buffer->wake_at, seq);
	/*
	 * Pairs with smp_mb() in rb_notify(). Either the writer sees the new wake_at, or
	 * this waiter sees the committed records.
	 */
	smp_mb();
	return !percent && !READ_ONCE(cpu_buffer->notify_each);
}

/*
 * Sets notify_each, by an IPI if necessary. A CPU outside tracing_cpumask may be isolated,
 * and gets no IPI. It writes nothing, and when it is enabled again it sees notify_each,
 * which was set before ->disabled was read here.
 */
static void request_notify(struct ring_buffer *rb, int cpu)
{
	struct rb_cpu_state *state = rb_cpu(rb, cpu);
	atomic_t *disabled = &rb_cpu(rb->primary, cpu)->disabled;

	/* Otherwise each sub-buffer switch would cost the isolated CPU another IPI. */
	if (cpu_is_isolated(cpu))
		WRITE_ONCE(READ_ONCE(state->cpu_buffer)->notify_sticky, true);

	guard(preempt_notrace)();
	if (atomic_read(disabled) & RB_DISABLE_CPUMASK) {
		set_notify_each(state);
		if (atomic_read(disabled) & RB_DISABLE_CPUMASK)
			return;
	}
	if (smp_call_function_single(cpu, set_notify_each, state, true))
		set_notify_each(state);	/* the CPU is offline */
}

/* The caller is already on the wait queue, and must check for records afterwards. */
static void register_waiter(struct ring_buffer *rb, int which, int percent)
{
	int cpu;

	if (which == RB_ALL_CPUS)
		percent = 0;
	for_each_rb_cpu(cpu, which)
		lower_wait_level(rb_cpu(rb, cpu), percent + 1);
	/*
	 * Pairs with smp_mb() in rb_swap(). Either the swap sees wait_level, or this waiter
	 * sees the swapped buffers.
	 */
	smp_mb();
	for_each_rb_cpu(cpu, which) {
		if (lower_wake_at(rb, cpu, percent))
			request_notify(rb, cpu);
	}
}

static bool has_data(struct ring_buffer *rb, int cpu, int percent)
{
	if (cpu != RB_ALL_CPUS) {
		CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

		return cpu_buffer && rb_commit_seq(cpu_buffer) >= wake_seq(cpu_buffer, percent) &&
		       !rb_cpu_empty(cpu_buffer);
	}
	return !rb_empty(rb, RB_ALL_CPUS);
}

static bool has_data_or_register(struct ring_buffer *rb, int cpu, int percent)
{
	if (has_data(rb, cpu, percent))
		return true;
	register_waiter(rb, cpu, percent);
	return has_data(rb, cpu, percent);
}

/**
 * rb_wait - sleep until there are records
 * @rb: the ring buffer
 * @cpu: a CPU, or RB_ALL_CPUS for a record on any
 * @percent: how many of one CPU's sub-buffers must be in use; 0 for any record
 * @stop: ends the wait by returning true, tested after each rb_wake(); may be NULL
 * @data: for @stop
 *
 * Return: 0, or -ERESTARTSYS.
 */
int rb_wait(struct ring_buffer *rb, int cpu, int percent, bool (*stop)(void *), void *data)
{
	return wait_event_interruptible(*wait_queue_of(rb, cpu),
					(stop && stop(data)) ||
					has_data_or_register(rb, cpu, percent));
}

/* Registers even if there is data, because edge-triggered epoll polls again only when woken. */
__poll_t rb_poll(struct ring_buffer *rb, int cpu, int percent, struct file *file, poll_table *table)
{
	/* A backup gets no more records, so a read never waits. */
	if (rb_is_backup(rb))
		return EPOLLIN | EPOLLRDNORM;
	poll_wait(file, wait_queue_of(rb, cpu), table);
	register_waiter(rb, cpu, percent);
	return has_data(rb, cpu, percent) ? EPOLLIN | EPOLLRDNORM : 0;
}
