/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A task's log: room to hold calls back until it is known whether they are wanted.
 *
 * The calls are in the order in which they began, and all users share the log.
 * Each call belongs to a frame of the shadow stack: to its own while it is open,
 * and after that to whichever frame its user hands it to. What belongs to frames
 * that have gone is cleared away when the next call begins.
 *
 * Only the callbacks of a user that has @logs set may touch it.
 */
#ifndef _TRACE_FGRAPH_LOG_H
#define _TRACE_FGRAPH_LOG_H

#include "fgraph/fgraph.h"

#define GRAPH_LOG_SIZE		SZ_8K
#define GRAPH_LOG_ARGUMENTS	6

/**
 * struct graph_call - a call in the log
 * @site: as in its frame
 * @depth: likewise
 * @frame: the number of the frame that it belongs to; 0 to have it swept away
 * @returned: it is no longer open
 * @has_args: the registers were there when it began
 * @start: when it began
 * @elapsed: how long it took, once it has returned
 * @retval: the return register; until then, as the call found it
 * @caller: the address that it returns to, or 0 if that was not asked for
 * @args: the argument registers
 */
struct graph_call {
	s32		site;
	u8		depth;
	u8		frame;
	bool		returned;
	bool		has_args;
	u64		start;
	u64		elapsed;
	unsigned long	retval;
	unsigned long	caller;
	unsigned long	args[GRAPH_LOG_ARGUMENTS];
};

struct graph_log {
	struct graph_call	*end;
	struct graph_call	calls[];
};

#define GRAPH_MAX_CALLS	((GRAPH_LOG_SIZE - sizeof(struct graph_log)) / sizeof(struct graph_call))

#define for_each_call_from(call, log, first) \
	for (struct graph_call *call = (first); call < (log)->end; call++)

static __always_inline unsigned int graph_frame_number(const struct graph_stack *stack,
						       const struct graph_frame *frame)
{
	return frame - stack->frames;
}

/* From @first on, the calls of the frame @number and of deeper ones belong to no frame any more. */
static __always_inline void graph_log_disown(struct graph_log *log, struct graph_call *first,
					     unsigned int number)
{
	for_each_call_from(call, log, first) {
		if (call->frame >= number)
			call->frame = 0;
	}
}

struct graph_call *graph_log_add(struct graph_user *user, struct graph_stack *stack,
				 const struct graph_frame *frame, bool with_caller);
struct graph_call *graph_log_find(struct graph_stack *stack, const struct graph_frame *frame);
void graph_log_sweep(struct graph_log *log, struct graph_call *first);
void graph_log_drop(struct graph_log *log, struct graph_call *open);

#endif /* _TRACE_FGRAPH_LOG_H */
