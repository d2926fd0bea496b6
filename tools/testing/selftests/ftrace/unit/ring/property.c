// SPDX-License-Identifier: GPL-2.0
/* One thread: what each operation promises, and random sequences of them all. */
#include "books.h"
#include "ring_buffer/budget.h"

#define CAPACITY	rb_capacity(0)
#define SMALL_PER_PAGE	15

static struct ring_buffer *rb, *snapshot;
static const char *name;
static unsigned int seed, nest_odds, nesting;
static struct rb_stats stats;

void describe_case(void)
{
	printf("%s, seed %u\n", name, seed);
}

void interruptible(void)
{
	if (!nest_odds || nesting == 3 || random_below(nest_odds))
		return;
	nesting++;
	if (snapshot && !random_below(8))
		rb_swap(rb, snapshot, this_cpu);
	write_at_random(rb);
	nesting--;
}

static struct rb_stats *now(void)
{
	rb_get_stats(rb, 0, &stats);
	return &stats;
}

static unsigned int write_many(unsigned int count, unsigned int size)
{
	unsigned int accepted = 0;

	while (count--)
		accepted += write_record(rb, size, true);
	return accepted;
}

static bool readable(int cpu, int percent)
{
	wakeups = 0;
	return rb_poll(rb, cpu, percent, NULL, NULL);
}

static void cpus_get_buffers_when_online(void)
{
	CHECK(rb_has_cpu(rb, 0) && !rb_has_cpu(rb, 1) && !rb_has_cpu(rb, -1));
	CHECK(rb_empty(rb, 1) && !rb_size(rb, 1) && !iterate(rb, 1, NULL));
	CHECK(rb_resize(rb, 1, 1) == -EINVAL);
	CHECK(!rb_resize(rb, 7 * CAPACITY, RB_ALL_CPUS));
	rb_set_on(rb, false);

	allocations_left = 3;
	CHECK(bring_up(1) == -ENOMEM && !rb_has_cpu(rb, 1));
	CHECK(!bring_up(1) && rb_size(rb, 1) == 7 * CAPACITY);
	this_cpu = 1;
	CHECK(!rb_is_enabled(rb));
	rb_set_on(rb, true);
	CHECK(write_many(1, SMALL) && rb_empty(rb, 0) && !rb_empty(rb, RB_ALL_CPUS));
}

static void dead_cpus_write_nothing(void)
{
	CHECK(!take_down(0) && write_many(1, SMALL));
	snapshot = rb_create_snapshot(rb);
	reported_dead = true;
	CHECK(!write_many(1, SMALL) && now()->dropped == 1 && !write_record(snapshot, SMALL, true));
	CHECK(!bring_up(0) && write_many(1, SMALL));
	reported_dead = false;
}

static void overwrite_mode_keeps_the_newest(void)
{
	CHECK(write_many(4 * SMALL_PER_PAGE, SMALL) == 4 * SMALL_PER_PAGE && !now()->overrun);
	CHECK(now()->bytes == 4 * SMALL_PER_PAGE * (4 + SMALL));
	write_many(1, SMALL);
	CHECK(now()->overrun == SMALL_PER_PAGE && now()->entries == 3 * SMALL_PER_PAGE + 1);
	CHECK(now()->oldest_ts == clock_now - 3 * SMALL_PER_PAGE * clock_step);
}

static void a_full_page_makes_room_for_the_count(void)
{
	write_many(6 * SMALL_PER_PAGE, SMALL);
	CHECK(read_page(rb, 0, PAGE_SIZE, true) == SMALL_PER_PAGE - 1);
	CHECK(read_page(rb, 0, PAGE_SIZE, true) == 1);
	CHECK(read_page(rb, 0, PAGE_SIZE, true) == SMALL_PER_PAGE);
}

static void discard_mode_keeps_the_oldest(void)
{
	rb_set_overwrite(rb, false);
	CHECK(write_many(6, LARGE) == 4 && now()->dropped == 2);
	CHECK(!write_many(1, SMALL));	/* it would fit after the gap */
	CHECK(read_record(rb, 0) && write_many(1, SMALL));
}

static void discards_take_no_room(void)
{
	write_many(1, SMALL);
	for (int i = 0; i < 1000; i++)
		write_record(rb, MEDIUM, false);
	CHECK(now()->bytes == 4 + SMALL && !now()->overrun);
}

static void sizes_have_a_limit(void)
{
	CHECK(rb_max_record(rb) == GIANT && write_many(1, GIANT) && write_many(1, 0));
	CHECK(!write_many(1, GIANT + 1) && !write_many(1, UINT_MAX) && now()->dropped == 2);
	CHECK(!read_page(rb, 0, PAGE_SIZE - 1, false) && read_page(rb, 0, PAGE_SIZE, false));
}

static void recursion_leaves_room_for_interrupts(void)
{
	static const unsigned int contexts[] = { 0, SOFTIRQ_OFFSET, HARDIRQ_MASK, NMI_MASK };
	struct rb_reservation stack[RB_DEPTH_MAX + 1], *res = stack;

	for (unsigned int i = 0; i < ARRAY_SIZE(contexts); i++) {
		CHECK(reserve_record(rb, SMALL, contexts[i], false, res++));
		CHECK(reserve_record(rb, SMALL, contexts[i], false, res++));
		CHECK(!reserve_record(rb, SMALL, contexts[i], false, res));
	}
	while (res-- > stack) {
		CHECK(rb_empty(rb, 0));
		commit_record(res);
	}
	CHECK(now()->entries == RB_DEPTH_MAX && now()->dropped == ARRAY_SIZE(contexts));
	rb_reset(rb, 0);
}

static void disable_flags_are_independent(void)
{
	struct rb_reservation res;

	rb_pause(rb, RB_ALL_CPUS);
	rb_pause(rb, 0);
	rb_set_on(rb, false);
	rb_set_cpu_on(rb, 0, false);
	rb_resume(rb, RB_ALL_CPUS);
	rb_set_on(rb, true);
	rb_set_cpu_on(rb, 0, true);
	CHECK(!reserve_record(rb, SMALL, 0, false, &res) && rb_is_on(rb));
	rb_resume(rb, 0);
	CHECK(write_many(1, SMALL) && !now()->dropped);
}

/* Read by the record only: some versions of libtraceevent drop the top bits. */
static void timestamps_use_all_64_bits(void)
{
	for (u64 top = 5; top <= 6; top++) {
		clock_now = top * BIT_ULL(59) - 7;
		write_many(5, SMALL);
		clock_jump = BIT(62);
		write_many(2, SMALL);
		while (read_record(rb, 0))
			;
		clock_jump = -BIT(62);
		write_many(1, SMALL);
	}
}

static unsigned int context_of_clock;

static u64 traced_clock(void)
{
	static bool inside;
	struct rb_reservation res;

	if (!inside) {
		inside = true;
		if (reserve_record(rb, SMALL, context_of_clock, false, &res))
			commit_record(&res);
		inside = false;
	}
	return ++clock_now;
}

/* The first try of a reservation records the clock's call, and the next one rejects it. */
static void a_traced_clock_ends(void)
{
	struct rb_reservation res;

	rb_set_clock(rb, traced_clock);
	CHECK(reserve_record(rb, SMALL, 0, false, &res));
	commit_record(&res);
	CHECK(now()->entries <= 2 && now()->dropped == 1 && !now()->overrun);
	rb_set_clock(rb, NULL);
}

/* On x86, the handler of a breakpoint has the preempt_count() of an NMI. */
static void a_breakpoint_in_the_clock_ends(void)
{
	struct rb_reservation res;

	context_of_clock = NMI_MASK;
	rb_set_clock(rb, traced_clock);
	CHECK(reserve_record(rb, SMALL, 0, false, &res));
	commit_record(&res);
	CHECK(now()->entries <= 6 && now()->dropped == 1 && !now()->overrun);
	rb_set_clock(rb, NULL);
	context_of_clock = 0;
}

static unsigned int interrupts_to_come;
static bool in_handler;

/* An interrupt's first calls have the preempt_count() of the code that it interrupted. */
static void write_as_if_in_task(void)
{
	struct rb_reservation res;

	in_handler = true;
	if (reserve_record(rb, SMALL, 0, false, &res))
		commit_record(&res);
	in_handler = false;
}

static u64 interrupted_clock(void)
{
	if (!in_handler && interrupts_to_come) {
		interrupts_to_come--;
		raise_interrupt(write_as_if_in_task);
	}
	return ++clock_now;
}

static void an_interrupt_is_not_taken_for_the_clock(void)
{
	struct rb_reservation res;

	rb_set_clock(rb, interrupted_clock);
	interrupts_to_come = 5;
	CHECK(reserve_record(rb, SMALL, 0, false, &res));
	commit_record(&res);
	CHECK(now()->entries == 6 && !now()->dropped);
	rb_set_clock(rb, NULL);
}

static void resize_keeps_the_newest(void)
{
	write_many(4, LARGE);
	CHECK(!rb_resize(rb, 8 * CAPACITY + 1, 0) && rb_size(rb, 0) == 9 * CAPACITY);
	write_many(5, LARGE);
	CHECK(now()->entries == 9 && rb_size(rb, 1) == 4 * CAPACITY);
	CHECK(!rb_resize(rb, 0, 0) && now()->entries == 2 && now()->overrun == 7);
}

static void other_sub_buffers_and_back_keep_the_size(void)
{
	snapshot = rb_create_snapshot(rb);
	CHECK(!rb_resize(rb, 9 * CAPACITY, 1));
	for (unsigned int order = 1; order <= 4; order++) {
		CHECK(!rb_set_order(rb, order) && rb_size(rb, 1) >= 9 * CAPACITY);
		CHECK(!rb_swap(rb, snapshot, RB_ALL_CPUS) && !rb_set_order(rb, 0));
		CHECK(rb_size(rb, 0) == 4 * CAPACITY && rb_size(rb, 1) == 9 * CAPACITY);
		CHECK(rb_size(rb, RB_ALL_CPUS) == 4 * CAPACITY);
	}
}

static void failure_changes_nothing(void)
{
	long live;

	write_many(3, LARGE);
	for (long n = 0; !snapshot; n++) {
		allocations_left = n;
		snapshot = rb_create_snapshot(rb);
	}
	live = live_allocations;
	for (long n = 0; allocations_left = n, rb_resize(rb, 6 * CAPACITY, RB_ALL_CPUS); n++)
		CHECK(rb_size(rb, 0) == 4 * CAPACITY && live_allocations == live);
	live = live_allocations;
	for (long n = 0; n < 20; n++) {
		allocations_left = n;
		CHECK(rb_set_order(rb, 1) == -ENOMEM && !rb_order(snapshot));
	}
	CHECK(rb_resize(rb, ULONG_MAX, 0) == -ENOMEM && !rb_create(ULONG_MAX));
	CHECK(rb_resize(rb, available_pages * CAPACITY, RB_ALL_CPUS) == -ENOMEM);
	CHECK(live_allocations == live && now()->entries == 3 && rb_size(snapshot, 1) == 6 * CAPACITY);
}

static void reset_waits_once_or_not_at_all(void)
{
	grace_periods = 0;
	rb_reset(rb, RB_ALL_CPUS);
	CHECK(!grace_periods);
	for (this_cpu = 0; this_cpu < nr_cpu_ids; this_cpu++)
		write_many(9, LARGE);
	rb_reset(rb, RB_ALL_CPUS);
	CHECK(grace_periods == 1 && rb_empty(rb, RB_ALL_CPUS) && !now()->overrun);
	reset_log();
}

static void reset_keeps_a_mapped_reader_page(void)
{
	struct rb_cpu_buffer *cpu_buffer = rb_cpu(rb, 0)->cpu_buffer;

	CHECK(write_many(1, LARGE) && read_record(rb, 0));
	pretend_mapped(rb, 0, true);
	CHECK(!read_mapped(rb, 0) && cpu_buffer->meta->reader.id == 0);
	for (int round = 0; round < 9; round++) {
		unsigned int id = cpu_buffer->meta->reader.id;

		rb_reset(rb, 0);
		reset_log();
		CHECK(cpu_buffer->meta->reader.id == id && !cpu_buffer->meta->reader.read);
		write_many(4, LARGE);
		CHECK(read_mapped(rb, 0) == 1 && cpu_buffer->meta->reader.id != id);
		for (int more = round % 4; more; more--)
			CHECK(read_mapped(rb, 0) == 1);
		audit(rb);
		CHECK(!read_mapped(rb, 0));
	}
	pretend_mapped(rb, 0, false);
}

static void lap(void)
{
	write_many(5, LARGE);
}

/* Reads to the end. Each of the @spanned records must be returned or reported as lost. */
static unsigned int finish(struct rb_iter *iter, unsigned int spanned)
{
	struct rb_record record;
	unsigned int shown = 0, lost = 0;

	for (; rb_iter_next(iter, &record); shown++)
		lost += record.lost;
	CHECK(shown + lost + record.lost == spanned);
	CHECK(!rb_iter_next(iter, &record) && !record.lost);
	return shown;
}

static void iterator_outruns_a_writer(void)
{
	struct rb_iter *iter;

	for (int shown = 4; shown; shown /= 4) {
		available_pages = shown == 4 ? 1 << 20 : 0;
		lap();
		CHECK(iterate(rb, 0, lap) == shown && iter_loss == 4 - shown);
		iter = rb_iter_open(rb, 0, 0);
		lap();
		CHECK(rb_iter_stats(iter)->entries == 4 && finish(iter, 4) == shown);
		rb_iter_rewind(iter);
		CHECK(finish(iter, 4) == (shown == 4 ? 4 : 0));
		rb_iter_restart(iter);
		CHECK(finish(iter, 4) == 4);
		rb_iter_close(iter);
	}
}

static void iterator_reports_a_reset_or_swap(void)
{
	snapshot = rb_create_snapshot(rb);
	for (int round = 0; round < 4; round++) {
		bool stopped = round & 1;
		struct rb_iter *iter;

		write_many(4, LARGE);
		rb_set_on(rb, !stopped);
		iter = rb_iter_open(rb, 0, 0);
		rb_set_on(rb, true);
		if (round & 2)
			CHECK(!rb_swap(rb, snapshot, 0));
		else
			rb_reset(rb, 0);
		write_many(3, LARGE);
		CHECK(finish(iter, 4) == (stopped ? 1 : 4));
		rb_iter_rewind(iter);
		CHECK(finish(iter, 4) == (stopped ? 0 : 4));
		rb_iter_close(iter);
		rb_reset(rb, 0);
		rb_reset(snapshot, 0);
		reset_log();
	}
}

#define LOAN_PAGES	(RB_LOAN_BYTES / PAGE_SIZE)

static void write_two(void)
{
	write_many(2, LARGE);
}

static void a_large_buffer_is_copied_as_it_is_read(void)
{
	struct rb_iter *iter;

	CHECK(!rb_resize(rb, 4 * LOAN_PAGES * CAPACITY, 0));
	write_many(4 * LOAN_PAGES, LARGE);
	iter = rb_iter_open(rb, 0, 0);
	write_many(4 * LOAN_PAGES, LARGE);
	CHECK(finish(iter, 4 * LOAN_PAGES) == 1);
	rb_iter_close(iter);

	iter = rb_iter_open(rb, 0, 0);
	for (int pass = 0; pass < 2; pass++) {
		CHECK(finish(iter, 4 * LOAN_PAGES) == 4 * LOAN_PAGES);
		rb_iter_rewind(iter);
	}
	rb_iter_close(iter);

	/* A writer that is twice as fast overwrites half. The rest is read a loan at a time. */
	CHECK(iterate(rb, 0, write_two) >= 2 * LOAN_PAGES && iter_loss);
}

/* For any time, the iterator starts at most one sub-buffer before it. */
static void iterator_starts_at_a_time(void)
{
	u64 ts[20];

	CHECK(!rb_resize(rb, 13 * CAPACITY, 0));
	for (int i = 0; i < ARRAY_SIZE(ts); i++) {
		write_many(1, LARGE);
		ts[i] = clock_now;
	}
	for (int i = 0; i < ARRAY_SIZE(ts); i++) {
		struct rb_iter *iter = rb_iter_open(rb, 0, ts[i]);
		unsigned int wanted = min(21 - i, 13);

		CHECK(finish(iter, wanted) == wanted);
		rb_iter_close(iter);
	}
}

static void readers_share_one_budget(void)
{
	size_t limit = rb_budget_limit(), loan = 5 * PAGE_SIZE;
	struct rb_iter *idle[100], *busy;
	long live = live_allocations;
	struct rb_record record;

	lap();
	busy = rb_iter_open(rb, 0, 0);
	for (int i = 0; i < ARRAY_SIZE(idle); i++) {
		idle[i] = rb_iter_open(rb, 0, 0);
		rb_iter_rewind(busy);
		CHECK(rb_iter_next(busy, &record));
	}
	/* Each iterator is two allocations, and each loan one. */
	CHECK((live_allocations - live - 2 * 101) * loan <= limit + nr_cpu_ids * RB_LOAN_BYTES);

	/* An iterator whose loan was reclaimed loses nothing that is still in the buffer. */
	CHECK(finish(idle[0], 4) == 4);
	lap();
	CHECK(finish(idle[1], 4) == 1 && finish(idle[99], 4) == 4 && finish(busy, 3) == 3);

	CHECK(rb_budget_charge(limit) && !rb_budget_charge(1));
	CHECK((live_allocations - live - 2 * 101) * loan <= nr_cpu_ids * RB_LOAN_BYTES);
	CHECK(iterate(rb, 0, lap) == 4);
	rb_budget_refund(limit);

	rb_iter_close(busy);
	for (int i = 0; i < ARRAY_SIZE(idle); i++)
		rb_iter_close(idle[i]);
}

static void dump_does_not_wait_for_the_lock(void)
{
	struct rb_cpu_buffer *cpu_buffer;

	write_many(1, SMALL);
	cpu_buffer = rb_cpu_get_locked(rb, 0);
	this_is_nmi = true;
	delays = 0;
	CHECK(!read_record(rb, 0) && !delays);
	/* A holder on another CPU is given some time. */
	this_cpu = 1;
	CHECK(!read_record(rb, 0) && delays);
	this_cpu = 0;
	rb_cpu_unlock(cpu_buffer);
	CHECK(read_record(rb, 0));
	this_is_nmi = false;
}

static void waiters_wake_at_their_percentage(void)
{
	CHECK(!readable(RB_ALL_CPUS, 0) && write_many(1, LARGE) && wakeups == 1);
	CHECK(!readable(0, 75));
	CHECK(write_many(1, LARGE) && !wakeups && write_many(1, LARGE) && wakeups == 1);
	CHECK(readable(0, 75) && !readable(0, 100) && write_many(9, LARGE) && readable(0, 100));

	/* An edge-triggered reader drains the buffer after a wake-up, and does not poll again. */
	CHECK(readable(0, 0));
	while (read_record(rb, 0))
		;
	CHECK(write_many(1, SMALL) && wakeups == 1);
}

static void a_clocks_own_calls_are_ignored(void)
{
	struct rb_stats stats;

	rb_set_careful(rb, true);
	CHECK(rb_is_enabled(rb) && write_many(1, SMALL));
	trace_clock_reader = clock_context();
	CHECK(!rb_is_enabled(rb) && !rb_reserve(rb, SMALL, 0, &(struct rb_reservation){}));
	this_is_nmi = true;
	CHECK(rb_is_enabled(rb) && write_many(1, SMALL));
	this_is_nmi = false;
	trace_clock_reader = 0;

	rb_get_stats(rb, 0, &stats);
	CHECK(stats.entries == 2 && !stats.dropped);
}

static void waiters_sleep_through_empty_swaps(void)
{
	snapshot = rb_create_snapshot(rb);
	CHECK(!readable(0, 0));
	for (int i = 0; i < 3; i++)
		CHECK(!rb_swap(rb, snapshot, RB_ALL_CPUS) && !wakeups);
	CHECK(write_many(1, SMALL) && wakeups == 1);

	/* One record is too little for this waiter, whichever buffer holds it. */
	CHECK(!readable(0, 75));
	for (int i = 0; i < 3; i++)
		CHECK(!rb_swap(rb, snapshot, 0) && !wakeups);
	CHECK(write_many(9, LARGE) && wakeups == 1);
}

static void swap_moves_records_only(void)
{
	snapshot = rb_create_snapshot(rb);
	write_many(3, SMALL);
	rb_set_on(snapshot, false);
	wakeups = 0;
	CHECK(!rb_poll(snapshot, 0, 0, NULL, NULL) && !rb_swap(rb, snapshot, RB_ALL_CPUS) && wakeups);

	/* As epoll does, stay on the queue without asking again. */
	wakeups = 0;
	poll_wait(NULL, &rb_cpu(snapshot, 0)->waiters, NULL);
	CHECK(!rb_swap(rb, snapshot, 0) && !rb_swap(rb, snapshot, 0) && !wakeups);
	CHECK(rb_empty(rb, 0) && iterate(snapshot, 0, NULL) == 3 && write_many(1, SMALL));

	rb_pin(rb);
	CHECK(rb_swap(rb, snapshot, 0) == -EBUSY);
	rb_unpin(rb);
	audit(rb);
	CHECK(!rb_shrink_snapshot(snapshot, true) && rb_swap(rb, snapshot, 0) == -EINVAL);
	CHECK(!rb_set_order(rb, 2) && rb_size(snapshot, 0) == 2 * rb_capacity(2));
	CHECK(!rb_resize(rb, 5000, 1) && !rb_shrink_snapshot(snapshot, false));
	CHECK(rb_size(snapshot, 1) == rb_size(rb, 1) && !rb_swap(rb, snapshot, 1));
	reset_log();
}

static void change_at_random(void)
{
	int which = (int)random_below(3) - 1;

	switch (random_below(12)) {
	case 0:
		audit(rb);
		write_many(random_below(9), MEDIUM);
		CHECK(!rb_set_order(rb, random_below(3)));
		rb_reset(rb, RB_ALL_CPUS);
		rb_reset(snapshot, RB_ALL_CPUS);
		reset_log();
		break;
	case 1 ... 3:
		rb_set_overwrite(rb, random_below(3));
		break;
	case 4 ... 6:
		CHECK(!rb_swap(rb, snapshot, which));
		break;
	default:
		CHECK(!rb_resize(rb, random_below(8 * rb_subbuf_size(rb)), which));
	}
}

static void disturb_iterator(void)
{
	write_at_random(rb);
	if (!random_below(4))
		read_record(rb, this_cpu);
	if (!random_below(16))
		rb_resize(rb, random_below(8 * rb_subbuf_size(rb)), this_cpu);
	if (!random_below(32))
		rb_swap(rb, snapshot, this_cpu);
	/* This reclaims all loans but the smallest. */
	if (!random_below(16) && rb_budget_charge(rb_budget_limit()))
		rb_budget_refund(rb_budget_limit());
}

/* Whatever happens meanwhile, an iterator accounts for every record up to its end. */
static void iterate_twice(struct ring_buffer *source)
{
	unsigned int odds = nest_odds;
	unsigned long span;

	nest_odds = 0;
	available_pages = random_below(2) ? 12 : 1 << 20;
	rb_get_stats(source, this_cpu, &stats);
	CHECK(iterate(source, this_cpu, NULL) == stats.entries);
	span = stats.entries + iter_loss;
	span -= iterate(source, this_cpu, disturb_iterator);
	CHECK(span == iter_loss);
	available_pages = 1 << 20;
	nest_odds = odds;
}

static void random_step(void)
{
	struct ring_buffer *source = random_below(4) ? rb : snapshot;

	this_cpu = !random_below(4);
	switch (random_below(24)) {
	case 0:
		change_at_random();
		break;
	case 1 ... 3:
		read_record(source, this_cpu);
		break;
	case 4:
		read_page(source, this_cpu, random_below(2 * PAGE_SIZE), random_below(2));
		break;
	case 5:
		iterate_twice(source);
		break;
	default:
		write_at_random(rb);
	}
}

static void random_sequence(void)
{
	snapshot = rb_create_snapshot(rb);
	random_state = seed;
	nest_odds = 6 * random_below(3);
	for (int i = 0; i < 400; i++)
		random_step();
}

static void run(void (*test)(void), const char *test_name)
{
	name = test_name;
	reset_log();
	rb = rb_create(4 * CAPACITY);
	test();

	nest_odds = 0;
	this_cpu = 0;
	allocations_left = -1;
	available_pages = 1 << 20;
	audit(rb);
	rb_destroy(snapshot);
	rb_destroy(rb);
	snapshot = NULL;
	CHECK(!live_allocations);
}

#define RUN(test)	run(test, #test)

int main(void)
{
	unsigned int first = setting("SEED", 1), count = 500 * setting("ROUNDS", 1);

	RUN(cpus_get_buffers_when_online);
	RUN(dead_cpus_write_nothing);
	RUN(overwrite_mode_keeps_the_newest);
	RUN(a_full_page_makes_room_for_the_count);
	RUN(discard_mode_keeps_the_oldest);
	RUN(discards_take_no_room);
	RUN(sizes_have_a_limit);
	RUN(recursion_leaves_room_for_interrupts);
	RUN(disable_flags_are_independent);
	RUN(timestamps_use_all_64_bits);
	RUN(a_traced_clock_ends);
	RUN(a_breakpoint_in_the_clock_ends);
	RUN(an_interrupt_is_not_taken_for_the_clock);
	RUN(resize_keeps_the_newest);
	RUN(other_sub_buffers_and_back_keep_the_size);
	RUN(failure_changes_nothing);
	RUN(reset_waits_once_or_not_at_all);
	RUN(reset_keeps_a_mapped_reader_page);
	RUN(iterator_outruns_a_writer);
	RUN(iterator_reports_a_reset_or_swap);
	RUN(a_large_buffer_is_copied_as_it_is_read);
	RUN(iterator_starts_at_a_time);
	RUN(readers_share_one_budget);
	RUN(dump_does_not_wait_for_the_lock);
	RUN(waiters_wake_at_their_percentage);
	RUN(waiters_sleep_through_empty_swaps);
	RUN(a_clocks_own_calls_are_ignored);
	RUN(swap_moves_records_only);
	for (seed = first; seed < first + count; seed++)
		RUN(random_sequence);
	printf("%u random sequences\n", count);
	return 0;
}
