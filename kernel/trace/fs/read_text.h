/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of "trace" and "trace_pipe_raw" that other files, such as "snapshot", reuse. */
#ifndef _TRACE_FS_READ_TEXT_H
#define _TRACE_FS_READ_TEXT_H

#include "fs/fs.h"
#include "ring_buffer/budget.h"

#define READER_LIMIT_MSG "the open readers have all of their '%zu' MiB; close some"

/* What a file shows: the records of @rb, or else a @notice. */
struct text_source {
	struct ring_buffer *rb;
	const char *notice;
};

/* Called under trace_mutex at opening, and whenever the file is read from its start again. */
typedef int (*text_source_fn)(const struct trace_node *node, struct text_source *source,
			      struct refusal *why);

int trace_fs_text_open(struct file *file, const struct trace_node *node, text_source_fn find_source,
		       struct refusal *why);
ssize_t trace_fs_text_read(struct kiocb *iocb, struct iov_iter *to);
int trace_fs_text_release(struct inode *inode, struct file *file);
loff_t trace_fs_text_seek(struct file *file, loff_t offset, int whence);

/* read_raw.c: for other files that work like trace_pipe_raw. */
extern const struct file_operations trace_fs_raw_fops;
int trace_fs_raw_open(struct file *file, const struct trace_node *node, struct ring_buffer *rb);

#endif /* _TRACE_FS_READ_TEXT_H */
