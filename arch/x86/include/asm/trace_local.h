/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ring buffer's operations on a word that only the local CPU changes. Those that
 * change it are atomic against interrupts and NMIs, and are compiler barriers. Each is
 * one instruction without a lock prefix.
 */
#ifndef _ASM_X86_TRACE_LOCAL_H
#define _ASM_X86_TRACE_LOCAL_H

#include <linux/atomic.h>

static __always_inline bool arch_trace_local_cmpxchg(u64 *word, u64 from, u64 to)
{
	return raw_try_cmpxchg_local(word, &from, to);
}

static __always_inline u64 arch_trace_local_fetch_add(u64 *word, u64 amount)
{
	return __xadd(word, amount, "");
}

static __always_inline void arch_trace_local_clear(u64 *word, u64 bits)
{
	asm volatile("andq %1, %0" : "+m" (*word) : "er" (~bits) : "memory", "cc");
}

/* Sets @bits, which are clear. An addition can leave its result in another register. */
#define arch_trace_add_bits(value, bits)		((value) + (bits))

/* A handle on this CPU's copy of *@data, for the macros below. */
#define arch_trace_local(data)				(data)

/* Loads are not reordered, so any read of an atomic_t acquires. */
#define arch_trace_local_read(data, member)		this_cpu_read((data)->member)
#define arch_trace_local_const(data, member)		raw_cpu_read((data)->member)
#define arch_trace_local_write(data, member, value)	this_cpu_write((data)->member, value)
#define arch_trace_local_is_zero(data, member) ({					\
	bool __zero;									\
											\
	asm volatile("cmpl $0, " __percpu_arg(1)					\
		     : "=@ccz" (__zero) : "m" (__my_cpu_var((data)->member.counter)) : "memory");	\
	__zero;										\
})
#define arch_trace_local_read_acquire(data, member) \
	({ int __value = raw_cpu_read((data)->member.counter); barrier(); __value; })

/* A handle on this CPU. Here the segment register is one. */
#define arch_trace_cpu()				0
#define arch_trace_cpu_read(cpu, variable)		((void)(cpu), raw_cpu_read(variable))

/* Only the outermost writer calls this, but other CPUs read the word, so it must not tear. */
static __always_inline void arch_trace_local_inc(u64 *word)
{
	asm volatile("incq %0" : "+m" (*word) : : "cc");
}

#endif /* _ASM_X86_TRACE_LOCAL_H */
