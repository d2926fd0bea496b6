// SPDX-License-Identifier: GPL-2.0
/*
 * The fgraph callbacks that write call graphs to the ring buffer.
 *
 * All state is in the shadow stack. A call that is not traced gets no frame, so a call is
 * inside set_graph_function exactly if it has a caller's frame. A function of
 * set_graph_notrace gets a frame whose only purpose is to reject its callees.
 *
 * When calls are selected by their duration, nothing is written at entry. A call that is kept
 * first writes the pending entry records of its callers and of itself, outermost first, and a
 * call whose entry is written always writes its exit. That gives the exact tree of the
 * selected calls, in ordinary records. Only the arguments need more storage until then, and
 * are kept in the task's log.
 */
#include <linux/ftrace_fast.h>
#include <linux/kprobes.h>

#include "tracers/graph/fill.h"
#include "tracers/graph/notes.h"

enum {
	FRAME_WRITTEN	= FGRAPH_USER_FLAG << 0,	/* its entry record is written */
	FRAME_RECORD_TS	= FGRAPH_USER_FLAG << 1,	/* timed by its records' timestamps */
	FRAME_NOTRACE	= FGRAPH_USER_FLAG << 2,
	FRAME_IRQ_ROOT	= FGRAPH_USER_FLAG << 3,	/* under a root within an interrupt */
	FRAME_LOGGED	= FGRAPH_USER_FLAG << 4,
};

static_assert(FGRAPH_LOG_ARGS == RECORD_ARGUMENTS);
static_assert(FAST_FRAME_WRITTEN == (FGRAPH_FAST_EXIT | FRAME_WRITTEN | FRAME_RECORD_TS));

static __always_inline void *reserve(struct trace_array *tr, const struct fgraph_stack *stack,
				     u16 type, unsigned int size, struct rb_reservation *res)
{
	struct trace_entry *ent = rb_reserve(tr->rb, size, preempt_count(), res);

	if (likely(ent))
		set_header(ent, stack, type);
	return ent;
}

static __always_inline void fill_entry(struct graph_entry_record *entry, u64 ts,
				       struct fgraph_frame *frame, bool record_ts)
{
	entry->func = fgraph_ip(frame);
	entry->depth = frame->depth;
	if (record_ts)
		frame->start = ts;
	frame->flags |= FRAME_WRITTEN | (record_ts ? FRAME_RECORD_TS : 0);
}

static __always_inline bool write_entry(struct trace_array *tr, const struct fgraph_stack *stack,
					struct fgraph_frame *frame, bool record_ts)
{
	struct rb_reservation res __uninitialized;

	if (unlikely(!reserve(tr, stack, RECORD_GRAPH_ENTRY, sizeof(struct graph_entry_record), &res)))
		return false;
	fill_entry(res.data, res.ts, frame, record_ts);
	rb_commit(&res);
	return true;
}

static __always_inline void write_exit(struct trace_array *tr, const struct fgraph_stack *stack,
				       const struct fgraph_frame *frame, unsigned long retval,
				       const u64 *elapsed)
{
	struct rb_reservation res __uninitialized;

	if (unlikely(!reserve(tr, stack, RECORD_GRAPH_EXIT, sizeof(struct graph_exit_record), &res)))
		return;
	fill_exit(res.data, res.ts, frame, retval, elapsed);
	rb_commit(&res);
}

/* Each entry and exit path is a separate function, so that none saves registers for another. */

static noinline bool entry_slow(struct graph_recorder *recorder, struct fgraph_stack *stack,
				struct fgraph_frame *frame)
{
	return write_entry(recorder->tr, stack, frame, true);
}
NOKPROBE_SYMBOL(entry_slow);

static __always_inline bool write_entry_fast(struct graph_recorder *recorder, struct fgraph_stack *stack,
					     struct fgraph_frame *frame, struct rb_cpu_buffer *cpu_buffer,
					     enum rb_fast_clock clock)
{
	struct rb_fast_reservation res __uninitialized;
	u32 end;

	if (!rb_reserve_fast(cpu_buffer, sizeof(struct graph_entry_record), clock, &end, &res))
		return entry_slow(recorder, stack, frame);
	record_fill_header(res.data, RECORD_GRAPH_ENTRY, record_context(), irqs_were_off(stack));
	fill_entry(res.data, res.ts, frame, true);
	rb_commit_fast(cpu_buffer, end);
	return true;
}

static noinline bool entry_fast(struct graph_recorder *recorder, struct fgraph_stack *stack,
				struct fgraph_frame *frame, struct rb_cpu_buffer *cpu_buffer)
{
	return write_entry_fast(recorder, stack, frame, cpu_buffer, RB_BY_CALL);
}
NOKPROBE_SYMBOL(entry_fast);

static noinline bool entry_by_clock(struct graph_recorder *recorder, struct fgraph_stack *stack,
				    struct fgraph_frame *frame)
{
	struct rb_cpu_buffer *cpu_buffer;

	if (rarely(!trace_comm_is_saved()) ||
	    !record_clocked_cpu_buffer(recorder->tr, sizeof(struct graph_entry_record), &cpu_buffer))
		return entry_slow(recorder, stack, frame);
	return write_entry_fast(recorder, stack, frame, cpu_buffer, RB_BY_CLOCK);
}
NOKPROBE_SYMBOL(entry_by_clock);

static noinline bool entry_detailed(struct graph_recorder *recorder, struct fgraph_stack *stack,
				    struct fgraph_frame *frame, bool record_ts)
{
	struct graph_detailed_record *record;
	struct rb_reservation res;

	record = reserve(recorder->tr, stack, RECORD_GRAPH_ENTRY, sizeof(*record), &res);
	if (!record)
		return false;
	fill_details(record, frame, READ_ONCE(recorder->rules));
	fill_entry(&record->entry, res.ts, frame, record_ts);
	rb_commit(&res);
	return true;
}
NOKPROBE_SYMBOL(entry_detailed);

static noinline bool entry_timed(struct graph_recorder *recorder, struct fgraph_stack *stack,
				 struct fgraph_frame *frame, unsigned int rules)
{
	fgraph_start(stack, frame, fgraph_now(stack, frame));
	if (unlikely(rules & RULES_DETAIL))
		return entry_detailed(recorder, stack, frame, false);
	return write_entry(recorder->tr, stack, frame, false);
}
NOKPROBE_SYMBOL(entry_timed);

static noinline bool entry_late(struct graph_recorder *recorder, struct fgraph_stack *stack,
				struct fgraph_frame *frame)
{
	if (unlikely(!rb_is_enabled(recorder->tr->rb)))
		return false;
	fgraph_start(stack, frame, fgraph_now(stack, frame));
	return true;
}
NOKPROBE_SYMBOL(entry_late);

static __always_inline bool enter_call(struct graph_recorder *recorder, struct fgraph_stack *stack,
				       struct fgraph_frame *frame, unsigned int rules)
{
	struct rb_cpu_buffer *cpu_buffer;

	if (rules & RULE_LATE)
		return entry_late(recorder, stack, frame);
	if (rules & RULE_OWN_TIME)
		return entry_timed(recorder, stack, frame, rules);
	if (rules & RULES_DETAIL)
		return entry_detailed(recorder, stack, frame, true);
	if (record_fast_cpu_buffer(recorder->tr, &cpu_buffer))
		return entry_fast(recorder, stack, frame, cpu_buffer);
	return entry_by_clock(recorder, stack, frame);
}

static noinline bool entry_filtered(struct graph_recorder *recorder, struct fgraph_stack *stack,
				    struct fgraph_frame *frame, struct fgraph_frame *caller,
				    unsigned int rules)
{
	const struct ftrace_filter *roots = READ_ONCE(recorder->roots);
	unsigned long ip = fgraph_ip(frame);

	if (caller->flags & FRAME_NOTRACE)
		return false;
	if (rules & RULE_COND && !recorder->cond(recorder->tr))
		return false;
	if (rules & RULE_PIDS && trace_pids_skip_current(&recorder->tr->function_pids))
		return false;
	if (rules & RULE_NOTRACE && ftrace_filter_has(READ_ONCE(recorder->notraces), ip, false)) {
		frame->flags |= FRAME_NOTRACE;
		return true;
	}
	if (!frame->depth && !ftrace_filter_has(roots, ip, true))
		return false;
	if (rules & RULE_DEPTH && frame->depth >= READ_ONCE(recorder->max_depth))
		return false;

	/* A function that set_graph_function names is traced in an interrupt too. */
	if (rules & RULE_NO_IRQS && in_hardirq()) {
		if (!(caller->flags & FRAME_IRQ_ROOT) && !ftrace_filter_has(roots, ip, false))
			return false;
		frame->flags |= FRAME_IRQ_ROOT;
	}
	return enter_call(recorder, stack, frame, rules);
}
NOKPROBE_SYMBOL(entry_filtered);

bool trace_graph_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
		       struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(gops, struct graph_recorder, gops);
	unsigned int rules = READ_ONCE(recorder->rules);

	if (likely(!rules))
		return enter_call(recorder, stack, frame, 0);
	if (rules & RULES_FILTER)
		return entry_filtered(recorder, stack, frame, caller, rules);
	return enter_call(recorder, stack, frame, rules);
}
NOKPROBE_SYMBOL(trace_graph_entry);

static noinline void call_of_task(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
				  struct ftrace_regs *fregs)
{
	struct graph_recorder *recorder = container_of(ops, struct graph_recorder, gops.ops);

	if (!trace_pids_skip_current(&recorder->tr->function_pids))
		fgraph_entry(ip, parent_ip, ops, fregs);
}
NOKPROBE_SYMBOL(call_of_task);

/*
 * An ftrace callback that rejects the calls of other tasks, and those outside every root, before
 * a frame is pushed for them. A function of set_graph_notrace needs its frame anywhere.
 */
void trace_graph_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		      struct ftrace_regs *fregs)
{
	struct graph_recorder *recorder = container_of(ops, struct graph_recorder, gops.ops);
	unsigned int rules = READ_ONCE(recorder->rules);

	if ((rules & (RULE_FUNCTIONS | RULE_NOTRACE)) == RULE_FUNCTIONS &&
	    fgraph_no_open_call(&recorder->gops) && !ftrace_filter_has(READ_ONCE(recorder->roots), ip, true))
		return;
	if (rules & RULE_PIDS)
		call_of_task(ip, parent_ip, ops, fregs);
	else
		fgraph_entry(ip, parent_ip, ops, fregs);
}
NOKPROBE_SYMBOL(trace_graph_call);

static noinline void exit_slow(struct graph_recorder *recorder, struct fgraph_stack *stack,
			       struct fgraph_frame *frame, unsigned long retval)
{
	write_exit(recorder->tr, stack, frame, retval, NULL);
}
NOKPROBE_SYMBOL(exit_slow);

static __always_inline void write_exit_fast(struct graph_recorder *recorder, struct fgraph_stack *stack,
					    struct fgraph_frame *frame, unsigned long retval,
					    struct rb_cpu_buffer *cpu_buffer, enum rb_fast_clock clock)
{
	struct rb_fast_reservation res __uninitialized;
	u32 end;

	if (!rb_reserve_fast(cpu_buffer, sizeof(struct graph_exit_record), clock, &end, &res))
		return exit_slow(recorder, stack, frame, retval);
	record_fill_header(res.data, RECORD_GRAPH_EXIT, record_context(), irqs_were_off(stack));
	fill_exit(res.data, res.ts, frame, retval, NULL);
	rb_commit_fast(cpu_buffer, end);
}

static noinline void exit_fast(struct graph_recorder *recorder, struct fgraph_stack *stack,
			       struct fgraph_frame *frame, unsigned long retval,
			       struct rb_cpu_buffer *cpu_buffer)
{
	write_exit_fast(recorder, stack, frame, retval, cpu_buffer, RB_BY_CALL);
}
NOKPROBE_SYMBOL(exit_fast);

static noinline void exit_by_clock(struct graph_recorder *recorder, struct fgraph_stack *stack,
				   struct fgraph_frame *frame, unsigned long retval)
{
	struct rb_cpu_buffer *cpu_buffer;

	if (rarely(!trace_comm_is_saved()) ||
	    !record_clocked_cpu_buffer(recorder->tr, sizeof(struct graph_exit_record), &cpu_buffer))
		return exit_slow(recorder, stack, frame, retval);
	write_exit_fast(recorder, stack, frame, retval, cpu_buffer, RB_BY_CLOCK);
}
NOKPROBE_SYMBOL(exit_by_clock);

bool trace_graph_write_entry(struct graph_recorder *recorder, const struct fgraph_stack *stack,
			     const struct fgraph_call *call)
{
	bool shows_args = READ_ONCE(recorder->rules) & RULE_ARGS && call->has_args;
	bool detailed = shows_args || call->caller;
	struct graph_detailed_record *record;
	struct rb_reservation res;

	record = reserve(recorder->tr, stack, RECORD_GRAPH_ENTRY,
			 detailed ? sizeof(*record) : sizeof(record->entry), &res);
	if (!record)
		return false;
	record->entry.func = fgraph_site_ip(call->site);
	record->entry.depth = call->depth;
	if (detailed) {
		record->shows_args = shows_args;
		record->shows_caller = !!call->caller;
		memcpy(record->args, call->args, sizeof(record->args));
		record->caller = call->caller;
	}
	rb_commit(&res);
	return true;
}
NOKPROBE_SYMBOL(trace_graph_write_entry);

void trace_graph_write_exit(struct graph_recorder *recorder, const struct fgraph_stack *stack,
			    const struct fgraph_call *call)
{
	const struct fgraph_frame frame = { .site = call->site, .depth = call->depth,
					    .start = call->start };

	write_exit(recorder->tr, stack, &frame, call->retval, &call->elapsed);
}
NOKPROBE_SYMBOL(trace_graph_write_exit);

void trace_graph_write_copy(struct trace_array *tr, const void *record, unsigned int size)
{
	struct rb_reservation res __uninitialized;
	void *copy = rb_reserve(tr->rb, size, preempt_count(), &res);

	if (!copy)
		return;
	memcpy(copy, record, size);
	if (((const struct trace_entry *)record)->type >= RECORD_FIRST_EVENT)
		record_export(copy, size, TRACE_EXPORT_EVENT);
	rb_commit(&res);
}
NOKPROBE_SYMBOL(trace_graph_write_copy);

static noinline void write_pending_entries(struct graph_recorder *recorder, struct fgraph_stack *stack,
					   struct fgraph_frame *frame)
{
	for (struct fgraph_frame *open = stack->frames + 1; open <= frame; open++) {
		if (open->owner != frame->owner || open->flags & (FRAME_WRITTEN | FRAME_NOTRACE))
			continue;
		if (open->flags & FRAME_LOGGED) {
			struct fgraph_call *call = fgraph_log_find(stack, open);

			if (call && trace_graph_write_entry(recorder, stack, call))
				open->flags |= FRAME_WRITTEN;
		} else if (READ_ONCE(recorder->rules) & RULE_CALLER) {
			entry_detailed(recorder, stack, open, false);
		} else {
			write_entry(recorder->tr, stack, open, false);
		}
	}
}
NOKPROBE_SYMBOL(write_pending_entries);

static noinline void exit_timed(struct graph_recorder *recorder, struct fgraph_stack *stack,
				struct fgraph_frame *frame, unsigned long retval, u64 elapsed)
{
	unsigned int rules = READ_ONCE(recorder->rules);

	if (rules & RULE_TREE && !(frame->flags & FRAME_WRITTEN))
		write_pending_entries(recorder, stack, frame);
	if (rules & RULE_PARTS)
		trace_graph_write_parts(recorder, stack, frame, elapsed);
	write_exit(recorder->tr, stack, frame, retval, &elapsed);
}
NOKPROBE_SYMBOL(exit_timed);

static noinline void exit_over_thresh(struct graph_recorder *recorder, struct fgraph_stack *stack,
				      struct fgraph_frame *frame, unsigned long retval)
{
	u64 elapsed = fgraph_elapsed(stack, frame, fgraph_now(stack, frame));

	if (elapsed >= READ_ONCE(recorder->tr->thresh) || frame->flags & FRAME_WRITTEN)
		exit_timed(recorder, stack, frame, retval, elapsed);
}
NOKPROBE_SYMBOL(exit_over_thresh);

void trace_graph_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			struct fgraph_frame *frame, unsigned long retval)
{
	struct graph_recorder *recorder = container_of(gops, struct graph_recorder, gops);
	struct rb_cpu_buffer *cpu_buffer;

	if (likely(frame->flags & FRAME_RECORD_TS) && record_fast_cpu_buffer(recorder->tr, &cpu_buffer))
		exit_fast(recorder, stack, frame, retval, cpu_buffer);
	else if (frame->flags & FRAME_RECORD_TS)
		exit_by_clock(recorder, stack, frame, retval);
	else if (!(frame->flags & FRAME_NOTRACE))
		exit_over_thresh(recorder, stack, frame, retval);
}
NOKPROBE_SYMBOL(trace_graph_return);

bool trace_graph_parts_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			     struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(gops, struct graph_recorder, gops);

	if (!trace_graph_entry(gops, stack, frame, caller))
		return false;
	if (READ_ONCE(recorder->rules) & RULE_PARTS)
		trace_graph_begin_parts(gops, stack, frame);
	return true;
}
NOKPROBE_SYMBOL(trace_graph_parts_entry);

bool trace_graph_log_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			   struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(gops, struct graph_recorder, gops);

	if (!trace_graph_parts_entry(gops, stack, frame, caller))
		return false;
	if (frame->flags & (FRAME_WRITTEN | FRAME_NOTRACE))
		return true;
	frame->flags |= FRAME_LOGGED;
	return fgraph_log_add(gops, stack, frame, READ_ONCE(recorder->rules) & RULE_CALLER);
}
NOKPROBE_SYMBOL(trace_graph_log_entry);

void trace_graph_log_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			    struct fgraph_frame *frame, unsigned long retval)
{
	struct fgraph_call *call;

	trace_graph_return(gops, stack, frame, retval);
	call = frame->flags & FRAME_LOGGED ? fgraph_log_find(stack, frame) : NULL;
	if (call)
		fgraph_log_drop(fgraph_log_of(stack), call);
}
NOKPROBE_SYMBOL(trace_graph_log_return);
