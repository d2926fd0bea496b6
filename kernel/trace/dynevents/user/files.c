// SPDX-License-Identifier: GPL-2.0
/* user_events_data, with the ioctls of <uapi/linux/user_events.h>, and user_events_status. */
#include <linux/compat.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "dynevents/user/user.h"
#include "fs/control.h"

/* Each ioctl structure starts with its size, so that future versions can be longer. */
static int copy_sized(void *to, size_t known, const void __user *from, struct refusal *why)
{
	u32 size;
	int err;

	if (get_user(size, (const u32 __user *)from))
		return -EFAULT;
	err = size > PAGE_SIZE ? -E2BIG : size < known ? -EINVAL :
	      copy_struct_from_user(to, known, from, size);
	if (err && err != -EFAULT)
		refuse(why, err, "the structure's size is '%u', and this kernel's is %zu", size, known);
	return err;
}

static char *copy_text(const char __user *from, struct refusal *why)
{
	char *text = strndup_user(from, MAX_USER_DEFINITION);

	if (text == ERR_PTR(-EINVAL))
		refuse(why, -EINVAL, "'name_args' is longer than %d bytes", MAX_USER_DEFINITION - 1);
	return text;
}

static int register_text(struct file *file, struct user_reg *reg, const char *command)
{
	char *text __free(kfree) = kstrdup(command, GFP_KERNEL);
	struct refusal why = {};
	int err = text ? user_event_register(file->private_data, reg, text, &why) : -ENOMEM;

	if (!err || !why.text[0])
		return trace_fs_result(file_node(file), err);
	trace_log_add(&trace_top_level.errors, user_event_kind.name, why.text, command, strlen(command),
		      why.at ? why.at - text : 0);
	return err;
}

static int register_event(struct file *file, struct user_reg __user *from)
{
	struct refusal why = { .who = user_event_kind.name };
	struct user_reg reg;
	char *command;
	int err;

	/*
	 * Check first that the index can be written back, because a registration cannot be
	 * undone.
	 */
	err = copy_sized(&reg, sizeof(reg), from, &why) ?:
	      put_user(reg.write_index, &from->write_index);
	command = err ? ERR_PTR(err) : copy_text(u64_to_user_ptr(reg.name_args), &why);
	if (IS_ERR(command))
		return trace_fs_explain(file_node(file), PTR_ERR(command), &why);

	err = register_text(file, &reg, command);
	kfree(command);
	return err ?: trace_fs_result(file_node(file), put_user(reg.write_index, &from->write_index));
}

static int unregister_enabler(const struct user_unreg __user *from, struct refusal *why)
{
	struct user_unreg unreg;

	return copy_sized(&unreg, sizeof(unreg), from, why) ?: user_event_unregister(&unreg, why);
}

static int delete_event(const char __user *from, struct refusal *why)
{
	char *name = copy_text(from, why);
	int err;

	if (IS_ERR(name))
		return PTR_ERR(name);
	err = user_event_delete(name, why);
	kfree(name);
	return err;
}

static long user_data_ioctl(struct file *file, unsigned int request, unsigned long arg)
{
	const struct trace_node *node = file_node(file);
	void __user *from = (void __user *)arg;
	struct refusal why = { .who = user_event_kind.name };

	switch (request) {
	case DIAG_IOCSREG:
		return register_event(file, from);
	case DIAG_IOCSUNREG:
		return trace_fs_explain(node, unregister_enabler(from, &why), &why);
	case DIAG_IOCSDEL:
		return trace_fs_explain(node, delete_event(from, &why), &why);
	default:
		return trace_fs_refuse_ioctl(node, request);
	}
}

#ifdef CONFIG_COMPAT
/* The 32-bit structures are identical, but the ioctl numbers encode the size of a pointer. */
static long user_data_compat_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	if (_IOC_TYPE(command) == DIAG_IOC_MAGIC && _IOC_SIZE(command) == sizeof(compat_uptr_t))
		command = _IOC(_IOC_DIR(command), DIAG_IOC_MAGIC, _IOC_NR(command), sizeof(void *));
	return user_data_ioctl(file, command, (unsigned long)compat_ptr(argument));
}
#endif

static noinline int explain_write(struct file *file, int err, struct refusal *why)
{
	if (err == -EBADF && !trace_log_due(&trace_top_level.errors, REFUSED_USER_EVENT))
		return err;
	if (err == -EBADF)
		refuse(why, err, "a program writes an event that is not enabled");
	why->who = user_event_kind.name;
	return trace_fs_explain(file_node(file), err, why);
}

static ssize_t user_data_write(struct file *file, const char __user *from, size_t count, loff_t *pos)
{
	struct refusal why __uninitialized;
	int err;

	why.text[0] = '\0';
	err = user_event_write_buffer(file->private_data, from, count, &why);
	if (unlikely(err))
		return explain_write(file, err, &why);
	return count;
}

static ssize_t user_data_write_iter(struct kiocb *iocb, struct iov_iter *from)
{
	struct refusal why __uninitialized;
	size_t count = iov_iter_count(from);
	int err;

	why.text[0] = '\0';
	err = user_event_write(iocb->ki_filp->private_data, from, &why);
	if (unlikely(err))
		return explain_write(iocb->ki_filp, err, &why);
	return count;
}

static int user_data_open(struct file *file, const struct trace_node *node, struct refusal *why)
{
	file->private_data = kmalloc(sizeof(struct user_writer), GFP_KERNEL_ACCOUNT);
	if (!file->private_data)
		return -ENOMEM;
	user_event_writer_init(file->private_data);
	/* The file has no position, so concurrent writers need not take f_pos_lock. */
	file->f_mode &= ~FMODE_ATOMIC_POS;
	return 0;
}

static int user_data_release(struct inode *inode, struct file *file)
{
	user_event_writer_exit(file->private_data);
	kfree(file->private_data);
	return trace_fs_release(inode, file);
}

static const struct file_operations data_fops = {
	.open = trace_fs_open,
	.read = trace_fs_no_read,
	.write = user_data_write,
	.write_iter = user_data_write_iter,
	.unlocked_ioctl = user_data_ioctl,
#ifdef CONFIG_COMPAT
	.compat_ioctl = user_data_compat_ioctl,
#endif
	.release = user_data_release,
};

static int user_status_show(struct seq_file *m, const struct trace_node *node)
{
	user_event_show_status(m);
	return 0;
}

static const struct trace_file user_files[] = {
	{
		.name = "user_events_data", .flags = FILE_TOP_ONLY, .mode = 0640, .fops = &data_fops,
		.open = user_data_open,
		.help = "Programs register their events here by ioctl, and write them.\n"
			"\t\tIn dynamic_events: u:<event> [<type> <field>[; ...]]",
	}, {
		.name = "user_events_status", .flags = FILE_TOP_ONLY, .show = user_status_show,
		.help = "The user events, and whether ftrace or perf uses each.",
	},
	{}
};
TRACE_FILES(user_files);
