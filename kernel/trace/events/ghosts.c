// SPDX-License-Identifier: GPL-2.0
/*
 * An unloaded module's records stay in the rings. What remains of their event
 * is a ghost: a copy of its name and fields, which is enough to print them.
 */
#include <linux/slab.h>

#include "events/internal.h"
#include "text/text.h"

/* Each keeps a type number, so the oldest are let go. Their records print as unknown. */
#define MAX_GHOSTS 4096

struct ghost {
	struct trace_event event;
	struct list_head link;
	const char *name;
	struct trace_event_fields fields[];	/* followed by all the strings */
};

static LIST_HEAD(ghosts);
static unsigned int nr_ghosts;

static void print_ghost(struct trace_iterator *iter, struct trace_event *event)
{
	struct ghost *ghost = container_of(event, struct ghost, event);

	put_fields(iter, ghost->name, ghost->fields);
}

static const struct trace_event_functions ghost_functions = { .trace = print_ghost };

bool put_event_as_fields(struct trace_iterator *iter, struct trace_event *event)
{
	struct trace_event_call *call = container_of(event, struct trace_event_call, event);

	if (event->type < RECORD_FIRST_EVENT || event->funcs == &ghost_functions)
		return false;
	put_fields(iter, trace_event_name(call), event_fields(call));
	return true;
}

static const char *append(char **to, const char *text)
{
	size_t size = strlen(text) + 1;

	*to += size;
	return memcpy(*to - size, text, size);
}

static struct ghost *make_ghost(const struct trace_event_call *call)
{
	size_t count = 0, bytes = strlen(trace_event_name(call)) + 1;
	const struct trace_event_fields *field;
	struct ghost *ghost;
	char *strings;

	for_each_field(field, event_fields(call)) {
		bytes += strlen(field->type) + strlen(field->name) + 2;
		count++;
	}
	ghost = kzalloc(struct_size(ghost, fields, count + 1) + bytes, GFP_KERNEL);
	if (!ghost)
		return NULL;

	strings = (char *)&ghost->fields[count + 1];
	ghost->event = (struct trace_event){ call->event.type, &ghost_functions };
	ghost->name = append(&strings, trace_event_name(call));
	for (size_t i = 0; i < count; i++) {
		ghost->fields[i] = event_fields(call)[i];
		ghost->fields[i].type = append(&strings, ghost->fields[i].type);
		ghost->fields[i].name = append(&strings, ghost->fields[i].name);
	}
	return ghost;
}

void event_leave_ghost(struct trace_event_call *call)
{
	struct ghost *ghost = make_ghost(call);

	text_printer_replace(&call->event, ghost ? &ghost->event : NULL);
	if (!ghost)
		return;
	list_add_tail(&ghost->link, &ghosts);
	if (nr_ghosts < MAX_GHOSTS) {
		nr_ghosts++;
		return;
	}
	ghost = list_first_entry(&ghosts, struct ghost, link);
	list_del(&ghost->link);
	text_printer_replace(&ghost->event, NULL);
	kfree(ghost);
}
