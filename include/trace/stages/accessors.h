/* SPDX-License-Identifier: GPL-2.0 */
/* The macros that read and format a record's fields, as C code. describe.h undefines them. */

#undef __entry
#define __entry entry
#undef TP_printk
#define TP_printk(text, values...) text "\n", ##values

#define __get_dynamic_array(name)	((void *)entry + (u16)entry->__data_loc_##name)
#define __get_dynamic_array_len(name)	(entry->__data_loc_##name >> 16)
#define __get_str(name)			((char *)__get_dynamic_array(name))
#define __get_sockaddr(name)		((struct sockaddr *)__get_dynamic_array(name))

#define __get_rel_dynamic_array(name)							\
	((void *)entry + offsetofend(typeof(*entry), __rel_loc_##name) +		\
	 (u16)entry->__rel_loc_##name)
#define __get_rel_dynamic_array_len(name) (entry->__rel_loc_##name >> 16)
#define __get_rel_str(name)		((char *)__get_rel_dynamic_array(name))
#define __get_rel_sockaddr(name)	((struct sockaddr *)__get_rel_dynamic_array(name))

#define __get_buf(bytes)		trace_seq_acquire(p, bytes)

#define __TE_NAMED(print, how, names...) ({						\
	static const struct trace_print_flags __names[] = { names };			\
											\
	print(p, how, __names, ARRAY_SIZE(__names));					\
})

#define __print_symbolic(value, names...) __TE_NAMED(trace_print_symbols_seq, value, names)
#define __print_flags(value, between, names...) \
	__TE_NAMED(trace_print_flags_seq, PARAMS(between, value), names)
#define __print_hex(mem, bytes)		trace_print_hex_seq(p, mem, bytes, false)
#define __print_hex_str(mem, bytes)	trace_print_hex_seq(p, mem, bytes, true)
#define __print_hex_dump(how...)	trace_print_hex_dump_seq(p, how)
#define __print_array(items, count, size)						\
	trace_print_array_seq(p, items, count,						\
			      (size) + BUILD_BUG_ON_ZERO((size) > 8 || ((size) & ((size) - 1))))
#define __print_dynamic_array(name, size) \
	__print_array(__get_dynamic_array(name), __get_dynamic_array_len(name) / (size), size)

#undef __TE_CONTEXT
#define __TE_CONTEXT(bits)		(entry->ent.flags & (bits))

#undef __print_ns_to_secs
#define __print_ns_to_secs(ns)		((u64)(ns) / NSEC_PER_SEC)
#undef __print_ns_without_secs
#define __print_ns_without_secs(ns)	((u32)((u64)(ns) % NSEC_PER_SEC))
