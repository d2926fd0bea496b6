// SPDX-License-Identifier: GPL-2.0
/*
 * What readers have learnt of names and prototypes. That runs to a megabyte, so no reader
 * has its own: it borrows a set for one batch of lines. Readers take the first set that is
 * free, so only as many are ever filled as print at once, and at most one for each CPU.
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

static DEFINE_PER_CPU(struct text_caches, sets);
static atomic_t readers;

static int __init init_caches(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		mutex_init(&per_cpu(sets, cpu).lock);
	return 0;
}
early_initcall(init_caches);

static struct text_caches *lock_any_set(void)
{
	struct text_caches *set;
	int cpu;

	for_each_online_cpu(cpu) {
		set = per_cpu_ptr(&sets, cpu);
		if (mutex_trylock(&set->lock))
			return set;
	}
	set = raw_cpu_ptr(&sets);
	mutex_lock(&set->lock);
	return set;
}

static void exchange(struct text_reader *reader, struct text_caches *set)
{
	swap(reader->names, set->names);
	swap(reader->prototypes, set->prototypes);
}

struct text_caches *trace_output_cache_lock(struct text_reader *reader)
{
	struct text_caches *set = lock_any_set();

	if (!set->names)
		set->names = trace_sym_cache_new();
	exchange(reader, set);
	return set;
}

void trace_output_cache_unlock(struct text_reader *reader, struct text_caches *set)
{
	exchange(reader, set);
	mutex_unlock(&set->lock);
}

void trace_output_cache_get(void)
{
	atomic_inc(&readers);
}

/* The last reader frees them. A set that is in use has a new reader, which will. */
void trace_output_cache_put(void)
{
	int cpu;

	if (!atomic_dec_and_test(&readers))
		return;
	for_each_possible_cpu(cpu) {
		struct text_caches *set = per_cpu_ptr(&sets, cpu);

		if (!mutex_trylock(&set->lock))
			continue;
		trace_sym_cache_free(set->names);
		trace_output_free_protos(set->prototypes);
		set->names = NULL;
		set->prototypes = NULL;
		mutex_unlock(&set->lock);
	}
}
