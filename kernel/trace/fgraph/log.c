// SPDX-License-Identifier: GPL-2.0
/* fgraph's per-task call log; see log.h. */
#include <linux/kprobes.h>

#include "fgraph/internal.h"
#include "fgraph/log.h"

static void init_log(void *memory)
{
	struct fgraph_log *log = memory;

	log->end = log->calls;
}

struct fgraph_annex fgraph_logs = {
	.slot = FGRAPH_LOG, .name = "graph_log", .size = FGRAPH_LOG_SIZE, .init = init_log,
};

/**
 * fgraph_log_add - log the call that is being entered
 * @gops: the fgraph_ops whose entry callback is running
 * @stack: the task's shadow stack
 * @frame: the call's frame, after fgraph_start()
 * @with_caller: whether to look up the call's return address
 *
 * Return: the call in the log, or NULL if there is no room, which counts as an overrun.
 */
struct fgraph_call *fgraph_log_add(struct fgraph_ops *gops, struct fgraph_stack *stack,
				   const struct fgraph_frame *frame, bool with_caller)
{
	unsigned int index = fgraph_frame_index(stack, frame);
	struct fgraph_log *log = fgraph_log_of(stack);
	struct ftrace_regs *fregs = raw_cpu_read(fgraph_regs);
	struct fgraph_call *call;

	if (unlikely(!log)) {
		fgraph_annex_missed(gops);
		return NULL;
	}
	while (log->end != log->calls && unlikely(log->end[-1].frame >= index))
		log->end--;
	if (unlikely(log->end == &log->calls[FGRAPH_MAX_CALLS])) {
		fgraph_count_overrun(gops);
		return NULL;
	}

	call = log->end++;
	call->site = frame->site;
	call->depth = frame->depth;
	call->frame = index;
	call->returned = false;
	call->has_args = fregs;
	call->start = frame->start;
	call->retval = fregs ? ftrace_regs_get_return_value(fregs) : 0;
	call->caller = with_caller ? fgraph_parent_ip(frame) : 0;
	for (int i = 0; i < FGRAPH_LOG_ARGS; i++)
		call->args[i] = fregs ? ftrace_regs_get_argument(fregs, i) : 0;
	return call;
}
NOKPROBE_SYMBOL(fgraph_log_add);

/*
 * Return the open call of @frame, or NULL if it was never logged. That can happen if a
 * task sleeps in a call for so long that the id of its fgraph_ops wraps around and is
 * reused with other options.
 */
struct fgraph_call *fgraph_log_find(struct fgraph_stack *stack, const struct fgraph_frame *frame)
{
	unsigned int index = fgraph_frame_index(stack, frame);
	struct fgraph_log *log = fgraph_log_of(stack);

	if (unlikely(!log))
		return NULL;
	for (struct fgraph_call *call = log->end; call-- != log->calls;)
		if (call->frame == index && !call->returned)
			return call;
	return NULL;
}
NOKPROBE_SYMBOL(fgraph_log_find);

/* From @first on, remove the calls that are marked for removal. The others may move. */
void fgraph_log_compact(struct fgraph_log *log, struct fgraph_call *first)
{
	struct fgraph_call *kept = first;

	for_each_call_from(call, log, first) {
		if (!call->frame)
			continue;
		if (kept != call)
			*kept = *call;
		kept++;
	}
	log->end = kept;
}
NOKPROBE_SYMBOL(fgraph_log_compact);

/* Remove the call @open, which is returning, and all calls that belong to its frame. */
void fgraph_log_drop(struct fgraph_log *log, struct fgraph_call *open)
{
	fgraph_log_discard(log, open, open->frame);
	fgraph_log_compact(log, open);
}
NOKPROBE_SYMBOL(fgraph_log_drop);
