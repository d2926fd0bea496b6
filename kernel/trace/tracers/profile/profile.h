/* SPDX-License-Identifier: GPL-2.0 */
/* The function profiler's interface to its files. All of it needs trace_mutex. */
#ifndef _TRACE_TRACERS_PROFILE_PROFILE_H
#define _TRACE_TRACERS_PROFILE_PROFILE_H

#include <linux/types.h>

struct refusal;

/**
 * struct profile_line - the totals of one function on one CPU
 * @ip: the function's call site
 * @first_seen: trace_clock_local() at its first call, to resolve @ip after a module unload
 * @hits: the number of calls that began on this CPU
 * @time: the total nanoseconds of the calls that returned on this CPU
 * @average: the mean duration of those calls
 * @variance: the variance of their durations, in thousandths of a square microsecond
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
	unsigned long		overruns;	/* calls that fgraph missed, on any CPU */
	unsigned int		count;
	struct profile_line	lines[];
};

extern bool trace_profile_enabled;
extern struct trace_option trace_profile_options[];	/* those of the report */

int trace_profile_start(struct refusal *why);
void trace_profile_stop(void);
/* The caller frees the report with kvfree(). Returns NULL if out of memory. */
struct trace_profile_report *trace_profile_report(int cpu);

#endif /* _TRACE_TRACERS_PROFILE_PROFILE_H */
