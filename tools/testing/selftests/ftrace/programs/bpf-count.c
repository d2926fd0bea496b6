// SPDX-License-Identifier: GPL-2.0
/*
 * bpf-count raw TRACEPOINT | entry FUNCTION... | return FUNCTION...
 *
 * Attaches a counting BPF program as a raw tracepoint or by a kprobe_multi
 * link, calls kill(2) 25 times, and prints how often it ran for this process
 * meanwhile.
 *
 * bpf-count pmu TYPE NAME OFFSET [SEMAPHORE]
 *
 * Attaches one that calls bpf_trace_printk() through the kprobe or uprobe PMU
 * of that type, and first prints what BPF_TASK_FD_QUERY says of the probe.
 */
#define _GNU_SOURCE
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/bpf.h>
#include <linux/perf_event.h>

#define BPF(command, fields...) ({						\
	union bpf_attr attr;							\
	int fd;									\
										\
	memset(&attr, 0, sizeof(attr));						\
	fields;									\
	fd = syscall(SYS_bpf, command, &attr, sizeof(attr));			\
	if (fd < 0)								\
		err(1, #command);						\
	fd;									\
})

static int load(const struct bpf_insn *code, size_t size, enum bpf_prog_type type,
		enum bpf_attach_type attach)
{
	return BPF(BPF_PROG_LOAD, attr.prog_type = type, attr.expected_attach_type = attach,
		   attr.insns = (unsigned long)code, attr.insn_cnt = size / sizeof(*code),
		   attr.license = (unsigned long)"GPL");
}

static int load_counter(int map, enum bpf_prog_type type, enum bpf_attach_type attach)
{
	const struct bpf_insn code[] = {
		{ BPF_JMP | BPF_CALL, .imm = BPF_FUNC_get_current_pid_tgid },
		{ BPF_JMP32 | BPF_JNE | BPF_K, BPF_REG_0, .off = 4, .imm = getpid() },
		{ BPF_LD | BPF_IMM | BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, .imm = map }, {},
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_2, .imm = 1 },
		{ BPF_STX | BPF_ATOMIC | BPF_DW, BPF_REG_1, BPF_REG_2, .imm = BPF_ADD },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0 },
		{ BPF_JMP | BPF_EXIT },
	};

	return load(code, sizeof(code), type, attach);
}

static int load_speaker(void)
{
	const struct bpf_insn code[] = {
		{ BPF_ST | BPF_MEM | BPF_W, BPF_REG_10, .off = -8, .imm = 'h' | 'i' << 8 | '\n' << 16 },
		{ BPF_ALU64 | BPF_MOV | BPF_X, BPF_REG_1, BPF_REG_10 },
		{ BPF_ALU64 | BPF_ADD | BPF_K, BPF_REG_1, .imm = -8 },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_2, .imm = 4 },
		{ BPF_JMP | BPF_CALL, .imm = BPF_FUNC_trace_printk },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0 },
		{ BPF_JMP | BPF_EXIT },
	};

	return load(code, sizeof(code), BPF_PROG_TYPE_KPROBE, 0);
}

static void attach_by_pmu(char **words, int count)
{
	struct perf_event_attr probe = {
		.type = atoi(words[0]), .size = sizeof(probe), .config1 = (unsigned long)words[1],
		.config2 = strtoul(words[2], NULL, 0),
		.config = count > 3 ? strtoul(words[3], NULL, 0) << 32 : 0,
	};
	int event = syscall(SYS_perf_event_open, &probe, 0, -1, -1, 0);
	char name[256];
	union bpf_attr query = {
		.task_fd_query = { getpid(), event, .buf_len = sizeof(name), (unsigned long)name },
	};

	if (event < 0 || ioctl(event, PERF_EVENT_IOC_SET_BPF, load_speaker()) ||
	    syscall(SYS_bpf, BPF_TASK_FD_QUERY, &query, sizeof(query.task_fd_query)))
		err(1, "%s", words[1]);
	printf("%u %s %llu ", query.task_fd_query.fd_type, name, query.task_fd_query.probe_offset);
	if (count > 3)
		printf("%llu ", query.task_fd_query.probe_addr);
}

static void attach(int map, const char *how, char **names, int count)
{
	int program;

	if (!strcmp(how, "pmu") && count >= 3) {
		attach_by_pmu(names, count);
		return;
	}
	if (!strcmp(how, "raw")) {
		program = load_counter(map, BPF_PROG_TYPE_RAW_TRACEPOINT, 0);
		BPF(BPF_RAW_TRACEPOINT_OPEN, attr.raw_tracepoint.prog_fd = program,
		    attr.raw_tracepoint.name = (unsigned long)names[0]);
		return;
	}
	program = load_counter(map, BPF_PROG_TYPE_KPROBE, BPF_TRACE_KPROBE_MULTI);
	BPF(BPF_LINK_CREATE, attr.link_create.prog_fd = program,
	    attr.link_create.attach_type = BPF_TRACE_KPROBE_MULTI,
	    attr.link_create.kprobe_multi.flags = strcmp(how, "return") ? 0 : BPF_F_KPROBE_MULTI_RETURN,
	    attr.link_create.kprobe_multi.syms = (unsigned long)names,
	    attr.link_create.kprobe_multi.cnt = count);
}

int main(int argc, char **argv)
{
	pid_t self = getpid();
	long *count;
	int map;

	if (argc < 3)
		errx(2, "usage: bpf-count raw TRACEPOINT | entry FUNCTION... | return FUNCTION...");
	map = BPF(BPF_MAP_CREATE, attr.map_type = BPF_MAP_TYPE_ARRAY, attr.key_size = 4,
		  attr.value_size = 8, attr.max_entries = 1, attr.map_flags = BPF_F_MMAPABLE);
	count = mmap(NULL, sizeof(*count), PROT_READ | PROT_WRITE, MAP_SHARED, map, 0);
	if (count == MAP_FAILED)
		err(1, "mmap");
	attach(map, argv[1], argv + 2, argc - 2);

	*count = 0;
	for (int i = 0; i < 25; i++)
		kill(self, 0);
	printf("%ld\n", *count);
	return 0;
}
