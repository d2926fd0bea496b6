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
 * That gives the exact tree of the chosen calls, in ordinary records.
 */
#include <linux/kprobes.h>

#include "instance/record.h"
#include "tracers/graph.h"

enum {
	FRAME_OPENED	= GRAPH_USER_FLAG << 0,	/* its entry is in the ring */
	FRAME_STAMPED	= GRAPH_USER_FLAG << 1,	/* and its records' stamps are its times */
	FRAME_MUTED	= GRAPH_USER_FLAG << 2,
	FRAME_IRQ_ROOT	= GRAPH_USER_FLAG << 3,	/* in an interrupt, and under a root there */
};

static __always_inline void *begin(struct trace_array *tr, const struct graph_stack *stack,
				   u16 type, unsigned int size, struct ring_claim *claim)
{
	struct trace_entry *ent = ring_claim(tr->ring, size, preempt_count(), claim);

	if (likely(ent))
		record_set_header(ent, type, preempt_count(),
				  raw_irqs_disabled_flags(stack->irq_flags));
	return ent;
}

static __always_inline bool write_entry(struct trace_array *tr, const struct graph_stack *stack,
					struct graph_frame *frame, bool stamped)
{
	struct graph_entry_record *entry;
	struct ring_claim claim __uninitialized;

	entry = begin(tr, stack, RECORD_GRAPH_ENTRY, sizeof(*entry), &claim);
	if (unlikely(!entry))
		return false;
	entry->func = graph_ip(frame);
	entry->depth = frame->depth;
	if (stamped)
		frame->start = claim.stamp;
	frame->flags |= FRAME_OPENED | (stamped ? FRAME_STAMPED : 0);
	ring_publish(&claim);
	return true;
}

/* The call took *@elapsed, or with NULL lasted until the record's stamp. */
static __always_inline void write_exit(struct trace_array *tr, const struct graph_stack *stack,
				       const struct graph_frame *frame, unsigned long retval,
				       const u64 *elapsed)
{
	struct graph_exit_record *exit;
	struct ring_claim claim __uninitialized;

	exit = begin(tr, stack, RECORD_GRAPH_EXIT, sizeof(*exit), &claim);
	if (unlikely(!exit))
		return;
	exit->func = graph_ip(frame);
	graph_exit_set_retval(exit, retval);
	exit->depth = frame->depth;
	exit->overrun = graph_overrun();
	exit->calltime = frame->start;
	exit->rettime = elapsed ? frame->start + *elapsed : max(claim.stamp, frame->start);
	ring_publish(&claim);
}

static __always_inline bool watches(const struct graph_recorder *recorder, unsigned int rules,
				    struct graph_frame *frame, const struct graph_frame *caller)
{
	const struct site_filter *roots = READ_ONCE(recorder->roots);

	if (rules & RULE_ROOTS && !caller && !site_filter_has(roots, graph_ip(frame), true))
		return false;
	if (rules & RULE_DEPTH && frame->depth >= READ_ONCE(recorder->max_depth))
		return false;

	/* A function that was asked for by name is traced in an interrupt too. */
	if (rules & RULE_NO_IRQS && in_hardirq()) {
		if (!(caller && caller->flags & FRAME_IRQ_ROOT) &&
		    !site_filter_has(roots, graph_ip(frame), false))
			return false;
		frame->flags |= FRAME_IRQ_ROOT;
	}
	return true;
}

static noinline bool open_stamped(struct trace_array *tr, struct graph_stack *stack,
				  struct graph_frame *frame)
{
	return write_entry(tr, stack, frame, true);
}
NOKPROBE_SYMBOL(open_stamped);

static noinline bool open_unstamped(struct trace_array *tr, struct graph_stack *stack,
				    struct graph_frame *frame)
{
	return write_entry(tr, stack, frame, false);
}
NOKPROBE_SYMBOL(open_unstamped);

static noinline bool enter_by_rules(struct graph_recorder *recorder, struct graph_stack *stack,
				    struct graph_frame *frame, struct graph_frame *caller,
				    unsigned int rules)
{
	struct trace_array *tr = recorder->tr;

	if (rules & RULES_OF_CHOICE) {
		if (rules & RULE_PIDS && pid_filter_skips(&tr->function_pids, current))
			return false;
		if (rules & RULE_MUTED) {
			if (caller && caller->flags & FRAME_MUTED)
				return false;
			if (site_filter_has(READ_ONCE(recorder->muted), graph_ip(frame), false)) {
				frame->flags |= FRAME_MUTED;
				return true;
			}
		}
		if (!watches(recorder, rules, frame, caller))
			return false;
	}

	if (!(rules & (RULE_LATE | RULE_OWN_TIME)))
		return open_stamped(tr, stack, frame);
	if (rules & RULE_LATE ? !ring_is_open(tr->ring) : !open_unstamped(tr, stack, frame))
		return false;
	graph_start(stack, frame, graph_now(stack, frame));
	return true;
}
NOKPROBE_SYMBOL(enter_by_rules);

bool graph_record_enter(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, struct graph_frame *caller)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);
	unsigned int rules = READ_ONCE(recorder->rules);

	if (unlikely(rules))
		return enter_by_rules(recorder, stack, frame, caller, rules);
	return open_stamped(recorder->tr, stack, frame);
}
NOKPROBE_SYMBOL(graph_record_enter);

static noinline void close_call(struct trace_array *tr, struct graph_stack *stack,
				struct graph_frame *frame, unsigned long retval, u64 elapsed,
				bool with_entries)
{
	struct graph_frame *open;

	for (open = stack->frames + 1; with_entries && open <= frame; open++) {
		if (open->owner == frame->owner && !(open->flags & (FRAME_OPENED | FRAME_MUTED)))
			open_unstamped(tr, stack, open);
	}
	write_exit(tr, stack, frame, retval, &elapsed);
}
NOKPROBE_SYMBOL(close_call);

static noinline void leave_by_rules(struct graph_recorder *recorder, struct graph_stack *stack,
				    struct graph_frame *frame, unsigned long retval)
{
	unsigned int rules = READ_ONCE(recorder->rules);
	bool owed = frame->flags & FRAME_OPENED;
	u64 elapsed;

	if (frame->flags & FRAME_MUTED)
		return;
	if (!owed && rules & RULE_ERRORS &&
	    (!graph_errno(retval) || is_infallible(graph_ip(frame))))
		return;
	elapsed = graph_elapsed(stack, frame, graph_now(stack, frame));
	if (owed || elapsed >= READ_ONCE(tracing_thresh))
		close_call(recorder->tr, stack, frame, retval, elapsed, !owed && rules & RULE_TREE);
}
NOKPROBE_SYMBOL(leave_by_rules);

void graph_record_leave(struct graph_user *user, struct graph_stack *stack,
			struct graph_frame *frame, unsigned long retval)
{
	struct graph_recorder *recorder = container_of(user, struct graph_recorder, user);

	if (likely(frame->flags & FRAME_STAMPED))
		write_exit(recorder->tr, stack, frame, retval, NULL);
	else
		leave_by_rules(recorder, stack, frame, retval);
}
NOKPROBE_SYMBOL(graph_record_leave);
