/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The per-task call log, which holds calls until a tracer knows whether to record them.
 *
 * The calls are in the order in which they began, and all fgraph_ops share the log. Each
 * call belongs to a frame of the shadow stack: to its own frame while it is open, and
 * after that to whichever frame the return callback assigns it. Calls that belong to
 * frames that have been popped are removed when the next call is added.
 *
 * Only the callbacks of a user of fgraph_logs may use the log.
 */
#ifndef _TRACE_FGRAPH_LOG_H
#define _TRACE_FGRAPH_LOG_H

#include "fgraph/fgraph.h"

#define FGRAPH_LOG_SIZE		SZ_8K
#define FGRAPH_LOG_ARGS		6

/**
 * struct fgraph_call - a call in the log
 * @site: copied from its struct fgraph_frame
 * @depth: copied from its struct fgraph_frame
 * @frame: the index of the frame that it belongs to; 0 has fgraph_log_compact() remove it
 * @returned: whether the call has returned
 * @has_args: whether the registers were available when it began
 * @start: when it began
 * @elapsed: its duration, once it has returned
 * @retval: the return value; until the return, the value of that register on entry
 * @caller: its return address, or 0 if that was not requested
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

#define FGRAPH_MAX_CALLS \
	((FGRAPH_LOG_SIZE - sizeof(struct fgraph_log)) / sizeof(struct fgraph_call))

#define for_each_call_from(call, log, first) \
	for (struct fgraph_call *call = (first); call < (log)->end; call++)

extern struct fgraph_annex fgraph_logs;

static __always_inline struct fgraph_log *fgraph_log_of(const struct fgraph_stack *stack)
{
	return READ_ONCE(stack->annexes[FGRAPH_LOG]);
}

/* From @first on, mark for removal the calls that belong to frame @index or a deeper one. */
static __always_inline void fgraph_log_discard(struct fgraph_log *log, struct fgraph_call *first,
					       unsigned int index)
{
	for_each_call_from(call, log, first) {
		if (call->frame >= index)
			call->frame = 0;
	}
}

struct fgraph_call *fgraph_log_add(struct fgraph_ops *gops, struct fgraph_stack *stack,
				   const struct fgraph_frame *frame, bool with_caller);
struct fgraph_call *fgraph_log_find(struct fgraph_stack *stack, const struct fgraph_frame *frame);
void fgraph_log_compact(struct fgraph_log *log, struct fgraph_call *first);
void fgraph_log_drop(struct fgraph_log *log, struct fgraph_call *open);

#endif /* _TRACE_FGRAPH_LOG_H */
