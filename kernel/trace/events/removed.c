// SPDX-License-Identifier: GPL-2.0
/*
 * Removed events. An event's records stay in the ring buffers after it is removed, so enough
 * of it is kept to print them: a dynamic event is kept itself, and of an unloaded module's
 * event a copy of the name and fields.
 *
 * Beyond MAX_REMOVED, the oldest removed events are forgotten, and their records print as
 * unknown. Their type numbers are not reused until no others are left, and then only after all
 * ring buffers have been cleared. So no record is ever mistaken for another event's.
 *
 * Removed events get sequence numbers, and each instance knows the first that it may have
 * records of. When an instance is reset or removed, those that no other instance needs are
 * freed.
 */
#include <linux/slab.h>

#include "events/internal.h"
#include "output/output.h"

#define MAX_REMOVED 4096

struct copied_event {
	struct trace_event_call call;
	struct trace_event_fields fields[];	/* followed by all the strings */
};

static LIST_HEAD(removed_calls);
static unsigned int nr_removed;
static u64 next_removed;
static bool any_forgotten;

static void print_copied(struct trace_iterator *iter, struct trace_event *event)
{
	trace_output_event_fields(iter, event);
}

static void print_forgotten(struct trace_iterator *iter, struct trace_event *event)
{
	trace_seq_printf(&iter->seq, "Unknown type %d\n", iter->ent->type);
}

static struct trace_event_fields *copied_fields(const struct trace_event_call *call)
{
	return container_of(call, struct copied_event, call)->fields;
}

static const struct trace_event_class copied_class = { .fields = copied_fields };
static const struct trace_event_functions copied_functions = { .trace = print_copied };
static const struct trace_event_functions forgotten_functions = { .trace = print_forgotten };
static struct trace_event forgotten = { .funcs = &forgotten_functions };

static const char *append(char **to, const char *text)
{
	size_t size = strlen(text) + 1;

	*to += size;
	return memcpy(*to - size, text, size);
}

static struct trace_event_call *copy_event(const struct trace_event_call *call)
{
	size_t count = 0, bytes = strlen(trace_event_name(call)) + 1;
	const struct trace_event_fields *field;
	struct copied_event *copy;
	char *strings;

	for_each_field(field, event_fields(call)) {
		bytes += strlen(field->type) + strlen(field->name) + 2;
		count++;
	}
	copy = kzalloc(struct_size(copy, fields, count + 1) + bytes, GFP_KERNEL);
	if (!copy)
		return NULL;

	strings = (char *)&copy->fields[count + 1];
	copy->call.class = &copied_class;
	copy->call.event = (struct trace_event){ call->event.type, &copied_functions };
	copy->call.name = append(&strings, trace_event_name(call));
	for (size_t i = 0; i < count; i++) {
		copy->fields[i] = event_fields(call)[i];
		copy->fields[i].type = append(&strings, copy->fields[i].type);
		copy->fields[i].name = append(&strings, copy->fields[i].name);
	}
	return &copy->call;
}

static bool is_dynamic(const struct trace_event_call *call)
{
	return call->flags & TRACE_EVENT_FL_DYNAMIC;
}

static void forget(struct trace_event *event)
{
	trace_output_replace(event, &forgotten);
	any_forgotten = true;
}

static void forget_oldest(void)
{
	struct trace_event_call *kept = list_first_entry(&removed_calls, struct trace_event_call, list);

	list_del(&kept->list);
	nr_removed--;
	forget(&kept->event);
	if (is_dynamic(kept))
		kept->class->kind->free(kept);
	else
		kfree(container_of(kept, struct copied_event, call));
}

/* The last step in removing an event. A dynamic one is freed, now or later. */
void event_finish_remove(struct trace_event_call *call)
{
	struct trace_event_call *kept = call;

	lockdep_assert_held(&trace_mutex);
	if (!call->listeners) {
		trace_output_replace(&call->event, NULL);
		if (is_dynamic(call))
			call->class->kind->free(call);
		return;
	}
	kfree(call->listeners);
	call->listeners = NULL;
	if (!is_dynamic(call)) {
		kept = copy_event(call);
		if (!kept) {
			forget(&call->event);
			return;
		}
		trace_output_replace(&call->event, &kept->event);
	}
	list_add_tail(&kept->list, &removed_calls);
	next_removed++;
	if (++nr_removed > MAX_REMOVED)
		forget_oldest();
}

static void clear_buffers(void)
{
	struct trace_array *tr;

	for_each_instance(tr) {
		if (tr->holder)
			tr->holder->drop(tr);
		trace_clear_buffer(tr, RB_ALL_CPUS);
		if (tr->snapshot)
			rb_reset(tr->snapshot, RB_ALL_CPUS);
		trace_log_add(&tr->errors, "events",
			      "the trace was cleared, to reuse the IDs of removed events",
			      "", 0, 0);
	}
}

static void free_forgotten_types(void)
{
	for (int type = RECORD_FIRST_EVENT; any_forgotten && type < EVENT_TYPES; type++) {
		if (trace_output_find_event(type) != &forgotten)
			continue;
		trace_output_replace(&(struct trace_event){ .type = type }, NULL);
		cond_resched();
	}
	any_forgotten = false;
}

/* Call when all type numbers are taken. Returns false if existing events hold them all. */
bool event_removed_free_types(void)
{
	while (nr_removed)
		forget_oldest();
	if (!any_forgotten)
		return false;
	free_forgotten_types();
	clear_buffers();
	return true;
}

void event_removed_track(const struct trace_event_file *file)
{
	struct instance_events *ev = instance_events(file->tr);

	if (ev->has_removed || !file->call->listeners || !(file->listener_link.next || ev->injected))
		return;
	ev->has_removed = true;
	ev->first_removed = next_removed;
}

void event_removed_release(struct trace_array *tr)
{
	u64 first_needed = U64_MAX;
	struct trace_array *other;

	instance_events(tr)->has_removed = false;
	instance_events(tr)->injected = false;
	if (!nr_removed && !any_forgotten)
		return;
	for_each_instance(other)
		if (instance_events(other)->has_removed)
			first_needed = min(first_needed, instance_events(other)->first_removed);
	while (nr_removed && next_removed - nr_removed < first_needed) {
		forget_oldest();
		cond_resched();
	}
	if (first_needed == U64_MAX)
		free_forgotten_types();
}
