/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM cut_short

#if !defined(_CUT_SHORT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _CUT_SHORT_H

#include <linux/tracepoint.h>

TRACE_EVENT(inner,
	TP_PROTO(unsigned int number),
	TP_ARGS(number),
	TP_STRUCT__entry(__field(unsigned int, number)),
	TP_fast_assign(__entry->number = number;),
	TP_printk("number=%u", __entry->number)
);

/* Its record is never finished. */
TRACE_EVENT(outer,
	TP_PROTO(unsigned int count),
	TP_ARGS(count),
	TP_STRUCT__entry(__field(unsigned int, count)),
	TP_fast_assign(__entry->count = nest_and_panic(count);),
	TP_printk("count=%u", __entry->count)
);

#endif /* _CUT_SHORT_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#include <trace/define_trace.h>
