// SPDX-License-Identifier: GPL-2.0
/*
 * blktrace2 MASK FLAGS COMMAND: trace /dev/vda by BLKTRACESETUP2 while COMMAND runs, and print
 * each step of CPU 0 as "ACTION SECTOR BYTES". The build machine's headers may lack the layouts.
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/blktrace_api.h>
#include <linux/fs.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>

struct setup2 {
	char name[64];
	uint64_t mask;
	uint32_t buf_size, buf_nr;
	uint64_t start, end;
	uint32_t pid, flags;
	uint64_t reserved[11];
};

struct step2 {
	uint32_t magic, sequence;
	uint64_t time, sector;
	uint32_t bytes, pid;
	uint64_t action;
	uint32_t device, cpu;
	uint16_t error, extra;
	uint8_t padding[12];
};

int main(int argc, char **argv)
{
	struct setup2 setup = { .buf_size = 1 << 16, .buf_nr = 4 };
	int disk = open("/dev/vda", O_RDONLY);
	struct step2 step;
	char path[128];
	FILE *relay;

	if (argc != 4)
		errx(2, "usage: blktrace2 MASK FLAGS COMMAND");
	setup.mask = strtoull(argv[1], NULL, 0);
	setup.flags = atoi(argv[2]);
	if (ioctl(disk, _IOWR(0x12, 142, struct setup2), &setup))
		err(1, "setup");
	if (ioctl(disk, BLKTRACESTART) || system(argv[3]) || ioctl(disk, BLKTRACESTOP))
		err(1, "tracing");

	snprintf(path, sizeof(path), "/sys/kernel/debug/block/%s/trace0", setup.name);
	relay = fopen(path, "r");
	while (relay && fread(&step, sizeof(step), 1, relay)) {
		if (step.magic != (BLK_IO_TRACE_MAGIC | 8))
			errx(1, "a step starts with %#x", step.magic);
		printf("%" PRIx64 " %" PRIu64 " %u\n", step.action, step.sector, step.bytes);
		while (step.extra--)
			fgetc(relay);
	}
	if (relay)
		fclose(relay);
	return ioctl(disk, BLKTRACETEARDOWN);
}
