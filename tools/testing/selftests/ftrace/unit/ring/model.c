// SPDX-License-Identifier: GPL-2.0
/*
 * The protocol under a scheduler that can interfere before any memory access.
 *
 * The ring buffer is compiled with -fsanitize=thread, and accesses.c replaces that
 * sanitizer's library. So each access to shared memory, marked or plain, is a
 * point at which the writer's CPU can take an interrupt that writes, or the other
 * CPU, a reader, can run. A case says what both CPUs do. It is run with every
 * choice of one or two disturbances, and random cases with many.
 *
 * Memory is sequentially consistent here; threads.c checks the ordering.
 */
#include <setjmp.h>
#include <ucontext.h>

#include "books.h"

#define POINTS_MAX	200000
#define STACK_SIZE	(256 << 10)
#define SWITCH		'>'

/*
 * A script has a letter for each step.
 * Writing: s m l g  a small, medium, large or giant record;  d D  a small or large
 *          one, discarded;  ?  any;  +  a long gap;  -  a slip back;  0  the clock stops;
 *          k  its line changes;  K  between two writes, so that none may use the old line
 * Reading: c  consume a record;  r  a page;  p  a closed page;  i  through a mapping;
 *          b  iterate;  B  with memory for one sub-buffer;  t  stats;  w  go to sleep
 * Either:  z  a resize
 */
struct test_case {
	const char *name;
	const char *before;
	const char *writer;
	const char *reader;
	const char *interrupts[4];
	unsigned int slots;
	bool discard_mode;
	bool lossless;		/* there is room for all of it */
};

struct disturbance {
	unsigned int point;
	unsigned int what;	/* an index of interrupts[], or SWITCH */
};

enum { WRITER, READER };

static struct ring_buffer *rb;
static struct rb_cpu_buffer *cpu_buffer;
static const struct test_case *current;
static struct disturbance schedule[2];
static unsigned int scheduled, points, seed, chaos, nesting;
static u8 cpu_at[POINTS_MAX];
static unsigned long runs;
static bool armed, done[2], reader_first, asleep;
static int running;
static jmp_buf parked[2];

void describe_case(void)
{
	printf("case '%s', seed %u, %s first, fast mode %d", current->name, seed,
	       reader_first ? "reader" : "writer", reserve_fast);
	for (unsigned int i = 0; i < scheduled; i++)
		printf(", at %u: %s", schedule[i].point,
		       schedule[i].what == SWITCH ? "switch" : current->interrupts[schedule[i].what]);
	puts("");
}

static void read_step(char step)
{
	switch (step) {
	case 'c':
		read_record(rb, 0);
		break;
	case 'r':
	case 'p':
		read_page(rb, 0, PAGE_SIZE, step == 'p');
		break;
	case 'i':
		read_mapped(rb, 0);
		break;
	case 'b':
	case 'B':
		available_pages = step == 'b' ? 1 << 20 : 0;
		iterate(rb, 0, NULL);
		CHECK(!current->lossless || !iter_loss);
		available_pages = 1 << 20;
		break;
	case 't':
		check_stats(rb, 0);
		break;
	case 'w':
		wakeups = 0;
		asleep = !rb_poll(rb, 0, 0, NULL, NULL);
		break;
	}
}

/* On the writer's CPU, interrupts that come meanwhile stand for NMIs. */
static void resize(void)
{
	CHECK(!rb_resize(rb, (cpu_buffer->store.count + 1) * rb_capacity(0), 0));
}

static void play(const char *script)
{
	static const char letters[] = "smlgdD";
	static const unsigned int sizes[] = { SMALL, MEDIUM, LARGE, GIANT, SMALL, LARGE };

	for (; *script; script++) {
		const char *letter = strchr(letters, *script);

		if (letter)
			write_record(rb, sizes[letter - letters], letter < letters + 4);
		else if (*script == '?')
			write_at_random(rb);
		else if (*script == '+' || *script == '-')
			clock_jump = *script == '+' ? BIT(33) : -10;
		else if (*script == '0')
			clock_step = 0;
		else if (*script == 'k')
			line_epoch++;
		else if (*script == 'K')
			oldest_line = ++line_epoch;
		else if (*script == 'z')
			resize();
		else
			read_step(*script);
	}
}

static void switch_cpu(void)
{
	if (!_setjmp(parked[running])) {
		running = !running;
		_longjmp(parked[running], 1);
	}
}

static void disturb(unsigned int what)
{
	if (what == SWITCH) {
		if (!done[!running] && !this_is_ipi)
			switch_cpu();
	} else if (running == WRITER && nesting < 3) {
		nesting++;
		play(current->interrupts[what]);
		nesting--;
	}
}

void interruptible(void)
{
	unsigned int point = points;

	if (!armed)
		return;
	CHECK(points < POINTS_MAX);
	cpu_at[points++] = running | done[!running] << 1;
	for (unsigned int i = 0; i < scheduled; i++) {
		if (schedule[i].point == point)
			disturb(schedule[i].what);
	}
	if (chaos && point < 2000 && !random_below(chaos << nesting))
		disturb(random_below(2) ? SWITCH : random_below(3));
}

#define WITHIN(address, start, size)	((uintptr_t)(address) - (uintptr_t)(start) < (size))

/* Skips what no disturbance changes: stacks, settings, and the readers' state. */
void access_memory(void *address)
{
	char *frame = __builtin_frame_address(0);

	if (!armed || WITHIN(address, frame, STACK_SIZE) || address == &default_clock ||
	    address == &this_cpu || address == &this_is_nmi || address == &reported_dead ||
	    address == &let_others_run || address == &reserve_fast || address == &oldest_line ||
	    WITHIN(address, rb, sizeof(*rb)) ||
	    WITHIN(address, rb->cpus, offsetof(struct rb_cpu_state, consumer)) ||
	    WITHIN(address, &cpu_buffer->store,
		   sizeof(cpu_buffer->store) + sizeof(cpu_buffer->persistent)) ||
	    WITHIN(address, &cpu_buffer->lock, (char *)(cpu_buffer + 1) - (char *)&cpu_buffer->lock))
		return;
	interruptible();
}

static void reader_cpu(void)
{
	for (running = READER;;) {
		switch_cpu();
		play(current->reader);
		done[READER] = true;
	}
}

static void start_reader(void)
{
	static char stack[2 * STACK_SIZE];
	static ucontext_t context;

	getcontext(&context);
	context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_SIZE };
	makecontext(&context, reader_cpu, 0);
	if (!_setjmp(parked[WRITER]))
		setcontext(&context);
}

static void set_up(const struct test_case *test)
{
	current = test;
	rb_set_overwrite(rb, !test->discard_mode);
	pretend_mapped(rb, 0, strchr(test->reader, 'i'));
}

static void run_once(void)
{
	struct rb_stats stats;

	if (cpu_buffer->store.count != current->slots)
		CHECK(!rb_resize(rb, current->slots * rb_capacity(0), 0));
	rb_reset(rb, 0);
	cpu_buffer->notify_each = false;
	cpu_buffer->wake_at = RB_WAKE_NEVER;
	reset_log();
	play(current->before);

	points = 0;
	asleep = done[WRITER] = done[READER] = false;
	armed = true;
	if (reader_first)
		switch_cpu();
	play(current->writer);
	done[WRITER] = true;
	if (!done[READER])
		switch_cpu();
	armed = false;

	CHECK(!asleep || wakeups || rb_empty(rb, 0));
	if (audit(rb))
		CHECK(!current->discard_mode && !current->lossless);
	rb_get_stats(rb, 0, &stats);
	CHECK(!current->lossless || !(stats.dropped + stats.commit_overrun));
	runs++;
}

/* Runs the schedule as it stands, and with each later disturbance added, up to @limit. */
static void explore(unsigned int limit)
{
	unsigned int first = scheduled ? schedule[scheduled - 1].point + 1 : 0, end;
	u8 *cpus;

	run_once();
	if (scheduled == limit)
		return;
	end = points;
	cpus = memcpy(malloc(end), cpu_at, end);
	for (unsigned int point = first; point < end; point++) {
		scheduled++;
		for (unsigned int i = 0; !(cpus[point] & READER) && current->interrupts[i]; i++) {
			schedule[scheduled - 1] = (struct disturbance){ point, i };
			explore(limit);
		}
		if (!(cpus[point] >> 1) && *current->reader) {
			schedule[scheduled - 1] = (struct disturbance){ point, SWITCH };
			explore(limit);
		}
		scheduled--;
	}
	free(cpus);
}

static const struct test_case cases[] = {
	{ "fast path", "s", "s", "", { "s", "d", "ss" }, 4, .lossless = true },
	{ "fast path, clock stopped", "0s", "s", "", { "s", "kll" }, 8, .lossless = true },
	{ "new line", "s", "Kssls", "", { }, 4, .lossless = true },
	{ "discard", "s", "ds", "", { "s", "dd" }, 4, .lossless = true },
	{ "discard, clock stopped", "0s", "d", "r", { "s" }, 4, .lossless = true },
	{ "long gap", "s", "+s", "", { "s", "+s", "-s" }, 4, .lossless = true },
	{ "first record", "", "s", "c", { "s" }, 4, .lossless = true },
	{ "sub-buffer switch", "mmm", "m", "", { "s", "m" }, 4, .lossless = true },
	{ "nested switches", "m", "s", "", { "ll" }, 6, .lossless = true },
	{ "nested lap", "m", "s", "", { "lll" }, 2 },
	{ "consumer in the commit page", "sc", "s", "cc", { "l", "g" }, 4, .lossless = true },
	{ "consumer against switch", "lll", "l", "cc", { "s" }, 3 },
	{ "consumer lapped", "ll", "lll", "cc", { }, 2 },
	{ "full in discard mode", "ll", "ls", "c", { "s" }, 2, .discard_mode = true },
	{ "splice against switch", "mmmmmm", "ml", "pr", { }, 2 },
	{ "mapping against switch", "lll", "ll", "ii", { }, 2 },
	{ "mapping of a page that grows", "si", "sg", "ii", { }, 4, .lossless = true },
	{ "iterator lapped", "lll", "lll", "B", { }, 3 },
	{ "iterator against switch", "mm", "ml", "B", { }, 4, .lossless = true },
	{ "resize against switch", "mmm", "ms", "z", { "s" }, 3, .lossless = true },
	{ "resize against nested switch", "m", "s", "z", { "ll" }, 4, .lossless = true },
	{ "NMI in a resize", "mmm", "z", "", { "s", "m" }, 3 },
	{ "stats against switch", "lll", "lll", "t", { }, 2 },
	{ "waiter", "sc", "s", "w", { "d", "D" }, 4, .lossless = true },
	{ "waiter against switch", "lc", "Ds", "w", { }, 4, .lossless = true },
};

static const char *random_script(char *script, const char *letters, unsigned int longest)
{
	unsigned int length = random_below(longest + 1);

	script[length] = 0;
	while (length--)
		script[length] = letters[random_below(strlen(letters))];
	return script;
}

static void run_random_case(void)
{
	static struct test_case test = { "random", .interrupts = { "?", "??", "?l?" } };
	static char scripts[3][20];

	random_state = seed;
	test.slots = 2 + random_below(3);
	test.discard_mode = !random_below(3);
	test.before = random_script(scripts[0], "????lcr", 12);
	test.writer = random_script(scripts[1], "?", 6);
	test.reader = random_script(scripts[2], random_below(4) ? "cccrpbBt" : "iiicrB", 8);
	strcat(scripts[2], "w");
	chaos = 8 << random_below(4);
	reader_first = random_below(2);
	/* These cases set the clock far back, which "global" never does. */
	reserve_fast = random_below(BY_GLOBAL);
	set_up(&test);
	run_once();
}

static void explore_cases(unsigned int limit)
{
	for (const struct test_case *test = cases; test < cases + ARRAY_SIZE(cases); test++) {
		set_up(test);
		runs = 0;
		/* The round of BY_CALL is for the reader to go first, if there is one. BY_GLOBAL needs none. */
		for (int round = 0; round < (*test->reader ? BY_GLOBAL : FAST_MODES); round++) {
			reader_first = round == BY_CALL && *test->reader;
			reserve_fast = reader_first ? BY_LINE : round;
			explore(limit);
		}
		if (limit == ARRAY_SIZE(schedule))
			printf("%s: %lu schedules\n", test->name, runs);
	}
}

/* The short parts come first, so that a fault is found early. */
int main(void)
{
	unsigned int first = setting("SEED", 1), count = 20000 * setting("ROUNDS", 1);

	rb = rb_create(0);
	cpu_buffer = rb_cpu(rb, 0)->cpu_buffer;
	let_others_run = switch_cpu;
	start_reader();

	explore_cases(1);
	for (seed = first; seed < first + count; seed++)
		run_random_case();
	printf("%u random cases\n", count);
	chaos = 0;
	explore_cases(ARRAY_SIZE(schedule));
	return 0;
}
