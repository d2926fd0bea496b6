/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of the branch tracer's record. Clients depend on it. */
#ifndef _TRACE_TRACERS_BRANCH_RECORD_H
#define _TRACE_TRACERS_BRANCH_RECORD_H

#include "core/record_types.h"

struct branch_record {
	struct trace_entry ent;
	unsigned int line;
	char func[31], file[21];
	char correct, constant;
	u16 pad;
};

#endif /* _TRACE_TRACERS_BRANCH_RECORD_H */
