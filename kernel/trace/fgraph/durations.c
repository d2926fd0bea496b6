// SPDX-License-Identifier: GPL-2.0
/*
 * Sleep time and tracing overhead: the two running totals that an fgraph_ops can have
 * subtracted from its durations.
 *
 * Sleep time runs from when a task is switched out until it is switched in again.
 *
 * Overhead is measured as it occurs. The entry and return handlers read the clock at
 * their start and end, so a cache miss or a move to the next sub-buffer is charged to the
 * call that suffered it. The trampolines run outside those readings. Their share is
 * calibrated whenever the measuring starts, by calling an empty function with and without
 * fgraph attached.
 */
#include <linux/mm_types.h>
#include <linux/sort.h>
#include <trace/events/sched.h>

#include "fgraph/internal.h"
#include "ftrace/ops/ops.h"

#define CALLS_PER_ROUND	32
#define ROUNDS		15

DEFINE_STATIC_KEY_FALSE(fgraph_timed);
struct fgraph_overhead fgraph_overhead __read_mostly;

static unsigned int sleep_users, overhead_users;

static void account_sleep_time(void *unused, bool preempt, struct task_struct *prev,
			       struct task_struct *next, unsigned int prev_state)
{
	struct fgraph_stack *stack = fgraph_stack_of(next);
	u64 now = fgraph_clock();

	prev->ftrace_timestamp = now;
	if (stack && next->ftrace_timestamp)
		stack->slept += now - next->ftrace_timestamp;
}

static int sleep_get(void)
{
	int err = sleep_users ? 0 : register_trace_sched_switch(account_sleep_time, NULL);

	if (!err)
		sleep_users++;
	return err;
}

/**
 * struct calibration - the fgraph_ops that is attached to fgraph_empty_func()
 * @gops: its entry in fgraph_table
 * @accept: whether to hook the return too
 * @inside: the sum of the durations that were measured for the function
 */
struct calibration {
	struct fgraph_ops	gops;
	bool			accept;
	u64			inside;
};

static bool calibrate_entry(struct fgraph_ops *gops, struct fgraph_stack *stack,
			    struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	fgraph_start(stack, frame, fgraph_now(stack, frame));
	return container_of(gops, struct calibration, gops)->accept;
}

static void calibrate_return(struct fgraph_ops *gops, struct fgraph_stack *stack,
			     struct fgraph_frame *frame, unsigned long retval)
{
	container_of(gops, struct calibration, gops)->inside +=
		fgraph_elapsed(stack, frame, fgraph_now(stack, frame));
}

static int compare_times(const void *a, const void *b)
{
	return *(const s32 *)a - *(const s32 *)b;
}

static s32 median_per_call(s32 *rounds)
{
	sort(rounds, ROUNDS, sizeof(*rounds), compare_times, NULL);
	return DIV_ROUND_CLOSEST(rounds[ROUNDS / 2], CALLS_PER_ROUND);
}

/* Like fgraph_empty_func(), but without a call site, which another ftrace_ops might be using. */
static noinline void untraced_empty_func(void)
{
	barrier();
}

/*
 * Return the time of one call of @func, less the overhead that the handlers measured
 * themselves. *@inside is set to the part of it that counts as the duration of @func.
 *
 * Interrupts stay enabled, because enabling them again is part of a handler's cost.
 * Taking the median discards the rounds that were interrupted.
 */
static __always_inline s32 time_calls(struct calibration *cal, void (*func)(void), s32 *inside)
{
	struct fgraph_stack *stack = fgraph_stack_of(current);
	s32 whole[ROUNDS], inner[ROUNDS];
	int round, call;
	u64 start;

	for (round = 0; round < ROUNDS; round++) {
		guard(preempt)();
		cal->inside = 0;
		start = fgraph_clock() - READ_ONCE(stack->overhead);
		for (call = 0; call < CALLS_PER_ROUND; call++)
			func();
		whole[round] = fgraph_clock() - READ_ONCE(stack->overhead) - start;
		inner[round] = cal->inside;
	}
	*inside = median_per_call(inner);
	return median_per_call(whole);
}

static int calibrate(void)
{
	static struct ftrace_filters filters = { .exclusive = true };
	static struct calibration cal = {
		.gops.ops.filters = &filters,
		.gops.enter = calibrate_entry,
		.gops.leave = calibrate_return,
		.gops.exclude = FGRAPH_NO_OVERHEAD,
	};
	s32 bare, declined, hooked, inside;
	int err;

	if (!fgraph_stack_of(current))
		return -ENOMEM;
	fgraph_overhead = (struct fgraph_overhead){};
	bare = time_calls(&cal, untraced_empty_func, &inside);

	err = ftrace_set_filter_ip(&cal.gops.ops, (unsigned long)fgraph_empty_func, 0, 1);
	if (!err)
		err = fgraph_attach(&cal.gops);
	if (!err) {
		cal.accept = false;
		declined = time_calls(&cal, fgraph_empty_func, &inside);
		cal.accept = true;
		hooked = time_calls(&cal, fgraph_empty_func, &inside);
		fgraph_detach(&cal.gops);

		fgraph_overhead.declined = max(declined - bare, 0);
		fgraph_overhead.entry = inside;
		fgraph_overhead.exit = max(hooked - bare - inside, 0);
	}
	return err;
}

static void overhead_put(void)
{
	if (--overhead_users)
		return;
	static_branch_disable(&fgraph_timed);
	fgraph_timed_changed();
}

static int overhead_get(void)
{
	int err;

	if (overhead_users++)
		return 0;
	static_branch_enable(&fgraph_timed);
	fgraph_timed_changed();
	err = calibrate();
	if (err)
		overhead_put();
	return err;
}

/* Start the accounting that @exclude needs. The caller has called fgraph_stacks_get(). */
int fgraph_exclude_get(unsigned int exclude)
{
	int err = exclude & FGRAPH_NO_SLEEP ? sleep_get() : 0;

	lockdep_assert_held(&fgraph_lock);
	if (!err && exclude & FGRAPH_NO_OVERHEAD) {
		err = overhead_get();
		if (err)
			fgraph_exclude_put(exclude & FGRAPH_NO_SLEEP);
	}
	return err;
}

void fgraph_exclude_put(unsigned int exclude)
{
	lockdep_assert_held(&fgraph_lock);
	if (exclude & FGRAPH_NO_OVERHEAD)
		overhead_put();
	if (exclude & FGRAPH_NO_SLEEP && !--sleep_users)
		unregister_trace_sched_switch(account_sleep_time, NULL);
}
