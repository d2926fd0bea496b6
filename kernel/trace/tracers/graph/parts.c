// SPDX-License-Identifier: GPL-2.0
/*
 * funcgraph-breakdown: how much of a call was spent runnable, asleep and in interrupts.
 *
 * Tracepoints report each such interval. When one ends, it is charged to every call that is open
 * on the task's shadow stack. Intervals nest, and each is charged only what the inner ones have
 * not been. What remains of a call's duration is its time on the CPU, so the parts add up.
 */
#include <asm/trace_arch.h>
#include <linux/interrupt.h>
#include <linux/kprobes.h>
#include <linux/mm_types.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>

#include "lib/tracepoints.h"
#include "tracers/graph/fill.h"
#include "tracers/graph/notes.h"

/* As interrupt_context_level() has them. */
enum { IN_SOFTIRQ = 1, IN_HARDIRQ };

static unsigned int users;
/* Changes once all probes are registered, which voids the intervals that they saw only a part of. */
static unsigned int epoch;

#define TURNS 8

/* The last tasks that have had a CPU, each until @end. */
struct turns {
	unsigned int count;
	struct {
		u64 end;
		pid_t pid;
	} of[TURNS];
};

static DEFINE_PER_CPU(struct turns, turns);

#define for_each_open_call(frame, call, stack, notes)				\
	for (frame = (stack)->frames + 1, call = (notes)->calls + 1; frame <= (stack)->top; \
	     frame++, call++)

/* For the running task, or one that is being switched to. Interrupts are disabled. */
static struct graph_notes *current_notes(const struct fgraph_stack *stack)
{
	struct graph_notes *notes = notes_of(stack);
	unsigned int now = READ_ONCE(epoch);

	if (notes && unlikely(notes->times.epoch != now))
		notes->times = (struct task_times){ .epoch = now };
	return notes;
}

/* Clocks that stand still for whatever has been charged. */
static struct both_times own_time(const struct fgraph_stack *stack, const struct task_times *times, u64 now)
{
	return (struct both_times){ now - times->charged.raw, now - stack->overhead - times->charged.net };
}

static void enter_interrupt(unsigned int level)
{
	struct fgraph_stack *stack = fgraph_stack_of(current);
	struct graph_notes *notes = current_notes(stack);
	typeof(*notes->times.inside) *inside;

	if (!notes)
		return;
	inside = &notes->times.inside[level - 1];
	if (inside->depth++)
		return;
	inside->since = fgraph_clock();
	inside->own = own_time(stack, &notes->times, inside->since);
}

static void leave_interrupt(unsigned int level)
{
	struct fgraph_stack *stack = fgraph_stack_of(current);
	struct graph_notes *notes = current_notes(stack);
	typeof(*notes->times.inside) *inside;
	struct fgraph_frame *frame;
	struct both_times length;
	struct call_parts *call;

	if (!notes)
		return;
	inside = &notes->times.inside[level - 1];
	if (!inside->depth || --inside->depth)
		return;
	length = own_time(stack, &notes->times, fgraph_clock());
	length.raw = max_t(s64, length.raw - inside->own.raw, 0);
	length.net = max_t(s64, length.net - inside->own.net, 0);
	notes->times.charged.raw += length.raw;
	notes->times.charged.net += length.net;

	/* The calls that take the interrupt, and those of this tracepoint, were not interrupted. */
	for_each_open_call(frame, call, stack, notes)
		if (call->level < level && frame->start <= inside->since)
			call->irq += frame->flags & FGRAPH_NO_OVERHEAD ? length.net : length.raw;
}

/* Softirqs run with interrupts enabled, and a handler may be called from a task. */
static void with_irqs_off(void (*account)(unsigned int level), unsigned int level)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	account(level);
	raw_local_irq_restore(flags);
}

static void on_irq_entry(void *unused, int irq, struct irqaction *action)
{
	with_irqs_off(enter_interrupt, IN_HARDIRQ);
}

static void on_irq_exit(void *unused, int irq, struct irqaction *action, int result)
{
	with_irqs_off(leave_interrupt, IN_HARDIRQ);
}

static void on_vector_entry(void *name, int vector)
{
	enter_interrupt(IN_HARDIRQ);
}

static void on_vector_exit(void *name, int vector)
{
	leave_interrupt(IN_HARDIRQ);
}

static void on_softirq_entry(void *unused, unsigned int number)
{
	with_irqs_off(enter_interrupt, IN_SOFTIRQ);
}

static void on_softirq_exit(void *unused, unsigned int number)
{
	with_irqs_off(leave_interrupt, IN_SOFTIRQ);
}

static bool has_open_calls(const struct fgraph_stack *stack)
{
	return READ_ONCE(stack->top) != stack->frames;
}

/* Every sleep ends with this, which may even come before the switch that begins it. */
static void on_waking(void *unused, struct task_struct *task)
{
	bool by_task = in_task() && current->pid;
	struct fgraph_stack *stack;
	struct graph_notes *notes;

	tracepoint_probe_guard();
	stack = fgraph_stack_of(task);
	notes = notes_of(stack);
	if (!notes || !has_open_calls(stack))
		return;
	WRITE_ONCE(notes->times.woken_at, fgraph_clock());
	WRITE_ONCE(notes->times.waker, by_task ? current->pid : WOKEN_BY_INTERRUPT);
	if (by_task)
		trace_comm_save(current);
}

static void end_turn(const struct task_struct *task, u64 now)
{
	struct turns *last = this_cpu_ptr(&turns);
	unsigned int at = ++last->count % TURNS;

	last->of[at].end = now;
	last->of[at].pid = task->pid;
	trace_comm_save(task);
}

/* Enters the turns that tasks have had on this CPU after @since. */
static void add_turns(struct causes *takers, unsigned int frame, u64 since)
{
	const struct turns *last = this_cpu_ptr(&turns);

	for (unsigned int i = last->count; i != last->count - TURNS + 1 && last->of[i % TURNS].end > since; i--)
		trace_graph_causes_add(takers, frame, last->of[i % TURNS].pid,
				       last->of[i % TURNS].end - max(last->of[(i - 1) % TURNS].end, since));
}

static __always_inline bool has_waited(const struct call_parts *call)
{
	return call->runnable | call->asleep;
}

static void end_absence(struct fgraph_stack *stack, struct graph_notes *notes, u64 now)
{
	struct task_times *times = &notes->times;
	u64 away = max_t(s64, now - times->left_at, 0), asleep = 0;
	unsigned int innermost = 0, waited_before = 0;
	bool slept = times->taker < 0;
	struct fgraph_frame *frame;
	struct call_parts *call;

	if (slept)
		asleep = clamp_t(s64, READ_ONCE(times->woken_at) - times->left_at, 0, away);
	times->charged.raw += away;
	times->charged.net += away;

	for_each_open_call(frame, call, stack, notes) {
		if (frame->flags & FGRAPH_NO_SLEEP || call->stamp != (u32)frame->start)
			continue;
		innermost = call - notes->calls;
		if (has_waited(call))
			waited_before = innermost;
		call->asleep += asleep;
		call->runnable += away - asleep;
	}

	trace_graph_causes_begin(&notes->wakers, waited_before);
	trace_graph_causes_begin(&notes->takers, waited_before);
	if (slept)
		trace_graph_causes_add(&notes->wakers, innermost, READ_ONCE(times->waker), asleep);
	/* A task that was preempted and then moved has not waited for this CPU. */
	if (slept || times->left_cpu == smp_processor_id())
		add_turns(&notes->takers, innermost, times->left_at + asleep);
	else
		trace_graph_causes_add(&notes->takers, innermost, times->taker, away);
}

/* @prev_state does not tell whether a signal has kept the task from sleeping. */
static void on_switch(void *unused, bool preempted, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	struct fgraph_stack *stack;
	struct graph_notes *notes;
	u64 now = fgraph_clock();

	tracepoint_probe_guard();
	end_turn(prev, now);
	stack = fgraph_stack_of(prev);
	notes = current_notes(stack);
	if (notes) {
		notes->times.left_at = has_open_calls(stack) ? now : 0;
		notes->times.left_cpu = smp_processor_id();
		notes->times.taker = preempted || task_is_running(prev) ? next->pid : -1;
		if (notes->times.left_at && notes->times.taker > 0)
			trace_comm_save(next);
	}
	stack = fgraph_stack_of(next);
	notes = current_notes(stack);
	if (notes && notes->times.left_at)
		end_absence(stack, notes, now);
}

static const struct tp_probe probes[] = {
	TP_PROBE(irq_handler_exit, on_irq_exit), TP_PROBE(irq_handler_entry, on_irq_entry),
	TP_PROBE(softirq_exit, on_softirq_exit), TP_PROBE(softirq_entry, on_softirq_entry),
	TP_PROBE(sched_waking, on_waking), TP_PROBE(sched_switch, on_switch), {}
};

static int add_probes(void)
{
	int err = arch_trace_probe_vectors(on_vector_entry, on_vector_exit);

	if (!err) {
		err = trace_tp_register(probes, NULL);
		if (err)
			arch_trace_unprobe_vectors(on_vector_entry, on_vector_exit);
	}
	if (err)
		trace_tp_synchronize();
	WRITE_ONCE(epoch, epoch + 1);
	return err;
}

int trace_graph_parts_get(void)
{
	int err = fgraph_annex_get(&trace_graph_notes);

	lockdep_assert_held(&trace_mutex);
	if (err)
		return err;
	err = users ? 0 : add_probes();
	if (err)
		fgraph_annex_put(&trace_graph_notes);
	else
		users++;
	return err;
}

void trace_graph_parts_put(void)
{
	if (!--users) {
		trace_tp_unregister(probes, NULL);
		arch_trace_unprobe_vectors(on_vector_entry, on_vector_exit);
		trace_tp_synchronize();
	}
	fgraph_annex_put(&trace_graph_notes);
}

/* Call after fgraph_start(). */
void trace_graph_begin_parts(struct fgraph_ops *gops, struct fgraph_stack *stack,
			     const struct fgraph_frame *frame)
{
	struct graph_notes *notes = notes_of(stack);

	if (unlikely(!notes))
		return fgraph_annex_missed(gops);
	notes->calls[fgraph_frame_index(stack, frame)] =
		(struct call_parts){ .stamp = frame->start, .level = interrupt_context_level() };
}
NOKPROBE_SYMBOL(trace_graph_begin_parts);

/* The clocks of two CPUs, or the estimate of the overhead, may make the parts a little too large. */
static __always_inline u64 take_part(u64 *rest, u64 part)
{
	part = min(part, *rest);
	*rest -= part;
	return part;
}

/* Returns false, and leaves @record alone, if the call had the CPU to itself. */
bool trace_graph_fill_parts(struct graph_parts_record *record, const struct fgraph_stack *stack,
			    const struct fgraph_frame *frame, u64 elapsed)
{
	const struct graph_notes *notes = notes_of(stack);
	const struct call_parts *call;

	if (unlikely(!notes))
		return false;
	call = &notes->calls[fgraph_frame_index(stack, frame)];
	if (likely(!(call->runnable | call->asleep | call->irq)) || call->stamp != (u32)frame->start)
		return false;

	set_header(&record->ent, stack, RECORD_GRAPH_PARTS);
	record->func = fgraph_ip(frame);
	record->depth = frame->depth;
	record->asleep = take_part(&elapsed, call->asleep);
	record->runnable = take_part(&elapsed, call->runnable);
	record->irq = take_part(&elapsed, call->irq);
	record->cpu = elapsed;
	record->woken_by = has_waited(call) ? trace_graph_main_cause(&notes->wakers, call - notes->calls) : 0;
	record->taken_by = has_waited(call) ? trace_graph_main_cause(&notes->takers, call - notes->calls) : 0;
	return true;
}
NOKPROBE_SYMBOL(trace_graph_fill_parts);

void trace_graph_write_parts(struct graph_recorder *recorder, const struct fgraph_stack *stack,
			     const struct fgraph_frame *frame, u64 elapsed)
{
	struct graph_parts_record record __uninitialized;

	if (trace_graph_fill_parts(&record, stack, frame, elapsed))
		trace_graph_write_copy(recorder->tr, &record, sizeof(record));
}
NOKPROBE_SYMBOL(trace_graph_write_parts);
