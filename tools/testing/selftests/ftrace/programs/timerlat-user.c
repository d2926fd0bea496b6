// SPDX-License-Identifier: GPL-2.0
/*
 * timerlat-user CPU PERIODS WORK_US [OTHER_CPU]
 *
 * Is timerlat's thread on CPU: waits for PERIODS periods, and spins for WORK_US
 * after each. Then it moves to OTHER_CPU, if given, and waits once more. Prints
 * "ok", or the name of the first errno.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long long now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static int bind_to(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	return sched_setaffinity(0, sizeof(cpus), &cpus);
}

static int run(int cpu, int periods, int work_us, int other_cpu)
{
	char path[80], byte;
	int fd;

	snprintf(path, sizeof(path), "/sys/kernel/tracing/osnoise/per_cpu/cpu%d/timerlat_fd", cpu);
	fd = bind_to(cpu) ?: open(path, O_RDONLY);
	if (fd < 0)
		return -1;
	while (periods--) {
		long long until;

		if (read(fd, &byte, 1))
			return -1;
		until = now_us() + work_us;
		while (now_us() < until)
			;
	}
	return other_cpu < 0 ? 0 : bind_to(other_cpu) ?: read(fd, &byte, 1);
}

int main(int argc, char **argv)
{
	int failed;

	if (argc < 4)
		return 2;
	failed = run(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]), argc > 4 ? atoi(argv[4]) : -1);
	puts(failed ? strerrorname_np(errno) : "ok");
	return 0;
}
