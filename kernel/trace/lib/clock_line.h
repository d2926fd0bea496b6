/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The "local" clock as a line. On most machines sched_clock() is a linear function of a CPU's
 * counter. A struct clock_line is a copy of that function, which is evaluated inline and gives
 * the same result. Each reading compares one word with the host's, so a copy is never used
 * after the host has changed its function. The clock is never estimated.
 *
 * The architecture defines the structure, and these:
 *
 * clock_has_line()		whether sched_clock() is such a function on this CPU
 * clock_line_holds(line)	whether @line is that function now
 * clock_line_now(line)		the time, if it is
 * clock_line_draw(line)	copy the function, or make @line one that does not hold
 *
 * A line belongs to one CPU. Its owner keeps readers from using it while it is being drawn.
 */
#ifndef _TRACE_LIB_CLOCK_LINE_H
#define _TRACE_LIB_CLOCK_LINE_H

#include <asm/trace_line.h>

#include "lib/rarely.h"

/* A pointer by which to read the structure @line. An architecture may do better with a copy. */
#ifndef clock_line_view
#define clock_line_view(line) (&(line))
#endif

static __always_inline bool clock_line_read(const struct clock_line *line, u64 *now)
{
	if (rarely(!clock_line_holds(line)))
		return false;
	*now = clock_line_now(line);
	return true;
}

/* Call before the first reading, and whenever the line may have stopped holding. */
static __always_inline void clock_line_update(struct clock_line *line)
{
	if (rarely(!line->slope || !clock_line_holds(line)))
		clock_line_draw(line);
}

#endif /* _TRACE_LIB_CLOCK_LINE_H */
