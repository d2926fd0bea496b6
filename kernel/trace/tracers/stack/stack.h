/* SPDX-License-Identifier: GPL-2.0 */
/* The stack tracer: the deepest that any task's kernel stack has been. */
#ifndef _TRACE_TRACERS_STACK_STACK_H
#define _TRACE_TRACERS_STACK_STACK_H

#include "ftrace/ops/ops.h"

#define DEEPEST_STACK_FRAMES 500

/* Innermost first. A frame's depth is the bytes that it and all its callers take. */
struct deepest_stack {
	u64 taken;		/* by trace_clock_local() */
	unsigned int count;
	struct {
		unsigned long ip;
		unsigned int depth;
	} frames[DEEPEST_STACK_FRAMES];
};

/* stack_trace_filter */
extern int stack_tracer_enabled;
extern struct ftrace_filters stack_tracer_filters;

/* A stack is recorded when it is deeper than this many bytes. */
unsigned long stack_tracer_max(void);
void stack_tracer_set_max(unsigned long bytes);

void stack_tracer_copy(struct deepest_stack *copy);

#endif /* _TRACE_TRACERS_STACK_STACK_H */
