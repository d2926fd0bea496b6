/* SPDX-License-Identifier: GPL-2.0 */
/* What the option display-graph borrows from the graph tracer. */
#ifndef _TRACE_TRACERS_LATENCY_DISPLAY_GRAPH_H
#define _TRACE_TRACERS_LATENCY_DISPLAY_GRAPH_H

#ifdef CONFIG_FUNCTION_GRAPH_TRACER

#include "tracers/graph/graph.h"

#define STRETCH_GRAPH_STYLE	(&graph_stretch_style)
#define stretch_graph_start	graph_recorder_start_gated
#define stretch_graph_update	graph_recorder_update
#define stretch_graph_stop	graph_recorder_stop

#else

/* The option does not exist, so none of these is reached. */
#define STRETCH_GRAPH_STYLE		NULL
#define stretch_graph_start(...)	(-ENODEV)
#define stretch_graph_update(...)	(-ENODEV)
#define stretch_graph_stop(...)		((void)0)

#endif

#endif /* _TRACE_TRACERS_LATENCY_DISPLAY_GRAPH_H */
