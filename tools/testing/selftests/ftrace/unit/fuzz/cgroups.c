// SPDX-License-Identifier: GPL-2.0
/* Three cgroups, mounted on /cg, and the namespaces of the one task, which is in the last. */
#include <linux/cgroup.h>
#include <linux/magic.h>
#include <linux/pid_namespace.h>

#include "harness.h"

#define MOUNT "/cg"

static const char *const paths[] = { "/", "/my pod", "/my pod/app" };

/* A cgroup's id is its index plus 1. */
static struct group {
	struct kernfs_node node;
	struct inode inode;
	struct dentry dentry;
	struct cgroup *cgroup;
} groups[ARRAY_SIZE(paths)];

struct pid_namespace init_pid_ns;

struct pid_namespace *task_active_pid_ns(struct task_struct *task)
{
	return &init_pid_ns;
}

struct task_struct *find_task_by_pid_ns(pid_t pid, struct pid_namespace *ns)
{
	return pid == current->pid ? current : NULL;
}

struct cgroup *cgroup_get_from_id(u64 id)
{
	return id - 1 < ARRAY_SIZE(groups) ? groups[id - 1].cgroup : ERR_PTR(-ENOENT);
}

struct cgroup *cgroup_get_from_path(const char *path)
{
	return cgroup_get_from_id(match_string(paths, ARRAY_SIZE(paths), path) + 1);
}

int cgroup_path_ns(struct cgroup *cgroup, char *path, size_t size, struct cgroup_namespace *ns)
{
	return strscpy(path, paths[cgroup_id(cgroup) - 1], size);
}

struct dentry *cgroup_directory(const char *name)
{
	int i = strstarts(name, MOUNT) ? match_string(paths, ARRAY_SIZE(paths), name + strlen(MOUNT)) : -1;

	return i < 0 ? NULL : &groups[i].dentry;
}

void cgroups_boot(void)
{
	static struct super_block sb = { .s_magic = CGROUP2_SUPER_MAGIC };
	static struct nsproxy namespaces;
	static struct css_set set;

	for (int i = 0; i < ARRAY_SIZE(groups); i++) {
		struct group *group = &groups[i];
		size_t size = struct_size(group->cgroup, ancestors, i + 1);

		group->node.id = i + 1;
		group->inode.i_ino = i + 1;
		group->dentry.d_inode = &group->inode;
		group->dentry.d_sb = &sb;
		group->cgroup = memset(malloc(size), 0, size);
		group->cgroup->self.flags = CSS_NO_REF;
		group->cgroup->kn = &group->node;
		group->cgroup->level = i;
		for (int level = 0; level <= i; level++)
			group->cgroup->ancestors[level] = groups[level].cgroup;
		set.dfl_cgrp = group->cgroup;
	}
	current->cgroups = &set;
	current->nsproxy = &namespaces;
}
