// SPDX-License-Identifier: GPL-2.0
/* Calls chroot(2) with a path in a page that is not mapped in yet, then with a bad address. */
#define _GNU_SOURCE
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	static const char path[] = "/never/touched";
	int fd = memfd_create("path", 0);

	if (write(fd, path, sizeof(path)) < 0)
		return 1;
	syscall(SYS_chroot, mmap(NULL, sizeof(path), PROT_READ, MAP_PRIVATE, fd, 0));
	syscall(SYS_chroot, 1L);
	return 0;
}
