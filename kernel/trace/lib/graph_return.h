/* SPDX-License-Identifier: GPL-2.0 */
/* Recognising a return address that fgraph has replaced. */
#ifndef _TRACE_LIB_GRAPH_RETURN_H
#define _TRACE_LIB_GRAPH_RETURN_H

#include <linux/ftrace.h>

#include "lib/rarely.h"

/* If this is true, ftrace_graph_ret_addr() has the real address. */
static __always_inline bool is_fgraph_return(unsigned long address)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	return rarely(address == (unsigned long)return_to_handler);
#else
	return false;
#endif
}

#endif /* _TRACE_LIB_GRAPH_RETURN_H */
