// SPDX-License-Identifier: GPL-2.0
/*
 * getcwds GOOD BAD SWITCH: calls getcwd(2) GOOD times in a directory that exists and
 * BAD times after removing it. The file SWITCH is written 1 before, and 0 after.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int successes(int calls)
{
	char path[64];
	int good = 0;

	while (calls--)
		good += syscall(SYS_getcwd, path, sizeof(path)) > 0;
	return good;
}

int main(int argc, char **argv)
{
	char dir[] = "/tmp/getcwdsXXXXXX";
	int fd = argc == 4 ? open(argv[3], O_WRONLY) : -1;

	if (fd < 0 || !mkdtemp(dir) || chdir(dir) || write(fd, "1", 1) != 1)
		return 2;
	if (successes(atoi(argv[1])) != atoi(argv[1]) || rmdir(dir) || successes(atoi(argv[2])))
		return 1;
	return write(fd, "0", 1) != 1;
}
