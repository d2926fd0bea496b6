// SPDX-License-Identifier: GPL-2.0
/* Decodes records, using the formats of the running kernel or those in a file. */
#include <kbuffer.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

/* In common_flags: a hard interrupt, a soft one, or an NMI. */
#define INTERRUPT_FLAGS	(0x08 | 0x10 | 0x40)
/* In prev_state: any state but R, and the states X and Z. */
#define BLOCKED_STATES	0xff
#define DEAD_STATES	(0x10 | 0x20)

enum {
	TYPE, FLAGS, CURRENT, FUNC, DEPTH, CALLTIME, RETTIME, PID, STATE, COMM, CLONE_FLAGS, FIELDS
};

static const char *const common_names[FIELDS] = {
	[TYPE] = "common_type", [FLAGS] = "common_flags", [CURRENT] = "common_pid",
};

static struct kind {
	const char		*system, *name, *field_names[FIELDS];
	struct tep_event	*event;
	struct tep_format_field	*fields[FIELDS];
	int			size;
} kinds[KINDS] = {
	[CALL_ENTRY] = { "ftrace", "funcgraph_entry", { [FUNC] = "func", [DEPTH] = "depth" } },
	[CALL_EXIT] = { "ftrace", "funcgraph_exit", {
		[FUNC] = "func", [DEPTH] = "depth", [CALLTIME] = "calltime", [RETTIME] = "rettime",
	} },
	[SWITCH] = { "sched", "sched_switch", { [PID] = "next_pid", [STATE] = "prev_state" } },
	[WAKEUP] = { "sched", "sched_wakeup", { [PID] = "pid" } },
	[NEW_TASK] = { "task", "task_newtask", {
		[PID] = "pid", [COMM] = "comm", [CLONE_FLAGS] = "clone_flags",
	} },
	[RENAME] = { "task", "task_rename", { [PID] = "pid", [COMM] = "newcomm" } },
	[FREE_TASK] = { "sched", "sched_process_free", { [PID] = "pid" } },
};

static struct tep_handle *tep;

/* Return: NULL, or the name of a field that @event lacks. */
static const char *find_fields(struct kind *kind, struct tep_event *event)
{
	for (int i = 0; i < FIELDS; i++) {
		const char *name = common_names[i] ?: kind->field_names[i];
		struct tep_format_field *field;

		if (!name)
			continue;
		field = tep_find_any_field(event, name);
		if (!field || field->offset < 0 || field->size < 0 ||
		    field->size > INT_MAX - field->offset)
			return name;
		kind->fields[i] = field;
		kind->size = MAX(kind->size, field->offset + field->size);
	}
	kind->event = event;
	return NULL;
}

static void learn(struct kind *kind)
{
	int size;
	char *format = tracefs_event_file_read(NULL, kind->system, kind->name, "format", &size);
	struct tep_event *event;
	const char *missing;

	if (!format || tep_parse_format(tep, &event, format, size, kind->system))
		die("this kernel has no usable event %s:%s", kind->system, kind->name);
	free(format);
	missing = find_fields(kind, event);
	if (missing)
		die("this kernel's %s has no field %s", kind->name, missing);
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
	learn(&kinds[CALL_ENTRY]);
	learn(&kinds[CALL_EXIT]);
}

void records_learn_switches(void)
{
	learn(&kinds[SWITCH]);
	learn(&kinds[WAKEUP]);
}

/* A file has the formats of the events that were recorded, which may be any. */
void records_learn_file(struct tep_handle *formats)
{
	tep = formats;
	for (struct kind *kind = kinds; kind < kinds + KINDS; kind++) {
		struct tep_event *event = tep_find_event_by_name(tep, kind->system, kind->name);
		const char *missing = event ? find_fields(kind, event) : NULL;

		if (missing && kind <= &kinds[CALL_EXIT])
			die("the file's %s has no field %s", kind->name, missing);
	}
}

/* The kernel's long may be wider than ours. */
struct kbuffer *records_kbuffer(void)
{
	bool wide = tep_get_header_page_size(tep) == 8;

	return need(kbuffer_alloc(wide ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4,
				  tep_is_bigendian() ? KBUFFER_ENDIAN_BIG : KBUFFER_ENDIAN_LITTLE));
}

void records_enable(struct tracefs_instance *instance, enum record_kind kind)
{
	char *file = text_of("events/%s/%s/enable", kinds[kind].system, kinds[kind].name);

	learn(&kinds[kind]);
	setting_put(instance, file, "1");
	free(file);
}

static u64 number(const struct kind *kind, int field, const char *data)
{
	return tep_read_number(tep, data + kind->fields[field]->offset, kind->fields[field]->size);
}

static void decode_call(const struct kind *kind, const char *data, struct record *record)
{
	long long duration;

	record->depth = number(kind, DEPTH, data);
	record->func = number(kind, FUNC, data);
	record->interrupt = number(kind, FLAGS, data) & INTERRUPT_FLAGS;
	if (record->kind != CALL_EXIT)
		return;
	record->began = number(kind, CALLTIME, data);
	/* The local clock of one CPU may be behind another's. */
	duration = number(kind, RETTIME, data) - record->began;
	record->duration = MAX(duration, 0);
}

static void decode_event(const struct kind *kind, const char *data, struct record *record)
{
	record->other = (int)number(kind, PID, data) ?: IDLE_ID + record->cpu;
	if (kind->fields[STATE]) {
		record->runnable = !(number(kind, STATE, data) & BLOCKED_STATES);
		record->dead = number(kind, STATE, data) & DEAD_STATES;
	}
	if (kind->fields[COMM])
		record->name = name_of(data + kind->fields[COMM]->offset, kind->fields[COMM]->size);
	if (kind->fields[CLONE_FLAGS])
		record->thread = number(kind, CLONE_FLAGS, data) & CLONE_THREAD;
}

/* Return: false for a record of any other kind. */
bool records_decode(const void *data, int size, int cpu, u64 ts, struct record *record)
{
	for (const struct kind *kind = kinds; kind < kinds + KINDS; kind++) {
		if (!kind->event || size < kind->size ||
		    number(kind, TYPE, data) != (u64)kind->event->id)
			continue;
		*record = (struct record){
			.kind = kind - kinds, .stamp = ts, .cpu = cpu,
			.id = (int)number(kind, CURRENT, data) ?: IDLE_ID + cpu,
		};
		if (record->kind <= CALL_EXIT)
			decode_call(kind, data, record);
		else
			decode_event(kind, data, record);
		return true;
	}
	return false;
}
