/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM storm

#if !defined(_STORM_H) || defined(TRACE_HEADER_MULTI_READ)
#define _STORM_H

#include <linux/tracepoint.h>

/* programs/storm-reader.c knows this layout and this text. */
TRACE_EVENT(note,
	TP_PROTO(const struct note *note),
	TP_ARGS(note),
	TP_STRUCT__entry(
		__field(u32, number)
		__field(u32, sum)
		__field(u8, context)
		__field(u8, depth)
		__field(u16, key)
		__string_len(body, note->body, note->length)
	),
	TP_fast_assign(
		__entry->depth = this_cpu_inc_return(open_notes);
		__entry->number = note->number;
		__entry->context = note->context;
		if (note->interrupted)
			be_interrupted(note->context);
		__assign_str(body);
		__entry->key = note->number % KEYS;
		__entry->sum = note->sum;
		this_cpu_dec(open_notes);
	),
	TP_printk("context=%u depth=%u number=%u sum=%u body=%s", __entry->context, __entry->depth,
		  __entry->number, __entry->sum, __get_str(body))
);

#endif /* _STORM_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#include <trace/define_trace.h>
