/* SPDX-License-Identifier: GPL-2.0 */
/* The roots of funcgraph-errors and funcgraph-whole: calls that are judged when they return. */
#ifndef _TRACE_TRACERS_GRAPH_ROOTS_H
#define _TRACE_TRACERS_GRAPH_ROOTS_H

#include "tracers/graph/graph.h"

/* The flags of a frame in those two modes. */
enum {
	FRAME_LEVEL	= FGRAPH_USER_FLAG * 3,	/* interrupt_context_level() */
	FRAME_NOTRACE	= FGRAPH_USER_FLAG << 2,	/* neither it nor its callees are kept */
	FRAME_ROOT	= FGRAPH_USER_FLAG << 3,
};

/* The depth of a root that is not recorded. It wraps around to 0 for the root's callees. */
#define HIDDEN_ROOT	U8_MAX

bool trace_graph_select_root(struct graph_recorder *recorder, struct fgraph_frame *frame,
			     unsigned int rules);
bool trace_graph_root_failed(const struct fgraph_frame *frame, unsigned long retval);

static __always_inline bool select_callee(struct graph_recorder *recorder, const struct fgraph_frame *frame,
					  const struct fgraph_frame *caller, unsigned int rules)
{
	/* syscall_ops may report a system call a second time, or one that the filters exclude. */
	if (frame->site == caller->site && frame->key == caller->key)
		return false;
	if (!(rules & RULE_FUNCTIONS) && !passes_filters(recorder, fgraph_ip(frame)))
		return false;
	return frame->depth < READ_ONCE(recorder->max_depth);
}

/* The callbacks of one of the two modes must be installed in between. Both may be repeated. */
int trace_graph_watch_syscalls(struct graph_recorder *recorder);
void trace_graph_ignore_syscalls(struct graph_recorder *recorder);

#endif /* _TRACE_TRACERS_GRAPH_ROOTS_H */
