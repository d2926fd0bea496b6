// SPDX-License-Identifier: GPL-2.0
/*
 * Known causes for histograms to count.
 *
 * hist-load wakeups N      A thread called "napper" is woken exactly N times.
 * hist-load keys N ROUNDS  Four threads call lseek(-1, KEY, 77) for each KEY below N.
 * hist-load poll FILE      Says what poll(2) finds, around one such call.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { THREADS = 4, WHENCE = 77 };

static int count, rounds, bell[2];

static void set_priority(int priority)
{
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ priority }))
		err(1, "sched_setscheduler");
}

static void *nap(void *unused)
{
	char byte;

	set_priority(2);
	prctl(PR_SET_NAME, "napper");
	for (int i = 0; i < count; i++)
		if (read(bell[0], &byte, 1) != 1)
			err(1, "read");
	prctl(PR_SET_NAME, "awake");
	return NULL;
}

/* On one CPU, the waker runs only while the more urgent napper sleeps. */
static void wakeups(void)
{
	pthread_t napper;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus) || mlockall(MCL_CURRENT) || pipe(bell))
		err(1, "setting up");
	set_priority(1);
	pthread_create(&napper, NULL, nap, NULL);
	sched_yield();
	for (int i = 0; i < count; i++)
		if (write(bell[1], "", 1) != 1)
			err(1, "write");
	pthread_join(napper, NULL);
}

static void *seek_all(void *unused)
{
	for (int i = 0; i < count * rounds; i++)
		lseek(-1, i % count, WHENCE);
	return NULL;
}

static void keys(void)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, seek_all, NULL);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void *seek_later(void *unused)
{
	usleep(100000);
	lseek(-1, 0, WHENCE);
	return NULL;
}

static const char *wait_for(int fd, short events, int ms)
{
	struct pollfd wanted = { fd, events };

	if (poll(&wanted, 1, ms) < 1)
		return "idle";
	return wanted.revents == POLLPRI ? "new" : wanted.revents == POLLIN ? "unread" : "other";
}

static void polls(const char *file)
{
	int fd = open(file, O_RDONLY);
	pthread_t seeker;
	char text[64];

	if (fd < 0)
		err(1, "%s", file);
	printf("%s ", wait_for(fd, POLLIN | POLLPRI, 0));
	if (read(fd, text, sizeof(text)) < 0)
		err(1, "%s", file);
	printf("%s ", wait_for(fd, POLLIN | POLLPRI, 0));
	pthread_create(&seeker, NULL, seek_later, NULL);
	alarm(20);
	printf("%s ", wait_for(fd, POLLPRI, -1));
	pthread_join(seeker, NULL);
	printf("%s\n", wait_for(fd, POLLPRI, 0));
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: hist-load wakeups N | keys N ROUNDS | poll FILE");
	count = atoi(argv[2]);
	rounds = argc > 3 ? atoi(argv[3]) : 1;
	if (!strcmp(argv[1], "wakeups"))
		wakeups();
	else if (!strcmp(argv[1], "keys"))
		keys();
	else
		polls(argv[2]);
	return 0;
}
