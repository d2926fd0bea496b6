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
	FRAME_OPENED	= GRAPH_USER_FLAG << 0,	/* its entry is in the ring */
	FRAME_STAMPED	= GRAPH_USER_FLAG << 1,	/* and its records' stamps are its times */
	FRAME_MUTED	= GRAPH_USER_FLAG << 2,
	FRAME_IRQ_ROOT	= GRAPH_USER_FLAG << 3,	/* in an interrupt, and under a root there */
	FRAME_LOGGED	= GRAPH_USER_FLAG << 4,
};

static_assert(GRAPH_LOG_ARGUMENTS == RECORD_ARGUMENTS);

static __always_inline bool irqs_were_off(const struct graph_stack *stack)
{
	return raw_irqs_disabled_flags(stack->irq_flags);
}

static __always_inline void *begin(struct trace_array *tr, const struct graph_stack *stack,
				   u16 type, unsigned int size, struct ring_claim *claim)
{
	struct trace_entry *ent = ring_claim(tr->ring, size, preempt_count(), claim);

	if (likely(ent))
		record_set_header(ent, type, record_context(), irqs_were_off(stack));
	return ent;
}

static __always_inline void finish_entry(struct ring_claim *claim, struct graph_frame *frame,
					 bool stamped)
{
	struct graph_entry_record *entry = claim->data;

	entry->func = graph_ip(frame);
	entry->depth = frame->depth;
	if (stamped)
		frame->start = claim->stamp;
	frame->flags |= FRAME_OPENED | (stamped ? FRAME_STAMPED : 0);
	ring_publish(claim);
}

static __always_inline bool write_entry(struct trace_array *tr, const struct graph_stack *stack,
					struct graph_frame *frame, bool stamped)
{
	struct ring_claim claim __uninitialized;

	if (unlikely(!begin(tr, stack, RECORD_GRAPH_ENTRY, sizeof(struct graph_entry_record), &claim)))
		return false;
	finish_entry(&claim, frame, stamped);
	return true;
}

/* The call took *@elapsed, or with NULL lasted until the record's stamp. */
static __always_inline void finish_exit(struct ring_claim *claim, const struct graph_frame *frame,
					unsigned long retval, const u64 *elapsed)
{
	struct graph_exit_record *exit = claim->data;

	exit->func = graph_ip(frame);
	graph_exit_set_retval(exit, retval);
	exit->depth = frame->depth;
	exit->overrun = graph_overrun();
	exit->calltime = frame->start;
	exit->rettime = elapsed ? frame->start + *elapsed : max(claim->stamp, frame->start);
	ring_publish(claim);
}

static __always_inline void write_exit(struct trace_array *tr, const struct graph_stack *stack,
				       const struct graph_frame *frame, unsigned long retval,
				       const u64 *elapsed)
{
	struct ring_claim claim __uninitialized;

	if (likely(begin(tr, stack, RECORD_GRAPH_EXIT, sizeof(struct graph_exit_record), &claim)))
		finish_exit(&claim, frame, retval, elapsed);
}

/* Each way in and out is a function of its own, so that none pays for another's registers. */

static noinline bool open_stamped(struct graph_recorder *recorder, struct graph_stack *stack,
				  struct graph_frame *frame)
{
	return write_entry(recorder->tr, stack, frame, true);
}
NOKPROBE_SYMBOL(open_stamped);

static noinline bool open_usual(struct graph_recorder *recorder, struct graph_stack *stack,
				struct graph_frame *frame, struct ring_lane *lane)
{
	struct ring_claim claim __uninitialized;

	if (!ring_try_claim(lane, sizeof(struct graph_entry_record), &claim))
		return open_stamped(recorder, stack, frame);
	record_describe_context(claim.data, RECORD_GRAPH_ENTRY, record_context(),
				irqs_were_off(stack));
	finish_entry(&claim, frame, true);
	return true;
}
NOKPROBE_SYMBOL(open_usual);

/* The registers are there only while @frame is the call that is being entered. */
static noinline bool open_detailed(struct graph_recorder *recorder, struct graph_stack *stack,
				   struct graph_frame *frame, bool stamped)
{
	unsigned int rules = READ_ONCE(recorder->rules);
	struct graph_detailed_record *record;
	struct ring_claim claim;

	record = begin(recorder->tr, stack, RECORD_GRAPH_ENTRY, sizeof(*record), &claim);
	if (!record)
		return false;
	record->shows_args = rules & RULE_ARGS && stack->fregs;
	record->shows_caller = !!(rules & RULE_CALLER);
	record_arguments(record->args, stack->fregs);
	record->caller = graph_return_address(frame);
	finish_entry(&claim, frame, stamped);
	return true;
}
NOKPROBE_SYMBOL(open_detailed);

static noinline bool open_timed(struct graph_recorder *recorder, struct graph_stack *stack,
				struct graph_frame *frame, unsigned int rules)
{
	graph_start(stack, frame, graph_now(stack, frame));
	if (unlikely(rules & RULES_OF_DETAIL))
		return open_detailed(recorder, stack, frame, false);
	return write_entry(recorder->tr, stack, frame, false);
}
NOKPROBE_SYMBOL(open_timed);

static noinline bool open_late(struct graph_recorder *recorder, struct graph_stack *stack,
			       struct graph_frame *frame)
{
	if (unlikely(!ring_is_open(recorder->tr->ring)))
		return false;
	graph_start(stack, frame, graph_now(stack, frame));
	return true;
}
NOKPROBE_SYMBOL(open_late);

static __always_inline bool open_call(struct graph_recorder *recorder, struct graph_stack *stack,
				      struct graph_frame *frame, unsigned int rules)
{
	struct ring_lane *lane;

	if (rules & RULE_LATE)
		return open_late(recorder, stack, frame);
	if (rules & RULE_OWN_TIME)
		return open_timed(recorder, stack, frame, rules);
	if (rules & RULES_OF_DETAIL)
		return open_detailed(recorder, stack, frame, true);
	if (record_find_quick_lane(recorder->tr, &lane))
		return open_usual(recorder, stack, frame, lane);
	return open_stamped(recorder, stack, frame);
}

static noinline bool open_if_chosen(struct graph_recorder *recorder, struct graph_stack *stack,
				    struct graph_frame *frame, struct graph_frame *caller,
				    unsigned int rules)
{
	const struct site_filter *roots = READ_ONCE(recorder->roots);
	unsigned long ip = graph_ip(frame);

	if (caller->flags & FRAME_MUTED)
		return false;
	if (rules & RULE_GATE && !recorder->gate(recorder->tr))
		return false;
	if (rules & RULE_PIDS && pid_filter_skips(&recorder->tr->function_pids, current))
		return false;
	if (rules & RULE_MUTED && site_filter_has(READ_ONCE(recorder->muted), ip, false)) {
		frame->flags |= FRAME_MUTED;
		return true;
	}
	if (!frame->depth && !site_filter_has(roots, ip, true))
		return false;
	if (rules & RULE_DEPTH && frame->depth >= READ_ONCE(recorder->max_depth))
		return false;

	/* A function that was asked for by name is traced in an interrupt too. */
	if (rules & RULE_NO_IRQS && in_hardirq()) {
		if (!(caller->flags & FRAME_IRQ_ROOT) && !site_filter_has(roots, ip, false))
			return false;
		frame->flags |= FRAME_IRQ_ROOT;
	}
	return open_call(recorder, stack, frame, rules);
}
NOKPROBE_SYMBOL(open_if_chosen);

bool graph_record_enter(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, struct graph_frame *caller)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);
	unsigned int rules = READ_ONCE(recorder->rules);

	if (likely(!rules))
		return open_call(recorder, stack, frame, 0);
	if (rules & RULES_OF_CHOICE)
		return open_if_chosen(recorder, stack, frame, caller, rules);
	return open_call(recorder, stack, frame, rules);
}
NOKPROBE_SYMBOL(graph_record_enter);

static noinline void close_stamped(struct graph_recorder *recorder, struct graph_stack *stack,
				   struct graph_frame *frame, unsigned long retval)
{
	write_exit(recorder->tr, stack, frame, retval, NULL);
}
NOKPROBE_SYMBOL(close_stamped);

static noinline void close_usual(struct graph_recorder *recorder, struct graph_stack *stack,
				 struct graph_frame *frame, unsigned long retval,
				 struct ring_lane *lane)
{
	struct ring_claim claim __uninitialized;

	if (!ring_try_claim(lane, sizeof(struct graph_exit_record), &claim))
		return close_stamped(recorder, stack, frame, retval);
	record_describe_context(claim.data, RECORD_GRAPH_EXIT, record_context(), irqs_were_off(stack));
	finish_exit(&claim, frame, retval, NULL);
}
NOKPROBE_SYMBOL(close_usual);

bool graph_write_logged_entry(struct graph_recorder *recorder, const struct graph_stack *stack,
			      const struct graph_call *call)
{
	bool shows_args = READ_ONCE(recorder->rules) & RULE_ARGS && call->has_args;
	bool detailed = shows_args || call->caller;
	struct graph_detailed_record *record;
	struct ring_claim claim;

	record = begin(recorder->tr, stack, RECORD_GRAPH_ENTRY,
		       detailed ? sizeof(*record) : sizeof(record->entry), &claim);
	if (!record)
		return false;
	record->entry.func = graph_site_ip(call->site);
	record->entry.depth = call->depth;
	if (detailed) {
		record->shows_args = shows_args;
		record->shows_caller = !!call->caller;
		memcpy(record->args, call->args, sizeof(record->args));
		record->caller = call->caller;
	}
	ring_publish(&claim);
	return true;
}
NOKPROBE_SYMBOL(graph_write_logged_entry);

void graph_write_logged_exit(struct graph_recorder *recorder, const struct graph_stack *stack,
			     const struct graph_call *call)
{
	const struct graph_frame frame = { .site = call->site, .depth = call->depth, .start = call->start };

	write_exit(recorder->tr, stack, &frame, call->retval, &call->elapsed);
}
NOKPROBE_SYMBOL(graph_write_logged_exit);

static noinline void write_owed_entries(struct graph_recorder *recorder, struct graph_stack *stack,
					struct graph_frame *frame)
{
	for (struct graph_frame *open = stack->frames + 1; open <= frame; open++) {
		if (open->owner != frame->owner || open->flags & (FRAME_OPENED | FRAME_MUTED))
			continue;
		if (open->flags & FRAME_LOGGED) {
			struct graph_call *call = graph_log_find(stack, open);

			if (call && graph_write_logged_entry(recorder, stack, call))
				open->flags |= FRAME_OPENED;
		} else if (READ_ONCE(recorder->rules) & RULE_CALLER) {
			open_detailed(recorder, stack, open, false);
		} else {
			write_entry(recorder->tr, stack, open, false);
		}
	}
}
NOKPROBE_SYMBOL(write_owed_entries);

static noinline void close_kept(struct graph_recorder *recorder, struct graph_stack *stack,
				struct graph_frame *frame, unsigned long retval, u64 elapsed)
{
	if (!(frame->flags & FRAME_OPENED) && READ_ONCE(recorder->rules) & RULE_TREE)
		write_owed_entries(recorder, stack, frame);
	write_exit(recorder->tr, stack, frame, retval, &elapsed);
}
NOKPROBE_SYMBOL(close_kept);

static noinline void close_if_slow(struct graph_recorder *recorder, struct graph_stack *stack,
				   struct graph_frame *frame, unsigned long retval)
{
	u64 elapsed = graph_elapsed(stack, frame, graph_now(stack, frame));

	if (elapsed >= READ_ONCE(tracing_thresh) || frame->flags & FRAME_OPENED)
		close_kept(recorder, stack, frame, retval, elapsed);
}
NOKPROBE_SYMBOL(close_if_slow);

void graph_record_leave(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, unsigned long retval)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);
	struct ring_lane *lane;

	if (likely(frame->flags & FRAME_STAMPED) && record_find_quick_lane(recorder->tr, &lane))
		close_usual(recorder, stack, frame, retval, lane);
	else if (frame->flags & FRAME_STAMPED)
		close_stamped(recorder, stack, frame, retval);
	else if (!(frame->flags & FRAME_MUTED))
		close_if_slow(recorder, stack, frame, retval);
}
NOKPROBE_SYMBOL(graph_record_leave);

bool graph_logged_enter(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, struct graph_frame *caller)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);

	if (!graph_record_enter(user, stack, frame, caller))
		return false;
	if (frame->flags & (FRAME_OPENED | FRAME_MUTED))
		return true;
	frame->flags |= FRAME_LOGGED;
	return graph_log_add(user, stack, frame, READ_ONCE(recorder->rules) & RULE_CALLER);
}
NOKPROBE_SYMBOL(graph_logged_enter);

void graph_logged_leave(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, unsigned long retval)
{
	struct graph_call *call;

	graph_record_leave(user, stack, frame, retval);
	call = frame->flags & FRAME_LOGGED ? graph_log_find(stack, frame) : NULL;
	if (call)
		graph_log_drop(stack->log, call);
}
NOKPROBE_SYMBOL(graph_logged_leave);
