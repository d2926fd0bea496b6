// SPDX-License-Identifier: GPL-2.0
/*
 * Real threads: a writer for each CPU, with nested writes, against consumers, an iterator,
 * and a thread that resizes and swaps. The log in books.c is plain memory, ordered only by
 * the ring buffer, so ThreadSanitizer reports a missing release or acquire.
 */
#include "books.h"

#define WRITES		20000

static struct ring_buffer *rb, *snapshot;
static unsigned int seed;
static int writing;
static __thread unsigned int nesting;

void describe_case(void)
{
	printf("seed %u\n", seed);
}

void interruptible(void)
{
	if (!random_below(64)) {
		unmask_ipis();
		sched_yield();
		mask_ipis();
	}
	if (nesting < 3 && !random_below(16)) {
		nesting++;
		write_at_random(rb);
		nesting--;
	}
}

static void writer(int cpu)
{
	this_cpu = cpu;
	clock_now = BIT_ULL(50);
	for (int i = 0; i < WRITES; i++) {
		mask_ipis();
		reserve_fast = random_below(2);
		interruptible();
		write_at_random(rb);
		unmask_ipis();
	}
	atomic_sub(1, &writing);
}

static void consume_some(int cpu)
{
	struct ring_buffer *source = random_below(4) ? rb : snapshot;

	rb_consume_lock(source, cpu);
	for (int i = random_below(8); i; i--) {
		if (random_below(4))
			read_record(source, cpu);
		else
			read_page(source, cpu, PAGE_SIZE, random_below(2));
	}
	rb_consume_unlock(source, cpu);
}

static void inspect(int cpu)
{
	if (!random_below(8))
		iterate(rb, cpu, NULL);
	check_stats(rb, cpu);
	rb_poll(rb, cpu, 50 * random_below(2), NULL, NULL);
}

static void control(int cpu)
{
	if (!random_below(16))
		CHECK(!rb_resize(rb, random_below(8 * PAGE_SIZE), cpu));
	if (!random_below(16))
		rb_set_overwrite(rb, random_below(4));
	if (!random_below(4))
		CHECK(!rb_swap(rb, snapshot, random_below(2) ? cpu : RB_ALL_CPUS));
}

static void *thread(void *data)
{
	static void (*const jobs[])(int cpu) = { consume_some, consume_some, inspect, control };
	unsigned int n = (uintptr_t)data;

	random_state = seed * 16 + n;
	if (n < nr_cpu_ids)
		writer(n);
	while (n >= nr_cpu_ids && READ_ONCE(writing)) {
		jobs[n - nr_cpu_ids](random_below(nr_cpu_ids));
		sched_yield();
	}
	return NULL;
}

int main(void)
{
	unsigned int first = setting("SEED", 1), count = setting("ROUNDS", 1);
	pthread_t threads[nr_cpu_ids + 4];

	for (seed = first; seed < first + count; seed++) {
		reset_log();
		rb = rb_create(4 * PAGE_SIZE);
		snapshot = rb_create_snapshot(rb);
		CHECK(!bring_up(1));
		writing = nr_cpu_ids;
		for (uintptr_t n = 0; n < ARRAY_SIZE(threads); n++)
			CHECK(!pthread_create(&threads[n], NULL, thread, (void *)n));
		for (uintptr_t n = 0; n < ARRAY_SIZE(threads); n++)
			pthread_join(threads[n], NULL);
		printf("%llu records overwritten\n", audit(rb));
		rb_destroy(snapshot);
		rb_destroy(rb);
	}
	return 0;
}
