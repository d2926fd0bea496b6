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

static wait_queue_head_t *sleepers(struct ring *ring, int cpu)
{
	return cpu == RING_ALL_CPUS ? &ring->sleepers : &ring_cpu(ring, cpu)->sleepers;
}

static void wake(struct ring_cpu *home)
{
	WRITE_ONCE(home->carried, 0);
	wake_up_all(&home->sleepers);
	wake_up_all(&home->ring->sleepers);
}

void ring_wake_work(struct irq_work *work)
{
	wake(container_of(work, struct ring_cpu, wake));
}

/* Makes the sleepers test their conditions again. Not from NMI or inside the scheduler. */
void ring_wake(struct ring *ring, int which)
{
	int cpu;

	for_each_ring_cpu(cpu, which)
		wake(ring_cpu(ring, cpu));
}

/* What shown must reach for the lane to be @percent full. */
static u64 mark_for(struct ring_lane *lane, int percent)
{
	if (!percent)
		return RING_WAKE_ALWAYS;
	return lane->held->seq + DIV_ROUND_UP((u64)lane->store.count * percent, 100);
}

/* Of two values of ring_cpu.awaited, the one that asks for less. */
static int sooner(int a, int b)
{
	return a && b ? min(a, b) : a ?: b;
}

static void await(struct ring_cpu *home, int level)
{
	int old = READ_ONCE(home->awaited);

	/* Fully ordered: a swap that sees this also sees the sleeper on the queue. */
	while (!try_cmpxchg(&home->awaited, &old, sooner(old, level)))
		;
}

/*
 * For a swap, before @lane comes to @home: signs the sleepers in with it, unless it has
 * what they wait for. Going to sleep may itself take a snapshot, so to wake them for
 * nothing could keep them busy for ever. The lane is not locked, and a wrong guess
 * that there are records only wakes them.
 */
void ring_carry_sleepers(struct ring_cpu *home, struct ring_lane *lane)
{
	int level = sooner(xchg(&home->awaited, 0), xchg(&home->carried, 0));
	u64 mark, read;

	if (!level)
		return;
	mark = data_race(mark_for(lane, level - 1));	/* a consumer only raises it */
	read = data_race(lane->cursor.number);		/* likewise */
	if (ring_shown(lane) >= mark && READ_ONCE(lane->records) != read) {
		await(home, level);
		return;
	}
	WRITE_ONCE(lane->wake_at, min(mark, READ_ONCE(lane->wake_at)));
	WRITE_ONCE(lane->watched, true);
	WRITE_ONCE(home->carried, level);
}

/* On the lane's CPU, so that a record is either visible after this or sees the watch. */
static void start_watch(void *data)
{
	struct ring_cpu *home = data;

	WRITE_ONCE(READ_ONCE(home->lane)->watched, true);
	smp_mb();	/* order F */
}

/* Returns whether the lane is not yet watched, and has to be. */
static bool lower_mark(struct ring *ring, int cpu, int percent)
{
	CLASS(ring_locked_lane, lane)(ring, cpu);
	u64 mark;

	if (!lane)
		return false;
	mark = mark_for(lane, percent);
	if (mark < READ_ONCE(lane->wake_at))
		WRITE_ONCE(lane->wake_at, mark);
	smp_mb();	/* order F */
	return !percent && !READ_ONCE(lane->watched);
}

/*
 * A CPU outside tracing_cpumask may be isolated, and is not interrupted. It writes nothing,
 * and when its gate opens again it sees the watch that was set before the gate was read here.
 */
static void watch(struct ring *ring, int cpu)
{
	struct ring_cpu *home = ring_cpu(ring, cpu);
	atomic_t *gate = &ring_cpu(ring->keeper, cpu)->gate;

	/* Else each turn of a lane that is being read would cost its CPU another interrupt. */
	if (cpu_is_isolated(cpu))
		WRITE_ONCE(READ_ONCE(home->lane)->stays_watched, true);

	guard(preempt_notrace)();
	if (atomic_read(gate) & RING_GATE_MASKED) {
		start_watch(home);
		if (atomic_read(gate) & RING_GATE_MASKED)
			return;
	}
	if (smp_call_function_single(cpu, start_watch, home, true))
		start_watch(home);	/* offline */
}

/* The caller is on the wait queue, and must look for records after this. */
static void sign_in(struct ring *ring, int which, int percent)
{
	int cpu;

	if (which == RING_ALL_CPUS)
		percent = 0;
	for_each_ring_cpu(cpu, which)
		await(ring_cpu(ring, cpu), percent + 1);
	/* Order F, against a swap: it sees that, or we see its lanes. */
	smp_mb();
	for_each_ring_cpu(cpu, which) {
		if (lower_mark(ring, cpu, percent))
			watch(ring, cpu);
	}
}

static bool ready(struct ring *ring, int cpu, int percent)
{
	if (cpu != RING_ALL_CPUS) {
		CLASS(ring_locked_lane, lane)(ring, cpu);

		return lane && ring_shown(lane) >= mark_for(lane, percent) && !ring_lane_empty(lane);
	}
	return !ring_empty(ring, RING_ALL_CPUS);
}

static bool ready_or_sign_in(struct ring *ring, int cpu, int percent)
{
	if (ready(ring, cpu, percent))
		return true;
	sign_in(ring, cpu, percent);
	return ready(ring, cpu, percent);
}

/**
 * ring_wait - sleep until there are records
 * @ring: the ring
 * @cpu: a CPU, or RING_ALL_CPUS for a record on any
 * @percent: how many of one CPU's sub-buffers must be in use; 0 for any record
 * @stop: ends the wait by returning true, tested after each ring_wake(); may be NULL
 * @data: for @stop
 *
 * Return: 0, or -ERESTARTSYS.
 */
int ring_wait(struct ring *ring, int cpu, int percent, bool (*stop)(void *), void *data)
{
	return wait_event_interruptible(*sleepers(ring, cpu),
					(stop && stop(data)) ||
					ready_or_sign_in(ring, cpu, percent));
}

/* Signs in even if ready, since edge-triggered epoll asks again only when woken. */
__poll_t ring_poll(struct ring *ring, int cpu, int percent, struct file *file, poll_table *table)
{
	poll_wait(file, sleepers(ring, cpu), table);
	sign_in(ring, cpu, percent);
	return ready(ring, cpu, percent) ? EPOLLIN | EPOLLRDNORM : 0;
}
