// SPDX-License-Identifier: GPL-2.0
/* Hands each record to the task that it concerns, and follows tasks as they come and go. */
#include "kernel.h"

/* Far more than a shadow stack holds. */
#define DEEPEST		1024
/* A task makes a few calls after its last sched_switch. It is ended this many deaths later. */
#define REMEMBERED_DEAD	256

static bool (*is_wanted)(int process);
static u64 latest;

/* Leave out the calls of other processes. @wanted gets 0 for a process that is not known. */
void route_only(bool (*wanted)(int process))
{
	is_wanted = wanted;
}

/* Return: the greatest timestamp so far. */
u64 route_latest(void)
{
	return latest;
}

static void take_call(const struct record *record)
{
	struct task *task = task_find(record->id);

	if (!task) {
		task = stranger_add(record->id);
		task->foreign = is_wanted && !is_wanted(task->process);
		task->process = task->process ?: task->id;
	}
	if (task->foreign)
		return;
	/* Such a record is damaged. */
	if (!record->func || record->depth < 0 || record->depth > DEEPEST)
		counts.lost++;
	else if (record->kind == CALL_ENTRY)
		calls_enter(task, record);
	else
		calls_exit(task, record);
}

static void note_death(int id)
{
	static int dead[REMEMBERED_DEAD];
	static unsigned int deaths;
	int *oldest = &dead[deaths++ % REMEMBERED_DEAD];
	struct task *task = *oldest == id ? NULL : task_find(*oldest);

	/* Its pid may have been given to another task. */
	if (task && task->dead)
		calls_end_task(task);
	*oldest = id;
}

static void take_switch(const struct record *record)
{
	struct task *prev = task_find(record->id), *next = task_find(record->other);

	counts.switches++;
	if (prev)
		waits_leave(prev, record);
	if (next)
		waits_return(next, record->cpu, record->stamp);
	if (prev && record->dead)
		note_death(record->id);
}

static void take_birth(const struct record *record)
{
	struct task *parent = task_find(record->id), *task;

	if (!parent)
		return;
	task = task_add(record->other, record->name);
	if (record->thread)
		task->process = parent->process;
	task->foreign = record->thread ? parent->foreign : is_wanted && !is_wanted(task->process);
}

static void take_event(const struct record *record)
{
	struct task *task = task_find(record->other);

	if (task && record->kind == WAKEUP)
		waits_wake(task, record->stamp);
	else if (task && record->kind == RENAME)
		task->name = record->name;
	else if (task)
		calls_end_task(task);
	if (record->kind == NEW_TASK)
		take_birth(record);
}

void route_record(const void *data, int size, int cpu, u64 ts)
{
	struct record record;

	counts.records++;
	latest = MAX(latest, ts);
	if (!records_decode(data, size, cpu, ts, &record))
		return;
	if (record.kind <= CALL_EXIT)
		take_call(&record);
	else if (record.kind == SWITCH)
		take_switch(&record);
	else
		take_event(&record);
}
