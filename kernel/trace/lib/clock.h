/* SPDX-License-Identifier: GPL-2.0 */
/* The clocks that can be selected in the trace_clock file. */
#ifndef _TRACE_LIB_CLOCK_H
#define _TRACE_LIB_CLOCK_H

#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/trace_clock.h>

#include "lib/rarely.h"

#define MAX_TRACE_CLOCKS 10

struct trace_clock_def {
	const char *name;
	u64 (*read)(void);	/* NULL: the ring buffer's built-in trace_clock_local() */
	bool in_ns;
	bool steady;		/* counts nanoseconds, never jumps, and stops in a suspend */
	bool traceable;		/* calls the clocksource driver, which can be traced */
};

/* The first entry is the default. An entry with a NULL name ends the table. */
extern const struct trace_clock_def trace_clocks[];
#define LOCAL_CLOCK 0

const struct trace_clock_def *trace_clock_find(const char *name);
u64 trace_clock_mono(void);
u64 trace_clock_boot(void);

static inline unsigned int trace_clock_index(const struct trace_clock_def *clock)
{
	return clock - trace_clocks;
}

static inline u64 trace_clock_read(const struct trace_clock_def *clock)
{
	return clock->read ? clock->read() : trace_clock_local();
}

/* The clock_context() that is reading a traceable clock on this CPU, or 0 if none is. */
DECLARE_PER_CPU(u8, trace_clock_reader);

static __always_inline u8 clock_context(void)
{
	return in_nmi() ? 2 : 1;
}

/* Whether the code that is being traced runs only because the tracer is reading a clock. */
static __always_inline bool called_by_clock(void)
{
	return rarely(raw_cpu_read(trace_clock_reader)) &&
	       raw_cpu_read(trace_clock_reader) == clock_context();
}

#endif /* _TRACE_LIB_CLOCK_H */
