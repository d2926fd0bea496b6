/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Cheap backward seeks.
 *
 * A shell's "read" reads a block, and seeks back to the end of the first line. The text
 * of these files is generated on demand, so generating it again for each line would take
 * quadratic time. A file that has seen such a seek is marked. From then on no read goes
 * beyond the buffered text, so that the next seek finds its target still in the buffer.
 */
#ifndef _TRACE_FS_SEEK_H
#define _TRACE_FS_SEEK_H

#include <linux/fs.h>

static inline bool file_seeks_back(const struct file *file)
{
	return READ_ONCE(file->f_mode) & FMODE_RANDOM;
}

static inline void file_mark_seek_back(struct file *file)
{
	spin_lock(&file->f_lock);
	file->f_mode |= FMODE_RANDOM;
	spin_unlock(&file->f_lock);
}

/* In place of seq_read() and seq_lseek(). */
ssize_t trace_fs_seq_read(struct file *file, char __user *to, size_t count, loff_t *pos);
loff_t trace_fs_seq_lseek(struct file *file, loff_t offset, int whence);

#endif /* _TRACE_FS_SEEK_H */
