/* SPDX-License-Identifier: GPL-2.0 */
/* The event that is timed. Its record is that of raw_syscalls:sys_enter. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM native

#if !defined(_NATIVE_HIT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _NATIVE_HIT_H

#include <linux/tracepoint.h>

TRACE_EVENT(hit,
	    TP_PROTO(long id, const unsigned long *args),
	    TP_ARGS(id, args),
	    TP_STRUCT__entry(__field(long, id) __array(unsigned long, args, 6)),
	    TP_fast_assign(__entry->id = id; memcpy(__entry->args, args, sizeof(__entry->args));),
	    TP_printk("%ld", __entry->id));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE hit
#include <trace/define_trace.h>
