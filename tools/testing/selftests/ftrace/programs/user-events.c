// SPDX-License-Identifier: GPL-2.0
/*
 * user-events [CASE...]
 *
 * Uses user events as a program does, from /sys/kernel/tracing. Each case runs
 * in a process of its own. Prints the first check of each that does not hold.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "text-files.h"
#include "user-events.h"

#define FOLDER "events/user_events/"

#define add(file, text)	put(file, text, O_APPEND)
#define clear(file)	put(file, "", O_TRUNC)

static void check(bool holds, int line, const char *what)
{
	if (holds)
		return;
	printf("line %d: %s (errno: %s)\n", line, what, strerrorname_np(errno));
	exit(1);
}

#define CHECK(what)		check(what, __LINE__, #what)
#define REFUSED(call, error)	check((call) == -1 && errno == (error), __LINE__, #call)
#define SOON(what) do {						\
	for (int ms = 0; ms < 20000 && !(what); ms++)		\
		usleep(1000);					\
	check(what, __LINE__, #what);				\
} while (0)

static int data;
static uint32_t bits;

static uint32_t now(const uint32_t *word)
{
	return __atomic_load_n(word, __ATOMIC_RELAXED);
}

/* Returns the write index. */
static int enrol_at(void *word, int size, int bit, int flags, const char *text)
{
	struct user_reg reg = {
		.size = sizeof(reg), .enable_bit = bit, .enable_size = size, .flags = flags,
		.enable_addr = (uintptr_t)word, .name_args = (uintptr_t)text,
	};

	return ioctl(data, DIAG_IOCSREG, &reg) ?: (int)reg.write_index;
}

static int enrol(int bit, int flags, const char *text)
{
	return enrol_at(&bits, sizeof(bits), bit, flags, text);
}

static int withdraw(void *word, int bit)
{
	struct user_unreg unreg = {
		.size = sizeof(unreg), .disable_bit = bit, .disable_addr = (uintptr_t)word,
	};

	return ioctl(data, DIAG_IOCSUNREG, &unreg);
}

static int emit(int index, const void *payload, size_t size)
{
	struct iovec parts[] = { { &index, sizeof(index) }, { (void *)payload, size } };

	return writev(data, parts, 2);
}

static const char *contents(const char *path)
{
	static char text[1 << 16];
	FILE *file = fopen(path, "r");

	CHECK(file);
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	return text;
}

static int count(const char *path, const char *wanted)
{
	int found = 0;

	for (const char *at = contents(path); (at = strstr(at, wanted)); at++)
		found++;
	return found;
}

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

static void reopen(void)
{
	close(data);
	data = open("user_events_data", O_RDWR | O_CLOEXEC);
	CHECK(data >= 0);
}

static void succeeds(pid_t child)
{
	int status;

	CHECK(waitpid(child, &status, 0) == child && !status);
}

static void records(void)
{
	struct __attribute__((packed)) {
		int16_t small;
		uint64_t big;
		char tag[4];
		uint32_t near, far;
		char text[12];
	} record = { -2, 1ULL << 40, "abcd", 6 << 16 | 4, 6 << 16 | 36, "one\nx\0three" };

	CHECK(enrol(3, 0, "e s16 small;u64 big; char[4] tag; __rel_loc char[] near ;"
			  "__data_loc char[] far") == 0);
	REFUSED(emit(0, &record, sizeof(record)), EBADF);
	CHECK(count("error_log", "an event that is not enabled") == 1);
	CHECK(!add(FOLDER "e/enable", "1") && bits == 1 << 3);
	CHECK(emit(0, &record, sizeof(record)) == sizeof(int) + sizeof(record));
	CHECK(count("trace", " e: small=0xfffe (-2) big=0x10000000000 (1099511627776) tag=abcd near=one\\nx far=three\n") == 1);

	CHECK(!add(FOLDER "e/filter", "small > 94 && far == \"three\" && tag == \"abcd\""));
	for (record.small = 0; record.small < 100; record.small++)
		CHECK(emit(0, &record, sizeof(record)) > 0);
	CHECK(count("trace", " e: ") == 1 + 5);
	CHECK(!strcmp(contents("user_events_status"), "e # Used by ftrace\n\nActive: 1\nBusy: 1\n"));

	CHECK(!add(FOLDER "e/enable", "0") && !bits && !withdraw(&bits, 3));
	reopen();
	SOON(!exists(FOLDER "e"));
	CHECK(count("trace", " far=three\n") == 1 + 5);
}

static void bad_records(void)
{
	bool large_pages = getpagesize() > 40000;
	static char huge[70000];
	struct {
		uint32_t where;
		char text[4];
	} record = { 4 << 16 | 12, "abc" };

	CHECK(enrol(0, 0, "e __data_loc char[] text") == 0 && !add(FOLDER "e/enable", "1"));
	REFUSED(write(data, "", 1), EFAULT);
	REFUSED(emit(1, &record, sizeof(record)), ENOENT);
	REFUSED(emit(-1, &record, sizeof(record)), EINVAL);
	REFUSED(emit(0, &record, 3), EINVAL);
	REFUSED(emit(0, (void *)8, sizeof(record)), EFAULT);
	CHECK(count("error_log", "user_events: error: ") == 5);

	/* Of all places and lengths, only what lies in the data and ends with a NUL is taken. */
	for (uint32_t start = 0; start < 20; start++) {
		for (uint32_t len = 1; len < 20; len++) {
			bool good = start >= 8 && start + len <= 16;

			record.where = len << 16 | start;
			good = good && !((char *)&record)[start - 8 + len - 1];
			CHECK(emit(0, &record, sizeof(record)) > 0 ? good : !good && errno == EFAULT);
		}
	}
	CHECK(!syscall(SYS_sched_setaffinity, 0, sizeof(long), &(long){ 1 }) && !clear("trace"));
	CHECK(emit(0, huge, 3000) == 3004 && emit(0, huge, 40000) == 40004);
	CHECK(emit(0, huge, sizeof(huge)) > 0 && count("trace", " e: text=\n") == 1 + large_pages);
	CHECK(count("per_cpu/cpu0/stats", large_pages ? "dropped events: 1\n" : "dropped events: 2\n") == 1);
}

static void registrations(void)
{
	void *fixed = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uint64_t wide = 5;

	REFUSED(enrol(32, 0, "e"), EINVAL);
	REFUSED(enrol(0, UNKNOWN_FLAG, "e"), EINVAL);
	REFUSED(enrol_at(&bits, 2, 0, 0, "e"), EINVAL);
	REFUSED(enrol_at((char *)&wide + 4, 8, 0, 0, "e"), EINVAL);
	REFUSED(enrol_at(fixed, 4, 0, PERSIST, "e"), ENOMEM);
	REFUSED(enrol(0, 0, "e long a"), EINVAL);
	REFUSED(enrol(0, 0, "e u8 \e[2J"), EINVAL);
	REFUSED(enrol(0, 0, "../e"), EINVAL);
	REFUSED(withdraw(&bits, 0), ENOENT);
	REFUSED(ioctl(data, DIAG_IOCSDEL, "e"), ENOENT);
	CHECK(count("error_log", "user_events: error: ") == 10 && !*contents("dynamic_events"));
	CHECK(count("error_log", "Command: e long a\n             ^\n") == 1);

	CHECK(enrol(0, 0, "e u8 a; u8 b") == 0 && enrol(1, 0, "f") == 1);
	CHECK(enrol_at(&wide, 8, 63, 0, "e  u8 a;u8 b;") == 0);
	REFUSED(enrol(0, 0, "g"), EADDRINUSE);
	REFUSED(enrol(2, 0, "e u8 a"), EADDRINUSE);
	CHECK(!add(FOLDER "e/enable", "1") && bits == 1 && wide == (1ULL << 63 | 5));
	CHECK(enrol(2, 0, "e u8 a; u8 b") == 0 && bits == 5);
	CHECK(!withdraw(&wide, 63) && wide == 5);

	CHECK(!add("/proc/sys/kernel/user_events_max", "2"));
	REFUSED(enrol(3, 0, "g"), EMFILE);
	CHECK(!add("/proc/sys/kernel/user_events_max", "32768") && enrol(3, 0, "g") == 2);
}

static void lifetimes(void)
{
	pid_t child;

	CHECK(enrol(0, 0, "e") == 0 && enrol(1, PERSIST, "kept") == 1);
	CHECK(!add(FOLDER "e/enable", "1") && !withdraw(&bits, 0) && !withdraw(&bits, 1));
	REFUSED(ioctl(data, DIAG_IOCSDEL, "kept"), EBUSY);
	CHECK(add("dynamic_events", "-:kept") == EBUSY);
	reopen();
	REFUSED(ioctl(data, DIAG_IOCSDEL, "e"), EBUSY);
	CHECK(!add(FOLDER "e/enable", "0"));
	SOON(!exists(FOLDER "e"));

	child = fork();
	if (!child) {
		CHECK(!setuid(65534));
		REFUSED(ioctl(data, DIAG_IOCSDEL, "kept"), EPERM);
		REFUSED(enrol(0, PERSIST, "other"), EPERM);
		CHECK(enrol(0, 0, "other") == 0);
		exit(0);
	}
	succeeds(child);
	CHECK(!ioctl(data, DIAG_IOCSDEL, "kept") && !exists(FOLDER "kept"));

	/* A program that has just ended does not stand in its successor's way. */
	for (int i = 0; i < 20; i++) {
		child = fork();
		if (!child) {
			reopen();
			exit(enrol(0, 0, i % 2 ? "again u8 a" : "again u16 b"));
		}
		succeeds(child);
	}
}

static void formats(void)
{
	glob_t found;

	CHECK(enrol(0, MULTI_FORMAT | PERSIST, "e u8 a") == 0);
	CHECK(enrol(1, MULTI_FORMAT | PERSIST, "e u16 a") == 1);
	CHECK(enrol(2, MULTI_FORMAT, "e u16 a") == 1 && enrol(3, 0, "e u32 a") == 2);
	CHECK(!glob("events/user_events_multi/e.*/enable", 0, NULL, &found) && found.gl_pathc == 2);
	CHECK(!add(found.gl_pathv[0], "1") && (bits == 1 || bits == 6));
	CHECK(!add("events/user_events_multi/enable", "1") && bits == 7);
	CHECK(!add("events/enable", "0"));

	for (int bit = 0; bit < 4; bit++)
		CHECK(!withdraw(&bits, bit));
	reopen();
	SOON(!exists(FOLDER "e"));
	CHECK(!add("dynamic_events", "!u:e u8 a"));
	CHECK(!strcmp(contents("dynamic_events"), "u:e u16 a\n"));
	CHECK(!ioctl(data, DIAG_IOCSDEL, "e") && !exists("events/user_events_multi"));
}

static void forks(void)
{
	pid_t child;

	CHECK(enrol(0, 0, "e") == 0);
	child = fork();
	if (!child) {
		SOON(now(&bits) == 1);
		exit(withdraw(&bits, 0) || now(&bits));
	}
	CHECK(!add(FOLDER "e/enable", "1"));
	succeeds(child);
	SOON(now(&bits) == 1);

	/* Each child ends up with the event's last state, whenever it was forked. */
	for (int i = 0; i < 40; i++) {
		child = fork();
		if (!child) {
			SOON(now(&bits) == i % 2);
			exit(0);
		}
		CHECK(!add(FOLDER "e/enable", i % 2 ? "1" : "0"));
		succeeds(child);
	}
}

static void execs(void)
{
	CHECK(enrol(0, 0, "e") == 0);
	execlp("timeout", "timeout", "20", "sh", "-c", "while [ -e " FOLDER "e ]; do :; done", NULL);
	CHECK(false);
}

static void *enrol_in_thread(void *unused)
{
	CHECK(enrol(0, 0, "e") == 0 && enrol(1, 0, "e") == 0);
	return NULL;
}

/* The bits outlast the thread that registered them, and any other can pass them on. */
static void threads(void)
{
	pthread_t thread;
	pid_t child;

	CHECK(!pthread_create(&thread, NULL, enrol_in_thread, NULL) && !pthread_join(thread, NULL));
	reopen();
	usleep(100000);
	CHECK(!add(FOLDER "e/enable", "1") && now(&bits) == 3);
	CHECK(!withdraw(&bits, 1) && now(&bits) == 1);
	child = fork();
	if (!child) {
		SOON(!now(&bits));
		exit(0);
	}
	CHECK(!add(FOLDER "e/enable", "0"));
	succeeds(child);
}

static void faults(void)
{
	uint32_t *word = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(enrol_at(word, 4, 9, 0, "e") == 0 && enrol(0, 0, "e") == 0);
	CHECK(!madvise(word, 1, MADV_DONTNEED) && !add(FOLDER "e/enable", "1"));
	SOON(now(word) == 1 << 9);

	CHECK(!mprotect(word, 1, PROT_READ) && !add(FOLDER "e/enable", "0") && !bits);
	SOON(count("error_log", "cannot be told that 'e' is off") == 1);
	CHECK(!munmap(word, 1));
	REFUSED(withdraw(word, 9), EFAULT);
	REFUSED(withdraw(word, 9), ENOENT);
}

static void perf(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = PERF_TYPE_TRACEPOINT, .sample_period = 1,
		.sample_type = PERF_SAMPLE_RAW,
	};
	struct perf_event_mmap_page *map;
	uint32_t *sample;
	uint64_t hits;
	int fd;

	CHECK(enrol(0, 0, "e u32 n") == 0);
	attr.config = atoi(contents(FOLDER "e/id"));
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	map = mmap(NULL, 2 * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	CHECK(map != MAP_FAILED && bits == 1 && !ioctl(fd, PERF_EVENT_IOC_SET_FILTER, "n >= 70"));
	CHECK(count("user_events_status", "e # Used by perf\n") == 1);
	CHECK(add("dynamic_events", "-:e") == EBUSY);
	CHECK(count("error_log", "is in use by perf") == 1);
	for (uint32_t n = 0; n < 100; n++)
		CHECK(emit(0, &n, sizeof(n)) == 8);
	CHECK(read(fd, &hits, sizeof(hits)) == sizeof(hits) && hits == 30 && !count("trace", " e: "));

	/* perf's header and the size; then the record's header and its field. */
	sample = (void *)map + map->data_offset;
	CHECK((sample[3] & 0xffff) == attr.config && sample[4] == getpid() && sample[5] == 70);
	CHECK(!munmap(map, 2 * getpagesize()) && !close(fd) && !now(&bits));
}

#define CASE(function) { #function, function }

static const struct {
	const char *name;
	void (*run)(void);
} cases[] = {
	CASE(records), CASE(bad_records), CASE(registrations), CASE(lifetimes), CASE(formats),
	CASE(forks), CASE(execs), CASE(threads), CASE(faults), CASE(perf),
};

/* Whatever a case leaves registered must go by itself. */
static bool passes(void (*run)(void))
{
	int status;

	CHECK(!clear("trace") && !clear("error_log"));
	if (!fork()) {
		data = -1;
		reopen();
		run();
		exit(0);
	}
	CHECK(wait(&status) > 0 && !clear("set_event"));
	SOON(!*contents("dynamic_events"));
	return !status;
}

int main(int argc, char **argv)
{
	int failed = 0;

	setbuf(stdout, NULL);
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		bool chosen = argc == 1;

		for (int arg = 1; arg < argc; arg++)
			chosen |= !strcmp(argv[arg], cases[i].name);
		if (chosen && !passes(cases[i].run)) {
			printf("%s failed\n", cases[i].name);
			failed = 1;
		}
	}
	return failed;
}
