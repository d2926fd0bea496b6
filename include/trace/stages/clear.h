/* SPDX-License-Identifier: GPL-2.0 */
/* Start a stage: whatever it does not define again expands to nothing. */

#undef __TE_CLASS
#define __TE_CLASS(...)

#undef __TE_EVENT
#define __TE_EVENT(...)

#undef __TE_CUSTOM
#define __TE_CUSTOM(...)

#undef __TE_OWN_PRINT
#define __TE_OWN_PRINT(...)

#undef __TE_TRACEPOINT
#define __TE_TRACEPOINT(...)

#undef __TE_SYSCALL
#define __TE_SYSCALL(name, ...) __TE_EVENT(name, name, name)

#undef __TE_FLAGS
#define __TE_FLAGS(...)

#undef __TE_PERF_PERM
#define __TE_PERF_PERM(...)

#undef __TE_FIELD
#define __TE_FIELD(...)

#undef __TE_ARRAY
#define __TE_ARRAY(...)

#undef __TE_DYNAMIC
#define __TE_DYNAMIC(...)

#undef TRACE_DEFINE_ENUM
#define TRACE_DEFINE_ENUM(x)

#undef TRACE_DEFINE_SIZEOF
#define TRACE_DEFINE_SIZEOF(x)
