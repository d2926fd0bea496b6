// SPDX-License-Identifier: GPL-2.0
/*
 * Looking up the files of uprobes. A lookup may wait for a file server or an automounter, so
 * all lookups of a write are done before trace_mutex is taken. Probes that will be armed
 * immediately are also tested then, so that they do not fail after the commit.
 */
#include <linux/hashtable.h>
#include <linux/namei.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "dynevents/probes/uprobe.h"

struct probe_paths {
	DECLARE_HASHTABLE(by_name, 6);

	/* If @err is set, the place whose test failed, and the reason. */
	int err;
	struct uprobe_place failed;
	struct refusal why;
};

struct path_entry {
	struct hlist_node link;
	struct probe_path file;
	char name[];
};

static u32 name_hash(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

int probe_path_lookup(struct probe_path *file, const char *name)
{
	lockdep_assert_not_held(&trace_mutex);
	*file = (struct probe_path){};
	file->err = kern_path(name, LOOKUP_FOLLOW, &file->path);
	if (!file->err && d_is_reg(file->path.dentry))
		file->inode = d_real_inode(file->path.dentry);
	return file->err ?: file->inode ? 0 : -EINVAL;
}

void probe_path_put(struct probe_path *file)
{
	if (!file->err)
		path_put(&file->path);
}

const struct probe_path *probe_paths_find(const struct probe_paths *files, const char *name)
{
	const struct path_entry *entry;

	if (files)
		hash_for_each_possible(files->by_name, entry, link, name_hash(name))
			if (!strcmp(entry->name, name))
				return &entry->file;
	return NULL;
}

int probe_paths_check(const struct probe_paths *files, const struct uprobe_place *at,
		      struct refusal *why)
{
	if (!files || !files->err || strcmp(at->file, files->failed.file) ||
	    at->offset != files->failed.offset || at->counter != files->failed.counter)
		return 0;
	return refuse_at(why, at->file, files->err, "%s", files->why.text);
}

static struct probe_path *lookup_cached(struct probe_paths **files, const char *name)
{
	const struct probe_path *known = probe_paths_find(*files, name);
	struct path_entry *entry;

	if (known)
		return (struct probe_path *)known;
	if (!*files)
		*files = kzalloc(sizeof(**files), GFP_KERNEL_ACCOUNT);
	entry = *files ? kmalloc(struct_size(entry, name, strlen(name) + 1), GFP_KERNEL_ACCOUNT) : NULL;
	if (!entry)
		return NULL;
	memcpy(entry->name, name, strlen(name) + 1);
	hash_add((*files)->by_name, &entry->link, name_hash(name));
	return probe_path_lookup(&entry->file, name) ? NULL : &entry->file;
}

bool probe_paths_add(void **prepared, char *text)
{
	struct probe_paths **files = (struct probe_paths **)prepared;
	char *head, *place, *colon;
	struct probe_path *file;

	text = dynevent_trim(text);
	if (!probe_is_of_kind(&probe_uprobe_kind, text))
		return true;
	head = dynevent_next_word(&text);
	place = dynevent_next_word(&text);
	colon = strrchr(place, ':');
	if (!colon)
		return true;
	*colon = '\0';
	file = lookup_cached(files, place);
	*colon = ':';
	if (!file)
		return false;

	(*files)->err = probe_uprobe_try_def(head, place, file, &(*files)->failed, &(*files)->why);
	/* Point to a copy of the name that outlives @text. */
	(*files)->failed.file = container_of(file, struct path_entry, file)->name;
	return !(*files)->err && !fatal_signal_pending(current);
}

void probe_paths_free(void *prepared)
{
	struct probe_paths *files = prepared;
	struct path_entry *entry;
	struct hlist_node *next;
	int bucket;

	hash_for_each_safe(files->by_name, bucket, next, entry, link) {
		probe_path_put(&entry->file);
		kfree(entry);
	}
	kfree(files);
}
