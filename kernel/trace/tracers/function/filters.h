/* SPDX-License-Identifier: GPL-2.0 */
/* The set_ftrace_filter and set_ftrace_notrace of each instance. */
#ifndef _TRACE_TRACERS_FUNCTION_FILTERS_H
#define _TRACE_TRACERS_FUNCTION_FILTERS_H

#include "core/instance.h"

#ifdef CONFIG_FUNCTION_TRACER
#include "ftrace/ops/ops.h"
#endif

/* For the ->filters of a tracer's ftrace_ops. The top level's exist from early boot on. */
struct ftrace_filters *trace_function_filters(const struct trace_array *tr);

/* Only for filters that no tracer is using, since blank filters select every function. */
void trace_function_clear_filters(struct ftrace_filters *filters);

#endif /* _TRACE_TRACERS_FUNCTION_FILTERS_H */
