// SPDX-License-Identifier: GPL-2.0
/* The only function in the tracer that has a call site. durations.c times calls to it. */
#include "fgraph/internal.h"

/* Without the barrier, link-time optimisation would remove the calls to this function. */
noinline void fgraph_empty_func(void)
{
	barrier();
}
