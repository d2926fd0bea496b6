// SPDX-License-Identifier: GPL-2.0
/*
 * funcgraph-errors: the way that an errno took from its birth to a root.
 *
 * Nothing is written while a root runs; its calls go to the task's log. A call
 * that succeeds leaves the log, with all that it held. One that fails is handed
 * to its caller, together with its cause: the callee, if any, that failed with
 * the same errno. So an open call holds one chain of calls for each errno that
 * has come back to it. A root that fails writes the chain of its own errno.
 *
 * A root is the outermost function of set_graph_function. If that file is blank
 * it is the system call, which has a hook of its own, so that its result counts
 * even if set_ftrace_filter leaves it out. It then gets no line.
 */
#include <linux/kprobes.h>

#include "ftrace/ops/ops.h"
#include "tracers/graph/graph.h"

enum {
	FRAME_LEVEL	= FGRAPH_USER_FLAG * 3,	/* interrupt_context_level() */
	FRAME_MUTED	= FGRAPH_USER_FLAG << 2,	/* not in the log, and turns its callees away */
	FRAME_ROOT	= FGRAPH_USER_FLAG << 3,
};

/* The depth of a root that gets no line: one less than that of its callees. */
#define UNSEEN	U8_MAX

/* The functions where system calls begin. Made at first use. */
static struct ftrace_filters syscalls;

static bool passes_filters(const struct graph_recorder *recorder, unsigned long ip)
{
	const struct ftrace_filters *filters = recorder->user.ops.filters;

	return ftrace_filter_has(&filters->filter, ip, true) &&
	       !ftrace_filter_has(&filters->except, ip, false);
}
NOKPROBE_SYMBOL(passes_filters);

static bool choose_root(struct graph_recorder *recorder, struct fgraph_frame *frame,
			unsigned int rules)
{
	unsigned long ip = fgraph_ip(frame);

	if (rules & RULE_FUNCTIONS) {
		if (!ftrace_filter_has(READ_ONCE(recorder->roots), ip, false) || trace_graph_cannot_fail(ip))
			return false;
		frame->depth = 0;
	} else {
		if (!ftrace_filter_has(&syscalls.filter, ip, false))
			return false;
		frame->depth = passes_filters(recorder, ip) ? 0 : UNSEEN;
	}
	frame->flags |= FRAME_ROOT;
	return rb_is_enabled(recorder->tr->rb);
}
NOKPROBE_SYMBOL(choose_root);

static bool choose_callee(struct graph_recorder *recorder, struct fgraph_frame *frame,
			  const struct fgraph_frame *caller, unsigned int rules)
{
	unsigned long ip = fgraph_ip(frame);

	/* The hook of the system calls may report one a second time, or outside the filters. */
	if (frame->site == caller->site && frame->key == caller->key)
		return false;
	if (!(rules & RULE_FUNCTIONS) && !passes_filters(recorder, ip))
		return false;
	if (frame->depth >= READ_ONCE(recorder->max_depth))
		return false;
	/* No errno can travel up through it. */
	if (trace_graph_cannot_fail(ip))
		frame->flags |= FRAME_MUTED;
	return true;
}
NOKPROBE_SYMBOL(choose_callee);

bool trace_graph_errors_entry(struct fgraph_ops *user, struct fgraph_stack *stack,
			      struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);
	unsigned int rules = READ_ONCE(recorder->rules);
	unsigned int level = interrupt_context_level() * FGRAPH_USER_FLAG;
	/* An interrupt is no part of the call that it lands in, but may have a root of its own. */
	bool called = caller != stack->frames && (caller->flags & FRAME_LEVEL) == level;

	if (called && caller->flags & FRAME_MUTED)
		return false;
	if (rules & RULE_PIDS && trace_pids_skip(&recorder->tr->function_pids, current))
		return false;

	frame->flags |= level;
	if (ftrace_filter_has(READ_ONCE(recorder->muted), fgraph_ip(frame), false))
		frame->flags |= FRAME_MUTED;
	else if (called ? !choose_callee(recorder, frame, caller, rules) :
			  !choose_root(recorder, frame, rules))
		return false;
	if (frame->flags & FRAME_MUTED)
		return true;

	fgraph_start(stack, frame, fgraph_now(stack, frame));
	return fgraph_log_add(user, stack, frame, rules & RULE_CALLER);
}
NOKPROBE_SYMBOL(trace_graph_errors_entry);

static __always_inline bool is_failure(const struct fgraph_call *call, unsigned int frame, int err)
{
	return call->frame == frame && call->returned && graph_errno(call->retval) == err;
}

/* Give the calls of @frame that failed with @err to the frame @heir. Return: whether there were any. */
static bool hand_over(struct fgraph_log *log, struct fgraph_call *first, unsigned int frame, int err,
		      unsigned int heir)
{
	bool any = false;

	for_each_call_from(call, log, first) {
		if (is_failure(call, frame, err)) {
			call->frame = heir;
			any = true;
		}
	}
	return any;
}
NOKPROBE_SYMBOL(hand_over);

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
 * Whether @open had @err from its caller. Many functions give back an error
 * pointer that they get, as do_mkdirat() does with that of getname().
 */
static bool was_given(struct fgraph_log *log, struct fgraph_call *open, int err)
{
	int arguments = trace_graph_nr_args(fgraph_site_ip(open->site));

	for (int i = 0; i < arguments; i++) {
		if (graph_errno(open->args[i]) == err)
			return true;
	}
	if (arguments >= 0)
		return false;

	/*
	 * Its type is unknown. The errno of the call before is often left in some
	 * register, so only an error pointer in the usual places counts. It may
	 * also return nothing, and have left the return register as it was.
	 */
	return open->args[0] == (long)err || open->args[1] == (long)err ||
	       (graph_errno(open->retval) == err && !has_cause(log, open, err));
}
NOKPROBE_SYMBOL(was_given);

static __always_inline void close_call(struct fgraph_stack *stack, const struct fgraph_frame *frame,
				       struct fgraph_call *call, unsigned long retval)
{
	call->elapsed = fgraph_elapsed(stack, frame, fgraph_now(stack, frame));
	call->retval = retval;
	call->returned = true;
}

/* Of two callees that fail alike, the later is the cause, unless it only passes the errno on. */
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
	if (!has_cause(log, caller, err) || !was_given(log, open, err)) {
		close_call(stack, frame, open, retval);
		hand_over(log, caller, caller->frame, err, 0);
		hand_over(log, open, number, err, caller->frame);
	}
	fgraph_log_discard(log, open, number);
	fgraph_log_compact(log, caller);
}
NOKPROBE_SYMBOL(callee_failed);

static void root_failed(struct graph_recorder *recorder, struct fgraph_stack *stack,
			struct fgraph_frame *frame, struct fgraph_call *root, unsigned long retval)
{
	struct fgraph_call *first = root->depth == UNSEEN ? root + 1 : root;
	struct fgraph_log *log = stack->log;
	int err = graph_errno(retval);

	close_call(stack, frame, root, retval);
	if (root->elapsed < READ_ONCE(tracing_thresh))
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

void trace_graph_errors_return(struct fgraph_ops *user, struct fgraph_stack *stack,
			       struct fgraph_frame *frame, unsigned long retval)
{
	struct fgraph_call *open;

	if (frame->flags & FRAME_MUTED)
		return;
	open = fgraph_log_find(stack, frame);
	if (unlikely(!open))
		return;
	if (graph_errno(retval) && !(frame->flags & FRAME_ROOT)) {
		callee_failed(stack, frame, open, retval);
		return;
	}
	/* A system call returns a long, in which 0xfffffffe is a good offset and not ENOENT. */
	if (graph_errno(retval) &&
	    (IS_ERR_VALUE(retval) || !ftrace_filter_has(&syscalls.filter, fgraph_ip(frame), false)))
		root_failed(container_of(user, struct graph_recorder, user), stack, frame, open, retval);
	fgraph_log_drop(stack->log, open);
}
NOKPROBE_SYMBOL(trace_graph_errors_return);

static void on_syscall(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		       struct ftrace_regs *fregs)
{
	struct graph_recorder *recorder = container_of(ops, struct graph_recorder, syscall_ops);

	if (!(READ_ONCE(recorder->rules) & RULE_FUNCTIONS))
		fgraph_entry_regs(ip, parent_ip, &recorder->user.ops, fregs);
}
NOKPROBE_SYMBOL(on_syscall);

/* On x86, a system call without arguments may go by the last of these names alone. */
static int add_if_syscall(struct ftrace_region *region, unsigned int index, void *draft)
{
	static const char * const prefixes[] = {
		"__x64_sys_", "__x64_compat_sys_", "__ia32_sys_", "__ia32_compat_sys_",
		"__arm64_sys_", "__arm64_compat_sys_", "__do_sys_",
	};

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

/* Before the callbacks above are in use. trace_graph_errors_put() follows their use. */
int trace_graph_errors_get(void)
{
	return find_syscalls() ?: trace_graph_btf_get();
}

void trace_graph_errors_put(void)
{
	trace_graph_btf_put();
}

/* While they are in use. */
int trace_graph_register_syscalls(struct graph_recorder *recorder)
{
	recorder->syscall_ops = (struct ftrace_ops){
		.func = on_syscall, .filters = &syscalls, .flags = FTRACE_OPS_FL_DYNAMIC,
	};
	return register_ftrace_function(&recorder->syscall_ops);
}

void trace_graph_unregister_syscalls(struct graph_recorder *recorder)
{
	unregister_ftrace_function(&recorder->syscall_ops);
}
