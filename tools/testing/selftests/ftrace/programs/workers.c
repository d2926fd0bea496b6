// SPDX-License-Identifier: GPL-2.0
/*
 * workers: a process that starts a task for each line of its input, and ends with that input.
 *
 *   thread|child NAME PARAMETER N TIMES
 *
 * The task calls itself NAME, writes N to that parameter of the module "calls" so many times,
 * and ends.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

struct job {
	char	name[16], parameter[16], n[16];
	int	times;
};

static void *work(void *argument)
{
	struct job *job = argument;
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/sys/module/calls/parameters/%s", job->parameter);
	fd = open(path, O_WRONLY);
	if (fd < 0 || prctl(PR_SET_NAME, job->name))
		err(1, "%s", path);
	while (job->times--) {
		if (write(fd, job->n, strlen(job->n)) < 0)
			err(1, "%s", path);
	}
	close(fd);
	free(job);
	return NULL;
}

int main(void)
{
	struct job job;
	char kind[8];

	while (scanf("%7s %15s %15s %15s %d", kind, job.name, job.parameter, job.n, &job.times) == 5) {
		struct job *copy = memcpy(malloc(sizeof(job)), &job, sizeof(job));
		pthread_t thread;

		if (!strcmp(kind, "thread")) {
			if (pthread_create(&thread, NULL, work, copy) || pthread_detach(thread))
				errx(1, "cannot start a thread");
		} else if (fork()) {
			free(copy);
		} else {
			work(copy);
			_exit(0);
		}
	}
	return 0;
}
