// SPDX-License-Identifier: GPL-2.0
/* The tracefs directory tree: each instance's files, instances/, README and error_log. */
#include <linux/debugfs.h>
#include <linux/fs_context.h>
#include <linux/mount.h>
#include <linux/slab.h>
#include <linux/tracefs.h>

#include "core/deferred.h"
#include "trace.h"
#include "fs/control.h"

struct tree {
	struct dentry *dir;
	struct list_head nodes;
};

struct tree_node {
	struct trace_node node;
	struct dentry *dentry;
	struct list_head link;
};

static struct instance_part tree_part;
static struct dentry *instances_dir;
static LIST_HEAD(tables);

int __init trace_fs_register(struct trace_files *set)
{
	list_add_tail(&set->link, &tables);
	return 0;
}

struct dentry *trace_fs_dir(struct trace_array *tr)
{
	return ((struct tree *)instance_part(tr, &tree_part))->dir;
}

struct dentry *trace_fs_stat_dir(void)
{
	static struct dentry *dir;

	if (!dir)
		dir = tracefs_create_dir("trace_stat", NULL);
	return dir;
}

struct dentry *trace_fs_create_node(struct dentry *dir, const char *name, struct trace_node *node)
{
	return tracefs_create_file(name, trace_fs_mode(node->file, rb_is_backup(node->tr->rb)), dir,
				   node, node->file->fops ?: &trace_fs_ctl_fops);
}

int trace_fs_create(struct dentry *dir, const char *name, const struct trace_node *node)
{
	struct tree *tree = instance_part(node->tr, &tree_part);
	struct tree_node *entry = kmalloc(sizeof(*entry), GFP_KERNEL);

	if (!entry)
		return -ENOMEM;
	entry->node = *node;
	list_add(&entry->link, &tree->nodes);
	entry->dentry = trace_fs_create_node(dir, name, &entry->node);
	return entry->dentry ? 0 : -ENOMEM;
}

struct inode *trace_fs_inode(struct trace_array *tr, const struct trace_file *file)
{
	struct tree *tree = instance_part(tr, &tree_part);
	struct tree_node *entry;

	list_for_each_entry(entry, &tree->nodes, link)
		if (entry->node.file == file)
			return d_inode(entry->dentry);
	return NULL;
}

static bool file_belongs(const struct trace_file *file, const struct trace_array *tr, int cpu)
{
	if ((tr->name && (file->flags & FILE_TOP_ONLY)) || !trace_fs_mode(file, rb_is_backup(tr->rb)))
		return false;
	if (file->flags & (rb_is_persistent(tr->rb) ? FILE_SNAPSHOT : FILE_PERSISTENT))
		return false;
	if (cpu == RB_ALL_CPUS)
		return !(file->flags & FILE_CPU_ONLY);
	return file->flags & (FILE_PER_CPU | FILE_CPU_ONLY);
}

/* Creates the rows of @files that belong in @dir. That may be NULL only for the top level itself. */
static int create_rows(struct trace_array *tr, struct dentry *dir, const struct trace_file *file,
		       int cpu)
{
	int err = 0;

	for (; file && file->name && !err; file++)
		if (file_belongs(file, tr, cpu))
			err = trace_fs_create(dir, file->name,
					      &(struct trace_node){ file, tr, cpu, file->data });
	return err;
}

int trace_fs_fill_subdir(struct trace_array *tr, struct dentry *dir, const struct trace_file *files)
{
	return dir ? create_rows(tr, dir, files, RB_ALL_CPUS) : -ENOMEM;
}

static int fill_dir(struct trace_array *tr, struct dentry *dir, int cpu)
{
	struct trace_files *set;
	int err = 0;

	list_for_each_entry(set, &tables, link)
		err = err ?: create_rows(tr, dir, set->files, cpu);
	return err;
}

static bool populates(const struct trace_files *set, const struct trace_array *tr)
{
	return set->in_backup || !rb_is_backup(tr->rb);
}

static int fill_tree(struct trace_array *tr, struct dentry *dir)
{
	struct dentry *per_cpu = tracefs_create_dir("per_cpu", dir);
	int err = per_cpu ? fill_dir(tr, dir, RB_ALL_CPUS) : -ENOMEM;
	struct trace_files *set;
	int cpu;

	for_each_possible_cpu(cpu) {
		struct dentry *cpu_dir;
		char name[16];

		if (err)
			return err;
		snprintf(name, sizeof(name), "cpu%d", cpu);
		cpu_dir = tracefs_create_dir(name, per_cpu);
		err = cpu_dir ? fill_dir(tr, cpu_dir, cpu) : -ENOMEM;
	}
	list_for_each_entry(set, &tables, link)
		if (!err && set->populate && populates(set, tr))
			err = set->populate(tr);
	return err;
}

struct tree_removal {
	struct trace_deferred step;
	struct tree tree;
};

/*
 * A deferred step: removal takes each directory's inode lock, which readdir holds while
 * it copies to user space, so it cannot run under trace_mutex.
 */
static int free_tree(struct trace_deferred *step, int failure)
{
	struct tree *tree = &container_of(step, struct tree_removal, step)->tree;
	struct tree_node *node, *next;

	tracefs_remove(tree->dir);
	/* A concurrent open looks at its node under trace_mutex. */
	guard(mutex)(&trace_mutex);
	list_for_each_entry_safe(node, next, &tree->nodes, link)
		kfree(node);
	return 0;
}

static void remove_tree(struct trace_array *tr)
{
	struct tree *tree = instance_part(tr, &tree_part);
	struct tree_removal *removal = trace_defer_alloc(struct tree_removal);
	static const bool gone = true;
	struct trace_files *set;
	struct tree_node *node;

	list_for_each_entry_reverse(set, &tables, link)
		if (set->depopulate && populates(set, tr))
			set->depopulate(tr);
	list_for_each_entry(node, &tree->nodes, link)
		node->node.gone = &gone;
	removal->tree.dir = tree->dir;
	INIT_LIST_HEAD(&removal->tree.nodes);
	list_splice(&tree->nodes, &removal->tree.nodes);
	trace_defer_add(&removal->step, free_tree);
}

static int init_tree(struct trace_array *tr)
{
	struct tree *tree = instance_part(tr, &tree_part);

	INIT_LIST_HEAD(&tree->nodes);
	return 0;
}

static int create_tree(struct trace_array *tr)
{
	struct tree *tree = instance_part(tr, &tree_part);

	/* Creating a file takes its directory's inode lock. */
	lockdep_assert_not_held(&trace_mutex);
	if (!tr->name)
		return fill_tree(tr, NULL);

	tree->dir = tracefs_create_dir(tr->name, instances_dir);
	if (!tree->dir)
		return trace_fs_lockdown() ? -EINVAL : -ENOMEM;
	return fill_tree(tr, tree->dir);
}

static struct instance_part tree_part = {
	.size = sizeof(struct tree),
	.init = init_tree,
	.create_files = create_tree,
	.exit = remove_tree,
};

static int refuse_instance(const char *name, int err, const char *reason)
{
	trace_log_add(&trace_top_level.errors, "instances", reason, name, strlen(name), 0);
	return err;
}

static int instance_mkdir(const char *name)
{
	struct trace_array *tr = trace_instance_create(name, NULL, false);
	int err = PTR_ERR_OR_ZERO(tr);

	if (err == -ENOMEM)
		return refuse_instance(name, err, "no memory for the instance's buffer and files");
	if (err == -EEXIST)
		return refuse_instance(name, err, "the instance has just been made");
	if (err)
		return refuse_instance(name, err, "the kernel is locked down");
	trace_instance_put(tr);
	return 0;
}

static int remove_by_name(const char *name)
{
	struct refusal why = {};
	struct trace_array *tr;
	int err;

	guard(mutex)(&trace_mutex);
	tr = trace_instance_find(name);
	if (!tr)
		return refuse_instance(name, -ENODEV, "the instance has just been removed");
	err = trace_instance_remove(tr, &why);
	return err ? refuse_instance(name, err, why.text) : 0;
}

/* The directory must be gone when this returns, because the VFS then deletes what is left. */
static int instance_rmdir(const char *name)
{
	return trace_defer_finish(remove_by_name(name));
}

static struct vfsmount *mount_in_debugfs(struct dentry *where, void *unused)
{
	struct file_system_type *type = get_fs_type("tracefs");
	struct fs_context *context;
	struct vfsmount *mount;

	if (!type)
		return NULL;
	context = fs_context_for_submount(type, where);
	put_filesystem(type);
	if (IS_ERR(context))
		return NULL;
	context->source = kstrdup("tracefs", GFP_KERNEL);
	mount = fc_mount(context);
	put_fs_context(context);
	return IS_ERR(mount) ? NULL : trace_automounted(mount);
}

static int __init tree_init(void)
{
	struct trace_array *tr;
	int err;

	if (trace_fs_lockdown()) {
		pr_warn("tracing: the kernel is locked down, so tracefs stays empty\n");
		return 0;
	}
	instances_dir = tracefs_create_instance_dir("instances", NULL, instance_mkdir,
						    instance_rmdir);
	if (!instances_dir)
		return -ENOMEM;
	debugfs_create_automount("tracing", NULL, mount_in_debugfs, NULL);
	err = trace_part_register(&tree_part);
	/* Drivers and user space start later, so the list of instances cannot change. */
	for_each_instance(tr)
		err = err ?: create_tree(tr);
	return err ?: rv_init_interface();
}
fs_initcall(tree_init);

/* README is generated from the tables, so it names only the files that this kernel has. */
static int show_readme(struct seq_file *m, const struct trace_node *node)
{
	const struct trace_file *file;
	struct trace_files *set;

	seq_puts(m, "To trace function calls:  echo function > current_tracer; cat trace\n"
		    "To trace an event:        echo sched_switch > set_event; cat trace_pipe\n"
		    "When a write is refused:  cat error_log\n"
		    "To let others trace:      mount -o remount,OPTIONS /sys/kernel/tracing\n"
		    "                          with [uid=<uid>] [gid=<gid>] [mode=<mode>]\n\n"
		    "  instances/\n\t\tmkdir here makes a tracer with its own buffer and settings.\n");
	list_for_each_entry(set, &tables, link)
		for (file = set->files; file && file->name; file++)
			if (file->help)
				seq_printf(m, "  %s%s\n\t\t%s\n",
					   file->flags & FILE_CPU_ONLY ? "per_cpu/cpuN/" : "",
					   file->name, file->help);
	list_for_each_entry(set, &tables, link)
		if (set->help)
			seq_puts(m, set->help);
	if (IS_ENABLED(CONFIG_RV))
		seq_puts(m, "  rv/\n\t\tRuntime verification: monitors that check events against a model.\n");
	return 0;
}

static int show_errors(struct seq_file *m, const struct trace_node *node)
{
	trace_log_show(&node->tr->errors, m);
	return 0;
}

static void clear_errors(const struct trace_node *node)
{
	trace_log_clear(&node->tr->errors);
}

static const struct trace_file tree_files[] = {
	{ .name = "README", .flags = FILE_TOP_ONLY, .show = show_readme },
	{
		.name = "error_log", .flags = FILE_BACKUP_RW, .show = show_errors, .clear = clear_errors,
		.help = "The reasons for the latest refusals. Truncate it to forget them.",
	},
	{}
};
TRACE_FILES(tree_files);
