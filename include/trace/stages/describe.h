/* SPDX-License-Identifier: GPL-2.0 */
/* Third stage: what the format file shows, the table of fields and "print fmt". */
#include "clear.h"

/* Clients parse these by name, so they must reach "print fmt" unexpanded. */
#undef __get_bitmask
#undef __get_buf
#undef __get_cpumask
#undef __get_dynamic_array
#undef __get_dynamic_array_len
#undef __get_sockaddr
#undef __get_str
#undef __get_rel_bitmask
#undef __get_rel_cpumask
#undef __get_rel_dynamic_array
#undef __get_rel_dynamic_array_len
#undef __get_rel_sockaddr
#undef __get_rel_str
#undef __print_array
#undef __print_dynamic_array
#undef __print_flags
#undef __print_hex
#undef __print_hex_dump
#undef __print_hex_str
#undef __print_symbolic

/* Clients do not know these, so they expand to forms that clients can parse. */
#undef __print_ns_to_secs
#define __print_ns_to_secs(ns)		(ns) / 1000000000UL
#undef __print_ns_without_secs
#define __print_ns_without_secs(ns)	(ns) % 1000000000UL
#define __print_flags_u64(value, between, names...)	__print_flags(value, between, names)
#define __print_symbolic_u64(value, names...)		__print_symbolic(value, names)

#undef __TE_CONTEXT
#define __TE_CONTEXT(bits)		(REC->common_flags & bits)

#undef __entry
#define __entry REC
#undef TP_printk
#define TP_printk(text, values...) "\"" text "\", " __stringify(values)

#define __TE_ROW(member, type_text, name_text, count, signedness, filter) {		\
	.type = type_text, .name = name_text, .len = count,				\
	.offset = offsetof(typeof(*__record), member), .size = sizeof(__record->member),\
	.is_signed = signedness, .filter_type = filter					\
},

#undef __TE_FIELD
#define __TE_FIELD(type, name, type_text, name_text, is_signed, filter) \
	__TE_ROW(name, type_text, name_text, 0, is_signed, filter)
#undef __TE_ARRAY
#define __TE_ARRAY(type, name, type_text, name_text, count) \
	__TE_ROW(name, type_text, name_text, count, is_signed_type(type), FILTER_OTHER)
#undef __TE_DYNAMIC
#define __TE_DYNAMIC(word, name, type_text, name_text, is_signed, ...) \
	__TE_ROW(word, type_text, name_text, 0, is_signed, FILTER_OTHER)

#undef __TE_OWN_PRINT
#define __TE_OWN_PRINT(class, name, print) \
	static const char print_fmt_##name[] __maybe_unused __aligned(1) = print;

/* The table is in a function, where a local pointer gives its rows the record's type. */
#undef __TE_CLASS
#define __TE_CLASS(class, proto, args, rows, assign, print)				\
	static __maybe_unused notrace struct trace_event_fields *			\
	trace_event_fields_##class(const struct trace_event_call *call)			\
	{										\
		struct trace_event_raw_##class *__record __maybe_unused;		\
		static struct trace_event_fields table[] __ro_after_init = { rows {} };	\
											\
		return table;								\
	}										\
	__TE_OWN_PRINT(class, class, print)
