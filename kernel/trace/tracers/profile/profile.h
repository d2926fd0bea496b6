/* SPDX-License-Identifier: GPL-2.0 */
/* The function profiler. All of it needs trace_mutex. */
#ifndef _TRACE_TRACERS_PROFILE_PROFILE_H
#define _TRACE_TRACERS_PROFILE_PROFILE_H

#include <linux/types.h>

struct refusal;

/**
 * struct profile_line - one function on one CPU
 * @first_seen: by trace_clock_local(), which tells whose address @ip was
 * @hits: calls that began there
 * @time: nanoseconds, of the calls that ended there
 * @average: of those calls
 * @variance: theirs, in thousandths of a square microsecond
 */
struct profile_line {
	unsigned long	ip;
	u64		first_seen;
	u64		hits;
	u64		time;
	u64		average;
	u64		variance;
};

/* A copy of one CPU's figures, greatest time first. */
struct trace_profile_report {
	u64			missed;		/* calls that found the table full */
	unsigned long		overruns;	/* of the return hook, on any CPU */
	unsigned int		count;
	struct profile_line	lines[];
};

bool trace_profile_enabled(void);
int trace_profile_start(struct refusal *why);
void trace_profile_stop(void);
struct trace_profile_report *trace_profile_report(int cpu);	/* kvfree() it; NULL if out of memory */

#endif /* _TRACE_TRACERS_PROFILE_PROFILE_H */
