// SPDX-License-Identifier: GPL-2.0
/* Sets of cgroups, and the lookups between a cgroup's id and its path. */
#include <linux/cgroup.h>
#include <linux/kprobes.h>
#include <linux/nsproxy.h>
#include <linux/slab.h>

#include "lib/cgroups.h"

static __always_inline struct cgroup *cgroup_of(const struct task_struct *task)
{
	return rcu_dereference_raw(task->cgroups)->dfl_cgrp;
}

/* The root cgroup gets its directory, and that id, only after the boot's triggers have been set. */
#define ROOT_ID 1

u64 trace_cgroup_of(const struct task_struct *task)
{
	struct cgroup *cgroup = cgroup_of(task);

	return likely(cgroup->kn) ? cgroup_id(cgroup) : ROOT_ID;
}
NOKPROBE_SYMBOL(trace_cgroup_of);

/* Returns whether @set has @id, and sets *@at to its place, or to where it belongs. */
static __always_inline bool search(const struct trace_cgroups *set, u64 id, unsigned int *at)
{
	unsigned int low = 0, high = set->count;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (set->items[middle].id < id)
			low = middle + 1;
		else
			high = middle;
	}
	*at = low;
	return low < set->count && set->items[low].id == id;
}

/* Whether @task is in one of the cgroups, or below it. */
bool trace_cgroups_contain(const struct trace_cgroups *set, const struct task_struct *task)
{
	struct cgroup *cgroup = cgroup_of(task);
	unsigned int at;

	for (int level = cgroup->level; level >= 0; level--)
		if (search(set, cgroup_id(cgroup_ancestor(cgroup, level)), &at))
			return true;
	return false;
}
NOKPROBE_SYMBOL(trace_cgroups_contain);

/* Returns 0, -ENOMEM, or -ENOSPC if the set is full. */
int trace_cgroups_add(struct trace_cgroups *set, u64 id, const char *path)
{
	struct trace_cgroup *items;
	unsigned int at;
	char *copy;

	if (search(set, id, &at))
		return 0;
	if (set->count == MAX_TRACED_CGROUPS)
		return -ENOSPC;
	items = kvrealloc(set->items, roundup_pow_of_two(set->count + 1) * sizeof(*items), GFP_KERNEL);
	if (!items)
		return -ENOMEM;
	set->items = items;
	copy = kstrdup(path, GFP_KERNEL);
	if (!copy)
		return -ENOMEM;
	memmove(items + at + 1, items + at, (set->count++ - at) * sizeof(*items));
	items[at] = (struct trace_cgroup){ id, copy };
	return 0;
}

void trace_cgroups_free(struct trace_cgroups *set)
{
	if (!set)
		return;
	for (unsigned int i = 0; i < set->count; i++)
		kfree(set->items[i].path);
	kvfree(set->items);
	kfree(set);
}

int trace_cgroup_find(const char *path, u64 *id)
{
	struct cgroup *cgroup = cgrp_dfl_root.cgrp.kn ? cgroup_get_from_path(path) : ERR_PTR(-ENOENT);

	if (IS_ERR(cgroup))
		return PTR_ERR(cgroup);
	*id = cgroup_id(cgroup);
	cgroup_put(cgroup);
	return 0;
}

/* Returns false if there is no such cgroup any more. @path may be NULL. */
bool trace_cgroup_get_path(u64 id, char *path, size_t size)
{
	struct cgroup *cgroup = cgroup_get_from_id(id);

	if (IS_ERR(cgroup))
		return false;
	if (path)
		cgroup_path_ns(cgroup, path, size, current->nsproxy->cgroup_ns);
	cgroup_put(cgroup);
	return true;
}
