// SPDX-License-Identifier: GPL-2.0
/* One thread: what each operation promises, and random sequences of them all. */
#include "books.h"
#include "ring_buffer/budget.h"

#define CAPACITY	ring_capacity(0)
#define SMALL_PER_SUB	15

static struct ring *ring, *twin;
static const char *name;
static unsigned int seed, nest_odds, nesting;
static struct ring_stats stats;

void describe_case(void)
{
	printf("%s, seed %u\n", name, seed);
}

void interruptible(void)
{
	if (!nest_odds || nesting == 3 || random_below(nest_odds))
		return;
	nesting++;
	if (twin && !random_below(8))
		ring_swap(ring, twin, this_cpu);
	write_at_random(ring);
	nesting--;
}

static struct ring_stats *now(void)
{
	ring_get_stats(ring, 0, &stats);
	return &stats;
}

static unsigned int write_many(unsigned int count, unsigned int size)
{
	unsigned int accepted = 0;

	while (count--)
		accepted += write_record(ring, size, true);
	return accepted;
}

static bool readable(int cpu, int percent)
{
	wakeups = 0;
	return ring_poll(ring, cpu, percent, NULL, NULL);
}

static void cpus_get_lanes_as_they_come(void)
{
	CHECK(ring_has_cpu(ring, 0) && !ring_has_cpu(ring, 1) && !ring_has_cpu(ring, -1));
	CHECK(ring_empty(ring, 1) && !ring_size(ring, 1) && !browse(ring, 1, NULL));
	CHECK(ring_resize(ring, 1, 1) == -EINVAL);
	CHECK(!ring_resize(ring, 7 * CAPACITY, RING_ALL_CPUS));
	ring_set_on(ring, false);

	allocations_left = 3;
	CHECK(bring_up(1) == -ENOMEM && !ring_has_cpu(ring, 1));
	CHECK(!bring_up(1) && ring_size(ring, 1) == 7 * CAPACITY);
	this_cpu = 1;
	CHECK(!ring_is_open(ring));
	ring_set_on(ring, true);
	CHECK(write_many(1, SMALL) && ring_empty(ring, 0) && !ring_empty(ring, RING_ALL_CPUS));
}

static void dead_cpus_write_nothing(void)
{
	CHECK(!take_down(0) && write_many(1, SMALL));
	twin = ring_create_twin(ring);
	reported_dead = true;
	CHECK(!write_many(1, SMALL) && now()->dropped == 1 && !write_record(twin, SMALL, true));
	CHECK(!bring_up(0) && write_many(1, SMALL));
	reported_dead = false;
}

static void overwrite_mode_keeps_the_newest(void)
{
	CHECK(write_many(4 * SMALL_PER_SUB, SMALL) == 4 * SMALL_PER_SUB && !now()->overrun);
	CHECK(now()->bytes == 4 * SMALL_PER_SUB * (4 + SMALL));
	write_many(1, SMALL);
	CHECK(now()->overrun == SMALL_PER_SUB && now()->entries == 3 * SMALL_PER_SUB + 1);
	CHECK(now()->oldest_stamp == clock_now - 3 * SMALL_PER_SUB * clock_step);
}

static void a_full_page_makes_room_for_the_count(void)
{
	write_many(6 * SMALL_PER_SUB, SMALL);
	CHECK(read_page(ring, 0, PAGE_SIZE, true) == SMALL_PER_SUB - 1);
	CHECK(read_page(ring, 0, PAGE_SIZE, true) == 1);
	CHECK(read_page(ring, 0, PAGE_SIZE, true) == SMALL_PER_SUB);
}

static void discard_mode_keeps_the_oldest(void)
{
	ring_set_overwrite(ring, false);
	CHECK(write_many(6, LARGE) == 4 && now()->dropped == 2);
	CHECK(!write_many(1, SMALL));	/* it would fit behind the gap */
	CHECK(read_record(ring, 0) && write_many(1, SMALL));
}

static void discards_take_no_room(void)
{
	write_many(1, SMALL);
	for (int i = 0; i < 1000; i++)
		write_record(ring, MEDIUM, false);
	CHECK(now()->bytes == 4 + SMALL && !now()->overrun);
}

static void sizes_have_a_limit(void)
{
	CHECK(ring_max_record(ring) == GIANT && write_many(1, GIANT) && write_many(1, 0));
	CHECK(!write_many(1, GIANT + 1) && !write_many(1, UINT_MAX) && now()->dropped == 2);
	CHECK(!read_page(ring, 0, PAGE_SIZE - 1, false) && read_page(ring, 0, PAGE_SIZE, false));
}

static void recursion_leaves_room_for_interrupts(void)
{
	static const unsigned int contexts[] = { 0, SOFTIRQ_OFFSET, HARDIRQ_MASK, NMI_MASK };
	struct ring_claim claims[RING_DEPTH_MAX + 1], *claim = claims;

	for (unsigned int i = 0; i < ARRAY_SIZE(contexts); i++) {
		CHECK(claim_record(ring, SMALL, contexts[i], claim++));
		CHECK(claim_record(ring, SMALL, contexts[i], claim++));
		CHECK(!claim_record(ring, SMALL, contexts[i], claim));
	}
	while (claim-- > claims) {
		CHECK(ring_empty(ring, 0));
		publish_record(claim);
	}
	CHECK(now()->entries == RING_DEPTH_MAX && now()->dropped == ARRAY_SIZE(contexts));
	ring_clear(ring, 0);
}

static void gate_reasons_are_independent(void)
{
	struct ring_claim claim;

	ring_pause(ring, RING_ALL_CPUS);
	ring_pause(ring, 0);
	ring_set_on(ring, false);
	ring_set_cpu_on(ring, 0, false);
	ring_resume(ring, RING_ALL_CPUS);
	ring_set_on(ring, true);
	ring_set_cpu_on(ring, 0, true);
	CHECK(!claim_record(ring, SMALL, 0, &claim) && ring_is_on(ring));
	ring_resume(ring, 0);
	CHECK(write_many(1, SMALL) && !now()->dropped);
}

/* Read by the record only: some versions of libtraceevent drop the top bits. */
static void stamps_use_all_64_bits(void)
{
	for (u64 top = 5; top <= 6; top++) {
		clock_now = top * BIT_ULL(59) - 7;
		write_many(5, SMALL);
		clock_jump = BIT(62);
		write_many(2, SMALL);
		while (read_record(ring, 0))
			;
		clock_jump = -BIT(62);
		write_many(1, SMALL);
	}
}

static u64 traced_clock(void)
{
	static bool inside;
	struct ring_claim claim;

	if (!inside) {
		inside = true;
		if (claim_record(ring, SMALL, 0, &claim))
			publish_record(&claim);
		inside = false;
	}
	return ++clock_now;
}

/* The first tries of a claim record the call, and the next refuses it. */
static void a_traced_clock_ends(void)
{
	struct ring_claim claim;

	ring_set_clock(ring, traced_clock);
	CHECK(claim_record(ring, SMALL, 0, &claim));
	publish_record(&claim);
	CHECK(now()->entries <= 4 && now()->dropped == 1 && !now()->overrun);
	ring_set_clock(ring, NULL);
}

static void resize_keeps_the_newest(void)
{
	write_many(4, LARGE);
	CHECK(!ring_resize(ring, 8 * CAPACITY + 1, 0) && ring_size(ring, 0) == 9 * CAPACITY);
	write_many(5, LARGE);
	CHECK(now()->entries == 9 && ring_size(ring, 1) == 4 * CAPACITY);
	CHECK(!ring_resize(ring, 0, 0) && now()->entries == 2 && now()->overrun == 7);
}

static void other_sub_buffers_and_back_keep_the_size(void)
{
	twin = ring_create_twin(ring);
	CHECK(!ring_resize(ring, 9 * CAPACITY, 1));
	for (unsigned int order = 1; order <= 4; order++) {
		CHECK(!ring_set_order(ring, order) && ring_size(ring, 1) >= 9 * CAPACITY);
		CHECK(!ring_swap(ring, twin, RING_ALL_CPUS) && !ring_set_order(ring, 0));
		CHECK(ring_size(ring, 0) == 4 * CAPACITY && ring_size(ring, 1) == 9 * CAPACITY);
		CHECK(ring_size(ring, RING_ALL_CPUS) == 4 * CAPACITY);
	}
}

static void failure_changes_nothing(void)
{
	long live;

	write_many(3, LARGE);
	for (long n = 0; !twin; n++) {
		allocations_left = n;
		twin = ring_create_twin(ring);
	}
	live = live_allocations;
	for (long n = 0; allocations_left = n, ring_resize(ring, 6 * CAPACITY, RING_ALL_CPUS); n++)
		CHECK(ring_size(ring, 0) == 4 * CAPACITY && live_allocations == live);
	live = live_allocations;
	for (long n = 0; n < 20; n++) {
		allocations_left = n;
		CHECK(ring_set_order(ring, 1) == -ENOMEM && !ring_order(twin));
	}
	CHECK(ring_resize(ring, ULONG_MAX, 0) == -ENOMEM && !ring_create(ULONG_MAX));
	CHECK(ring_resize(ring, available_pages * CAPACITY, RING_ALL_CPUS) == -ENOMEM);
	CHECK(live_allocations == live && now()->entries == 3 && ring_size(twin, 1) == 6 * CAPACITY);
}

static void clear_waits_once_or_not_at_all(void)
{
	grace_periods = 0;
	ring_clear(ring, RING_ALL_CPUS);
	CHECK(!grace_periods);
	for (this_cpu = 0; this_cpu < nr_cpu_ids; this_cpu++)
		write_many(9, LARGE);
	ring_clear(ring, RING_ALL_CPUS);
	CHECK(grace_periods == 1 && ring_empty(ring, RING_ALL_CPUS) && !now()->overrun);
	open_books();
}

static void clear_leaves_a_mapping_on_its_sub_buffer(void)
{
	struct ring_lane *lane = ring_cpu(ring, 0)->lane;

	CHECK(write_many(1, LARGE) && read_record(ring, 0));
	pretend_mapped(ring, 0, true);
	CHECK(!read_mapped(ring, 0) && lane->meta->reader.id == 0);
	for (int round = 0; round < 9; round++) {
		unsigned int id = lane->meta->reader.id;

		ring_clear(ring, 0);
		open_books();
		CHECK(lane->meta->reader.id == id && !lane->meta->reader.read);
		write_many(4, LARGE);
		CHECK(read_mapped(ring, 0) == 1 && lane->meta->reader.id != id);
		for (int more = round % 4; more; more--)
			CHECK(read_mapped(ring, 0) == 1);
		audit(ring);
		CHECK(!read_mapped(ring, 0));
	}
	pretend_mapped(ring, 0, false);
}

static void lap(void)
{
	write_many(5, LARGE);
}

/* Reads to the end. Each of the @spanned records must be shown or be told of as lost. */
static unsigned int finish(struct ring_browser *browser, unsigned int spanned)
{
	struct ring_record record;
	unsigned int shown = 0, lost = 0;

	for (; ring_browse_next(browser, &record); shown++)
		lost += record.lost;
	CHECK(shown + lost + record.lost == spanned);
	CHECK(!ring_browse_next(browser, &record) && !record.lost);
	return shown;
}

static void browser_outruns_a_writer(void)
{
	struct ring_browser *browser;

	for (int shown = 4; shown; shown /= 4) {
		available_pages = shown == 4 ? 1 << 20 : 0;
		lap();
		CHECK(browse(ring, 0, lap) == shown && browse_loss == 4 - shown);
		browser = ring_browse_open(ring, 0, 0);
		lap();
		CHECK(ring_browse_stats(browser)->entries == 4 && finish(browser, 4) == shown);
		ring_browse_rewind(browser);
		CHECK(finish(browser, 4) == (shown == 4 ? 4 : 0));
		ring_browse_restart(browser);
		CHECK(finish(browser, 4) == 4);
		ring_browse_close(browser);
	}
}

static void browser_is_told_of_a_clear_or_a_swap(void)
{
	twin = ring_create_twin(ring);
	for (int round = 0; round < 4; round++) {
		bool stopped = round & 1;
		struct ring_browser *browser;

		write_many(4, LARGE);
		ring_set_on(ring, !stopped);
		browser = ring_browse_open(ring, 0, 0);
		ring_set_on(ring, true);
		if (round & 2)
			CHECK(!ring_swap(ring, twin, 0));
		else
			ring_clear(ring, 0);
		write_many(3, LARGE);
		CHECK(finish(browser, 4) == (stopped ? 1 : 4));
		ring_browse_rewind(browser);
		CHECK(finish(browser, 4) == (stopped ? 0 : 4));
		ring_browse_close(browser);
		ring_clear(ring, 0);
		ring_clear(twin, 0);
		open_books();
	}
}

#define LOAN_SUBS	(RING_LOAN_BYTES / PAGE_SIZE)

static void write_two(void)
{
	write_many(2, LARGE);
}

static void a_large_lane_is_copied_as_it_is_read(void)
{
	struct ring_browser *browser;

	CHECK(!ring_resize(ring, 4 * LOAN_SUBS * CAPACITY, 0));
	write_many(4 * LOAN_SUBS, LARGE);
	browser = ring_browse_open(ring, 0, 0);
	write_many(4 * LOAN_SUBS, LARGE);
	CHECK(finish(browser, 4 * LOAN_SUBS) == 1);
	ring_browse_close(browser);

	browser = ring_browse_open(ring, 0, 0);
	for (int pass = 0; pass < 2; pass++) {
		CHECK(finish(browser, 4 * LOAN_SUBS) == 4 * LOAN_SUBS);
		ring_browse_rewind(browser);
	}
	ring_browse_close(browser);

	/* A writer that is twice as fast takes half. The rest comes a loan at a time. */
	CHECK(browse(ring, 0, write_two) >= 2 * LOAN_SUBS && browse_loss);
}

/* Wherever a time falls, the browser starts at most one sub-buffer before it. */
static void browser_starts_at_a_time(void)
{
	u64 stamps[20];

	CHECK(!ring_resize(ring, 13 * CAPACITY, 0));
	for (int i = 0; i < ARRAY_SIZE(stamps); i++) {
		write_many(1, LARGE);
		stamps[i] = clock_now;
	}
	for (int i = 0; i < ARRAY_SIZE(stamps); i++) {
		struct ring_browser *browser = ring_browse_open(ring, 0, stamps[i]);
		unsigned int wanted = min(21 - i, 13);

		CHECK(finish(browser, wanted) == wanted);
		ring_browse_close(browser);
	}
}

static void readers_share_one_budget(void)
{
	size_t limit = ring_budget_charge_limit(), loan = 5 * PAGE_SIZE;
	struct ring_browser *idle[100], *busy;
	long live = live_allocations;
	struct ring_record record;

	lap();
	busy = ring_browse_open(ring, 0, 0);
	for (int i = 0; i < ARRAY_SIZE(idle); i++) {
		idle[i] = ring_browse_open(ring, 0, 0);
		ring_browse_rewind(busy);
		CHECK(ring_browse_next(busy, &record));
	}
	/* Each browser is two allocations, and each loan one. */
	CHECK((live_allocations - live - 2 * 101) * loan <= limit + nr_cpu_ids * RING_LOAN_BYTES);

	/* One whose loan was recalled loses nothing that is still in the ring. */
	CHECK(finish(idle[0], 4) == 4);
	lap();
	CHECK(finish(idle[1], 4) == 1 && finish(idle[99], 4) == 4 && finish(busy, 3) == 3);

	CHECK(ring_budget_charge(limit) && !ring_budget_charge(1));
	CHECK((live_allocations - live - 2 * 101) * loan <= nr_cpu_ids * RING_LOAN_BYTES);
	CHECK(browse(ring, 0, lap) == 4);
	ring_budget_refund(limit);

	ring_browse_close(busy);
	for (int i = 0; i < ARRAY_SIZE(idle); i++)
		ring_browse_close(idle[i]);
}

static void dump_does_not_wait_for_the_lock(void)
{
	struct ring_lane *lane;

	write_many(1, SMALL);
	lane = ring_lock_cpu(ring, 0);
	this_is_nmi = true;
	delays = 0;
	CHECK(!read_record(ring, 0) && !delays);
	/* A holder on another CPU is given some time. */
	this_cpu = 1;
	CHECK(!read_record(ring, 0) && delays);
	this_cpu = 0;
	ring_lane_unlock(lane);
	CHECK(read_record(ring, 0));
	this_is_nmi = false;
}

static void sleepers_wake_at_their_mark(void)
{
	CHECK(!readable(RING_ALL_CPUS, 0) && write_many(1, LARGE) && wakeups == 1);
	CHECK(!readable(0, 75));
	CHECK(write_many(1, LARGE) && !wakeups && write_many(1, LARGE) && wakeups == 1);
	CHECK(readable(0, 75) && !readable(0, 100) && write_many(9, LARGE) && readable(0, 100));

	/* Edge-triggered: told of data, it drains the ring and does not poll again. */
	CHECK(readable(0, 0));
	while (read_record(ring, 0))
		;
	CHECK(write_many(1, SMALL) && wakeups == 1);
}

static void a_clocks_own_calls_leave_no_mark(void)
{
	struct ring_stats stats;

	ring_set_wary(ring, true);
	CHECK(ring_is_open(ring) && write_many(1, SMALL));
	clock_reader = clock_context();
	CHECK(!ring_is_open(ring) && !ring_claim(ring, SMALL, 0, &(struct ring_claim){}));
	this_is_nmi = true;
	CHECK(ring_is_open(ring) && write_many(1, SMALL));
	this_is_nmi = false;
	clock_reader = 0;

	ring_get_stats(ring, 0, &stats);
	CHECK(stats.entries == 2 && !stats.dropped);
}

static void sleepers_sleep_through_empty_swaps(void)
{
	twin = ring_create_twin(ring);
	CHECK(!readable(0, 0));
	for (int i = 0; i < 3; i++)
		CHECK(!ring_swap(ring, twin, RING_ALL_CPUS) && !wakeups);
	CHECK(write_many(1, SMALL) && wakeups == 1);

	/* One record is too little for this one, in whichever lane it is. */
	CHECK(!readable(0, 75));
	for (int i = 0; i < 3; i++)
		CHECK(!ring_swap(ring, twin, 0) && !wakeups);
	CHECK(write_many(9, LARGE) && wakeups == 1);
}

static void swap_moves_records_only(void)
{
	twin = ring_create_twin(ring);
	write_many(3, SMALL);
	ring_set_on(twin, false);
	wakeups = 0;
	CHECK(!ring_poll(twin, 0, 0, NULL, NULL) && !ring_swap(ring, twin, RING_ALL_CPUS) && wakeups);

	/* As epoll does, stay on the queue without asking again. */
	wakeups = 0;
	poll_wait(NULL, &ring_cpu(twin, 0)->sleepers, NULL);
	CHECK(!ring_swap(ring, twin, 0) && !ring_swap(ring, twin, 0) && !wakeups);
	CHECK(ring_empty(ring, 0) && browse(twin, 0, NULL) == 3 && write_many(1, SMALL));

	ring_pin(ring);
	CHECK(ring_swap(ring, twin, 0) == -EBUSY);
	ring_unpin(ring);
	audit(ring);
	CHECK(!ring_park_twin(twin, true) && ring_swap(ring, twin, 0) == -EINVAL);
	CHECK(!ring_set_order(ring, 2) && ring_size(twin, 0) == 2 * ring_capacity(2));
	CHECK(!ring_resize(ring, 5000, 1) && !ring_park_twin(twin, false));
	CHECK(ring_size(twin, 1) == ring_size(ring, 1) && !ring_swap(ring, twin, 1));
	open_books();
}

static void reshape_at_random(void)
{
	int which = (int)random_below(3) - 1;

	switch (random_below(12)) {
	case 0:
		audit(ring);
		write_many(random_below(9), MEDIUM);
		CHECK(!ring_set_order(ring, random_below(3)));
		ring_clear(ring, RING_ALL_CPUS);
		ring_clear(twin, RING_ALL_CPUS);
		open_books();
		break;
	case 1 ... 3:
		ring_set_overwrite(ring, random_below(3));
		break;
	case 4 ... 6:
		CHECK(!ring_swap(ring, twin, which));
		break;
	default:
		CHECK(!ring_resize(ring, random_below(8 * ring_subbuf_size(ring)), which));
	}
}

static void disturb_browser(void)
{
	write_at_random(ring);
	if (!random_below(4))
		read_record(ring, this_cpu);
	if (!random_below(16))
		ring_resize(ring, random_below(8 * ring_subbuf_size(ring)), this_cpu);
	if (!random_below(32))
		ring_swap(ring, twin, this_cpu);
	/* This recalls all loans but the smallest. */
	if (!random_below(16) && ring_budget_charge(ring_budget_charge_limit()))
		ring_budget_refund(ring_budget_charge_limit());
}

/* Whatever happens meanwhile, a browser accounts for every record up to its end. */
static void browse_twice(struct ring *source)
{
	unsigned int odds = nest_odds;
	unsigned long span;

	nest_odds = 0;
	available_pages = random_below(2) ? 12 : 1 << 20;
	ring_get_stats(source, this_cpu, &stats);
	CHECK(browse(source, this_cpu, NULL) == stats.entries);
	span = stats.entries + browse_loss;
	span -= browse(source, this_cpu, disturb_browser);
	CHECK(span == browse_loss);
	available_pages = 1 << 20;
	nest_odds = odds;
}

static void random_step(void)
{
	struct ring *source = random_below(4) ? ring : twin;

	this_cpu = !random_below(4);
	switch (random_below(24)) {
	case 0:
		reshape_at_random();
		break;
	case 1 ... 3:
		read_record(source, this_cpu);
		break;
	case 4:
		read_page(source, this_cpu, random_below(2 * PAGE_SIZE), random_below(2));
		break;
	case 5:
		browse_twice(source);
		break;
	default:
		write_at_random(ring);
	}
}

static void random_sequence(void)
{
	twin = ring_create_twin(ring);
	random_state = seed;
	nest_odds = 6 * random_below(3);
	for (int i = 0; i < 400; i++)
		random_step();
}

static void run(void (*test)(void), const char *test_name)
{
	name = test_name;
	open_books();
	ring = ring_create(4 * CAPACITY);
	test();

	nest_odds = 0;
	this_cpu = 0;
	allocations_left = -1;
	available_pages = 1 << 20;
	audit(ring);
	ring_destroy(twin);
	ring_destroy(ring);
	twin = NULL;
	CHECK(!live_allocations);
}

#define RUN(test)	run(test, #test)

int main(void)
{
	unsigned int first = setting("SEED", 1), count = 500 * setting("ROUNDS", 1);

	RUN(cpus_get_lanes_as_they_come);
	RUN(dead_cpus_write_nothing);
	RUN(overwrite_mode_keeps_the_newest);
	RUN(a_full_page_makes_room_for_the_count);
	RUN(discard_mode_keeps_the_oldest);
	RUN(discards_take_no_room);
	RUN(sizes_have_a_limit);
	RUN(recursion_leaves_room_for_interrupts);
	RUN(gate_reasons_are_independent);
	RUN(stamps_use_all_64_bits);
	RUN(a_traced_clock_ends);
	RUN(resize_keeps_the_newest);
	RUN(other_sub_buffers_and_back_keep_the_size);
	RUN(failure_changes_nothing);
	RUN(clear_waits_once_or_not_at_all);
	RUN(clear_leaves_a_mapping_on_its_sub_buffer);
	RUN(browser_outruns_a_writer);
	RUN(browser_is_told_of_a_clear_or_a_swap);
	RUN(a_large_lane_is_copied_as_it_is_read);
	RUN(browser_starts_at_a_time);
	RUN(readers_share_one_budget);
	RUN(dump_does_not_wait_for_the_lock);
	RUN(sleepers_wake_at_their_mark);
	RUN(sleepers_sleep_through_empty_swaps);
	RUN(a_clocks_own_calls_leave_no_mark);
	RUN(swap_moves_records_only);
	for (seed = first; seed < first + count; seed++)
		RUN(random_sequence);
	printf("%u random sequences\n", count);
	return 0;
}
