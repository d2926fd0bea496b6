// SPDX-License-Identifier: GPL-2.0
/*
 * threads N: N threads, one after another. Each calls itself "tI", writes the
 * marker "I", and ends. Run it in an instance's directory.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static int marker;

static void *visit(void *number)
{
	char name[16];
	int len = snprintf(name, sizeof(name), "t%ld", (long)number) - 1;

	if (prctl(PR_SET_NAME, name) || write(marker, name + 1, len) != len)
		err(1, "%s", name);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc != 2)
		errx(2, "usage: threads N");
	marker = open("trace_marker", O_WRONLY);
	if (marker < 0)
		err(1, "trace_marker");
	for (long i = 1; i <= atol(argv[1]); i++)
		if (pthread_create(&thread, NULL, visit, (void *)i) || pthread_join(thread, NULL))
			errx(1, "cannot run thread %ld", i);
	return 0;
}
