// SPDX-License-Identifier: GPL-2.0
/* The variables and functions that kernel.h declares. */
#include "kernel.h"

__thread int this_cpu;
__thread bool this_is_nmi, this_is_ipi;
__thread unsigned long delays;
__thread u8 trace_clock_reader;
atomic64_t trace_clock_latest;
bool reported_dead;
void (*let_others_run)(void);
long available_pages = 1 << 20;
long allocations_left = -1;
long live_allocations;
unsigned long wakeups, grace_periods, warnings;
u64 (*default_clock)(void);
u64 line_epoch = 1, oldest_line;

static int (*prepare_cpu)(unsigned int cpu), (*on_cpu_down)(unsigned int cpu);
static pthread_mutex_t ipi_masks[nr_cpu_ids] = { [0 ... nr_cpu_ids - 1] = PTHREAD_MUTEX_INITIALIZER };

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
int register_cpu_callbacks(int (*up)(unsigned int cpu), int (*down)(unsigned int cpu))
{
	prepare_cpu = up;
	on_cpu_down = down;
	return up(0);
}

int bring_up(int cpu)
{
	return prepare_cpu(cpu);
}

int take_down(int cpu)
{
	return on_cpu_down(cpu);
}

void mask_ipis(void)
{
	pthread_mutex_lock(&ipi_masks[this_cpu]);
}

void unmask_ipis(void)
{
	pthread_mutex_unlock(&ipi_masks[this_cpu]);
}

/* The caller runs @function itself, while the thread that simulates @cpu is held up. */
int smp_call_function_single(int cpu, void (*function)(void *data), void *data, bool wait)
{
	pthread_mutex_lock(&ipi_masks[cpu]);
	this_is_ipi = true;
	function(data);
	this_is_ipi = false;
	pthread_mutex_unlock(&ipi_masks[cpu]);
	return 0;
}

static __thread bool interrupts_masked;
static __thread void (*raised)(void);

bool mask_interrupts(bool masked)
{
	void (*handler)(void) = raised;
	bool were = interrupts_masked;

	if (handler && !masked) {
		raised = NULL;
		interrupts_masked = true;
		handler();
	}
	interrupts_masked = masked;
	return were;
}

void raise_interrupt(void (*handler)(void))
{
	raised = handler;
	mask_interrupts(interrupts_masked);
}
