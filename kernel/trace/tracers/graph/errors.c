// SPDX-License-Identifier: GPL-2.0
/*
 * funcgraph-errors: the chain of calls by which an errno reached a root function.
 *
 * Nothing is written to the ring buffer while a root runs; its calls are kept in the task's
 * log (fgraph/log.h). A call that succeeds is dropped from the log, with all the calls that it
 * owns. A call that fails passes to its caller's frame, together with its cause: the callee,
 * if any, that failed with the same errno. So an open call owns one chain of calls for each
 * errno that has been returned to it. A root that fails writes the chain of its own errno.
 */
#include <linux/kprobes.h>

#include "tracers/graph/notes.h"
#include "tracers/graph/roots.h"

bool trace_graph_errors_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			      struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(gops, struct graph_recorder, gops);
	unsigned int rules = READ_ONCE(recorder->rules);
	unsigned int level = interrupt_context_level() * FGRAPH_USER_FLAG;
	/* An interrupt is not part of the call that it interrupts, but may have its own root. */
	bool called = caller != stack->frames && (caller->flags & FRAME_LEVEL) == level;

	if (called && caller->flags & FRAME_NOTRACE)
		return false;
	if (rules & RULE_PIDS && trace_pids_skip_current(&recorder->tr->function_pids))
		return false;

	frame->flags |= level;
	if (ftrace_filter_has(READ_ONCE(recorder->notraces), fgraph_ip(frame), false)) {
		frame->flags |= FRAME_NOTRACE;
		return true;
	}
	if (called ? !select_callee(recorder, frame, caller, rules) :
		     !trace_graph_select_root(recorder, frame, rules))
		return false;
	/* No errno can propagate through such a function, and it is no root. */
	if (trace_graph_cannot_fail(fgraph_ip(frame))) {
		frame->flags |= FRAME_NOTRACE;
		return called;
	}

	fgraph_start(stack, frame, fgraph_now(stack, frame));
	if (!called && rules & RULE_PARTS)
		trace_graph_begin_parts(gops, stack, frame);
	return fgraph_log_add(gops, stack, frame, rules & RULE_CALLER);
}
NOKPROBE_SYMBOL(trace_graph_errors_entry);

static __always_inline bool is_failure(const struct fgraph_call *call, unsigned int frame, int err)
{
	return call->frame == frame && call->returned && graph_errno(call->retval) == err;
}

/* Move the calls of @frame that failed with @err to frame @to. Returns whether there were any. */
static bool move_failed_calls(struct fgraph_log *log, struct fgraph_call *first, unsigned int frame,
			      int err, unsigned int to)
{
	bool any = false;

	for_each_call_from(call, log, first) {
		if (is_failure(call, frame, err)) {
			call->frame = to;
			any = true;
		}
	}
	return any;
}
NOKPROBE_SYMBOL(move_failed_calls);

/* Return: whether a callee of @open has failed with @err. */
static bool has_cause(struct fgraph_log *log, struct fgraph_call *open, int err)
{
	for_each_call_from(call, log, open) {
		if (is_failure(call, open->frame, err))
			return true;
	}
	return false;
}
NOKPROBE_SYMBOL(has_cause);

/*
 * Whether @open received @err from its caller. Many functions return an error pointer that
 * they were passed, as do_mkdirat() does with the result of getname().
 */
static bool errno_was_passed(struct fgraph_log *log, struct fgraph_call *open, int err)
{
	int arguments = trace_graph_nr_args(fgraph_site_ip(open->site));

	for (int i = 0; i < arguments; i++) {
		if (graph_errno(open->args[i]) == err)
			return true;
	}
	if (arguments >= 0)
		return false;

	/*
	 * The function's prototype is unknown. The errno of the previous call is often left in
	 * some register, so only an error pointer in the first two arguments counts. The
	 * function may also return void, and have left the return register unchanged.
	 */
	return open->args[0] == (long)err || open->args[1] == (long)err ||
	       (graph_errno(open->retval) == err && !has_cause(log, open, err));
}
NOKPROBE_SYMBOL(errno_was_passed);

static __always_inline void close_call(struct fgraph_stack *stack, const struct fgraph_frame *frame,
				       struct fgraph_call *call, unsigned long retval)
{
	call->elapsed = fgraph_elapsed(stack, frame, fgraph_now(stack, frame));
	call->retval = retval;
	call->returned = true;
}

/*
 * If two callees fail with the same errno, the later one is the cause, unless it only returns
 * an errno that it was passed.
 */
static void callee_failed(struct fgraph_stack *stack, struct fgraph_frame *frame,
			  struct fgraph_call *open, unsigned long retval)
{
	struct fgraph_call *caller = fgraph_log_find(stack, fgraph_caller(frame));
	unsigned int number = open->frame;
	struct fgraph_log *log = fgraph_log_of(stack);
	int err = graph_errno(retval);

	if (unlikely(!caller)) {
		fgraph_log_drop(log, open);
		return;
	}
	if (!has_cause(log, caller, err) || !errno_was_passed(log, open, err)) {
		close_call(stack, frame, open, retval);
		move_failed_calls(log, caller, caller->frame, err, 0);
		move_failed_calls(log, open, number, err, caller->frame);
	}
	fgraph_log_discard(log, open, number);
	fgraph_log_compact(log, caller);
}
NOKPROBE_SYMBOL(callee_failed);

static void root_failed(struct graph_recorder *recorder, struct fgraph_stack *stack,
			struct fgraph_frame *frame, struct fgraph_call *root, unsigned long retval)
{
	struct fgraph_call *first = root->depth == HIDDEN_ROOT ? root + 1 : root;
	struct fgraph_log *log = fgraph_log_of(stack);
	int err = graph_errno(retval);

	close_call(stack, frame, root, retval);
	if (root->elapsed < READ_ONCE(recorder->tr->thresh))
		return;
	for_each_call_from(call, log, first) {
		if (is_failure(call, root->frame, err))
			trace_graph_write_entry(recorder, stack, call);
	}
	for (struct fgraph_call *call = log->end - 1; call >= first; call--) {
		if (call == root && READ_ONCE(recorder->rules) & RULE_PARTS)
			trace_graph_write_parts(recorder, stack, frame, root->elapsed);
		if (is_failure(call, root->frame, err))
			trace_graph_write_exit(recorder, stack, call);
	}
}
NOKPROBE_SYMBOL(root_failed);

void trace_graph_errors_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			       struct fgraph_frame *frame, unsigned long retval)
{
	struct fgraph_call *open;

	if (frame->flags & FRAME_NOTRACE)
		return;
	open = fgraph_log_find(stack, frame);
	if (unlikely(!open))
		return;
	if (graph_errno(retval) && !(frame->flags & FRAME_ROOT)) {
		callee_failed(stack, frame, open, retval);
		return;
	}
	if (frame->flags & FRAME_ROOT && trace_graph_root_failed(frame, retval))
		root_failed(container_of(gops, struct graph_recorder, gops), stack, frame, open,
			    retval);
	fgraph_log_drop(fgraph_log_of(stack), open);
}
NOKPROBE_SYMBOL(trace_graph_errors_return);
