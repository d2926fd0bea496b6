// SPDX-License-Identifier: GPL-2.0
/*
 * announce DEFINITION
 *
 * Registers a user event. Then it prints the event's bit, at once and after each
 * line of its input. A line that is not empty names a file to try mapping first.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "user-events.h"

int main(int argc, char **argv)
{
	static unsigned int bits;
	struct user_reg reg = {
		.size = sizeof(reg), .enable_size = sizeof(bits), .enable_addr = (unsigned long)&bits,
		.name_args = (unsigned long)argv[1],
	};
	char line[256] = "";

	if (argc != 2)
		errx(2, "usage: announce DEFINITION");
	if (ioctl(open("/sys/kernel/tracing/user_events_data", O_RDWR), DIAG_IOCSREG, &reg))
		err(1, "%s", argv[1]);
	do {
		line[strcspn(line, "\n")] = '\0';
		if (*line)
			mmap(NULL, 1, PROT_READ, MAP_SHARED, open(line, O_RDONLY), 0);
		printf("%u\n", __atomic_load_n(&bits, __ATOMIC_RELAXED));
		fflush(stdout);
	} while (fgets(line, sizeof(line), stdin));
	return 0;
}
