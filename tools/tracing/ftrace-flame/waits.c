// SPDX-License-Identifier: GPL-2.0
/*
 * Time off the CPU, from the scheduler's events.
 *
 * A wait is drawn as a callee of the call that the task left the CPU in: asleep
 * until the wakeup, and runnable from then on. The durations of the calls around
 * it include it already. A task makes a few more calls after the sched_switch
 * record that sends it away, so its wait begins at the last of those.
 *
 * The tracer knows nothing of a call that began before the recording. If a task
 * was off the CPU then, its first wait is drawn on the stack that /proc showed.
 */
#include <stdlib.h>

#include "flame.h"

const char *const asleep_name = "[asleep]", *const runnable_name = "[runnable]";
const char *const earlier_name = "[begun earlier]";

static u64 started, stopped;
static bool only_some_functions;

bool is_wait(const char *name)
{
	return name == asleep_name || name == runnable_name;
}

/* With @narrowed, a wait is drawn only if it is known to be in a chosen function. */
void waits_start(u64 ts, bool narrowed)
{
	started = ts;
	only_some_functions = narrowed;
}

static void draw_span(struct task *task, const char *name, u64 from, u64 until)
{
	if (from >= until)
		return;
	calls_open_span(task, name, from)->calls += is_wait(name);
	calls_close_span(task, until);
}

static void draw_wait(struct task *task, u64 from, u64 until)
{
	u64 woken = task->woken ? MIN(MAX(task->woken, from), until) : until;

	draw_span(task, asleep_name, from, woken);
	draw_span(task, runnable_name, woken, until);
}

/* The first wait of an early task ends at @until. @sleeper is NULL if its place is unknown. */
static void draw_first_wait(struct task *task, int cpu, u64 until, const struct sleeper *sleeper)
{
	int depth = sleeper ? sleeper->depth : 0;
	/* The task may have run on any CPU. */
	bool gap = calls_any_gap(started);

	task->early = false;
	if (!picture.sleep || until <= started || (only_some_functions && !depth))
		return;
	calls_follow(task, cpu, until);
	calls_open_span(task, earlier_name, started);
	for (int i = 0; i < depth; i++)
		calls_open_span(task, sleeper->names[i], started);
	if (gap)
		draw_span(task, lost_name, started, until);
	else
		draw_wait(task, started, until);
	while (task->depth)
		calls_close_span(task, until);
}

/* Return: whether records were lost, so that nothing could be drawn. */
static bool catch_up(struct task *task, int cpu, u64 ts)
{
	u64 from = task->ts;
	bool gap = calls_follow(task, cpu, ts);

	if (task->off && picture.sleep)
		draw_wait(task, from, ts);
	return gap;
}

void waits_leave(struct task *task, const struct record *record)
{
	task->early = false;
	task->dead = record->dead;
	if (!picture.switches || !task->depth)
		return;
	calls_follow(task, record->cpu, record->stamp);
	task->off = true;
	task->woken = record->runnable ? record->stamp : 0;
}

void waits_wake(struct task *task, u64 ts)
{
	if (!task->woken)
		task->woken = ts;
}

void waits_return(struct task *task, int cpu, u64 ts)
{
	const struct sleeper *sleeper = task->sleeper;

	if (task->early) {
		/* Without a wakeup, it has been runnable all along. */
		waits_wake(task, started);
		/* A stack that was read after this moment is that of a later wait. */
		draw_first_wait(task, cpu, ts, sleeper && sleeper->ts < ts ? sleeper : NULL);
	} else if (task->off && task->depth) {
		catch_up(task, cpu, ts);
	}
	task->off = false;
	task->dead = false;
}

static void stop_task(struct task *task)
{
	u64 from = task->ts, until = MAX(stopped, from);
	bool gap;

	if (task->early && (task->woken || (task->sleeper && task->sleeper->asleep)))
		draw_first_wait(task, 0, stopped, task->sleeper);
	if (task->dead || !task->depth)
		return;
	gap = catch_up(task, task->cpu, until);
	calls_stop_task(task);
	if (gap && picture.sleep)
		draw_span(task, lost_name, from, until);
}

/* The recording has ended at @ts. What is in progress is drawn up to then. */
void waits_stop(u64 ts)
{
	stopped = ts;
	if (picture.switches)
		tasks_visit(stop_task);
}
