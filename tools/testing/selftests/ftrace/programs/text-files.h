/* SPDX-License-Identifier: GPL-2.0 */
/* A write to a file that gives its errno, and a whole file as text. */
#ifndef _TEXT_FILES_H
#define _TEXT_FILES_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TEXT 8192
#define ADD(text, fmt...) sprintf((text) + strlen(text), fmt)

static inline int put(const char *path, const char *text, int how)
{
	int fd = open(path, O_WRONLY | how), error = 0;

	if (fd < 0)
		return errno;
	if (write(fd, text, strlen(text)) < 0)
		error = errno;
	return close(fd) && !error ? errno : error;
}

static inline char *get(const char *path, char text[TEXT])
{
	FILE *file = fopen(path, "r");

	text[fread(text, 1, TEXT - 1, file)] = '\0';
	fclose(file);
	return text;
}

#endif /* _TEXT_FILES_H */
