// SPDX-License-Identifier: GPL-2.0
/*
 * ring-readers CHECK...
 *
 * Writes numbered markers on CPU 0 and reads them back through trace_pipe_raw,
 * with libtraceevent parsing the pages. Runs in a tracing instance's directory.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <traceevent/kbuffer.h>
#include <unistd.h>

#include "mapped-ring.h"
#include "text-files.h"

#define MARKER_TEXT	16	/* its offset in the record */
#define COUNT(array)	(sizeof(array) / sizeof(*(array)))

static int marker, raw, subbuf, per_subbuf;
static unsigned long written, next, lost;
static unsigned long long last;
static char page[512 << 10];

static void check(bool holds, const char *what, int line)
{
	if (holds)
		return;
	printf("line %d: not so: %s (errno %d; wrote %lu, next %lu, lost %lu)\n", line, what,
	       errno, written, next, lost);
	exit(1);
}

#define CHECK(truth) check(truth, #truth, __LINE__)
#define set(file, text) put(file, text, O_TRUNC)

static void mark(int count)
{
	while (count--)
		CHECK(dprintf(marker, "%041lu\n", written++) == 42);
}

/* Checks the markers from @offset in a page's data on, and returns how many there are. */
static int parse(void *data, int offset)
{
	struct kbuffer *kbuf = kbuffer_alloc(KBUFFER_LSIZE_8, KBUFFER_ENDIAN_SAME_AS_HOST);
	unsigned long long stamp;
	int count = 0;

	kbuffer_load_subbuffer(kbuf, data);
	if (!offset) {
		CHECK(kbuffer_missed_events(kbuf) >= 0);
		lost += kbuffer_missed_events(kbuf);
		next += kbuffer_missed_events(kbuf);
	}
	for (char *record = kbuffer_read_event(kbuf, &stamp); record;
	     record = kbuffer_next_event(kbuf, &stamp)) {
		if (kbuffer_curr_index(kbuf) < offset)
			continue;
		CHECK(strtoul(record + MARKER_TEXT, NULL, 10) == next++ && stamp >= last);
		last = stamp;
		count++;
	}
	kbuffer_free(kbuf);
	return count;
}

static int read_page(int fd)
{
	ssize_t got = read(fd, page, subbuf);

	CHECK(got == subbuf || (got < 0 && errno == EAGAIN));
	return got < 0 ? 0 : parse(page, 0);
}

static void by_read(void)
{
	CHECK(!read_page(raw));
	mark(3);
	CHECK(read_page(raw) == 3 && !read_page(raw));

	/* Small reads make up the same stream of pages. */
	mark(2);
	for (int at = 0; at < subbuf; at += 16)
		CHECK(read(raw, page + at, 16) == 16);
	CHECK(parse(page, 0) == 2);

	mark(40 * per_subbuf);
	while (read_page(raw))
		;
	CHECK(lost && next == written);
}

static void by_splice(void)
{
	int ends[2];

	CHECK(!pipe(ends) && fcntl(ends[0], F_SETPIPE_SZ, 2 * subbuf) > 0);
	mark(3);
	CHECK(splice(raw, NULL, ends[1], NULL, subbuf, 0) < 0 && errno == EAGAIN);
	CHECK(splice(raw, NULL, ends[1], NULL, subbuf - 1, 0) < 0 && errno == EINVAL);

	/* The pipe's pages are its own, however often the ring buffer goes round. */
	mark(4 * per_subbuf);
	CHECK(splice(raw, NULL, ends[1], NULL, 4 * subbuf, 0) == 2 * subbuf);
	mark(40 * per_subbuf);
	CHECK(read_page(ends[0]) == per_subbuf && read_page(ends[0]) == per_subbuf && !lost);
	while (splice(raw, NULL, ends[1], NULL, subbuf, 0) == subbuf)
		CHECK(read_page(ends[0]) == per_subbuf);
	CHECK(read_page(raw) == 3 && lost && next == written);
}

/* Splices until that is refused, and returns how many sub-buffers the pipe has got. */
static int fill_pipe(int to)
{
	static const char text[4000];
	int count = 0;

	for (;; count++) {
		for (int i = 0; i <= subbuf / sizeof(text); i++)
			CHECK(write(marker, text, sizeof(text)) > 0);
		if (splice(raw, NULL, to, NULL, subbuf, SPLICE_F_NONBLOCK) != subbuf)
			break;
	}
	CHECK(errno == ENOMEM);
	return count;
}

/* With sub-buffers of 512 KiB, of which the budget for two CPUs has 40. */
static void pipe_budget(void)
{
	int first[2], copy[2], second[2];

	CHECK(!pipe(first) && !pipe(copy) && !pipe(second));
	CHECK(fcntl(first[0], F_SETPIPE_SZ, 1 << 20) > 0 && fill_pipe(first[1]) == 40);
	CHECK(tee(first[0], copy[1], 3 * subbuf, 0) == 3 * subbuf);
	CHECK(!close(first[0]) && !close(first[1]));
	CHECK(fcntl(second[0], F_SETPIPE_SZ, 1 << 20) > 0 && fill_pipe(second[1]) == 37);
	CHECK(!close(copy[0]) && !close(copy[1]) && fill_pipe(second[1]) == 3);
}

static void *map(size_t size, int protection, int flags, off_t offset)
{
	return mmap(NULL, size, protection, flags, raw, offset);
}

static void by_mmap(void)
{
	struct meta *meta = map(subbuf, PROT_READ, MAP_SHARED, 0);
	unsigned long told = 0;
	uint32_t id, offset;
	size_t size;
	char *data;

	CHECK(meta != MAP_FAILED && meta->subbuf_size == subbuf && meta->page_size == subbuf);
	size = (size_t)subbuf * meta->nr_subbufs;
	data = map(size, PROT_READ, MAP_SHARED, subbuf);
	CHECK(data != MAP_FAILED);

	CHECK(!ioctl(raw, GET_READER) && meta->id == 0 && !meta->read);
	mark(2);
	CHECK(!ioctl(raw, GET_READER) && meta->id == 1 && parse(data + subbuf, 0) == 2);
	id = meta->id;
	offset = meta->read;
	mark(40 * per_subbuf);
	CHECK(!ioctl(raw, GET_READER) && meta->id == id);
	CHECK(parse(data + id * subbuf, offset) == per_subbuf - 2);
	while (!ioctl(raw, GET_READER) && meta->id != id) {
		id = meta->id;
		told += meta->lost;
		parse(data + id * subbuf, 0);
	}
	CHECK(next == written && lost && told == lost && meta->overrun == lost);
	CHECK(meta->entries == written && meta->consumed == written - lost);

	/* A clear leaves the reader where it is, but a new mapping starts at 0. */
	if (!id) {
		mark(per_subbuf);
		CHECK(!ioctl(raw, GET_READER) && !ioctl(raw, GET_READER) && meta->id);
		id = meta->id;
	}
	CHECK(!set("trace", "") && !meta->entries && !meta->read && meta->id == id);
	next = written;
	mark(2);
	CHECK(!ioctl(raw, GET_READER) && meta->id != id && parse(data + meta->id * subbuf, 0) == 2);
	CHECK(!munmap(data, size) && !munmap(meta, subbuf));

	meta = map(size + subbuf, PROT_READ, MAP_SHARED, 0);
	next -= 2;
	last = 0;
	CHECK(meta != MAP_FAILED && meta->id == 0 && parse((char *)meta + subbuf, 0) == 2);
	CHECK(!munmap(meta, size + subbuf));
}

/* Records of 48 bytes fill 4 or 16 KiB to the last byte. A loss is counted all the same. */
static void full_pages(void)
{
	int fit = (subbuf - 16) / 48;

	CHECK(fit * 48 == subbuf - 16);
	while (written < 40 * fit)
		CHECK(dprintf(marker, "%025lu\n", written++) == 26);
	CHECK(read_page(raw) == fit - 1 && lost && read_page(raw) == 1);
	while (next < written)
		CHECK(read_page(raw) == fit);
}

static void mmap_limits(void)
{
	struct meta *meta;
	size_t size;

	CHECK(ioctl(raw, GET_READER) < 0 && errno == ENODEV);
	CHECK(ioctl(raw, GET_READER + 1) < 0 && errno == ENOTTY);
	CHECK(map(subbuf, PROT_READ, MAP_PRIVATE, 0) == MAP_FAILED && errno == EPERM);
	CHECK(map(subbuf, PROT_READ | PROT_WRITE, MAP_SHARED, 0) == MAP_FAILED);
	meta = map(subbuf, PROT_READ, MAP_SHARED, 0);
	CHECK(meta != MAP_FAILED && mprotect(meta, subbuf, PROT_WRITE) < 0);
	size = (size_t)subbuf * (meta->nr_subbufs + 1);
	CHECK(map(size + 1, PROT_READ, MAP_SHARED, 0) == MAP_FAILED && errno == EINVAL);
	CHECK(map(1, PROT_READ, MAP_SHARED, size) == MAP_FAILED && errno == EINVAL);

	/* Moving the mapping must neither end it nor leave it counted twice. */
	meta = mremap(meta, subbuf, subbuf, MREMAP_MAYMOVE | MREMAP_FIXED,
		      mmap(NULL, subbuf, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	CHECK(meta != MAP_FAILED && meta->subbuf_size == subbuf);
	CHECK(set("buffer_size_kb", "999") == EBUSY && set("buffer_subbuf_size_kb", "512") == EBUSY);
	CHECK(set("snapshot", "1") == EBUSY);
	CHECK(!munmap(meta, subbuf));
	CHECK(!set("snapshot", "1") && !set("snapshot", "0") && !set("buffer_size_kb", "999"));
}

static bool polls(int timeout)
{
	return poll(&(struct pollfd){ raw, POLLIN }, 1, timeout);
}

static void by_poll(void)
{
	CHECK(!set("buffer_percent", "0") && !polls(20));
	mark(1);
	CHECK(polls(0) && read_page(raw) && !polls(0));

	/* Of 9 sub-buffers. */
	CHECK(!set("buffer_percent", "50"));
	mark(4 * per_subbuf);
	CHECK(!polls(20));
	mark(2 * per_subbuf);
	CHECK(polls(0) && !set("buffer_percent", "100") && !polls(0));
	mark(5 * per_subbuf);
	CHECK(polls(0));
}

static pthread_t sleeper;
static _Atomic pid_t sleeper_id;
static int sleep_on, conduit[2];

static void *sleep_in(void *how)
{
	cpu_set_t others;
	long result;

	CPU_ZERO(&others);
	CPU_SET(1, &others);
	sched_setaffinity(0, sizeof(others), &others);
	sleeper_id = gettid();
	result = how == splice ? splice(sleep_on, NULL, conduit[1], NULL, subbuf, 0) :
				 read(sleep_on, page, subbuf);
	return (void *)(result < 0 ? -errno : result);
}

static void still_asleep(void)
{
	usleep(100000);
	CHECK(pthread_tryjoin_np(sleeper, NULL) == EBUSY);
}

static char state_of_sleeper(void)
{
	char path[64], state = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/self/task/%d/stat", sleeper_id);
	file = fopen(path, "r");
	CHECK(file && fscanf(file, "%*d %*s %c", &state) == 1);
	fclose(file);
	return state;
}

static void fall_asleep(void *how)
{
	sleeper_id = 0;
	CHECK(!pthread_create(&sleeper, NULL, sleep_in, how));
	while (!sleeper_id || state_of_sleeper() != 'S')
		usleep(1000);
	still_asleep();
}

static long woken(void)
{
	struct timespec limit = { time(NULL) + 10 };
	void *result;

	CHECK(!pthread_timedjoin_np(sleeper, &result, &limit));
	return (long)result;
}

static void ignore(int signal)
{
}

static void blocking(void)
{
	sleep_on = open("per_cpu/cpu0/trace_pipe_raw", O_RDONLY);
	CHECK(!pipe(conduit) && !set("buffer_percent", "50"));
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = ignore }, NULL);

	fall_asleep(splice);
	CHECK(!ioctl(sleep_on, 0) && woken() == 0);

	fall_asleep(splice);
	mark(2 * per_subbuf);
	still_asleep();
	mark(4 * per_subbuf);
	CHECK(woken() == subbuf && read_page(conduit[0]));
	while (read_page(raw))
		;

	/* A read waits for one record, whatever buffer_percent says. */
	fall_asleep(read);
	mark(1);
	CHECK(woken() == subbuf && parse(page, 0) == 1);

	fall_asleep(read);
	CHECK(!pthread_kill(sleeper, SIGUSR1) && woken() == -EINTR);
	fall_asleep(read);
	CHECK(!close(sleep_on) && woken() == 0);
}

static void snapshot(void)
{
	sleep_on = open("per_cpu/cpu0/snapshot_raw", O_RDONLY);
	fall_asleep(read);
	mark(5);
	still_asleep();
	CHECK(!set("snapshot", "1") && woken() == subbuf && parse(page, 0) == 5);
	mark(1);
	CHECK(read_page(raw) == 1 && !close(sleep_on) && !set("snapshot", "0"));
}

static const struct {
	const char *name;
	void (*run)(void);
} checks[] = {
	{ "read", by_read }, { "splice", by_splice }, { "mmap", by_mmap },
	{ "mmap-limits", mmap_limits }, { "poll", by_poll }, { "blocking", blocking },
	{ "snapshot", snapshot }, { "full-pages", full_pages }, { "pipe-budget", pipe_budget },
};

static void run(const char *name)
{
	char size[16];
	size_t i = 0;

	while (strcmp(checks[i].name, name))
		CHECK(++i < COUNT(checks));
	snprintf(size, sizeof(size), "%d", 8 * subbuf / 1024);
	CHECK(!set("buffer_size_kb", size) && !set("trace", ""));
	written = next = lost = 0;
	checks[i].run();
}

int main(int argc, char **argv)
{
	FILE *size = fopen("buffer_subbuf_size_kb", "r");
	cpu_set_t first;

	CPU_ZERO(&first);
	CPU_SET(0, &first);
	CHECK(!sched_setaffinity(0, sizeof(first), &first));
	CHECK(size && fscanf(size, "%d", &subbuf) == 1);
	subbuf *= 1024;
	per_subbuf = (subbuf - 16) / 64;
	marker = open("trace_marker", O_WRONLY);
	raw = open("per_cpu/cpu0/trace_pipe_raw", O_RDONLY | O_NONBLOCK);
	CHECK(marker >= 0 && raw >= 0);
	for (int i = 1; i < argc; i++)
		run(argv[i]);
	return 0;
}
