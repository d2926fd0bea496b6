// SPDX-License-Identifier: GPL-2.0
/*
 * own-wakeups ID...
 *
 * Counts the events of these ids for this task on CPU 0, where it must run, during 20 sleeps.
 * The perf tool opens no such counter.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

int main(int argc, char **argv)
{
	int counters[argc];

	for (int i = 1; i < argc; i++) {
		struct perf_event_attr attr = { PERF_TYPE_TRACEPOINT, sizeof(attr), atoi(argv[i]) };

		counters[i] = syscall(SYS_perf_event_open, &attr, 0, 0, -1, 0);
		if (counters[i] < 0)
			err(1, "event %s", argv[i]);
	}
	for (int i = 0; i < 20; i++)
		usleep(20000);
	for (int i = 1; i < argc; i++) {
		unsigned long long count;

		if (read(counters[i], &count, sizeof(count)) != sizeof(count))
			err(1, "event %s", argv[i]);
		printf("%llu\n", count);
	}
	return 0;
}
