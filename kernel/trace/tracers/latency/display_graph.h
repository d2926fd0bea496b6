/* SPDX-License-Identifier: GPL-2.0 */
/* What the option display-graph borrows from the graph tracer. */
#ifndef _TRACE_TRACERS_LATENCY_DISPLAY_GRAPH_H
#define _TRACE_TRACERS_LATENCY_DISPLAY_GRAPH_H

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

#include "tracers/graph/graph.h"

#define LATENCY_GRAPH_STYLE	(&trace_graph_latency_style)
#define latency_graph_start	trace_graph_start_cond
#define latency_graph_update	trace_graph_update
#define latency_graph_stop	trace_graph_stop

#else

/* The option does not exist, so none of these is reached. */
#define LATENCY_GRAPH_STYLE		NULL
#define latency_graph_start(...)	(-ENODEV)
#define latency_graph_update(...)	(-ENODEV)
#define latency_graph_stop(...)		((void)0)

#endif

#endif /* _TRACE_TRACERS_LATENCY_DISPLAY_GRAPH_H */
