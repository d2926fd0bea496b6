/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files of /sys/kernel/tracing, and the code that handles input for all of them.
 *
 * A file is described by a struct trace_file in a table, which says how to show it and
 * how to parse one value or one item of a list. control.c, list.c and draft.c do the rest
 * for all files: blanks, line ends, encodings, comments, words split across writes,
 * concurrent writers, and reporting to error_log.
 *
 * The items written to a list are collected in a draft, which is a transaction
 * (core/transaction.h). Committing it applies all of them at once. A refused write aborts
 * it, and so changes nothing.
 *
 * Every refusal is logged with a reason. If a handler gives none, its errno is described
 * instead. A file with its own file_operations is opened by trace_fs_open(), which does
 * the same, and those operations return errors only through trace_fs_refuse() or
 * trace_fs_result().
 */
#ifndef _TRACE_FS_FS_H
#define _TRACE_FS_FS_H

#include <linux/fs.h>
#include <linux/init.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>

#include "core/instance.h"

#define MAX_ITEM	4096	/* bytes in a value, a word or a line */
#define MAX_LIST_INPUT	SZ_16M	/* bytes written to a list between open and close */

/* One occurrence of a struct trace_file: in one instance, and perhaps for one CPU. */
struct trace_node {
	const struct trace_file *file;
	struct trace_array *tr;
	int cpu;		/* RB_ALL_CPUS outside per_cpu/ */
	void *data;		/* @file->data, unless the node was created with its own */
	const bool *gone;	/* if not NULL, becomes true when the object at @data is removed */
};

/**
 * struct input - a write in progress
 * @node: the file that is written
 * @text: the value, word or line, without surrounding blanks. A handler may modify
 *	  it, and may point the refusal's position into it.
 * @why: for refuse(). If a handler leaves it empty, the errno is described instead.
 * @txn: for a list, its draft: the transaction that the items are added to
 * @theirs: another writer has already committed this item. It is replayed only so
 *	    that this writer's deferred O_TRUNC does not remove it.
 * @accepted: this open file has accepted a value, so a blank line after it is no error
 */
struct input {
	struct trace_node node;
	char *text;
	struct refusal why;
	struct trace_txn txn;
	bool theirs;
	bool accepted;
};

/**
 * struct list_ops - operations of a file that takes a list
 * @prepare: optional: given all the text that is about to be parsed, do the work that
 *	     must not be done under trace_mutex. The result becomes in->txn.prepared.
 * @unprepare: free a non-NULL result of @prepare, also without trace_mutex
 * @begin: optional: start the transaction in->txn. If @replace, the file was opened
 *	   with O_TRUNC, and the transaction must empty the list.
 * @resolve: optional, for words whose meaning depends on the writing task: return the
 *	     text that @add gets instead of in->text, or an ERR_PTR. The caller frees it.
 * @add: add in->text to in->txn. If it refuses, the transaction is aborted, and is
 *	 later rebuilt from the items of the writes that were accepted.
 * @unfinished: with @immediate, whether a word at the very end of a write may be
 *		the start of a longer one. Without @immediate, it always may.
 * @immediate: commit the transaction after each write. Otherwise it is committed
 *	       once, at the last close, which suits lists that are slow to apply.
 *	       Such lists must set @defer_trunc.
 * @defer_trunc: for a list that traces more when it is empty, not less. O_TRUNC does
 *		 not empty it at the open, but with the first commit or at the close.
 * @kernel_adds: the kernel adds items of its own, which cannot be replayed. So a
 *		 deferred O_TRUNC takes effect with the next item from any writer.
 * @lines: each line is one item, and '#' is special only at its start.
 *	   Otherwise blanks separate the items, except before a '[': "name [module]".
 * @none: a line that the file shows when it is empty, and so ignores as input
 */
struct list_ops {
	void *(*prepare)(const struct trace_node *node, const char *text, size_t len);
	void (*unprepare)(void *prepared);
	int (*begin)(struct input *in, bool replace);
	char *(*resolve)(struct input *in);
	int (*add)(struct input *in);
	bool (*unfinished)(struct input *in);
	bool immediate;
	bool defer_trunc;
	bool kernel_adds;
	bool lines;
	const char *none;
};

enum {
	FILE_TOP_ONLY	= BIT(0),	/* not in instances/ */
	FILE_PER_CPU	= BIT(1),	/* also in per_cpu/cpuN/ */
	FILE_CPU_ONLY	= BIT(2),	/* only in per_cpu/cpuN/ */
	FILE_PERSISTENT	= BIT(3),	/* only in an instance in reserved memory */
	FILE_SNAPSHOT	= BIT(4),	/* never in an instance in reserved memory */
	FILE_NO_LOCKDOWN	= BIT(5),	/* an event's file that opens under lockdown too */
	FILE_TYPED_EVENT	= BIT(6),	/* an event's file, if BTF describes the event */
	FILE_BACKUP	= BIT(7),	/* also in a backup instance, where it can only be read */
	FILE_BACKUP_RW	= BIT(8),	/* also in a backup instance, unchanged */
};

/**
 * struct trace_file - description of a file
 * @name: the file name
 * @help: its entry in README, after its name; further lines start with two tabs
 * @flags: FILE_* flags, which say in which directories it is created
 * @mode: permissions; needed only with @fops
 * @data: copied to each struct trace_node of this file
 * @show: print the whole content
 * @seq_ops: instead of @show, print it item by item. These take their own locks.
 * @seq_size: size of the zeroed state for @seq_ops, which trace_fs_seq_state() returns
 * @set: parse and apply one value, which is the whole of a write
 * @list: instead of @set, take a list of items
 * @clear: empty the file when it is opened with O_TRUNC
 * @fops: instead of all these, its own operations, whose open is trace_fs_open()
 * @open: optional, with @fops: prepare the open file, or refuse the open
 *
 * @show, @set, @clear, @open and @list run under trace_mutex, unless they say otherwise.
 */
struct trace_file {
	const char *name;
	const char *help;
	unsigned int flags;
	umode_t mode;
	void *data;

	int (*show)(struct seq_file *m, const struct trace_node *node);
	const struct seq_operations *seq_ops;
	size_t seq_size;
	int (*set)(struct input *in);
	const struct list_ops *list;
	void (*clear)(const struct trace_node *node);
	const struct file_operations *fops;
	int (*open)(struct file *file, const struct trace_node *node, struct refusal *why);
};

const struct trace_node *trace_fs_seq_node(struct seq_file *m);
void *trace_fs_seq_state(struct seq_file *m);

/* Parse in->text as a decimal number up to @max, or as 0 or 1. Errors are explained in in->why. */
int trace_fs_parse_uint(struct input *in, unsigned long max, unsigned long *value);
int trace_fs_parse_bool(struct input *in, bool *on);
char *trace_fs_parse_choice(struct input *in);

/* For files with their own fops: handle a write as for @set. Takes trace_mutex. */
int trace_fs_write_value(struct input *in, int (*handler)(struct input *in), const char __user *from,
			 size_t count);

/* Logs the message in error_log and returns @err. May sleep, and needs no lock. */
__printf(3, 4) int trace_fs_refuse(const struct trace_node *node, int err, const char *fmt, ...);
/*
 * Returns @result. If that is an errno, it is logged as by trace_fs_refuse(), unless it
 * only means that the call would block, was interrupted or found a closed pipe.
 */
long trace_fs_result(const struct trace_node *node, long result);

/**
 * struct trace_files - a table of files, which are created in every instance
 * @files: ends with a NULL name
 * @help: README text for the files that @populate creates
 * @populate: creates the files and directories that a table cannot describe; called
 *	      without trace_mutex
 * @depopulate: called under trace_mutex, before the instance's directory is removed
 *		with everything in it
 * @in_backup: @populate is called for a backup instance too
 * @link: in the list of all tables
 */
struct trace_files {
	const struct trace_file *files;
	const char *help;
	int (*populate)(struct trace_array *tr);
	void (*depopulate)(struct trace_array *tr);
	bool in_backup;
	struct list_head link;
};

int trace_fs_register(struct trace_files *set);

/* Registers a struct trace_files with these @members. */
#define TRACE_FILE_SET(name, members...)			\
	static struct trace_files name##_set = { members };	\
	static int __init name##_register(void)			\
	{							\
		return trace_fs_register(&name##_set);		\
	}							\
	subsys_initcall(name##_register)

/* TRACE_FILES(table), or TRACE_FILES(table, .populate = function) */
#define TRACE_FILES(table, more...) TRACE_FILE_SET(table, .files = table, more)

/* For @populate. The top level's directory is NULL, which tracefs takes as its root. */
struct dentry *trace_fs_dir(struct trace_array *tr);
struct dentry *trace_fs_stat_dir(void);	/* trace_stat/, created on first use; NULL on failure */
int trace_fs_create(struct dentry *dir, const char *name, const struct trace_node *node);
/* For a file that is never removed. It uses @node itself. */
struct dentry *trace_fs_create_node(struct dentry *dir, const char *name, struct trace_node *node);
/* Creates a table's files in @dir, which is NULL if tracefs_create_dir() failed. */
int trace_fs_fill_subdir(struct trace_array *tr, struct dentry *dir, const struct trace_file *files);

/* The inode of a table's file in the instance's directory. It is valid until @depopulate. */
struct inode *trace_fs_inode(struct trace_array *tr, const struct trace_file *file);

/* An open file keeps its instance, and so its node, from being removed until its release. */
int trace_fs_open(struct inode *inode, struct file *file);
int trace_fs_release(struct inode *inode, struct file *file);

static inline const struct trace_node *file_node(const struct file *file)
{
	return file_inode(file)->i_private;
}

/* For read-only and write-only @fops: root can open any file for both, whatever its mode. */
ssize_t trace_fs_no_read(struct file *file, char __user *to, size_t count, loff_t *pos);
ssize_t trace_fs_no_write(struct file *file, const char __user *from, size_t count, loff_t *pos);
ssize_t trace_fs_ignore_write(struct file *file, const char __user *from, size_t count, loff_t *pos);
int trace_fs_refuse_write(const struct trace_node *node);
int trace_fs_refuse_ioctl(const struct trace_node *node, unsigned int request);

#endif /* _TRACE_FS_FS_H */
