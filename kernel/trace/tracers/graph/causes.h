/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks that a task's open calls have waited for; see causes.c. */
#ifndef _TRACE_TRACERS_GRAPH_CAUSES_H
#define _TRACE_TRACERS_GRAPH_CAUSES_H

#include <linux/types.h>

#define MAX_CAUSES 32

/**
 * struct cause - what one call has waited for one task, in all
 * @ns: how long
 * @pid: that task
 * @frame: the call's index in the shadow stack
 * @fresh: it has a part in the latest wait
 */
struct cause {
	u64 ns;
	pid_t pid;
	u16 frame;
	bool fresh;
};

struct causes {
	unsigned int count;
	struct cause of[MAX_CAUSES];
};

void trace_graph_causes_begin(struct causes *causes, unsigned int frame);
void trace_graph_causes_add(struct causes *causes, unsigned int frame, pid_t pid, u64 ns);
pid_t trace_graph_main_cause(const struct causes *causes, unsigned int frame);

#endif /* _TRACE_TRACERS_GRAPH_CAUSES_H */
