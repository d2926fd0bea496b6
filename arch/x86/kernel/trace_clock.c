// SPDX-License-Identifier: GPL-2.0
/* The "x86-tsc" trace clock: raw cycles, for matching a trace with other TSC logs. */
#include <asm/tsc.h>
#include <linux/trace_clock.h>
#include <asm/msr.h>

notrace u64 trace_clock_x86_tsc(void)
{
	return rdtsc_ordered();
}
