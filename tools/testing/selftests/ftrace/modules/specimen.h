/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM specimen

#if !defined(_SPECIMEN_H) || defined(TRACE_HEADER_MULTI_READ)
#define _SPECIMEN_H

#include <linux/tracepoint.h>

/* A number of every width, for filters. */
TRACE_EVENT(numbers,
	TP_PROTO(s64 value),
	TP_ARGS(value),
	TP_STRUCT__entry(
		__field(s8, s1)
		__field(u8, u1)
		__field(s16, s2)
		__field(u16, u2)
		__field(s32, s4)
		__field(u32, u4)
		__field(s64, s8)
		__field(u64, u8)
	),
	TP_fast_assign(
		__entry->s1 = value;
		__entry->u1 = value;
		__entry->s2 = value;
		__entry->u2 = value;
		__entry->s4 = value;
		__entry->u4 = value;
		__entry->s8 = value;
		__entry->u8 = value;
	),
	TP_printk("value=%lld", __entry->s8)
);

/* One text, stored in each of the ways that there are. */
TRACE_EVENT(texts,
	TP_PROTO(const char *text, const struct cpumask *cpus),
	TP_ARGS(text, cpus),
	TP_STRUCT__entry(
		__array(char, full, 4)
		__string(dynamic, text)
		__rel_string(relative, text)
		__field(const char *, pointer)
		__field(unsigned long, caller)
		__cpumask(cpus)
	),
	TP_fast_assign(
		memcpy_and_pad(__entry->full, 4, text, strlen(text), 0);
		__assign_str(dynamic);
		__assign_rel_str(relative);
		__entry->pointer = texts_pointer;
		__entry->caller = (unsigned long)kstrtoint + 1;
		__assign_cpumask(cpus, cpumask_bits(cpus));
	),
	TP_printk("%.4s|%s|%s|%s|%s", __entry->full, __get_str(dynamic), __get_rel_str(relative),
		  __entry->pointer, __get_cpumask(cpus))
);

TRACE_DEFINE_ENUM(SPECIMEN_RED);
TRACE_DEFINE_ENUM(SPECIMEN_GREEN);

TRACE_EVENT_CONDITION(helpers,
	TP_PROTO(int value, void *pointer),
	TP_ARGS(value, pointer),
	TP_CONDITION(value >= 0),
	TP_STRUCT__entry(
		__field(int, value)
		__field(void *, pointer)
		__dynamic_array(u16, pair, 2)
	),
	TP_fast_assign(
		__entry->value = value;
		__entry->pointer = pointer;
		((u16 *)__get_dynamic_array(pair))[0] = value;
		((u16 *)__get_dynamic_array(pair))[1] = 0xbeef;
	),
	TP_printk("%s %s %s %s %p",
		  __print_symbolic(__entry->value, { SPECIMEN_RED, "red" }, { SPECIMEN_GREEN, "green" }),
		  __print_flags(__entry->value, "|", { 1, "one" }, { 2, "two" }),
		  __print_array(__get_dynamic_array(pair), 2, 2),
		  __print_hex(__get_dynamic_array(pair), 4), __entry->pointer)
);

#endif /* _SPECIMEN_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#include <trace/define_trace.h>
