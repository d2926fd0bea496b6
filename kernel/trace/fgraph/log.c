// SPDX-License-Identifier: GPL-2.0
/* The log of calls that are held back; see log.h. */
#include <linux/kprobes.h>

#include "fgraph/internal.h"
#include "fgraph/log.h"

/**
 * graph_log_add - log the call that is being entered
 * @user: whose @enter is running
 * @stack: the task's
 * @frame: the call's, with its stopwatch started
 * @with_caller: whether to find out where it returns to
 *
 * Return: the call in the log, or NULL if there is no room, which counts as an overrun.
 */
struct graph_call *graph_log_add(struct graph_user *user, struct graph_stack *stack,
				 const struct graph_frame *frame, bool with_caller)
{
	unsigned int number = graph_frame_number(stack, frame);
	struct graph_log *log = READ_ONCE(stack->log);
	struct ftrace_regs *fregs = stack->fregs;
	struct graph_call *call;

	if (unlikely(!log)) {
		graph_count_overrun(user);
		graph_stack_missed();
		return NULL;
	}
	while (log->end != log->calls && unlikely(log->end[-1].frame >= number))
		log->end--;
	if (unlikely(log->end == &log->calls[GRAPH_MAX_CALLS])) {
		graph_count_overrun(user);
		return NULL;
	}

	call = log->end++;
	call->site = frame->site;
	call->depth = frame->depth;
	call->frame = number;
	call->returned = false;
	call->has_args = fregs;
	call->start = frame->start;
	call->retval = fregs ? ftrace_regs_get_return_value(fregs) : 0;
	call->caller = with_caller ? graph_return_address(frame) : 0;
	for (int i = 0; i < GRAPH_LOG_ARGUMENTS; i++)
		call->args[i] = fregs ? ftrace_regs_get_argument(fregs, i) : 0;
	return call;
}
NOKPROBE_SYMBOL(graph_log_add);

/*
 * Return: the open call of @frame. NULL if it was never logged: a task can sleep in a
 * call for so long that its user's id has come round again, under other options.
 */
struct graph_call *graph_log_find(struct graph_stack *stack, const struct graph_frame *frame)
{
	unsigned int number = graph_frame_number(stack, frame);
	struct graph_log *log = READ_ONCE(stack->log);

	if (unlikely(!log))
		return NULL;
	for (struct graph_call *call = log->end; call-- != log->calls;)
		if (call->frame == number && !call->returned)
			return call;
	return NULL;
}
NOKPROBE_SYMBOL(graph_log_find);

/* Remove the calls that belong to no frame, from @first on. Those that stay may move. */
void graph_log_sweep(struct graph_log *log, struct graph_call *first)
{
	struct graph_call *kept = first;

	for_each_call_from(call, log, first) {
		if (!call->frame)
			continue;
		if (kept != call)
			*kept = *call;
		kept++;
	}
	log->end = kept;
}
NOKPROBE_SYMBOL(graph_log_sweep);

/* Remove the call @open, which is returning, and all that belongs to its frame. */
void graph_log_drop(struct graph_log *log, struct graph_call *open)
{
	graph_log_disown(log, open, open->frame);
	graph_log_sweep(log, open);
}
NOKPROBE_SYMBOL(graph_log_drop);
