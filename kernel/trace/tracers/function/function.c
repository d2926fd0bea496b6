// SPDX-License-Identifier: GPL-2.0
/*
 * The function tracer: one record for each call.
 *
 * The default callback relies on the ring buffer's own recursion protection, since it calls
 * traceable code only between reserve and commit. Each option that needs more selects another
 * callback, so the default one tests for no options. Where it can, a fast trampoline does the
 * default callback's work.
 */
#include <linux/ftrace_fast.h>

#include "lib/grace.h"
#include "tracers/function/call.h"
#include "tracers/function/filters.h"
#include "tracers/function/function.h"
#include "tracers/function/record.h"

/* For func-no-repeats: the latest call on one CPU, and how often it has been repeated. */
struct repeats {
	unsigned long ip, parent_ip;
	u64 last;
	unsigned int count;
	bool busy;
};

struct function_state {
	struct ftrace_ops ops;
	struct repeats __percpu *repeats;
};

enum { STACK_TRACE, NO_REPEATS, ARGS };

static struct trace_option options[] = {
	[STACK_TRACE]	= { .name = "func_stack_trace" },
	[NO_REPEATS]	= { .name = "func-no-repeats" },
	[ARGS]		= { .name = "func-args", .absent = !IS_ENABLED(CONFIG_DEBUG_INFO_BTF) },
	{}
};

static struct instance_part function_part;
static DEFINE_PER_CPU(int, options_guard);

/* The caller has disabled preemption, which this enables again. */
static noinline void write_call(unsigned long ip, unsigned long parent_ip, struct trace_array *tr)
{
	record_call(tr, ip, parent_ip, NULL);
	preempt_enable_notrace();
}

static __always_inline bool skips_task(struct trace_array *tr)
{
	return trace_pids_active(&tr->function_pids) && trace_pids_skip_current(&tr->function_pids);
}

static noinline void function_call_slow(unsigned long ip, unsigned long parent_ip,
					struct ftrace_ops *ops, struct ftrace_regs *fregs)
{
	struct trace_array *tr = ops->private;

	if (skips_task(tr))
		return;
	preempt_disable_notrace();
	record_call(tr, ip, real_parent_ip(parent_ip, fregs), NULL);
	preempt_enable_notrace();
}

/* The caller has disabled preemption, which this enables again. */
static __always_inline void write_fast(unsigned long ip, unsigned long parent_ip, struct trace_array *tr,
				       struct rb_cpu_buffer *cpu_buffer, enum rb_fast_clock clock)
{
	struct rb_fast_reservation res __uninitialized;
	struct function_record *record;
	u32 end;

	if (!rb_reserve_fast(cpu_buffer, sizeof(*record), clock, &end, &res))
		return write_call(ip, parent_ip, tr);
	record = res.data;
	record->ip = ip;
	record->parent_ip = parent_ip;
	record_fill_header(&record->ent, RECORD_FUNCTION, record_preempt_count(),
			   arch_irqs_disabled());
	rb_commit_fast(cpu_buffer, end);
	preempt_enable_notrace();
}

static noinline void write_call_fast(unsigned long ip, unsigned long parent_ip,
				     struct trace_array *tr, struct rb_cpu_buffer *cpu_buffer)
{
	write_fast(ip, parent_ip, tr, cpu_buffer, RB_BY_CALL);
}

/* The callback for any clock but the default. */
static void function_call_clock(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
				struct ftrace_regs *fregs)
{
	struct trace_array *tr = ops->private;
	struct rb_cpu_buffer *cpu_buffer;

	if (is_fgraph_return(parent_ip))
		return function_call_slow(ip, parent_ip, ops, fregs);
	preempt_disable_notrace();
	if (!rarely(!trace_comm_is_saved()) &&
	    record_clocked_cpu_buffer(tr, sizeof(struct function_record), &cpu_buffer))
		write_fast(ip, parent_ip, tr, cpu_buffer, RB_BY_CLOCK);
	else
		write_call(ip, parent_ip, tr);
}

/* The default callback. It makes only tail calls, so it needs no stack frame. */
static __always_inline void function_call(unsigned long ip, unsigned long parent_ip,
					  struct ftrace_ops *ops, struct ftrace_regs *fregs)
{
	struct trace_array *tr = ops->private;
	struct rb_cpu_buffer *cpu_buffer;

	if (is_fgraph_return(parent_ip))
		return function_call_slow(ip, parent_ip, ops, fregs);
	preempt_disable_notrace();
	if (record_fast_cpu_buffer(tr, &cpu_buffer))
		write_call_fast(ip, parent_ip, tr, cpu_buffer);
	else
		write_call(ip, parent_ip, tr);
}

static void function_call_pids(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			       struct ftrace_regs *fregs)
{
	struct trace_array *tr = ops->private;

	if (trace_pids_skipped(&tr->function_pids))
		return;
	if (trace_pids_passed(&tr->function_pids))
		function_call(ip, parent_ip, ops, fregs);
	else
		function_call_slow(ip, parent_ip, ops, fregs);
}

#if defined(CONFIG_FTRACE_FAST_TRAMPOLINES) && defined(CONFIG_X86)
/* @rb is the snapshot buffer, if a swap has just moved the trampoline's per-CPU buffer there. */
void trace_function_declined(unsigned long ip, unsigned long parent_ip, struct ring_buffer *rb,
			     struct ftrace_regs *fregs)
{
	struct trace_array *tr = rb->primary->owner;

	if (!skips_task(tr))
		record_call(tr, ip, real_parent_ip(parent_ip, fregs), NULL);
	preempt_enable_notrace();
}

#ifdef CONFIG_PREEMPTION
void trace_function_preempt(void)
{
	__preempt_schedule_notrace();
}
#endif
#endif

static void record_repeats(struct trace_array *tr, const struct repeats *repeats)
{
	struct repeats_record *record;
	struct rb_reservation res;
	u64 age;

	record = record_reserve(tr, RECORD_FUNC_REPEATS, sizeof(*record), &res);
	if (!record)
		return;
	age = res.ts - repeats->last;
	record->ip = repeats->ip;
	record->parent_ip = repeats->parent_ip;
	record->count = repeats->count;
	record->top_delta_ts = upper_32_bits(age);
	record->bottom_delta_ts = lower_32_bits(age);
	rb_commit(&res);
}

/*
 * Returns true if the call repeats the last one, and has been counted. Otherwise the last
 * call's repeats, if any, are recorded first.
 */
static bool count_repeat(struct trace_array *tr, struct repeats *repeats, unsigned long ip,
			 unsigned long parent_ip)
{
	bool again;

	/* A call from an interrupt that arrives during this update is simply recorded. */
	if (repeats->busy)
		return false;
	WRITE_ONCE(repeats->busy, true);
	barrier();

	again = repeats->ip == ip && repeats->parent_ip == parent_ip && repeats->count < U16_MAX;
	if (again) {
		repeats->last = rb_now(tr->rb);
		repeats->count++;
	} else {
		if (repeats->count)
			record_repeats(tr, repeats);
		repeats->ip = ip;
		repeats->parent_ip = parent_ip;
		repeats->count = 0;
	}

	barrier();
	WRITE_ONCE(repeats->busy, false);
	return again;
}

static void function_call_options(unsigned long ip, unsigned long parent_ip,
				  struct ftrace_ops *ops, struct ftrace_regs *fregs)
{
	struct function_state *state = container_of(ops, struct function_state, ops);
	struct trace_array *tr = ops->private;
	int token = ftrace_guard_enter(&options_guard);

	if (token < 0)
		return;
	parent_ip = real_parent_ip(parent_ip, fregs);

	/* The unwinder's own calls would fill the trace. */
	if (rb_is_enabled(tr->rb) && !trace_in_stack_walk() && !skips_task(tr) &&
	    !(option_on(tr, &options[NO_REPEATS]) &&
	      count_repeat(tr, raw_cpu_ptr(state->repeats), ip, parent_ip))) {
		record_call(tr, ip, parent_ip, option_on(tr, &options[ARGS]) ? fregs : NULL);
		if (option_on(tr, &options[STACK_TRACE]))
			trace_record_stack(tr, ip + MCOUNT_INSN_SIZE);
	}
	ftrace_guard_leave(&options_guard, token);
}

static ftrace_func_t callback_for(struct trace_array *tr)
{
	for (const struct trace_option *option = options; option->name; option++)
		if (option_on(tr, option))
			return function_call_options;
	/*
	 * function_call() works with any clock, at a small cost. Changing the callback
	 * interrupts every CPU, so the clock does not decide while a CPU is isolated.
	 */
	if (tr->clock->read && !any_cpu_is_isolated())
		return trace_pids_active(&tr->function_pids) ? function_call_slow : function_call_clock;
	return trace_pids_active(&tr->function_pids) ? function_call_pids : function_call;
}

static void choose_callback(struct trace_array *tr, struct ftrace_ops *ops)
{
	ftrace_func_t func = callback_for(tr);
	void (*fast)(void) = NULL;

	if (IS_ENABLED(CONFIG_FTRACE_FAST_TRAMPOLINES) && ops->fast_data && func != function_call_options &&
	    !rb_is_persistent(tr->rb))
		fast = trace_pids_active(&tr->function_pids) ? ftrace_fast_function_pids : ftrace_fast_function;
	ftrace_ops_set_func(ops, func);
	ftrace_ops_set_fast(ops, fast);
}

static int function_start(struct trace_array *tr, struct refusal *why)
{
	struct function_state *state = instance_part(tr, &function_part);
	int cpu, err;

	for_each_possible_cpu(cpu)
		*per_cpu_ptr(state->repeats, cpu) = (struct repeats){};
	state->ops.fast_data = record_has_fast_trampolines() ? (void __force *)tr->rb->cpus : NULL;
	choose_callback(tr, &state->ops);
	state->ops.filters = trace_function_filters(tr);
	err = register_ftrace_function(&state->ops);
	if (err == -ENODEV)
		refuse(why, err, "'function' cannot start: patching has shut down; see the kernel log");
	return err;
}

/* A change of tracer need not wait for running callbacks; only freeing the ftrace_ops must. */
static void function_stop(struct trace_array *tr)
{
	struct function_state *state = instance_part(tr, &function_part);

	ftrace_unregister_nowait(&state->ops);
}

static int function_update(struct trace_array *tr, struct refusal *why)
{
	struct function_state *state = instance_part(tr, &function_part);

	choose_callback(tr, &state->ops);
	return 0;
}

static int function_part_init(struct trace_array *tr)
{
	struct function_state *state = instance_part(tr, &function_part);

	state->ops.private = tr;
	state->repeats = alloc_percpu(struct repeats);
	return state->repeats ? 0 : -ENOMEM;
}

static void function_part_exit(struct trace_array *tr)
{
	struct function_state *state = instance_part(tr, &function_part);

	if (state->ops.func)
		ftrace_synchronize();
	free_percpu(state->repeats);
}

static struct instance_part function_part = {
	.size = sizeof(struct function_state),
	.init = function_part_init,
	.exit = function_part_exit,
};

static struct tracer function_tracer = {
	.name = "function",
	.start = function_start,
	.stop = function_stop,
	.update = function_update,
	.options = options,
};

int __init trace_function_init(void)
{
	return trace_part_register(&function_part) ?: trace_register_tracer(&function_tracer);
}
