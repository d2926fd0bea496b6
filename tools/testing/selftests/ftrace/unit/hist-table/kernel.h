/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel API that hist/table.c needs. A simulated interrupt may precede each shared access. */
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t s64;
typedef s64 atomic64_t;
typedef int atomic_t;
struct rcu_head { };

extern int this_cpu, waits;
void maybe_interrupt(void);

#define READ_ONCE(x)			(maybe_interrupt(), (x))
#define WRITE_ONCE(x, value)		(maybe_interrupt(), (x) = (value))
#define atomic_read(p)			READ_ONCE(*(p))
#define atomic64_read			atomic_read
#define atomic64_read_acquire		atomic_read
#define atomic64_set_release(p, value)	WRITE_ONCE(*(p), value)
#define atomic64_inc(p)			(maybe_interrupt(), ++*(p))
#define atomic64_inc_return		atomic64_inc
#define atomic64_try_cmpxchg_release	atomic64_try_cmpxchg
#define cmpxchg_release(p, old, new)	(maybe_interrupt(), __sync_val_compare_and_swap(p, old, new))
#define smp_rmb				maybe_interrupt
#define cpu_relax()			(waits++)
#define raw_smp_processor_id()		this_cpu
#define trace_clock_local()		0

static inline bool atomic64_try_cmpxchg(atomic64_t *p, s64 *old, s64 new)
{
	maybe_interrupt();
	return __atomic_compare_exchange_n(p, old, new, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static inline int atomic_fetch_add_unless(atomic_t *p, int amount, int limit)
{
	maybe_interrupt();
	return *p == limit ? limit : (*p += amount) - amount;
}

#define ____cacheline_aligned_in_smp
#define GOLDEN_RATIO_64			0x61c8864680b583ebULL
#define CONFIG_NR_CPUS			8192
#define BUILD_BUG_ON(fault)		_Static_assert(!(fault), #fault)
#define PAGE_SHIFT			12
#define BIT_ULL(n)			(1ULL << (n))
#define GENMASK_ULL(high, low)		(BIT_ULL((high) + 1) - BIT_ULL(low))
#define ilog2				__builtin_ctz
#define min_t(type, a, b)		({ type one = (a), other = (b); one < other ? one : other; })
#define size_add(a, b)			((a) + (b))
#define size_mul(a, b)			((a) * (b))
#define struct_size_t(type, array, n)	(sizeof(type) + (n) * sizeof(((type *)0)->array[0]))
#define enough_memory(pages)		((pages) <= 1000)
#define _TRACE_LIB_MEMORY_H
#define get_random_u64()		((u64)random() << 32 | random())
#define kvzalloc(bytes, ...)		calloc(1, bytes)
#define kvfree_rcu(p, ...)		free(p)
