// SPDX-License-Identifier: GPL-2.0
/*
 * Hangs its callers, as a server that does not answer would. In debugfs, under stall/:
 *
 *	mount	a lookup through it hangs, as for an automount, and then fails
 *	lock	mmap() hangs, with the caller's address space locked
 *	page	a fault in a mapping of it hangs, with no lock held
 *
 * They hang while the parameter "shut" is set, but no longer than a test should
 * wait. The parameter "waiting" counts the tasks that hang.
 */
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/module.h>

static struct dentry *dir;
static unsigned int patience = 20;
static atomic_t waiting;
static bool shut;

module_param(patience, uint, 0600);
module_param(shut, bool, 0600);
module_param_named(waiting, waiting.counter, int, 0400);

static noinline void stall(void)
{
	unsigned long end = jiffies + patience * HZ;

	atomic_inc(&waiting);
	while (READ_ONCE(shut) && time_before(jiffies, end))
		msleep(20);
	WRITE_ONCE(shut, false);
	atomic_dec(&waiting);
}

static struct vfsmount *mount_slowly(struct dentry *where, void *unused)
{
	stall();
	return ERR_PTR(-EHOSTDOWN);
}

static int map_slowly(struct file *file, struct vm_area_struct *vma)
{
	stall();
	return -EHOSTDOWN;
}

static vm_fault_t fault_slowly(struct vm_fault *vmf)
{
	if (!fault_flag_allow_retry_first(vmf->flags) || (vmf->flags & FAULT_FLAG_RETRY_NOWAIT))
		return VM_FAULT_SIGBUS;
	release_fault_lock(vmf);
	stall();
	return VM_FAULT_RETRY;
}

static const struct vm_operations_struct page_ops = { .fault = fault_slowly };

static int map_page(struct file *file, struct vm_area_struct *vma)
{
	vma->vm_ops = &page_ops;
	return 0;
}

static const struct file_operations lock_fops = { .owner = THIS_MODULE, .mmap = map_slowly };
static const struct file_operations page_fops = { .owner = THIS_MODULE, .mmap = map_page };

static int __init stall_init(void)
{
	dir = debugfs_create_dir("stall", NULL);
	debugfs_create_automount("mount", dir, mount_slowly, NULL);
	debugfs_create_file_unsafe("lock", 0400, dir, NULL, &lock_fops);
	debugfs_create_file_unsafe("page", 0600, dir, NULL, &page_fops);
	return PTR_ERR_OR_ZERO(dir);
}
module_init(stall_init);

static void __exit stall_exit(void)
{
	debugfs_remove(dir);
}
module_exit(stall_exit);

MODULE_DESCRIPTION("Lookups, mappings and faults that hang");
MODULE_LICENSE("GPL");
