// SPDX-License-Identifier: GPL-2.0
/*
 * Change the reserved memory of a buffer through /dev/mem, for the next boot to find.
 *
 *   persistent-buffer ADDRESS SIZE damage TEXT   flip a bit in the first place that holds TEXT
 *   persistent-buffer ADDRESS SIZE forge         leave a buffer as another kernel would have
 *
 * "forge" follows boottime-trace.rst and shares nothing with the kernel's source.
 * It writes version 1, which every later kernel must go on reading: never change it.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct label {
	uint64_t magic;
	uint32_t version, page_size, cpus, subs;
};

struct seal {
	uint64_t word, seq, maker, base;
};

static uint32_t add_up(uint32_t sum, const void *bytes, size_t len)
{
	for (size_t at = 0; at < len; at += 4) {
		uint32_t word;

		memcpy(&word, (const char *)bytes + at, 4);
		sum = (sum ^ word) * 0x9e3779b1;
		sum ^= sum >> 15;
	}
	return sum;
}

/* A marker of task 77 at 5 s, and a microsecond later a record of type 30. */
static void forge(char *memory, size_t size)
{
	const uint32_t records[] = {
		6, 5, 77, 0, 0, 0x67726f66, 0x000a6465,	/* "forged\n" */
		1000 << 5 | 3, 30, 77, 0x04030201,
	};
	uint32_t page_size = getpagesize(), cpus = sysconf(_SC_NPROCESSORS_CONF);
	uint32_t subs = (size - 2 * page_size) / cpus / (page_size + sizeof(struct seal));
	struct seal *seals = (struct seal *)(memory + sizeof(struct label));
	size_t used = (char *)(seals + cpus * subs) - memory;
	char *page = memory + (used + page_size - 1) / page_size * page_size;
	uint64_t stamp = 5000000000;
	uint32_t sum;

	*(struct label *)memory = (struct label){ 0x676e6972636172ff, 1, page_size, cpus, subs };
	for (uint32_t i = 0; i < cpus * subs; i++)
		seals[i].word = 0x6b6e616c62ffffff;

	memcpy(page, &stamp, 8);
	memcpy(page + 16, records, sizeof(records));
	seals[0] = (struct seal){ .seq = 9, .maker = 1, .base = 2 };
	sum = add_up(add_up(add_up(0, &seals[0].seq, 24), page, 8), page + 16, sizeof(records));
	seals[0].word = (uint64_t)sum << 32 | sizeof(records);
}

int main(int argc, char **argv)
{
	size_t size = argc > 3 ? strtoul(argv[2], NULL, 0) : 0;
	int fd = open("/dev/mem", O_RDWR);
	char *memory, *found;
	off_t address;

	if (!size)
		errx(2, "usage: persistent-buffer ADDRESS SIZE damage TEXT | forge");
	address = strtoul(argv[1], NULL, 0);
	memory = malloc(size);
	if (pread(fd, memory, size, address) != (ssize_t)size)
		err(1, "reading /dev/mem");

	if (argc == 4) {
		forge(memory, size);
	} else {
		found = memmem(memory, size, argv[4], strlen(argv[4]));
		if (!found)
			errx(1, "'%s' is not there", argv[4]);
		*found ^= 1;
	}
	if (pwrite(fd, memory, size, address) != (ssize_t)size)
		err(1, "writing /dev/mem");
	return 0;
}
