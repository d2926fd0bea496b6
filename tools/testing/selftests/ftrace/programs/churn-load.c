// SPDX-License-Identifier: GPL-2.0
/*
 * What the churn needs that a shell cannot do.
 *
 * churn-load tasks N   N processes at once, which exit, leave threads behind or are killed
 * churn-load map FILE  Maps a trace_pipe_raw, and consumes through the mapping for a while.
 * churn-load splice FILE  Likewise into a pipe, whose pages outlive the file.
 *
 * The last two exit with 3 if the ring buffer is busy.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mapped-ring.h"

enum { EXITS, LEAVES_THREADS, IS_KILLED, FATES };
enum { STEPS = 20, STEP_US = 5000, LARGEST_SUBBUF = 1 << 20 };

static void *stay(void *unused)
{
	for (;;)
		pause();
	return NULL;
}

static void live(int number)
{
	pthread_t thread;

	if (number % FATES == IS_KILLED)
		stay(NULL);
	for (int i = 0; number % FATES == LEAVES_THREADS && i < 3; i++)
		pthread_create(&thread, NULL, stay, NULL);
	_exit(number % 100);
}

static void tasks(int count)
{
	pid_t *children = calloc(count, sizeof(*children));
	int status;

	for (int i = 0; i < count; i++) {
		children[i] = fork();
		if (children[i] < 0)
			err(1, "fork");
		if (!children[i])
			live(i);
	}
	for (int i = IS_KILLED; i < count; i += FATES)
		kill(children[i], SIGKILL);
	for (int i = 0; i < count; i++)
		if (waitpid(children[i], &status, 0) < 0 ||
		    status != (i % FATES == IS_KILLED ? SIGKILL : i % 100 << 8))
			errx(1, "child %d ended with status %#x", i, status);
}

static void map(int fd)
{
	struct meta *meta = mmap(NULL, sizeof(*meta), PROT_READ, MAP_SHARED, fd, 0);
	const char *data;

	if (meta == MAP_FAILED)
		err(errno == EBUSY ? 3 : 1, "mmap");
	data = mmap(NULL, (size_t)meta->nr_subbufs * meta->subbuf_size, PROT_READ, MAP_SHARED, fd,
		    meta->page_size);
	if (data == MAP_FAILED)
		err(errno == EBUSY ? 3 : 1, "mmap of the data");
	for (int i = 0; i < STEPS; i++) {
		if (ioctl(fd, GET_READER))
			err(1, "GET_READER");
		(void)__atomic_load_n(&data[meta->id * meta->subbuf_size + meta->read],
				      __ATOMIC_RELAXED);
		usleep(STEP_US);
	}
}

static void splice_and_keep(int fd)
{
	static char pages[LARGEST_SUBBUF];
	int ends[2];

	if (pipe2(ends, O_NONBLOCK))
		err(1, "pipe");
	for (int i = 0; i < STEPS; i++) {
		if (splice(fd, NULL, ends[1], NULL, sizeof(pages), SPLICE_F_NONBLOCK) < 0 &&
		    errno != EAGAIN)
			err(1, "splice");
		if (i == STEPS - 1)
			close(fd);
		usleep(STEP_US);
		if (read(ends[0], pages, sizeof(pages)) < 0 && errno != EAGAIN)
			err(1, "reading the pipe");
	}
}

int main(int argc, char **argv)
{
	int fd;

	if (argc != 3)
		errx(2, "usage: churn-load tasks N | map FILE | splice FILE");
	if (!strcmp(argv[1], "tasks")) {
		tasks(atoi(argv[2]));
		return 0;
	}
	fd = open(argv[2], O_RDONLY | O_NONBLOCK);
	if (fd < 0)
		err(errno == EBUSY ? 3 : 1, "%s", argv[2]);
	if (!strcmp(argv[1], "map"))
		map(fd);
	else
		splice_and_keep(fd);
	return 0;
}
