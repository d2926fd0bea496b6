// SPDX-License-Identifier: GPL-2.0
/* Allocation of the per-CPU scratch buffers; see scratch.h. */
#include <linux/init.h>
#include <linux/slab.h>

#include "lib/scratch.h"

/* Marked as full until trace_scratch_init() has run, so that trace_scratch_get() fails. */
DEFINE_PER_CPU(struct scratch, trace_scratch) = { .used = SCRATCH_SIZE };

int __init trace_scratch_init(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct scratch *scratch = per_cpu_ptr(&trace_scratch, cpu);

		scratch->base = kzalloc_node(SCRATCH_SIZE, GFP_KERNEL, cpu_to_node(cpu));
		if (!scratch->base)
			return -ENOMEM;
		scratch->used = SCRATCH_EMPTY;
	}
	return 0;
}
