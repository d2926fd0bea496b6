/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fast trampolines. Where the tracer "function" or "function_graph" is the only callback of a
 * site, and has no option that needs C, the site goes to a trampoline that writes the record
 * by itself. It is given the ->fast_data of the ftrace_ops. If it finds anything unusual before
 * it has reserved, it "declines": it undoes what it did, and the call goes to C.
 *
 * Each architecture has them in ftrace_fast.S. This header is all that they know of the tracer.
 * kernel/trace/tracers/fast/layout.c checks every number here against its original.
 */
#ifndef _LINUX_FTRACE_FAST_H
#define _LINUX_FTRACE_FAST_H

#include <linux/trace_host.h>

/* struct rb_cpu_state, and struct ring_buffer */
#define FAST_STATE_DISABLED	0
#define FAST_STATE_BUFFER	8
#define FAST_STATE_RB		16
#define FAST_RB_OWNER		8
#define FAST_STOPPED		(~0x78)
#define FAST_HINTS		0x60

/* struct rb_cpu_buffer */
#define FAST_TAIL		0
#define FAST_CALL_LIMIT		8
#define FAST_PAGE		16
#define FAST_RECORDS		24
#define FAST_ATTENTION		32
#define FAST_STATE		40
#define FAST_OWN_TS		48
#define FAST_LINE		56
#define FAST_LAST_TS		(FAST_LINE + FAST_LINE_SIZE)
#ifdef CONFIG_X86
#define FAST_LINE_SIZE		16
#define FAST_HOST_OFFSET	8	/* in struct cyc2ns */
#else
#define FAST_LINE_SIZE		32
#define FAST_LINE_SHIFT		12
#endif

/* The ring buffer's protocol, and the format of a sub-buffer */
#define FAST_ENTER		0x3000000
#define FAST_DELTA_MAX		0x7ffffff
#define FAST_TYPE_BITS		5
#define FAST_PAGE_COMMIT	8
#define FAST_PAGE_DATA		16

/* struct trace_array, struct pid_filter and struct pid_verdicts */
#define FAST_FUNCTION_PIDS	8
#define FAST_PIDS_VERSION	0
#define FAST_PIDS_VERDICTS	8
#define FAST_PIDS_SKIPPED	0
#define FAST_PIDS_PASSED	8

/* Records. Offsets and lengths count the ring buffer's header of 4 bytes. */
#define FAST_ENT_FLAGS		6
#define FAST_ENT_DEPTHS		7
#define FAST_ENT_PID		8

#define FAST_CALL_TYPE		1
#define FAST_CALL_IP		12
#define FAST_CALL_PARENT	20
#define FAST_CALL_LENGTH	28

#define FAST_ENTRY_TYPE		11
#define FAST_ENTRY_FUNC		12
#define FAST_ENTRY_DEPTH	20
#define FAST_ENTRY_LENGTH	(24 + 4 * TRACE_GRAPH_LONG_DEPTH)

#define FAST_EXIT_TYPE		10
#define FAST_EXIT_FUNC		12
#ifdef CONFIG_FUNCTION_GRAPH_RETVAL
#define FAST_EXIT_RETVAL	20
#define FAST_EXIT_DEPTH		28
#else
#define FAST_EXIT_DEPTH		20
#endif
#define FAST_EXIT_OVERRUN	(FAST_EXIT_DEPTH + 4)
#define FAST_EXIT_CALLTIME	(FAST_EXIT_DEPTH + 8)
#define FAST_EXIT_RETTIME	(FAST_EXIT_DEPTH + 16)
#define FAST_EXIT_LENGTH	(FAST_EXIT_DEPTH + 24)

/* The first eight bytes of a record, without its time, flags and depths. */
#define FAST_HEAD(type, length)	(((type) << 32) + (length) / 4 - 1)

#define FAST_FLAG_IRQS_OFF		0x01
#define FAST_FLAG_NEED_RESCHED_LAZY	0x02
#define FAST_FLAG_NEED_RESCHED		0x04
#define FAST_FLAG_HARDIRQ		0x08
#define FAST_FLAG_SOFTIRQ		0x10
#define FAST_FLAG_PREEMPT_RESCHED	0x20
#define FAST_FLAG_NMI			0x40
#define FAST_FLAG_BH_OFF		0x80

/* struct fgraph_stack, and struct fgraph_frame */
#define FAST_STACK_TOP		0
#define FAST_STACK_LAST		4056	/* the last frame */
#define FAST_FRAME_RET		0
#define FAST_FRAME_KEY		8
#define FAST_FRAME_START	16
#define FAST_FRAME_SITE		32
#define FAST_FRAME_OWNER	36	/* with the next two, one word */
#define FAST_FRAME_DEPTH	38
#define FAST_FRAME_FLAGS	39
#define FAST_FRAME_SIZE		40
#define FAST_FRAME_EXIT_BIT	2	/* the fast trampoline may write the exit */
#define FAST_FRAME_WRITTEN	0x1c	/* the flags of a frame that it pushes */

/* struct fgraph_ops, and the struct graph_recorder around it */
#define FAST_MAX_GOPS		32
#define FAST_GOPS_ID		104
#define FAST_GRAPH_CPUS		136
#define FAST_GRAPH_INSTANCE	144
#define FAST_GRAPH_DEPTH_LIMIT	152
#define FAST_GRAPH_HAS_ROOTS	156

#ifndef __ASSEMBLER__

#include <linux/types.h>

struct ftrace_ops;
struct ftrace_regs;
struct rb_cpu_buffer;
struct ring_buffer;

/* Given a ring buffer's per-CPU states. The second of each pair applies set_ftrace_pid. */
void ftrace_fast_function(void);
void ftrace_fast_function_pids(void);

/* Given a struct graph_recorder. */
void ftrace_fast_graph(void);
void ftrace_fast_graph_pids(void);

/* Where x86's trampolines go when they decline. The first is called with preemption disabled. */
void trace_function_declined(unsigned long ip, unsigned long parent_ip, struct ring_buffer *rb,
			     struct ftrace_regs *fregs);
void trace_graph_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ftrace_regs *fregs);

/* The time for a record in @cpu_buffer, where its clock is no line. */
u64 ftrace_fast_clock(struct rb_cpu_buffer *cpu_buffer);

/* What preempt_enable_notrace() calls if the task is to be preempted. */
void trace_function_preempt(void);

#endif /* !__ASSEMBLER__ */

#endif /* _LINUX_FTRACE_FAST_H */
