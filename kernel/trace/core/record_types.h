/* SPDX-License-Identifier: GPL-2.0 */
/* The tracers' own records. Clients know these numbers and layouts from events/ftrace/. */
#ifndef _TRACE_CORE_RECORD_TYPES_H
#define _TRACE_CORE_RECORD_TYPES_H

#include <linux/trace_events.h>

enum record_type {
	RECORD_FUNCTION		= 1,
	RECORD_SWITCH		= 2,
	RECORD_WAKEUP		= 3,
	RECORD_KERNEL_STACK	= 4,
	RECORD_PRINT		= 5,
	RECORD_BPRINT		= 6,
	RECORD_MMIO_RW		= 7,
	RECORD_MMIO_MAP		= 8,
	RECORD_BRANCH		= 9,
	RECORD_GRAPH_EXIT	= 10,
	RECORD_GRAPH_ENTRY	= 11,
	RECORD_USER_STACK	= 12,
	RECORD_BLK		= 13,	/* a struct blk_io_trace */
	RECORD_BPUTS		= 14,
	RECORD_HWLAT		= 15,
	RECORD_OSNOISE		= 16,
	RECORD_TIMERLAT		= 17,
	RECORD_RAW_DATA		= 18,
	RECORD_FUNC_REPEATS	= 19,
	RECORD_FIRST_EVENT	= 20,
};

struct function_record {
	struct trace_entry ent;
	unsigned long ip;
	unsigned long parent_ip;
};

/* A call's first arguments, as their registers had them. */
#define RECORD_ARGUMENTS 6

/* The same type of record, told apart by its size. */
struct function_args_record {
	struct function_record call;
	unsigned long args[RECORD_ARGUMENTS];
};

struct repeats_record {
	struct trace_entry ent;
	unsigned long ip;
	unsigned long parent_ip;
	u16 count;
	u16 top_delta_ts;	/* 48 bits: how long ago the last of the calls was */
	u32 bottom_delta_ts;
};

/* For a wakeup, "prev" is the waker. States are indexes for task_index_to_char(). */
struct switch_record {
	struct trace_entry ent;
	unsigned int prev_pid, next_pid, next_cpu;
	unsigned char prev_prio, prev_state, next_prio, next_state;
};

struct graph_entry_record {
	struct trace_entry ent;
	unsigned long func;
	int depth;
} __packed __aligned(4);

/* Likewise an entry. Its format file counts @caller as one more of @args. */
struct graph_detailed_record {
	struct graph_entry_record entry;
	u16 shows_args, shows_caller;
	unsigned long args[RECORD_ARGUMENTS];
	unsigned long caller;
};

struct graph_exit_record {
	struct trace_entry ent;
	unsigned long func;
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
	unsigned long retval;
#endif
	int depth;
	unsigned int overrun;
	unsigned long long calltime;
	unsigned long long rettime;
};

/* What the format files declare. A kernel stack has as many callers as it needs. */
#define STACK_RECORD_CALLERS 8

struct kernel_stack_record {
	struct trace_entry ent;
	int size;
	u32 pad;
	unsigned long caller[];
};

struct user_stack_record {
	struct trace_entry ent;
	unsigned int tgid;
	u32 pad;
	unsigned long caller[STACK_RECORD_CALLERS];
};

struct print_record {
	struct trace_entry ent;
	unsigned long ip;
	char buf[];
};

struct bprint_record {
	struct trace_entry ent;
	unsigned long ip;
	const char *fmt;
	u32 buf[];
};

struct bputs_record {
	struct trace_entry ent;
	unsigned long ip;
	const char *str;
};

struct raw_data_record {
	struct trace_entry ent;
	unsigned int id;
	char buf[];
};

struct mmio_rw_record {
	struct trace_entry ent;
	resource_size_t phys;
	unsigned long value, pc;
	int map_id;
	unsigned char opcode, width;
	u8 pad[2];
};

struct mmio_map_record {
	struct trace_entry ent;
	resource_size_t phys;
	unsigned long virt, len;
	int map_id;
	unsigned char opcode;
	u8 pad[3];
};

struct branch_record {
	struct trace_entry ent;
	unsigned int line;
	char func[31], file[21];
	char correct, constant;
	u16 pad;
};

/* Durations are in microseconds. The time of day is that of the first gap. */
struct hwlat_record {
	struct trace_entry ent;
	u64 duration, outer_duration, nmi_total_ts;
	s64 tv_sec;
	long tv_nsec;
	unsigned int nmi_count, seqnum, count;
	u32 pad;
};

/* In microseconds. */
struct osnoise_record {
	struct trace_entry ent;
	u64 noise, runtime, max_sample;
	unsigned int hw_count, nmi_count, irq_count, softirq_count, thread_count;
	u32 pad;
};

enum timerlat_context { TIMERLAT_IRQ, TIMERLAT_THREAD, TIMERLAT_USER_RETURN };

struct timerlat_record {
	struct trace_entry ent;
	unsigned int seqnum;
	int context;
	u64 timer_latency;	/* in nanoseconds */
};

#endif /* _TRACE_CORE_RECORD_TYPES_H */
