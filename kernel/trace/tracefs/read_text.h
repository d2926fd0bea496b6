/* SPDX-License-Identifier: GPL-2.0 */
/* What the other readers of a ring share with "trace". */
#ifndef _TRACE_TRACEFS_READ_TEXT_H
#define _TRACE_TRACEFS_READ_TEXT_H

#include "ring/budget.h"
#include "tracefs/tracefs.h"

#define READERS_HAVE_ALL "the rings' open readers have all of their '%zu' MiB; close some"

/* Needs trace_mutex. A @notice is shown instead of records. */
int text_file_open(struct file *file, const struct trace_node *node, struct ring *ring,
		   const char *notice, struct refusal *why);
ssize_t text_file_read(struct kiocb *iocb, struct iov_iter *to);
int text_file_release(struct inode *inode, struct file *file);
loff_t text_file_seek(struct file *file, loff_t offset, int whence);

#endif /* _TRACE_TRACEFS_READ_TEXT_H */
