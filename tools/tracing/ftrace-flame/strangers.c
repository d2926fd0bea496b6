// SPDX-License-Identifier: GPL-2.0
/* Names the tasks that make calls without having been created before our eyes. */
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static struct tep_handle *saved;
static bool live;

/* libtraceevent's own parser gives up at a name that is empty or has a newline. */
static void read_saved_names(void)
{
	char *text = setting_get(NULL, "saved_cmdlines"), *name;

	tep_free(saved);
	saved = need(tep_alloc());
	for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
		long pid = strtol(line, &name, 10);

		if (pid > 0 && *name == ' ')
			tep_register_comm(saved, name + 1, pid);
	}
	free(text);
}

/* With @running, the records are read while they are being written. */
void strangers_from_kernel(bool running)
{
	live = running;
	if (!live)
		read_saved_names();
}

void strangers_from_file(struct tep_handle *names)
{
	saved = names;
}

/* Return: the new task. Its process is 0 if that is not known. */
struct task *stranger_add(int id)
{
	int pid = id < IDLE_ID ? id : 0;
	struct thread thread = { .process = pid ? 0 : id };
	struct task *task;

	if (!live || !pid || !thread_read(pid, &thread)) {
		if (live)
			read_saved_names();
		thread.name = name_of(tep_data_comm_from_pid(saved, pid), SIZE_MAX);
	}
	task = task_add(id, thread.name);
	task->process = thread.process;
	return task;
}
