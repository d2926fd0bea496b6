/* SPDX-License-Identifier: GPL-2.0 */
/* Reading strings from untrusted addresses, in any context and without faulting. */
#ifndef _TRACE_LIB_NOFAULT_H
#define _TRACE_LIB_NOFAULT_H

#include <linux/string.h>
#include <linux/uaccess.h>

#include <asm/tlb.h>

/* Whether @address is in user space. Always false where user and kernel addresses overlap. */
static inline bool is_task_address(unsigned long address)
{
	return IS_ENABLED(CONFIG_ARCH_HAS_NON_OVERLAPPING_ADDRESS_SPACE) && address < TASK_SIZE;
}

/*
 * Returns the size including the NUL, or 0 if the string cannot be read. A string longer
 * than @room is truncated. User memory is not read in a kernel thread or during a context
 * switch, where the mapped address space belongs to another task.
 */
static inline unsigned int copy_str_nofault(char *to, unsigned long from, unsigned int room, bool user)
{
	long size = -EFAULT;

	if (!user)
		size = strncpy_from_kernel_nofault(to, (const void *)from, room);
	else if (nmi_uaccess_okay())
		size = strncpy_from_user_nofault(to, (const char __user *)from, room) ?: 1;
	return max(size, 0L);
}

/* For a task's own memory that access_ok() has passed. Returns whether all of it was copied. */
static __always_inline bool copy_own_nofault(void *to, const void __user *from, size_t len)
{
	bool whole;

	pagefault_disable();
	whole = !__copy_from_user_inatomic(to, from, len);
	pagefault_enable();
	return whole;
}

#define TRUNCATED_MARK "..."

/* End a truncated string with "...", so that it does not look complete. @size includes the NUL. */
static inline void mark_truncated(char *text, unsigned int size)
{
	memcpy(text + size - sizeof(TRUNCATED_MARK), TRUNCATED_MARK, sizeof(TRUNCATED_MARK));
}

#endif /* _TRACE_LIB_NOFAULT_H */
