// SPDX-License-Identifier: GPL-2.0
/* The state behind kernel.h. */
#include "kernel.h"

__thread int this_cpu;
__thread bool this_is_nmi;
long available_pages = 1 << 20;
long allocations_left = -1;
long live_allocations;
unsigned long wakeups, grace_periods, warnings;
u64 (*default_clock)(void);

static int (*prepare_cpu)(unsigned int cpu);
static pthread_rwlock_t writers = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

void *allocate(size_t size)
{
	if (allocations_left >= 0 && !allocations_left--)
		return NULL;
	atomic_add(1, &live_allocations);
	return calloc(1, size);
}

void kfree(const void *memory)
{
	atomic_sub(!!memory, &live_allocations);
	free((void *)memory);
}

/* CPU 0 is online from the start. */
int follow_cpus(int (*up)(unsigned int cpu))
{
	prepare_cpu = up;
	return up(0);
}

int bring_up(int cpu)
{
	return prepare_cpu(cpu);
}

/* What disabling preemption means to a grace period. */
void writer_begin(void)
{
	pthread_rwlock_rdlock(&writers);
}

void writer_end(void)
{
	pthread_rwlock_unlock(&writers);
}

void synchronize_rcu(void)
{
	pthread_rwlock_wrlock(&writers);
	grace_periods++;
	pthread_rwlock_unlock(&writers);
}
