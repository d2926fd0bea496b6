/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns each REMOTE_EVENT(name, id, fields, print) in the file REMOTE_EVENT_INCLUDE_FILE, a path
 * from the top of the source, into a struct remote_event called remote_event_NAME. If
 * REMOTE_EVENT_SECTION is defined, it goes in the section of that name, with ".NAME" added.
 */
#include <linux/stringify.h>
#include <linux/trace_events.h>
#include <linux/trace_remote_event.h>

#define __RE_FILE(path)		__stringify(../../path)
#ifdef REMOTE_EVENT_SECTION
#define __RE_PLACE(event)	__section(REMOTE_EVENT_SECTION "." #event) __used
#else
#define __RE_PLACE(event)
#endif

/* First the record's structure, and the function that prints it. */
#define RE_PRINTK(print...)	print
#define __RE_PRINT(s, event, ...) trace_seq_printf(s, #event __VA_OPT__(" ") __VA_ARGS__)
#define REMOTE_EVENT(event, number, members, print)					\
	REMOTE_EVENT_FORMAT(event, members);						\
	static void __re_print_##event(void *record, struct trace_seq *s)		\
	{										\
		__maybe_unused struct remote_event_format_##event *__entry = record;	\
											\
		__RE_PRINT(s, event, print);						\
		trace_seq_putc(s, '\n');						\
	}

#include __RE_FILE(REMOTE_EVENT_INCLUDE_FILE)

#undef REMOTE_EVENT
#undef RE_PRINTK
#undef re_field

/* Then its description. A field's offset is its alignment, until the event is registered. */
#define __entry			REC
#define __RE_TEXT(text, values...) #text ", " __stringify(values)
#define RE_PRINTK(print...)	__RE_TEXT(print)
#define re_field(c_type, member) \
	{ #c_type, #member, __alignof__(c_type), sizeof(c_type), .is_signed = is_signed_type(c_type) },
#define REMOTE_EVENT(event, number, members, text)					\
	static struct remote_event remote_event_##event __RE_PLACE(event) = {		\
		#event, number, .print = __re_print_##event, .print_fmt = text,		\
		.fields = (struct trace_event_fields[]){ members {} },			\
	}

#include __RE_FILE(REMOTE_EVENT_INCLUDE_FILE)

#undef __entry
