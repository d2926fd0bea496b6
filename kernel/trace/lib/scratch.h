/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Per-CPU room to build a record in before it goes to a ring. The caller keeps
 * preemption disabled from take to give, so whoever interrupts it gives back
 * first: the room is a stack, and its top needs no atomic update. Its limited
 * depth also ends any recursion.
 */
#ifndef _TRACE_LIB_SCRATCH_H
#define _TRACE_LIB_SCRATCH_H

#include <linux/percpu.h>
#include <linux/sizes.h>

#define SCRATCH_SIZE	SZ_32K
#define SCRATCH_DEPTH	10
#define SCRATCH_LEVEL	BIT_ULL(32)

struct scratch {
	void *base;
	u64 used;	/* SCRATCH_LEVEL for each taker, plus their bytes */
};

DECLARE_PER_CPU(struct scratch, trace_scratch);

int trace_scratch_init(void);

static __always_inline void trace_scratch_put(unsigned int size)
{
	barrier();
	raw_cpu_sub(trace_scratch.used, SCRATCH_LEVEL + ALIGN(size, 8));
}

/* Aligned to 8 bytes; NULL when out of room. */
static __always_inline void *trace_scratch_get(unsigned int size)
{
	u64 used = raw_cpu_add_return(trace_scratch.used, SCRATCH_LEVEL + ALIGN(size, 8));

	if (unlikely((u32)used > SCRATCH_SIZE || used >= (SCRATCH_DEPTH + 1) * SCRATCH_LEVEL)) {
		trace_scratch_put(size);
		return NULL;
	}
	barrier();
	return raw_cpu_read(trace_scratch.base) + (u32)used - ALIGN(size, 8);
}

#endif /* _TRACE_LIB_SCRATCH_H */
