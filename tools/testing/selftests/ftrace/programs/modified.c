// SPDX-License-Identifier: GPL-2.0
/* modified FILE COMMAND...: succeeds if inotify reports a change to FILE within 10 s of COMMAND. */
#include <poll.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct pollfd watch = { .fd = inotify_init(), .events = POLLIN };

	if (argc < 3 || inotify_add_watch(watch.fd, argv[1], IN_MODIFY) < 0)
		return 2;
	if (!fork())
		return execvp(argv[2], argv + 2);
	wait(NULL);
	return poll(&watch, 1, 10000) != 1;
}
