// SPDX-License-Identifier: GPL-2.0
/*
 * hold map FILE COMMAND...
 * hold perf ID_FILE COMMAND...
 * hold epoll FILE COMMAND...
 *
 * Runs COMMAND while a trace_pipe_raw is mapped, while perf counts an event, or
 * while a file is in an epoll set.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "text-files.h"

static int map(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	return mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED ? -1 : close(fd);
}

static int count(const char *path)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr) };
	char id[TEXT];

	attr.config = atoi(get(path, id));
	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static int watch(const char *path)
{
	struct epoll_event event = { EPOLLIN };

	return epoll_ctl(epoll_create1(EPOLL_CLOEXEC), EPOLL_CTL_ADD, open(path, O_RDONLY | O_CLOEXEC), &event);
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 4)
		errx(2, "usage: hold map|perf|epoll FILE COMMAND...");
	if ((!strcmp(argv[1], "map") ? map : !strcmp(argv[1], "perf") ? count : watch)(argv[2]) < 0)
		err(1, "%s", argv[2]);
	if (!fork()) {
		execvp(argv[3], argv + 3);
		err(127, "%s", argv[3]);
	}
	return wait(&status) < 0 || status;
}
