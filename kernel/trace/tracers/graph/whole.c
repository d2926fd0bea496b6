// SPDX-License-Identifier: GPL-2.0
/*
 * funcgraph-whole: all of a root's tree, or nothing.
 *
 * While a root runs, its calls and the instance's events go on a tape, as finished records. A
 * root that is to be kept copies them to the ring buffer when it returns. A call's item has room
 * for its exit from the start, so every call of a tree that is cut short is still closed.
 */
#include <linux/kprobes.h>

#include "tracers/graph/fill.h"
#include "tracers/graph/notes.h"
#include "tracers/graph/roots.h"

/* An item of a tape. Its record, which is an event or a call's entry, has @size bytes at @offset. */
struct held {
	struct held *caller;
	u16 offset, size;
	u8 frame;		/* of a call: its index in the shadow stack */
};

/* These two records have the type 0 until they are filled in. The second is optional. */
struct held_call {
	struct held item;
	struct graph_exit_record exit;
	struct graph_parts_record parts;
};

#define EVENT_OFFSET		sizeof(struct held)
#define ENTRY_OFFSET(has_parts)	((has_parts) ? sizeof(struct held_call) : offsetof(struct held_call, parts))

static_assert(sizeof(struct tape_chunk) + EVENT_OFFSET + MAX_HELD_RECORD <= SZ_4K);

static __always_inline bool has_parts(const struct held *item)
{
	return item->offset == ENTRY_OFFSET(true);
}

static __always_inline unsigned int item_size(unsigned int offset, unsigned int size)
{
	return ALIGN(offset + size, sizeof(long));
}

static __always_inline struct graph_tape *tape_of(const struct graph_notes *notes, u16 owner)
{
	struct graph_tape *tape = notes ? notes->tapes : NULL;

	while (tape && unlikely(tape->owner != owner))
		tape = tape->outer;
	return tape;
}

/* Once an item has not fitted, none does, so that a tree has no hole. */
static __always_inline struct held *add_item(struct graph_tape *tape, unsigned int offset, unsigned int size)
{
	struct tape_chunk *chunk = tape->last;
	struct held *item;

	if (unlikely(tape->missing || chunk->used + item_size(offset, size) > chunk->size)) {
		chunk = tape->missing ? NULL : trace_graph_tape_grow(tape);
		if (!chunk) {
			if (!tape->missing++)
				tape->cut_in = tape->open;
			return NULL;
		}
	}
	item = (void *)chunk->data + chunk->used;
	chunk->used += item_size(offset, size);
	*item = (struct held){ tape->open, offset, size };
	return item;
}

static __always_inline void hold_call(struct graph_tape *tape, struct fgraph_stack *stack,
				      struct fgraph_frame *frame, unsigned int rules)
{
	struct graph_detailed_record *record;
	struct held_call *call;

	call = (void *)add_item(tape, ENTRY_OFFSET(rules & RULE_PARTS),
				rules & RULES_DETAIL ? sizeof(*record) : sizeof(record->entry));
	if (!call)
		return;
	tape->open = &call->item;
	call->item.frame = fgraph_frame_index(stack, frame);
	call->exit.ent.type = 0;
	if (rules & RULE_PARTS)
		call->parts.ent.type = 0;

	record = (void *)call + call->item.offset;
	set_header(&record->entry.ent, stack, RECORD_GRAPH_ENTRY);
	record->entry.func = fgraph_ip(frame);
	record->entry.depth = frame->depth;
	if (rules & RULES_DETAIL)
		fill_details(record, frame, rules);
}

static noinline struct graph_tape *begin_root(struct graph_recorder *recorder, struct fgraph_stack *stack,
					      struct fgraph_frame *frame, unsigned int rules)
{
	struct graph_notes *notes = notes_of(stack);
	struct graph_tape *tape;

	if (!trace_graph_select_root(recorder, frame, rules))
		return NULL;
	tape = notes ? trace_graph_tape_open(notes, frame->owner, fgraph_frame_index(stack, frame)) : NULL;
	if (!tape)
		fgraph_annex_missed(&recorder->gops);
	return tape;
}
NOKPROBE_SYMBOL(begin_root);

bool trace_graph_whole_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			     struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	struct graph_recorder *recorder = container_of(gops, struct graph_recorder, gops);
	unsigned int rules = READ_ONCE(recorder->rules);
	struct graph_tape *tape;

	if (caller->flags & FRAME_NOTRACE)
		return false;
	if (rules & RULE_PIDS && trace_pids_skip_current(&recorder->tr->function_pids))
		return false;
	if (rules & RULE_NOTRACE && ftrace_filter_has(READ_ONCE(recorder->notraces), fgraph_ip(frame), false)) {
		frame->flags |= FRAME_NOTRACE;
		return true;
	}
	if (caller == stack->frames)
		tape = begin_root(recorder, stack, frame, rules);
	else if (select_callee(recorder, frame, caller, rules) && !(rules & RULE_NO_IRQS && in_hardirq()))
		tape = tape_of(notes_of(stack), frame->owner);
	else
		return false;
	if (!tape)
		return false;

	/* A call that does not fit keeps its frame, so that its callees have their true depth. */
	hold_call(tape, stack, frame, rules);
	fgraph_start(stack, frame, fgraph_now(stack, frame));
	if (rules & RULE_PARTS)
		trace_graph_begin_parts(gops, stack, frame);
	return true;
}
NOKPROBE_SYMBOL(trace_graph_whole_entry);

/* Writes the exits of @open and of its callers, up to but not including @until. */
static void write_exits(struct trace_array *tr, struct held *open, const struct held *until)
{
	for (; open != until; open = open->caller) {
		const struct held_call *call = container_of(open, struct held_call, item);

		if (has_parts(open) && call->parts.ent.type)
			trace_graph_write_copy(tr, &call->parts, sizeof(call->parts));
		if (call->exit.ent.type)
			trace_graph_write_copy(tr, &call->exit, sizeof(call->exit));
	}
}
NOKPROBE_SYMBOL(write_exits);

static noinline void write_tree(struct trace_array *tr, const struct fgraph_stack *stack,
				struct graph_tape *tape, bool hidden_root)
{
	struct held *root = (void *)first_chunk(tape)->data, *open = NULL, *item;

	for (struct tape_chunk *chunk = first_chunk(tape); chunk; chunk = chunk->next) {
		for (unsigned int at = 0; at < chunk->used; at += item_size(item->offset, item->size)) {
			item = (void *)chunk->data + at;
			write_exits(tr, open, item->caller);
			open = item->offset == EVENT_OFFSET ? item->caller : item;
			if (item != root || !hidden_root)
				trace_graph_write_copy(tr, (void *)item + item->offset, item->size);
		}
	}
	if (tape->missing) {
		struct graph_cut_record cut = { .missing = tape->missing };

		write_exits(tr, open, tape->cut_in);
		open = tape->cut_in;
		set_header(&cut.ent, stack, RECORD_GRAPH_CUT);
		trace_graph_write_copy(tr, &cut, sizeof(cut));
	}
	write_exits(tr, open, hidden_root ? root : NULL);
}
NOKPROBE_SYMBOL(write_tree);

/* With neither a threshold nor funcgraph-errors, every root is kept. */
static __always_inline bool keeps_root(struct graph_recorder *recorder, const struct fgraph_frame *frame,
				       unsigned long retval, u64 elapsed)
{
	unsigned long thresh = READ_ONCE(recorder->tr->thresh);

	if (!(READ_ONCE(recorder->rules) & RULE_ERRORS))
		return elapsed >= thresh;
	return (thresh && elapsed >= thresh) || trace_graph_root_failed(frame, retval);
}

void trace_graph_whole_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			      struct fgraph_frame *frame, unsigned long retval)
{
	struct graph_recorder *recorder = container_of(gops, struct graph_recorder, gops);
	struct graph_tape *tape = tape_of(notes_of(stack), frame->owner);
	unsigned int index = fgraph_frame_index(stack, frame);
	struct held_call *call;
	u64 elapsed;

	if (frame->flags & FRAME_NOTRACE || unlikely(!tape))
		return;
	elapsed = fgraph_elapsed(stack, frame, fgraph_now(stack, frame));
	/* Calls that were left without returning get no exit, and those that did not fit have no item. */
	while (unlikely(tape->open->frame > index) && tape->open->caller)
		tape->open = tape->open->caller;
	if (unlikely(tape->open->frame != index))
		return;

	call = container_of(tape->open, struct held_call, item);
	set_header(&call->exit.ent, stack, RECORD_GRAPH_EXIT);
	fill_exit(&call->exit, 0, frame, retval, &elapsed);
	if (has_parts(&call->item))
		trace_graph_fill_parts(&call->parts, stack, frame, elapsed);
	if (call->item.caller) {
		tape->open = call->item.caller;
		return;
	}
	if (keeps_root(recorder, frame, retval, elapsed))
		write_tree(recorder->tr, stack, tape, frame->depth == HIDDEN_ROOT);
	trace_graph_tapes_close(notes_of(stack), index);
}
NOKPROBE_SYMBOL(trace_graph_whole_return);

/* Returns false if a graph's callback was interrupted, and may be using the tapes. */
static __always_inline bool lock_tapes(unsigned long *flags)
{
	raw_local_irq_save(*flags);
	pause_graph_tracing();
	return raw_atomic_read(&current->tracing_graph_pause) == 1;
}

static __always_inline void unlock_tapes(unsigned long flags)
{
	unpause_graph_tracing();
	raw_local_irq_restore(flags);
}

static __always_inline struct graph_tape *open_tape(struct trace_array *tr, const struct graph_notes *notes)
{
	return tape_of(notes, READ_ONCE(recorder_of(tr)->gops.id));
}

/* The caller may fill in the record with interrupts enabled, because no interrupt reads the tape. */
static void *hold(struct trace_array *tr, unsigned int size)
{
	struct graph_notes *notes = notes_of(fgraph_stack_of(current));
	struct held *item = NULL;
	struct graph_tape *tape;
	unsigned long flags;

	if (!notes || !READ_ONCE(notes->tapes) || !rb_is_enabled(tr->rb))
		return NULL;
	if (lock_tapes(&flags)) {
		tape = open_tape(tr, notes);
		item = tape ? add_item(tape, EVENT_OFFSET, size) : NULL;
	} else {
		rb_count_dropped(tr->rb);
	}
	unlock_tapes(flags);
	return item ? (void *)item + EVENT_OFFSET : NULL;
}
NOKPROBE_SYMBOL(hold);

/* The open calls get no exits. The tape goes on, and its root is judged as usual. */
static void write_open_tree(struct trace_array *tr)
{
	struct fgraph_stack *stack;
	struct graph_tape *tape;
	unsigned long flags;

	if (!in_task())
		return;
	if (lock_tapes(&flags)) {
		stack = fgraph_stack_of(current);
		tape = open_tape(tr, notes_of(stack));
		if (tape)
			write_tree(tr, stack, tape, stack->frames[tape->frame].depth == HIDDEN_ROOT);
	}
	unlock_tapes(flags);
}
NOKPROBE_SYMBOL(write_open_tree);

const struct trace_holder trace_graph_holder = {
	.hold = hold, .write = write_open_tree, .drop = trace_graph_forget_calls,
};
