// SPDX-License-Identifier: GPL-2.0
/*
 * Looking up the files that uprobes are to be in. That may wait for a server or
 * an automounter, so it is done for a whole write before trace_mutex is taken.
 * So is trying the probes that must be set at once, lest one fail after the commit.
 */
#include <linux/hashtable.h>
#include <linux/namei.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "dynevents/probes/uprobe.h"

struct probe_paths {
	DECLARE_HASHTABLE(by_name, 6);

	/* The place that failed its trial, if @err is set. */
	int err;
	struct uprobe_place failed;
	struct refusal why;
};

struct path_entry {
	struct hlist_node link;
	struct probe_path file;
	char name[];
};

static u32 key_of(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

int probe_path_lookup(struct probe_path *file, const char *name)
{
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
	const struct path_entry *found;

	if (files)
		hash_for_each_possible(files->by_name, found, link, key_of(name))
			if (!strcmp(found->name, name))
				return &found->file;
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

static struct probe_path *find_once(struct probe_paths **files, const char *name)
{
	const struct probe_path *known = probe_paths_find(*files, name);
	struct path_entry *found;

	if (known)
		return (struct probe_path *)known;
	if (!*files)
		*files = kzalloc(sizeof(**files), GFP_KERNEL_ACCOUNT);
	found = *files ? kmalloc(struct_size(found, name, strlen(name) + 1), GFP_KERNEL_ACCOUNT) : NULL;
	if (!found)
		return NULL;
	memcpy(found->name, name, strlen(name) + 1);
	hash_add((*files)->by_name, &found->link, key_of(name));
	return probe_path_lookup(&found->file, name) ? NULL : &found->file;
}

bool probe_paths_add(void **prepared, char *line)
{
	struct probe_paths **files = (struct probe_paths **)prepared;
	char *head, *place, *colon;
	struct probe_path *file;

	line = dynevent_trim(line);
	if (!probe_is_uprobe_def(line))
		return true;
	head = dynevent_next_word(&line);
	place = dynevent_next_word(&line);
	colon = strrchr(place, ':');
	if (!colon)
		return true;
	*colon = '\0';
	file = find_once(files, place);
	*colon = ':';
	if (!file)
		return false;

	(*files)->err = probe_uprobe_try_def(head, place, file, &(*files)->failed, &(*files)->why);
	/* The name has to outlast the line. */
	(*files)->failed.file = container_of(file, struct path_entry, file)->name;
	return !(*files)->err && !fatal_signal_pending(current);
}

void probe_paths_free(void *prepared)
{
	struct probe_paths *files = prepared;
	struct path_entry *found;
	struct hlist_node *next;
	int bucket;

	hash_for_each_safe(files->by_name, bucket, next, found, link) {
		probe_path_put(&found->file);
		kfree(found);
	}
	kfree(files);
}
