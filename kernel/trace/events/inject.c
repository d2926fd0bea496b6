// SPDX-License-Identifier: GPL-2.0
/* The "inject" file: recording an event from FIELD=VALUE pairs. Other fields are zero or empty. */
#include <linux/slab.h>

#include "events/files.h"
#include "events/internal.h"

struct injection {
	void *record;
	unsigned int size;
	struct refusal *why;
};

static void add_dynamic(struct injection *event, const struct trace_event_fields *field,
			const char *text, size_t len)
{
	unsigned int base = field->filter_type == FILTER_RDYN_STRING ? field->offset + 4 : 0;

	*(u32 *)(event->record + field->offset) = (len + 1) << 16 | (event->size - base);
	memcpy(event->record + event->size, text, len);
	event->size += len + 1;
}

static int set_text(struct injection *event, const struct trace_event_fields *field, char **rest)
{
	char *text = *rest + 1, *end = **rest == '"' || **rest == '\'' ? strchr(text, **rest) : NULL;
	int kind = field->filter_type;

	if (!end)
		return refuse_at(event->why, *rest, -EINVAL, "'%s' takes text in quotes", field->name);
	*rest = end + 1;
	if (kind != FILTER_STATIC_STRING) {
		add_dynamic(event, field, text, end - text);
		return 0;
	}
	*end = '\0';
	if (field->size) {
		strscpy_pad(event->record + field->offset, text, field->size);
		return 0;
	}
	/* A string of size 0 is the last field, and takes the rest of the record. */
	event->size = field->offset + end - text + 1;
	memcpy(event->record + field->offset, text, end - text + 1);
	return 0;
}

static int set_number(struct injection *event, const struct trace_event_fields *field, char **rest)
{
	char *text = *rest;
	void *to = event->record + field->offset;
	u64 value;

	*rest += strcspn(text, " \t\r\n");
	if (**rest)
		*(*rest)++ = '\0';
	if (*text == '-' && field->is_signed ? kstrtos64(text, 0, (s64 *)&value) :
					       kstrtou64(text, 0, &value))
		return refuse_at(event->why, text, -EINVAL, "'%.64s' is not a number for '%s'", text,
				 field->name);
	memcpy(to, (void *)&value + (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 8 - field->size : 0),
	       field->size);
	return 0;
}

static int set_field(struct injection *event, const struct trace_event_call *call, char **rest)
{
	char *name = *rest;
	size_t len = strcspn(name, "= \t\r\n");
	const struct trace_event_fields *field = trace_output_find_field(event_fields(call), name, len);
	char *equals = skip_spaces(name + len);

	if (!field)
		return refuse_at(event->why, name, -ENOENT, "%s has no field '%.*s'",
				 trace_event_name(call), (int)min(len, 64), name);
	if (*equals != '=')
		return refuse_at(event->why, equals, -EINVAL, "'%s' needs = and a value", field->name);
	*rest = skip_spaces(equals + 1);

	switch (field->filter_type) {
	case FILTER_STATIC_STRING:
	case FILTER_DYN_STRING:
	case FILTER_RDYN_STRING:
		return set_text(event, field, rest);
	case FILTER_TRACE_FN:
	case FILTER_ERRNO:
	case FILTER_IPV4:
	case FILTER_OTHER:
		if (field->size <= 8 && is_power_of_2(field->size) && !field->is_array &&
		    !field->location)
			return set_number(event, field, rest);
	}
	return refuse_at(event->why, name, -EINVAL, "'%s' is a %s, which cannot be injected",
			 field->name, field->type);
}

static int inject(struct input *in)
{
	void *record __free(kvfree) = NULL;
	struct trace_event_file *file = in->node.data;
	char *text = in->text;
	const struct trace_event_fields *field, *table = event_fields(file->call);
	struct injection event = { .size = sizeof(struct trace_entry), .why = &in->why };
	unsigned int count = 0;
	int err;

	for_each_field(field, table) {
		event.size = max(event.size, field->offset + (field->size ?: 1U));
		count++;
	}
	/*
	 * With tp_printk the record is printed from this buffer, and a length field in it may
	 * make the print function read a whole line of data past its end.
	 */
	record = kvzalloc(event.size + count + strlen(text) + 2 * TRACE_SEQ_SIZE, GFP_KERNEL);
	if (!record)
		return -ENOMEM;
	event.record = record;

	for_each_field(field, table) {
		int kind = field->filter_type;

		if (kind == FILTER_DYN_STRING || kind == FILTER_RDYN_STRING)
			add_dynamic(&event, field, "", 0);
		else if (kind == FILTER_PTR_STRING)
			put_unaligned("", (const char **)(record + field->offset));
	}
	for (err = 0; !err && *text; text = skip_spaces(text))
		err = set_field(&event, file->call, &text);

	err = err ?: trace_expand_buffer(file->tr, &in->why) ?: event_listeners_alloc(file->call);
	if (err)
		return err;
	instance_events(file->tr)->injected = true;
	event_deliver(file, record, event.size);
	return 0;
}

static int __init add_inject_file(void)
{
	return event_dir_add_file(&(struct trace_file){ .name = "inject", .set = inject });
}
core_initcall(add_inject_file);
