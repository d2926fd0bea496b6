// SPDX-License-Identifier: GPL-2.0
/* The one function of the tracer that has a call site. discount.c times it. */
#include "fgraph/internal.h"

/* With link-time optimisation, the calls of a function that is really empty would be left out. */
noinline void fgraph_empty_func(void)
{
	barrier();
}
