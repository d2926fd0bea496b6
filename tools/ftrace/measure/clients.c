// SPDX-License-Identifier: GPL-2.0
/*
 * What one hit costs when perf or a BPF program listens. It needs no tool or
 * library, and prints "row value" lines like cost.c.
 */
#define _GNU_SOURCE
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "measure.h"

enum { LOOPS = 1000, PAGES = 512 };

static double idle;

static void do_getppid(void) { syscall(SYS_getppid); }

static double measure(void)
{
	double records;

	return time_step(do_getppid, LOOPS, 1, &records);
}

static void row(const char *prefix, const char *name, bool works)
{
	printf("%s", prefix);
	report(name, works, measure() - idle);
}

/* For this task, or with @cpu for all tasks there. */
static int open_event(const char *event, bool sample, int cpu)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr) };
	char path[128];
	FILE *f;

	snprintf(path, sizeof(path), "events/%s/id", event);
	f = fopen(path, "r");
	if (!f || fscanf(f, "%llu", &attr.config) != 1)
		return -1;
	fclose(f);
	attr.sample_period = sample;
	attr.sample_type = sample ? PERF_SAMPLE_RAW | PERF_SAMPLE_TIME | PERF_SAMPLE_TID : 0;
	return syscall(SYS_perf_event_open, &attr, cpu < 0 ? 0 : -1, cpu, -1, 0);
}

/* A program that returns 0. */
static int load(enum bpf_prog_type type, enum bpf_attach_type attach)
{
	struct bpf_insn code[] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K }, { .code = BPF_JMP | BPF_EXIT } };
	union bpf_attr attr = {};

	attr.prog_type = type;
	attr.expected_attach_type = attach;
	attr.insns = (long)code;
	attr.insn_cnt = 2;
	attr.license = (long)"GPL";
	return syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

static void rows_of_event(const char *prefix, const char *event, enum bpf_prog_type type)
{
	int fd = open_event(event, false, -1), program = load(type, 0);
	void *map;

	row(prefix, "_perf_count", fd >= 0);
	close(fd);

	fd = open_event(event, true, -1);
	map = mmap(NULL, (PAGES + 1) * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	row(prefix, "_perf_sample", map != MAP_FAILED);
	munmap(map, (PAGES + 1) * getpagesize());
	close(fd);

	fd = open_event(event, true, 0);
	row(prefix, "_bpf", !ioctl(fd, PERF_EVENT_IOC_SET_BPF, program));
	close(fd);
	close(program);
}

static void row_of_many_probes(const char *name, unsigned int flags)
{
	const char *symbol = GETPPID;
	union bpf_attr attr = {};
	int link;

	attr.link_create.prog_fd = load(BPF_PROG_TYPE_KPROBE, BPF_TRACE_KPROBE_MULTI);
	attr.link_create.attach_type = BPF_TRACE_KPROBE_MULTI;
	attr.link_create.kprobe_multi.flags = flags;
	attr.link_create.kprobe_multi.cnt = 1;
	attr.link_create.kprobe_multi.syms = (long)&symbol;
	link = syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof(attr));
	row("", name, link >= 0);
	close(link);
}

int main(void)
{
	if (chdir("/sys/kernel/tracing"))
		return perror("tracefs"), 1;
	idle = measure();
	rows_of_event("tracepoint", "raw_syscalls/sys_enter", BPF_PROG_TYPE_TRACEPOINT);
	rows_of_event("syscall", "syscalls/sys_enter_getppid", BPF_PROG_TYPE_TRACEPOINT);
	put("kprobe_events", "p:cost/a " GETPPID "\n");
	rows_of_event("kprobe", "cost/a", BPF_PROG_TYPE_KPROBE);
	put("kprobe_events", "r:cost/b " GETPPID "\n");
	rows_of_event("kretprobe", "cost/b", BPF_PROG_TYPE_KPROBE);
	put("kprobe_events", "\n");
	row_of_many_probes("kprobe_multi_bpf", 0);
	row_of_many_probes("kretprobe_multi_bpf", BPF_F_KPROBE_MULTI_RETURN);
	put("tracing_on", "1");
	return 0;
}
