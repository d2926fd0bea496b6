/* SPDX-License-Identifier: GPL-2.0 */
/* The clocks that trace_clock offers. */
#ifndef _TRACE_BASE_CLOCK_H
#define _TRACE_BASE_CLOCK_H

#include <linux/trace_clock.h>

struct named_clock {
	const char *name;
	u64 (*read)(void);	/* NULL: the ring's own, which reads as trace_clock_local() */
	bool in_ns;
};

/* The default comes first, and a NULL name last. */
extern const struct named_clock named_clocks[];

const struct named_clock *named_clock_find(const char *name);

#endif /* _TRACE_BASE_CLOCK_H */
