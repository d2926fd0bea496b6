// SPDX-License-Identifier: GPL-2.0
/* The one function of the tracer that has a call site. discount.c times it. */
#include "graph/internal.h"

void graph_probe(void)
{
}
