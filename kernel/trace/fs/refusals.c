// SPDX-License-Identifier: GPL-2.0
/* Logging the refusals that have no input text to quote: of an open, read, ioctl or mmap. */
#include <linux/ioctl.h>

#include "fs/control.h"

static int log_refusal(const struct trace_node *node, int err, const struct refusal *why)
{
	trace_log_add(&node->tr->errors, why->who ?: node->file->name, why->text, "", 0, 0);
	return err;
}

int trace_fs_refuse(const struct trace_node *node, int err, const char *fmt, ...)
{
	struct refusal why = {};
	va_list args;

	va_start(args, fmt);
	vsnprintf(why.text, sizeof(why.text), fmt, args);
	va_end(args);
	return log_refusal(node, err, &why);
}

long trace_fs_result(const struct trace_node *node, long result)
{
	if (likely(result >= 0))
		return result;
	if (result == -ENODEV && node_gone(node))
		return trace_fs_refuse(node, result, "its event was removed while it was open");

	switch (result) {
	case -EAGAIN:
	case -EINTR:
	case -ERESTARTSYS:
	case -EPIPE:
		return result;
	case -ENOMEM:
		return trace_fs_refuse(node, result, NO_MEMORY);
	case -EFAULT:
		return trace_fs_refuse(node, result, "the program passed a bad address");
	default:
		return trace_fs_refuse(node, result, "it failed with %pe", ERR_PTR(result));
	}
}

int trace_fs_explain(const struct trace_node *node, int err, const struct refusal *why)
{
	return err && why->text[0] ? log_refusal(node, err, why) : trace_fs_result(node, err);
}

int trace_fs_refuse_write(const struct trace_node *node)
{
	return trace_fs_refuse(node, -EINVAL, "this file can only be read");
}

/* Many programs try terminal ioctls on any file, as isatty() does. That is not logged. */
int trace_fs_refuse_ioctl(const struct trace_node *node, unsigned int request)
{
	if (_IOC_TYPE(request) == 'T')
		return -ENOTTY;
	return trace_fs_refuse(node, -ENOTTY, "this file has no ioctl '%#x'", request);
}

ssize_t trace_fs_no_read(struct file *file, char __user *to, size_t count, loff_t *pos)
{
	return trace_fs_refuse(file_node(file), -EINVAL, WRITE_ONLY);
}

ssize_t trace_fs_no_write(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	return trace_fs_refuse_write(file_node(file));
}

/* For a file that is emptied by "echo > FILE", whatever is echoed. */
ssize_t trace_fs_ignore_write(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	return count;
}
