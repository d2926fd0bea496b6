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

struct found_files {
	DECLARE_HASHTABLE(by_name, 6);

	/* The place that failed its trial, if @err is set. */
	int err;
	struct user_place failed;
	struct refusal why;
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

int uprobe_files_check(const struct found_files *files, const struct user_place *at,
		       struct refusal *why)
{
	if (!files || !files->err || strcmp(at->file, files->failed.file) ||
	    at->offset != files->failed.offset || at->counter != files->failed.counter)
		return 0;
	return refuse_at(why, at->file, files->err, "%s", files->why.text);
}

static struct found_file *find_once(struct found_files **files, const char *name)
{
	const struct found_file *known = uprobe_files_get(*files, name);
	struct found_name *found;

	if (known)
		return (struct found_file *)known;
	if (!*files)
		*files = kzalloc(sizeof(**files), GFP_KERNEL_ACCOUNT);
	found = *files ? kmalloc(struct_size(found, name, strlen(name) + 1), GFP_KERNEL_ACCOUNT) : NULL;
	if (!found)
		return NULL;
	memcpy(found->name, name, strlen(name) + 1);
	hash_add((*files)->by_name, &found->link, key_of(name));
	return uprobe_file_find(&found->file, name) ? NULL : &found->file;
}

bool uprobe_files_add(void **prepared, char *line)
{
	struct found_files **files = (struct found_files **)prepared;
	char *head, *place, *colon;
	struct found_file *file;

	line = dynamic_trim(line);
	if (!uprobe_is_defined_by(line))
		return true;
	head = dynamic_next_word(&line);
	place = dynamic_next_word(&line);
	colon = strrchr(place, ':');
	if (!colon)
		return true;
	*colon = '\0';
	file = find_once(files, place);
	*colon = ':';
	if (!file)
		return false;

	(*files)->err = uprobe_try_line(head, place, file, &(*files)->failed, &(*files)->why);
	/* The name has to outlast the line. */
	(*files)->failed.file = container_of(file, struct found_name, file)->name;
	return !(*files)->err && !fatal_signal_pending(current);
}

void uprobe_files_free(void *prepared)
{
	struct found_files *files = prepared;
	struct found_name *found;
	struct hlist_node *next;
	int bucket;

	hash_for_each_safe(files->by_name, bucket, next, found, link) {
		uprobe_file_put(&found->file);
		kfree(found);
	}
	kfree(files);
}
