// SPDX-License-Identifier: GPL-2.0
/* The table that maps a record's type number to the event that prints it. */
#include <linux/hex.h>
#include <linux/xarray.h>

#include "output/record_type.h"

DECLARE_RWSEM(trace_output_sem);
static DEFINE_XARRAY_ALLOC(printers);
static struct trace_event *tracer_printers[RECORD_FIRST_EVENT] __ro_after_init;

/* Numbers are allocated cyclically, so that the type of an old record is not reused soon. */
static u32 next_type, first_unstable __ro_after_init;

void __init trace_output_freeze_types(void)
{
	first_unstable = max_t(u32, next_type, RECORD_FIRST_EVENT);
}

bool trace_output_type_stable(unsigned int type)
{
	return type < first_unstable;
}

/*
 * An event that already has a number gets the first free one from there on. Registering the
 * same event again does nothing.
 */
int trace_output_register(struct trace_event *event)
{
	u32 type = event->type ?: RECORD_FIRST_EVENT;
	int err;

	if (xa_load(&printers, type) == event)
		return 0;
	err = xa_alloc_cyclic(&printers, &type, event, XA_LIMIT(type, U16_MAX), &next_type,
			      GFP_KERNEL);
	if (err < 0)
		return err;
	event->type = type;
	return 0;
}

/* On return no reader uses @old. A NULL @new frees the type number. */
void trace_output_replace(struct trace_event *old, struct trace_event *new)
{
	guard(rwsem_write)(&trace_output_sem);
	if (new)
		xa_store(&printers, old->type, new, GFP_KERNEL);
	else
		xa_erase(&printers, old->type);
}

struct trace_event *trace_output_find_event(unsigned int type)
{
	return type < RECORD_FIRST_EVENT ? tracer_printers[type] : xa_load(&printers, type);
}

static struct trace_event_fields *fields_of(const struct trace_event_call *call)
{
	return container_of(call, struct record_type, call)->fields;
}

const struct trace_event_class trace_output_class = { .system = "ftrace", .fields = fields_of };

void __init trace_output_init(void)
{
	for_each_builtin_call(call) {
		struct record_type *type = container_of(*call, struct record_type, call);

		if ((*call)->class != &trace_output_class)
			continue;
		type->call.print_fmt = type->print_fmt;
		type->call.event.funcs = &type->funcs;
		type->funcs.trace = type->print;
		if (type->print)
			tracer_printers[type->call.event.type] = &type->call.event;
	}
}
