/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ring buffer's operations on a word that only the local CPU changes. Those that
 * change it are atomic against interrupts and NMIs, and are compiler barriers.
 */
#ifndef _ASM_ARM64_TRACE_LOCAL_H
#define _ASM_ARM64_TRACE_LOCAL_H

#include <linux/atomic.h>

/* try_cmpxchg_local() would prefetch a cache line that is already hot, and compare twice. */
static __always_inline bool arch_trace_local_cmpxchg(u64 *word, u64 from, u64 to)
{
	asm goto("1:	ldxr	x16, %0\n"
		 "	cmp	x16, %1\n"
		 "	b.ne	%l[changed]\n"
		 "	stxr	w16, %2, %0\n"
		 "	cbnz	w16, 1b"
		 : : "Q" (*word), "r" (from), "r" (to) : "x16", "cc", "memory" : changed);
	return true;
changed:
	return false;
}

static __always_inline u64 arch_trace_local_fetch_add(u64 *word, u64 amount)
{
	u64 old;

	asm volatile("1:	ldxr	%0, %1\n"
		     "	add	x16, %0, %2\n"
		     "	stxr	w17, x16, %1\n"
		     "	cbnz	w17, 1b"
		     : "=&r" (old), "+Q" (*word) : "r" (amount) : "x16", "x17", "memory");
	return old;
}

static __always_inline void arch_trace_local_clear(u64 *word, u64 bits)
{
	asm volatile("1:	ldxr	x16, %0\n"
		     "	and	x16, x16, %1\n"
		     "	stxr	w17, x16, %0\n"
		     "	cbnz	w17, 1b"
		     : "+Q" (*word) : "Lr" (~bits) : "x16", "x17", "memory");
}

/* Sets @bits, which are clear. A logical operation can hold a large constant. */
#define arch_trace_add_bits(value, bits)		((value) | (bits))

/* A handle on this CPU's copy of *@data, for the macros below. */
#define arch_trace_local(data)				raw_cpu_ptr(data)

#define arch_trace_local_read(data, member)		READ_ONCE((data)->member)
#define arch_trace_local_const(data, member)		((data)->member)
#define arch_trace_local_write(data, member, value)	WRITE_ONCE((data)->member, value)
/* Pairs with the release that its caller names. */
#define arch_trace_local_read_acquire(data, member)	raw_atomic_read_acquire(&(data)->member)
#define arch_trace_local_is_zero(data, member)		(!arch_trace_local_read_acquire(data, member))

/* A handle on this CPU, which spares a later read of a per-CPU variable from finding it again. */
#define arch_trace_cpu()				__my_cpu_offset
#define arch_trace_cpu_read(cpu, variable)		(*SHIFT_PERCPU_PTR(&(variable), cpu))

/* Only the outermost writer calls this, but other CPUs read the word, so it must not tear. */
static __always_inline void arch_trace_local_inc(u64 *word)
{
	WRITE_ONCE(*word, *word + 1);
}

#endif /* _ASM_ARM64_TRACE_LOCAL_H */
