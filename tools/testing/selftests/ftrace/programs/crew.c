// SPDX-License-Identifier: GPL-2.0
/*
 * crew: a process that does as its standard input says, and answers each line with "done".
 *
 *	poke N	a new thread calls kill(2) N times
 *	fork N	so does a child process
 *	wake N	N new threads are woken at once, and each then works for 2 ms
 */
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAX_THREADS 64

static pthread_barrier_t start;

static void *poke(void *count)
{
	for (long i = 0; i < (long)count; i++)
		kill(getpid(), 0);
	return NULL;
}

static void *work(void *unused)
{
	struct timespec used = {};

	pthread_barrier_wait(&start);
	while (used.tv_nsec < 2000000)
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return NULL;
}

static void in_threads(void *(*job)(void *arg), long arg, long count)
{
	pthread_t threads[MAX_THREADS];

	if (count > MAX_THREADS)
		errx(2, "at most %d threads", MAX_THREADS);
	pthread_barrier_init(&start, NULL, count);
	for (int i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, job, (void *)arg))
			errx(1, "cannot start a thread");
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

int main(void)
{
	char order[8];
	long count;

	while (scanf("%7s %ld", order, &count) == 2) {
		if (!strcmp(order, "poke")) {
			in_threads(poke, count, 1);
		} else if (!strcmp(order, "wake")) {
			in_threads(work, 0, count);
		} else if (!fork()) {
			poke((void *)count);
			_exit(0);
		}
		wait(NULL);
		puts("done");
		fflush(stdout);
	}
	return 0;
}
