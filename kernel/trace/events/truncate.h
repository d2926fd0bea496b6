/* SPDX-License-Identifier: GPL-2.0 */
/* Shortening the strings of a record that is too large for a sub-buffer, or for perf. */
#ifndef _TRACE_EVENTS_TRUNCATE_H
#define _TRACE_EVENTS_TRUNCATE_H

#include <linux/trace_events.h>

/**
 * struct event_truncate - how a record is made to fit
 * @fields: of its event
 * @record: as it is
 * @whole: its size
 * @longest: the bytes that any one string may keep, with its NUL
 * @strings: how many are longer
 * @size: of the record once they are cut
 */
struct event_truncate {
	const struct trace_event_fields *fields;
	const void *record;
	unsigned int whole, longest, strings, size;
};

/* Both work in any context. False if the record cannot be brought down to @room bytes. */
bool event_truncate_plan(struct event_truncate *cut, const struct trace_event_call *call,
			 const void *record, unsigned int size, unsigned int room);
/* Writes @cut->size bytes. @to may be the record itself. */
void event_truncate(struct event_truncate *cut, void *to);

#endif /* _TRACE_EVENTS_TRUNCATE_H */
