/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_TRACERS_FUNCTION_FUNCTION_H
#define _TRACE_TRACERS_FUNCTION_FUNCTION_H

/* Called long before any initcall, so that the boot can be traced. */
#ifdef CONFIG_FUNCTION_TRACER
int function_tracer_init(void);
#else
static inline int function_tracer_init(void) { return 0; }
#endif

#endif /* _TRACE_TRACERS_FUNCTION_FUNCTION_H */
