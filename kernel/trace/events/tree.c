// SPDX-License-Identifier: GPL-2.0
/*
 * The folders under events/. eventfs makes their inodes only when someone
 * looks, and knows a folder by one pointer: an event's file, or a group. That
 * has a reference for as long as eventfs knows the folder, which an open file
 * prolongs; so it can always be asked whether it is gone.
 */
#include <linux/hashtable.h>
#include <linux/slab.h>
#include <linux/stringhash.h>
#include <linux/tracefs.h>

#include "core/record_types.h"
#include "events/files.h"
#include "events/internal.h"
#include "fs/control.h"

/* The files of one kind of folder, as eventfs wants them. */
struct dir_kind {
	struct eventfs_entry entries[MAX_EVENT_DIR_FILES];
	int count;
};

static struct dir_kind event_folder, builtin_folder, system_folder, root_folder;

DECLARE_WAIT_QUEUE_HEAD(event_pollers);

/* Of all instances, by group_key(). */
static DEFINE_HASHTABLE(groups, 9);

static const struct trace_file *row_named(const struct trace_file *row, const char *name)
{
	while (strcmp(row->name, name))
		row++;
	return row;
}

static int open_row(struct file *file, const struct trace_file *table, struct trace_array *tr,
		    void *data, const bool *gone)
{
	struct trace_node node = {
		.file = row_named(table, file_dentry(file)->d_name.name),
		.tr = tr, .cpu = RB_ALL_CPUS, .data = data, .gone = gone,
	};
	int err = node.file->flags & FILE_NO_LOCKDOWN ? 0 : trace_fs_lockdown();

	guard(mutex)(&trace_mutex);
	return err ?: *gone ? -ENODEV : trace_fs_ctl_open(file, &node);
}

static int open_in_event(struct inode *inode, struct file *file)
{
	struct trace_event_file *event = inode->i_private;

	return open_row(file, event_dir_files, event->tr, event, &event->gone);
}

static int open_in_group(struct inode *inode, struct file *file)
{
	struct event_group *group = inode->i_private;

	return open_row(file, group->name ? event_system_files : event_root_files, group->tr, group,
			&group->gone);
}

static const struct file_operations event_fops = TRACE_FS_CTL_FOPS(open_in_event);
static const struct file_operations group_fops = TRACE_FS_CTL_FOPS(open_in_group);

/* eventfs calls these without trace_mutex, so they look at nothing that can go away. */

static int event_has(const char *name, umode_t *mode, void **data,
		     const struct file_operations **fops)
{
	const struct trace_file *row = row_named(event_dir_files, name);

	*mode = trace_fs_mode(row);
	*fops = row->fops ?: &event_fops;
	return 1;
}

static int builtin_has(const char *name, umode_t *mode, void **data,
		       const struct file_operations **fops)
{
	const struct trace_event_file *file = *data;
	int type = file->call->event.type;

	event_has(name, mode, data, fops);
	if (!strcmp(name, "inject"))
		return type == RECORD_PRINT || type == RECORD_FUNCTION;
	return !(*mode & 0200) || (type == RECORD_PRINT && !strcmp(name, "trigger"));
}

static int group_has(const char *name, umode_t *mode, void **data,
		     const struct file_operations **fops)
{
	const struct event_group *group = *data;

	*mode = trace_fs_mode(row_named(group->name ? event_system_files : event_root_files, name));
	*fops = &group_fops;
	return !group->name || strcmp(group->name, "ftrace");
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
		if (group->tr == tr && (name ? group->name && !strcmp(group->name, name) : !group->name))
			return group;
	return NULL;
}

/* The folder of a system, in @root, or else events/ itself, which locks the instance's folder. */
static struct event_group *make_group(struct trace_array *tr, struct event_group *root,
				      const char *name)
{
	struct event_group *group = kzalloc(sizeof(*group), GFP_KERNEL);
	struct eventfs_inode *folder = NULL;

	if (!group)
		return NULL;
	group->tr = tr;
	group->name = kstrdup_const(name, GFP_KERNEL);
	refcount_set(&group->refs, 2);

	if (!root)
		folder = eventfs_create_events_dir("events", trace_fs_dir(tr), root_folder.entries,
						   root_folder.count, group);
	else if (group->name)
		folder = eventfs_create_dir(name, root->dir, system_folder.entries,
					    system_folder.count, group);
	if (IS_ERR_OR_NULL(folder)) {
		kfree_const(group->name);
		kfree(group);
		return NULL;
	}
	group->dir = folder;
	return group;
}

static struct event_group *add_group(struct event_group *group)
{
	if (group)
		hash_add(groups, &group->link, group_key(group->tr, group->name));
	return group;
}

static void forget_group(struct event_group *group)
{
	WRITE_ONCE(group->gone, true);
	hash_del(&group->link);
	release_group(NULL, group);
}

/* Does nothing before the instance has its directories. */
int event_dir_add(struct trace_event_file *file)
{
	const struct dir_kind *kind = event_can_enable(file->call) ? &event_folder : &builtin_folder;
	const char *system = event_system(file->call);
	struct event_group *group = find_group(file->tr, system);
	struct eventfs_inode *folder;

	if (!group) {
		struct event_group *root = find_group(file->tr, NULL);

		if (!root)
			return 0;
		group = add_group(make_group(file->tr, root, system));
		if (!group)
			return -ENOMEM;
	}
	group->members++;
	folder = eventfs_create_dir(trace_event_name(file->call), group->dir, kind->entries,
				    kind->count, file);
	if (IS_ERR(folder))
		return PTR_ERR(folder);
	file->dir = folder;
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
	forget_group(group);
}

static void __init describe(struct dir_kind *kind, const struct trace_file *row,
			    eventfs_callback has, eventfs_release release)
{
	for (; row->name; row++)
		kind->entries[kind->count++] = (struct eventfs_entry){ row->name, has };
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
			forget_group(group);
}

static int populate(struct trace_array *tr)
{
	struct event_group *root = make_group(tr, NULL, NULL);
	struct trace_event_file *file;

	guard(mutex)(&trace_mutex);
	if (!add_group(root))
		return -ENOMEM;
	for_each_event_file(file, tr) {
		int err = event_dir_add(file);

		/* The groups would not count the remaining events, which may yet be removed. */
		if (err) {
			depopulate(tr);
			return err;
		}
	}
	return 0;
}

/* The events have lost their filters, so a system's folder no longer shows what they were. */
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
	.files = (const struct trace_file[]){ {} },
	.populate = populate,
	.depopulate = depopulate,
	.help = "  events/SYSTEM/EVENT/\n"
		"\t\tenable: 0 or 1. A system's folder, and events/, have one for all in them.\n"
		"\t\tformat, id: the record's layout and number.\n"
		"\t\tfilter: keep a record only if, say, pid > 1 && comm ~ \"ba*\". 0 removes it.\n"
		"\t\ttrigger: [!]ACTION[:COUNT] [if FILTER], where ACTION is traceon, traceoff,\n"
		"\t\tstacktrace, snapshot, enable_event:SYSTEM:EVENT or disable_event:SYSTEM:EVENT.\n",
};

static int __init event_tree_init(void)
{
	describe(&event_folder, event_dir_files, event_has, release_event);
	describe(&builtin_folder, event_dir_files, builtin_has, release_event);
	describe(&system_folder, event_system_files, group_has, release_group);
	describe(&root_folder, event_root_files, group_has, release_group);
	return trace_fs_register(&event_tree);
}
subsys_initcall(event_tree_init);
