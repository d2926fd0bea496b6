/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Per-CPU scratch space in which to build a record before it is copied to a ring buffer.
 *
 * The caller keeps preemption disabled from trace_scratch_get() to trace_scratch_put(),
 * so an interrupt releases its space before the interrupted code continues. The space is
 * therefore a stack, whose top needs no atomic update. The limit on its depth also stops
 * any recursion.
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
	u64 used;	/* SCRATCH_LEVEL per nesting level, plus the bytes in use */
};

DECLARE_PER_CPU(struct scratch, trace_scratch);

int trace_scratch_init(void);

static __always_inline void trace_scratch_put(unsigned int size)
{
	barrier();
	raw_cpu_sub(trace_scratch.used, SCRATCH_LEVEL + ALIGN(size, 8));
}

/* Returns @size bytes, aligned to 8, or NULL if the space or the nesting depth is used up. */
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
