// SPDX-License-Identifier: GPL-2.0
/*
 * Caches of symbol names and BTF prototypes. A set of them can take a megabyte, so readers
 * share them: a reader borrows a set for one batch of lines. It takes the first set that is
 * free, so only as many sets are filled as there are concurrent readers, and at most one per
 * CPU.
 */
#include <linux/init.h>
#include <linux/mutex.h>
#include <linux/percpu.h>

#include "output/internal.h"

struct text_caches {
	struct mutex lock;
	struct sym_cache *names;
	struct prototypes *prototypes;
};

static DEFINE_PER_CPU(struct text_caches, cache_sets);
static atomic_t readers;

static int __init init_caches(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		mutex_init(&per_cpu(cache_sets, cpu).lock);
	return 0;
}
early_initcall(init_caches);

static struct text_caches *lock_any_set(void)
{
	struct text_caches *set;
	int cpu;

	for_each_online_cpu(cpu) {
		set = per_cpu_ptr(&cache_sets, cpu);
		if (mutex_trylock(&set->lock))
			return set;
	}
	set = raw_cpu_ptr(&cache_sets);
	mutex_lock(&set->lock);
	return set;
}

static void swap_caches(struct text_reader *reader, struct text_caches *set)
{
	swap(reader->iter.names, set->names);
	swap(reader->prototypes, set->prototypes);
}

struct text_caches *trace_output_cache_lock(struct text_reader *reader)
{
	struct text_caches *set = lock_any_set();

	if (!set->names)
		set->names = trace_sym_cache_new();
	swap_caches(reader, set);
	return set;
}

void trace_output_cache_unlock(struct text_reader *reader, struct text_caches *set)
{
	swap_caches(reader, set);
	mutex_unlock(&set->lock);
}

void trace_output_cache_get(void)
{
	atomic_inc(&readers);
}

/* The last reader frees the caches. A locked set has a new reader, which will free it later. */
void trace_output_cache_put(void)
{
	int cpu;

	if (!atomic_dec_and_test(&readers))
		return;
	for_each_possible_cpu(cpu) {
		struct text_caches *set = per_cpu_ptr(&cache_sets, cpu);

		if (!mutex_trylock(&set->lock))
			continue;
		trace_sym_cache_free(set->names);
		trace_output_free_protos(set->prototypes);
		set->names = NULL;
		set->prototypes = NULL;
		mutex_unlock(&set->lock);
	}
}
