// SPDX-License-Identifier: GPL-2.0
/*
 * The directories under events/. eventfs creates their inodes only on lookup, and identifies a
 * directory by one pointer: a struct trace_event_file or a struct event_group. That object
 * holds a reference for as long as eventfs knows the directory, which an open file prolongs.
 * So its @gone flag can always be read.
 */
#include <linux/hashtable.h>
#include <linux/slab.h>
#include <linux/stringhash.h>
#include <linux/tracefs.h>

#include "events/files.h"
#include "events/internal.h"
#include "fs/control.h"

/* The files of one kind of directory, in the form that eventfs takes. */
struct dir_kind {
	struct eventfs_entry entries[MAX_EVENT_DIR_FILES];
	int count;
};

static struct dir_kind event_dir, builtin_dir, system_dir, root_dir;

DECLARE_WAIT_QUEUE_HEAD(event_pollers);

/* The groups of all instances, hashed by group_key(). */
static DEFINE_HASHTABLE(groups, 9);

static const struct trace_file *find_file(const struct trace_file *def, const char *name)
{
	while (strcmp(def->name, name))
		def++;
	return def;
}

static int open_file(struct file *file, const struct trace_file *table, struct trace_array *tr,
		     void *data, const bool *gone)
{
	struct trace_node node = {
		.file = find_file(table, file_dentry(file)->d_name.name),
		.tr = tr, .cpu = RB_ALL_CPUS, .data = data, .gone = gone,
	};
	int err = node.file->flags & FILE_NO_LOCKDOWN ? 0 : trace_fs_lockdown();

	guard(mutex)(&trace_mutex);
	return err ?: *gone ? -ENODEV : trace_fs_ctl_open(file, &node);
}

static int open_in_event(struct inode *inode, struct file *file)
{
	struct trace_event_file *event = inode->i_private;

	return open_file(file, event_dir_files, event->tr, event, &event->gone);
}

static int open_in_group(struct inode *inode, struct file *file)
{
	struct event_group *group = inode->i_private;

	return open_file(file, group->name ? event_system_files : event_root_files, group->tr, group,
			 &group->gone);
}

static const struct file_operations event_fops = TRACE_FS_CTL_FOPS(open_in_event);
static const struct file_operations group_fops = TRACE_FS_CTL_FOPS(open_in_group);

/* eventfs calls these three without trace_mutex, so they use nothing that can be freed. */

static int event_lookup(const char *name, umode_t *mode, void **data,
			const struct file_operations **fops)
{
	const struct trace_file *def = find_file(event_dir_files, name);
	const struct trace_event_file *file = *data;

	*mode = trace_fs_mode(def, file->in_backup);
	*fops = def->fops ?: &event_fops;
	return *mode && (!(def->flags & FILE_TYPED_EVENT) || file->is_typed);
}

static int builtin_lookup(const char *name, umode_t *mode, void **data,
			  const struct file_operations **fops)
{
	const struct trace_event_file *file = *data;
	int type = file->call->event.type;

	if (!event_lookup(name, mode, data, fops))
		return 0;
	if (!strcmp(name, "inject"))
		return type == RECORD_PRINT || type == RECORD_FUNCTION;
	return !(*mode & 0200) || (type == RECORD_PRINT && !strcmp(name, "trigger"));
}

static int group_lookup(const char *name, umode_t *mode, void **data,
			const struct file_operations **fops)
{
	const struct event_group *group = *data;

	*mode = trace_fs_mode(find_file(group->name ? event_system_files : event_root_files, name),
			      group->in_backup);
	*fops = &group_fops;
	return *mode && (!group->name || strcmp(group->name, "ftrace"));
}

static void release_event(const char *name, void *file)
{
	event_file_put(file);
}

static void release_group(const char *name, void *data)
{
	struct event_group *group = data;

	if (!refcount_dec_and_test(&group->refs))
		return;
	kfree_const(group->name);
	kfree(group->filter);
	kfree(group);
}

static u32 group_key(const struct trace_array *tr, const char *name)
{
	return full_name_hash(tr, name ?: "", name ? strlen(name) : 0);
}

static struct event_group *find_group(struct trace_array *tr, const char *name)
{
	struct event_group *group;

	hash_for_each_possible(groups, group, link, group_key(tr, name))
		if (group->tr == tr &&
		    (name ? group->name && !strcmp(group->name, name) : !group->name))
			return group;
	return NULL;
}

/*
 * Create the directory of system @name in @root. With a NULL @root, create events/ itself,
 * which takes the inode lock of the instance's directory.
 */
static struct event_group *create_group(struct trace_array *tr, struct event_group *root,
					const char *name)
{
	struct event_group *group = kzalloc(sizeof(*group), GFP_KERNEL);
	struct eventfs_inode *dir = NULL;

	if (!group)
		return NULL;
	group->tr = tr;
	group->in_backup = rb_is_backup(tr->rb);
	group->name = kstrdup_const(name, GFP_KERNEL);
	refcount_set(&group->refs, 2);

	if (!root)
		dir = eventfs_create_events_dir("events", trace_fs_dir(tr), root_dir.entries,
						root_dir.count, group);
	else if (group->name)
		dir = eventfs_create_dir(name, root->dir, system_dir.entries,
					 system_dir.count, group);
	if (IS_ERR_OR_NULL(dir)) {
		kfree_const(group->name);
		kfree(group);
		return NULL;
	}
	group->dir = dir;
	return group;
}

static struct event_group *add_group(struct event_group *group)
{
	if (group)
		hash_add(groups, &group->link, group_key(group->tr, group->name));
	return group;
}

static void remove_group(struct event_group *group)
{
	WRITE_ONCE(group->gone, true);
	hash_del(&group->link);
	release_group(NULL, group);
}

/* Does nothing before the instance has its directories. */
int event_dir_add(struct trace_event_file *file)
{
	const struct dir_kind *kind = event_can_enable(file->call) ? &event_dir : &builtin_dir;
	const char *system = event_system(file->call);
	struct event_group *group = find_group(file->tr, system);
	struct eventfs_inode *dir;

	file->in_backup = rb_is_backup(file->tr->rb);
#ifdef CONFIG_DEBUG_INFO_BTF
	file->is_typed = file->call->class->name;
#endif
	lockdep_assert_held(&trace_mutex);
	if (!group) {
		struct event_group *root = find_group(file->tr, NULL);

		if (!root)
			return 0;
		group = add_group(create_group(file->tr, root, system));
		if (!group)
			return -ENOMEM;
	}
	group->members++;
	dir = eventfs_create_dir(trace_event_name(file->call), group->dir, kind->entries,
				 kind->count, file);
	if (IS_ERR(dir))
		return PTR_ERR(dir);
	file->dir = dir;
	refcount_inc(&file->refs);
	return 0;
}

void event_dir_remove(struct trace_event_file *file)
{
	struct event_group *group = find_group(file->tr, event_system(file->call));

	if (!group)
		return;
	eventfs_remove_dir(file->dir);
	wake_up_all(&event_pollers);
	if (--group->members)
		return;
	eventfs_remove_dir(group->dir);
	remove_group(group);
}

static void __init init_dir_kind(struct dir_kind *kind, const struct trace_file *def,
				 eventfs_callback lookup, eventfs_release release)
{
	for (; def->name; def++)
		kind->entries[kind->count++] = (struct eventfs_entry){ def->name, lookup };
	kind->entries[0].release = release;
}

static void depopulate(struct trace_array *tr)
{
	struct event_group *group = find_group(tr, NULL);
	struct hlist_node *next;
	int bucket;

	if (!group)
		return;
	eventfs_remove_events_dir(group->dir);
	hash_for_each_safe(groups, bucket, next, group, link)
		if (group->tr == tr)
			remove_group(group);
}

static int populate(struct trace_array *tr)
{
	struct event_group *root = create_group(tr, NULL, NULL);
	struct trace_event_file *file;

	guard(mutex)(&trace_mutex);
	if (!add_group(root))
		return -ENOMEM;
	for_each_event_file(file, tr) {
		int err = event_dir_add(file);

		/*
		 * Remove the whole tree. The groups do not count the remaining events, so
		 * removing one of those later would corrupt their counts.
		 */
		if (err) {
			depopulate(tr);
			return err;
		}
	}
	return 0;
}

/* After a reset has removed the events' filters, the systems' filter files must not show them. */
void event_clear_system_filters(struct trace_array *tr)
{
	struct event_group *group;
	int bucket;

	hash_for_each(groups, bucket, group, link) {
		if (group->tr == tr) {
			kfree(group->filter);
			group->filter = NULL;
		}
	}
}

static struct trace_files event_tree = {
	.populate = populate,
	.depopulate = depopulate,
	.in_backup = true,
	.help = "  events/SYSTEM/EVENT/\n"
		"\t\tenable: 0 or 1. The one in a system's directory, or in events/, sets all below.\n"
		"\t\tformat, id: the record's layout and number.\n"
		"\t\tfilter: keep a record only if, say, pid > 1 && comm ~ \"ba*\". 0 removes it.\n"
		"\t\ttrigger: [!]ACTION[:COUNT] [if FILTER], where ACTION is traceon, traceoff,\n"
		"\t\tstacktrace, snapshot, enable_event:SYSTEM:EVENT or disable_event:SYSTEM:EVENT.\n",
};

static int __init event_tree_init(void)
{
	init_dir_kind(&event_dir, event_dir_files, event_lookup, release_event);
	init_dir_kind(&builtin_dir, event_dir_files, builtin_lookup, release_event);
	init_dir_kind(&system_dir, event_system_files, group_lookup, release_group);
	init_dir_kind(&root_dir, event_root_files, group_lookup, release_group);
	return trace_fs_register(&event_tree);
}
subsys_initcall(event_tree_init);
