// SPDX-License-Identifier: GPL-2.0
/* Decodes records, using the format files of the running kernel. */
#include <kbuffer.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

/* In common_flags: a hard interrupt, a soft one, or an NMI. */
#define INTERRUPT_FLAGS	(0x08 | 0x10 | 0x40)
/* Far more than a shadow stack holds. */
#define DEEPEST		1024

enum { ENTRY, EXIT, NEW_TASK, RENAME, FREE_TASK, KINDS };

enum { TYPE, FLAGS, CURRENT, FUNC, DEPTH, CALLTIME, RETTIME, PID, COMM, CLONE_FLAGS, FIELDS };

static const char *const common_names[FIELDS] = {
	[TYPE] = "common_type", [FLAGS] = "common_flags", [CURRENT] = "common_pid",
};

static struct kind {
	const char		*system, *name, *field_names[FIELDS];
	struct tep_event	*event;
	struct tep_format_field	*fields[FIELDS];
	int			size;
} kinds[KINDS] = {
	[ENTRY] = { "ftrace", "funcgraph_entry", { [FUNC] = "func", [DEPTH] = "depth" } },
	[EXIT] = { "ftrace", "funcgraph_exit", {
		[FUNC] = "func", [DEPTH] = "depth", [CALLTIME] = "calltime", [RETTIME] = "rettime",
	} },
	[NEW_TASK] = { "task", "task_newtask", {
		[PID] = "pid", [COMM] = "comm", [CLONE_FLAGS] = "clone_flags",
	} },
	[RENAME] = { "task", "task_rename", { [PID] = "pid", [COMM] = "newcomm" } },
	[FREE_TASK] = { "sched", "sched_process_free", { [PID] = "pid" } },
};

static struct tep_handle *tep;
static bool live;

static void learn(struct kind *kind)
{
	int size;
	char *format = tracefs_event_file_read(NULL, kind->system, kind->name, "format", &size);

	if (!format || tep_parse_format(tep, &kind->event, format, size, kind->system))
		die("this kernel has no usable event %s:%s", kind->system, kind->name);
	free(format);
	for (int i = 0; i < FIELDS; i++) {
		const char *name = common_names[i] ?: kind->field_names[i];
		struct tep_format_field *field;

		if (!name)
			continue;
		field = tep_find_any_field(kind->event, name);
		if (!field)
			die("this kernel's %s has no field %s", kind->name, name);
		kind->fields[i] = field;
		kind->size = MAX(kind->size, field->offset + field->size);
	}
}

void records_learn_calls(void)
{
	int size;
	char *header = tracefs_instance_file_read(NULL, "events/header_page", &size);

	tep = need(tep_alloc());
	tep_set_file_bigendian(tep, tep_is_bigendian());
	if (!header || tep_parse_header_page(tep, header, size, sizeof(long)))
		die("cannot read events/header_page");
	free(header);
	learn(&kinds[ENTRY]);
	learn(&kinds[EXIT]);
}

/* The kernel's long may be wider than ours. */
struct kbuffer *records_kbuffer(void)
{
	bool wide = tep_get_header_page_size(tep) == 8;

	return need(kbuffer_alloc(wide ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
				  tep_is_bigendian() ? KBUFFER_ENDIAN_BIG : KBUFFER_ENDIAN_LITTLE));
}

/* Enable the events for tasks that are created, renamed and freed. Any task may free another. */
void records_follow_tasks(struct tracefs_instance *instance)
{
	for (struct kind *kind = &kinds[NEW_TASK]; kind < kinds + KINDS; kind++) {
		char *file = text_of("events/%s/%s/enable", kind->system, kind->name);

		learn(kind);
		setting_put(instance, file, "1");
		free(file);
	}
	live = true;
}

/* libtraceevent's own parser gives up at a name that is empty or has a newline. */
void records_use_saved_names(void)
{
	char *text = setting_get(NULL, "saved_cmdlines"), *name;

	for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
		long pid = strtol(line, &name, 10);

		if (pid > 0 && *name == ' ')
			tep_register_comm(tep, name + 1, pid);
	}
	free(text);
}

/* While recording, this is for a task whose creation was among the lost records. */
static const char *name_of_stranger(int pid)
{
	char *path = text_of("/proc/%d/comm", pid), comm[64];
	FILE *file = live ? fopen(path, "re") : NULL;
	size_t length = file ? fread(comm, 1, sizeof(comm), file) : 0;

	if (file)
		fclose(file);
	free(path);
	if (length)
		return name_of(comm, length - 1);
	return name_of(tep_data_comm_from_pid(tep, pid), SIZE_MAX);
}

static u64 number(const struct kind *kind, int field, const char *data)
{
	return tep_read_number(tep, data + kind->fields[field]->offset, kind->fields[field]->size);
}

static void take_call(const struct kind *kind, const char *data, int cpu, u64 ts)
{
	int pid = number(kind, CURRENT, data), id = pid ?: IDLE_ID + cpu;
	struct task *task = task_find(id) ?: task_add(id, name_of_stranger(pid));
	struct record record = {
		.stamp = ts,
		.cpu = cpu,
		.depth = number(kind, DEPTH, data),
		.func = number(kind, FUNC, data),
		.interrupt = number(kind, FLAGS, data) & INTERRUPT_FLAGS,
	};

	if (record.depth < 0 || record.depth > DEEPEST) {
		counts.lost++;
	} else if (kind == &kinds[ENTRY]) {
		calls_enter(task, &record);
	} else {
		/* The local clock of one CPU may be behind another's. */
		long long duration = number(kind, RETTIME, data) - number(kind, CALLTIME, data);

		record.duration = MAX(duration, 0);
		calls_exit(task, &record);
	}
}

static const char *comm(const struct kind *kind, const char *data)
{
	return name_of(data + kind->fields[COMM]->offset, kind->fields[COMM]->size);
}

static void take_task_event(const struct kind *kind, const char *data)
{
	int pid = number(kind, PID, data);
	struct task *task = task_find(pid), *parent;

	if (task && kind == &kinds[RENAME])
		task->name = comm(kind, data);
	else if (task)
		calls_end_task(task);

	parent = kind == &kinds[NEW_TASK] ? task_find(number(kind, CURRENT, data)) : NULL;
	if (parent) {
		task = task_add(pid, comm(kind, data));
		if (number(kind, CLONE_FLAGS, data) & CLONE_THREAD)
			task->process = parent->process;
	}
}

void records_take(void *data, int size, int cpu, u64 ts)
{
	counts.records++;
	for (const struct kind *kind = kinds; kind < kinds + KINDS && kind->event; kind++) {
		if (size < kind->size || number(kind, TYPE, data) != (u64)kind->event->id)
			continue;
		if (kind < &kinds[NEW_TASK])
			take_call(kind, data, cpu, ts);
		else
			take_task_event(kind, data);
		return;
	}
}
