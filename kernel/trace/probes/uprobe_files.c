// SPDX-License-Identifier: GPL-2.0
/*
 * Looking up the files that uprobes are to be in. That may wait for a server or
 * an automounter, so it is done for a whole write before trace_mutex is taken.
 */
#include <linux/hashtable.h>
#include <linux/namei.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "probes/uprobe.h"

struct found_files {
	DECLARE_HASHTABLE(by_name, 6);
};

struct found_name {
	struct hlist_node link;
	struct found_file file;
	char name[];
};

static u32 key_of(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

int uprobe_file_find(struct found_file *file, const char *name)
{
	*file = (struct found_file){};
	file->err = kern_path(name, LOOKUP_FOLLOW, &file->path);
	if (!file->err && d_is_reg(file->path.dentry))
		file->inode = d_real_inode(file->path.dentry);
	return file->err ?: file->inode ? 0 : -EINVAL;
}

void uprobe_file_put(struct found_file *file)
{
	if (!file->err)
		path_put(&file->path);
}

const struct found_file *uprobe_files_get(const struct found_files *files, const char *name)
{
	const struct found_name *found;

	if (files)
		hash_for_each_possible(files->by_name, found, link, key_of(name))
			if (!strcmp(found->name, name))
				return &found->file;
	return NULL;
}

/* The PATH of "p... PATH:OFFSET ...", or NULL. */
static const char *cut_name(char *line)
{
	char *place, *colon;

	line = dynamic_trim(line);
	if (!uprobe_is_defined_by(line))
		return NULL;
	dynamic_next_word(&line);
	place = dynamic_next_word(&line);
	colon = strrchr(place, ':');
	if (!colon)
		return NULL;
	*colon = '\0';
	return place;
}

bool uprobe_files_add(struct found_files **files, char *line)
{
	const char *name = cut_name(line);
	struct found_name *found;

	if (!name || uprobe_files_get(*files, name))
		return true;
	if (!*files)
		*files = kzalloc(sizeof(**files), GFP_KERNEL_ACCOUNT);
	found = *files ? kmalloc(struct_size(found, name, strlen(name) + 1), GFP_KERNEL_ACCOUNT) : NULL;
	if (!found)
		return false;
	memcpy(found->name, name, strlen(name) + 1);
	hash_add((*files)->by_name, &found->link, key_of(name));
	return !uprobe_file_find(&found->file, name) && !fatal_signal_pending(current);
}

void uprobe_files_free(struct found_files *files)
{
	struct found_name *found;
	struct hlist_node *next;
	int bucket;

	if (!files)
		return;
	hash_for_each_safe(files->by_name, bucket, next, found, link) {
		uprobe_file_put(&found->file);
		kfree(found);
	}
	kfree(files);
}
