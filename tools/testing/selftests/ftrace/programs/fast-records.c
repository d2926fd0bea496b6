// SPDX-License-Identifier: GPL-2.0
/*
 * fast-records bytes
 *	Has the module "fast" make a call in each context, and prints the bytes of its records.
 *	Their times are checked and left out.
 * fast-records steps FIRST END
 *	Stops a call at each address of the hexadecimal range, for other writers and for a reader.
 *	Prints at how many it stopped, and at how many of those the stack could not be unwound.
 *
 * Only fast_outer() and fast_nested() may be traced.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <kbuffer.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(truth) do {								\
	if (!(truth))									\
		errx(1, "at %#llx, in context %u with %u nested: %s",			\
		     step.address, step.context, step.nested, #truth);			\
} while (0)

enum { FUNCTION = 1, EXIT = 10, ENTRY = 11, BPUTS = 14 };
enum { MOST_UNUSUAL = 14, MANY = 300, RECORDS_MAX = 4 * MANY, TRIES = 5 };

static struct step {
	unsigned long long address;
	uint32_t context, nested;
	uint64_t before, after;
	uint32_t fired, unwound, unread;
} step;

static struct record {
	unsigned long long ts;
	int size;
	union {
		struct { uint16_t type, flags; int32_t pid; uint64_t function; };
		uint64_t words[8];
	};
} records[RECORDS_MAX];

static int step_fd, reader_fd, pages_fd, count;
static uint64_t outer;
static sem_t started, ended;

static int must_open(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static void pin(int cpu)
{
	cpu_set_t set = { };

	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

static void drain(void)
{
	struct kbuffer *kbuf = kbuffer_alloc(KBUFFER_LSIZE_8, KBUFFER_ENDIAN_SAME_AS_HOST);
	static uint64_t page[8192];
	unsigned long long ts;

	while (read(pages_fd, page, getpagesize()) > 0) {
		kbuffer_load_subbuffer(kbuf, page);
		CHECK(!kbuffer_missed_events(kbuf));
		for (void *data = kbuffer_read_event(kbuf, &ts); data; data = kbuffer_next_event(kbuf, &ts)) {
			CHECK(count < RECORDS_MAX && kbuffer_event_size(kbuf) <= sizeof(records->words));
			records[count] = (struct record){ ts, kbuffer_event_size(kbuf) };
			memcpy(records[count++].words, data, kbuffer_event_size(kbuf));
		}
	}
	kbuffer_free(kbuf);
}

/* Reads whatever is visible while a step is stopped. */
static void *reader(void *unused)
{
	char byte = 0;

	pin(1);
	while (!sem_wait(&started)) {
		while (read(reader_fd, &byte, 1) == 1) {
			drain();
			CHECK(write(reader_fd, &byte, 1) == 1);
		}
		sem_post(&ended);
	}
	return NULL;
}

/* Returns 0 if there is no such context. */
static int run(struct step wanted)
{
	ssize_t got;

	step = wanted;
	count = 0;
	got = read(step_fd, &step, sizeof(step));
	if (got < 0)
		err(1, "a step at %#llx", wanted.address);
	if (got) {
		sem_post(&started);
		sem_wait(&ended);
	}
	return got;
}

/* The reader must be waiting before the step begins. */
static void run_with_reader(struct step wanted)
{
	step = wanted;
	count = 0;
	sem_post(&started);
	if (read(step_fd, &step, sizeof(step)) <= 0)
		err(1, "a step at %#llx", wanted.address);
	sem_wait(&ended);
}

/* Every record must be whole, in order and there at once. Returns how many the outer call has. */
static int check_records(void)
{
	int seen[BPUTS + 1] = { }, own = 0, nested = step.fired ? step.nested : 0, graph;
	unsigned long long entered = 0;

	drain();
	for (struct record *record = records; record < records + count; record++) {
		uint64_t *times = (void *)((char *)record->words + record->size) - 2 * sizeof(*times);

		CHECK(record->type <= BPUTS && record->pid == getpid());
		CHECK(record->ts >= (record == records ? step.before : record[-1].ts));
		CHECK(record->ts <= step.after);
		if (record->type == BPUTS || record->function != outer) {
			seen[record->type]++;
			continue;
		}
		own++;
		if (record->type == EXIT) {
			CHECK(times[0] == entered && times[1] == record->ts);
			times[0] = times[1] = 0;
		}
		entered = record->type == ENTRY ? record->ts : 0;
	}
	graph = own == 2;
	CHECK(!entered && (own == 1 || graph) && count == own + nested + seen[FUNCTION] + 2 * seen[EXIT]);
	CHECK(seen[BPUTS] == nested && seen[FUNCTION] == (graph ? 0 : nested));
	/* fgraph leaves out the calls that interrupt its handlers. */
	CHECK(seen[ENTRY] == seen[EXIT] && (!seen[EXIT] || seen[EXIT] == nested));
	return own;
}

/* Now and then, other work keeps the reader away. A reader that waits for the writer never comes. */
static void run_until_read(struct step wanted, int own)
{
	int tries = 0;

	do {
		CHECK(tries++ < TRIES);
		run_with_reader(wanted);
		CHECK(check_records() == own);
	} while (step.unread);
}

static void print_bytes(void)
{
	for (uint32_t context = 0; run((struct step){ .context = context }); context++) {
		check_records();
		for (struct record *record = records; record < records + count; record++) {
			record->pid = 0;
			printf("%u:", context);
			for (int i = 0; i < record->size; i++)
				printf(" %02x", ((uint8_t *)record->words)[i]);
			puts("");
		}
	}
}

static void stop_everywhere(uint64_t address, uint64_t end)
{
	static const struct step kinds[] = {
		{ .nested = 1 }, { .nested = 0 }, { .nested = MANY }, { .context = MOST_UNUSUAL, .nested = 2 },
	};
	int stops = 0, blind = 0, own = check_records();

	for (; address < end; address++) {
		int fired = 0, unwound = 1;

#ifdef __aarch64__
		if (address % 4)
			continue;
#endif
		for (int i = 0; i < sizeof(kinds) / sizeof(*kinds); i++) {
			/* A call that begins a new sub-buffer leaves the trampoline early. */
			for (int tries = 0; tries < 2 && (!tries || !step.fired); tries++)
				run_until_read((struct step){ address, kinds[i].context, kinds[i].nested }, own);
			fired |= step.fired;
			unwound &= !step.fired || step.unwound;
			if (!fired && !i)
				i = 2;
		}
		stops += !!fired;
		blind += !unwound;
	}
	printf("%d %d\n", stops, blind);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	step_fd = must_open("/sys/kernel/debug/fast/step", O_RDONLY);
	reader_fd = must_open("/sys/kernel/debug/fast/reader", O_RDWR);
	pages_fd = must_open("per_cpu/cpu0/trace_pipe_raw", O_RDONLY | O_NONBLOCK);
	pin(0);
	pthread_create(&thread, NULL, reader, NULL);

	/* The first call opens a sub-buffer, and tells the site of fast_outer(). */
	drain();
	run((struct step){ });
	drain();
	CHECK(count);
	outer = records->function;

	if (argc == 4)
		stop_everywhere(strtoull(argv[2], NULL, 16), strtoull(argv[3], NULL, 16));
	else
		print_bytes();
	return 0;
}
