// SPDX-License-Identifier: GPL-2.0
/*
 * stale-bytes ring | perf
 *
 * Fills memory that the tracer will use again with a pattern, and then looks for
 * that in what the tracer hands out. Runs in /sys/kernel/tracing, on one CPU.
 *
 * ring: the pattern is in free pages. A new instance is read, spliced and mapped.
 * perf: it is in root's records. An ordinary user samples their own system calls,
 *	 and must find neither the pattern nor an address of the kernel.
 */
#define _GNU_SOURCE
#include <err.h>
#include <grp.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "mapped-ring.h"
#include "text-files.h"

#define PATTERN	'Z'
#define NOBODY	65534
#define RAW	"per_cpu/cpu0/trace_pipe_raw"
#define CALLS	20

static long page;

static void set(const char *path, const char *text)
{
	errno = put(path, text, O_APPEND);
	if (errno)
		err(1, "%s", path);
}

static void must_be_clean(const char *what, const void *bytes, size_t len)
{
	if (memmem(bytes, len, (char[]){ PATTERN, PATTERN, PATTERN, PATTERN }, 4))
		errx(1, "%s has stale bytes", what);
}

static void spoil_free_pages(void)
{
	size_t len = 32 << 20;
	char *memory = mmap(NULL, len, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	munmap(memset(memory, PATTERN, len), len);
}

/* Of every length, so that records have every amount of padding. */
static void write_markers(void)
{
	for (int i = 0; i < page / 10; i++)
		set("trace_marker", &"abcdefghijklmnopq"[i % 17]);
}

static void check_page(const char *what, int fd)
{
	char *bytes = alloca(page);
	long used;

	if (read(fd, bytes, page) != page)
		err(1, "%s", what);
	must_be_clean(what, bytes, page);
	used = 16 + (*(uint32_t *)(bytes + 8) & 0xfffff);
	if (used == 16)
		errx(1, "%s has no records", what);
	while (used < page)
		if (bytes[used++])
			errx(1, "%s has a byte after its records", what);
}

static void check_mapping(int fd)
{
	struct meta *meta = mmap(NULL, page, PROT_READ, MAP_SHARED, fd, 0);
	size_t len;
	void *all;

	if (meta == MAP_FAILED)
		err(1, "mmap");
	len = meta->page_size + (size_t)meta->nr_subbufs * meta->subbuf_size;
	all = mmap(NULL, len, PROT_READ, MAP_SHARED, fd, 0);
	if (all == MAP_FAILED)
		err(1, "mmap");
	must_be_clean("the mapping", all, len);
}

static void check_ring(void)
{
	int fd, pipes[2];

	spoil_free_pages();
	if (mkdir("instances/stale", 0700) || chdir("instances/stale") || pipe(pipes))
		err(1, "instances/stale");
	spoil_free_pages();
	set("buffer_size_kb", "2000");
	write_markers();

	spoil_free_pages();
	fd = open(RAW, O_RDONLY | O_NONBLOCK);
	if (splice(fd, NULL, pipes[1], NULL, page, 0) != page)
		err(1, "splice");
	check_page("a spliced page", pipes[0]);
	check_page("a full page", fd);
	check_page("the last page", fd);
	write_markers();
	check_mapping(fd);
}

/* A marker with a trigger is copied to where events are put together. */
static void spoil_scratch(int marker)
{
	char text[1024];

	if (write(marker, memset(text, PATTERN, sizeof(text)), sizeof(text)) < 0)
		err(1, "trace_marker");
}

static struct perf_event_mmap_page *start_sampling(int id)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr), .config = id, .sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW,
		.exclude_kernel = 1, .exclude_callchain_kernel = 1,
	};
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	void *ring;

	if (fd < 0)
		return NULL;
	ring = mmap(NULL, 17 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	return ring;
}

static int check_samples(const char *event, const struct perf_event_mmap_page *ring)
{
	const uint64_t *word = (void *)ring + page, *end = (void *)word + ring->data_head;
	int samples = 0;

	while (word < end) {
		const struct perf_event_header *header = (void *)word;

		/* The address, the number of callers, and those with the marks between them. */
		for (int i = 1; header->type == PERF_RECORD_SAMPLE && i < 3 + word[2]; i++)
			if ((int64_t)word[i] < 0 && word[i] < PERF_CONTEXT_MAX)
				errx(1, "%s shows the kernel's address %#lx", event, word[i]);
		/* Not the callers: without frame pointers they are anything on this program's stack. */
		if (header->type == PERF_RECORD_SAMPLE) {
			must_be_clean(event, &word[3 + word[2]], header->size - (3 + word[2]) * sizeof(*word));
			samples++;
		}
		word += header->size / sizeof(*word);
	}
	return samples;
}

static void sample(const char *event, int marker)
{
	struct perf_event_mmap_page *ring;
	char path[256], id[TEXT];
	int status;

	snprintf(path, sizeof(path), "events/%s/id", event);
	get(path, id);
	if (fork()) {
		if (wait(&status) < 0 || status)
			exit(1);
		return;
	}
	if (setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY))
		err(1, "setuid");
	ring = start_sampling(atoi(id));
	for (int i = 0; ring && i < CALLS; i++) {
		spoil_scratch(marker);
		syscall(SYS_mkdirat, AT_FDCWD, &"///////"[i % 7], 0);
	}
	if (ring)
		printf("%s %d\n", event, check_samples(event, ring));
	else
		printf("%s %s\n", event, strerrorname_np(errno));
	exit(0);
}

static void check_perf(void)
{
	int marker = open("trace_marker", O_WRONLY);

	set("events/ftrace/print/trigger", "traceon");
	sample("syscalls/sys_enter_mkdirat", marker);
	sample("syscalls/sys_exit_mkdirat", marker);
	sample("raw_syscalls/sys_enter", marker);
	sample("kmem/kmem_cache_alloc", marker);
	set("events/ftrace/print/trigger", "!traceon");
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: stale-bytes ring|perf");
	page = sysconf(_SC_PAGESIZE);
	(strcmp(argv[1], "ring") ? check_perf : check_ring)();
	return 0;
}
