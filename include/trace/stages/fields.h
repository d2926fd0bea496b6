/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every kind of field in TP_STRUCT__entry() is reduced to one of three macros:
 *
 * __TE_FIELD(type, name, type text, name text, signed, filter type)
 * __TE_ARRAY(type, name, type text, name text, elements)
 * __TE_DYNAMIC(word, name, type text, name text, signed, relative, bytes, source)
 *
 * A dynamic field's bytes follow the fixed fields. Its word among those holds
 * "bytes << 16 | offset", counted from the record's start, or if relative from
 * the end of the word. A string's source is evaluated once, into __source.
 *
 * Whether a macro used as a type or name is expanded in the format file
 * depends on the level at which # is applied, and clients see the result.
 */
#ifndef _TRACE_STAGES_FIELDS_H
#define _TRACE_STAGES_FIELDS_H

#define TP_STRUCT__entry(fields...)	fields
#define TP_fast_assign(code...)		code

#define __field_ext(type, name, filter) \
	__TE_FIELD(type, name, #type, #name, is_signed_type(type), filter)
#define __field_struct_ext(type, name, filter) \
	__TE_FIELD(type, name, #type, #name, false, filter)
#define __field(type, name)		__field_ext(type, name, FILTER_OTHER)
#define __field_struct(type, name)	__field_struct_ext(type, name, FILTER_OTHER)

#define __array(type, name, count) \
	__TE_ARRAY(type, name, #type "[" __stringify(count) "]", #name, count)

#define __TE_ABS(name, type_text, name_text, is_signed, bytes, source)			\
	__TE_DYNAMIC(__data_loc_##name, name, "__data_loc " type_text, name_text,	\
		     is_signed, false, bytes, source)
#define __TE_REL(name, type_text, name_text, is_signed, bytes, source)			\
	__TE_DYNAMIC(__rel_loc_##name, name, "__rel_loc " type_text, name_text,		\
		     is_signed, true, bytes, source)

#define __TE_ITEMS(how, type, name, type_text, name_text, count) \
	how(name, type_text "[]", name_text, is_signed_type(type), (count) * sizeof(type), NULL)
#define __TE_TEXT(how, name, bytes, source) \
	how(name, "char[]", #name, is_signed_type(char), bytes, source)
#define __TE_MASK_BYTES(bits)		(BITS_TO_LONGS(bits) * sizeof(long))
#define __TE_CPUS(how, name) \
	how(name, "cpumask_t", #name, false, __TE_MASK_BYTES(nr_cpumask_bits), NULL)
#define __TE_STRLEN			(strlen(__source ?: EVENT_NULL_STR) + 1)

#define __dynamic_array(type, name, count) __TE_ITEMS(__TE_ABS, type, name, #type, #name, count)
#define __string(name, text)		__TE_TEXT(__TE_ABS, name, __TE_STRLEN, text)
#define __string_len(name, text, len)	__TE_TEXT(__TE_ABS, name, (len) + 1, text)
#define __vstring(name, fmt, args) \
	__TE_TEXT(__TE_ABS, name, trace_event_vstring_size(fmt, args), NULL)
#define __bitmask(name, bits)		__dynamic_array(unsigned long, name, BITS_TO_LONGS(bits))
#define __cpumask(name)			__TE_CPUS(__TE_ABS, name)
#define __sockaddr(name, bytes)		__dynamic_array(u8, name, bytes)

#define __rel_dynamic_array(type, name, count) \
	__TE_ITEMS(__TE_REL, type, name, #type, #name, count)
#define __rel_string(name, text)	__TE_TEXT(__TE_REL, name, __TE_STRLEN, text)
#define __rel_string_len(name, text, len) __TE_TEXT(__TE_REL, name, (len) + 1, text)
#define __rel_bitmask(name, bits)	__rel_dynamic_array(unsigned long, name, BITS_TO_LONGS(bits))
#define __rel_cpumask(name)		__TE_CPUS(__TE_REL, name)
#define __rel_sockaddr(name, bytes)	__rel_dynamic_array(u8, name, bytes)

/* For TP_printk(): where the record was written. Clients need TRACE_FLAG_* as numbers. */
#define __event_in_hardirq()		__TE_CONTEXT(0x8)
#define __event_in_softirq()		__TE_CONTEXT(0x10)
#define __event_in_irq()		__TE_CONTEXT(0x18)

/* The macros that fill in dynamic fields, in TP_fast_assign(). */

#define __assign_str(name) \
	trace_event_copy_string(__get_str(name), __offsets.name##_source, __offsets.name)
#define __assign_rel_str(name) \
	trace_event_copy_string(__get_rel_str(name), __offsets.name##_source, __offsets.name)
#define __assign_vstr(name, fmt, args) ({						\
	va_list __again;								\
											\
	va_copy(__again, *(args));							\
	vsnprintf(__get_str(name), __get_dynamic_array_len(name), fmt, __again);	\
	va_end(__again);								\
})

#define __assign_bitmask(name, mask, bits) \
	memcpy(__get_dynamic_array(name), mask, __TE_MASK_BYTES(bits))
#define __assign_cpumask(name, mask)	__assign_bitmask(name, mask, nr_cpumask_bits)
#define __assign_sockaddr(name, address, bytes) memcpy(__get_dynamic_array(name), address, bytes)

#define __assign_rel_bitmask(name, mask, bits) \
	memcpy(__get_rel_dynamic_array(name), mask, __TE_MASK_BYTES(bits))
#define __assign_rel_cpumask(name, mask) __assign_rel_bitmask(name, mask, nr_cpumask_bits)
#define __assign_rel_sockaddr(name, address, bytes) \
	memcpy(__get_rel_dynamic_array(name), address, bytes)

#endif /* _TRACE_STAGES_FIELDS_H */
