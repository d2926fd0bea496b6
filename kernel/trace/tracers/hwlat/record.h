/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of hwlat's record. Clients depend on it. */
#ifndef _TRACE_TRACERS_HWLAT_RECORD_H
#define _TRACE_TRACERS_HWLAT_RECORD_H

#include "core/record_types.h"

/* Durations are in microseconds. The time of day is that of the first gap. */
struct hwlat_record {
	struct trace_entry ent;
	u64 duration, outer_duration, nmi_total_ts;
	s64 tv_sec;
	long tv_nsec;
	unsigned int nmi_count, seqnum, count;
	u32 pad;
};

#endif /* _TRACE_TRACERS_HWLAT_RECORD_H */
