// SPDX-License-Identifier: GPL-2.0
/*
 * Measures the ring buffer's nanoseconds per record, natively and without an emulator, as
 * the minimum of many rounds. The clock is first a plain counter, then the CPU's cycle
 * counter.
 */
#include <stdio.h>
#include <time.h>

#include "ring_buffer/ring_buffer.h"

enum { RING_BYTES = 1408 << 10, RECORD_BYTES = 24, RECORDS = 40000, ROUNDS = 300 };

static struct ring_buffer *rb;

static u64 counter(void)
{
	static u64 count;

	return count += 10;
}

static u64 cycles(void)
{
#ifdef __x86_64__
	return __builtin_ia32_rdtsc();
#else
	u64 count;

	asm volatile("mrs %0, cntvct_el0" : "=r" (count));
	return count;
#endif
}

static __always_inline void fill(u64 *data, u64 number)
{
	for (int i = 0; i < RECORD_BYTES / sizeof(u64); i++)
		put_unaligned(number, data + i);
}

/* As the function tracer's callback does. */
static noinline void write_one(u64 number)
{
	struct rb_cpu_buffer *cpu_buffer;
	struct rb_fast_reservation fast;
	struct rb_reservation res;
	u32 end;

	if (rb_fast_cpu_buffer(rb->cpus, &cpu_buffer) &&
	    rb_reserve_fast(cpu_buffer, RECORD_BYTES, RB_BY_CALL, &end, &fast)) {
		fill(fast.data, number);
		rb_commit_fast(cpu_buffer, end);
		return;
	}
	if (!rb_reserve(rb, RECORD_BYTES, 0, &res))
		abort();
	fill(res.data, number);
	rb_commit(&res);
}

static void write_all(void)
{
	for (int i = 0; i < RECORDS; i++)
		write_one(i);
}

static void consume_all(void)
{
	struct rb_record record;

	rb_consume_lock(rb, 0);
	for (int i = 0; i < RECORDS; i++)
		if (!rb_consume(rb, 0, &record))
			abort();
	rb_consume_unlock(rb, 0);
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1e9 + time.tv_nsec;
}

/* Each round follows a round of writes, so a writer overwrites and a reader finds enough. */
static void report(const char *row, u64 (*clock)(void), void (*round)(void))
{
	double least = 1e18;

	default_clock = clock;
	rb = rb_create(RING_BYTES);
	for (int i = 0; i < ROUNDS; i++) {
		double start;

		write_all();
		start = now();
		round();
		least = min(least, now() - start);
	}
	printf("%-32s %14.1f\n", row, least / RECORDS);
	rb_destroy(rb);
}

int main(void)
{
	printf("%-32s %14s\n", "native nanoseconds", "ours");
	report("ring_write_per_record", counter, write_all);
	report("ring_write_with_cpu_clock", cycles, write_all);
	report("ring_consume_per_record", counter, consume_all);
	return 0;
}
