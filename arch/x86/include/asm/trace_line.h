/* SPDX-License-Identifier: GPL-2.0 */
/* sched_clock() as a linear function of the TSC; see kernel/trace/lib/clock_line.h. */
#ifndef _ASM_X86_TRACE_LINE_H
#define _ASM_X86_TRACE_LINE_H

#include <asm/timer.h>
#include <asm/tsc.h>

/*
 * The time is @offset, plus the high word of 4 * TSC * @slope. The host keeps its clock
 * continuous, so it cannot change its slope without changing its offset.
 */
struct clock_line {
	u64 offset;
	u64 slope;
};

/* A hypervisor may supply the clock instead. */
static inline bool clock_has_line(void)
{
	struct cyc2ns_data data;

	if (!using_native_sched_clock())
		return false;
	cyc2ns_read_begin(&data);
	cyc2ns_read_end();
	/* Both factors must fit in a word: the TSC runs above 250 MHz, and has decades to go. */
	return data.cyc2ns_mul && !((u64)data.cyc2ns_mul >> data.cyc2ns_shift >> 2) && !(rdtsc() >> 61);
}

static __always_inline bool clock_line_holds(const struct clock_line *line)
{
	return this_cpu_read(cyc2ns.data[0].cyc2ns_offset) == line->offset;
}

static __always_inline u64 clock_line_now(const struct clock_line *line)
{
	u64 low, high;

	asm volatile("rdtsc\n\t"
		     "shlq $34, %%rdx\n\t"
		     "leaq (%%rdx, %%rax, 4), %%rax"
		     : "=a" (low) : : "rdx", "cc");
	/* For a product of 128 bits in C, gcc would realign the stack. */
	asm("mulq %2" : "=d" (high), "+a" (low) : "rm" (line->slope) : "cc");
	return line->offset + high;
}

static inline void clock_line_draw(struct clock_line *line)
{
	struct cyc2ns_data data;

	cyc2ns_read_begin(&data);
	if (clock_has_line())
		*line = (struct clock_line){ data.cyc2ns_offset,
					     (u64)data.cyc2ns_mul << (62 - data.cyc2ns_shift) };
	else
		*line = (struct clock_line){ ~data.cyc2ns_offset };
	cyc2ns_read_end();
}

#endif /* _ASM_X86_TRACE_LINE_H */
