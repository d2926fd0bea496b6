/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of the records of osnoise and timerlat. Clients depend on it. */
#ifndef _TRACE_TRACERS_OSNOISE_RECORD_H
#define _TRACE_TRACERS_OSNOISE_RECORD_H

#include "core/record_types.h"

/* In microseconds. */
struct osnoise_record {
	struct trace_entry ent;
	u64 noise, runtime, max_sample;
	unsigned int hw_count, nmi_count, irq_count, softirq_count, thread_count;
	u32 pad;
};

enum timerlat_context { TIMERLAT_IRQ, TIMERLAT_THREAD, TIMERLAT_USER_RETURN };

struct timerlat_record {
	struct trace_entry ent;
	unsigned int seqnum;
	int context;
	u64 timer_latency;	/* in nanoseconds */
};

#endif /* _TRACE_TRACERS_OSNOISE_RECORD_H */
