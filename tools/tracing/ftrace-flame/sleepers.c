// SPDX-License-Identifier: GPL-2.0
/*
 * The tasks that are older than the recording, and the stacks of those that are
 * off the CPU. A stack is reduced to the functions that the tracer would have
 * recorded, had it been running when they were called.
 */
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel.h"

/* The kernel shows no more in /proc/PID/stack. */
#define MOST_FRAMES	64

/* Sets of names. An empty one is NULL. */
static void *traced, *roots, *hidden;
static int most_levels;
static bool narrowed;

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static bool has(void *set, const char *name)
{
	return tfind(name, &set, compare_names);
}

/* The set points into the text of the file, which is never freed. */
static void *read_set(struct tracefs_instance *instance, const char *file)
{
	char *text = setting_get(instance, file);
	void *set = NULL;

	for (char *name = strtok(text, "\n "); name; name = strtok(NULL, "\n "))
		need(tsearch(name, &set, compare_names));
	return set;
}

static int read_levels(struct tracefs_instance *instance)
{
	long long levels;

	return tracefs_instance_file_read_number(instance, "max_graph_depth", &levels) ? 0 : levels;
}

/* Where the instance has no setting of its own, the top level's applies. */
static void read_selection(struct tracefs_instance *instance)
{
	traced = read_set(instance, "set_ftrace_filter");
	roots = read_set(instance, "set_graph_function") ?: read_set(NULL, "set_graph_function");
	hidden = read_set(NULL, "set_graph_notrace");
	most_levels = read_levels(instance) ?: read_levels(NULL) ?: MOST_FRAMES;
	narrowed = traced || roots;
	if (!traced)
		traced = read_set(NULL, "available_filter_functions");
}

static void add_early_task(int id)
{
	struct thread thread;
	struct task *task;

	if (task_find(id) || !thread_read(id, &thread) || thread.process == getpid())
		return;
	task = task_add(id, thread.name);
	task->process = thread.process;
	task->early = picture.switches;
}

/* This is the slow part, and comes before the recording. */
void sleepers_find(struct tracefs_instance *instance)
{
	if (picture.sleep)
		read_selection(instance);
	service_visit(add_early_task);
}

void sleepers_start(u64 ts)
{
	waits_start(ts, narrowed);
}

/* Return: the number of @names, which are innermost first. A kernel may have no such file. */
static int read_stack(int id, const char **names)
{
	char *path = text_of("/proc/%d/stack", id), name[512];
	FILE *file = fopen(path, "re");
	int count = 0;

	free(path);
	if (!file)
		return 0;
	while (count < MOST_FRAMES && fscanf(file, "%*s %511[^+\n]%*[^\n]", name) == 1) {
		if (has(traced, name))
			names[count++] = name_of(name, sizeof(name));
	}
	fclose(file);
	return count;
}

void sleeper_read(int id)
{
	struct task *task = task_find(id);
	const char *names[MOST_FRAMES];
	struct sleeper *sleeper;
	struct thread thread;
	int count;

	if (!task || !task->early || task->sleeper)
		return;
	count = read_stack(id, names);
	if (!thread_read(id, &thread))
		return;
	sleeper = need(calloc(1, sizeof(*sleeper) + count * sizeof(*names)));
	sleeper->asleep = !strchr("RXZ", thread.state);
	sleeper->ts = buffers_now() + NSEC_PER_USEC;
	while (count-- && sleeper->depth < most_levels && !has(hidden, names[count])) {
		if (sleeper->depth || !roots || has(roots, names[count]))
			sleeper->names[sleeper->depth++] = names[count];
	}
	task->sleeper = sleeper;
}
