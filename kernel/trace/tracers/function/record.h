/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of the record of repeated calls. Clients depend on it. */
#ifndef _TRACE_TRACERS_FUNCTION_RECORD_H
#define _TRACE_TRACERS_FUNCTION_RECORD_H

#include "core/record_types.h"

struct repeats_record {
	struct trace_entry ent;
	unsigned long ip;
	unsigned long parent_ip;
	u16 count;
	u16 top_delta_ts;	/* 48 bits: how long ago the last of the calls was */
	u32 bottom_delta_ts;
};

#endif /* _TRACE_TRACERS_FUNCTION_RECORD_H */
