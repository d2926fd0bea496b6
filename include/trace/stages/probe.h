/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Last stage: the probe that fills in a record, and the structures that define classes and
 * events. One probe serves both the instances and perf: the struct event_listeners that it was
 * registered with says where a record goes.
 */
#include "clear.h"

/* In TP_fast_assign(), these give a pointer to a mask's bytes. */
#undef __get_bitmask
#define __get_bitmask(name)		__get_str(name)
#undef __get_rel_bitmask
#define __get_rel_bitmask(name)		__get_rel_str(name)

/* These wrap arguments in a class's TP_ARGS(). */
#undef __perf_count
#define __perf_count(weight)		((__buffer.more = (u64)(weight) - 1) + 1)
#undef __perf_task
#define __perf_task(target)		(__buffer.task = (target))

#undef __TE_DYNAMIC
#define __TE_DYNAMIC(word, name, ...)	entry->word = __offsets.name;

#undef __TE_CLASS
#define __TE_CLASS(class, proto, args, words, assign, print)				\
	static notrace void trace_event_raw_event_##class(void *__listeners, proto)	\
	{										\
		struct trace_event_buffer __buffer __uninitialized;			\
		struct trace_event_offsets_##class __offsets;				\
		struct trace_event_raw_##class *entry;					\
											\
		tracepoint_probe_guard();						\
		__buffer.ip = _RET_IP_;							\
		__buffer.more = 0;							\
		__buffer.task = NULL;							\
		entry = trace_event_reserve(__listeners, &__buffer,			\
				trace_event_size_##class(&__offsets, args));		\
		if (!entry)								\
			return;								\
		words									\
		{ assign; }								\
		trace_event_buffer_commit(&__buffer);					\
	}										\
	static const struct trace_event_class event_class_##class __maybe_unused = {	\
		.system = __stringify(TRACE_SYSTEM),					\
		.fields = trace_event_fields_##class,					\
		.probe = trace_event_raw_event_##class,					\
		TRACE_CLASS_NAME(#class)						\
	};

#define __TE_CALL(variable, of_class, printed_as, more...)				\
	static struct trace_event_call variable = {					\
		.class = &event_class_##of_class,					\
		.event.funcs = &trace_event_funcs_##printed_as,				\
		.print_fmt = print_fmt_##printed_as,					\
		more									\
	};										\
	static struct trace_event_call *__##variable __used __section("_ftrace_events") = \
		&variable;

#undef __TE_EVENT
#define __TE_EVENT(class, name, printed_as)						\
	static inline void trace_event_check_##name(void)				\
	{										\
		check_trace_callback_type_##name(trace_event_raw_event_##class);	\
	}										\
	__TE_CALL(event_##name, class, printed_as,					\
		  .tp = &__tracepoint_##name, .flags = TRACE_EVENT_FL_TRACEPOINT)

#undef __TE_CUSTOM
#define __TE_CUSTOM(class, point)							\
	__TE_CALL(event_custom_##point, class, class,					\
		  .name = #point, .flags = TRACE_EVENT_FL_CUSTOM)			\
	static inline int trace_custom_event_##point##_update(struct tracepoint *tp)	\
	{										\
		check_trace_callback_type_##point(trace_event_raw_event_##class);	\
		if (strcmp(tp->name, #point))						\
			return 0;							\
		event_custom_##point.data = tp;						\
		return 1;								\
	}

#define __TE_AMEND(id, change)								\
	static int __init id(void)							\
	{										\
		change;									\
		return 0;								\
	}										\
	early_initcall(id);

#undef __TE_FLAGS
#define __TE_FLAGS(name, more) __TE_AMEND(trace_event_flag_##name, event_##name.flags |= (more))

#undef __TE_PERF_PERM
#define __TE_PERF_PERM(name, verdict...)						\
	static int trace_event_permit_##name(struct trace_event_call *tp_event,		\
					     struct perf_event *p_event)		\
	{										\
		return ({ verdict; });							\
	}										\
	__TE_AMEND(trace_event_guard_##name, event_##name.perf_perm = trace_event_permit_##name)
