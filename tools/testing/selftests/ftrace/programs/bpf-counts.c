// SPDX-License-Identifier: GPL-2.0
/*
 * bpf-counts HOW PLACES COMMAND: run the shell command with a BPF program attached, and print
 * how often the program ran. HOW is "fentry" or "fexit", for one program on all the functions
 * PLACES, or "sleepable", for the event whose number PLACES is.
 */
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From Linux 7.3, which this machine's headers may predate. */
enum { FENTRY_MULTI = 59, FEXIT_MULTI };

struct multi_link_attr {
	__u32 program, target, type, flags;
	__u64 ids, cookies;
	__u32 count, padding;
};

static int must(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

/* The program adds 1 to the only value of @map, and returns 0. */
static int load_counter(int map, enum bpf_prog_type type, int attach_type, int flags)
{
	LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = attach_type,
		    .prog_flags = flags);
	const struct bpf_insn code[] = {
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, 0, map }, {},
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_2, 0, 0, 1 },
		{ BPF_STX | BPF_DW | BPF_ATOMIC, BPF_REG_1, BPF_REG_2, 0, BPF_ADD },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0 },
		{ BPF_JMP | BPF_EXIT },
	};

	return must(bpf_prog_load(type, NULL, "GPL", code, sizeof(code) / sizeof(*code), &options),
		    "loading the program");
}

static void attach_to_functions(int map, int type, char *names)
{
	const struct btf *btf = btf__load_vmlinux_btf();
	static __u32 ids[64];
	struct multi_link_attr attr = {
		load_counter(map, BPF_PROG_TYPE_TRACING, type, 0), .type = type, .ids = (long)ids,
	};

	for (const char *name; attr.count < 64 && (name = strsep(&names, ","));)
		ids[attr.count++] = must(btf__find_by_name_kind(btf, name, BTF_KIND_FUNC), name);
	must(syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof(attr)), "attaching the program");
}

static void attach_to_event(int map, int id)
{
	struct perf_event_attr attr = { PERF_TYPE_TRACEPOINT, sizeof(attr), id };
	int event = must(syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0), "opening the event");

	must(ioctl(event, PERF_EVENT_IOC_SET_BPF,
		   load_counter(map, BPF_PROG_TYPE_TRACEPOINT, 0, BPF_F_SLEEPABLE)),
	     "attaching the program");
}

int main(int argc, char **argv)
{
	int map = must(bpf_map_create(BPF_MAP_TYPE_ARRAY, NULL, 4, 8, 1, NULL), "making the map");
	unsigned long long count;

	if (argc != 4)
		errx(2, "usage: bpf-counts fentry|fexit|sleepable PLACES COMMAND");
	if (!strcmp(argv[1], "sleepable"))
		attach_to_event(map, atoi(argv[2]));
	else
		attach_to_functions(map, strcmp(argv[1], "fexit") ? FENTRY_MULTI : FEXIT_MULTI, argv[2]);
	if (system(argv[3]))
		errx(1, "the command failed");
	must(bpf_map_lookup_elem(map, &(int){ 0 }, &count), "reading the count");
	return printf("%llu\n", count) < 0;
}
