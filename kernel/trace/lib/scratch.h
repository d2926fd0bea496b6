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
#include <asm/trace_local.h>

#define SCRATCH_SIZE	SZ_32K
#define SCRATCH_DEPTH	10

/*
 * scratch.used has the bytes in use, and above them the depth. That starts at such a value that
 * one test finds an excess of either.
 */
#define SCRATCH_LEVEL	0x10000U
#define SCRATCH_EMPTY	((S16_MAX - SCRATCH_DEPTH) * SCRATCH_LEVEL)
#define SCRATCH_EXCESS	0x80008000U

struct scratch {
	void *base;
	u32 used;
};

DECLARE_PER_CPU(struct scratch, trace_scratch);

int trace_scratch_init(void);

static __always_inline u32 scratch_share(unsigned int size)
{
	return SCRATCH_LEVEL + ALIGN(size, 8);
}

/* Releases the space that trace_scratch_take() returned with @mark. */
static __always_inline void trace_scratch_release(u32 mark)
{
	barrier();
	raw_cpu_write(trace_scratch.used, mark);
}

static __always_inline void trace_scratch_put(unsigned int size)
{
	barrier();
	raw_cpu_sub(trace_scratch.used, scratch_share(size));
}

static __always_inline void *trace_scratch_take(unsigned int size, u32 *mark)
{
	__auto_type scratch = arch_trace_local(&trace_scratch);
	u32 used = arch_trace_local_read(scratch, used), now = used + scratch_share(size);
	void *space = arch_trace_local_const(scratch, base) + (u16)used;

	if (unlikely(size >= SCRATCH_SIZE || now & SCRATCH_EXCESS))
		return NULL;
	arch_trace_local_write(scratch, used, now);
	barrier();
	*mark = used;
	/* Lets the compiler drop the caller's second test. */
	if (!space)
		__builtin_unreachable();
	return space;
}

/* Returns @size bytes, aligned to 8, or NULL if the space or the nesting depth is used up. */
static __always_inline void *trace_scratch_get(unsigned int size)
{
	u32 mark;

	return trace_scratch_take(size, &mark);
}

#endif /* _TRACE_LIB_SCRATCH_H */
