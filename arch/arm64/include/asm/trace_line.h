/* SPDX-License-Identifier: GPL-2.0 */
/* sched_clock() as a linear function of the virtual counter; see kernel/trace/lib/clock_line.h. */
#ifndef _ASM_ARM64_TRACE_LINE_H
#define _ASM_ARM64_TRACE_LINE_H

#include <linux/kernel.h>
#include <linux/sched_clock.h>
#include <asm/arch_timer.h>
#include <asm/virt.h>

/* Leaves room for a tick of up to 4 microseconds, and for 2^52 ticks since the epoch. */
#define CLOCK_LINE_SHIFT	12

/*
 * The time is @offset, plus the high word of (@origin + (counter << CLOCK_LINE_SHIFT)) * @slope.
 * @origin is the negated epoch, shifted likewise. The host moves its *@epoch at every change.
 */
struct clock_line {
	const u64 *epoch;
	u64 origin;
	u64 slope;
	u64 offset;
};

/* gcc loads a copy in pairs, and without an address of its own. */
#define clock_line_view(line) ((const struct clock_line[]){ line })

/*
 * The host must read the counter without a workaround for an erratum. A kernel that runs at
 * EL1 below its own hypervisor has a guest's offset in the virtual counter.
 */
static inline bool clock_has_line(void)
{
	unsigned int seq;
	const struct clock_read_data *data = sched_clock_read_begin(&seq);

	guard(preempt_notrace)();
	return data->read_sched_clock == arch_timer_read_counter &&
	       !has_erratum_handler(read_cntvct_el0) &&
	       (is_kernel_in_hyp_mode() || !is_hyp_mode_available()) &&
	       !((u64)data->mult >> data->shift >> CLOCK_LINE_SHIFT);
}

static __always_inline bool clock_line_holds(const struct clock_line *line)
{
	return !(line->origin + (READ_ONCE(*line->epoch) << CLOCK_LINE_SHIFT));
}

static __always_inline u64 clock_line_now(const struct clock_line *line)
{
	u64 count;

	asm volatile(ALTERNATIVE("isb\n mrs %0, cntvct_el0", "nop\n" __mrs_s("%0", SYS_CNTVCTSS_EL0),
				 ARM64_HAS_ECV)
		     : "=r" (count));
	count = line->origin + (count << CLOCK_LINE_SHIFT);
	return line->offset + (u64)((u128)count * line->slope >> 64);
}

/*
 * The host uses its second copy of the data only while it changes the first. On its way to
 * sleep it moves the epoch, and stops the clock a little later.
 */
static inline void clock_line_draw(struct clock_line *line)
{
	static const u64 never = 1;
	unsigned int seq;
	const struct clock_read_data *data = sched_clock_read_begin(&seq);

	*line = (struct clock_line){
		.epoch = &data->epoch_cyc,
		.origin = -(data->epoch_cyc << CLOCK_LINE_SHIFT),
		.slope = (u64)data->mult << (64 - CLOCK_LINE_SHIFT - data->shift),
		.offset = data->epoch_ns,
	};
	if (!clock_has_line() || system_state == SYSTEM_SUSPEND || seq & 1 || sched_clock_read_retry(seq))
		*line = (struct clock_line){ .epoch = &never };
}

#endif /* _ASM_ARM64_TRACE_LINE_H */
