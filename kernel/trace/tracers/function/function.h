/* SPDX-License-Identifier: GPL-2.0 */
/* What boot/ calls, long before any initcall, and only with CONFIG_FUNCTION_TRACER. */
#ifndef _TRACE_TRACERS_FUNCTION_FUNCTION_H
#define _TRACE_TRACERS_FUNCTION_FUNCTION_H

#include "core/instance.h"

int trace_function_init(void);
void trace_function_boot_params(void);
int trace_function_add_filter(struct trace_array *tr, char *pattern, struct refusal *why);
int trace_function_add_notrace(struct trace_array *tr, char *pattern, struct refusal *why);

#endif /* _TRACE_TRACERS_FUNCTION_FUNCTION_H */
