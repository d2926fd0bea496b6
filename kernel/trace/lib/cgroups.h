/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The cgroups of the cgroup2 hierarchy, known by their ids. An id is the inode number of the
 * cgroup's directory, and is never used again. So it needs no reference.
 */
#ifndef _TRACE_LIB_CGROUPS_H
#define _TRACE_LIB_CGROUPS_H

#include <linux/errno.h>
#include <linux/types.h>

struct task_struct;

#define MAX_TRACED_CGROUPS 4096

/* A set of cgroups, sorted by id. It does not change while a filter has it. */
struct trace_cgroups {
	unsigned int count;
	struct trace_cgroup {
		u64 id;
		char *path;
	} *items;
};

#ifdef CONFIG_CGROUPS
/* These two work in any context, with preemption disabled. */
u64 trace_cgroup_of(const struct task_struct *task);
bool trace_cgroups_contain(const struct trace_cgroups *set, const struct task_struct *task);

int trace_cgroups_add(struct trace_cgroups *set, u64 id, const char *path);
void trace_cgroups_free(struct trace_cgroups *set);

/* These look in the cgroup namespace of the calling task. Paths are as in /proc/PID/cgroup. */
int trace_cgroup_find(const char *path, u64 *id);
bool trace_cgroup_get_path(u64 id, char *path, size_t size);
#else
static inline u64 trace_cgroup_of(const struct task_struct *task) { return 0; }
static inline bool trace_cgroups_contain(const struct trace_cgroups *set,
					 const struct task_struct *task) { return false; }
static inline void trace_cgroups_free(struct trace_cgroups *set) { }
static inline int trace_cgroup_find(const char *path, u64 *id) { return -ENOENT; }
static inline bool trace_cgroup_get_path(u64 id, char *path, size_t size) { return false; }
#endif

#endif /* _TRACE_LIB_CGROUPS_H */
