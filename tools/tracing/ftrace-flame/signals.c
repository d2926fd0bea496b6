// SPDX-License-Identifier: GPL-2.0
/* A signal only asks us to stop. We restore the settings, write the picture and re-raise it. */
#include <stdlib.h>

#include "flame.h"

atomic_int stop_signal, stop_requests, stop_from_terminal;

/* timeout(1), for one, sends its signal both to us and to our group. */
static bool is_echo(const siginfo_t *info)
{
	static u64 first;

	if (!stop_requests)
		first = monotonic_ns();
	return stop_requests && info->si_code == SI_USER && monotonic_ns() - first < NSEC_PER_SEC;
}

static void note_stop(int signal, siginfo_t *info, void *context)
{
	/* The next one also ends a write that is stuck. */
	struct sigaction impatient = { .sa_sigaction = note_stop, .sa_flags = SA_SIGINFO };

	if (is_echo(info))
		return;
	stop_signal = signal;
	stop_from_terminal = info->si_code == SI_KERNEL && signal != SIGHUP;
	stop_requests++;
	sigaction(signal, &impatient, NULL);
}

static void wake_up(int signal)
{
}

void signals_catch(void)
{
	static const int stops[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2 };
	struct sigaction stop = { .sa_sigaction = note_stop, .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sigaction before;

	/* What nohup ignores stays ignored. */
	for (size_t i = 0; i < COUNT_OF(stops); i++) {
		if (!sigaction(stops[i], NULL, &before) && before.sa_handler != SIG_IGN)
			sigaction(stops[i], &stop, NULL);
	}
	signal(SIGCHLD, wake_up);
	/* These two become errors of write(). */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

/* Die of the signal, if there was one: that is how a shell knows to end its loop. */
void signals_reraise(void)
{
	if (!stop_signal)
		return;
	signal(stop_signal, SIG_DFL);
	raise(stop_signal);
}
