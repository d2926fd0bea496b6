/* SPDX-License-Identifier: GPL-2.0 */
/* Undefine the macros that both <linux/tracepoint.h> and variants.h define. */
#undef DECLARE_EVENT_CLASS
#undef DECLARE_TRACE
#undef DECLARE_TRACE_CONDITION
#undef DEFINE_EVENT
#undef DEFINE_EVENT_CONDITION
#undef DEFINE_EVENT_FN
#undef DEFINE_EVENT_NOP
#undef DEFINE_EVENT_PRINT
#undef TRACE_EVENT
#undef TRACE_EVENT_CONDITION
#undef TRACE_EVENT_FLAGS
#undef TRACE_EVENT_FN
#undef TRACE_EVENT_FN_COND
#undef TRACE_EVENT_NOP
#undef TRACE_EVENT_PERF_PERM
