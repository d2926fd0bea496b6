// SPDX-License-Identifier: GPL-2.0
/*
 * The two running totals that a user may have taken out of its durations.
 *
 * Sleep is the time between a task's leaving the CPU and its coming back.
 *
 * Cost is measured as it arises: each hook reads the clock first and last, so
 * a cache miss or a turn of the ring is charged to the call that suffered it.
 * The trampolines lie outside those readings. Their share is found whenever
 * timing starts, by calling an empty function with and without a hook on it.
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

static unsigned int sleep_users, cost_users;

static void count_sleep(void *unused, bool preempt, struct task_struct *prev,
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
	int err = sleep_users ? 0 : register_trace_sched_switch(count_sleep, NULL);

	if (!err)
		sleep_users++;
	return err;
}

static void sleep_put(void)
{
	if (!--sleep_users)
		unregister_trace_sched_switch(count_sleep, NULL);
}

/**
 * struct gauge - the user that hooks fgraph_empty_func()
 * @user: its part in the table
 * @accept: whether to hook the return too
 * @inside: the sum of the probe's durations
 */
struct gauge {
	struct fgraph_ops	user;
	bool			accept;
	u64			inside;
};

static bool gauge_enter(struct fgraph_ops *user, struct fgraph_stack *stack,
			struct fgraph_frame *frame, struct fgraph_frame *caller)
{
	fgraph_start(stack, frame, fgraph_now(stack, frame));
	return container_of(user, struct gauge, user)->accept;
}

static void gauge_leave(struct fgraph_ops *user, struct fgraph_stack *stack,
			struct fgraph_frame *frame, unsigned long retval)
{
	container_of(user, struct gauge, user)->inside +=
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

/* fgraph_empty_func() without its call site, which some other hook may have taken. */
static noinline void bare_probe(void)
{
	barrier();
}

/*
 * Return: the time of one call of @probe, less what hooks saw of themselves.
 * @inside gets the part of it that counts as the probe's own duration. Interrupts
 * stay on, since a hook pays for unmasking them. The median leaves their rounds out.
 */
static __always_inline s32 time_probe(struct gauge *gauge, void (*probe)(void), s32 *inside)
{
	struct fgraph_stack *stack = fgraph_stack_of(current);
	s32 whole[ROUNDS], inner[ROUNDS];
	int round, call;
	u64 start;

	for (round = 0; round < ROUNDS; round++) {
		guard(preempt)();
		gauge->inside = 0;
		start = fgraph_clock() - READ_ONCE(stack->cost);
		for (call = 0; call < CALLS_PER_ROUND; call++)
			probe();
		whole[round] = fgraph_clock() - READ_ONCE(stack->cost) - start;
		inner[round] = gauge->inside;
	}
	*inside = median_per_call(inner);
	return median_per_call(whole);
}

static int calibrate(void)
{
	static struct ftrace_filters filters = { .exclusive = true };
	static struct gauge gauge = {
		.user.ops.filters = &filters,
		.user.enter = gauge_enter,
		.user.leave = gauge_leave,
		.user.discounts = FGRAPH_NO_OVERHEAD,
	};
	s32 bare, declined, hooked, inside;
	int err;

	if (!fgraph_stack_of(current))
		return -ENOMEM;
	fgraph_overhead = (struct fgraph_overhead){};
	bare = time_probe(&gauge, bare_probe, &inside);

	err = ftrace_set_filter_ip(&gauge.user.ops, (unsigned long)fgraph_empty_func, 0, 1);
	if (!err)
		err = fgraph_attach(&gauge.user);
	if (!err) {
		gauge.accept = false;
		declined = time_probe(&gauge, fgraph_empty_func, &inside);
		gauge.accept = true;
		hooked = time_probe(&gauge, fgraph_empty_func, &inside);
		fgraph_detach(&gauge.user);

		fgraph_overhead.declined = max(declined - bare, 0);
		fgraph_overhead.entry = inside;
		fgraph_overhead.exit = max(hooked - bare - inside, 0);
	}
	return err;
}

static void cost_put(void)
{
	if (!--cost_users)
		static_branch_disable(&fgraph_timed);
}

static int cost_get(void)
{
	int err;

	if (cost_users++)
		return 0;
	static_branch_enable(&fgraph_timed);
	err = calibrate();
	if (err)
		cost_put();
	return err;
}

/* The caller holds fgraph_lock and the stacks, as for fgraph_exclude_put(). */
int fgraph_exclude_get(unsigned int discounts)
{
	int err = discounts & FGRAPH_NO_SLEEP ? sleep_get() : 0;

	if (!err && discounts & FGRAPH_NO_OVERHEAD) {
		err = cost_get();
		if (err)
			fgraph_exclude_put(discounts & FGRAPH_NO_SLEEP);
	}
	return err;
}

void fgraph_exclude_put(unsigned int discounts)
{
	if (discounts & FGRAPH_NO_OVERHEAD)
		cost_put();
	if (discounts & FGRAPH_NO_SLEEP)
		sleep_put();
}
