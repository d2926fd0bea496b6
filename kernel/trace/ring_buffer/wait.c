// SPDX-License-Identifier: GPL-2.0
/*
 * Sleeping until there is something to read.
 *
 * A sleeper signs in by lowering the lane's wake_at. The writer that gets there
 * resets it and wakes everybody; those who wanted more sign in again.
 *
 * No wake-up may be missed, which takes a full barrier in the writer (order F).
 * It pays for one at each turn, and for each record only while the lane is
 * watched. A turn ends the watch, so a busy lane soon stops paying, unless its
 * CPU is isolated.
 */
#include <linux/sched/isolation.h>
#include <linux/sched/signal.h>
#include <linux/smp.h>

#include "cpu_buffer.h"

static wait_queue_head_t *sleepers(struct ring_buffer *rb, int cpu)
{
	return cpu == RB_ALL_CPUS ? &rb->waiters : &rb_cpu(rb, cpu)->waiters;
}

static void wake(struct rb_cpu_state *state)
{
	WRITE_ONCE(state->carried, 0);
	wake_up_all(&state->waiters);
	wake_up_all(&state->rb->waiters);
}

void rb_wake_work(struct irq_work *work)
{
	wake(container_of(work, struct rb_cpu_state, wake));
}

/* Makes the sleepers test their conditions again. Not from NMI or inside the scheduler. */
void rb_wake(struct ring_buffer *rb, int which)
{
	int cpu;

	for_each_rb_cpu(cpu, which)
		wake(rb_cpu(rb, cpu));
}

/* What shown must reach for the lane to be @percent full. */
static u64 mark_for(struct rb_cpu_buffer *cpu_buffer, int percent)
{
	if (!percent)
		return RB_WAKE_ALWAYS;
	return cpu_buffer->reader_page->seq + DIV_ROUND_UP((u64)cpu_buffer->store.count * percent, 100);
}

/* Of two values of rb_cpu.awaited, the one that asks for less. */
static int sooner(int a, int b)
{
	return a && b ? min(a, b) : a ?: b;
}

static void await(struct rb_cpu_state *state, int level)
{
	int old = READ_ONCE(state->wait_level);

	/* Fully ordered: a swap that sees this also sees the sleeper on the queue. */
	while (!try_cmpxchg(&state->wait_level, &old, sooner(old, level)))
		;
}

/*
 * For a swap, before @cpu_buffer comes to @state: signs the sleepers in with it, unless it has
 * what they wait for. Going to sleep may itself take a snapshot, so to wake them for
 * nothing could keep them busy for ever. The lane is not locked, and a wrong guess
 * that there are records only wakes them.
 */
void rb_move_waiters(struct rb_cpu_state *state, struct rb_cpu_buffer *cpu_buffer)
{
	int level = sooner(xchg(&state->wait_level, 0), xchg(&state->carried, 0));
	u64 mark, read;

	if (!level)
		return;
	mark = data_race(mark_for(cpu_buffer, level - 1));	/* a consumer only raises it */
	read = data_race(cpu_buffer->cursor.number);	/* likewise */
	if (rb_commit_seq(cpu_buffer) >= mark && READ_ONCE(cpu_buffer->records) != read) {
		await(state, level);
		return;
	}
	WRITE_ONCE(cpu_buffer->wake_at, min(mark, READ_ONCE(cpu_buffer->wake_at)));
	WRITE_ONCE(cpu_buffer->watched, true);
	WRITE_ONCE(state->carried, level);
}

/* On the lane's CPU, so that a record is either visible after this or sees the watch. */
static void start_watch(void *data)
{
	struct rb_cpu_state *state = data;

	WRITE_ONCE(READ_ONCE(state->cpu_buffer)->watched, true);
	smp_mb();	/* order F */
}

/* Returns whether the lane is not yet watched, and has to be. */
static bool lower_mark(struct ring_buffer *rb, int cpu, int percent)
{
	CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);
	u64 mark;

	if (!cpu_buffer)
		return false;
	mark = mark_for(cpu_buffer, percent);
	if (mark < READ_ONCE(cpu_buffer->wake_at))
		WRITE_ONCE(cpu_buffer->wake_at, mark);
	smp_mb();	/* order F */
	return !percent && !READ_ONCE(cpu_buffer->watched);
}

/*
 * A CPU outside tracing_cpumask may be isolated, and is not interrupted. It writes nothing,
 * and when its gate opens again it sees the watch that was set before the gate was read here.
 */
static void watch(struct ring_buffer *rb, int cpu)
{
	struct rb_cpu_state *state = rb_cpu(rb, cpu);
	atomic_t *disabled = &rb_cpu(rb->primary, cpu)->disabled;

	/* Else each turn of a lane that is being read would cost its CPU another interrupt. */
	if (cpu_is_isolated(cpu))
		WRITE_ONCE(READ_ONCE(state->cpu_buffer)->stays_watched, true);

	guard(preempt_notrace)();
	if (atomic_read(disabled) & RB_DISABLE_CPUMASK) {
		start_watch(state);
		if (atomic_read(disabled) & RB_DISABLE_CPUMASK)
			return;
	}
	if (smp_call_function_single(cpu, start_watch, state, true))
		start_watch(state);	/* offline */
}

/* The caller is on the wait queue, and must look for records after this. */
static void sign_in(struct ring_buffer *rb, int which, int percent)
{
	int cpu;

	if (which == RB_ALL_CPUS)
		percent = 0;
	for_each_rb_cpu(cpu, which)
		await(rb_cpu(rb, cpu), percent + 1);
	/* Order F, against a swap: it sees that, or we see its lanes. */
	smp_mb();
	for_each_rb_cpu(cpu, which) {
		if (lower_mark(rb, cpu, percent))
			watch(rb, cpu);
	}
}

static bool ready(struct ring_buffer *rb, int cpu, int percent)
{
	if (cpu != RB_ALL_CPUS) {
		CLASS(rb_cpu_locked, cpu_buffer)(rb, cpu);

		return cpu_buffer && rb_commit_seq(cpu_buffer) >= mark_for(cpu_buffer, percent) && !rb_cpu_empty(cpu_buffer);
	}
	return !rb_empty(rb, RB_ALL_CPUS);
}

static bool ready_or_sign_in(struct ring_buffer *rb, int cpu, int percent)
{
	if (ready(rb, cpu, percent))
		return true;
	sign_in(rb, cpu, percent);
	return ready(rb, cpu, percent);
}

/**
 * rb_wait - sleep until there are records
 * @rb: the ring
 * @cpu: a CPU, or RB_ALL_CPUS for a record on any
 * @percent: how many of one CPU's sub-buffers must be in use; 0 for any record
 * @stop: ends the wait by returning true, tested after each rb_wake(); may be NULL
 * @data: for @stop
 *
 * Return: 0, or -ERESTARTSYS.
 */
int rb_wait(struct ring_buffer *rb, int cpu, int percent, bool (*stop)(void *), void *data)
{
	return wait_event_interruptible(*sleepers(rb, cpu),
					(stop && stop(data)) ||
					ready_or_sign_in(rb, cpu, percent));
}

/* Signs in even if ready, since edge-triggered epoll asks again only when woken. */
__poll_t rb_poll(struct ring_buffer *rb, int cpu, int percent, struct file *file, poll_table *table)
{
	poll_wait(file, sleepers(rb, cpu), table);
	sign_in(rb, cpu, percent);
	return ready(rb, cpu, percent) ? EPOLLIN | EPOLLRDNORM : 0;
}
