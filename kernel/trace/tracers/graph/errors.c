// SPDX-License-Identifier: GPL-2.0
/*
 * funcgraph-errors: the chain of calls by which an errno reached a root function.
 *
 * Nothing is written to the ring buffer while a root runs; its calls are kept in the task's
 * log (fgraph/log.h). A call that succeeds is dropped from the log, with all the calls that it
 * owns. A call that fails passes to its caller's frame, together with its cause: the callee,
 * if any, that failed with the same errno. So an open call owns one chain of calls for each
 * errno that has been returned to it. A root that fails writes the chain of its own errno.
 *
 * A root is the outermost function of set_graph_function. If that file is blank, the root is
 * the system call. System calls have their own ftrace_ops, so that the result of one counts
 * even if set_ftrace_filter leaves it out. In that case the root itself is not recorded.
 */
#include <asm/trace_arch.h>
#include <linux/kprobes.h>

#include "ftrace/ops/ops.h"
#include "tracers/graph/graph.h"

enum {
	FRAME_LEVEL	= FGRAPH_USER_FLAG * 3,	/* interrupt_context_level() */
	FRAME_NOTRACE	= FGRAPH_USER_FLAG << 2,	/* neither it nor its callees are logged */
	FRAME_ROOT	= FGRAPH_USER_FLAG << 3,
};

/* The depth of a root that is not recorded. It wraps around to 0 for the root's callees. */
#define HIDDEN_ROOT	U8_MAX

/* The entry functions of the system calls. The filter is built at first use. */
static struct ftrace_filters syscalls;

static bool passes_filters(const struct graph_recorder *recorder, unsigned long ip)
{
	const struct ftrace_filters *filters = recorder->gops.ops.filters;

	return ftrace_filter_has(&filters->filter, ip, true) &&
	       !ftrace_filter_has(&filters->except, ip, false);
}
NOKPROBE_SYMBOL(passes_filters);

static bool select_root(struct graph_recorder *recorder, struct fgraph_frame *frame,
			unsigned int rules)
{
	unsigned long ip = fgraph_ip(frame);

	if (rules & RULE_FUNCTIONS) {
		if (!ftrace_filter_has(READ_ONCE(recorder->roots), ip, false) ||
		    trace_graph_cannot_fail(ip))
			return false;
		frame->depth = 0;
	} else {
		if (!ftrace_filter_has(&syscalls.filter, ip, false))
			return false;
		frame->depth = passes_filters(recorder, ip) ? 0 : HIDDEN_ROOT;
	}
	frame->flags |= FRAME_ROOT;
	return rb_is_enabled(recorder->tr->rb);
}
NOKPROBE_SYMBOL(select_root);

static bool select_callee(struct graph_recorder *recorder, struct fgraph_frame *frame,
			  const struct fgraph_frame *caller, unsigned int rules)
{
	unsigned long ip = fgraph_ip(frame);

	/* syscall_ops may report a system call a second time, or one that the filters exclude. */
	if (frame->site == caller->site && frame->key == caller->key)
		return false;
	if (!(rules & RULE_FUNCTIONS) && !passes_filters(recorder, ip))
		return false;
	if (frame->depth >= READ_ONCE(recorder->max_depth))
		return false;
	/* No errno can propagate through such a function. */
	if (trace_graph_cannot_fail(ip))
		frame->flags |= FRAME_NOTRACE;
	return true;
}
NOKPROBE_SYMBOL(select_callee);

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
	if (rules & RULE_PIDS && trace_pids_skip(&recorder->tr->function_pids, current))
		return false;

	frame->flags |= level;
	if (ftrace_filter_has(READ_ONCE(recorder->notraces), fgraph_ip(frame), false))
		frame->flags |= FRAME_NOTRACE;
	else if (called ? !select_callee(recorder, frame, caller, rules) :
			  !select_root(recorder, frame, rules))
		return false;
	if (frame->flags & FRAME_NOTRACE)
		return true;

	fgraph_start(stack, frame, fgraph_now(stack, frame));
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
	struct fgraph_log *log = stack->log;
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
	struct fgraph_log *log = stack->log;
	int err = graph_errno(retval);

	close_call(stack, frame, root, retval);
	if (root->elapsed < READ_ONCE(trace_thresh))
		return;
	for_each_call_from(call, log, first) {
		if (is_failure(call, root->frame, err))
			trace_graph_write_entry(recorder, stack, call);
	}
	for (struct fgraph_call *call = log->end - 1; call >= first; call--) {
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
	/* A system call returns a long, in which 0xfffffffe is a valid offset and not -ENOENT. */
	if (graph_errno(retval) &&
	    (IS_ERR_VALUE(retval) || !ftrace_filter_has(&syscalls.filter, fgraph_ip(frame), false)))
		root_failed(container_of(gops, struct graph_recorder, gops), stack, frame, open,
			    retval);
	fgraph_log_drop(stack->log, open);
}
NOKPROBE_SYMBOL(trace_graph_errors_return);

static void on_syscall(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	struct graph_recorder *recorder = container_of(ops, struct graph_recorder, syscall_ops);

	if (!(READ_ONCE(recorder->rules) & RULE_FUNCTIONS))
		fgraph_entry_regs(ip, parent_ip, &recorder->gops.ops, fregs);
}
NOKPROBE_SYMBOL(on_syscall);

static int add_if_syscall(struct ftrace_region *region, unsigned int index, void *draft)
{
	static const char * const prefixes[] = { ARCH_TRACE_SYSCALL_PREFIXES };

	for (int i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (str_has_prefix(site_name(region, index), prefixes[i]))
			return ftrace_filter_edit_ip(draft, site_ip(region, index), true);
	}
	return 0;
}

static int find_syscalls(void)
{
	struct ftrace_filter draft = {};
	int err;

	guard(mutex)(&ftrace_lock);
	if (!ftrace_filter_blank(&syscalls.filter))
		return 0;
	err = ftrace_match(&(struct ftrace_pattern){ "__*_sys_*" }, add_if_syscall, &draft);
	if (err >= 0)
		err = ftrace_filters_update(&syscalls, &syscalls.filter, &draft);
	ftrace_filter_clear(&draft);
	return err;
}

/* Call this before installing the callbacks above, and trace_graph_errors_put() afterwards. */
int trace_graph_errors_get(void)
{
	return find_syscalls() ?: trace_graph_btf_get();
}

void trace_graph_errors_put(void)
{
	trace_graph_btf_put();
}

/* Register ->syscall_ops, once those callbacks are installed. The caller unregisters it. */
int trace_graph_register_syscalls(struct graph_recorder *recorder)
{
	recorder->syscall_ops = (struct ftrace_ops){
		.func = on_syscall, .filters = &syscalls, .flags = FTRACE_OPS_FL_DYNAMIC,
	};
	return register_ftrace_function(&recorder->syscall_ops);
}
