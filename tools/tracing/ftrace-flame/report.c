// SPDX-License-Identifier: GPL-2.0
/* What the user is told: failures, progress and the counts. */
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "flame.h"

struct counts counts;
bool quiet;

static bool progress_shown;

/* A message may quote anything, and is still one line. */
static void say_list(const char *format, va_list args)
{
	char line[1024];

	vsnprintf(line, sizeof(line), format, args);
	for (char *c = line; *c; c++) {
		if ((unsigned char)*c < ' ')
			*c = ' ';
	}
	fprintf(stderr, "%s" PROGRAM ": %s\n", progress_shown ? "\033[K" : "", line);
	progress_shown = false;
}

void say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say_list(format, args);
	va_end(args);
}

/* Whatever must be undone is registered with atexit(). */
void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say_list(format, args);
	va_end(args);
	exit(STATUS_FAILED);
}

void *need(void *allocated)
{
	if (!allocated)
		die("out of memory");
	return allocated;
}

char *text_of(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return need(text);
}

u64 monotonic_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

/* Quick work shows nothing. A terminal gets one line that changes, and a log gets few. */
void progress(const char *activity)
{
	static u64 began, due;
	u64 time = monotonic_ns();

	if (!began) {
		began = time;
		due = time + 2 * NSEC_PER_SEC;
	}
	if (quiet || time < due)
		return;
	progress_shown = isatty(STDERR_FILENO);
	fprintf(stderr, PROGRAM ": %s, %llu s, %llu records read%s", activity,
		(time - began) / NSEC_PER_SEC, counts.records, progress_shown ? "\033[K\r" : "\n");
	due = time + (progress_shown ? NSEC_PER_SEC / 4 : 5 * NSEC_PER_SEC);
}

char *describe_time(u64 time)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double value = time;
	size_t unit = 0;

	for (; value >= 1000 && unit < COUNT_OF(units) - 1; unit++)
		value /= 1000;
	return text_of("%.*f %s", unit ? 2 : 0, value, units[unit]);
}

#define COUNTED(count) (count), (count) == 1 ? "" : "s"

char *describe_calls(void)
{
	return text_of("%llu call%s (%llu in interrupts), %llu task%s, %llu migration%s",
		       COUNTED(counts.calls), counts.in_interrupts, COUNTED(counts.tasks),
		       COUNTED(counts.migrations));
}

char *describe_flaws(void)
{
	return text_of("%s%llu record%s lost, %llu call%s unfinished, %llu without an entry",
		       counts.uncounted ? "at least " : "", COUNTED(counts.lost),
		       COUNTED(counts.unfinished), counts.headless);
}
