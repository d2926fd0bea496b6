/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM spelling

#if !defined(_SPELLING_H) || defined(TRACE_HEADER_MULTI_READ)
#define _SPELLING_H

#include <linux/tracepoint.h>

TRACE_EVENT(tagged,
	TP_PROTO(const char *text),
	TP_ARGS(text),
	TP_STRUCT__entry(
		__field(const char BTF_TYPE_TAG(rcu) *, text)
	),
	TP_fast_assign(
		__entry->text = text;
	),
	TP_printk("%p", (const void BTF_TYPE_TAG(rcu) *)__entry->text)
);

#endif /* _SPELLING_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#include <trace/define_trace.h>
