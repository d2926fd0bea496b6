// SPDX-License-Identifier: GPL-2.0
/* Replaces ThreadSanitizer's library, to pass each access of the ring buffer to access_memory(). */
#include "books.h"

#define PLAIN(name)	void __tsan_##name(void *p) { access_memory(p); }
#define ATOMIC(bits, type, name, result, effect)				\
	type __tsan_atomic##bits##_##name(type *p, type v)			\
	{									\
		access_memory(p);						\
		type old = *p;							\
		*p = effect;							\
		return result;							\
	}
#define ATOMICS(bits, type)							\
	ATOMIC(bits, type, load, old, old)					\
	ATOMIC(bits, type, store, old, v)					\
	ATOMIC(bits, type, exchange, old, v)					\
	ATOMIC(bits, type, fetch_add, old, old + v)				\
	ATOMIC(bits, type, fetch_or, old, old | v)				\
	ATOMIC(bits, type, fetch_and, old, old & v)
#define COMPARE(bits, type)							\
	bool __tsan_atomic##bits##_compare_exchange_strong(type *p, type *old,	\
							   type new)		\
	{									\
		access_memory(p);						\
		if (*p != *old) {						\
			*old = *p;						\
			return false;						\
		}								\
		*p = new;							\
		return true;							\
	}

PLAIN(read1) PLAIN(read2) PLAIN(read4) PLAIN(read8) PLAIN(read16) PLAIN(read_range)
PLAIN(write1) PLAIN(write4) PLAIN(write8) PLAIN(write16) PLAIN(write_range)
ATOMICS(8, u8) ATOMICS(32, u32) ATOMICS(64, u64)
COMPARE(32, u32) COMPARE(64, u64)

void __tsan_init(void) { }
void __tsan_func_entry(void *caller) { }
void __tsan_func_exit(void *unused) { }
void __tsan_atomic_thread_fence(int order) { }
void AnnotateIgnoreReadsBegin(const char *file, int line) { interruptible(); }
void AnnotateIgnoreReadsEnd(const char *file, int line) { }
