// SPDX-License-Identifier: GPL-2.0
/* The tasks that are known, by id. */
#include <search.h>
#include <stdlib.h>

#include "flame.h"

static void *tasks;
static struct task *recent;

static int compare_tasks(const void *a, const void *b)
{
	int first = ((const struct task *)a)->id, second = ((const struct task *)b)->id;

	return (first > second) - (first < second);
}

struct task *task_find(int id)
{
	if (!recent || recent->id != id) {
		struct task **found = tfind(&(struct task){ .id = id }, &tasks, compare_tasks);

		recent = found ? *found : NULL;
	}
	return recent;
}

/* There must be none with @id. */
struct task *task_add(int id, const char *name)
{
	struct task *task = need(malloc(sizeof(*task)));

	*task = (struct task){ .id = id, .process = id, .name = name };
	need(tsearch(task, &tasks, compare_tasks));
	return task;
}

struct task *task_any(void)
{
	return tasks ? *(struct task **)tasks : NULL;
}

static void visit_node(const void *node, VISIT order, void *visitor)
{
	void (**visit)(struct task *task) = visitor;

	if (order == postorder || order == leaf)
		(*visit)(*(struct task **)node);
}

/* @visit must neither add nor remove a task. */
void tasks_visit(void (*visit)(struct task *task))
{
	twalk_r(tasks, visit_node, &visit);
}

void task_remove(struct task *task)
{
	tdelete(task, &tasks, compare_tasks);
	recent = NULL;
	free(task->frames);
	free(task->sleeper);
	free(task);
}
