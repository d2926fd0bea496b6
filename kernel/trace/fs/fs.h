/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files of /sys/kernel/tracing, and the one way in which they take input.
 *
 * A file is a row in a table, which says how to show it and how to take one
 * value or one word. control.c, list.c and draft.c do the rest for all of them:
 * blanks, line ends, encodings, comments, words split across writes, several
 * writers at once, undoing a refused write, and telling error_log why.
 *
 * No refusal goes without a reason. A handler's errno is put in words if it gave
 * none itself. A file with operations of its own is opened by trace_fs_open(),
 * which does the same, and they return errors only through trace_fs_refuse()
 * or trace_fs_result().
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

/* A file, as it stands in one place. */
struct trace_node {
	const struct trace_file *file;
	struct trace_array *tr;
	int cpu;		/* RB_ALL_CPUS outside per_cpu/ */
	void *data;		/* the row's, unless it was created with its own */
	const bool *gone;	/* set if what @data stands for can go while the file is open */
};

/**
 * struct input - what is being written
 * @text: the value, word or line, without surrounding blanks. A handler may cut
 *	  it up, and may point the refusal into it.
 * @why: for refuse(). If a handler leaves it empty, the errno is put in words.
 * @txn: for a list, the transaction that its items are added to
 * @theirs: another writer has committed this item already; it is given again
 *	    only so that O_TRUNC does not undo it
 * @accepted: this open file has taken a value, so a blank line after it is no error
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
 * struct list_ops - a file that takes a list
 * @prepare: optional: given all the text that is about to be taken, do what must
 *	     not be done under trace_mutex. The result becomes in->txn.prepared.
 * @unprepare: free such a result if it is not NULL, again without the mutex
 * @begin: optional: start in->txn. If @replace, the file was opened with O_TRUNC,
 *	   and the transaction is to empty the list.
 * @resolve: optional, for words whose meaning depends on who writes them: what
 *	     @add is to get in place of in->text, for kfree(), or an ERR_PTR
 * @add: add in->text to in->txn. If it refuses, the transaction is aborted, and
 *	 made again from the items that were accepted before.
 * @immediate: commit after each write. Otherwise that happens once, at the last
 *	    close, which suits lists that are slow to put in force. Those are guarded.
 * @defer_trunc: an empty list traces more, not less. So O_TRUNC does not commit an
 *	     empty draft at the open, but waits for a good write or for the close.
 * @kernel_adds: the kernel adds items of its own, which no journal has. So the O_TRUNC
 *	   of a guarded list takes effect with the next item, whoever writes it.
 * @unfinished: with @immediate, whether a word at the very end of a write may be
 *		the start of a longer one. Without @immediate, it always may.
 * @lines: each line is one item, and '#' is special only at its start.
 *	   Otherwise blanks part the items, except before a '[': "name [module]".
 * @none: a line that the file shows when empty, and so takes as nothing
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
	FILE_CPU_ONLY	= BIT(2),	/* only there */
	FILE_PERSISTENT	= BIT(3),	/* only in an instance in reserved memory */
	FILE_SNAPSHOT	= BIT(4),	/* never there */
	FILE_NO_LOCKDOWN	= BIT(5),	/* of an event: it opens under lockdown too */
};

/**
 * struct trace_file - a kind of file
 * @help: its entry in README, after its name; further lines start with two tabs
 * @show: print all of it
 * @seq_ops: or list it piece by piece. These take their own locks.
 * @seq_size: zeroed bytes for @seq_ops, at trace_fs_seq_state()
 * @set: take one value, the whole of a write
 * @list: or take a list
 * @clear: for a file that O_TRUNC empties at once
 * @fops: or do everything some other way, with trace_fs_open() as their open
 * @open: optional, with @fops: prepare the open file, or refuse it
 * @mode: needed only with @fops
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

/* in->text as a decimal number up to @max, or as exactly 0 or 1. Both explain a refusal. */
int trace_fs_parse_uint(struct input *in, unsigned long max, unsigned long *value);
int trace_fs_parse_bool(struct input *in, bool *on);
char *trace_fs_parse_choice(struct input *in);

/* For files with their own fops: take a write as @set would. Takes trace_mutex. */
int trace_fs_write_value(struct input *in, int (*handler)(struct input *in), const char __user *from,
			 size_t count);

/* These two tell error_log. They may sleep, and need no lock. This one returns @err. */
__printf(3, 4) int trace_fs_refuse(const struct trace_node *node, int err, const char *fmt, ...);
/* Returns @result, which it puts in words if it is a refusal, and not a wait or a signal. */
long trace_fs_result(const struct trace_node *node, long result);

/**
 * struct trace_files - a table of files, for every instance
 * @files: ends with a NULL name
 * @help: for README, on what @populate makes
 * @populate: makes files and folders that a table cannot describe, without trace_mutex
 * @depopulate: under it, before the instance's folder is removed, with all that is in it
 */
struct trace_files {
	const struct trace_file *files;
	const char *help;
	int (*populate)(struct trace_array *tr);
	void (*depopulate)(struct trace_array *tr);
	struct list_head link;
};

int trace_fs_register(struct trace_files *set);

/* TRACE_FILES(table), or TRACE_FILES(table, .populate = function) */
#define TRACE_FILES(table, more...)					\
	static struct trace_files table##_set = { .files = table, more };\
	static int __init table##_register(void)			\
	{								\
		return trace_fs_register(&table##_set);			\
	}								\
	subsys_initcall(table##_register)

/* For @populate. The top level's folder is NULL, as tracefs has it. */
struct dentry *trace_fs_dir(struct trace_array *tr);
struct dentry *trace_fs_stat_dir(void);	/* made on first use; NULL if that fails */
int trace_fs_create(struct dentry *folder, const char *name, const struct trace_node *node);

/* Of a file that a table has put in the instance's folder. It lasts until @depopulate. */
struct inode *trace_fs_inode(struct trace_array *tr, const struct trace_file *file);

/* An open file keeps its instance, and so its node, from being removed until its release. */
int trace_fs_open(struct inode *inode, struct file *file);
int trace_fs_release(struct inode *inode, struct file *file);

static inline const struct trace_node *file_node(const struct file *file)
{
	return file_inode(file)->i_private;
}

/* For @fops that go one way. Root can open any file both ways, whatever its mode. */
ssize_t trace_fs_no_read(struct file *file, char __user *to, size_t count, loff_t *pos);
ssize_t trace_fs_no_write(struct file *file, const char __user *from, size_t count, loff_t *pos);
int trace_fs_refuse_write(const struct trace_node *node);
int trace_fs_refuse_ioctl(const struct trace_node *node, unsigned int request);

#endif /* _TRACE_FS_FS_H */
