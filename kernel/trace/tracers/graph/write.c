// SPDX-License-Identifier: GPL-2.0
/*
 * From the return hook to the ring.
 *
 * The shadow stack is all the state there is. A call that is not watched gets
 * no frame, so a call is inside set_graph_function just if it has a caller. A
 * function of set_graph_notrace gets a frame that only turns its callees away.
 *
 * When calls are chosen by how they end, nothing is written at entry. A call
 * that is kept first writes the entries that it and its callers still owe,
 * outermost first, and a call whose entry is written always writes its exit.
 * That gives the exact tree of the chosen calls, in ordinary records. Only the
 * arguments need more room meanwhile, and wait in the task's log.
 */
#include <linux/kprobes.h>

#include "tracers/function/call.h"
#include "tracers/graph/graph.h"

enum {
	FRAME_OPENED	= FGRAPH_USER_FLAG << 0,	/* its entry is in the ring */
	FRAME_STAMPED	= FGRAPH_USER_FLAG << 1,	/* and its records' stamps are its times */
	FRAME_MUTED	= FGRAPH_USER_FLAG << 2,
	FRAME_IRQ_ROOT	= FGRAPH_USER_FLAG << 3,	/* in an interrupt, and under a root there */
	FRAME_LOGGED	= FGRAPH_USER_FLAG << 4,
};

static_assert(FGRAPH_LOG_ARGS == RECORD_ARGUMENTS);

static __always_inline bool irqs_were_off(const struct fgraph_stack *stack)
{
	return raw_irqs_disabled_flags(stack->irq_flags);
}

static __always_inline void *begin(struct trace_array *tr, const struct fgraph_stack *stack,
				   u16 type, unsigned int size, struct rb_reservation *res)
{
	struct trace_entry *ent = rb_reserve(tr->rb, size, preempt_count(), res);

	if (likely(ent))
		record_set_header(ent, type, record_context(), irqs_were_off(stack));
	return ent;
}

static __always_inline void finish_entry(struct rb_reservation *res, struct fgraph_frame *frame,
					 bool stamped)
{
	struct graph_entry_record *entry = res->data;

	entry->func = fgraph_ip(frame);
	entry->depth = frame->depth;
	if (stamped)
		frame->start = res->ts;
	frame->flags |= FRAME_OPENED | (stamped ? FRAME_STAMPED : 0);
	rb_commit(res);
}

static __always_inline bool write_entry(struct trace_array *tr, const struct fgraph_stack *stack,
					struct fgraph_frame *frame, bool stamped)
{
	struct rb_reservation res __uninitialized;

	if (unlikely(!begin(tr, stack, RECORD_GRAPH_ENTRY, sizeof(struct graph_entry_record), &res)))
		return false;
	finish_entry(&res, frame, stamped);
	return true;
}

/* The call took *@elapsed, or with NULL lasted until the record's stamp. */
static __always_inline void finish_exit(struct rb_reservation *res, const struct fgraph_frame *frame,
					unsigned long retval, const u64 *elapsed)
{
	struct graph_exit_record *exit = res->data;

	exit->func = fgraph_ip(frame);
	graph_exit_set_retval(exit, retval);
	exit->depth = frame->depth;
	exit->overrun = fgraph_overrun();
	exit->calltime = frame->start;
	exit->rettime = elapsed ? frame->start + *elapsed : max(res->ts, frame->start);
	rb_commit(res);
}

static __always_inline void write_exit(struct trace_array *tr, const struct fgraph_stack *stack,
				       const struct fgraph_frame *frame, unsigned long retval,
				       const u64 *elapsed)
{
	struct rb_reservation res __uninitialized;

	if (likely(begin(tr, stack, RECORD_GRAPH_EXIT, sizeof(struct graph_exit_record), &res)))
		finish_exit(&res, frame, retval, elapsed);
}

/* Each way in and out is a function of its own, so that none pays for another's registers. */

static noinline bool open_stamped(struct graph_recorder *recorder, struct fgraph_stack *stack,
				  struct fgraph_frame *frame)
{
	return write_entry(recorder->tr, stack, frame, true);
}
NOKPROBE_SYMBOL(open_stamped);

static noinline bool open_usual(struct graph_recorder *recorder, struct fgraph_stack *stack,
				struct fgraph_frame *frame, struct rb_cpu_buffer *cpu_buffer)
{
	struct rb_reservation res __uninitialized;

	if (!rb_reserve_fast(cpu_buffer, sizeof(struct graph_entry_record), &res))
		return open_stamped(recorder, stack, frame);
	record_fill_header(res.data, RECORD_GRAPH_ENTRY, record_context(),
			   irqs_were_off(stack));
	finish_entry(&res, frame, true);
	return true;
}
NOKPROBE_SYMBOL(open_usual);

/* The registers are there only while @frame is the call that is being entered. */
static noinline bool open_detailed(struct graph_recorder *recorder, struct fgraph_stack *stack,
				   struct fgraph_frame *frame, bool stamped)
{
	unsigned int rules = READ_ONCE(recorder->rules);
	struct graph_detailed_record *record;
	struct rb_reservation res;

	record = begin(recorder->tr, stack, RECORD_GRAPH_ENTRY, sizeof(*record), &res);
	if (!record)
		return false;
	record->shows_args = rules & RULE_ARGS && stack->fregs;
	record->shows_caller = !!(rules & RULE_CALLER);
	record_arguments(record->args, stack->fregs);
	record->caller = fgraph_parent_ip(frame);
	finish_entry(&res, frame, stamped);
	return true;
}
NOKPROBE_SYMBOL(open_detailed);

static noinline bool open_timed(struct graph_recorder *recorder, struct fgraph_stack *stack,
				struct fgraph_frame *frame, unsigned int rules)
{
	fgraph_start(stack, frame, fgraph_now(stack, frame));
	if (unlikely(rules & RULES_DETAIL))
		return open_detailed(recorder, stack, frame, false);
	return write_entry(recorder->tr, stack, frame, false);
}
NOKPROBE_SYMBOL(open_timed);

static noinline bool open_late(struct graph_recorder *recorder, struct fgraph_stack *stack,
			       struct fgraph_frame *frame)
{
	if (unlikely(!rb_is_enabled(recorder->tr->rb)))
		return false;
	fgraph_start(stack, frame, fgraph_now(stack, frame));
	return true;
}
NOKPROBE_SYMBOL(open_late);

static __always_inline bool open_call(struct graph_recorder *recorder, struct fgraph_stack *stack,
				      struct fgraph_frame *frame, unsigned int rules)
{
	struct rb_cpu_buffer *cpu_buffer;

	if (rules & RULE_LATE)
		return open_late(recorder, stack, frame);
	if (rules & RULE_OWN_TIME)
		return open_timed(recorder, stack, frame, rules);
	if (rules & RULES_DETAIL)
		return open_detailed(recorder, stack, frame, true);
	if (record_fast_cpu_buffer(recorder->tr, &cpu_buffer))
		return open_usual(recorder, stack, frame, cpu_buffer);
	return open_stamped(recorder, stack, frame);
}

static noinline bool open_if_chosen(struct graph_recorder *recorder, struct fgraph_stack *stack,
				    struct fgraph_frame *frame, struct fgraph_frame *caller,
				    unsigned int rules)
{
	const struct ftrace_filter *roots = READ_ONCE(recorder->roots);
	unsigned long ip = fgraph_ip(frame);

	if (caller->flags & FRAME_MUTED)
		return false;
	if (rules & RULE_COND && !recorder->gate(recorder->tr))
		return false;
	if (rules & RULE_PIDS && trace_pids_skip(&recorder->tr->function_pids, current))
		return false;
	if (rules & RULE_NOTRACE && ftrace_filter_has(READ_ONCE(recorder->muted), ip, false)) {
		frame->flags |= FRAME_MUTED;
		return true;
	}
	if (!frame->depth && !ftrace_filter_has(roots, ip, true))
		return false;
	if (rules & RULE_DEPTH && frame->depth >= READ_ONCE(recorder->max_depth))
		return false;

	/* A function that was asked for by name is traced in an interrupt too. */
	if (rules & RULE_NO_IRQS && in_hardirq()) {
		if (!(caller->flags & FRAME_IRQ_ROOT) && !ftrace_filter_has(roots, ip, false))
			return false;
		frame->flags |= FRAME_IRQ_ROOT;
	}
	return open_call(recorder, stack, frame, rules);
}
NOKPROBE_SYMBOL(open_if_chosen);

bool trace_graph_entry(struct fgraph_ops *user, struct fgraph_stack *stack,
		       struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);
	unsigned int rules = READ_ONCE(recorder->rules);

	if (likely(!rules))
		return open_call(recorder, stack, frame, 0);
	if (rules & RULES_FILTER)
		return open_if_chosen(recorder, stack, frame, caller, rules);
	return open_call(recorder, stack, frame, rules);
}
NOKPROBE_SYMBOL(trace_graph_entry);

static noinline void close_stamped(struct graph_recorder *recorder, struct fgraph_stack *stack,
				   struct fgraph_frame *frame, unsigned long retval)
{
	write_exit(recorder->tr, stack, frame, retval, NULL);
}
NOKPROBE_SYMBOL(close_stamped);

static noinline void close_usual(struct graph_recorder *recorder, struct fgraph_stack *stack,
				 struct fgraph_frame *frame, unsigned long retval,
				 struct rb_cpu_buffer *cpu_buffer)
{
	struct rb_reservation res __uninitialized;

	if (!rb_reserve_fast(cpu_buffer, sizeof(struct graph_exit_record), &res))
		return close_stamped(recorder, stack, frame, retval);
	record_fill_header(res.data, RECORD_GRAPH_EXIT, record_context(), irqs_were_off(stack));
	finish_exit(&res, frame, retval, NULL);
}
NOKPROBE_SYMBOL(close_usual);

bool trace_graph_write_entry(struct graph_recorder *recorder, const struct fgraph_stack *stack,
			     const struct fgraph_call *call)
{
	bool shows_args = READ_ONCE(recorder->rules) & RULE_ARGS && call->has_args;
	bool detailed = shows_args || call->caller;
	struct graph_detailed_record *record;
	struct rb_reservation res;

	record = begin(recorder->tr, stack, RECORD_GRAPH_ENTRY,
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
	const struct fgraph_frame frame = { .site = call->site, .depth = call->depth, .start = call->start };

	write_exit(recorder->tr, stack, &frame, call->retval, &call->elapsed);
}
NOKPROBE_SYMBOL(trace_graph_write_exit);

static noinline void write_owed_entries(struct graph_recorder *recorder, struct fgraph_stack *stack,
					struct fgraph_frame *frame)
{
	for (struct fgraph_frame *open = stack->frames + 1; open <= frame; open++) {
		if (open->owner != frame->owner || open->flags & (FRAME_OPENED | FRAME_MUTED))
			continue;
		if (open->flags & FRAME_LOGGED) {
			struct fgraph_call *call = fgraph_log_find(stack, open);

			if (call && trace_graph_write_entry(recorder, stack, call))
				open->flags |= FRAME_OPENED;
		} else if (READ_ONCE(recorder->rules) & RULE_CALLER) {
			open_detailed(recorder, stack, open, false);
		} else {
			write_entry(recorder->tr, stack, open, false);
		}
	}
}
NOKPROBE_SYMBOL(write_owed_entries);

static noinline void close_kept(struct graph_recorder *recorder, struct fgraph_stack *stack,
				struct fgraph_frame *frame, unsigned long retval, u64 elapsed)
{
	if (!(frame->flags & FRAME_OPENED) && READ_ONCE(recorder->rules) & RULE_TREE)
		write_owed_entries(recorder, stack, frame);
	write_exit(recorder->tr, stack, frame, retval, &elapsed);
}
NOKPROBE_SYMBOL(close_kept);

static noinline void close_if_slow(struct graph_recorder *recorder, struct fgraph_stack *stack,
				   struct fgraph_frame *frame, unsigned long retval)
{
	u64 elapsed = fgraph_elapsed(stack, frame, fgraph_now(stack, frame));

	if (elapsed >= READ_ONCE(tracing_thresh) || frame->flags & FRAME_OPENED)
		close_kept(recorder, stack, frame, retval, elapsed);
}
NOKPROBE_SYMBOL(close_if_slow);

void trace_graph_return(struct fgraph_ops *user, struct fgraph_stack *stack,
			struct fgraph_frame *frame, unsigned long retval)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);
	struct rb_cpu_buffer *cpu_buffer;

	if (likely(frame->flags & FRAME_STAMPED) && record_fast_cpu_buffer(recorder->tr, &cpu_buffer))
		close_usual(recorder, stack, frame, retval, cpu_buffer);
	else if (frame->flags & FRAME_STAMPED)
		close_stamped(recorder, stack, frame, retval);
	else if (!(frame->flags & FRAME_MUTED))
		close_if_slow(recorder, stack, frame, retval);
}
NOKPROBE_SYMBOL(trace_graph_return);

bool trace_graph_log_entry(struct fgraph_ops *user, struct fgraph_stack *stack,
			   struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);

	if (!trace_graph_entry(user, stack, frame, caller))
		return false;
	if (frame->flags & (FRAME_OPENED | FRAME_MUTED))
		return true;
	frame->flags |= FRAME_LOGGED;
	return fgraph_log_add(user, stack, frame, READ_ONCE(recorder->rules) & RULE_CALLER);
}
NOKPROBE_SYMBOL(trace_graph_log_entry);

void trace_graph_log_return(struct fgraph_ops *user, struct fgraph_stack *stack,
			    struct fgraph_frame *frame, unsigned long retval)
{
	struct fgraph_call *call;

	trace_graph_return(user, stack, frame, retval);
	call = frame->flags & FRAME_LOGGED ? fgraph_log_find(stack, frame) : NULL;
	if (call)
		fgraph_log_drop(stack->log, call);
}
NOKPROBE_SYMBOL(trace_graph_log_return);
