// SPDX-License-Identifier: GPL-2.0
/*
 * untouched-marker FILE
 *
 * Writes "abcd, never touched" to FILE from two pages that are not mapped in yet, and then
 * from memory that is only half there. Prints what each write(2) gave.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char text[] = "abcd, never touched";

static void mark(int marker, const char *from)
{
	ssize_t taken = write(marker, from, strlen(text));

	if (taken < 0)
		puts(strerrorname_np(errno));
	else
		printf("%zd\n", taken);
}

int main(int argc, char **argv)
{
	long page = sysconf(_SC_PAGESIZE), start = page - 8;
	int fd = memfd_create("marker", 0), marker;
	char *pages;

	if (argc != 2)
		errx(2, "usage: untouched-marker FILE");
	marker = open(argv[1], O_WRONLY);
	if (marker < 0 || pwrite(fd, text, sizeof(text), start) < 0)
		err(1, "%s", argv[1]);
	pages = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE, fd, 0);
	mark(marker, pages + start);
	munmap(pages + page, page);
	mark(marker, pages + start);
	return 0;
}
