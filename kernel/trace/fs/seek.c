// SPDX-License-Identifier: GPL-2.0
/*
 * Reading and seeking in a seq_file; see seek.h. The buffer of a struct seq_file holds
 * @from bytes that lie before @read_pos in the file, and @count bytes after it.
 */
#include <linux/cleanup.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "fs/seek.h"
#include "lib/memory.h"

static void move_in_buffer(struct seq_file *m, loff_t by)
{
	m->from += by;
	m->count -= by;
	m->read_pos += by;
}

/* Returns 0 if the buffer has nothing for this position. */
static ssize_t read_buffered(struct seq_file *m, char __user *to, size_t count, loff_t *pos)
{
	guard(mutex)(&m->lock);
	count = min(count, m->count);
	if (!count || !*pos || *pos != m->read_pos)
		return 0;
	count -= copy_to_user(to, m->buf + m->from, count);
	move_in_buffer(m, count);
	*pos += count;
	return count ?: -EFAULT;
}

/*
 * Each open file would keep its large buffer. If memory is short, free it: the next read
 * generates the text again.
 */
static void free_buffer_if_low(struct seq_file *m)
{
	guard(mutex)(&m->lock);
	if (!m->buf || enough_memory(m->size >> PAGE_SHIFT))
		return;
	kvfree(m->buf);
	m->buf = NULL;
	m->from = 0;
	m->count = 0;
	m->index = 0;
	m->read_pos = 0;
}

ssize_t trace_fs_seq_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	struct seq_file *m = file->private_data;
	ssize_t done = file_seeks_back(file) ? read_buffered(m, to, count, pos) : 0;

	if (done)
		return done;
	done = seq_read(file, to, count, pos);
	/* A racing read that makes the buffer grow does this check too. */
	if (data_race(m->size) > PAGE_SIZE)
		free_buffer_if_low(m);
	return done;
}

/* A seek to offset 0 asks for the current content, and is left to seq_lseek(). */
loff_t trace_fs_seq_lseek(struct file *file, loff_t offset, int whence)
{
	struct seq_file *m = file->private_data;

	scoped_guard(mutex, &m->lock) {
		loff_t pos = whence == SEEK_CUR ? file->f_pos + offset : offset;

		if ((whence != SEEK_CUR && whence != SEEK_SET) || pos <= 0 || pos >= m->read_pos)
			break;
		file_mark_seek_back(file);
		if (m->read_pos - pos > m->from)
			break;
		move_in_buffer(m, pos - m->read_pos);
		file->f_pos = pos;
		return pos;
	}
	return seq_lseek(file, offset, whence);
}
