// SPDX-License-Identifier: GPL-2.0
/* Runs the command. Its process waits on a socket until the tracer knows its pid. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "flame.h"

static const char *program;
static pid_t child;
static int child_fd;

/* If the parent fails first, the socket closes and the command never runs. */
static _Noreturn void wait_and_run(int parent, char **argv)
{
	char go;

	if (read(parent, &go, 1) == 1) {
		execvp(argv[0], argv);
		send(parent, &errno, sizeof(errno), MSG_NOSIGNAL);
	}
	_exit(STATUS_FAILED);
}

/* Return: the pid that the command will have. */
int command_prepare(char **argv)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die("cannot make a socket pair: %m");
	program = argv[0];
	child = fork();
	if (child < 0)
		die("cannot fork: %m");
	if (!child) {
		close(ends[0]);
		wait_and_run(ends[1], argv);
	}
	close(ends[1]);
	child_fd = ends[0];
	return child;
}

void command_start(void)
{
	int err;

	if (write(child_fd, "", 1) == 1 && read(child_fd, &err, sizeof(err)) == sizeof(err)) {
		const char *ending = strrchr(program, '.');

		say("cannot run %s: %s%s", program, strerror(err),
		    ending && !strcmp(ending, ".dat") ? "; a trace.dat is read with --input" : "");
		exit(err == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
	}
	close(child_fd);
}

/* *@status becomes the exit status, as a shell would report it. */
bool command_ended(int *status)
{
	int how;

	if (waitpid(child, &how, WNOHANG) != child)
		return false;
	*status = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
	child = 0;
	return true;
}

void command_signal(int signal)
{
	if (child)
		kill(child, signal);
}
