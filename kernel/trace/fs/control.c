// SPDX-License-Identifier: GPL-2.0
/* Opening, showing and writing any file that a struct trace_file describes. */
#include <linux/security.h>
#include <linux/slab.h>

#include "core/deferred.h"
#include "fs/control.h"

static struct control *control_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

const struct trace_node *trace_fs_seq_node(struct seq_file *m)
{
	return &((struct control *)m->private)->in.node;
}

void *trace_fs_seq_state(struct seq_file *m)
{
	return ((struct control *)m->private)->state;
}

const char *trace_fs_skip_blanks(const char *text, const char *end)
{
	for (;;) {
		if (text < end && is_blank(*text))
			text++;
		else if (end - text >= 3 && !memcmp(text, BYTE_ORDER_MARK, 3))
			text += 3;
		else
			return text;
	}
}

int trace_fs_parse_uint(struct input *in, unsigned long max, unsigned long *value)
{
	int err = kstrtoul(in->text, 10, value);

	if (err == -EINVAL)
		return refuse(&in->why, err, "'%.64s' is not a whole decimal number", in->text);
	if (err || *value > max)
		return refuse(&in->why, err ?: -EINVAL, "'%.64s' is above the limit of %lu",
			      in->text, max);
	return 0;
}

int trace_fs_parse_bool(struct input *in, bool *on)
{
	unsigned long value;
	int err = trace_fs_parse_uint(in, 1, &value);

	if (err)
		return refuse(&in->why, err, "'%.64s' is neither 0 nor 1", in->text);
	*on = value;
	return 0;
}

/* Lets "a [b] c" be written back. Returns the word in brackets, or else the whole text. */
char *trace_fs_parse_choice(struct input *in)
{
	char *open = strchr(in->text, '['), *close = strchr(open ?: "", ']');

	if (!close)
		return in->text;
	*close = '\0';
	return open + 1;
}

int trace_fs_apply(struct input *in, int (*handler)(struct input *in), const char *line,
		   size_t line_len, const char *item, size_t len)
{
	char *copy __free(kfree) = len <= MAX_ITEM ? kmemdup_nul(item, len, GFP_KERNEL) : NULL;
	size_t caret = item - line;
	int err = -ENOMEM;

	in->text = copy;
	in->why.at = NULL;
	in->why.who = NULL;
	in->why.text[0] = '\0';
	if (len > MAX_ITEM)
		err = refuse(&in->why, -EINVAL, "'%.32s...' is longer than %d bytes", item, MAX_ITEM);
	else if (copy)
		err = handler(in);
	in->text = NULL;
	if (!err)
		return 0;

	if (!in->why.text[0] && err == -ENOMEM)
		refuse(&in->why, err, NO_MEMORY);
	else if (!in->why.text[0])
		refuse(&in->why, err, "'%.*s' failed with %pe", (int)min(len, 64), item, ERR_PTR(err));
	if (copy && in->why.at >= copy && in->why.at <= copy + len + 1)
		caret += in->why.at - copy;
	trace_log_add(&in->node.tr->errors, in->why.who ?: in->node.file->name, in->why.text,
		      line, line_len, caret);
	return err;
}

/* One write is one value. It may include the string's terminating NUL. */
int trace_fs_write_value(struct input *in, int (*handler)(struct input *in), const char __user *from,
			 size_t count)
{
	char *text __free(kfree) = memdup_user_nul(from, min(count, 2 * MAX_ITEM));
	size_t len = min(count, 2 * MAX_ITEM);
	const char *start, *end;
	int err;

	if (IS_ERR(text))
		return trace_fs_result(&in->node, PTR_ERR(text));
	in->why.who = NULL;
	err = trace_check_encoding(text, len, NULL, &in->why);
	if (err)
		return trace_fs_explain(&in->node, err, &in->why);
	end = text + strlen(text);
	start = trace_fs_skip_blanks(text, end);
	while (end > start && is_blank(end[-1]))
		end--;
	if (count > len) {
		start = text;
		end = text + len;
	}
	if (start == end && in->accepted)
		return 0;

	guard(mutex)(&trace_mutex);
	if (node_gone(&in->node))
		return trace_fs_result(&in->node, -ENODEV);
	err = trace_fs_apply(in, handler, start, end - start, start, end - start);
	in->accepted |= !err;
	return err;
}

ssize_t trace_fs_ctl_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	const struct trace_node *node = &control_of(file)->in.node;

	if (!node->file->show && !node->file->seq_ops)
		return trace_fs_refuse(node, -EPERM, WRITE_ONLY);
	return trace_fs_result(node, trace_fs_seq_read(file, to, count, pos));
}

ssize_t trace_fs_ctl_write(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	struct control *control = control_of(file);
	const struct trace_node *node = &control->in.node;
	int err = 0;

	if (!count)
		return 0;
	if (node->file->list)
		err = trace_fs_list_write(control, from, count);
	else if (node->file->set)
		err = trace_fs_write_value(&control->in, node->file->set, from, count);
	else if (!node->file->clear)
		err = trace_fs_refuse_write(node);
	err = trace_defer_finish(err);
	if (err)
		return err;

	trace_log_rearm(&node->tr->errors);
	return count;
}

static bool writes_list(const struct file *file, const struct control *control)
{
	return (file->f_mode & FMODE_WRITE) && list_ops_of(control);
}

/*
 * Called for every close(), also in a child or of a duplicate. Only the last one ends the
 * input. Perfetto aborts if close() fails, so a bad last word is reported only in
 * error_log. -ENOMEM is returned, because there may have been no memory to log it either.
 */
int trace_fs_ctl_flush(struct file *file, fl_owner_t owner)
{
	struct control *control = control_of(file);

	if (!writes_list(file, control) || file_count(file) > 1)
		return 0;
	return trace_fs_list_finish(control) == -ENOMEM ? -ENOMEM : 0;
}

int trace_fs_ctl_release(struct inode *inode, struct file *file)
{
	struct control *control = control_of(file);

	if (writes_list(file, control))
		trace_fs_list_close(control);
	trace_instance_put(control->in.node.tr);
	kfree(control);
	return seq_release(inode, file);
}

/* A file with a show() callback is a sequence of one item. */
static void *ctl_seq_start(struct seq_file *m, loff_t *pos)
{
	return *pos ? NULL : SEQ_START_TOKEN;
}

static void *ctl_seq_next(struct seq_file *m, void *token, loff_t *pos)
{
	++*pos;
	return NULL;
}

static void ctl_seq_stop(struct seq_file *m, void *token)
{
}

static int ctl_seq_show(struct seq_file *m, void *token)
{
	const struct trace_node *node = trace_fs_seq_node(m);

	guard(mutex)(&trace_mutex);
	if (node_gone(node))
		return -ENODEV;
	return node->file->show ? node->file->show(m, node) : 0;
}

static const struct seq_operations ctl_seq_ops = {
	.start = ctl_seq_start,
	.next = ctl_seq_next,
	.stop = ctl_seq_stop,
	.show = ctl_seq_show,
};

int trace_fs_ctl_open(struct file *file, const struct trace_node *node)
{
	bool truncate = (file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC);
	struct control *control;
	int err;

	lockdep_assert_held(&trace_mutex);
	if (file->f_mode & FMODE_WRITE && rb_is_backup(node->tr->rb) && node->file->flags & FILE_BACKUP)
		return trace_fs_refuse(node, -EACCES, "the instance '%s' is a backup, and stays as it is",
				       node->tr->name);
	control = kzalloc(sizeof(*control) + node->file->seq_size, GFP_KERNEL);
	if (!control || seq_open(file, node->file->seq_ops ?: &ctl_seq_ops)) {
		kfree(control);
		return trace_fs_result(node, -ENOMEM);
	}
	control->in.node = *node;
	mutex_init(&control->write_lock);
	err = writes_list(file, control) ? trace_fs_draft_open(control, truncate) : 0;
	if (err) {
		seq_release(file_inode(file), file);
		kfree(control);
		return err;
	}
	((struct seq_file *)file->private_data)->private = control;
	file->f_mode |= FMODE_PWRITE;

	trace_instance_get(node->tr);
	if (truncate && node->file->clear)
		node->file->clear(node);
	return 0;
}

int trace_fs_lockdown(void)
{
	return security_locked_down(LOCKDOWN_TRACEFS);
}

/*
 * A node is first marked as gone, then its file is removed, and last it is freed under
 * trace_mutex. So the node of a file that is still linked is valid while the mutex is
 * held.
 */
static const struct trace_node *live_node(struct inode *inode, struct file *file)
{
	int err = trace_fs_lockdown();

	if (!err && (d_unlinked(file_dentry(file)) || node_gone(inode->i_private)))
		err = -ENODEV;
	return err ? ERR_PTR(err) : inode->i_private;
}

static int open_table_file(struct inode *inode, struct file *file)
{
	const struct trace_node *node;

	guard(mutex)(&trace_mutex);
	node = live_node(inode, file);
	return IS_ERR(node) ? PTR_ERR(node) : trace_fs_ctl_open(file, node);
}

const struct file_operations trace_fs_ctl_fops = TRACE_FS_CTL_FOPS(open_table_file);

int trace_fs_open(struct inode *inode, struct file *file)
{
	const struct trace_node *node;
	struct refusal why = {};
	int err;

	guard(mutex)(&trace_mutex);
	node = live_node(inode, file);
	if (IS_ERR(node))
		return PTR_ERR(node);
	err = node->file->open ? node->file->open(file, node, &why) : 0;
	if (!err)
		trace_instance_get(node->tr);
	return trace_fs_explain(node, err, &why);
}

int trace_fs_release(struct inode *inode, struct file *file)
{
	trace_instance_put(file_node(file)->tr);
	return 0;
}

umode_t trace_fs_mode(const struct trace_file *file, bool in_backup)
{
	bool readable = file->show || file->seq_ops;

	if (in_backup && !(file->flags & FILE_BACKUP_RW))
		return file->flags & FILE_BACKUP ? 0440 : 0;
	if (file->mode)
		return file->mode;
	if (!file->set && !file->list && !file->clear)
		return 0440;
	return readable ? 0640 : 0200;
}
