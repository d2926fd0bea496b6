/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of an open control file, which control.c, list.c and draft.c share.
 *
 * A list that is open for writing has a draft: the transaction in.txn
 * (core/transaction.h), which holds the items that are accepted but not yet committed.
 */
#ifndef _TRACE_FS_CONTROL_H
#define _TRACE_FS_CONTROL_H

#include "fs/fs.h"
#include "fs/seek.h"
#include "lib/encoding.h"

/* The text of accepted items, from which an aborted transaction is rebuilt. */
struct journal {
	char *items;		/* each with its NUL */
	size_t len, size;
};

struct control {
	struct input in;

	/* For a list that is open for writing. list.c uses these under @write_lock. */
	struct mutex write_lock;	/* nests outside trace_mutex */
	bool refused;		/* a write has failed */
	bool finished;		/* trace_fs_list_finish() has run */
	bool after_word;	/* the last write stopped within a line of words */
	bool bulk;		/* this write seems to have filled the writer's buffer */
	bool incomplete;	/* the result of list_ops.unfinished() */
	enum line_state line;
	char *tail;		/* the end of the last write, which the next may continue */

	/* draft.c uses these under trace_mutex. */
	bool replace;		/* O_TRUNC has yet to take effect */
	bool drafting;		/* the transaction in.txn has been started */
	bool outdated;		/* the list has changed since, so in.txn must be rebuilt */
	struct journal own;	/* accepted here, and not yet committed */
	struct journal theirs;	/* with @replace: committed by others since the open */
	struct list_head link;	/* in open_writers, for a list with defer_trunc */

	u64 state[];		/* trace_fs_seq_state() */
};

static inline const struct list_ops *list_ops_of(const struct control *control)
{
	return control->in.node.file->list;
}

/* For the files that eventfs creates on demand, whose inodes have no struct trace_node. */
int trace_fs_ctl_open(struct file *file, const struct trace_node *node);
ssize_t trace_fs_ctl_read(struct file *file, char __user *to, size_t count, loff_t *pos);
ssize_t trace_fs_ctl_write(struct file *file, const char __user *from, size_t count, loff_t *pos);
int trace_fs_ctl_flush(struct file *file, fl_owner_t owner);
int trace_fs_ctl_release(struct inode *inode, struct file *file);

#define TRACE_FS_CTL_FOPS(opener) {	\
	.open = opener,			\
	.read = trace_fs_ctl_read,	\
	.llseek = trace_fs_seq_lseek,	\
	.write = trace_fs_ctl_write,	\
	.flush = trace_fs_ctl_flush,	\
	.release = trace_fs_ctl_release,	\
}

extern const struct file_operations trace_fs_ctl_fops;

/* The permissions of @file, in a backup instance or another. 0 if it does not exist there. */
umode_t trace_fs_mode(const struct trace_file *file, bool in_backup);
int trace_fs_lockdown(void);

/* Call @handler with a copy of the @len bytes at @item. A refusal is logged, quoting @line. */
int trace_fs_apply(struct input *in, int (*handler)(struct input *in), const char *line,
		   size_t line_len, const char *item, size_t len);

const char *trace_fs_skip_blanks(const char *text, const char *end);	/* and byte-order marks */

static inline bool node_gone(const struct trace_node *node)
{
	return node->gone && READ_ONCE(*node->gone);
}

#define NO_MEMORY	"the kernel has no memory to spare"
#define WRITE_ONLY	"this file can only be written"

/* If @err is an error, log the reason in @why, or else a description of @err. Returns @err. */
int trace_fs_explain(const struct trace_node *node, int err, const struct refusal *why);

int trace_fs_list_write(struct control *control, const char __user *from, size_t count);
int trace_fs_list_finish(struct control *control);
void trace_fs_list_close(struct control *control);

int trace_fs_draft_open(struct control *control, bool truncate);
int trace_fs_draft_add(struct control *control, const char *line, size_t line_len, const char *item,
		       size_t len);
int trace_fs_draft_commit(struct control *control, const char *text, size_t len);
void trace_fs_draft_rewind(struct control *control, size_t len);
void trace_fs_draft_close(struct control *control);
void trace_fs_expire_drafts(const struct trace_array *tr);

#endif /* _TRACE_FS_CONTROL_H */
