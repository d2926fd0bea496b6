/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Describing a record that a tracer writes itself. One DEFINE_RECORD_TYPE(), in the tracer's
 * directory, gives it a format file under events/ftrace/ and its text in "trace". Its number
 * goes in core/record_types.h.
 *
 * Clients expect every format file whether or not its tracer is configured, so the file that
 * holds the definition is usually built with obj-y.
 */
#ifndef _TRACE_OUTPUT_RECORD_TYPE_H
#define _TRACE_OUTPUT_RECORD_TYPE_H

#include "output/output.h"

/**
 * struct record_type - a tracer's own type of record
 * @fields: from RECORD_FIELDS(). Without them the type has no format file.
 * @print_fmt: for the format file
 * @print: append the record's text, with its newline, to iter->seq. Without it, a record
 *	   that the tracer's own style does not print shows as "Unknown type".
 * @print_raw: optional, with @print: the same for the option "raw"
 */
struct record_type {
	struct trace_event_fields *fields;
	const char *print_fmt;
	void (*print)(struct trace_iterator *iter, struct trace_event *event);
	void (*print_raw)(struct trace_iterator *iter, struct trace_event *event);
	/* private: */
	struct trace_event_call call;
	struct trace_event_functions funcs;
};

extern const struct trace_event_class trace_output_class;

/* The type goes in the section of built-in events, so it exists before any record is written. */
#define DEFINE_RECORD_TYPE(event_name, number, members...)				\
	static struct record_type record_type_##event_name = {				\
		.call = {								\
			.class = &trace_output_class, .name = #event_name,		\
			.event.type = number, .flags = TRACE_EVENT_FL_IGNORE_ENABLE,	\
		}, members								\
	};										\
	static struct trace_event_call *record_call_##event_name __used			\
		__section("_ftrace_events") = &record_type_##event_name.call

/* Field descriptions for the members of struct @record##_record. */
#define RECORD_FIELDS(rows...) ((struct trace_event_fields[]){ rows, {} })
#define RECORD_ROW(record, member, c_type, bytes, more...) {	\
	.type = c_type, .name = #member, .size = bytes,		\
	.offset = offsetof(struct record##_record, member), more	\
}
#define RECORD_FIELD(record, c_type, member) \
	RECORD_ROW(record, member, #c_type, sizeof(c_type), .is_signed = is_signed_type(c_type))
#define RECORD_FUNCTION_FIELD(record, member) \
	RECORD_ROW(record, member, "unsigned long", sizeof(long), .filter_type = FILTER_TRACE_FN)
#define RECORD_ARRAY(record, c_type, member, count) \
	RECORD_ROW(record, member, #c_type "[]", (count) * sizeof(c_type), .len = count)

/* The section of built-in events. It is freed after boot. */
extern struct trace_event_call *__start_ftrace_events[], *__stop_ftrace_events[];

#define for_each_builtin_call(call) \
	for (struct trace_event_call **call = __start_ftrace_events; call < __stop_ftrace_events; call++)

#endif /* _TRACE_OUTPUT_RECORD_TYPE_H */
