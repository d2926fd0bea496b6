/* SPDX-License-Identifier: GPL-2.0 */
/* What the programs here share: clocks, files, rows and free memory. */
#ifndef _MEASURE_H
#define _MEASURE_H

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef __aarch64__
#define GETPPID "__arm64_sys_getppid"
#else
#define GETPPID "__x64_sys_getppid"
#endif

/* The linker defines this. */
extern const char __executable_start[];

static char chunk[1 << 16];

static double read_clock(clockid_t clock)
{
	struct timespec t;

	clock_gettime(clock, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

static inline double now(void) { return read_clock(CLOCK_MONOTONIC); }

/* Leaves out the time asleep, waiting for grace periods. */
static inline double busy(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

static int write_file(const char *file, const char *text, int how)
{
	int fd = open(file, O_WRONLY | how);
	int ok = fd >= 0 && (!*text || write(fd, text, strlen(text)) > 0);

	if (fd >= 0)
		close(fd);
	return ok;
}

static int put(const char *file, const char *text) { return write_file(file, text, O_TRUNC); }

static inline void report(const char *name, int works, double value)
{
	if (works)
		printf("%s %.1f\n", name, value);
	else
		printf("%s absent\n", name);
}

/* Reads once, and adds to *lines. Returns 0 at the end. */
static inline int read_lines(int fd, long *lines)
{
	ssize_t got = read(fd, chunk, sizeof(chunk));

	for (char *p = chunk; got > 0 && (p = memchr(p, '\n', chunk + got - p)); p++)
		++*lines;
	return got > 0;
}

/* Reads a file to its end and returns its number of lines. */
static inline long drain(const char *file)
{
	int fd = open(file, O_RDONLY);
	long lines = 0;

	while (read_lines(fd, &lines))
		;
	if (fd >= 0)
		close(fd);
	return lines;
}

/* The number that @format finds in CPU 0's statistics. */
static inline long statistic(const char *format)
{
	FILE *f = fopen("per_cpu/cpu0/stats", "r");
	char line[128];
	long n = 0;

	while (f && fgets(line, sizeof(line), f) && sscanf(line, format, &n) != 1)
		;
	if (f)
		fclose(f);
	return n;
}

/* Events written on CPU 0 since the buffer was cleared, kept or overwritten. */
static inline long written(void) { return statistic("entries: %ld") + statistic("overrun: %ld"); }

/*
 * The least time for one @step, of three rounds of @loops. Each round starts with an empty trace and
 * with tracing_on at @on. *@records is how many a step wrote in that round.
 */
static inline double time_step(void (*step)(void), int loops, int on, double *records)
{
	double best = 1e18;

	for (int round = 0; round < 3; round++) {
		double start, took;

		put("trace", "");
		/*
		 * A round may leave callbacks for RCU, which must not run in the next. Stock waits
		 * for grace periods as it empties a buffer, but this tracer does not.
		 */
		usleep(40000);
		put("tracing_on", on ? "1" : "0");
		start = now();
		for (int i = 0; i < loops; i++)
			step();
		took = (now() - start) / loops;
		put("tracing_on", "0");
		if (took < best) {
			best = took;
			*records = (double)written() / loops;
		}
	}
	return best;
}

/* Once deferred frees are done, and with the pages that each CPU keeps at hand. */
static inline double free_bytes(void)
{
	char line[128];
	long n, pages = 0;
	FILE *zones;

	sleep(3);
	zones = fopen("/proc/zoneinfo", "r");
	while (zones && fgets(line, sizeof(line), zones))
		if (sscanf(line, " pages free %ld", &n) == 1 || sscanf(line, " count: %ld", &n) == 1)
			pages += n;
	if (zones)
		fclose(zones);
	return (double)pages * getpagesize();
}

#endif /* _MEASURE_H */
