/* SPDX-License-Identifier: GPL-2.0 */
/*
 * TRACE_EVENT() and its variants, reduced to the macros that ../trace_events.h lists. A
 * condition matters only where the tracepoint is called, so it is dropped here.
 */

#define DECLARE_TRACE_EVENT(name, proto, args) \
	__TE_TRACEPOINT(name, NULL, NULL, PARAMS(proto), PARAMS(args))
#define DECLARE_TRACE_EVENT_CONDITION(name, proto, args, when) \
	__TE_TRACEPOINT(name, NULL, NULL, PARAMS(proto), PARAMS(args))
#define DECLARE_TRACE(name, proto, args) \
	__TE_TRACEPOINT(TRACE_BARE_NAME(name), NULL, NULL, PARAMS(proto), PARAMS(args))
#define DECLARE_TRACE_CONDITION(name, proto, args, when) \
	__TE_TRACEPOINT(TRACE_BARE_NAME(name), NULL, NULL, PARAMS(proto), PARAMS(args))

#define DECLARE_EVENT_CLASS(class, proto, args, fields, assign, print)			\
	__TE_CLASS(class, PARAMS(proto), PARAMS(args), PARAMS(fields), PARAMS(assign),	\
		   PARAMS(print))

#define DEFINE_EVENT_FN(class, name, proto, args, on, off)				\
	__TE_TRACEPOINT(name, on, off, PARAMS(proto), PARAMS(args))			\
	__TE_EVENT(class, name, class)
#define DEFINE_EVENT(class, name, proto, args) \
	DEFINE_EVENT_FN(class, name, PARAMS(proto), PARAMS(args), NULL, NULL)
#define DEFINE_EVENT_CONDITION(class, name, proto, args, when) \
	DEFINE_EVENT_FN(class, name, PARAMS(proto), PARAMS(args), NULL, NULL)
#define DEFINE_EVENT_PRINT(class, name, proto, args, print)				\
	__TE_TRACEPOINT(name, NULL, NULL, PARAMS(proto), PARAMS(args))			\
	__TE_OWN_PRINT(class, name, PARAMS(print))					\
	__TE_EVENT(class, name, name)

#define TRACE_EVENT_FN(name, proto, args, fields, assign, print, on, off)		\
	__TE_CLASS(name, PARAMS(proto), PARAMS(args), PARAMS(fields), PARAMS(assign),	\
		   PARAMS(print))							\
	DEFINE_EVENT_FN(name, name, PARAMS(proto), PARAMS(args), on, off)
#define TRACE_EVENT_FN_COND(name, proto, args, when, fields, assign, print, on, off)	\
	TRACE_EVENT_FN(name, PARAMS(proto), PARAMS(args), PARAMS(fields),		\
		       PARAMS(assign), PARAMS(print), on, off)
#define TRACE_EVENT(name, proto, args, fields, assign, print)				\
	TRACE_EVENT_FN(name, PARAMS(proto), PARAMS(args), PARAMS(fields),		\
		       PARAMS(assign), PARAMS(print), NULL, NULL)
#define TRACE_EVENT_CONDITION(name, proto, args, when, fields, assign, print)		\
	TRACE_EVENT_FN(name, PARAMS(proto), PARAMS(args), PARAMS(fields),		\
		       PARAMS(assign), PARAMS(print), NULL, NULL)

#define TRACE_EVENT_SYSCALL(name, proto, args, fields, assign, print, on, off)		\
	__TE_CLASS(name, PARAMS(proto), PARAMS(args), PARAMS(fields), PARAMS(assign),	\
		   PARAMS(print))							\
	__TE_SYSCALL(name, on, off, PARAMS(proto), PARAMS(args))

#define TRACE_EVENT_FLAGS(name, more)		__TE_FLAGS(name, more)
#define TRACE_EVENT_PERF_PERM(name, verdict...)	__TE_PERF_PERM(name, verdict)

#define TRACE_EVENT_NOP(...)
#define DEFINE_EVENT_NOP(...)
