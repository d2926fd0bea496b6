/* SPDX-License-Identifier: GPL-2.0 */
/* The clocks that trace_clock offers. */
#ifndef _TRACE_LIB_CLOCK_H
#define _TRACE_LIB_CLOCK_H

#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/trace_clock.h>

#include "lib/rarely.h"

#define MAX_NAMED_CLOCKS 10

struct named_clock {
	const char *name;
	u64 (*read)(void);	/* NULL: the ring's own, which reads as trace_clock_local() */
	bool in_ns;
	bool traceable;		/* it calls the clock source's driver, which can be traced */
};

/* The default comes first, and a NULL name last. */
extern const struct named_clock named_clocks[];
#define LOCAL_CLOCK 0

const struct named_clock *named_clock_find(const char *name);
u64 trace_clock_boot(void);

static inline unsigned int named_clock_index(const struct named_clock *clock)
{
	return clock - named_clocks;
}

static inline u64 named_clock_read(const struct named_clock *clock)
{
	return clock->read ? clock->read() : trace_clock_local();
}

/* Who is reading a traceable clock on this CPU: 0 for nobody, else clock_context(). */
DECLARE_PER_CPU(u8, clock_reader);

static __always_inline u8 clock_context(void)
{
	return in_nmi() ? 2 : 1;
}

/* Whether the code that is being traced runs only because the tracer is reading a clock. */
static __always_inline bool called_by_clock(void)
{
	return rarely(raw_cpu_read(clock_reader)) && raw_cpu_read(clock_reader) == clock_context();
}

#endif /* _TRACE_LIB_CLOCK_H */
