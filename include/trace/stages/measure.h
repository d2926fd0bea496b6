/* SPDX-License-Identifier: GPL-2.0 */
/* Fourth stage: the function that sizes a record, and the one that prints it. */
#include "clear.h"

/* In TP_printk(), these give a mask formatted as text. */
#define __get_bitmask(name) \
	trace_print_bitmask_seq(iter, __get_dynamic_array(name), __get_dynamic_array_len(name))
#define __get_rel_bitmask(name) \
	trace_print_bitmask_seq(iter, __get_rel_dynamic_array(name), __get_rel_dynamic_array_len(name))
#define __get_cpumask(name)		__get_bitmask(name)
#define __get_rel_cpumask(name)		__get_rel_bitmask(name)

/* __field(int, x[3]) would get a wrong offset and size. Its "]" fails to paste. */
#undef __TE_FIELD
#define __TE_FIELD(type, name, ...)	{ enum { name##_needs_to_be_an__array }; }

#undef __TE_DYNAMIC
#define __TE_DYNAMIC(word, name, t, n, is_signed, relative, bytes, source) {		\
	const char *__source = (const void *)(source);					\
	unsigned int __bytes = bytes;							\
	unsigned int __offset = offsetof(typeof(*entry), __data) + __extra;		\
											\
	if (relative)									\
		__offset -= offsetofend(typeof(*entry), word);				\
	__offsets->name = __bytes << 16 | __offset;					\
	__offsets->name##_source = __source;						\
	__extra += __bytes;								\
}

/*
 * A few of the host's events print a bare "ret" or "flags" where they mean a field. The enum
 * below lets them compile, as they do with stock ftrace, where they show no recorded value
 * either.
 */
#undef __TE_OWN_PRINT
#define __TE_OWN_PRINT(class, name, print)						\
	static notrace void trace_raw_output_##name(struct trace_iterator *iter,	\
						    struct trace_event *__event)	\
	{										\
		struct trace_event_raw_##class *entry __maybe_unused = (void *)iter->ent; \
		struct trace_seq *p __maybe_unused = &iter->tmp_seq;			\
		enum { flags = 0, ret = 1 };						\
											\
		trace_event_printf(iter, __event, print);				\
	}										\
	static const struct trace_event_functions trace_event_funcs_##name __maybe_unused = { \
		.trace = trace_raw_output_##name,					\
	};

#undef __TE_CLASS
#define __TE_CLASS(class, proto, args, fields, assign, print)				\
	static __always_inline unsigned long						\
	trace_event_size_##class(struct trace_event_offsets_##class *__offsets, proto)	\
	{										\
		struct trace_event_raw_##class *entry __maybe_unused;			\
		unsigned long __extra = 0;						\
											\
		fields									\
		return sizeof(*entry) + __extra;					\
	}										\
	__TE_OWN_PRINT(class, class, PARAMS(print))
