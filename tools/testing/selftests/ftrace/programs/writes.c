// SPDX-License-Identifier: GPL-2.0
/*
 * writes --append|--truncate FILE TEXT...
 *
 * Opens FILE as >> or > does and hands it each TEXT in a write(2) of its own,
 * whereas a shell cuts its output at newlines. Prints "ok", or the name of the
 * first errno, which may come from close(2).
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int write_all(int fd, const char *text)
{
	while (*text) {
		ssize_t taken = write(fd, text, strlen(text));

		if (taken <= 0)
			return taken ? errno : ENODATA;
		text += taken;
	}
	return 0;
}

int main(int argc, char **argv)
{
	int fd, error;

	if (argc < 3) {
		fputs("usage: writes --append|--truncate FILE TEXT...\n", stderr);
		return 2;
	}
	fd = open(argv[2], O_WRONLY | (strcmp(argv[1], "--append") ? O_TRUNC : O_APPEND));
	error = fd < 0 ? errno : 0;
	for (int i = 3; i < argc && !error; i++)
		error = write_all(fd, argv[i]);
	if (!error && close(fd))
		error = errno;
	puts(error ? strerrorname_np(error) : "ok");
	return !!error;
}
