/* SPDX-License-Identifier: GPL-2.0 */
/*
 * define_trace.h for TRACE_CUSTOM_EVENT(): an event in the "custom" system, with its own
 * layout, on an existing tracepoint. Its module passes every tracepoint to
 * trace_custom_event_NAME_update(), which binds the event to the one called NAME.
 */
#ifdef CREATE_CUSTOM_TRACE_EVENTS

#undef CREATE_CUSTOM_TRACE_EVENTS
#define TRACE_CUSTOM_MULTI_READ

#undef TRACE_SYSTEM
#define TRACE_SYSTEM custom
#include "stages/include_path.h"

#undef TRACE_CUSTOM_EVENT
#undef DECLARE_CUSTOM_EVENT_CLASS
#undef DEFINE_CUSTOM_EVENT

#define DECLARE_CUSTOM_EVENT_CLASS(class, proto, args, fields, assign, print)		\
	__TE_CLASS(custom_##class, PARAMS(proto), PARAMS(args), PARAMS(fields),		\
		   PARAMS(assign), PARAMS(print))
#define DEFINE_CUSTOM_EVENT(class, name, proto, args) __TE_CUSTOM(custom_##class, name)
#define TRACE_CUSTOM_EVENT(name, proto, args, fields, assign, print)			\
	DECLARE_CUSTOM_EVENT_CLASS(name, PARAMS(proto), PARAMS(args), PARAMS(fields),	\
				   PARAMS(assign), PARAMS(print))			\
	__TE_CUSTOM(custom_##name, name)

#if defined(CONFIG_EVENT_TRACING) && defined(TRACEPOINTS_ENABLED)
#include <trace/trace_events.h>
#endif

#undef TRACE_CUSTOM_EVENT
#undef DECLARE_CUSTOM_EVENT_CLASS
#undef DEFINE_CUSTOM_EVENT
#include "stages/undef_include_path.h"

#undef TRACE_CUSTOM_MULTI_READ
#define CREATE_CUSTOM_TRACE_EVENTS

#endif /* CREATE_CUSTOM_TRACE_EVENTS */
