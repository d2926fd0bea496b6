/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM unfired

#if !defined(_UNFIRED_H) || defined(TRACE_HEADER_MULTI_READ)
#define _UNFIRED_H

#include <linux/tracepoint.h>

TRACE_EVENT(boost,
	TP_PROTO(int unused),
	TP_ARGS(unused),
	TP_STRUCT__entry(
		__array(char, comm, 16)
		__field(pid_t, pid)
		__field(int, oldprio)
		__field(int, newprio)
	),
	TP_fast_assign(),
	TP_printk("comm=%s pid=%d oldprio=%d newprio=%d",
		  __entry->comm, __entry->pid, __entry->oldprio, __entry->newprio)
);

#endif /* _UNFIRED_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#include <trace/define_trace.h>
