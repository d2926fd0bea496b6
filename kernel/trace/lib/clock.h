/* SPDX-License-Identifier: GPL-2.0 */
/* The clocks that can be selected in the trace_clock file. */
#ifndef _TRACE_LIB_CLOCK_H
#define _TRACE_LIB_CLOCK_H

#include <linux/atomic.h>
#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/sched/clock.h>
#include <linux/trace_clock.h>

#include "lib/rarely.h"

#define MAX_TRACE_CLOCKS 10

struct trace_clock_def {
	const char *name;
	u64 (*read)(void);	/* with preemption off; NULL for sched_clock() */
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
u64 trace_clock_global_pinned(void);	/* trace_clock_global(), with preemption off */

/* Whether local_clock() is sched_clock() plus local_clock_shift(). */
#ifdef CONFIG_HAVE_UNSTABLE_SCHED_CLOCK
#define local_clock_is_shifted()	sched_clock_stable()
/* This is set before the clock is called stable. */
#define local_clock_shift()		data_race(__sched_clock_offset)
#else
#define local_clock_is_shifted()	true
#define local_clock_shift()		0
#endif

extern atomic64_t trace_clock_latest;

/* Turns a reading of local_clock() into one of the clock "global". One word needs no barrier. */
static __always_inline u64 clock_make_global(s64 now)
{
	s64 seen = raw_atomic64_read(&trace_clock_latest);

	while (now - seen > 0)
		if (raw_atomic64_try_cmpxchg_relaxed(&trace_clock_latest, &seen, now))
			return now;
	return seen;
}

static inline unsigned int trace_clock_index(const struct trace_clock_def *clock)
{
	return clock - trace_clocks;
}

static inline u64 trace_clock_read(const struct trace_clock_def *clock)
{
	guard(preempt_notrace)();
	return clock->read ? clock->read() : sched_clock_noinstr();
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
