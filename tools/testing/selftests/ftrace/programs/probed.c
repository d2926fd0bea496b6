// SPDX-License-Identifier: GPL-2.0
/*
 * A program to put uprobes in.
 *
 * probed offsets	the file offsets of greet(), descend(), a semaphore and a number
 * probed greet N	call greet(i, "hello") for i from 1 to N; print what it sees of probes
 * probed descend N	call descend() N deep
 * probed map FILE	map FILE, and call greet() with its first page as the text
 * probed pmu		count its own calls through perf's "uprobe" PMU
 * probed dwell		the file offset of dwell(), which returns the time that it measured
 * probed dwell HOW	call it four deep. The innermost call then returns (plain), forks
 *			(fork), jumps back into the outermost (jump) or reads a byte (read).
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <link.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <linux/perf_event.h>

/* The kernel writes to it, which it can do only where the file is mapped. */
unsigned short semaphore __attribute__((section(".data")));
static const long number = 4242;

__attribute__((noipa)) long greet(long i, const char *text)
{
	return 2 * i + !text;
}

__attribute__((noipa)) long descend(long depth)
{
	/* A call that the compiler cannot make a loop of. */
	return depth > 1 ? depth / (descend(depth - 1) | 1) : 0;
}

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Each level sleeps for 50 ms before it goes on. */
__attribute__((noipa)) long dwell(int level, const char *how)
{
	static jmp_buf outermost;
	long start = now();

	usleep(50000);
	if (level == 1 && setjmp(outermost))
		return now() - start;
	if (level < 4)
		dwell(level + 1, how);
	else if (!strcmp(how, "jump"))
		longjmp(outermost, 1);
	else if (!strcmp(how, "fork") && fork())
		wait(NULL);
	else if (!strcmp(how, "read") && puts("waiting") && !fflush(stdout))
		getchar();
	return now() - start;
}

static int to_offset(struct dl_phdr_info *program, size_t size, void *place)
{
	unsigned long *at = place, address = *at - program->dlpi_addr;

	for (int i = 0; i < program->dlpi_phnum; i++) {
		const ElfW(Phdr) * part = &program->dlpi_phdr[i];

		if (part->p_type == PT_LOAD && address - part->p_vaddr < part->p_filesz)
			*at = address - part->p_vaddr + part->p_offset;
	}
	return 1;
}

static unsigned long offset_of(const void *thing)
{
	unsigned long at = (unsigned long)thing;

	dl_iterate_phdr(to_offset, &at);
	return at;
}

static void greet_often(long times)
{
	unsigned int in_file, in_memory = __atomic_load_n((unsigned int *)greet, __ATOMIC_RELAXED);
	FILE *self = fopen("/proc/self/exe", "r");

	if (!self || fseek(self, offset_of(greet), SEEK_SET) || !fread(&in_file, 4, 1, self))
		err(1, "reading myself");
	fclose(self);
	for (long i = 1; i <= times; i++)
		greet(i, "hello");
	printf("breakpoint=%d semaphore=%d\n", in_file != in_memory, semaphore);
	fflush(stdout);
}

static void greet_from(const char *path)
{
	const char *text = mmap(NULL, 1, PROT_READ, MAP_SHARED, open(path, O_RDONLY), 0);

	if (text == MAP_FAILED)
		err(1, "%s", path);
	greet(1, text);
}

static int open_pmu(const char *path, int on_return)
{
	FILE *type = fopen("/sys/bus/event_source/devices/uprobe/type", "r");
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = offset_of(&semaphore) << 32 | on_return,
		.uprobe_path = (unsigned long)path,
		.probe_offset = offset_of(greet),
	};

	if (!type || fscanf(type, "%u", &attr.type) != 1)
		err(1, "no uprobe PMU");
	fclose(type);
	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static void count_by_pmu(void)
{
	int events[] = { open_pmu("/proc/self/exe", 0), open_pmu("/proc/self/exe", 1) };
	long long count;

	greet_often(7);
	if (!fork())
		_exit(execl("/proc/self/exe", "probed", "greet", "100", NULL));
	wait(NULL);
	for (int i = 0; i < 2; i++) {
		if (read(events[i], &count, sizeof(count)) < 0)
			err(1, "reading a count");
		printf("count=%lld\n", count);
		close(events[i]);
	}
	greet_often(1);
	if (open_pmu("/no/such/file", 0) < 0)
		printf("%m\n");
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "offsets"))
		printf("%#lx %#lx %#lx %#lx\n", offset_of(greet), offset_of(descend),
		       offset_of(&semaphore), offset_of(&number));
	else if (argc == 2 && !strcmp(argv[1], "pmu"))
		count_by_pmu();
	else if (argc == 2 && !strcmp(argv[1], "dwell"))
		printf("%#lx\n", offset_of(dwell));
	else if (argc == 3 && !strcmp(argv[1], "dwell"))
		dwell(1, argv[2]);
	else if (argc == 3 && !strcmp(argv[1], "greet"))
		greet_often(atol(argv[2]));
	else if (argc == 3 && !strcmp(argv[1], "descend"))
		descend(atol(argv[2]));
	else if (argc == 3 && !strcmp(argv[1], "map"))
		greet_from(argv[2]);
	else
		errx(2, "usage: probed offsets | pmu | greet N | descend N | map FILE | dwell [HOW]");
	return 0;
}
