/* SPDX-License-Identifier: GPL-2.0 */
/* Truncating the strings of a record that is too large for a sub-buffer, or for perf. */
#ifndef _TRACE_EVENTS_TRUNCATE_H
#define _TRACE_EVENTS_TRUNCATE_H

#include <linux/trace_events.h>

/**
 * struct event_truncate - a plan for making a record fit
 * @fields: the fields of its event
 * @record: the original record
 * @whole: the size of the original
 * @longest: the maximum size of any one string, with its NUL
 * @strings: how many strings exceed @longest
 * @size: the size of the record after truncation
 */
struct event_truncate {
	const struct trace_event_fields *fields;
	const void *record;
	unsigned int whole, longest, strings, size;
};

/* Both work in any context. False if the record cannot be reduced to @room bytes. */
bool event_truncate_plan(struct event_truncate *cut, const struct trace_event_call *call,
			 const void *record, unsigned int size, unsigned int room);
/* Writes @cut->size bytes. @to may be the record itself. */
void event_truncate(struct event_truncate *cut, void *to);

#endif /* _TRACE_EVENTS_TRUNCATE_H */
