// SPDX-License-Identifier: GPL-2.0
/*
 * use-page SOURCE read|write|list PATH
 *
 * Makes one such system call on PATH, whose buffer is a page of SOURCE that has yet to be touched.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SIZE 200

int main(int argc, char **argv)
{
	void *page;
	int fd;

	if (argc != 4)
		errx(2, "usage: use-page SOURCE read|write|list PATH");
	page = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, open(argv[1], O_RDWR), 0);
	fd = open(argv[3], strcmp(argv[2], "write") ? O_RDONLY : O_WRONLY);
	if (page == MAP_FAILED || fd < 0)
		err(1, "%s", argv[fd < 0 ? 3 : 1]);
	if (!strcmp(argv[2], "list"))
		return getdents64(fd, page, SIZE) < 0;
	return (strcmp(argv[2], "write") ? read(fd, page, SIZE) : write(fd, page, SIZE)) < 0;
}
