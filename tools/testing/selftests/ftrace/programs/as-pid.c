// SPDX-License-Identifier: GPL-2.0
/* as-pid PID COMMAND...: runs COMMAND in a child that has the number PID. */
#include <err.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	pid_t pid = argc > 2 ? atoi(argv[1]) : 0;
	struct clone_args args = {
		.exit_signal = SIGCHLD, .set_tid = (unsigned long)&pid, .set_tid_size = 1,
	};
	int status;

	if (!pid)
		errx(2, "usage: as-pid PID COMMAND...");
	if (!syscall(SYS_clone3, &args, sizeof(args))) {
		execvp(argv[2], argv + 2);
		err(1, "%s", argv[2]);
	}
	if (waitpid(pid, &status, 0) != pid)
		err(1, "pid %d", pid);
	return !!status;
}
