/* SPDX-License-Identifier: GPL-2.0 */
/*
 * First stage: struct trace_event_raw_CLASS, a name that BPF programs look up, and the eval
 * maps: the values of the enums and sizes that format files must show as numbers.
 */
#include "clear.h"

#undef __TE_FIELD
#define __TE_FIELD(type, name, ...)		type name;
#undef __TE_ARRAY
#define __TE_ARRAY(type, name, t, n, count)	type name[count];
#undef __TE_DYNAMIC
#define __TE_DYNAMIC(word, ...)			u32 word;

#undef __TE_CLASS
#define __TE_CLASS(class, proto, args, fields, assign, print)				\
	struct trace_event_raw_##class {						\
		struct trace_entry ent;							\
		fields									\
		char __data[];								\
	};

#define __TE_EVAL_MAP(id, text, value)							\
	static const struct trace_eval_map id = { __stringify(TRACE_SYSTEM), text, value }; \
	static const struct trace_eval_map *__PASTE(id, _listed) __used			\
		__section("_ftrace_eval_map") = &id

#undef TRACE_DEFINE_ENUM
#define TRACE_DEFINE_ENUM(name) __TE_EVAL_MAP(__UNIQUE_ID(enum), #name, name)
#undef TRACE_DEFINE_SIZEOF
#define TRACE_DEFINE_SIZEOF(type) \
	__TE_EVAL_MAP(__UNIQUE_ID(sizeof), "sizeof(" #type ")", sizeof(type))
