/* SPDX-License-Identifier: GPL-2.0 */
/* A task's notes: what funcgraph-breakdown and funcgraph-whole keep beside its shadow stack. */
#ifndef _TRACE_TRACERS_GRAPH_NOTES_H
#define _TRACE_TRACERS_GRAPH_NOTES_H

#include "tracers/graph/causes.h"
#include "tracers/graph/graph.h"

/**
 * struct call_parts - the time of an open call that was not its own; see parts.c
 * @stamp: the low half of the call's start, which tells that the rest belongs to this call
 * @level: the interrupt_context_level() in which it began
 * @runnable: nanoseconds of waiting for a CPU
 * @asleep: nanoseconds from leaving the CPU until the wakeup
 * @irq: nanoseconds in interrupts and softirqs
 */
struct call_parts {
	u32 stamp, level;
	u64 runnable, asleep, irq;
};

/* A time as the clock has it, and less the overhead that funcgraph-compensate subtracts. */
struct both_times {
	u64 raw, net;
};

/**
 * struct task_times - where a task's time is going
 * @epoch: the rest is void unless this is that of the probes
 * @charged: the running total of what its calls have been charged
 * @inside: for softirqs and for interrupts: how many it is in, and when the outermost began, by
 *	    the clock and by the task's own time
 * @left_at: when it left the CPU
 * @left_cpu: which CPU that was
 * @taker: if it was runnable then, the task that got the CPU; else -1
 * @woken_at: the time of its last wakeup
 * @waker: who caused that
 */
struct task_times {
	unsigned int epoch;
	struct both_times charged;
	struct {
		unsigned int depth;
		u64 since;
		struct both_times own;
	} inside[2];
	u64 left_at;
	int left_cpu;
	pid_t taker;
	u64 woken_at;
	pid_t waker;
};

/* One piece of a tape. Its items are 8-byte aligned. */
struct tape_chunk {
	struct tape_chunk *next;
	unsigned int used, size;
	u8 data[];
};

/**
 * struct graph_tape - the tree of one open root, until it is known whether to record it
 * @outer: the task's next tape, which is of another instance or of a forgotten root
 * @owner: the fgraph_frame.owner of its root
 * @frame: the index of its root's frame
 * @chunks: how many it has
 * @last: the chunk that is being filled
 * @open: the item of the innermost call that has not returned
 * @missing: how many items did not fit
 * @cut_in: what @open was at the first of those
 */
struct graph_tape {
	struct graph_tape *outer;
	u16 owner, frame, chunks;
	struct tape_chunk *last;
	struct held *open;
	unsigned long missing;
	struct held *cut_in;
};

/* It follows the tape in memory. */
static __always_inline struct tape_chunk *first_chunk(struct graph_tape *tape)
{
	return (void *)(tape + 1);
}

#define GRAPH_NOTES_SIZE SZ_8K

struct graph_notes {
	struct graph_tape *tapes;	/* innermost first */
	struct task_times times;
	struct causes wakers, takers;	/* who ended its sleeps, and who had the CPU that it wanted */
	struct call_parts calls[FGRAPH_MAX_FRAMES + 1];
	struct graph_tape own;		/* the outermost tape begins here */
};

static __always_inline struct graph_notes *notes_of(const struct fgraph_stack *stack)
{
	return stack ? READ_ONCE(stack->annexes[FGRAPH_NOTES]) : NULL;
}

/* tape.c. A tape is used only by its task, with interrupts disabled and graph tracing paused. */
extern struct fgraph_annex trace_graph_notes;

int trace_graph_tapes_get(void);
void trace_graph_tapes_put(void);
void trace_graph_tapes_reclaim(void);
struct graph_tape *trace_graph_tape_open(struct graph_notes *notes, u16 owner, unsigned int frame);
void trace_graph_tapes_close(struct graph_notes *notes, unsigned int from_frame);
struct tape_chunk *trace_graph_tape_grow(struct graph_tape *tape);

/* parts.c. All but the first two are for fgraph callbacks. */
int trace_graph_parts_get(void);
void trace_graph_parts_put(void);
void trace_graph_begin_parts(struct fgraph_ops *gops, struct fgraph_stack *stack,
			     const struct fgraph_frame *frame);
bool trace_graph_fill_parts(struct graph_parts_record *record, const struct fgraph_stack *stack,
			    const struct fgraph_frame *frame, u64 elapsed);
void trace_graph_write_parts(struct graph_recorder *recorder, const struct fgraph_stack *stack,
			     const struct fgraph_frame *frame, u64 elapsed);

#endif /* _TRACE_TRACERS_GRAPH_NOTES_H */
