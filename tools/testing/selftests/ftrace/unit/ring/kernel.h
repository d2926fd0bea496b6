/* SPDX-License-Identifier: GPL-2.0 */
/*
 * As much of the kernel as kernel/trace/ring_buffer/ needs, on a machine with two CPUs
 * and tiny pages. Marked accesses become C11 atomics of the same order.
 */
#ifndef KERNEL_H
#define KERNEL_H

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* For speed.c: real pages, and the instructions that the kernel uses. */
#ifndef NATIVE
#define NATIVE 0
#elif defined(__x86_64__)
#define CONFIG_X86
#elif defined(__aarch64__)
#define CONFIG_ARM64
#endif

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef unsigned long long u64;

#define PAGE_SHIFT	(NATIVE ? 12 : 8)
#define PAGE_SIZE	(1UL << PAGE_SHIFT)
#define nr_cpu_ids	2
#define U64_MAX		ULLONG_MAX
#define SZ_1M		(8 * PAGE_SIZE)
#define ERESTARTSYS	512

/* Variables and functions with which the tests control and observe this kernel: kernel.c. */
extern __thread int this_cpu;
extern __thread bool this_is_nmi;
extern bool reported_dead;		/* the writer is the idle task of an offline CPU */
extern __thread bool this_is_ipi;
extern __thread unsigned long delays;
extern void (*let_others_run)(void);	/* for cond_resched() */
extern long available_pages;
extern long allocations_left;		/* until one fails; negative for never */
extern long live_allocations;
extern unsigned long wakeups, grace_periods, warnings;
extern u64 (*default_clock)(void);
extern u64 line_epoch;			/* counts the changes of that clock's line */
extern u64 oldest_line;			/* the line of an earlier epoch gives wrong times */
int bring_up(int cpu);
int take_down(int cpu);
void mask_ipis(void);
void unmask_ipis(void);

/* The compiler, and arithmetic. */
#define __percpu
#define __init
#define ____cacheline_aligned
#define noinline		__attribute__((__noinline__))
#define likely(x)		__builtin_expect(!!(x), 1)
#define unlikely(x)		__builtin_expect(!!(x), 0)
#define get_unaligned(p)	({ typeof(*(p)) _u; memcpy(&_u, p, sizeof(_u)); _u; })
#define put_unaligned(v, p)	({ typeof(*(p)) _v = (v); memcpy(p, &_v, sizeof(_v)); })
#define static_assert		_Static_assert
#define PTR_ALIGN(p, to)	((void *)(((uintptr_t)(p) + (to) - 1) / (to) * (to)))
#define NOKPROBE_SYMBOL(name)
#define WARN_ON_ONCE(x)		({ if (x) abort(); false; })
#define container_of(p, type, member) ((type *)((char *)(p) - offsetof(type, member)))
#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	(~0UL << (low) & ~0UL >> (63 - (high)))
#define FIELD_GET(mask, word)	(((word) & (mask)) >> __builtin_ctzl(mask))
#define FIELD_PREP(mask, value)	((u64)(value) << __builtin_ctzl(mask) & (mask))
#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define min(a, b)		({ __auto_type _a = (a); __auto_type _b = (b); _a < _b ? _a : _b; })
#define max(a, b)		({ __auto_type _c = (a); __auto_type _d = (b); _c > _d ? _c : _d; })
#define min3(a, b, c)		({ __auto_type _ab = min(a, b); min(_ab, c); })
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define clamp_t(type, a, low, high) min_t(type, max_t(type, a, low), high)
#define max_t(type, a, b)	max((type)(a), (type)(b))
#define swap(a, b)		({ __auto_type _t = (a); (a) = (b); (b) = _t; })

/* Memory order. */
#define barrier()		__asm__ __volatile__("" : : : "memory")
/* Accesses through a pointer are ordered after its load. C can express that only as an acquire. */
#define IS_POINTER(x)		(__builtin_classify_type(x) == __builtin_classify_type(NULL))
#define READ_ONCE(x)		__atomic_load_n(&(x), IS_POINTER(x) ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED)
#define WRITE_ONCE(x, v)	__atomic_store_n(&(x), v, __ATOMIC_RELAXED)
#define smp_load_acquire(p)	__atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, v)	__atomic_store_n(p, v, __ATOMIC_RELEASE)
#define smp_mb()		__atomic_thread_fence(__ATOMIC_SEQ_CST)
#define smp_rmb()		__atomic_thread_fence(__ATOMIC_ACQUIRE)
#define xchg(p, v)		__atomic_exchange_n(p, v, __ATOMIC_SEQ_CST)
#define try_cmpxchg(p, old, new) \
	__atomic_compare_exchange_n(p, old, new, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)
#ifdef CONFIG_X86
#define raw_try_cmpxchg_local(p, old, new) ({ bool _same;				\
	asm volatile("cmpxchg %3, %1" : "=@ccz" (_same), "+m" (*(p)), "+a" (*(old))	\
		     : "r" (new) : "memory"); _same; })
#define __xadd(p, v, lock) \
	({ u64 _v = (v); asm volatile("xadd %0, %1" : "+r" (_v), "+m" (*(p)) : : "memory", "cc"); _v; })
#else
#define raw_try_cmpxchg_local(p, old, new) \
	__atomic_compare_exchange_n(p, old, new, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#endif

#ifdef CONFIG_X86
#include "../../../../../../arch/x86/include/asm/trace_local.h"
#elif defined(CONFIG_ARM64)
#include "../../../../../../arch/arm64/include/asm/trace_local.h"
#else
static __always_inline bool arch_trace_local_cmpxchg(u64 *word, u64 from, u64 to)
{
	bool moved;

	barrier();
	moved = raw_try_cmpxchg_local(word, &from, to);
	barrier();
	return moved;
}

static __always_inline u64 arch_trace_local_fetch_add(u64 *word, u64 amount)
{
	u64 old;

	do {
		old = READ_ONCE(*word);
	} while (!arch_trace_local_cmpxchg(word, old, old + amount));
	return old;
}

static inline void arch_trace_local_clear(u64 *word, u64 bits)
{
	u64 old;

	do {
		old = READ_ONCE(*word);
	} while (!arch_trace_local_cmpxchg(word, old, old & ~bits));
}

#define arch_trace_add_bits(value, bits) ((value) | (bits))
#define arch_trace_local_inc(word) WRITE_ONCE(*(word), *(word) + 1)
#endif

#define OPTIMIZER_HIDE_VAR(var) asm("" : "+r" (var))

#undef arch_trace_local
#undef arch_trace_local_is_zero
#undef arch_trace_local_read
#undef arch_trace_local_read_acquire
#define arch_trace_local(data)				raw_cpu_ptr(data)
#define arch_trace_local_read(data, member)		READ_ONCE((data)->member)
#define arch_trace_local_is_zero(data, member)		(!arch_trace_local_read_acquire(data, member))
#define arch_trace_local_read_acquire(data, member)	smp_load_acquire(&(data)->member)

#ifdef __SANITIZE_THREAD__
void AnnotateIgnoreReadsBegin(const char *file, int line);
void AnnotateIgnoreReadsEnd(const char *file, int line);
#define data_race(x) \
	({ AnnotateIgnoreReadsBegin("", 0); __auto_type _r = (x); AnnotateIgnoreReadsEnd("", 0); _r; })
#else
#define data_race(x)	(x)
#endif

typedef int atomic_t;
typedef long atomic_long_t;
typedef long atomic64_t, s64;
#define atomic_read(p)			READ_ONCE(*(p))
#define atomic_set(p, v)		WRITE_ONCE(*(p), v)
#define atomic_add(v, p)		__atomic_fetch_add(p, v, __ATOMIC_RELAXED)
#define atomic_sub(v, p)		atomic_add(-(v), p)
#define atomic_or(v, p)			__atomic_fetch_or(p, v, __ATOMIC_RELAXED)
#define atomic_andnot(v, p)		__atomic_fetch_and(p, ~(int)(v), __ATOMIC_RELAXED)
#define atomic_fetch_andnot_release(v, p) __atomic_fetch_and(p, ~(int)(v), __ATOMIC_RELEASE)
#define atomic64_inc_return(p)		(atomic_add(1, p) + 1)
#define atomic_long_read		atomic_read
#define atomic_long_set			atomic_set
#define raw_atomic_read			atomic_read
#define raw_atomic64_read		atomic_read
#define raw_atomic64_try_cmpxchg_relaxed(p, old, new) \
	__atomic_compare_exchange_n(p, old, new, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#define raw_atomic_read_acquire		smp_load_acquire
#define raw_atomic_set_release		smp_store_release
#define raw_atomic_try_cmpxchg_acquire(p, old, new) \
	__atomic_compare_exchange_n(p, old, new, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)
#define raw_atomic_long_inc(p)		atomic_add(1, p)

/* Scopes. */
#define DEFINE_CLASS(name, type, exit, init, arguments...)				\
	typedef type class_##name##_t;							\
	static inline void class_##name##_exit(type *p) { type _T = *p; exit; }		\
	static inline type class_##name##_init(arguments) { return init; }
#define DEFINE_GUARD(name, type, lock, unlock) \
	DEFINE_CLASS(name, type, unlock, ({ lock; _T; }), type _T)
#define CLASS(name, var) \
	class_##name##_t var __attribute__((__cleanup__(class_##name##_exit))) = class_##name##_init
#define PASTE(a, b)		a##b
#define NUMBERED(n)		PASTE(guard_, n)
#define guard(name)		CLASS(name, NUMBERED(__COUNTER__))
#define scoped_guard(name, lock) for (CLASS(name, scope)(lock), *done = NULL; !done; done = &scope)

/* An interrupt that is raised runs as soon as interrupts are not masked. */
bool mask_interrupts(bool masked);	/* returns whether they were */
void raise_interrupt(void (*handler)(void));

/* Contexts and CPUs. */
#define SOFTIRQ_OFFSET		0x000100
#define HARDIRQ_MASK		0x0f0000
#define NMI_MASK		0xf00000
#define raw_smp_processor_id()	this_cpu
#define in_nmi()		this_is_nmi
#define oops_in_progress	false
#define early_boot_irqs_disabled false
#define raw_local_irq_save(flags)	((flags) = mask_interrupts(true))
#define raw_local_irq_restore(flags)	((void)mask_interrupts(flags))
#define preempt_disable_notrace()	barrier()
#define preempt_enable_notrace()	barrier()
#define cond_resched()			(let_others_run ? let_others_run() : (void)0)
#define udelay(us)			(delays++)
#define fatal_signal_pending(task)	false
#define sched_clock_noinstr()		default_clock()

/* The time is wrong if the line is out of date, or has been drawn again between its two halves. */
struct clock_line { u64 offset, slope; };
#define clock_line_holds(line)		((line)->offset == READ_ONCE(line_epoch))
#define clock_line_now(line) \
	({ u64 _half = (line)->slope; default_clock() + (line)->offset - _half + (_half < oldest_line); })
#define clock_line_draw(line)		((line)->slope = (line)->offset = READ_ONCE(line_epoch))

DEFINE_CLASS(preempt_notrace, int, (void)_T, 0, void)

struct cpumask { unsigned int bits; };
#define cpumask_of(cpu)			(&(struct cpumask){ BIT(cpu) })
#define cpu_possible_mask		(&(struct cpumask){ BIT(nr_cpu_ids) - 1 })
#define cpumask_test_cpu(cpu, mask)	((mask)->bits >> (cpu) & 1)
#define cpumask_set_cpu(cpu, mask)	((mask)->bits |= BIT(cpu))
#define assign_cpu(cpu, mask, on) ((mask)->bits = ((mask)->bits & ~BIT(cpu)) | (on) << (cpu))
#define for_each_cpu(cpu, mask) \
	for (cpu = 0; cpu < nr_cpu_ids; cpu++) if (!cpumask_test_cpu(cpu, mask)) {} else
#define for_each_possible_cpu(cpu)	for_each_cpu(cpu, cpu_possible_mask)
#define cpu_possible(cpu)		true
#define cpu_online(cpu)			(!reported_dead)
#define is_idle_task(task)		reported_dead
#define cpumask_weight(mask)		__builtin_popcount(READ_ONCE((mask)->bits))
#define per_cpu_ptr(p, cpu)		((p) + (cpu))
#define DECLARE_PER_CPU(type, name)	extern __thread type name
#define raw_cpu_read(name)		(name)
#define trace_clock_local()		default_clock()
#define raw_cpu_ptr(p)			((p) + this_cpu)
#define cpuhp_setup_state(state, name, up, down) register_cpu_callbacks(up, down)
#define cpuhp_setup_state_nocalls(state, name, up, down) 0
int register_cpu_callbacks(int (*up)(unsigned int cpu), int (*down)(unsigned int cpu));
int smp_call_function_single(int cpu, void (*function)(void *data), void *data, bool wait);

/* Locks. */
#define cpu_relax()			sched_yield()

struct mutex { pthread_mutex_t m; };
#define DEFINE_MUTEX(name)	struct mutex name = { PTHREAD_MUTEX_INITIALIZER }
#define mutex_init(lock)	pthread_mutex_init(&(lock)->m, NULL)
#define mutex_lock(lock)	pthread_mutex_lock(&(lock)->m)
#define mutex_unlock(lock)	pthread_mutex_unlock(&(lock)->m)
#define lockdep_assert_held(lock)	WARN_ON_ONCE(!pthread_mutex_trylock(&(lock)->m))
DEFINE_GUARD(mutex, struct mutex *, mutex_lock(_T), mutex_unlock(_T))

struct rw_semaphore { pthread_rwlock_t l; };
#define init_rwsem(sem)		pthread_rwlock_init(&(sem)->l, NULL)
#define down_read(sem)		pthread_rwlock_rdlock(&(sem)->l)
#define down_write(sem)		pthread_rwlock_wrlock(&(sem)->l)
#define up_read(sem)		pthread_rwlock_unlock(&(sem)->l)
#define up_write		up_read

#define synchronize_rcu() ((void)grace_periods++)
#define synchronize_rcu_expedited synchronize_rcu
enum { SYSTEM_BOOTING, SYSTEM_RUNNING };
#define system_state SYSTEM_RUNNING
#define cpu_is_isolated(cpu) false
#define cpu_dying(cpu) ((void)(cpu), false)
#define IS_ENABLED(CONFIG_option) 0
#define irq_work_is_busy(work) true
#define for_each_online_cpu for_each_possible_cpu
#define cpus_read_lock() ((void)0)
#define cpus_read_unlock() ((void)0)

/* Nothing sleeps here: a test polls, and counts its wake-ups. */
struct file;
struct irq_work { void (*run)(struct irq_work *work); };
typedef int wait_queue_head_t;
typedef int poll_table;
typedef unsigned int __poll_t;
#define EPOLLIN				0x01
#define EPOLLRDNORM			0x40
#define init_irq_work(work, function)	((work)->run = (function))
#define irq_work_queue(work)		({ struct irq_work *_w = (work); _w->run(_w); })
#define irq_work_sync(work)		barrier()
#define init_waitqueue_head(queue)	(*(queue) = 0)
#define poll_wait(file, queue, table)	WRITE_ONCE(*(queue), 1)
#define wake_up_all(queue)		atomic_add(xchg(queue, 0), &wakeups)
#define wait_event_interruptible(queue, condition) ((condition) ? 0 : -ERESTARTSYS)

struct list_head { struct list_head *next, *prev; };
#define LIST_HEAD(name)		struct list_head name = { &(name), &(name) }
#define list_add(new, head) \
	({ *(new) = (struct list_head){ (head)->next, head }; (head)->next = (head)->next->prev = new; })
#define list_add_tail(new, head) ({ struct list_head *_last = (head)->prev; list_add(new, _last); })
#define list_empty(head)	((head)->next == (head))
#define list_first_entry(head, type, member) container_of((head)->next, type, member)
#define list_del(old)	({ (old)->prev->next = (old)->next; (old)->next->prev = (old)->prev; })
#define list_for_each_entry(at, head, member)					\
	for (struct list_head *_l = (head)->next;				\
	     _l != (head) && (at = container_of(_l, typeof(*at), member)); _l = _l->next)

#define list_add_rcu		list_add
#define list_del_rcu		list_del
#define list_for_each_entry_rcu(at, head, member, safe) list_for_each_entry(at, head, member)

/* Memory. */
typedef int gfp_t;
enum { GFP_KERNEL, __GFP_ZERO, __GFP_RETRY_MAYFAIL, __GFP_NOWARN, __GFP_COMP };
void *allocate(size_t size);
void kfree(const void *memory);
#define kzalloc(size, gfp)		allocate(size)
#define kzalloc_node(size, gfp, node)	allocate(size)
#define kvmalloc			kzalloc
#define kvmalloc_node			kzalloc_node
#define kvmalloc_array(n, size, gfp)	allocate((n) * (size))
#define kcalloc				kvmalloc_array
#define __free(function)		__attribute__((__cleanup__(free_at)))
static inline void free_at(void *pointer) { kfree(*(void **)pointer); }
#define kvfree				kfree
#define __vmalloc			kzalloc
#define vfree				kfree
#define alloc_percpu(type)		allocate(nr_cpu_ids * sizeof(type))
#define free_percpu			kfree
#define alloc_pages_node(node, gfp, order) allocate(PAGE_SIZE << (order))
#define page_address(page)		((void *)(page))
#define free_pages(address, order)	kfree((void *)(address))
#define si_mem_available()		READ_ONCE(available_pages)
#define enough_memory(pages)		((long)(pages) <= si_mem_available())
#define _TRACE_LIB_MEMORY_H		/* enough_memory() above replaces that header */
#define flush_dcache_folio(folio)	barrier()

#define pr_info(...)			((void)0)
#define pr_warn(...)			((void)warnings++)
#define sort(base, count, size, compare, exchange) qsort(base, count, size, compare)

struct trace_buffer_meta {
	u32 meta_page_size, meta_struct_len, subbuf_size, nr_subbufs;
	struct {
		u64 lost_events;
		u32 id, read;
	} reader;
	u64 flags, entries, overrun, read;
};

#endif
