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

#define FGRAPH_LOG_SIZE		SZ_8K
#define FGRAPH_LOG_ARGS		6

/**
 * struct fgraph_call - a call in the log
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
struct fgraph_call {
	s32		site;
	u8		depth;
	u8		frame;
	bool		returned;
	bool		has_args;
	u64		start;
	u64		elapsed;
	unsigned long	retval;
	unsigned long	caller;
	unsigned long	args[FGRAPH_LOG_ARGS];
};

struct fgraph_log {
	struct fgraph_call	*end;
	struct fgraph_call	calls[];
};

#define FGRAPH_MAX_CALLS	((FGRAPH_LOG_SIZE - sizeof(struct fgraph_log)) / sizeof(struct fgraph_call))

#define for_each_call_from(call, log, first) \
	for (struct fgraph_call *call = (first); call < (log)->end; call++)

static __always_inline unsigned int fgraph_frame_index(const struct fgraph_stack *stack,
						       const struct fgraph_frame *frame)
{
	return frame - stack->frames;
}

/* From @first on, the calls of the frame @number and of deeper ones belong to no frame any more. */
static __always_inline void fgraph_log_discard(struct fgraph_log *log, struct fgraph_call *first,
					       unsigned int number)
{
	for_each_call_from(call, log, first) {
		if (call->frame >= number)
			call->frame = 0;
	}
}

struct fgraph_call *fgraph_log_add(struct fgraph_ops *user, struct fgraph_stack *stack,
				   const struct fgraph_frame *frame, bool with_caller);
struct fgraph_call *fgraph_log_find(struct fgraph_stack *stack, const struct fgraph_frame *frame);
void fgraph_log_compact(struct fgraph_log *log, struct fgraph_call *first);
void fgraph_log_drop(struct fgraph_log *log, struct fgraph_call *open);

#endif /* _TRACE_FGRAPH_LOG_H */
